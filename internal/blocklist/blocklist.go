// Package blocklist reads the names of blocked tools, which are written as Claude Code's
// permission rules are, and applies them to the calls of any host.
package blocklist

import (
	"path"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/intel/effect"
)

// Match gives the first rule that forbids a tool's call, which starts these commands.
func Match(rules []string, tool event.Tool, commands []effect.Command) (string, bool) {
	for _, rule := range rules {
		if words, exact, ok := Command(rule); ok {
			if slices.ContainsFunc(commands, func(c effect.Command) bool { return starts(c, words, exact) }) {
				return rule, true
			}
		} else if names(rule, tool) {
			return rule, true
		}
	}
	return "", false
}

// Command reads a rule on shell commands: Bash(git push) is exact, while Bash(git push *) and
// Bash(git push:*) let more words follow.
func Command(rule string) (words []string, exact, ok bool) {
	inner, opens := strings.CutPrefix(rule, "Bash(")
	inner, closes := strings.CutSuffix(inner, ")")
	prefix := strings.TrimSuffix(strings.TrimSuffix(inner, ":*"), " *")
	words = strings.Fields(prefix)
	return words, prefix == inner, opens && closes && len(words) > 0
}

func starts(c effect.Command, words []string, exact bool) bool {
	have := append([]string{c.Name}, c.Args...)
	if len(have) < len(words) || exact && len(have) > len(words) && !strings.HasSuffix(words[len(words)-1], "*") {
		return false
	}
	return slices.EqualFunc(words, have[:len(words)], glob)
}

func names(rule string, tool event.Tool) bool {
	if glob(rule, tool.Name) {
		return true
	}
	if tool.Kind == event.MCP {
		rule, server := MCPSpelling(rule), MCPSpelling("mcp__"+tool.Server)
		return rule == server || glob(rule, server+"__"+MCPSpelling(tool.Method))
	}
	return slices.Contains(kinds(rule), tool.Kind)
}

// MCPSpelling evens out the one way in which hosts spell an MCP name differently.
func MCPSpelling(name string) string { return strings.ReplaceAll(name, "-", "_") }

// kinds lets Claude Code's name of a tool stand for the same tool on every host.
func kinds(name string) []event.ToolKind {
	switch name {
	case "Bash":
		return []event.ToolKind{event.Shell}
	case "Edit":
		return []event.ToolKind{event.Edit, event.Patch}
	case "Write":
		return []event.ToolKind{event.Write, event.Patch}
	case "Read", "Grep", "Glob", "Agent":
		return []event.ToolKind{event.ToolKind(strings.ToLower(name))}
	case "Task":
		return []event.ToolKind{event.Agent}
	case "WebFetch":
		return []event.ToolKind{event.Fetch}
	case "WebSearch":
		return []event.ToolKind{event.WebSearch}
	}
	return nil
}

// glob lets a star match a slash too.
func glob(pattern, name string) bool {
	matched, _ := path.Match(strings.ReplaceAll(pattern, "/", "\x00"), strings.ReplaceAll(name, "/", "\x00"))
	return matched || pattern == name
}
