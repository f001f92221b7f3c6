package programs

import (
	"cmp"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/intel/internal/args"
	"github.com/belay-hooks/belay/intel/internal/proc"
)

// runner is a program that runs a command on other machines, beside ssh and the container tools.
type runner struct {
	names, valued list
	when          forms
	skip          int  // operands before the command, if no "--" marks it
	shell         list // the options that hold the command, if any do
	container     bool // the other machine is a container on this one
	hit, miss     string
}

var runners = []runner{
	{
		names:  list{"pdsh", "clush", "dsh", "pssh", "parallel-ssh", "mussh"},
		valued: list{"-w", "-x", "-l", "-g", "-h", "-H", "-f", "-p", "-t", "-u", "-o", "-e", "-m", "-R"},
		hit:    "pdsh -w web1 reboot", miss: "pdsh -w web1 uptime",
	},
	{
		names: list{"salt", "salt-ssh"},
		when:  forms{{words: steps{{"*"}, {"cmd.run", "cmd.shell"}}}}, skip: 2,
		hit: "salt '*' cmd.run reboot", miss: "salt '*' cmd.run uptime",
	},
	{
		names: list{"tsh", "tailscale"}, valued: list{"-l", "-p", "--login", "--proxy", "--cluster"},
		when: forms{{words: steps{{"ssh"}}}}, skip: 2,
		hit: "tsh ssh web reboot", miss: "tsh ssh web uptime",
	},
	{
		names: list{"adb"}, valued: list{"-s", "-t"},
		when: forms{{words: steps{{"shell"}}}}, skip: 1,
		hit: "adb shell rm -rf /sdcard/DCIM", miss: "adb shell ls /sdcard",
	},
	{
		names: list{"ddev"}, valued: list{"-s", "-d"},
		when: forms{{words: steps{{"exec"}}}}, skip: 1, container: true,
		hit: "ddev exec dropdb shop", miss: "ddev exec ls",
	},
	{
		names: list{"devcontainer"}, valued: list{"--workspace-folder", "--container-id", "--config"},
		when: forms{{words: steps{{"exec"}}}}, skip: 1, container: true,
		hit: "devcontainer exec --workspace-folder . env", miss: "devcontainer exec --workspace-folder . ls",
	},
	{
		names: list{"nomad"}, valued: list{"-task", "-namespace"},
		when: forms{{words: steps{{"alloc"}, {"exec"}}}}, skip: 3,
		hit: "nomad alloc exec 3fa2 env", miss: "nomad alloc exec 3fa2 ls",
	},
	{
		names: list{"kamal"}, valued: list{"-d", "-h", "-r"},
		when: forms{{words: steps{{"app", "server"}, {"exec"}}}}, skip: 2,
		hit: "kamal app exec 'rails db:drop'", miss: "kamal app exec 'rails db:migrate'",
	},
	{
		names: list{"bolt"}, valued: list{"-t", "--targets"},
		when: forms{{words: steps{{"command"}, {"run"}}}}, skip: 2,
		hit: "bolt command run reboot -t web", miss: "bolt command run uptime -t web",
	},
	{
		names: list{"machinectl"},
		when:  forms{{words: steps{{"shell"}}}}, skip: 2,
		hit: "machinectl shell web /sbin/reboot", miss: "machinectl shell web /bin/ls",
	},
	{
		names: list{"lxc", "incus", "multipass", "limactl"},
		when:  forms{{words: steps{{"exec", "shell"}}}}, skip: 2,
		hit: "lxc exec web -- rm -rf /srv", miss: "lxc exec web -- ls /srv",
	},
	{
		names: list{"vagrant", "lando"}, valued: list{"-c", "--command"},
		when: forms{{words: steps{{"ssh"}}}}, shell: list{"-c", "--command"},
		hit: "vagrant ssh -c 'rm -rf /srv'", miss: "vagrant ssh -c 'ls /srv'",
	},
	{
		names: list{"gcloud"}, valued: list{"--command"},
		when: forms{{words: steps{{"compute"}, {"ssh"}}}}, shell: list{"--command"},
		hit: "gcloud compute ssh web --command reboot", miss: "gcloud compute ssh web --command uptime",
	},
	{
		names: list{"aws"}, valued: list{"--command"},
		when: forms{{words: steps{{"ecs"}, {"execute-command"}}}}, shell: list{"--command"},
		hit: "aws ecs execute-command --command 'rm -rf /srv'", miss: "aws ecs execute-command --command 'ls /srv'",
	},
	{
		names: list{"az"}, valued: list{"--scripts", "--command", "--exec-command"},
		when: forms{
			{words: steps{{"vm"}, {"run-command"}}},
			{words: steps{{"container", "containerapp"}, {"exec"}}},
			{words: steps{{"aks"}, {"command"}}},
		},
		shell: list{"--scripts", "--command", "--exec-command"},
		hit:   "az vm run-command invoke --scripts reboot", miss: "az vm run-command invoke --scripts uptime",
	},
}

func applyRunners(p *proc.Proc) {
	for i := range runners {
		r := &runners[i]
		if !slices.Contains(r.names, p.Name) {
			continue
		}
		valued, shell := spaced(r.valued), spaced(r.shell)
		line := parse(p, valued)
		if !r.when.admit(line) || shell != "" && !line.Has(shell) {
			continue
		}
		rest := leading(p, valued)
		for range r.skip {
			rest = args.Leading(rest.From(1), valued)
		}
		far := p.Elsewhere("a machine that " + p.Name + " reaches")
		if r.container && p.Machine == nil {
			far = p.Elsewhere("container of " + p.Name)
		}
		if rest.Dashes == 0 && shell == "" {
			p.Print(far.Run(rest.Operands...))
		} else {
			p.Print(far.Shell(cmp.Or(line.Value(shell), strings.Join(rest.Operands, " "))))
		}
	}
}
