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
	"github.com/belay-hooks/belay/internal/base/words"
)

const engines = "docker podman nerdctl finch"

var containerHandlers = []handler{
	{engines + " docker-compose podman-compose", container},
	{"kubectl oc k microk8s k3s", kubectl},
}

var containerTools = []tool{
	{engines, "", []verb{
		{"volume rm|remove|prune; system prune --volumes; system reset; machine rm|reset", dropsVolume, "delete volumes and the data in them"},
		{"compose ... down -v|--volumes", dropsVolume, "delete the project's volumes and the data in them"},
		{"stack rm|remove|down; service rm|remove; swarm leave; node rm; secret rm", tearsDown, "remove part of a swarm"},
		{"push; image|manifest|compose push; build|buildx --push", publishes, "push an image to a registry"},
	}},
	{"docker-compose podman-compose", "", []verb{{"down -v|--volumes", dropsVolume, "delete the project's volumes and the data in them"}}},
	{"kubectl oc k", "auth", []verb{
		{"delete pod|pods|po|job|jobs --all|-A|--all-namespaces", tearsDown, "delete all pods or jobs"},
		{"delete pod|pods|po|job|jobs|pod/*|pods/*|job/*", harmless, ""},
		{"delete|delete-project; replace --force; apply --prune", tearsDown, "delete resources from a cluster"},
		{"drain; adm drain; taint ... *NoExecute", tearsDown, "evict a node's pods"},
		{"get secret|secrets|secret/*|secrets/* -o|--output|--template; config view --raw|--flatten; create token; view-secret", printsSecret, "a Kubernetes secret"},
	}},
	{"helm", "", []verb{{"uninstall|delete|del|un", tearsDown, "uninstall a release"}, {"push", publishes, "push a chart"}}},
	{"helmfile skaffold kapp devspace tilt", "", []verb{{"destroy|delete|purge", tearsDown, "remove what was deployed"}}},
	{"argocd flux istioctl linkerd velero kn tkn", "", []verb{{"delete|uninstall; * delete|rm", tearsDown, "delete resources from a cluster"}}},
	{"eksctl kops kubeadm talosctl rosa clusterctl", "", []verb{{"delete|reset", tearsDown, "delete a cluster or its nodes"}}},
	{"lxc incus multipass limactl colima virsh vboxmanage qm pct", "", []verb{{"delete|destroy|undefine|unregistervm|purge|vol-delete; storage ... delete", tearsDown, "delete a virtual machine or its disks"}}},
	{"skopeo crane oras regctl", "", []verb{{"delete; * delete|rm", dropsObjects, "delete an image from a registry"}}},
}

const runValued = "-v -e -w -u -p -m -l -h --volume --mount --env --env-file --workdir --user --publish --name --network --net --entrypoint --platform --memory --cpus --label " +
	"--hostname --add-host --cap-add --device --gpus --restart --pull --index --volumes-from --tmpfs --shm-size --ulimit --security-opt --link --pid --ipc --dns --log-driver"

func container(p *proc.Proc) {
	const global = "-H -c -f -p --host --context --config --file --project-name --profile --env-file --project-directory"
	line := args.Leading(p.Args, global)
	composed := strings.HasSuffix(p.Name, "compose") || line.Operand(0) == "compose"
	if words.Has("compose container", line.Operand(0)) {
		line = args.Leading(line.From(1), global)
	}
	verb, run := line.Operand(0), args.Leading(line.From(1), runValued)
	if !words.Has("run exec", verb) || len(run.Operands) == 0 {
		printUnknown(p)
		return
	}
	machine := &proc.Machine{Name: "container " + p.Show(run.Operands[0]), Throwaway: verb == "run" && !composed && !run.Has("--volumes-from")}
	for _, spec := range run.Values("-v --volume --mount") {
		if mount, ok := parseMount(p, spec); ok {
			machine.Mounts = append(machine.Mounts, mount)
		}
	}
	far := p.On(machine, cmp.Or(run.Value("-w --workdir"), proc.RemoteHome))
	for _, pair := range run.Values("-e --env") {
		name, text, _ := strings.Cut(pair, "=")
		far.Vars = far.Vars.Export(name, text)
	}
	far.Piped = far.Piped || !run.Has("-i --interactive")
	out := far.Run(append(run.Values("--entrypoint"), run.From(1)...)...)
	if machine.Throwaway && p.Taint(out).Secret == proc.Environment && !run.Has("--env-file") {
		out = value.Unknown
	}
	p.Print(out)
}

// parseMount reads source:target or type=bind,source=...,target=..., unless it is read-only.
func parseMount(p *proc.Proc, spec string) (proc.Mount, bool) {
	source, target, _ := strings.Cut(spec, ":")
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
	if strings.ContainsAny(source, "/.") || !value.Known(source) {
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
	line := args.Parse(p.Args, "-n -c -o -l -f --namespace --container --context --kubeconfig --output --replicas --image")
	switch {
	case line.Fits("exec|rsh|debug|run"):
		command := line.From(2)
		if line.Dashes >= 0 {
			command = line.From(line.Dashes)
		}
		machine := &proc.Machine{Name: "pod " + p.Show(line.Operand(1)), Throwaway: line.Fits("run")}
		p.Print(p.On(machine, proc.RemoteHome).Run(command...))
	case line.Fits("scale") && line.Value("--replicas") == "0" && !line.Fits(dryRuns):
		p.Does(effect.Destroy, effect.Infrastructure, "stop every replica of a workload")
	case words.Has("name wide", line.Value("-o --output")):
		p.Out = ""
	}
	printUnknown(p)
}
