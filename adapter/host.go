package adapter

import (
	"cmp"
	"runtime"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/base/fields"
	"github.com/belay-hooks/belay/internal/host"
	"github.com/belay-hooks/belay/internal/host/dialect"
)

// builtin is a built-in adapter: a value that names a host's events and reads what is its own.
type builtin struct {
	facts *host.Facts
	// events starts with the one that comes before a tool runs.
	events events
	// heading and use read the outline of an event. They are nil where it is Claude Code's.
	heading func(in fields.Object) heading
	use     func(in fields.Object, native string) toolUse
	// tool reads the input of the tool of that name.
	tool func(name string, in fields.Object) event.Tool
	// workdir names the fields of a shell tool's input that may say where it runs.
	workdir []string
	// powerShell is set if that tool runs PowerShell on Windows.
	powerShell bool
	// details fills in the rest of a call. The shared fields and the tool are read by then.
	details func(in fields.Object, call *event.Call)

	refuse func(event.Call, event.Verdict) Reply
	notify func(call event.Call, text string) Reply
	// rewrite has the host run other input. It is nil where the host cannot.
	rewrite func(call event.Call, v event.Verdict) Reply
	// merges is set when new input is laid over the old, rather than put in its place.
	merges bool
	// mayRewrite, if set, narrows the calls that the host can rewrite.
	mayRewrite func(event.Call) bool

	// after speaks once a tool has run. It is nil where the host ignores what a hook then says.
	after func(call event.Call, in fields.Object, say dialect.Afterword) Reply
	// replaces reports whether after can change what the model reads. It is nil where it never can.
	replaces func(event.Call) bool

	// silence is what to print for a host that does not take silence for an answer.
	silence string
	// guest is set for a host that also runs another's entries.
	guest *guest
}

type events []hostEvent

type hostEvent struct {
	name   string
	stage  event.Type
	blocks bool
}

const blocking, audit = true, false

func (h *builtin) Framework() string { return h.facts.Name }

func (h *builtin) Label() string { return "belay-" + h.facts.Name + ".v1" }

func (h *builtin) Blocking(native string) bool {
	e, _ := h.events.find(native)
	return e.blocks
}

func (list events) find(native string) (hostEvent, bool) {
	for _, e := range list {
		if e.name == native {
			return e, true
		}
	}
	return hostEvent{}, false
}

func (h *builtin) Normalize(native []byte) (event.Call, bool) {
	in := fields.Parse(native)
	head := h.readHeading(in)
	// Input with no readable event name is taken for a tool call, so that it is judged or refused.
	e, known := h.events.find(cmp.Or(head.event, h.events[0].name))
	if !known {
		return event.Call{}, false
	}
	call := event.Call{
		Host: h.facts.Name, Adapter: h.Label(), Type: e.stage, Native: e.name,
		Session: head.session, Transcript: head.transcript, Cwd: dialect.OrWorkingDir(head.cwd), Model: in.Lenient().String("model"),
	}
	call.Workspace = call.Cwd
	if e.stage == event.PreAction || e.stage == event.PostAction {
		h.readTool(in, &call)
	}
	dialect.Keep(&call, in, "permission_mode", "source", "reason", "trigger", "stop_hook_active", "agent_transcript_path")
	h.details(in, &call)
	dialect.SetFault(&call, in)
	return call, true
}

func (h *builtin) readTool(in fields.Object, call *event.Call) {
	use := h.readUse(in, call.Native)
	call.Tool = h.translate(use.name, use.input)
	call.Tool.Input = use.raw
	call.Cwd = dialect.Resolve(call.Cwd, h.dir(call.Tool, use.input))
	in.Fail(use.input.Err()) // it may be a document of its own
}

func (h *builtin) translate(name string, input fields.Object) event.Tool {
	tool := h.tool(name, input)
	tool.Name = name
	if tool.Kind == event.Shell && h.powerShell && system == "windows" {
		tool.Kind = event.PowerShell
	}
	return tool
}

// system is a variable for the sake of tests.
var system = runtime.GOOS

func isCommand(kind event.ToolKind) bool { return kind == event.Shell || kind == event.PowerShell }

// dir is the folder that the model chose for a shell command, if any.
func (h *builtin) dir(tool event.Tool, input fields.Object) string {
	for _, field := range h.workdir {
		if isCommand(tool.Kind) && input.String(field) != "" {
			return input.String(field)
		}
	}
	return ""
}

// Rewrite reads the new input as it would read the model's, so that what is judged is what runs.
func (h *builtin) Rewrite(call event.Call, change event.Rewrite) (event.Call, bool) {
	if h.rewrite == nil || call.Native != h.events[0].name || h.mayRewrite != nil && !h.mayRewrite(call) {
		return call, false
	}
	raw, ok := dialect.Rewritten(call.Tool.Input, change, "command", h.merges)
	if !ok {
		return call, false
	}
	input := fields.Parse(raw)
	tool := h.translate(call.Tool.Name, input)
	tool.Input = raw
	if call.Tool.Kind == event.MCP {
		tool.Server, tool.Method = call.Tool.Server, call.Tool.Method
	}
	if change.Command != "" && tool.Command != change.Command {
		return call, false
	}
	next := call
	next.Tool = tool
	if dir := h.dir(tool, input); dir != h.dir(call.Tool, fields.Parse(call.Tool.Input)) {
		next.Cwd = dialect.Resolve(call.Workspace, dir)
	}
	if input.Err() != nil {
		return call, false
	}
	return next, true
}

func (h *builtin) Reply(call event.Call, v event.Verdict) Reply {
	call.Native = cmp.Or(call.Native, h.events[0].name)
	if !h.Blocking(call.Native) {
		// A refusal would replace a tool's result here, or keep the agent from stopping.
		v.Decision, v.Rewrite = min(v.Decision, event.Warn), nil
	}
	if v.Rewrite != nil && (!v.Decision.Holds() || v.Decision == event.Ask && call.CanAsk) {
		if next, ok := h.Rewrite(call, *v.Rewrite); ok {
			return h.rewrite(next, v)
		}
		v = dialect.Unrewritable(v)
	}
	switch {
	case v.Decision.Holds():
		return h.refuse(call, v)
	case v.Decision == event.Warn:
		return h.notify(call, Message(v))
	}
	return Reply{}
}

// CanReplace reports whether the model can be given other text for this call's result.
func (h *builtin) CanReplace(call event.Call) bool { return h.replaces != nil && h.replaces(call) }

// ReplyAfter puts what Belay has to say about a result in the form that the host takes in.
func (h *builtin) ReplyAfter(call event.Call, native []byte, say dialect.Afterword) Reply {
	if h.after == nil {
		return Reply{Stderr: cmp.Or(say.User(), say.Model()) + "\n"}
	}
	return h.after(call, fields.Parse(native), say)
}

// Silence is what a hook prints when it has nothing to say.
func (h *builtin) Silence() string { return h.silence }

func always(event.Call) bool { return true }

// subagent reads the marks that Claude Code and Codex put on a sub-agent's events.
func subagent(in fields.Object, call *event.Call) {
	call.Agent, call.AgentType = in.String("agent_id"), in.String("agent_type")
	if call.Agent != "" {
		call.Depth = 1
	}
}
