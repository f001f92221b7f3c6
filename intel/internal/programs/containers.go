package programs

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/args"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/intel/internal/web"
	"github.com/belay-hooks/belay/internal/base/places"
	"github.com/belay-hooks/belay/internal/base/words"
)

var engines = list{"docker", "podman", "nerdctl", "finch"}

var containerHandlers = []handler{
	{
		names: list{"docker", "podman", "nerdctl", "finch", "crictl", "docker-compose", "podman-compose"}, run: container,
		hit: "docker run -v ~/Documents:/d alpine rm -rf /d", miss: "docker run alpine rm -rf /d",
	},
	{
		names: list{"kubectl", "oc", "k", "microk8s", "k3s"}, run: kubectl,
		hit: "kubectl exec db-0 -- dropdb shop", miss: "kubectl exec db-0 -- ls",
	},
}

const runValued = "-v -e -w -u -p -m -l -h --volume --mount --env --env-file --workdir --user --publish --name --network --net " +
	"--entrypoint --platform --memory --cpus --label --hostname --add-host --cap-add --device --gpus --restart --pull --index " +
	"--volumes-from --tmpfs --shm-size --ulimit --security-opt --link --pid --ipc --dns --log-driver"

func container(p *proc.Proc) {
	const global = "-H -c -f -p --host --context --config --file --project-name --profile --env-file --project-directory"
	line := leading(p, global)
	group := line.Operand(0)
	composed := strings.HasSuffix(p.Name, "compose") || group == "compose"
	if words.Has("compose container service stack", group) {
		line = args.Leading(line.From(1), global)
	}
	verb, run := line.Operand(0), args.Leading(line.From(1), runValued)
	switch {
	case verb == "inspect":
		inspect(p, line.From(1))
	case verb == "cp" && last(run.Operands) == "-":
		name, file, _ := strings.Cut(run.Operand(0), ":")
		p.Print(p.On(&proc.Machine{Name: "container " + p.Show(name)}, "/").Read(file))
	case group == "stack" && verb == "config":
		showCompose(p, args.Parse(line.From(1), "-c --compose-file").Values("-c --compose-file"), nil)
	case composed && words.Has("config convert", verb):
		showCompose(p, line.Values("-f --file"), line.From(1))
	case words.Has("run exec", verb) && len(run.Operands) > 0:
		runInContainer(p, verb, composed, run)
	}
	printUnknown(p)
}

func runInContainer(p *proc.Proc, verb string, composed bool, run args.Line) {
	if run.Value("--pid") == "host" && words.Has("kill pkill killall", run.Operand(1)) { // it sees this machine's processes
		p.Exec(run.From(1)...)
	}
	fresh := verb == "run" && !composed && !run.Has("--volumes-from")
	machine := &proc.Machine{Name: "container " + p.Show(run.Operands[0]), Throwaway: fresh}
	if isRemoteEngine(p) {
		machine.Name += elsewhere
	} else if composed && isTestProject(leadingComposeOptions(p)) {
		machine.Name += " of the tests"
	}
	for _, spec := range run.Values("-v --volume --mount") {
		if mount, ok := parseMount(p, spec); ok {
			machine.Mounts = append(machine.Mounts, mount)
		}
	}
	far := p.On(machine, cmp.Or(run.Value("-w --workdir"), proc.RemoteHome))
	givenSecret := run.Has("--env-file")
	for _, pair := range run.Values("-e --env") {
		name, text, assigns := strings.Cut(pair, "=")
		if !assigns {
			text = p.Getenv(name)
		}
		givenSecret = givenSecret || p.Taint(text).Secret != ""
		far.Vars = far.Vars.Export(name, text)
	}
	far.Piped = far.Piped || !run.Has("-i --interactive")
	out := far.Run(append(run.Values("--entrypoint"), run.From(1)...)...)
	if machine.Throwaway && p.Taint(out).Secret == proc.Environment && !givenSecret {
		out = value.Unknown
	}
	p.Print(out)
}

// leadingComposeOptions gives those that stand before compose's own command.
func leadingComposeOptions(p *proc.Proc) args.Line {
	return args.Leading(p.Args[slices.Index(p.Args, "compose")+1:], "-f -p --file --project-name --profile --env-file --project-directory")
}

// elsewhere ends the name of a container that does not run on this machine.
const elsewhere = " of another machine"

func isRemoteEngine(p *proc.Proc) bool {
	line := leading(p, "-H -c --host --context --url --connection --config")
	address := cmp.Or(line.Value("-H --host --url"), variable(p, "DOCKER_HOST"), variable(p, "CONTAINER_HOST"))
	context := cmp.Or(line.Value("-c --context --connection"), variable(p, "DOCKER_CONTEXT"), "default")
	localAddress := address == "" || words.Fits("unix:* npipe:*", address) || places.IsLoopback(web.Host(address))
	return p.Machine != nil || !localAddress || !words.Fits("default desktop-* colima* orbstack rancher-desktop rootless", context)
}

// parseMount reads source:target or type=bind,source=...,target=..., unless it is read-only.
func parseMount(p *proc.Proc, spec string) (proc.Mount, bool) {
	drive := ""
	if len(spec) > 2 && spec[1] == ':' && (spec[2] == '\\' || spec[2] == '/' && strings.Contains(spec[2:], ":/")) {
		drive = spec[:2]
	}
	source, target, _ := strings.Cut(spec[len(drive):], ":")
	source = drive + source
	target, options, _ := strings.Cut(target, ":")
	if strings.Contains(spec, "=") {
		options = spec
		for field := range strings.SplitSeq(spec, ",") {
			if key, text, _ := strings.Cut(field, "="); words.Has("source src", key) {
				source = text
			} else if words.Has("target dst destination", key) {
				target = text
			}
		}
	}
	mount := proc.Mount{Target: path.Clean(target), Volume: p.Show(source)}
	if strings.ContainsAny(source, `/.\`) || !value.Known(source) {
		mount.Local, mount.Volume = p.Abs(source), ""
	}
	readOnly := slices.ContainsFunc(strings.Split(options, ","), func(option string) bool { return words.Has("ro readonly", option) })
	return mount, target != "" && !readOnly
}

func kubectl(p *proc.Proc) {
	if p.Name == "microk8s" || p.Name == "k3s" {
		p.Exec(p.Args...)
		return
	}
	line := parse(p, "-n -c -o -l -f --namespace --container --context --kubeconfig --output --replicas --image")
	switch {
	case line.Begins("exec rsh debug run"):
		command := line.From(2)
		if line.Dashes >= 0 {
			command = line.From(line.Dashes)
		}
		machine := &proc.Machine{Name: "pod " + p.Show(line.Operand(1)), Throwaway: line.Begins("run")}
		p.Print(p.On(machine, proc.RemoteHome).Run(command...))
	case line.Begins("scale") && line.Value("--replicas") == "0" && !isDryRun(line):
		p.Does(effect.Destroy, effect.Infrastructure, "stop every replica of a workload")
	case line.Begins("create", "secret") && words.Has("yaml json", line.Value("-o --output")):
		for _, source := range parse(p, "--from-file --from-env-file").Values("--from-file --from-env-file") {
			p.Print(p.Derive(p.Read(source[strings.IndexByte(source, '=')+1:])))
		}
	case words.Has("name wide", line.Value("-o --output")):
		p.Out = ""
	}
	printUnknown(p)
}
