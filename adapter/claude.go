package adapter

import (
	"cmp"
	"os"
	"strings"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/base/fields"
	"github.com/belay-hooks/belay/internal/host"
	"github.com/belay-hooks/belay/internal/host/dialect"
	"github.com/belay-hooks/belay/internal/host/hold"
)

var claudeCode = builtin{
	facts: &host.Claude,
	events: events{
		{"PreToolUse", event.PreAction, blocking},
		{permissionRequest, event.PreAction, blocking},
		{"PostToolUse", event.PostAction, audit},
		{"PostToolUseFailure", event.PostAction, audit},
		{"UserPromptSubmit", event.PrePrompt, audit},
		{"Stop", event.PostResponse, audit},
		{"StopFailure", event.Error, audit},
		{"SessionStart", event.Session, audit},
		{"SessionEnd", event.Session, audit},
		{"SubagentStart", event.Session, audit},
		{"SubagentStop", event.Session, audit},
		{"PreCompact", event.Session, audit},
		{"PostCompact", event.Session, audit},
		{"ConfigChange", event.Session, audit},
		{"CwdChanged", event.Session, audit},
	},
	tool: claudeTool, details: claudeDetails,
	refuse: claudeRefuse, notify: systemMessage, rewrite: claudeRewrite,
	after: claudeAfter,
	// Nothing replaces the error of a call that failed.
	replaces: func(call event.Call) bool { return call.Native == "PostToolUse" },
}

func claudeTool(name string, in fields.Object) event.Tool {
	switch name {
	case "Bash":
		return dialect.Shell(in)
	case "Monitor":
		return claudeMonitor(in)
	case "PowerShell":
		return event.Tool{Kind: event.PowerShell, Command: in.Need("command")}
	case "Read":
		return dialect.Read(in.Need("file_path"))
	case "Write":
		return dialect.Write(in.Need("file_path"), in)
	case "Edit":
		return dialect.Edit(in.Need("file_path"), dialect.Replacement(in, "replace_all"))
	case "MultiEdit": // only in older versions
		tool := dialect.Edit(in.Need("file_path"))
		for _, edit := range in.Objects("edits") {
			tool.Edits = append(tool.Edits, dialect.Replacement(edit, "replace_all"))
		}
		return tool
	case "NotebookEdit":
		return event.Tool{Kind: event.Edit, Paths: dialect.Paths(in.Need("notebook_path")), Content: in.String("new_source")}
	case "Glob":
		return dialect.Search(event.Glob, in.String("path"), in.String("pattern"))
	case "Grep":
		tool := dialect.Search(event.Grep, in.String("path"), in.String("pattern"))
		tool.Include, tool.NamesOnly = in.String("glob"), in.String("output_mode") != "content"
		return tool
	case "WebFetch":
		return dialect.Fetch(in.Need("url"))
	case "WebSearch":
		return dialect.WebSearch(in)
	case "Agent", "Task":
		return dialect.Agent(in.String("prompt"))
	case "Workflow":
		return dialect.Agent(in.String("script"))
	case "ExitWorktree":
		if in.String("action") == "remove" && in.Bool("discard_changes") {
			// The session is inside the work tree, and this is what the host does to it.
			return event.Tool{Kind: event.Shell, Command: "git worktree remove --force ."}
		}
	}
	return dialect.Other(name)
}

// claudeMonitor watches either a command's output or a WebSocket.
func claudeMonitor(in fields.Object) event.Tool {
	switch {
	case in.Has("command") || !in.Has("ws"):
		return dialect.Shell(in)
	case in.IsString("ws"):
		return dialect.Fetch(in.String("ws"))
	}
	return dialect.Fetch(in.Object("ws").String("url"))
}

func claudeDetails(in fields.Object, call *event.Call) {
	// The payload's cwd follows the agent's cd. A project's settings cannot change this variable.
	call.Workspace = cmp.Or(os.Getenv("CLAUDE_PROJECT_DIR"), call.Workspace)
	call.ID, call.Turn = in.String("tool_use_id"), in.String("prompt_id")
	subagent(in, call)
	if server := in.Lenient().Object("mcp_server").String("name"); server != "" {
		// A server's name may itself hold two underscores.
		if method, ok := strings.CutPrefix(call.Tool.Name, "mcp__"+server+"__"); ok {
			call.Tool.Server, call.Tool.Method = server, method
		}
	}
	switch call.Type {
	case event.PreAction:
		call.CanAsk = true
	case event.PostAction:
		call.Result = claudeResult(in.Lenient(), call)
	default:
		call.Text = dialect.Text(in, in.First("prompt", "error", "last_assistant_message"))
	}
}

func claudeResult(in fields.Object, call *event.Call) *event.Result {
	result := &event.Result{DurationMS: in.Int("duration_ms")}
	if call.Native == "PostToolUseFailure" {
		result.Failed, result.Output = true, dialect.Text(in, "error")
		if first, _, _ := strings.Cut(result.Output, "\n"); strings.HasPrefix(first, "Exit code ") {
			result.ExitCode = dialect.NumberAfter(first, "Exit code ")
		}
		return result
	}
	response := in.Object("tool_response")
	switch kind := call.Tool.Kind; {
	case response.Has("stdout"):
		result.Output = response.String("stdout")
		if stderr := response.String("stderr"); stderr != "" {
			result.Output += "\n" + stderr
		}
	case kind == event.Read && response.Object("file").Has("content"):
		result.Output = response.Object("file").String("content")
	case kind == event.Read && response.Has("file"): // a notebook has cells
		result.Output = dialect.AllText(response.Raw("file"))
	case response.Has("filenames") && !response.Has("content"):
		result.Output = dialect.Text(response, "filenames")
	case kind == event.Write, kind == event.Edit:
		// The response holds the file's old content, which the model is not shown.
	case kind == event.MCP, kind == event.Other:
		result.Output = dialect.ResultText(in, "tool_response")
	default:
		result.Output = dialect.Text(in, "tool_response")
	}
	readOutcome(response, call.Tool.Kind, result)
	return result
}

func claudeRefuse(call event.Call, v event.Verdict) Reply {
	switch {
	case call.Native == permissionRequest:
		return answerPrompt(v)
	case v.Decision == event.Ask:
		return claudeAsk(call, v).reply()
	}
	return refuseByExit(call, v)
}

func claudeAsk(call event.Call, v event.Verdict) output {
	return output{Specific: specificOutput{Event: call.Native, Permission: "ask", Reason: hold.Text(v)}}
}

// claudeRewrite never says "allow", which would skip the user's own prompt.
func claudeRewrite(call event.Call, v event.Verdict) Reply {
	out := output{SystemMessage: Message(v), Specific: specificOutput{Event: call.Native}}
	if v.Decision == event.Ask {
		out = claudeAsk(call, v)
	}
	out.Specific.UpdatedInput = call.Tool.Input
	return out.reply()
}

// claudeAfter keeps the result's shape, as Claude Code ignores a replacement that has another.
func claudeAfter(call event.Call, in fields.Object, say dialect.Afterword) Reply {
	out := notices(call, say)
	if say.Replace != nil {
		out.Specific.Event = call.Native
		out.Specific.UpdatedOutput = dialect.ReplaceStrings(in.Raw("tool_response"), say.Replace)
	}
	return out.reply()
}
