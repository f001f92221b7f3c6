package dialect

import "strings"

// BlockedCommand reads a rule on shell commands: Bash(git push) is exact, while Bash(git push *) and
// Bash(git push:*) let more words follow.
func BlockedCommand(rule string) (start []string, exact, ok bool) {
	inner, opens := strings.CutPrefix(rule, "Bash(")
	inner, closes := strings.CutSuffix(inner, ")")
	prefix := strings.TrimSuffix(strings.TrimSuffix(inner, ":*"), " *")
	start = strings.Fields(prefix)
	return start, prefix == inner, opens && closes && len(start) > 0
}

// MCPSpelling evens out the one way in which hosts spell an MCP name differently.
func MCPSpelling(name string) string { return strings.ReplaceAll(name, "-", "_") }
