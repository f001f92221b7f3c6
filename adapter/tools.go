package adapter

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/fields"
)

func shellTool(in fields.Object) event.Tool {
	return event.Tool{Kind: event.Shell, Command: in.Need("command")}
}

func readTool(path string) event.Tool { return event.Tool{Kind: event.Read, Paths: paths(path)} }

func writeTool(path string, in fields.Object) event.Tool {
	return event.Tool{Kind: event.Write, Paths: paths(path), Content: in.String("content")}
}

func editTool(path string, edits ...event.Replacement) event.Tool {
	return event.Tool{Kind: event.Edit, Paths: paths(path), Edits: edits}
}

// replacement reads the old_string and new_string that most hosts use; all names their third field.
func replacement(in fields.Object, all string) event.Replacement {
	return event.Replacement{Old: in.String("old_string"), New: in.String("new_string"), All: in.Bool(all)}
}

// searchTool is a grep or glob below dir, which defaults to where the call runs.
func searchTool(kind event.ToolKind, dir, pattern string) event.Tool {
	if dir == "" {
		dir = "."
	}
	return event.Tool{Kind: kind, Paths: paths(dir), Pattern: pattern}
}

func fetchTool(urls ...string) event.Tool { return event.Tool{Kind: event.Fetch, URLs: urls} }

func webSearchTool(in fields.Object) event.Tool {
	return event.Tool{Kind: event.WebSearch, Pattern: in.String("query")}
}

func agentTool(task string) event.Tool { return event.Tool{Kind: event.Agent, Content: task} }

// otherTool is an MCP tool if it is named mcp__SERVER__TOOL.
func otherTool(name string) event.Tool {
	if rest, ok := strings.CutPrefix(name, "mcp__"); ok {
		server, method, _ := strings.Cut(rest, "__")
		return event.Tool{Kind: event.MCP, Server: server, Method: method}
	}
	return event.Tool{Kind: event.Other}
}

func paths(written ...string) []string {
	expanded := make([]string, len(written))
	for i, path := range written {
		expanded[i] = expandHome(path)
	}
	return expanded
}

// expandHome does what file tools do with a leading tilde, though no shell is involved.
func expandHome(path string) string {
	rest, ok := strings.CutPrefix(path, "~")
	if ok && (rest == "" || os.IsPathSeparator(rest[0])) {
		if home, err := os.UserHomeDir(); err == nil {
			return home + rest
		}
	}
	return path
}

// resolve gives the folder that dir names when seen from base.
func resolve(base, dir string) string {
	if dir == "" {
		return base
	}
	if dir = expandHome(dir); filepath.IsAbs(dir) {
		return filepath.Clean(dir)
	}
	return filepath.Join(base, dir)
}

// text reads a field that holds a string, content blocks, or an object with such content.
// Any other value is given as its JSON.
func text(in fields.Object, name string) string {
	in = in.Lenient()
	switch {
	case in.IsString(name):
		return in.String(name)
	case in.IsList(name):
		list, n := in.List(name)
		var parts []string
		for i := range n {
			if part := text(list, strconv.Itoa(i)); part != "" {
				parts = append(parts, part)
			}
		}
		return strings.Join(parts, "\n")
	}
	object := in.Object(name)
	if inner := object.First("text", "message", "result"); object.IsString(inner) {
		return object.String(inner)
	}
	if object.IsString("content") || object.IsList("content") {
		return text(object, "content")
	}
	if object.String("type") == "image" {
		return ""
	}
	return string(in.Raw(name))
}

// numberAfter reads the integer that follows the last mark in output, or gives nil.
func numberAfter(output, mark string) *int {
	i := strings.LastIndex(output, mark)
	if i < 0 {
		return nil
	}
	rest := output[i+len(mark):]
	end := len(rest) - len(strings.TrimLeft(rest, "-0123456789"))
	n, err := strconv.Atoi(rest[:end])
	if err != nil {
		return nil
	}
	return &n
}
