package adapter

import (
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/base/fields"
	"github.com/belay-hooks/belay/internal/base/paths"
	"github.com/belay-hooks/belay/internal/base/words"
	"github.com/belay-hooks/belay/internal/host"
	"github.com/belay-hooks/belay/internal/host/dialect"
	"github.com/belay-hooks/belay/internal/host/hold"
)

// cursor is written from the host's documentation and from others' reports, which differ on the
// names of fields. It accepts each of them.
var cursor = builtin{
	facts: &host.Cursor,
	events: events{
		{"preToolUse", event.PreAction, blocking},
		{cursorShell, event.PreAction, blocking},
		{cursorMCP, event.PreAction, blocking},
		{cursorRead, event.PreAction, blocking},
		{"postToolUse", event.PostAction, audit},
		{"postToolUseFailure", event.PostAction, audit},
		{"beforeSubmitPrompt", event.PrePrompt, audit},
		{"stop", event.PostResponse, audit},
		{"sessionStart", event.Session, audit},
		{"sessionEnd", event.Session, audit},
		{"subagentStart", event.Session, audit},
		{"subagentStop", event.Session, audit},
		{"preCompact", event.Session, audit},
	},
	heading: cursorHeading, use: cursorUse, tool: cursorTool, details: cursorDetails,
	workdir: []string{"working_directory", "cwd"}, powerShell: true,
	refuse: cursorRefuse, notify: cursorNotify, rewrite: cursorRewrite,
	after:    cursorAfter,
	replaces: func(call event.Call) bool { return call.Native == "postToolUse" && call.Tool.Kind == event.MCP },
	silence:  "{}\n",
	guest:    &guest{mark: `"cursor_version"`, sent: cursorSent, stamp: cursorStamp},
}

// The events that repeat preToolUse for one kind of tool. The installer wires none of them.
const (
	cursorShell = "beforeShellExecution"
	cursorMCP   = "beforeMCPExecution"
	cursorRead  = "beforeReadFile"
)

func cursorSent(in fields.Object) bool { return in.Has("cursor_version") }

func cursorStamp(in fields.Object) dialect.Stamp {
	id := either(in, "tool_use_id", "subagent_id", "generation_id", "conversation_id")
	return dialect.Stamp{ID: in.String("hook_event_name") + " " + id}
}

func cursorHeading(in fields.Object) heading {
	head := heading{
		event: in.String("hook_event_name"), transcript: in.String("transcript_path"),
		session: either(in, "parent_conversation_id", "conversation_id", "session_id"),
		cwd:     cmp.Or(cursorPath(in.String("cwd")), cursorRoot(in, "")), // a user's hooks start in the settings folder
	}
	if in.Lenient().String("failure_type") == "permission_denied" {
		head.event = "a call that never ran"
	}
	return head
}

// cursorRoot gives the workspace's folder that holds a path, or else the first.
func cursorRoot(in fields.Object, path string) string {
	first := os.Getenv("CURSOR_PROJECT_DIR")
	for _, root := range in.Strings("workspace_roots") {
		if root = cursorPath(root); path != "" && root != "" && paths.Within(path, root) {
			return root
		}
		first = cmp.Or(first, root)
	}
	return cursorPath(first)
}

// cursorPath mends a Windows path that is spelled as in a URL, /c:/project.
func cursorPath(path string) string {
	if system == "windows" && len(path) > 2 && path[0] == '/' && path[2] == ':' {
		return path[1:]
	}
	return path
}

func cursorUse(in fields.Object, native string) toolUse {
	pick := func(tool, field string) toolUse {
		raw := only(field, in.Raw(field)) // the rest of the event holds the user's address
		return toolUse{tool, fields.Parse(raw), raw}
	}
	switch native {
	case cursorShell:
		return pick("Shell", "command")
	case cursorRead:
		return pick("Read", "file_path")
	case cursorMCP:
		return looseUse("MCP:"+strings.TrimPrefix(toolName(in, "tool_name"), "MCP:"), in, "tool_input")
	}
	return looseUse(toolName(in, "tool_name"), in, "tool_input")
}

func cursorTool(name string, in fields.Object) event.Tool {
	path := func() string { return cursorTarget(in) }
	switch name {
	case "Shell":
		return dialect.Shell(in)
	case "Read":
		return dialect.Read(path())
	case "Write", "Edit", "StrReplace", "MultiEdit", "EditNotebook":
		return cursorChange(path(), in)
	case "ApplyPatch":
		return event.Tool{Kind: event.Patch, Content: in.Need(in.First("patch", freeText, "content", "command"))}
	case "Delete":
		if strings.ContainsAny(path(), "\r\n") {
			in.Fail(errors.New("the path to delete holds a line break"))
		}
		return event.Tool{Kind: event.Patch, Content: "*** Begin Patch\n*** Delete File: " + dialect.Paths(path())[0] + "\n*** End Patch\n"}
	case "Grep":
		tool := dialect.Search(event.Grep, either(in, "path", "file_path"), either(in, "pattern", "query"))
		mode := in.String("output_mode")
		tool.Include, tool.NamesOnly = in.String("glob"), mode == "files_with_matches" || mode == "count"
		return tool
	case "Glob", "List", "LS":
		return dialect.Search(event.Glob, either(in, "target_directory", "path", "file_path"), cmp.Or(either(in, "glob_pattern", "pattern"), "*"))
	case "WebFetch", "Fetch":
		return dialect.Fetch(in.Need("url"))
	case "WebSearch":
		return event.Tool{Kind: event.WebSearch, Pattern: either(in, "search_term", "query")}
	case "Task":
		return dialect.Agent(either(in, "prompt", "task"))
	}
	// The host's own tools all start with a capital.
	if method, marked := strings.CutPrefix(name, "MCP:"); marked || name != "" && unicode.IsLower(rune(name[0])) {
		return event.Tool{Kind: event.MCP, Method: method}
	}
	return event.Tool{Kind: event.Other}
}

func cursorTarget(in fields.Object) string {
	return in.Need(in.First("file_path", "path", "target_file", "target_notebook"))
}

// cursorDeleteFolder has Delete take a folder with all in it, since nothing says that it does not.
func cursorDeleteFolder(call *event.Call) {
	target := dialect.Resolve(call.Cwd, cursorTarget(fields.Parse(call.Tool.Input)))
	if info, err := os.Lstat(target); err == nil && info.IsDir() {
		call.Tool.Kind, call.Tool.Content, call.Tool.Command = event.Shell, "", "rm -r "+words.Quote(filepath.ToSlash(target))
	}
}

// cursorChange goes by the fields, as edits may come under the name Write.
func cursorChange(path string, in fields.Object) event.Tool {
	tool := dialect.Edit(path)
	switch content := in.First("content", "contents"); {
	case in.Has(content):
		tool.Kind, tool.Content = event.Write, in.String(content)
	case in.Has("old_string"):
		tool.Edits = append(tool.Edits, dialect.Replacement(in, "replace_all"))
	default:
		for _, edit := range in.Objects("edits") {
			tool.Edits = append(tool.Edits, dialect.Replacement(edit, "replace_all"))
		}
	}
	return tool
}

func cursorDetails(in fields.Object, call *event.Call) {
	place := call.Cwd
	if len(call.Tool.Paths) > 0 {
		place = dialect.Resolve(call.Cwd, call.Tool.Paths[0])
	}
	call.Workspace = cmp.Or(cursorRoot(in, place), call.Workspace)
	in = in.Lenient()
	call.ID, call.Turn = in.String("tool_use_id"), in.String("generation_id")
	if call.Agent, call.AgentType = in.String("subagent_id"), in.String("subagent_type"); call.Agent != "" {
		call.Depth = 1
	}
	switch call.Type {
	case event.PreAction:
		call.CanAsk = call.Native == cursorShell || call.Native == cursorMCP // elsewhere an ask lets the call run
		if call.Tool.Name == "Delete" {
			cursorDeleteFolder(call)
		}
		if call.Native == cursorMCP {
			call.Tool.Server = in.String("mcp_server_name")
		}
	case event.PostAction:
		call.Result = cursorResult(in, call.Tool.Kind)
	default:
		call.Text = dialect.Text(in, in.First("prompt", "task", "summary"))
	}
}

func cursorResult(in fields.Object, kind event.ToolKind) *event.Result {
	result := &event.Result{Output: dialect.Text(in, "tool_output"), DurationMS: in.Int("duration")}
	if in.Has("error_message") || in.Has("failure_type") {
		result.Failed, result.Output = true, dialect.Text(in, "error_message")
		return result
	}
	inner := fields.Parse([]byte(result.Output))
	if inner.Err() == nil {
		result.Failed, result.Output = inner.Bool("isError"), dialect.AllText([]byte(result.Output))
	}
	if isCommand(kind) && inner.Has("exitCode") {
		dialect.SetExit(result, inner.Int("exitCode"))
	}
	return result
}

type cursorOutput struct {
	Permission string          `json:"permission,omitempty"`
	ToUser     string          `json:"user_message,omitempty"`
	ToAgent    string          `json:"agent_message,omitempty"`
	Input      json.RawMessage `json:"updated_input,omitempty"`
	MCPOutput  json.RawMessage `json:"updated_mcp_tool_output,omitempty"`
	Context    string          `json:"additional_context,omitempty"`
}

// cursorSays fills in both messages, since the command-line agent shows the model only the user's.
func cursorSays(call event.Call, text string) cursorOutput {
	if call.Native == cursorRead {
		return cursorOutput{ToUser: text}
	}
	return cursorOutput{ToUser: text, ToAgent: text}
}

func cursorRefuse(call event.Call, v event.Verdict) Reply {
	permission, text := "deny", Message(v)
	if v.Decision == event.Ask && call.CanAsk {
		permission, text = "ask", hold.Text(v)
	}
	out := cursorSays(call, text)
	out.Permission = permission
	return jsonReply(out)
}

func cursorNotify(call event.Call, text string) Reply {
	switch {
	case call.Type == event.PreAction:
		return jsonReply(cursorSays(call, text))
	case call.Type == event.PostAction, call.Native == "sessionStart":
		return jsonReply(cursorOutput{Context: text})
	}
	return stderrNotice(call, text)
}

func cursorRewrite(call event.Call, v event.Verdict) Reply {
	out := cursorSays(call, Message(v))
	out.Input = call.Tool.Input
	return jsonReply(out)
}

func cursorAfter(_ event.Call, in fields.Object, say dialect.Afterword) Reply {
	out := cursorOutput{Context: cmp.Or(say.Model(), say.User())}
	if say.Replace != nil {
		output := in.Raw("tool_output")
		if inner := json.RawMessage(in.String("tool_output")); json.Valid(inner) {
			output = inner
		}
		out.MCPOutput = dialect.ReplaceStrings(output, say.Replace)
	}
	return jsonReply(out)
}
