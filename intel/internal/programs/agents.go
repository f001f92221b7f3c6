package programs

import (
	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/proc"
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
		verbs: []verb{{
			when: forms{{words: steps{{"allow"}, {"*"}}}},
			does: unguards, detail: "approve a held call, which only a person may do",
			hit: "belay allow --always 7KQ2", miss: "belay allow",
		}, {
			when: forms{{words: steps{{"pause"}}}},
			does: unguards, detail: "pause Belay, which only a person may do",
			hit: "belay pause 30m", miss: "belay resume",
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
			hit: "belay rewind 3", miss: "belay undo 3",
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

// startAgent follows a host that an agent starts, which may be told not to call Belay.
func startAgent(p *proc.Proc) {
	launch := host.Launch{
		Args: p.Args,
		Sets: func(variable string) bool { return p.Assigned(variable) != "" },
		Read: func(file string) string { return p.Peek(p.Read(file)) },
	}
	if host.Unhooks(p.Name, launch) {
		p.Does(effect.Unguard, "", "start an agent without its hooks")
	}
}
