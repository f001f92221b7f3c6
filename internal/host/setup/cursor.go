package setup

import (
	"slices"
	"time"

	"github.com/belay-hooks/belay/internal/base/fields"
	"github.com/belay-hooks/belay/internal/host"
	"github.com/belay-hooks/belay/internal/host/edit"
)

// cursor leaves out the events before a shell command, an MCP call or a read. They repeat
// preToolUse with no id to pair them by, and what their ask does in a headless run is not known.
var cursor = &Host{
	Facts: &host.Cursor, Format: edit.JSON{}, layout: byEvent, windowsShell: powerShell,
	Header: edit.Table{{Key: "version", Value: 1}},
	Wiring: slices.Concat(
		wire(Pretool, "preToolUse"),
		wire(Probe, "sessionStart"),
		wire(Posttool, "postToolUse", "postToolUseFailure", "beforeSubmitPrompt", "sessionStart", "sessionEnd", "subagentStop"),
		wire(Stop, "stop"),
	),
	FailClosed: edit.Field{Key: "failClosed", Value: true},
	Unit:       time.Second, DefaultTimeout: time.Minute, // the host does not state its default
	Conduct: Conduct{
		Discards:    cursorDiscards,
		Tools:       []string{"Shell", "Write", "Read", "Delete", "MCP:tool"},
		Matches:     func(pattern, tool string) bool { return pattern == "*" || searches(pattern, tool) },
		Interpreter: "/bin/sh", Write: writeCall("Write", "file_path"), Shell: shellCall("Shell"),
		Payload: cursorPayload, Refuses: cursorRefuses,
	},
}

func cursorPayload(t Trial) []byte {
	return fields.Encode(struct {
		outline
		Conversation string   `json:"conversation_id"`
		ID           string   `json:"tool_use_id"`
		Version      string   `json:"cursor_version"`
		Roots        []string `json:"workspace_roots"`
		Output       string   `json:"tool_output,omitempty"`
	}{t.outline(), t.Session, t.ID, "probe", []string{t.Cwd}, t.Output})
}

func cursorRefuses(a Answer, failsClosed bool) bool {
	if !a.exited(0) || !hasText(a.Stdout) {
		return a.exited(2) || failsClosed
	}
	out := fields.Parse([]byte(a.Stdout))
	return out.String("permission") == "deny" || out.Err() != nil
}

func cursorDiscards(_ *View, f *File) string {
	if _, isNumber := f.Get("version").(float64); !isNumber {
		return `it lacks "version": 1`
	}
	return ""
}
