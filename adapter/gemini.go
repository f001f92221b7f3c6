package adapter

import (
	"cmp"
	"os"
	"strings"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/base/fields"
	"github.com/belay-hooks/belay/internal/host"
	"github.com/belay-hooks/belay/internal/host/dialect"
)

var geminiCLI = builtin{
	facts: &host.Gemini,
	events: events{
		{"BeforeTool", event.PreAction, blocking},
		{"AfterTool", event.PostAction, audit},
		{"BeforeAgent", event.PrePrompt, blocking},
		{"BeforeModel", event.PrePrompt, blocking},
		{"BeforeToolSelection", event.PrePrompt, audit},
		{"AfterAgent", event.PostResponse, audit},
		{"AfterModel", event.PostResponse, audit},
		{"SessionStart", event.Session, audit},
		{"SessionEnd", event.Session, audit},
		{"PreCompress", event.Session, audit},
		{"Notification", event.Session, audit},
	},
	tool: geminiTool, workdir: []string{"dir_path"}, powerShell: true, details: geminiDetails,
	refuse: geminiRefuse, notify: systemMessage, rewrite: geminiRewrite, merges: true,
	after: geminiAfter, replaces: always,
}

func geminiTool(name string, in fields.Object) event.Tool {
	switch name {
	case "run_shell_command", "shell_command", "execute_shell", "run_command":
		return dialect.Shell(in)
	case "read_file":
		return dialect.Read(in.Need(in.First("file_path", "absolute_path")))
	case "read_many_files":
		return event.Tool{Kind: event.Read, Paths: dialect.Paths(append(in.Strings("paths"), in.Strings("include")...)...)}
	case "write_file":
		return dialect.Write(in.Need("file_path"), in)
	case "replace":
		return dialect.Edit(in.Need("file_path"), dialect.Replacement(in, "allow_multiple"))
	case "grep_search", "search_file_content":
		tool := dialect.Search(event.Grep, in.String("dir_path"), in.String("pattern"))
		tool.Include, tool.NamesOnly = in.String(in.First("include_pattern", "include")), in.Bool("names_only")
		return tool
	case "glob":
		return dialect.Search(event.Glob, in.String("dir_path"), in.String("pattern"))
	case "list_directory":
		return dialect.Search(event.Glob, in.String("dir_path"), "*")
	case "web_fetch":
		return dialect.Fetch(urlsIn(in.String("prompt") + " " + in.String("url"))...)
	case "google_web_search":
		return dialect.WebSearch(in)
	case "invoke_agent":
		return dialect.Agent(in.String("prompt"))
	}
	if rest, ok := strings.CutPrefix(name, "mcp_"); ok {
		// A guess, since either name may hold underscores. mcp_context settles it where present.
		server, method, _ := strings.Cut(rest, "_")
		return event.Tool{Kind: event.MCP, Server: server, Method: method}
	}
	return event.Tool{Kind: event.Other}
}

// urlsIn finds the web addresses in prose.
func urlsIn(prose string) []string {
	var urls []string
	for word := range strings.FieldsSeq(prose) {
		scheme, rest, ok := strings.Cut(word, "://")
		for _, web := range [...]string{"http", "https"} {
			if ok && strings.HasSuffix(strings.ToLower(scheme), web) {
				urls = append(urls, web+"://"+strings.TrimRight(rest, `.,;:!?)]>"'`+"`"))
			}
		}
	}
	return urls
}

func geminiDetails(in fields.Object, call *event.Call) {
	call.Workspace = cmp.Or(os.Getenv("GEMINI_PROJECT_DIR"), call.Workspace)
	if mcp := in.Object("mcp_context"); mcp.Has("server_name") {
		call.Tool.Kind, call.Tool.Server, call.Tool.Method = event.MCP, mcp.String("server_name"), mcp.String("tool_name")
	}
	switch call.Type {
	case event.PostAction:
		call.Result = geminiResult(in.Lenient().Object("tool_response"), call.Tool.Kind)
	case event.PrePrompt:
		call.Text = dialect.Text(in, "prompt")
		if messages := in.Lenient().Object("llm_request").Objects("messages"); len(messages) > 0 {
			call.Text = dialect.Text(messages[len(messages)-1], "content")
		}
	case event.PostResponse:
		call.Text = dialect.Text(in, in.First("prompt_response", "llm_response"))
	case event.Session:
		call.Text = dialect.Text(in, "message")
	}
}

func geminiResult(response fields.Object, kind event.ToolKind) *event.Result {
	result := &event.Result{Output: dialect.Text(response, "llmContent")}
	if response.Has("error") {
		result.Failed, result.Output = true, withError(result.Output, dialect.Text(response, "error"))
	}
	if !isCommand(kind) {
		return result
	}
	// The status comes last, after the command's own output, which may hold the same words.
	report := strings.TrimSuffix(result.Output, "\n</untrusted_context>")
	status := report[len(report):]
	for _, label := range [...]string{"Process Group PGID: ", "Background PIDs: ", "Signal: ", "Exit Code: "} {
		if i := strings.LastIndexByte(report, '\n') + 1; strings.HasPrefix(report[i:], label) {
			report, status = report[:max(i-1, 0)], report[i:]+"\n"+status
		}
	}
	result.ExitCode = dialect.NumberAfter(status, "Exit Code: ")
	result.Failed = result.Failed || result.ExitCode != nil && *result.ExitCode != 0
	return result
}

// geminiRefuse refuses an ask too: Gemini's own would hang a headless run.
func geminiRefuse(_ event.Call, v event.Verdict) Reply {
	return output{Decision: "deny", Reason: Message(v)}.reply()
}

func geminiRewrite(call event.Call, v event.Verdict) Reply {
	return output{SystemMessage: Message(v), Specific: specificOutput{Event: call.Native, ToolInput: call.Tool.Input}}.reply()
}

// geminiAfter replaces a result by exit status 2: the model then reads stderr in its place.
func geminiAfter(call event.Call, _ fields.Object, say dialect.Afterword) Reply {
	if say.Replace == nil {
		return notices(call, say).reply()
	}
	return Reply{Stderr: say.Result(call), Exit: exitRefused}
}
