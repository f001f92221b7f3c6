package adapter

import (
	"cmp"
	"encoding/json"
	"os"
	"strings"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/base/fields"
	"github.com/belay-hooks/belay/internal/host"
	"github.com/belay-hooks/belay/internal/host/dialect"
)

// openCode reads what Belay's plugin sends from either version: the hook's name, its arguments as
// "input" and "output", the project's "directory", and in a sub-agent the "root" session.
var openCode = builtin{
	facts: &host.OpenCode,
	events: events{
		{"tool.execute.before", event.PreAction, blocking},
		{openCodeFetch, event.PreAction, blocking},
		{"tool.execute.after", event.PostAction, audit},
		{"chat.message", event.PrePrompt, audit},
		{"session.prompt", event.PrePrompt, audit},
		{"session.start", event.Session, audit},
		{"session.created", event.Session, audit},
		{"message.updated", event.Session, audit},
		{"session.step.ended", event.Session, audit},
		{"session.idle", event.PostResponse, audit},
		{"session.execution.succeeded", event.PostResponse, audit},
		{"session.execution.interrupted", event.PostResponse, audit},
		{"session.execution.failed", event.PostResponse, audit},
	},
	heading: openCodeHeading, use: openCodeUse, tool: openCodeTool, workdir: []string{"workdir"}, details: openCodeDetails,
	// Its own ask is approved by --auto, so an ask is refused too.
	refuse: refuseByExit, notify: openCodeNotify, rewrite: openCodeRewrite,
	after: openCodeAfter, replaces: always,
}

// openCodeFetch is the one trace of a download by a script. All other permissions repeat a tool's call.
const openCodeFetch = "permission.evaluate.webfetch"

// openCodeSubject gives the object that an event is about: a hook's input, or what a notice holds.
func openCodeSubject(in fields.Object) fields.Object {
	input := in.Object("input")
	if notice := input.Object("event"); notice.Has("type") {
		return notice.Object(notice.First("properties", "data"))
	}
	return input
}

func openCodeHeading(in fields.Object) heading {
	name, input := in.String("hook"), in.Object("input")
	switch name {
	case "event":
		name = input.Object("event").Need("type")
	case "permission.evaluate":
		name += "." + input.String("action")
	}
	return heading{event: name, session: cmp.Or(in.String("root"), openCodeSubject(in).String("sessionID")), cwd: in.String("directory")}
}

func openCodeUse(in fields.Object, native string) toolUse {
	input := in.Object("input")
	switch {
	case native == openCodeFetch:
		return objectUse("webfetch", input, "metadata")
	case native == "tool.execute.before" && in.Has("output"):
		return objectUse(toolName(input, "tool"), in.Object("output"), "args")
	}
	return objectUse(toolName(input, "tool"), input, input.First("input", "args"))
}

func openCodeTool(name string, in fields.Object) event.Tool {
	switch name {
	case "bash", "shell":
		return event.Tool{Kind: openCodeShell(), Command: in.Need("command")}
	case "execute":
		return event.Tool{Kind: event.Code, Language: "javascript", Content: in.Need("code")}
	case "read":
		return event.Tool{Kind: event.Read, Paths: openCodePaths(in)}
	case "write":
		return event.Tool{Kind: event.Write, Paths: openCodePaths(in), Content: in.String("content")}
	case "edit":
		return openCodeEdit(openCodePaths(in), in)
	case "multiedit": // only in older versions
		return openCodeEdit(openCodePaths(in), in.Objects("edits")...)
	case "apply_patch", "patch":
		return event.Tool{Kind: event.Patch, Content: in.Need("patchText")}
	case "grep":
		tool := dialect.Search(event.Grep, in.String("path"), in.String("pattern"))
		tool.Include = in.String("include")
		return tool
	case "glob":
		return dialect.Search(event.Glob, in.String("path"), in.String("pattern"))
	case "list":
		return dialect.Search(event.Glob, in.String("path"), "*")
	case "webfetch":
		return dialect.Fetch(in.Need("url"))
	case "websearch", "codesearch":
		return dialect.WebSearch(in)
	case "task", "subagent":
		return dialect.Agent(in.String("prompt"))
	case "plan_enter", "plan_exit":
		return event.Tool{Kind: event.Other}
	}
	if server, method, ok := strings.Cut(name, "_"); ok { // a guess, since either name may hold underscores
		return event.Tool{Kind: event.MCP, Server: server, Method: method}
	}
	return event.Tool{Kind: event.Other}
}

// openCodeShell follows the host, which on Windows prefers PowerShell unless SHELL names another.
func openCodeShell() event.ToolKind {
	if system != "windows" {
		return event.Shell
	}
	if shell := strings.ToLower(os.Getenv("SHELL")); shell == "" || strings.Contains(shell, "pwsh") || strings.Contains(shell, "powershell") {
		return event.PowerShell
	}
	return event.Shell
}

// openCodePaths gives both versions' fields, since the model may add the one that is ignored.
func openCodePaths(in fields.Object) []string {
	if in.Has("filePath") && in.Has("path") && in.String("filePath") != in.String("path") {
		return dialect.Paths(in.String("filePath"), in.String("path"))
	}
	return dialect.Paths(in.Need(in.First("filePath", "path")))
}

func openCodeEdit(paths []string, edits ...fields.Object) event.Tool {
	tool := event.Tool{Kind: event.Edit, Paths: paths}
	for _, e := range edits {
		tool.Edits = append(tool.Edits, event.Replacement{Old: e.String("oldString"), New: e.String("newString"), All: e.Bool("replaceAll")})
	}
	if len(tool.Edits) == 1 && tool.Edits[0].Old == "" { // this replaces the whole file
		return event.Tool{Kind: event.Write, Paths: paths, Content: tool.Edits[0].New}
	}
	return tool
}

func openCodeDetails(in fields.Object, call *event.Call) {
	in = in.Lenient()
	subject := openCodeSubject(in)
	if own := subject.String("sessionID"); own != call.Session {
		call.Agent, call.AgentType, call.Depth = own, subject.String("agent"), 1
	}
	switch call.Type {
	case event.PreAction, event.PostAction:
		call.ID = either(subject, "callID", "id")
		if call.Tool.Kind == event.MCP && subject.Has("id") {
			call.ID += "/" + call.Tool.Name // the id is that of the script which makes the call
		}
		if call.Type == event.PostAction {
			call.Result = openCodeResult(in, call.Tool.Kind)
		}
	case event.PrePrompt:
		call.Text = cmp.Or(dialect.Text(subject, "prompt"), dialect.Text(in.Object("output"), "parts"))
	case event.PostResponse:
		if call.Depth > 0 {
			call.Type = event.Session // the turn goes on
		}
	default:
		openCodeUsage(subject, call)
	}
}

func openCodeUsage(step fields.Object, call *event.Call) {
	if step.Has("info") {
		step = step.Object("info")
	}
	tokens := step.Object("tokens")
	if call.Native == "session.created" || !step.Has("tokens") {
		return
	}
	call.Model = step.String("modelID")
	dialect.SetMeta(call, "usage", string(fields.JSON(map[string]int64{
		"input_tokens": tokens.Int("input"), "output_tokens": tokens.Int("output") + tokens.Int("reasoning"),
		"cache_read_tokens": tokens.Object("cache").Int("read"), "cache_write_tokens": tokens.Object("cache").Int("write"),
	})))
}

// openCodeOutcome gives the object and the field that hold a call's result or error.
func openCodeOutcome(in fields.Object) (fields.Object, string) {
	if input := in.Object("input"); !in.Has("output") {
		return input, input.First("error", "result")
	}
	return in, "output"
}

func openCodeResult(in fields.Object, kind event.ToolKind) *event.Result {
	holder, field := openCodeOutcome(in)
	outcome := holder.Object(field)
	result := &event.Result{Failed: field == "error" || outcome.Bool("isError")}
	if result.Output = either(outcome, "output", "message"); outcome.Has("content") {
		result.Output = dialect.AllText(outcome.Raw("content"))
	}
	if outcome.Has("structuredContent") {
		result.Output += "\n" + string(outcome.Raw("structuredContent"))
	}
	metadata := outcome.Object("metadata")
	if isCommand(kind) && metadata.Has("exit") {
		dialect.SetExit(result, metadata.Int("exit"))
	}
	if kind == event.Agent {
		result.Spawned = either(metadata, "sessionId", "sessionID")
	}
	return result
}

// openCodeOutput is what the plugin understands.
type openCodeOutput struct {
	Args    json.RawMessage `json:"args,omitempty"`
	Outcome json.RawMessage `json:"outcome,omitempty"` // the result or error, in the shape in which it came
	Context string          `json:"context,omitempty"`
	Notice  string          `json:"notice,omitempty"`
}

// openCodeNotify tells the model too, as only a terminal shows a notice.
func openCodeNotify(_ event.Call, text string) Reply {
	return jsonReply(openCodeOutput{Context: text, Notice: text})
}

func openCodeRewrite(call event.Call, v event.Verdict) Reply {
	return jsonReply(openCodeOutput{Args: call.Tool.Input, Notice: Message(v)})
}

func openCodeAfter(_ event.Call, in fields.Object, say dialect.Afterword) Reply {
	out := openCodeOutput{Context: say.Model(), Notice: say.User()}
	if holder, field := openCodeOutcome(in); say.Replace != nil {
		out.Outcome = dialect.ReplaceStrings(holder.Raw(field), say.Replace)
	}
	return jsonReply(out)
}
