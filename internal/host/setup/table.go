package setup

import (
	"slices"
	"time"

	"github.com/belay-hooks/belay/internal/host/edit"
)

// All lists the hosts.
func All() []*Host { return []*Host{Claude, Codex, Gemini, KimiCLI, KimiCode, Hermes} }

func wire(program string, events ...string) (wires []Wire) {
	for _, event := range events {
		wires = append(wires, Wire{event, program})
	}
	return wires
}

// The hosts.
var (
	Claude = &Host{
		Name: "claude-code", Dialect: "claude-code", Title: "Claude Code", Format: edit.JSON{},
		Wiring: slices.Concat(
			wire(Pretool, "PreToolUse"),
			wire(Probe, "SessionStart"),
			wire(ScopeSync, "SessionStart"),
			wire(Posttool, "PostToolUse", "PostToolUseFailure", "StopFailure", "UserPromptSubmit", "SessionStart", "SessionEnd", "SubagentStart", "SubagentStop"),
			wire(Stop, "Stop"),
		),
		ExecForm: true, FailClosed: edit.Field{Key: "onFailure", Value: "block"},
		Unit: time.Second, DefaultTimeout: 10 * time.Minute,
		program: "claude", folder: ".claude", folderVar: "CLAUDE_CONFIG_DIR",
		user: []string{"settings.json"}, project: []string{"settings.json", "settings.local.json"},
		managed: map[string][]string{
			"linux":   {"/etc/claude-code/managed-settings.json"},
			"darwin":  {"/Library/Application Support/ClaudeCode/managed-settings.json"},
			"windows": {`C:\Program Files\ClaudeCode\managed-settings.json`},
		},
	}

	Codex = &Host{
		Name: "codex", Dialect: "codex", Title: "Codex", Format: edit.TOML{},
		Wiring: slices.Concat(
			wire(Pretool, "PreToolUse", "PermissionRequest"),
			wire(Probe, "SessionStart"),
			wire(ScopeSync, "SessionStart"),
			wire(Posttool, "PostToolUse", "UserPromptSubmit", "SessionStart", "SessionEnd", "SubagentStart", "SubagentStop"),
			wire(Stop, "Stop"),
		),
		FailClosed: edit.Field{Key: "onFailure", Value: "block"},
		Unit:       time.Second, DefaultTimeout: 10 * time.Minute, Pin: edit.Path{"features", "hooks"},
		program: "codex", folder: ".codex", folderVar: "CODEX_HOME",
		user: []string{"config.toml", "hooks.json"}, project: []string{"config.toml", "hooks.json"},
		managed: map[string][]string{
			"linux":  {"/etc/codex/requirements.toml", "/etc/codex/config.toml"},
			"darwin": {"/etc/codex/requirements.toml", "/etc/codex/config.toml"},
		},
	}

	Gemini = &Host{
		Name: "gemini-cli", Dialect: "gemini-cli", Title: "Gemini CLI", Format: edit.JSON{},
		Wiring: slices.Concat(
			wire(Pretool, "BeforeTool", "BeforeAgent"),
			wire(Probe, "SessionStart"),
			wire(Posttool, "AfterTool", "SessionStart", "SessionEnd"),
			wire(Stop, "AfterAgent"),
		),
		Unit: time.Millisecond, DefaultTimeout: time.Minute, Pin: edit.Path{"hooksConfig", "enabled"},
		named: true, program: "gemini", folder: ".gemini", homeVar: "GEMINI_CLI_HOME",
		user: []string{"settings.json"}, project: []string{"settings.json"},
		managed: map[string][]string{
			"linux":   {"/etc/gemini-cli/settings.json"},
			"darwin":  {"/Library/Application Support/GeminiCli/settings.json"},
			"windows": {`C:\ProgramData\gemini-cli\settings.json`},
		},
	}

	KimiCLI = kimi("kimi-cli", "Kimi CLI", ".kimi", "KIMI_SHARE_DIR", "SessionStart")
	// What a hook prints at session start goes nowhere, so the probe also runs at each prompt.
	KimiCode = kimi("kimi-code", "Kimi Code", ".kimi-code", "KIMI_CODE_HOME", "SessionStart", "UserPromptSubmit")

	Hermes = &Host{
		Name: "hermes", Dialect: "hermes", Title: "Hermes", Format: edit.YAML{},
		Wiring: slices.Concat(
			wire(Pretool, "pre_tool_call"),
			wire(Probe, "on_session_start", "pre_llm_call"),
			wire(Posttool, "post_tool_call", "pre_llm_call", "post_api_request", "on_session_start", "on_session_finalize"),
			wire(Stop, "post_llm_call"),
		),
		FailClosed: edit.Field{Key: "fail_closed", Value: true},
		// At 30 seconds the dispatcher gives up, and then refuses every call for a minute.
		Unit: time.Second, DefaultTimeout: time.Minute, MaxTimeout: 29 * time.Second,
		layout: byEvent, program: "hermes", folder: ".hermes", folderVar: "HERMES_HOME", user: []string{"config.yaml"},
	}
)

func kimi(name, title, folder, folderVar string, probeEvents ...string) *Host {
	return &Host{
		Name: name, Dialect: "kimi-cli", Title: title, Format: edit.TOML{},
		Wiring: slices.Concat(
			wire(Pretool, "PreToolUse", "UserPromptSubmit"),
			wire(Probe, probeEvents...),
			wire(Posttool, "PostToolUse", "PostToolUseFailure", "StopFailure", "SessionStart", "SessionEnd", "SubagentStart", "SubagentStop"),
			wire(Stop, "Stop"),
		),
		Unit: time.Second, DefaultTimeout: 30 * time.Second, MaxTimeout: 10 * time.Minute,
		layout: flat, program: "kimi", folder: folder, folderVar: folderVar, user: []string{"config.toml"},
	}
}
