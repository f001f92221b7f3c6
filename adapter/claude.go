package adapter

import (
	"cmp"
	"os"
	"strings"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/fields"
	"github.com/belay-hooks/belay/internal/hold"
)

var claudeCode = host{
	name: "claude-code", alias: "claude",
	events: []hostEvent{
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
}

func claudeTool(name string, in fields.Object) event.Tool {
	switch name {
	case "Bash":
		return shellTool(in)
	case "Monitor":
		return claudeMonitor(in)
	case "PowerShell":
		return event.Tool{Kind: event.PowerShell, Command: in.Need("command")}
	case "Read":
		return readTool(in.Need("file_path"))
	case "Write":
		return writeTool(in.Need("file_path"), in)
	case "Edit":
		return editTool(in.Need("file_path"), replacement(in, "replace_all"))
	case "MultiEdit": // only in older versions
		tool := editTool(in.Need("file_path"))
		for _, edit := range in.Objects("edits") {
			tool.Edits = append(tool.Edits, replacement(edit, "replace_all"))
		}
		return tool
	case "NotebookEdit":
		return event.Tool{Kind: event.Edit, Paths: paths(in.Need("notebook_path")), Content: in.String("new_source")}
	case "Glob":
		return searchTool(event.Glob, in.String("path"), in.String("pattern"))
	case "Grep":
		tool := searchTool(event.Grep, in.String("path"), in.String("pattern"))
		tool.Include, tool.NamesOnly = in.String("glob"), in.String("output_mode") != "content"
		return tool
	case "WebFetch":
		return fetchTool(in.Need("url"))
	case "WebSearch":
		return webSearchTool(in)
	case "Agent", "Task":
		return agentTool(in.String("prompt"))
	case "Workflow":
		return agentTool(in.String("script"))
	case "ExitWorktree":
		if in.String("action") == "remove" && in.Bool("discard_changes") {
			// The session is inside the work tree, and this is what the host does to it.
			return event.Tool{Kind: event.Shell, Command: "git worktree remove --force ."}
		}
	}
	return otherTool(name)
}

// claudeMonitor watches either a command's output or a WebSocket.
func claudeMonitor(in fields.Object) event.Tool {
	switch {
	case in.Has("command") || !in.Has("ws"):
		return shellTool(in)
	case in.IsString("ws"):
		return fetchTool(in.String("ws"))
	}
	return fetchTool(in.Object("ws").String("url"))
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
		call.Text = text(in, in.First("prompt", "error", "last_assistant_message"))
	}
}

func claudeResult(in fields.Object, call *event.Call) *event.Result {
	result := &event.Result{DurationMS: in.Int("duration_ms")}
	if call.Native == "PostToolUseFailure" {
		result.Failed, result.Output = true, text(in, "error")
		if first, _, _ := strings.Cut(result.Output, "\n"); strings.HasPrefix(first, "Exit code ") {
			result.ExitCode = numberAfter(first, "Exit code ")
		}
		return result
	}
	response := in.Object("tool_response")
	result.Failed, result.Spawned = response.Bool("interrupted"), response.String("agentId")
	switch kind := call.Tool.Kind; {
	case response.Has("stdout"):
		result.Output = response.String("stdout")
		if stderr := response.String("stderr"); stderr != "" {
			result.Output += "\n" + stderr
		}
	case kind == event.Read && response.Has("file"):
		result.Output = response.Object("file").String("content")
	case response.Has("filenames") && !response.Has("content"):
		result.Output = text(response, "filenames")
	case kind == event.Write, kind == event.Edit:
		// The response holds the file's old content, which the model is not shown.
	default:
		result.Output = text(in, "tool_response")
	}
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
