// Package dialect holds the parts from which adapters are made: the tools that most hosts have,
// and the ways in which they spell paths and text.
package dialect

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/base/fields"
	"github.com/belay-hooks/belay/internal/base/paths"
	"github.com/belay-hooks/belay/internal/base/words"
)

// Shell is a tool whose input has a command.
func Shell(in fields.Object) event.Tool {
	return event.Tool{Kind: event.Shell, Command: in.Need("command")}
}

// Read is a tool that shows a file.
func Read(path string) event.Tool { return event.Tool{Kind: event.Read, Paths: Paths(path)} }

// Write is a tool whose input has the new content of a file.
func Write(path string, in fields.Object) event.Tool {
	return event.Tool{Kind: event.Write, Paths: Paths(path), Content: in.String("content")}
}

// Edit is a tool that replaces text in a file.
func Edit(path string, edits ...event.Replacement) event.Tool {
	return event.Tool{Kind: event.Edit, Paths: Paths(path), Edits: edits}
}

// Replacement reads the old_string and new_string that most hosts use; all names their third field.
func Replacement(in fields.Object, all string) event.Replacement {
	return event.Replacement{Old: in.String("old_string"), New: in.String("new_string"), All: in.Bool(all)}
}

// Search is a grep or glob below dir, which defaults to where the call runs.
func Search(kind event.ToolKind, dir, pattern string) event.Tool {
	if dir == "" {
		dir = "."
	}
	return event.Tool{Kind: kind, Paths: Paths(dir), Pattern: pattern}
}

// Fetch is a tool that downloads pages.
func Fetch(urls ...string) event.Tool { return event.Tool{Kind: event.Fetch, URLs: urls} }

// WebSearch is a tool whose input has a query.
func WebSearch(in fields.Object) event.Tool {
	return event.Tool{Kind: event.WebSearch, Pattern: in.String("query")}
}

// Agent is a tool that starts a sub-agent.
func Agent(task string) event.Tool { return event.Tool{Kind: event.Agent, Content: task} }

// Other is an MCP tool if it is named mcp__SERVER__TOOL.
func Other(name string) event.Tool {
	if rest, ok := strings.CutPrefix(name, "mcp__"); ok {
		server, method, _ := strings.Cut(rest, "__")
		return event.Tool{Kind: event.MCP, Server: server, Method: method}
	}
	return event.Tool{Kind: event.Other}
}

// Paths gives paths as a file tool takes them.
func Paths(written ...string) []string {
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

// Resolve gives the folder that dir names when seen from base.
func Resolve(base, dir string) string {
	if dir == "" {
		return base
	}
	switch dir = paths.Local(expandHome(dir)); {
	case filepath.IsAbs(dir):
		return filepath.Clean(dir)
	case os.IsPathSeparator(dir[0]): // on Windows, the root of base's drive
		return filepath.Clean(filepath.VolumeName(base) + dir)
	}
	return filepath.Join(base, dir)
}

// Text reads a field that holds a string, content blocks, or an object with such content.
// Any other value is given as its JSON.
func Text(in fields.Object, name string) string {
	in = in.Lenient()
	switch {
	case in.IsString(name):
		return in.String(name)
	case in.IsList(name):
		list, n := in.List(name)
		var parts []string
		for i := range n {
			if part := Text(list, strconv.Itoa(i)); part != "" {
				parts = append(parts, part)
			}
		}
		return strings.Join(parts, "\n")
	}
	object := in.Object(name)
	if inner := object.First("text", "output", "message", "result"); object.IsString(inner) {
		return object.String(inner)
	}
	if object.IsString("content") || object.IsList("content") {
		return Text(object, "content")
	}
	if object.String("type") == "image" {
		return ""
	}
	return string(in.Raw(name))
}

// NumberAfter reads the integer that follows the last mark in output, or gives nil.
func NumberAfter(output, mark string) *int {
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

// Command reads a command line, or a list of words that is run without a shell.
func Command(in fields.Object, name string) string {
	if !in.IsList(name) {
		return in.Need(name)
	}
	argv := in.Strings(name)
	for i, word := range argv {
		if word == "" || strings.Trim(word, plainInWords) != "" {
			argv[i] = words.Quote(word)
		}
	}
	return strings.Join(argv, " ")
}

const plainInWords = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:,@+"
