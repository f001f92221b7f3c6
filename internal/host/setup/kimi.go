package setup

import (
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/base/fields"
	"github.com/belay-hooks/belay/internal/host"
	"github.com/belay-hooks/belay/internal/host/edit"
)

var kimiCLI = kimi(&host.KimiCLI, kimiProduct{
	shell: "Shell", write: "WriteFile", edit: "StrReplaceFile", read: "ReadFile",
	probeEvents: []string{"SessionStart"},
	rejects:     unknownKimiEvent, tells: tellTerminal, creatable: kimiHasConverted,
})

var kimiCode = kimi(&host.KimiCode, kimiProduct{
	shell: "Bash", write: "Write", edit: "Edit", read: "Read", client: "kimi_code_cli",
	// What a hook prints at session start goes nowhere, so the probe also runs at each prompt.
	probeEvents: []string{"SessionStart", "UserPromptSubmit"},
	rejects:     unknownKimiKey, tells: tellAtPrompt,
})

// kimiProduct is where the two products differ.
type kimiProduct struct {
	shell, write, edit, read string
	client                   string
	probeEvents              []string
	rejects                  func(Entry) string
	tells                    func(event.Call, string) string
	creatable                func(Machine, string) error
}

func kimi(facts *host.Facts, p kimiProduct) *Host {
	return &Host{
		Facts: facts, Format: edit.TOML{}, layout: flat, windowsShell: cmdShell, Creatable: p.creatable,
		Wiring: slices.Concat(
			wire(Pretool, "PreToolUse", "UserPromptSubmit"),
			wire(Probe, p.probeEvents...),
			wire(Posttool, "PostToolUse", "PostToolUseFailure", "StopFailure", "SessionStart", "SessionEnd", "SubagentStart", "SubagentStop"),
			wire(Stop, "Stop"),
		),
		Unit: time.Second, DefaultTimeout: 30 * time.Second, MaxTimeout: 10 * time.Minute,
		Conduct: Conduct{
			Discards: p.discards, Tools: []string{p.shell, p.write, p.edit, p.read, "mcp__server__tool"}, Matches: searches,
			Interpreter: "/bin/sh", Write: writeCall(p.write, "path"), Shell: shellCall(p.shell),
			Payload: p.payload, Refuses: kimiRefuses, Tells: p.tells,
		},
	}
}

func (p kimiProduct) payload(t Trial) []byte {
	return fields.Encode(struct {
		outline
		ID     string `json:"tool_call_id"`
		Client string `json:"client_type,omitempty"`
		Output string `json:"tool_output,omitempty"`
	}{t.outline(), t.ID, p.client, t.Output})
}

func kimiRefuses(a Answer, _ bool) bool {
	out, _ := parseReply(a.Stdout)
	return a.exited(2) || a.exited(0) && out.permission == "deny"
}

// discards looks at everyone's entries, since one bad entry loses them all.
func (p kimiProduct) discards(v *View, f *File) string {
	for _, e := range v.Host.Entries(f) {
		seconds, _ := e.Fields["timeout"].(float64)
		if e.Fields["timeout"] != nil && (seconds < 1 || seconds > v.Host.MaxTimeout.Seconds() || seconds != math.Trunc(seconds)) {
			return fmt.Sprintf("the timeout of %s is not from 1 to 600 whole seconds", e.Path)
		}
		if e.Event == "" || e.Command() == "" {
			return fmt.Sprintf("%s lacks its event or command", e.Path)
		}
		if cause := p.rejects(e); cause != "" {
			return cause
		}
	}
	return ""
}

func unknownKimiEvent(e Entry) string {
	if oneOf(e.Event, "PreToolUse", "PostToolUse", "PostToolUseFailure", "UserPromptSubmit", "Stop", "StopFailure",
		"SessionStart", "SessionEnd", "SubagentStart", "SubagentStop", "PreCompact", "PostCompact", "Notification") {
		return ""
	}
	return fmt.Sprintf("%s has the unknown event %q", e.Path, e.Event)
}

func unknownKimiKey(e Entry) string {
	for _, key := range slices.Sorted(maps.Keys(e.Fields)) {
		if !oneOf(key, "event", "command", "matcher", "timeout") {
			return fmt.Sprintf("%s has the unknown key %q, which drops every hook", e.Path, key)
		}
	}
	return ""
}

// tellAtPrompt uses the one output that Kimi Code passes on.
func tellAtPrompt(call event.Call, notice string) string {
	if call.Type != event.PrePrompt {
		return ""
	}
	return notice + "\n"
}

// tellTerminal goes round Kimi CLI, which passes no output on.
func tellTerminal(_ event.Call, notice string) string {
	if terminal, err := os.OpenFile("/dev/tty", os.O_WRONLY, 0); err == nil {
		fmt.Fprintln(terminal, notice)
		_ = terminal.Close()
	}
	return ""
}

func kimiHasConverted(m Machine, path string) error {
	old := filepath.Join(host.KimiCLI.Folder(m), "config.json")
	if _, err := os.Stat(old); err == nil {
		return fmt.Errorf("a new %s would keep Kimi CLI from converting %s; start kimi once, then run install-hooks again", path, old)
	}
	return nil
}
