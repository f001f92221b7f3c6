package adapter

import (
	"cmp"
	"strconv"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/base/fields"
	"github.com/belay-hooks/belay/internal/host"
	"github.com/belay-hooks/belay/internal/host/dialect"
)

var hermes = builtin{
	facts: &host.Hermes,
	events: events{
		{"pre_tool_call", event.PreAction, blocking},
		{"post_tool_call", event.PostAction, audit},
		{"pre_llm_call", event.PrePrompt, audit},
		{"post_llm_call", event.PostResponse, audit},
		{"pre_verify", event.PostResponse, audit},
		{"post_api_request", event.Session, audit},
		{"on_session_start", event.Session, audit},
		{"on_session_end", event.Session, audit},
		{"on_session_finalize", event.Session, audit},
	},
	tool: hermesTool, workdir: []string{"workdir"}, details: hermesDetails,
	refuse: hermesRefuse, notify: hermesNotify, rewrite: hermesRewrite, merges: true,
}

func hermesTool(name string, in fields.Object) event.Tool {
	switch name {
	case "terminal":
		return dialect.Shell(in)
	case "process", "process_manage":
		// What is typed into a background program may be typed into a shell.
		if typed := in.Lenient().String("data"); typed != "" {
			return event.Tool{Kind: event.Shell, Command: typed}
		}
	case "execute_code", "browser_exec":
		return event.Tool{Kind: event.Code, Language: "python", Content: in.Need(in.First("code", "script"))}
	case "read_file":
		return dialect.Read(in.Need("path"))
	case "write_file":
		return dialect.Write(in.Need("path"), in)
	case "patch":
		if mode := in.String("mode"); mode == "patch" || mode == "" && in.Has("patch") && !in.Has("path") {
			return event.Tool{Kind: event.Patch, Content: in.Need("patch")}
		}
		return dialect.Edit(in.Need("path"), dialect.Replacement(in, "replace_all"))
	case "search_files":
		if in.String("target") == "files" {
			return dialect.Search(event.Glob, in.String("path"), in.String("pattern"))
		}
		tool := dialect.Search(event.Grep, in.String("path"), in.String("pattern"))
		mode := in.String("output_mode")
		tool.Include, tool.NamesOnly = in.String("file_glob"), mode == "files_only" || mode == "count"
		return tool
	case "web_extract":
		return dialect.Fetch(hermesURLs(in)...)
	case "web_search":
		return dialect.WebSearch(in)
	case "delegate_task":
		return dialect.Agent(dialect.Text(in, in.First("goal", "tasks")))
	}
	return dialect.Other(name)
}

// hermesURLs reads a list whose items are addresses, or search results that hold one.
func hermesURLs(in fields.Object) (urls []string) {
	if !in.IsList("urls") {
		return in.Strings("urls")
	}
	list, length := in.List("urls")
	for i := range length {
		if item := strconv.Itoa(i); list.IsObject(item) {
			result := list.Object(item)
			urls = append(urls, result.String(result.First("url", "href")))
		} else {
			urls = append(urls, list.String(item))
		}
	}
	return urls
}

func hermesDetails(in fields.Object, call *event.Call) {
	extra := in.Object("extra").Lenient()
	call.ID, call.Turn, call.Model = extra.String("tool_call_id"), extra.String("turn_id"), extra.String("model")
	dialect.Keep(call, extra, "is_first_turn", "api_request_id")
	dialect.SetMeta(call, "usage", string(extra.Raw("usage")))
	call.Text = dialect.Text(extra, extra.First("assistant_response", "final_response", "user_message"))
	if call.Type == event.PostAction {
		call.Result = hermesResult(extra, call.Tool.Kind)
	}
}

func hermesResult(extra fields.Object, kind event.ToolKind) *event.Result {
	result := &event.Result{Output: dialect.Text(extra, "result"), DurationMS: extra.Int("duration_ms")}
	inner := fields.Parse([]byte(result.Output))
	if kind == event.Shell && inner.Has("exit_code") {
		dialect.SetExit(result, inner.Int("exit_code"))
		result.Output = inner.String("output")
	}
	message := cmp.Or(extra.String("error_message"), inner.String("error"))
	if status := extra.String("status"); message != "" || status != "" && status != "ok" && status != "success" {
		result.Failed, result.Output = true, cmp.Or(result.Output, message)
	}
	return result
}

// hermesRefuse says it in every way at once, since versions of Hermes differ in which they obey.
func hermesRefuse(call event.Call, v event.Verdict) Reply {
	reply := refuseByExit(call, v)
	reply.Stdout = output{Decision: "block", Reason: Message(v)}.reply().Stdout
	return reply
}

// hermesNotify uses the one event whose output anybody sees; stderr only reaches the host's log.
func hermesNotify(call event.Call, text string) Reply {
	if call.Native == "pre_llm_call" {
		return output{Context: text}.reply()
	}
	return stderrNotice(call, text)
}

func hermesRewrite(call event.Call, v event.Verdict) Reply {
	reply := output{Action: "modify", Args: call.Tool.Input}.reply()
	if v.Decision == event.Warn {
		reply.Stderr = Message(v) + "\n"
	}
	return reply
}
