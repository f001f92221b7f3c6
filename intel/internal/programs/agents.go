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
	{"install-hooks", "--root", []verb{
		{"--uninstall|--purge", unguards, "remove Belay's hooks"},
		{"--mode|--guard|--config|--env-file|--migrate|--agent-id", unguards, "change how Belay guards"},
	}},
	{"belay", "", []verb{{"allow", unguards, "approve a held call, which only a person may do"}}},
	{"posttool", "", []verb{{"", unguards, "add to Belay's record of the session"}}},
	{"claude claude-code", "", []verb{{"--bare|--safe-mode", unguards, withoutHooks}}},
	{"codex", "", []verb{{"--ignore-user-config; features disable hooks|codex_hooks", unguards, withoutHooks}}},
	{"gemini gemini-cli hermes", "", []verb{{"hooks disable*|revoke|remove|rm; config set|unset hooks*; --safe-mode|--ignore-user-config", unguards, "switch an agent's hooks off"}}},
}

var agentHandlers = []handler{{"claude claude-code codex gemini gemini-cli kimi hermes", startAgent}}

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
