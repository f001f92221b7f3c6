package adapter

import (
	"bytes"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/base/fields"
	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/host"
	"github.com/belay-hooks/belay/internal/host/dialect"
)

var codex = builtin{
	facts: &host.Codex,
	events: events{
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
	tool: codexTool, powerShell: true, details: codexDetails,
	refuse: codexRefuse, notify: codexNotify, rewrite: codexRewrite,
	mayRewrite: func(call event.Call) bool { return isCommand(call.Tool.Kind) },
	after:      codexAfter, replaces: always,
}

func codexTool(name string, in fields.Object) event.Tool {
	switch name {
	case "Bash":
		return dialect.Shell(in)
	case "apply_patch":
		return event.Tool{Kind: event.Patch, Content: in.Need("command")}
	case "view_image":
		return dialect.Read(in.Need("path"))
	case "spawn_agent", "collaborationspawn_agent":
		return dialect.Agent(dialect.Text(in, "message"))
	}
	return dialect.Other(name)
}

func codexDetails(in fields.Object, call *event.Call) {
	call.ID, call.Turn = in.String("tool_use_id"), in.String("turn_id")
	subagent(in, call)
	dialect.Keep(call, in, "parent_tool_use_id")
	if call.Type != event.PreAction && call.Type != event.PostAction {
		call.Text = dialect.Text(in, in.First("prompt", "last_assistant_message"))
		return
	}
	// A tool's cwd is the model's choice, while the hook itself starts in the session's folder.
	call.Workspace = dialect.OrWorkingDir(in.String("workspace_cwd"))
	call.UnseenInput = isCommand(call.Tool.Kind) // write_stdin fires no hook
	call.CanAsk = call.Native == permissionRequest
	if call.Type == event.PostAction {
		call.Result = codexResult(in.Lenient(), call)
	}
}

func codexResult(in fields.Object, call *event.Call) *event.Result {
	result := &event.Result{Output: dialect.Text(in, "tool_response")}
	if kind := call.Tool.Kind; kind == event.MCP || kind == event.Other {
		result.Output = dialect.ResultText(in, "tool_response")
	}
	readOutcome(in.Object("tool_response"), call.Tool.Kind, result)
	if isCommand(call.Tool.Kind) {
		if code, ok := codexExitCode(call.Transcript, call.ID); ok {
			result.ExitCode, result.Failed = &code, code != 0
		}
	}
	return result
}

// codexExitCode looks near the end of the transcript, the only place where Codex tells how a
// command ended.
func codexExitCode(transcript, id string) (int, bool) {
	file, err := files.Open(transcript)
	if err != nil {
		return 0, false
	}
	defer file.Close()
	left := 8 << 20 // bytes; a command that is still running has no record to find
	for line := range files.LinesBackward(file) {
		if bytes.Contains(line, []byte(`"CommandExecution"`)) && bytes.Contains(line, []byte(id)) {
			if item := fields.Parse(line).Object("payload").Object("item"); item.String("id") == id {
				return int(item.Int("exit_code")), item.Has("exit_code") && item.Err() == nil
			}
		}
		if left -= len(line); left < 0 {
			break
		}
	}
	return 0, false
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

// codexAfter replaces a result by blocking it: the model then reads the reason in its place.
func codexAfter(call event.Call, _ fields.Object, say dialect.Afterword) Reply {
	if say.Replace == nil {
		return notices(call, say).reply()
	}
	return output{Decision: "block", Reason: say.Result(call), SystemMessage: say.User()}.reply()
}
