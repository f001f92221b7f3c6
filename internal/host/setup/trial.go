package setup

import (
	"strings"

	"github.com/belay-hooks/belay/internal/base/fields"
)

// ToolCall is a use of a tool, in a host's own words.
type ToolCall struct {
	Name  string
	Input map[string]string
}

func writeCall(tool, pathField string) func(string) ToolCall {
	return func(path string) ToolCall {
		return ToolCall{tool, map[string]string{pathField: path, "content": "probe\n"}}
	}
}

func shellCall(tool string) func(string) ToolCall {
	return func(command string) ToolCall { return ToolCall{tool, map[string]string{"command": command}} }
}

// Trial is one call that the probe puts to a hook.
type Trial struct {
	ToolCall
	Event, Session, ID, Cwd string
	Output                  string // what the tool printed; empty before it runs
}

// outputAs gives an object that has the output under this name, or nil before the tool runs.
func (t Trial) outputAs(name string) map[string]string {
	if t.Output == "" {
		return nil
	}
	return map[string]string{name: t.Output}
}

// outline holds the fields that most hosts send before a tool runs.
type outline struct {
	Event   string            `json:"hook_event_name"`
	Session string            `json:"session_id"`
	Cwd     string            `json:"cwd"`
	Tool    string            `json:"tool_name"`
	Input   map[string]string `json:"tool_input"`
}

func (t Trial) outline() outline { return outline{t.Event, t.Session, t.Cwd, t.Name, t.Input} }

// withToolUseID is the payload of the hosts that call a call's id so.
func withToolUseID(t Trial) []byte {
	return fields.Encode(struct {
		outline
		ID       string `json:"tool_use_id"`
		Mode     string `json:"permission_mode"`
		Response string `json:"tool_response,omitempty"`
	}{t.outline(), t.ID, "default", t.Output})
}

// Answer is how one run of a hook ended.
type Answer struct {
	Stdout, Stderr string
	Exit           *int // nil if it did not end by itself
	Late           bool // it was ended for taking too long
}

func (a Answer) exited(code int) bool { return a.Exit != nil && *a.Exit == code }

// reply is the JSON that a hook may print, with the keys of every host.
type reply struct {
	decision, action  string
	event, permission string // in hookSpecificOutput
}

func parseReply(text string) (r reply, isJSON bool) {
	top := fields.Parse([]byte(text))
	specific := top.Object("hookSpecificOutput")
	r = reply{top.String("decision"), top.String("action"), specific.String("hookEventName"), specific.String("permissionDecision")}
	return r, top.Err() == nil
}

func hasText(s string) bool { return strings.TrimSpace(s) != "" }
