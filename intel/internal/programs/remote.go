package programs

import (
	"cmp"
	"strings"

	"github.com/belay-hooks/belay/intel/internal/args"
	"github.com/belay-hooks/belay/intel/internal/proc"
)

// runner is a program that runs a command on other machines, beside ssh and the container tools.
type runner struct {
	names, valued string
	when          string // patterns: see [args.Line.Fits]
	skip          int    // operands before the command, if no "--" marks it
	shell         string // the option that holds the command, if one does
}

var runners = []runner{
	{"pdsh clush dsh pssh parallel-ssh mussh", "-w -x -l -g -h -H -f -p -t -u -o -e -m -R", "", 0, ""},
	{"salt salt-ssh", "", "* cmd.run|cmd.shell", 2, ""},
	{"tsh tailscale", "-l -p --login --proxy --cluster", "ssh", 2, ""},
	{"adb", "-s -t", "shell", 1, ""},
	{"ddev kamal", "-s -d", "exec", 1, ""},
	{"kamal", "-d -h -r", "app|server exec", 2, ""},
	{"bolt", "-t --targets", "command run", 2, ""},
	{"machinectl", "", "shell", 2, ""},
	{"lxc incus multipass limactl", "", "exec|shell", 2, ""},
	{"vagrant lando", "-c --command", "ssh", 0, "-c --command"},
	{"gcloud", "--command", "compute ssh", 0, "--command"},
	{"aws", "--command", "ecs execute-command", 0, "--command"},
	{"az", "--scripts --command --exec-command", "vm run-command; container|containerapp exec; aks command", 0, "--scripts --command --exec-command"},
}

func applyRunners(p *proc.Proc) {
	for _, r := range runners {
		if !isNamed(r.names, p.Name) {
			continue
		}
		line := args.Parse(p.Args, r.valued)
		if !line.Fits(r.when) || r.shell != "" && !line.Has(r.shell) {
			continue
		}
		rest := args.Leading(p.Args, r.valued)
		for range r.skip {
			rest = args.Leading(rest.From(1), r.valued)
		}
		far := p.Elsewhere("a machine that " + p.Name + " reaches")
		if rest.Dashes == 0 && r.shell == "" {
			p.Print(far.Run(rest.Operands...))
		} else {
			p.Print(far.Shell(cmp.Or(line.Value(r.shell), strings.Join(rest.Operands, " "))))
		}
	}
}
