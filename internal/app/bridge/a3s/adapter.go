// Package a3s is the harness that a3s-code starts as a child and speaks JSON-RPC with.
package a3s

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/adapter"
	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/app/bridge"
	"github.com/belay-hooks/belay/internal/base/fields"
	"github.com/belay-hooks/belay/internal/host/dialect"
)

// Adapter translates the params of an ahp/event message, and puts its result in Reply.Stdout.
type Adapter struct{}

type nativeEvent struct {
	name, hook string // on the wire, and among a3s-code's own hook types
	stage      event.Type
}

var events = [...]nativeEvent{
	{"pre_action", "PreToolUse", event.PreAction},
	{"post_action", "PostToolUse", event.PostAction},
	{"pre_prompt", "UserPromptSubmit", event.PrePrompt},
	{"generate_start", "", event.PrePrompt},
	{"post_response", "", event.PostResponse},
	{"error", "OnError", event.Error},
	{"session_start", "", event.Session},
	{"session_end", "", event.Session},
	{"idle", "", event.Session},
	{"heartbeat", "", event.Session},
	{"success", "", event.Session},
	{"rate_limit", "", event.Session},
	{"confirmation", "", event.Session},
	{"context_perception", "", event.Session},
	{"memory_recall", "", event.Session},
	{"planning", "", event.Session},
	{"reasoning", "", event.Session},
	{"intent_detection", "", event.Session},
}

// lookup finds an event by either of its names, in snake_case or CamelCase.
func lookup(name string) (nativeEvent, bool) {
	bare := func(s string) string { return strings.ReplaceAll(s, "_", "") }
	name = bare(name)
	i := slices.IndexFunc(events[:], func(e nativeEvent) bool {
		return strings.EqualFold(name, bare(e.name)) || e.hook != "" && strings.EqualFold(name, e.hook)
	})
	if i < 0 {
		return nativeEvent{}, false
	}
	return events[i], true
}

// Framework implements [adapter.Adapter].
func (Adapter) Framework() string { return "a3s-code" }

// Label implements [adapter.Adapter].
func (Adapter) Label() string { return "belay-a3s-code.v1" }

// Blocking implements [adapter.Adapter].
func (Adapter) Blocking(native string) bool {
	e, _ := lookup(native)
	return e.stage == event.PreAction || e.stage == event.PrePrompt
}

// Normalize implements [adapter.Adapter].
func (Adapter) Normalize(native []byte) (event.Call, bool) {
	call, known := normalize(native)
	if !known {
		return call, false
	}
	return inFolder(call, call.Workspace), true
}

// inFolder places a call, by default where a3s-code started this process.
func inFolder(call event.Call, folder string) event.Call {
	call.Workspace = dialect.OrWorkingDir(folder)
	call.Cwd = call.Workspace
	return call
}

// normalize leaves the workspace empty where the event names none.
func normalize(native []byte) (event.Call, bool) {
	var a Adapter
	in := fields.Parse(native)
	e, known := lookup(in.Need("event_type"))
	if in.Err() != nil {
		e = events[0] // taken for a tool call, so that it is refused
	} else if !known {
		return event.Call{}, false
	}
	payload := in.Object("payload")
	call := event.Call{
		Host: a.Framework(), Adapter: a.Label(), Type: e.stage, Native: e.name,
		Session: in.String("session_id"), Agent: in.String("agent_id"), Depth: max(int(in.Int("depth")), 0),
		ID:        in.Lenient().String("trace_id"),
		Workspace: payload.String(payload.First("working_directory", "cwd")),
	}
	if in.IsObject("context") {
		dialect.SetMeta(&call, "context", string(in.Raw("context")))
	}
	dialect.Keep(&call, payload, "approval_id", "error_type")
	if e.stage == event.PostAction && payload.Has("response_text") {
		call.Type = event.PostResponse
	}
	switch call.Type {
	case event.PreAction:
		readTool(in, payload, &call)
	case event.PostAction:
		readTool(in, payload, &call)
		call.Result = readResult(payload.Lenient())
	default:
		call.Text = dialect.Text(payload, payload.First("prompt", "response_text", "error_message", "message"))
	}
	dialect.SetFault(&call, in)
	return call, true
}

func readTool(in, payload fields.Object, call *event.Call) {
	name, key := payload.Need(payload.First("tool", "tool_name")), payload.First("arguments", "args", "tool_input")
	arguments, raw := payload.Object(key), payload.Raw(key)
	if raw == nil { // some senders put the arguments beside the tool's name
		arguments, raw = payload, in.Raw("payload")
	}
	call.Tool = bridge.Tool(name, arguments)
	call.Tool.Name, call.Tool.Input = name, raw
}

func readResult(payload fields.Object) *event.Result {
	given := payload.Object("result")
	result := &event.Result{
		Failed:     given.Has("success") && !given.Bool("success"),
		Output:     dialect.Text(payload, payload.First("result", "output")),
		DurationMS: given.Int("duration_ms"),
	}
	if payload.IsObject("result") {
		result.Output = dialect.Text(given, "output")
	}
	if given.Has("exit_code") {
		dialect.SetExit(result, given.Int("exit_code"))
	}
	return result
}

// Rewrite implements [adapter.Rewriter].
func (Adapter) Rewrite(call event.Call, change event.Rewrite) (event.Call, bool) {
	raw, ok := dialect.Rewritten(call.Tool.Input, change, "command", false)
	if !ok || call.Type != event.PreAction {
		return call, false
	}
	arguments := fields.Parse(raw)
	tool := bridge.Tool(call.Tool.Name, arguments)
	if arguments.Err() != nil || change.Command != "" && tool.Command != change.Command {
		return call, false
	}
	tool.Name, tool.Input = call.Tool.Name, raw
	call.Tool = tool
	return call, true
}

// decision is the result of an ahp/event request. a3s-code drops one that lacks a field that its
// kind needs, and then lets the action run.
type decision struct {
	Decision string          `json:"decision"`
	Action   string          `json:"action"`
	Reason   string          `json:"reason"`
	RetryMS  int             `json:"retry_after_ms,omitempty"`
	Modified json.RawMessage `json:"modified_payload,omitempty"`
	Metadata struct {
		Source   string `json:"source"`
		PolicyID string `json:"policy_id"`
		Risk     string `json:"risk_level"`
		Decider  string `json:"decision_source"`
		Final    bool   `json:"final"`
	} `json:"metadata"`
}

const retryAfterMS = 1000

// Reply implements [adapter.Adapter].
func (a Adapter) Reply(call event.Call, v event.Verdict) adapter.Reply {
	d := decision{Decision: "allow", Action: "continue"}
	if v.Rewrite != nil && !v.Decision.Holds() {
		if next, ok := a.Rewrite(call, *v.Rewrite); ok {
			d = decision{Decision: "modify", Action: "modify", Modified: next.Tool.Input}
		} else {
			v = dialect.Unrewritable(v)
		}
	}
	switch {
	case v.Decision == event.Ask && v.Source != "" && v.Source != "local":
		// A remote guard's hold may be lifted by its operator, so trying again can help.
		d = decision{Decision: "defer", Action: "defer", RetryMS: retryAfterMS}
	case v.Decision.Holds():
		d = decision{Decision: "block", Action: "block"}
	}
	d.Reason = adapter.Message(v)
	m := &d.Metadata
	m.Source, m.PolicyID, m.Decider = "belay", cmp.Or(v.Rule, "belay"), "policy"
	m.Risk, m.Final = bridge.RiskLevel(v.Decision), d.RetryMS == 0
	if v.Approved {
		m.Decider = "operator"
	}
	return adapter.Reply{Stdout: string(fields.JSON(d))}
}
