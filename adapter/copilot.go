package adapter

import (
	"cmp"
	"encoding/json"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/base/fields"
	"github.com/belay-hooks/belay/internal/host"
	"github.com/belay-hooks/belay/internal/host/dialect"
	"github.com/belay-hooks/belay/internal/host/hold"
)

// copilotCLI reads both of the host's dialects into the names of its own. Entries under Claude
// Code's event names get snake_case fields and Claude Code's tool names, with Copilot's arguments.
var copilotCLI = builtin{
	facts: &host.Copilot,
	events: events{
		{"preToolUse", event.PreAction, blocking},
		{"postToolUse", event.PostAction, audit},
		{"postToolUseFailure", event.PostAction, audit},
		{"userPromptSubmitted", event.PrePrompt, audit},
		{"agentStop", event.PostResponse, audit},
		{"errorOccurred", event.Error, audit},
		{"sessionStart", event.Session, audit},
		{"sessionEnd", event.Session, audit},
		{"subagentStart", event.Session, audit},
		{"subagentStop", event.Session, audit},
		{"preCompact", event.Session, audit},
	},
	heading: copilotHeading, use: copilotUse, tool: copilotTool, details: copilotDetails,
	refuse: copilotRefuse, notify: copilotNotify, rewrite: copilotRewrite,
	mayRewrite: func(call event.Call) bool { return call.Tool.Kind != event.Patch },
	after:      copilotAfter,
	replaces:   func(call event.Call) bool { return call.Native == "postToolUse" },
	guest:      &guest{mark: `"timestamp"`, sent: copilotSent, stamp: copilotStamp},
}

// copilotSent goes by the time, which Claude Code does not send, and by the lack of what it does.
// The events of others that send the time are named Before and After.
func copilotSent(in fields.Object) bool {
	name := in.String("hook_event_name")
	if !in.Has("timestamp") || in.Has("tool_use_id") || strings.HasPrefix(name, "Before") || strings.HasPrefix(name, "After") {
		return false
	}
	return !in.Has("transcript_path") || in.Has("stop_reason") || in.Has("parent_agent_id")
}

// copilotStamp uses the time, as there is no call id and every entry is told the same time.
func copilotStamp(in fields.Object) dialect.Stamp {
	sent, err := time.Parse(time.RFC3339, in.String("timestamp"))
	if millis := in.Int("timestamp"); millis > 0 {
		sent = time.UnixMilli(millis)
	} else if err != nil {
		return dialect.Stamp{}
	}
	return dialect.Stamp{ID: strconv.FormatInt(sent.UnixMilli(), 10), Sent: sent}
}

// copilotHeading counts a sub-agent's events, which have a session id of their own, to its parent's.
func copilotHeading(in fields.Object) heading {
	return heading{
		event: copilotEvent(in), session: either(in, "parentAgentId", "parent_agent_id", "sessionId", "session_id"),
		transcript: either(in, "transcriptPath", "transcript_path"), cwd: in.String("cwd"),
	}
}

func copilotEvent(in fields.Object) string {
	switch name := either(in, "hook_event_name", "hookName"); name {
	case "":
		return copilotUnnamedEvent(in)
	case "UserPromptSubmit":
		return "userPromptSubmitted"
	case "Stop":
		return "agentStop"
	default:
		return strings.ToLower(name[:1]) + name[1:]
	}
}

// copilotUnnamedEvent knows an event by its fields, which the model has no say in.
func copilotUnnamedEvent(in fields.Object) string {
	switch isTool := in.Has("toolName") || in.Has("toolArgs"); {
	case in.Has("serverName") && in.Has("arguments"):
		return "preMcpToolCall"
	case isTool && in.Has("toolResult"):
		return "postToolUse"
	case isTool && in.Has("error"):
		return "postToolUseFailure"
	case isTool:
		return "preToolUse"
	case in.Has("transformedPrompt"):
		return "userPromptTransformed"
	case in.Has("prompt"):
		return "userPromptSubmitted"
	case in.Has("agentName") && in.Has("stopReason"):
		return "subagentStop"
	case in.Has("agentName"):
		return "subagentStart"
	case in.Has("stopReason"):
		return "agentStop"
	case in.Has("source"):
		return "sessionStart"
	case in.Has("reason"):
		return "sessionEnd"
	case in.Has("trigger"):
		return "preCompact"
	case in.Has("error"):
		return "errorOccurred"
	}
	return ""
}

func copilotUse(in fields.Object, _ string) toolUse {
	use := looseUse(toolName(in, in.First("toolName", "tool_name")), in, in.First("toolArgs", "tool_input"))
	if !in.Has("toolName") {
		use.name = copilotOwnName(use)
	}
	return use
}

// copilotOwnName undoes the renaming for Claude Code's hooks, in which several tools share a name.
func copilotOwnName(use toolUse) string {
	switch use.name {
	case "Bash":
		if system == "windows" {
			return "powershell"
		}
		return "bash"
	case "Edit":
		if !use.input.Has("path") {
			return "apply_patch"
		} else if use.input.Has("command") {
			return "str_replace_editor"
		}
		return "edit"
	case "Read":
		return "view"
	case "Write":
		return "create"
	case "Grep", "Glob":
		return strings.ToLower(use.name)
	case "Agent", "Task":
		return "task"
	case "WebFetch":
		return "web_fetch"
	case "WebSearch":
		return "web_search"
	}
	return use.name
}

func copilotTool(name string, in fields.Object) event.Tool {
	switch name {
	case "bash":
		return dialect.Shell(in)
	case "powershell":
		return event.Tool{Kind: event.PowerShell, Command: in.Need("command")}
	case "write_bash": // older versions type into a running shell
		return event.Tool{Kind: event.Shell, Command: in.Need("input")}
	case "write_powershell":
		return event.Tool{Kind: event.PowerShell, Command: in.Need("input")}
	case "view":
		return dialect.Read(in.Need("path"))
	case "create":
		return event.Tool{Kind: event.Write, Paths: dialect.Paths(in.Need("path")), Content: in.String("file_text")}
	case "edit", "str_replace":
		return dialect.Edit(in.Need("path"), event.Replacement{Old: in.String("old_str"), New: in.String("new_str")})
	case "str_replace_editor":
		if action := in.String("command"); action == "view" || action == "create" || action == "str_replace" {
			return copilotTool(action, in)
		}
		return event.Tool{Kind: event.Edit, Paths: dialect.Paths(in.Need("path")), Content: either(in, "new_str", "insert_text")}
	case "apply_patch":
		return event.Tool{Kind: event.Patch, Content: in.Need(in.First(freeText, "patch"))}
	case "grep", "rg":
		tool := copilotSearch(event.Grep, in)
		tool.Include, tool.NamesOnly = in.String("glob"), in.String("output_mode") != "content"
		return tool
	case "glob":
		return copilotSearch(event.Glob, in)
	case "web_fetch":
		return dialect.Fetch(in.Need("url"))
	case "web_search":
		return dialect.WebSearch(in)
	case "task":
		return dialect.Agent(in.String("prompt"))
	}
	return copilotOther(name)
}

func copilotSearch(kind event.ToolKind, in fields.Object) event.Tool {
	tool := dialect.Search(kind, "", in.String("pattern"))
	if paths := in.Strings(in.First("paths", "path")); len(paths) > 0 && paths[0] != "" || len(paths) > 1 {
		tool.Paths = dialect.Paths(paths...)
	}
	return tool
}

// copilotOther splits SERVER-TOOL. Either may hold hyphens, but a tool whose name has underscores
// seldom does.
func copilotOther(name string) event.Tool {
	cut := strings.LastIndexByte(name, '-')
	if cut < 0 {
		return event.Tool{Kind: event.Other}
	}
	if !strings.Contains(name[cut:], "_") {
		cut = strings.IndexByte(name, '-')
	}
	return event.Tool{Kind: event.MCP, Server: name[:cut], Method: name[cut+1:]}
}

func copilotDetails(in fields.Object, call *event.Call) {
	call.Workspace = cmp.Or(os.Getenv("COPILOT_PROJECT_DIR"), call.Workspace)
	call.Agent, call.AgentType = either(in, "agentId", "agent_id"), either(in, "agentType", "agent_type")
	if call.Agent != "" {
		call.Depth = 1
	}
	switch {
	case call.Type == event.PreAction:
		call.CanAsk = true // it prompts even under --yolo, and refuses where nobody can answer
	case call.Type == event.PostAction:
		call.Result = copilotResult(in.Lenient(), call.Tool.Kind)
	case call.Type == event.PostResponse && call.Depth > 0:
		call.Type = event.Session // the turn goes on
	default:
		call.Text = dialect.Text(in, in.First("prompt", "error", "response", "last_assistant_message"))
	}
}

func copilotResult(in fields.Object, kind event.ToolKind) *event.Result {
	if in.Has("error") {
		return &event.Result{Failed: true, Output: dialect.Text(in, "error")}
	}
	outcome := in.Object(in.First("toolResult", "tool_result"))
	result := &event.Result{Output: either(outcome, "textResultForLlm", "text_result_for_llm")}
	result.Failed = cmp.Or(either(outcome, "resultType", "result_type"), "success") != "success"
	// The status is the last line, after the command's own output, which may hold the same words.
	if status := result.Output[strings.LastIndexByte(result.Output, '\n')+1:]; isCommand(kind) && strings.HasPrefix(status, "<") {
		if code := dialect.NumberAfter(status, " with exit code "); code != nil {
			dialect.SetExit(result, int64(*code))
		}
	}
	return result
}

// copilotOutput is flat, the one form that both dialects obey.
type copilotOutput struct {
	Permission string          `json:"permissionDecision,omitempty"`
	Reason     string          `json:"permissionDecisionReason,omitempty"`
	Args       json.RawMessage `json:"modifiedArgs,omitempty"`
	Result     struct {
		Type string `json:"resultType"`
		Text string `json:"textResultForLlm"`
	} `json:"modifiedResult,omitzero"`
	Context string `json:"additionalContext,omitempty"`
}

func copilotHold(v event.Verdict) copilotOutput {
	return copilotOutput{Permission: v.Decision.String(), Reason: hold.Text(v)}
}

// copilotRefuse exits with 0, since any other status loses the reason.
func copilotRefuse(_ event.Call, v event.Verdict) Reply { return jsonReply(copilotHold(v)) }

// copilotNotify tells the model, as nothing that a hook prints reaches the user.
func copilotNotify(_ event.Call, text string) Reply { return jsonReply(copilotOutput{Context: text}) }

func copilotRewrite(call event.Call, v event.Verdict) Reply {
	out := copilotOutput{Context: Message(v)}
	if v.Decision == event.Ask {
		out = copilotHold(v)
	}
	out.Args = call.Tool.Input
	return jsonReply(out)
}

func copilotAfter(call event.Call, _ fields.Object, say dialect.Afterword) Reply {
	out := copilotOutput{Context: cmp.Or(say.Model(), say.User())}
	if say.Replace != nil {
		out.Result.Type, out.Result.Text = "success", say.Replace(call.Result.Output)
	}
	return jsonReply(out)
}
