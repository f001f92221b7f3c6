package judge

import (
	"slices"
	"strings"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/internal/base/words"
	"github.com/belay-hooks/belay/internal/host/dialect"
	"github.com/belay-hooks/belay/internal/state/config"
)

// Blocked gives the first rule that forbids a tool's call, which starts these commands.
func Blocked(rules []string, tool event.Tool, commands []effect.Command) (string, bool) {
	for _, rule := range rules {
		if start, exact, ok := dialect.BlockedCommand(rule); ok {
			if slices.ContainsFunc(commands, func(c effect.Command) bool { return starts(c, start, exact) }) {
				return rule, true
			}
		} else if names(rule, tool) {
			return rule, true
		}
	}
	return "", false
}

func starts(c effect.Command, start []string, exact bool) bool {
	have := append([]string{c.Name}, c.Args...)
	if len(have) < len(start) || exact && len(have) > len(start) && !strings.HasSuffix(start[len(start)-1], "*") {
		return false
	}
	return slices.EqualFunc(start, have[:len(start)], words.Glob)
}

func names(rule string, tool event.Tool) bool {
	if words.Glob(strings.ToLower(rule), strings.ToLower(tool.Name)) {
		return true
	}
	if tool.Kind == event.MCP {
		rule, server := dialect.MCPSpelling(rule), dialect.MCPSpelling("mcp__"+tool.Server)
		return rule == server || words.Glob(rule, server+"__"+dialect.MCPSpelling(tool.Method))
	}
	return slices.Contains(config.ToolKinds(rule), tool.Kind)
}
