package programs

import (
	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/args"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/paths"
	"github.com/belay-hooks/belay/internal/host"
)

// agentTools are the ways to relax Belay.
var agentTools = []tool{
	{
		names: list{"install-hooks"}, harmless: forms{{with: list{"--root"}}},
		verbs: []verb{{
			when: forms{{with: list{"--uninstall", "--purge"}}},
			does: unguards, detail: "remove Belay's hooks",
			hit: "install-hooks --global --uninstall", miss: "install-hooks --global",
		}, {
			when: forms{{with: list{"--mode", "--guard", "--config", "--env-file", "--migrate", "--agent-id"}}},
			does: unguards, detail: "change how Belay guards",
			hit: "install-hooks --mode observe", miss: "install-hooks --mode observe --dry-run",
		}},
	},
	{
		names: list{"belay"}, valued: list{"--config", "--env-file", "--session", "--reason"},
		switches: list{"--json", "--always", "--yes", "-y", "--force"},
		harmless: forms{{words: steps{{"rewind"}}, with: list{"-n"}}},
		verbs: []verb{{
			when: forms{{words: steps{{"allow"}, {"*"}}}},
			does: unguards, detail: "approve a held call, which only a person may do",
			hit: "belay allow --always 7KQ2", miss: "belay allow",
		}, {
			when: forms{{words: steps{{"pause", "resume"}}}},
			does: unguards, detail: "pause or resume Belay, which only a person may do",
			hit: "belay pause 30m", miss: "belay help pause",
		}, {
			when: forms{{words: steps{{"trust"}}}},
			does: unguards, detail: "accept a project's exceptions, which only a person may do",
			hit: "belay trust", miss: "belay status",
		}, {
			when: forms{{words: steps{{"uninstall"}}}},
			does: unguards, detail: "remove Belay's hooks",
			hit: "belay uninstall", miss: "belay uninstall --dry-run",
		}, {
			when: forms{{words: steps{{"rewind"}}}},
			does: rewindsWork, detail: "take the whole workspace back to a checkpoint",
			hit: "belay rewind 3", miss: "belay rewind 3 -n",
		}, {
			does: unguards, unless: namesItsCommand, detail: "run a command of Belay's that is only known at run time",
			hit: `belay "$(cat command)" 1h`, miss: `belay undo "$(cat id)"`,
		}},
	},
	{
		names: list{"posttool"},
		verbs: []verb{{
			does: unguards, detail: "add to Belay's record of the session",
			hit: "posttool < forged.json", miss: "posttool --help",
		}},
	},
}

func namesItsCommand(_ *proc.Proc, line args.Line) bool { return value.Known(line.Operand(0)) }

// startAgent follows a host that an agent starts, which may be told not to call Belay.
func startAgent(p *proc.Proc) {
	launch := host.Launch{
		Args:      p.Args,
		MovesHome: movesHome(p),
		Sets:      func(variable string) bool { return p.Assigned(variable) != "" },
		Read:      func(file string) string { return p.Peek(p.Read(file)) },
	}
	if host.Unhooks(p.Name, launch) {
		p.Does(effect.Unguard, "", "start an agent without its hooks")
	}
}

func movesHome(p *proc.Proc) bool {
	moves := func(variable string) bool {
		home := p.Assigned(variable)
		return home != "" && p.Machine == nil && p.Locate(home, true).Path != p.Locate(p.Home, true).Path
	}
	return moves("HOME") || p.System == paths.Windows && moves("USERPROFILE")
}
