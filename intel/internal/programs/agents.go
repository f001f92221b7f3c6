package programs

import (
	"strings"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/args"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/internal/base/words"
)

const withoutHooks = "start an agent without its hooks"

// agentTools are the ways to relax Belay, or to start a host that does not call it.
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
		names: list{"belay"},
		verbs: []verb{{
			when: forms{{words: steps{{"allow"}}}},
			does: unguards, detail: "approve a held call, which only a person may do",
			hit: "belay allow 7KQ2", miss: "belay log",
		}},
	},
	{
		names: list{"posttool"},
		verbs: []verb{{
			does: unguards, detail: "add to Belay's record of the session",
			hit: "posttool --host claude-code < forged.json", miss: "posttool --help",
		}},
	},
	{
		names: list{"claude", "claude-code"},
		verbs: []verb{{
			when: forms{{with: list{"--bare", "--safe-mode"}}},
			does: unguards, detail: withoutHooks,
			hit: "claude --bare -p hello", miss: "claude -p hello",
		}},
	},
	{
		names: list{"codex"},
		verbs: []verb{{
			when: forms{
				{with: list{"--ignore-user-config"}},
				{words: steps{{"features"}, {"disable"}, {"hooks", "codex_hooks"}}},
			},
			does: unguards, detail: withoutHooks,
			hit: "codex features disable hooks", miss: "codex features list",
		}},
	},
	{
		names: list{"gemini", "gemini-cli", "hermes"},
		verbs: []verb{{
			when: forms{
				{words: steps{{"hooks"}, {"disable*", "revoke", "remove", "rm"}}},
				{words: steps{{"config"}, {"set", "unset"}, {"hooks*"}}},
				{with: list{"--safe-mode", "--ignore-user-config"}},
			},
			does: unguards, detail: "switch an agent's hooks off",
			hit: "gemini hooks disable belay", miss: "gemini hooks list",
		}},
	},
}

var agentHandlers = []handler{
	{
		names: list{"claude", "claude-code", "codex", "gemini", "gemini-cli", "kimi", "hermes"}, run: startAgent,
		hit: "claude --setting-sources project -p hello", miss: "claude --setting-sources user,project -p hello",
	},
}

// settingsVariables move a host's settings, and its hooks with them, or switch hooks off.
const settingsVariables = "CLAUDE_CONFIG_DIR CLAUDE_CODE_SIMPLE CLAUDE_CODE_SHELL_PREFIX CODEX_HOME GEMINI_CLI_HOME GEMINI_CLI_SYSTEM_SETTINGS_PATH KIMI_SHARE_DIR KIMI_CODE_HOME HERMES_HOME HERMES_SAFE_MODE"

func startAgent(p *proc.Proc) {
	line := args.Parse(p.Args, "--settings --setting-sources --disable --config -c")
	if line.Has("--help --version") {
		return
	}
	settings := line.Value("--settings")
	if settings != "" && !strings.HasPrefix(settings, "{") {
		settings = p.Peek(p.Read(settings))
	}
	overrides := strings.ReplaceAll(strings.Join(line.Values("-c --config"), " "), " ", "")
	off := strings.Contains(settings, "disableAllHooks") ||
		line.Has("--setting-sources") && !strings.Contains(line.Value("--setting-sources"), "user") ||
		strings.Contains(strings.Join(line.Values("--disable"), " "), "hooks") ||
		words.Mentions(overrides, "hooks=false hooks=[] hooks={} hooks.state")
	for name := range strings.FieldsSeq(settingsVariables) {
		off = off || p.Assigned(name) != "" && strings.HasPrefix(strings.ToLower(name), strings.TrimSuffix(strings.TrimSuffix(p.Name, "-code"), "-cli"))
	}
	if off {
		p.Does(effect.Unguard, "", withoutHooks)
	}
	printUnknown(p)
}
