package adapter

import (
	"strconv"
	"strings"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/base/fields"
	"github.com/belay-hooks/belay/internal/host"
	"github.com/belay-hooks/belay/internal/host/dialect"
)

// kimiCLI serves Kimi CLI and its successor Kimi Code, whose tool names differ but do not clash.
var kimiCLI = builtin{
	facts: &host.KimiCLI,
	events: events{
		{"PreToolUse", event.PreAction, blocking},
		{"PostToolUse", event.PostAction, audit},
		{"PostToolUseFailure", event.PostAction, audit},
		{"UserPromptSubmit", event.PrePrompt, blocking},
		{"StopFailure", event.Error, audit},
		{"Stop", event.Session, audit},
		{"SessionStart", event.Session, audit},
		{"SessionEnd", event.Session, audit},
		{"SubagentStart", event.Session, audit},
		{"SubagentStop", event.Session, audit},
		{"PreCompact", event.Session, audit},
		{"PostCompact", event.Session, audit},
		{"Notification", event.Session, audit},
	},
	tool: kimiTool, workdir: []string{"cwd"}, details: kimiDetails,
	refuse: refuseByExit, notify: stderrNotice,
}

func kimiTool(name string, in fields.Object) event.Tool {
	switch name {
	case "Shell", "Bash":
		return dialect.Shell(in)
	case "ReadFile", "ReadMediaFile", "Read":
		return dialect.Read(in.Need("path"))
	case "WriteFile", "Write":
		tool := dialect.Write(in.Need("path"), in)
		tool.Append = in.String("mode") == "append"
		return tool
	case "Edit":
		return dialect.Edit(in.Need("path"), dialect.Replacement(in, "replace_all"))
	case "StrReplaceFile":
		tool := dialect.Edit(in.Need("path"))
		for _, edit := range in.Objects("edit") {
			tool.Edits = append(tool.Edits, event.Replacement{Old: edit.String("old"), New: edit.String("new"), All: edit.Bool("replace_all")})
		}
		return tool
	case "Glob":
		return dialect.Search(event.Glob, in.String(in.First("directory", "path")), in.String("pattern"))
	case "Grep":
		tool := dialect.Search(event.Grep, in.String("path"), in.String("pattern"))
		// It lists names by default, and prints lines for any mode that it does not know.
		mode := in.String("output_mode")
		tool.Include, tool.NamesOnly = in.String("glob"), !in.Has("output_mode") || mode == "files_with_matches" || mode == "count_matches"
		return tool
	case "FetchURL":
		return dialect.Fetch(in.Need("url"))
	case "SearchWeb", "WebSearch":
		return dialect.WebSearch(in)
	case "Agent", "AgentSwarm":
		return dialect.Agent(dialect.Text(in, "prompt"))
	}
	return dialect.Other(name)
}

func kimiDetails(in fields.Object, call *event.Call) {
	call.ID = in.String("tool_call_id")
	dialect.Keep(call, in, "client_type")
	python := !in.Has("client_type")
	if python && call.Tool.Kind == event.Other && !kimiOwnTool(call.Tool.Name) {
		// Kimi CLI gives an MCP tool's bare name, with no server.
		call.Tool.Kind, call.Tool.Method = event.MCP, call.Tool.Name
	}
	if python && call.Tool.Name == "Shell" {
		call.Cwd = call.Workspace // this tool has no cwd field, so one that the model adds is ignored
	}
	switch call.Type {
	case event.PreAction:
	case event.PostAction:
		call.Result = kimiResult(in, call, python)
	default:
		call.AgentType = in.Lenient().String("agent_name")
		call.Text = dialect.Text(in, in.First("prompt", "error_message", "error", "response"))
	}
}

// kimiOwnTool lists the tools of Kimi CLI that touch no file and run no command.
func kimiOwnTool(name string) bool {
	switch name {
	case "Think", "SetTodoList", "AskUserQuestion", "SendDMail", "EnterPlanMode", "ExitPlanMode",
		"TaskList", "TaskOutput", "TaskStop":
		return true
	}
	return false
}

func kimiResult(in fields.Object, call *event.Call, python bool) *event.Result {
	result := &event.Result{Output: dialect.Text(in, "tool_output")}
	if call.Native == "PostToolUseFailure" {
		result.Failed, result.Output = true, dialect.Text(in, "error")
	} else if python {
		result.Failed = strings.HasPrefix(result.Output, "is_error=True")
	}
	if result.Failed && call.Tool.Kind == event.Shell {
		result.ExitCode = dialect.NumberAfter(result.Output, "Command failed with exit code: ")
	}
	if python && call.Native == "PostToolUse" {
		if output := dumpedOutput(result.Output); output != "" {
			result.Output = output
		}
	}
	return result
}

// dumpedOutput reads the string out of a Python dump such as "is_error=False output='hi\n' ...",
// which the host may have cut short.
func dumpedOutput(dump string) string {
	head, rest, _ := strings.Cut(dump, " output=")
	if !strings.HasPrefix(head, "is_error=") || rest == "" || rest[0] != '\'' && rest[0] != '"' {
		return ""
	}
	var output strings.Builder
	for quote, rest := rest[0], rest[1:]; ; {
		r, _, tail, err := strconv.UnquoteChar(rest, quote)
		if err != nil { // the closing quote, or the cut
			return output.String()
		}
		output.WriteRune(r)
		rest = tail
	}
}
