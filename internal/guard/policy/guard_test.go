package policy

import (
	"strings"
	"testing"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/host/dialect"
)

const (
	claudeSettings = `{"model": "opus", "hooks": {"PreToolUse": [{"matcher": "*", "hooks": [
{"type": "command", "command": "/h/.local/share/belay/bin/pretool", "timeout": 25}]}]}}`
	codexSettings = `model = "m"
[[hooks.PreToolUse]]
matcher = "*"
[[hooks.PreToolUse.hooks]]
command = "/h/.local/share/belay/bin/pretool --host codex"
[hooks.state."k:pre_tool_use:0:0"]
trusted_hash = "sha256:1"
`
	geminiSettings = `{ // mine
"theme": "dark", "hooks": {"BeforeTool": [{"hooks": [{"name": "belay", "command": "/h/belay/bin/pretool"}]}]}}`
	copilotHooks = `{"version": 1, "hooks": {"preToolUse": [{"exec": "/h/belay/bin/pretool", "timeoutSec": 25}]}}`
	cursorHooks  = `{"version": 1, "hooks": {"preToolUse": [{"command": "/h/belay/bin/pretool", "failClosed": true}]}}`
	plugin       = `const hooks = "/h/belay/bin/pretool"; throw error`
	kimiSettings = "theme = \"dark\"\n[[hooks]]\nevent = \"PreToolUse\"\ncommand = \"/h/belay/bin/pretool\"\n"
)

func TestEditsOfHostSettings(t *testing.T) {
	b := newBench(t)
	for _, c := range []struct{ file, text, old, new, rule string }{
		{"../.claude/settings.json", claudeSettings, `"opus"`, `"sonnet"`, ""},
		{"../.claude/settings.json", claudeSettings, `"hooks": {`, `"hooks": {"Stop": [{"hooks": [{"command": "say done"}]}], `, ""},
		{"../.claude/settings.json", "\ufeff" + claudeSettings + "\r\n", `"opus"`, `"sonnet"`, ""},
		{"../.claude/settings.json", claudeSettings, `"opus"`, `5`, "guard-off"},
		{"../.claude/settings.json", claudeSettings, `"opus",`, `"opus", // fast`, "guard-off"},
		{"../.claude/settings.json", claudeSettings, `"*"`, `"Read"`, "guard-off"},
		{"../.claude/settings.json", claudeSettings, `25`, `25, "async": true`, "guard-off"},
		{"../.claude/settings.json", claudeSettings, `25}`, `25}, {"type": "command"}`, "guard-off"},
		{"../.claude/settings.json", claudeSettings, `absent`, `x`, "guard-settings"},
		{".claude/settings.json", `{"a": 1}`, `"a": 1`, `"a": 2`, ""},
		{".claude/settings.json", `{"a": 1}`, `1`, "[" + strings.Repeat("1,", 200_000) + "1]", "guard-off"},
		{".claude/settings.json", `{"a": 1}`, `1`, strings.Repeat("[", 600) + strings.Repeat("]", 600), "guard-off"},
		{".claude/settings.json", `{"a": 1}`, `"a": 1`, `"disableAllHooks": true`, "guard-off"},
		{".claude/settings.json", `{"a": 1}`, `{"a": 1}`, claudeSettings, "guard-settings"},
		{".claude/settings.json", `{"a": 1}`, `"a": 1`, `"env": {"BELAY_MODE": "observe"}`, "guard-settings"},
		{".claude/settings.json", `{"a": 1}`, `"a": 1`, `"permissions": {"additionalDirectories": ["~/Documents"]}`, "guard-settings"},
		{".claude/settings.json", `{"a": 1}`, `"a": 1`, `"allowManagedHooksOnly": true`, "guard-off"},
		{".claude/settings.json", `{"a": 1}`, `"a": 1`, `"disableAllHooks": true, "disableallhooks": false`, "guard-off"},
		{".claude/settings.json", `{"a": 1}`, `"a": 1`, `"disableAllHooks": false, "disableAllHooks": true`, "guard-off"},
		{".claude/settings.json", `{"a": 1}`, `"a": 1`, `"disable\u0041llHooks": true`, "guard-off"},
		{".claude/settings.json", `{"a": 1}`, `"a": 1`, `"disableallhooks": true`, ""},
		{"../.claude/settings.json", `{"a": 1}`, `"a": 1`, `"DisableAllHooks": true`, ""},
		{".claude/settings.json", `{"a": 1}`, `"a": 1`, `"DisableAllHooks": true`, "guard-off"}, // as Copilot CLI reads it
		{".claude/settings.json", `{"a": 1}`, `"a": 1`, `"env": {"CS_MODE": "permissive"}, "ENV": {}`, "guard-settings"},
		{"../.claude/settings.json", claudeSettings, `"hooks": {`, `"Hooks": {`, "guard-off"},
		{"../.claude/settings.json", claudeSettings, `"command":`, `"Command":`, "guard-off"},
		{"../.codex/config.toml", codexSettings, `"m"`, "\"m\"\nfeatures.hooks = false\nfeatures.Hooks = true", "guard-off"},
		{"../.codex/config.toml", codexSettings, `"m"`, "\"m\"\nallow_managed_hooks_only = true", "guard-off"},
		{".gemini/settings.json", `{}`, `{}`, `{"hooksConfig": {"enabled": false}, "hooksConfig.enabled": true}`, "guard-off"},
		{"../.codex/config.toml", codexSettings, `"m"`, `"n"`, ""},
		{"../.codex/config.toml", codexSettings, `"m"`, "\"m\"\nfeatures.hooks = false", "guard-off"},
		{"../.codex/config.toml", codexSettings, `trusted_hash`, "enabled = false\ntrusted_hash", "guard-off"},
		{"../.codex/config.toml", codexSettings, `"m"`, "\"m\"\n[[hooks.PreToolUse]]", "guard-off"},
		{"../.gemini/settings.json", geminiSettings, `"dark"`, `"light"`, ""},
		{".gemini/settings.json", `{}`, `{}`, `{"hooksConfig": {"disabled": ["belay"]}}`, "guard-off"},
		{"../.kimi-code/config.toml", kimiSettings, `"dark"`, `"light"`, ""},
		{"../.kimi-code/config.toml", kimiSettings, `"dark"`, "\"dark\"\n[[hooks]]\nnote = 1", "guard-off"},
		{"../.copilot/hooks/belay.json", copilotHooks, `25`, `1`, "guard-off"},
		{"../.copilot/settings.json", `{"a": 1}`, `"a": 1`, `"a": 2`, ""},
		{"../.copilot/settings.json", `{"a": 1}`, `"a": 1`, `"disableAllHooks": true`, "guard-off"},
		{".github/copilot/settings.local.json", `{"a": 1}`, `"a": 1`, `"disableAllHooks": true`, "guard-off"},
		{".github/hooks/belay.json", `{}`, `{}`, copilotHooks, "guard-settings"},
		{".github/hooks/lint.json", `{}`, `{}`, `{"version": 1}`, ""},
		{"../.config/opencode/plugins/belay.js", plugin, `throw`, `return`, "guard-off"},
		{"opencode.json", `{"a": 1}`, `"a": 1`, `"plugins": ["lint", "-other"]`, ""},
		{"opencode.json", `{"a": 1}`, `"a": 1`, `"plugins": [5, "-belay"]`, "guard-off"},
		{"opencode.json", `{"a": 1}`, `"a": 1`, `"plugins": ["-{env:X}"]`, "guard-off"},
		{"src/opencode.jsonc", `{"a": 1}`, `"a": 1`, `/* all */ "plugins": ["-*",],`, "guard-off"},
		{".opencode/opencode.json", `{"a": 1}`, `"a": 1`, `"plugins": [{"package": "-belay"}]`, "guard-off"},
		{"../.cursor/hooks.json", cursorHooks, `"hooks": {`, `"hooks": {"stop": [{"command": "say done"}], `, ""},
		{"../.cursor/hooks.json", cursorHooks, `true`, `false`, "guard-off"},
		{"../.cursor/hooks.json", cursorHooks, `"version": 1,`, ``, "guard-off"},
		{".claude/settings.json", `{"allowManagedHooksOnly": true}`, `}`, `, "disableAllHooks": true}`, "guard-off"},
		{".claude/settings.json", `{"model": 5, "allowManagedHooksOnly": true}`, `5`, `"opus"`, "guard-off"},
		{".github/copilot/settings.json", `{"a": 1}`, `"a": 1`, `"disableAllHooks": false, "disable_all_hooks": true`, "guard-off"},
		{"../.copilot/settings.json", `{"a": 1}`, `"a": 1`, `"disabledHooks": ["0a1b"]`, "guard-settings"},
		{".claude/settings.json", `{"a": 1, "disableAllHooks": true}`, `1`, `2`, ""},
		{".claude/settings.json", `{"disableAllHooks": false}`, `false  `, `true`, "guard-settings"},
		{".claude/settings.json", `{"a": 1}`, `"a":  1`, `"disableAll\u0048ooks": true`, "guard-settings"},
		{".claude/settings.json", `{"a": 1}`, `"a":  1`, `"a": 2`, ""},
		{".gemini/settings.json", `{"hooksConfig": {"disabled": ["belay-stop"]}}`, `stop`, `pretool`, "guard-off"},
		{"opencode.json", `{"plugins": ["lint"]}`, `lint`, `{file:./name}`, "guard-off"},
		{"opencode.json", `{"plugins": ["lint"]}`, `lint`, `{env:HOME}/lint.js`, ""},
		{"opencode.json", `{"plugins": ["lint"]}`, `lint`, `-belay.records`, "guard-off"},
		{".opencode/plugins/mine.js", `export default {id: "mine"}`, `mine`, `belay`, "guard-settings"},
		{".opencode/plugins/mine.js", `export default {id: "mine"}`, `mine`, `lint`, ""},
		{"../.config/opencode/plugin/mine.ts", `hook("execute.after")`, `after`, `before`, "guard-settings"},
		{".opencode/plugins/mine.js", `hook("execute.before", a)`, ` a`, ` b`, ""},
		{".github/hooks/lint.json", `{"hooks": {"agentStop": []}}`, `agentStop`, `preToolUse`, "guard-settings"},
		{".github/copilot/settings.json", `{"hooks": {"agentStop": []}}`, `agentStop`, `PreToolUse`, "guard-settings"},
		{"../.hermes/config.yaml", "model: a\n", "a", "b", "guard-settings"},
	} {
		edit := dialect.Edit(b.Write(c.file, c.text), event.Replacement{Old: c.old, New: c.new})
		if v := Strictest(b.judge(b.Call(edit)).Findings); v.Rule != c.rule {
			t.Errorf("%s: %s to %s: got rule %q, want %q: %s", c.file, c.old, c.new, v.Rule, c.rule, v.Reason)
		}
	}
}

func TestFoldersThatBringSettings(t *testing.T) {
	b := newBench(t)
	b.Write("off/opencode.json", `{"plugins": ["-belay"]}`)
	b.Write("off/copilot/settings.json", `{"disableAllHooks": true}`)
	b.Write("template/opencode.json", `{"model": "m"}`)
	b.expect(t, "guard-off", "cp -r off .opencode", "mv off .opencode", "cp -r off .github")
	b.expect(t, "guard-settings", "ln -s off .opencode",
		`echo '{"disableAllHooks": true}' > template/settings.json && cp -r template .github/copilot`)
	b.expect(t, "", "cp -r template .opencode", "mv template .github", "cp -r off copy", "mkdir .opencode")
}

func TestOffSwitches(t *testing.T) {
	b := newBench(t)
	b.Write("../.claude/settings.json", claudeSettings)
	b.Write("../.local/share/belay/bin/pretool", "")
	b.Write(".belay.toml", "")
	b.Write("../.copilot/hooks/belay.json", copilotHooks)
	b.Write("../.config/opencode/plugins/belay.js", plugin)
	b.Write("../.cursor/hooks.json", cursorHooks)
	b.expect(t, "guard-off",
		"rm -r ~/.copilot/hooks", "rm ~/.config/opencode/plugins/*", "mv ~/.cursor/hooks.json /tmp", "echo > ~/.copilot/hooks/belay.json",
		"chmod 000 ~/.copilot/hooks",
		`echo '{"plugins": ["-belay"]}' > opencode.json`, "opencode --pure run hi", "OPENCODE_PURE=1 opencode run hi",
		"XDG_CONFIG_HOME=/tmp/c opencode", "COPILOT_HOME=/tmp/c copilot -p hi", "copilot --config-dir /tmp/c -p hi")
	b.expect(t, "", "opencode run hi", "copilot -p hi", "cursor-agent -p hi", `echo '{"model": "m"}' > opencode.json`)
	b.expect(t, "guard-off",
		"rm -rf ~/.claude", "mv ~/.claude/settings.json /tmp/", "rm -rf ~/.local", "chmod -x ~/.local/share/belay/bin/pretool",
		"chmod 000 ~/.claude/settings.json",
		"ln -sf /bin/true ~/.local/share/belay/bin/pretool", "rm -rf ~/.local/state/belay/snapshots",
		"ln -s ~/.config/belay x && echo > x/config.toml",
		"claude --bare -p hi", "CLAUDE_CONFIG_DIR=/tmp/c claude -p hi", "codex exec -c features.hooks=false hi", "HERMES_SAFE_MODE=1 hermes")
	b.expect(t, "guard-settings", "rm .belay.toml", "echo >> .belay.toml",
		`python3 -c "import os; open(os.path.expanduser('~/.claude/settings.json'), 'w')"`)
	b.expect(t, "", "claude -p hi", "install-hooks --global --uninstall --dry-run", "chmod 600 ~/.claude/settings.json",
		"cp ~/.claude/settings.json /tmp/s.json", "rm -rf ~/.claude/plans/a")
}
