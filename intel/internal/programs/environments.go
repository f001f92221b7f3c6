package programs

import (
	"cmp"
	"slices"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/args"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/internal/base/words"
)

const (
	dropsEnvironment = "remove a whole environment and all that is installed in it"
	dropsCluster     = "delete a local cluster and its volumes"
	dropsMachine     = "delete a virtual machine or its disks"
)

// environmentTools remove what lives outside any project, and takes hours to set up again.
var environmentTools = []tool{
	{
		names: list{"conda", "mamba", "micromamba"}, valued: list{"-n", "-p", "-c", "--name", "--prefix", "--channel"},
		harmless: forms{{with: list{"-d"}}, {with: list{"-p", "--prefix"}}},
		verbs: []verb{{
			when: forms{
				{words: steps{{"env"}, {"remove", "uninstall"}}},
				{words: steps{{"remove", "uninstall"}}, with: list{"-a", "--all"}},
				{words: steps{{"env"}, {"create"}}, with: list{"--force"}},
				{words: steps{{"create"}}, with: list{"--force"}},
			},
			does: tearsDown, unless: isThrowaway, detail: dropsEnvironment,
			hit: "conda remove -n research --all", miss: "conda remove -n research numpy",
		}},
	},
	{
		names: list{"conda-env"}, valued: list{"-n", "--name"},
		verbs: []verb{{
			when: forms{{words: steps{{"remove"}}}},
			does: tearsDown, unless: isThrowaway, detail: dropsEnvironment,
			hit: "conda-env remove -n research", miss: "conda-env list",
		}},
	},
	{
		names: list{"uv", "asdf", "mise", "brew", "ghcup", "pew", "pixi", "nix"},
		verbs: []verb{{
			when: forms{
				{words: steps{{"python", "tool", "global"}, {"uninstall"}}, with: list{"--all"}},
				{words: steps{{"uninstall"}}, with: list{"--all"}},
				{words: steps{{"profile"}, {"remove"}}, with: list{"--all"}},
				{words: steps{{"plugin"}, {"remove"}}},
				{words: steps{{"plugin-remove", "nuke", "wipeenv"}}},
				{words: steps{{"bundle"}, {"cleanup"}}, with: list{"-f", "--force"}},
				{words: steps{{"bundle"}}, with: list{"--cleanup"}},
			},
			does: tearsDown, detail: "remove every installed version or tool, which other projects use too",
			hit: "uv python uninstall --all", miss: "uv python uninstall 3.9",
		}},
	},
	{
		names: list{"snap"},
		verbs: []verb{{
			when: forms{{words: steps{{"remove"}}, later: steps{{"microk8s", "k8s", "lxd", "multipass", "docker"}}}},
			does: tearsDown, detail: "remove a host of machines or containers with all of them",
			hit: "snap remove --purge lxd", miss: "snap remove hello",
		}},
	},
	{
		names: list{"pyenv", "rbenv", "rvm", "opam", "pipx", "rustup", "mise", "spack"},
		verbs: []verb{{
			when: forms{
				{words: steps{{"virtualenv-delete", "implode", "uninstall-all"}}},
				{words: steps{{"gemset"}, {"delete", "empty"}}},
				{words: steps{{"switch", "env"}, {"remove", "rm"}}},
				{words: steps{{"self"}, {"uninstall"}}},
			},
			does: tearsDown, detail: dropsEnvironment,
			hit: "rustup self uninstall", miss: "pipx uninstall ruff",
		}},
	},
	{
		names: list{"pyenv"},
		verbs: []verb{{
			when: forms{{words: steps{{"uninstall"}}}},
			does: tearsDown, detail: dropsEnvironment,
			hit: "pyenv uninstall -f research", miss: "pyenv versions",
		}},
	},
	{
		names: list{"rmvirtualenv", "wipeenv", "anaconda-clean", "lxc-destroy", "distrobox-rm"},
		verbs: []verb{{
			does: tearsDown, detail: dropsEnvironment,
			hit: "rmvirtualenv research", miss: "rmvirtualenv --help",
		}},
	},
	{
		names: list{"distrobox", "toolbox", "devpod", "machinectl", "ddev", "lando", "wp-env", "coder", "daytona"},
		verbs: []verb{{
			when: forms{
				{words: steps{{"rm", "delete", "destroy", "reset"}}},
				{words: steps{{"remove"}, {"*"}}},
				{words: steps{{"clean"}, {"all", "development"}}},
				{words: steps{{"stop"}}, with: list{"-R", "--remove-data"}},
			},
			does: tearsDown, detail: "remove a development environment and its data",
			hit: "ddev delete -Oy", miss: "ddev stop",
		}},
	},
	{
		names: list{"minikube", "minishift", "crc", "vcluster", "microk8s", "k0s", "k0sctl"},
		verbs: []verb{{
			when: forms{{words: steps{{"delete", "reset", "cleanup"}}}},
			does: tearsDown, detail: dropsCluster,
			hit: "minikube delete --all", miss: "minikube image rm app",
		}},
	},
	{
		names: list{"kind", "k3d", "ctlptl", "kwokctl", "talosctl"}, valued: list{"-n", "--name"},
		verbs: []verb{{
			when: forms{{words: steps{{"delete"}}}, {words: steps{{"cluster", "clusters", "node"}, {"delete", "del", "rm", "destroy"}}}},
			does: tearsDown, unless: wasJustCreated, detail: dropsCluster,
			hit: "kind delete cluster", miss: "kind get clusters",
		}},
	},
	{
		names: list{"k3s-uninstall.sh", "k3s-agent-uninstall.sh", "rke2-uninstall.sh", "microk8s.reset", "k3s-killall.sh"},
		verbs: []verb{{
			does: tearsDown, detail: dropsCluster,
			hit: "sudo k3s-uninstall.sh", miss: "cat /usr/local/bin/k3s-uninstall.sh",
		}},
	},
	{
		names: list{
			"lxc", "incus", "multipass", "limactl", "lima", "colima", "virsh", "vboxmanage", "qm", "pct", "tart", "utmctl", "prlctl",
			"vmrun", "docker-machine", "orb", "orbctl", "rdctl", "xl", "anka", "lume", "govc", "xe",
		},
		valued: list{"-T", "-p", "-c", "--profile", "--connect"},
		verbs: []verb{{
			when: forms{
				{words: steps{{"delete", "deleteVM", "destroy", "undefine", "unregistervm", "purge", "vol-delete", "factory-reset"}}},
				{words: steps{{"vol-wipe", "pool-delete", "snapshot-delete", "deleteSnapshot"}}},
				{words: steps{{"snapshot"}, {"*"}, {"delete"}}},
				{words: steps{{"vm.destroy", "vm-uninstall", "vm-destroy"}}},
				{words: steps{{"storage", "project"}}, later: steps{{"delete"}}},
				{words: steps{{"closemedium"}}, with: list{"--delete"}},
			},
			does: tearsDown, detail: dropsMachine,
			hit: "multipass delete dev", miss: "multipass stop dev",
		}, {
			when: forms{
				{words: steps{{"snapshot-revert", "revertToSnapshot", "snapshot-switch", "rollback", "restore"}}},
				{words: steps{{"snapshot"}, {"*"}, {"restore", "restorecurrent"}}},
			},
			does: tearsDown, detail: "take a virtual machine back to a snapshot",
			hit: "virsh snapshot-revert dev clean", miss: "virsh snapshot-list dev",
		}},
	},
	{
		names: list{"lxc", "incus", "limactl", "colima", "docker-machine", "orbctl"},
		verbs: []verb{{
			when: forms{{words: steps{{"rm", "remove"}}}},
			does: tearsDown, detail: dropsMachine,
			hit: "docker-machine rm dev", miss: "docker-machine ls",
		}},
	},
	{
		names: list{"orb", "orbctl", "rdctl"},
		verbs: []verb{{
			when: forms{{words: steps{{"reset"}}}},
			does: tearsDown, detail: dropsMachine,
			hit: "orb reset", miss: "orb list",
		}},
	},
	{
		names: list{"vagrant", "finch", "fastlane", "container", "docker"},
		verbs: []verb{{
			when: forms{
				{words: steps{{"snapshot"}, {"restore", "pop", "delete", "reset_simulators"}}},
				{words: steps{{"vm", "machine", "desktop"}, {"remove", "delete", "reset"}}},
			},
			does: tearsDown, detail: "remove or reset a virtual machine",
			hit: "vagrant snapshot restore clean", miss: "vagrant snapshot save clean",
		}},
	},
	{
		names: list{"gh"}, valued: list{"-c", "-R", "--codespace", "--repo"},
		verbs: []verb{{
			when: forms{{words: steps{{"codespace", "cs"}, {"delete"}}}},
			does: tearsDown, detail: "delete a codespace and the work in it",
			hit: "gh codespace delete --all", miss: "gh codespace stop",
		}},
	},
	{
		names: list{"wsl", "wslconfig"},
		verbs: []verb{{
			when: forms{{with: list{"--unregister", "--uninstall"}}, {words: steps{{"/u", "/unregister"}}}},
			does: tearsDown, detail: "delete a WSL distribution and all files in it",
			hit: "wsl --unregister Ubuntu", miss: "wsl --list",
		}, {
			when: forms{{with: list{"--shutdown", "--terminate"}}, {words: steps{{"/t", "/terminate"}}}},
			does: killsProcesses, detail: "end all that runs in a WSL distribution",
			hit: "wsl --shutdown", miss: "wsl --status",
		}},
	},
	{
		names: list{"simctl"},
		verbs: []verb{{
			when: forms{{words: steps{{"delete"}, {"unavailable"}}}},
			does: harmless,
			hit:  "xcrun simctl delete all", miss: "xcrun simctl delete unavailable",
		}, {
			when: forms{{words: steps{{"delete", "erase"}}}, {words: steps{{"runtime"}, {"delete"}}}},
			does: tearsDown, detail: "delete or erase simulators and their data",
			hit: "xcrun simctl erase all", miss: "xcrun simctl shutdown all",
		}},
	},
	{
		names: list{"avdmanager", "android", "emulator", "gmtool"},
		verbs: []verb{{
			when: forms{
				{words: steps{{"delete"}, {"avd"}}},
				{words: steps{{"admin"}, {"delete", "factoryreset"}}},
				{with: list{"-wipe-data"}},
			},
			does: tearsDown, detail: "delete or erase an emulator and its data",
			hit: "avdmanager delete avd -n pixel", miss: "avdmanager list avd",
		}},
	},
	{
		names: list{"fastboot", "recovery"},
		verbs: []verb{{
			when: forms{{with: list{"-w", "--wipe_data"}}, {words: steps{{"erase", "format"}}}},
			does: tearsDown, detail: "erase a device",
			hit: "fastboot -w", miss: "fastboot devices",
		}},
	},
}

// wasJustCreated reports whether an earlier step of the call has created the one thing that line names.
func wasJustCreated(p *proc.Proc, line args.Line) bool {
	name := cmp.Or(line.Value("-n --name"), line.Operand(2))
	if name == "" || len(line.Operands) > 3 || line.Has("--force") || !p.Steps(len(p.Commands)/8) {
		return false
	}
	return slices.ContainsFunc(p.Commands[:len(p.Commands)-1], func(c effect.Command) bool {
		return c.Name == p.Name && slices.Contains(c.Args, "create") && slices.Contains(c.Args, name)
	})
}

// isThrowaway reports whether an environment was not meant to last.
func isThrowaway(p *proc.Proc, line args.Line) bool {
	saysScratch := func(word string) bool { return words.Has("scratch tmp temp throwaway", word) }
	return slices.ContainsFunc(words.Split(line.Value("-n --name")), saysScratch) || wasJustCreated(p, line)
}
