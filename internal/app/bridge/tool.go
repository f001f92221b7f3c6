package bridge

import (
	"strings"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/base/fields"
	"github.com/belay-hooks/belay/internal/host/dialect"
)

// Tool reads a tool that goes by one of the names that AHP's frameworks use, in any case.
func Tool(name string, in fields.Object) event.Tool {
	path, command := in.First("file_path", "path", "target"), in.First("command", "cmd")
	switch strings.ToLower(name) {
	case "bash", "shell", "sh", "zsh", "terminal", "command", "exec":
		return event.Tool{Kind: event.Shell, Command: dialect.Command(in, command)}
	case "powershell":
		return event.Tool{Kind: event.PowerShell, Command: in.Need(command)}
	case "read", "read_file":
		return dialect.Read(in.Need(path))
	case "write", "write_file", "create_file":
		return dialect.Write(in.Need(path), in)
	case "edit", "edit_file":
		return dialect.Edit(in.Need(path), dialect.Replacement(in, "replace_all"))
	case "patch", "apply_patch":
		return patch(in, path)
	case "grep", "search":
		tool := dialect.Search(event.Grep, in.String(path), in.String("pattern"))
		tool.Include = in.String("glob")
		return tool
	case "glob":
		return dialect.Search(event.Glob, in.String(path), in.String("pattern"))
	case "ls", "list_dir", "list_files":
		return dialect.Search(event.Glob, in.String(path), "*")
	case "web_fetch", "fetch", "http_request":
		return dialect.Fetch(in.Need("url"))
	case "web_search":
		return dialect.WebSearch(in)
	case "task":
		return dialect.Agent(dialect.Text(in, "prompt"))
	}
	tool := dialect.Other(name)
	if tool.Kind != event.MCP && in.IsString(command) {
		// A command is not let through for the sake of an unfamiliar name.
		return event.Tool{Kind: event.Shell, Command: in.String(command)}
	}
	return tool
}

// patch is either hunks for one named file, or a diff that names its files itself.
func patch(in fields.Object, path string) event.Tool {
	diff := in.Need(in.First("diff", "patch", "input"))
	if !in.Has(path) {
		return event.Tool{Kind: event.Patch, Content: diff}
	}
	return event.Tool{Kind: event.Edit, Paths: dialect.Paths(in.String(path)), Content: diff}
}
