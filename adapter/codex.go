package adapter

import (
	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/fields"
)

var codex = host{
	name: "codex",
	events: []hostEvent{
		{"PreToolUse", event.PreAction, blocking},
		{permissionRequest, event.PreAction, blocking},
		{"PostToolUse", event.PostAction, audit},
		{"UserPromptSubmit", event.PrePrompt, audit},
		{"Stop", event.Session, audit},
		{"SessionStart", event.Session, audit},
		{"SessionEnd", event.Session, audit},
		{"SubagentStart", event.Session, audit},
		{"SubagentStop", event.Session, audit},
		{"PreCompact", event.Session, audit},
		{"PostCompact", event.Session, audit},
		{"Interrupt", event.Session, audit},
	},
	tool: codexTool, details: codexDetails,
	refuse: codexRefuse, notify: codexNotify, rewrite: codexRewrite,
	mayRewrite: func(call event.Call) bool { return call.Tool.Kind == event.Shell },
}

func codexTool(name string, in fields.Object) event.Tool {
	switch name {
	case "Bash":
		return shellTool(in)
	case "apply_patch":
		return event.Tool{Kind: event.Patch, Content: in.Need("command")}
	case "view_image":
		return readTool(in.Need("path"))
	case "spawn_agent", "collaborationspawn_agent":
		return agentTool(text(in, "message"))
	}
	return otherTool(name)
}

func codexDetails(in fields.Object, call *event.Call) {
	call.ID, call.Turn = in.String("tool_use_id"), in.String("turn_id")
	subagent(in, call)
	keep(call, in, "parent_tool_use_id")
	if call.Type != event.PreAction && call.Type != event.PostAction {
		call.Text = text(in, in.First("prompt", "last_assistant_message"))
		return
	}
	// A tool's cwd is the model's choice, while the hook itself starts in the session's folder.
	call.Workspace = orWorkingDir(in.String("workspace_cwd"))
	call.UnseenInput = call.Tool.Kind == event.Shell // write_stdin fires no hook
	call.CanAsk = call.Native == permissionRequest
	if call.Type == event.PostAction {
		call.Result = codexResult(in.Lenient(), call)
	}
}

func codexResult(in fields.Object, call *event.Call) *event.Result {
	result := &event.Result{Output: text(in, "tool_response"), Failed: in.Object("tool_response").Bool("isError")}
	if call.Tool.Kind == event.Agent {
		result.Spawned = fields.Parse([]byte(result.Output)).String("agent_id")
	}
	return result
}

func codexRefuse(call event.Call, v event.Verdict) Reply {
	if call.Native == permissionRequest {
		return answerPrompt(v)
	}
	return refuseByExit(call, v)
}

// codexNotify also tells the model at session start, since a headless run shows no systemMessage.
func codexNotify(call event.Call, text string) Reply {
	out := output{SystemMessage: text}
	if call.Native == "SessionStart" {
		out.Specific = specificOutput{Event: call.Native, Context: text}
	}
	return out.reply()
}

// codexRewrite must say "allow": Codex takes updatedInput alone for a failure and runs the old command.
func codexRewrite(call event.Call, v event.Verdict) Reply {
	specific := specificOutput{Event: call.Native, Permission: "allow", UpdatedInput: call.Tool.Input}
	return output{SystemMessage: Message(v), Specific: specific}.reply()
}
