package programs

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/args"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/secrets"
	"github.com/belay-hooks/belay/internal/base/words"
)

// surroundings answers questions about the context in which one command runs, when they are asked.
type surroundings struct {
	p       *proc.Proc       // as it was started
	earlier []effect.Command // of the same call
}

// attachContext lets the command that was just listed tell its context.
func attachContext(p *proc.Proc) {
	if n := len(p.Commands) - 1; n >= 0 && p.Commands[n].Context == nil {
		p.Commands[n].Context = surroundings{p.Child(), p.Commands[:n]}.get
	}
}

func (s surroundings) get(name string) (string, bool) {
	text := value.Literal(s.lookUp(name))
	if !value.Known(text) || text != "" && (secrets.Name(name) || secrets.Mask(text) != text) {
		return "", false
	}
	return text, true
}

func (s surroundings) lookUp(name string) string {
	p := s.p
	switch name {
	case effect.Folder:
		return s.folder()
	case effect.KubeContext:
		return cmp.Or(s.kubeOption("--context --kube-context"), variable(p, "HELM_KUBECONTEXT"), s.chosenKubeContext(), s.currentKubeContext())
	case effect.KubeNamespace:
		return cmp.Or(s.kubeOption("-n --namespace"), variable(p, "HELM_NAMESPACE"), s.chosen("kubens"))
	case effect.TerraformWorkspace:
		folder := in(p.Child(), s.option(spaced(terraforms), "-chdir")).Abs(cmp.Or(variable(p, "TF_DATA_DIR"), ".terraform"))
		return cmp.Or(variable(p, "TF_WORKSPACE"), s.chosen(spaced(terraforms), "workspace", "select new"),
			strings.TrimSpace(peekFile(p, folder+"/environment")), "default")
	case effect.DockerContext:
		stored := keyIn(peekFile(p, cmp.Or(variable(p, "DOCKER_CONFIG"), p.Home+"/.docker")+"/config.json"), `"currentContext":`)
		given := ""
		if strings.HasPrefix(p.Name, "docker") {
			given = args.Leading(p.Args, "-c -H -l --context --host --config").Value("-c --context")
		}
		return cmp.Or(given, variable(p, "DOCKER_CONTEXT"), s.chosen("docker", "context", "use"), stored, "default")
	case effect.CloudProject:
		folder := cmp.Or(variable(p, "CLOUDSDK_CONFIG"), p.Home+"/.config/gcloud")
		active := cmp.Or(strings.TrimSpace(peekFile(p, folder+"/active_config")), "default")
		return cmp.Or(s.option("gcloud", "--project"), variable(p, "CLOUDSDK_CORE_PROJECT"), s.chosen("gcloud", "config", "set", "project"),
			parseSettings(peekFile(p, folder+"/configurations/config_"+active)).get("core.project"))
	case "AWS_PROFILE":
		return cmp.Or(s.option("aws awscli cdk sam eb eksctl copilot", "--profile"), s.option("serverless sls", "--aws-profile"),
			variable(p, name), variable(p, "AWS_DEFAULT_PROFILE"))
	case "AWS_REGION", "AWS_DEFAULT_REGION":
		return cmp.Or(s.option("aws awscli sam eksctl", "--region"), variable(p, "AWS_REGION"), variable(p, "AWS_DEFAULT_REGION"))
	}
	return variable(p, name)
}

func (s surroundings) folder() string {
	p := s.p.Child()
	if words.Fits("git git-* hub", p.Name) {
		enterRepository(p, args.Leading(p.Args, gitGlobalValued))
	}
	in(p, s.option(spaced(terraforms), "-chdir"))
	in(p, s.option("make gmake", "-C --directory"))
	if at := p.Locate(".", true); !at.Unresolved && at.Pattern == "" {
		return at.Path
	}
	return value.Unknown
}

// variable gives what the call has exported or inherited, also if it holds a secret. It is "" if it is unset.
func variable(p *proc.Proc, name string) string {
	if v, assigned := p.Vars.Find(name); assigned {
		if !v.Exported {
			return ""
		}
		return strings.Join(v.Values, " ")
	}
	if p.Machine != nil {
		return ""
	}
	text, _ := p.System.LookupEnv(p.Environ, name)
	return value.Clean(text)
}

// option gives the value of an option, if the command is one of programs.
func (s surroundings) option(programs, names string) string {
	if !words.Has(programs, s.p.Name) {
		return ""
	}
	return args.Parse(s.p.Args, names).Value(names)
}

func (s surroundings) kubeOption(names string) string {
	return s.option("kubectl oc k helm helmfile flux argocd istioctl velero skaffold kapp stern", names)
}

// chosen gives the operand after verbs in the latest earlier command of one of programs that starts with them.
func (s surroundings) chosen(programs string, verbs ...string) string {
	for _, c := range slices.Backward(s.earlier) {
		line := args.Parse(c.Args, "")
		if !words.Has(programs, c.Name) || !line.Begins(slices.Concat(verbs, list{"*"})...) {
			continue
		}
		if c.Unresolved || last(line.Operands) == "-" {
			return value.Unknown
		}
		return last(line.Operands)
	}
	return ""
}

// chosenKubeContext gives the one that an earlier command has switched to. A cloud's client makes up its name.
func (s surroundings) chosenKubeContext() string {
	const clients = "kubectl oc k"
	switches := func(c effect.Command) bool {
		return words.Has("aws eksctl gcloud az", c.Name) && words.Mentions(spaced(c.Args), "update-kubeconfig write-kubeconfig get-credentials")
	}
	for i, c := range slices.Backward(s.earlier) {
		one := surroundings{s.p, s.earlier[i : i+1]}
		if switches(c) {
			return value.Unknown
		}
		set := one.chosen(clients, "config", "set", "current-context")
		if name := cmp.Or(set, one.chosen(clients, "config", "use-context use"), one.chosen("kubectx")); name != "" {
			return name
		}
	}
	return ""
}

// currentKubeContext takes that one key from the first of the client's files that has it.
func (s surroundings) currentKubeContext() string {
	named := cmp.Or(s.kubeOption("--kubeconfig"), variable(s.p, "KUBECONFIG"), s.p.Home+"/.kube/config")
	if !value.Known(named) {
		return value.Unknown
	}
	for _, file := range filepath.SplitList(named) {
		text := peekFile(s.p, s.p.Abs(file))
		if name := cmp.Or(keyIn(text, "current-context:"), keyIn(text, `"current-context":`)); name != "" {
			return name
		}
	}
	return ""
}

// keyIn gives the plain value on the line of a YAML or JSON file that starts with key.
func keyIn(text, key string) string {
	for line := range strings.Lines(text) {
		if rest, ok := strings.CutPrefix(strings.TrimSpace(line), key); ok {
			rest, _, _ = strings.Cut(rest, " #")
			return strings.Trim(rest, " \t,\"'")
		}
	}
	return ""
}
