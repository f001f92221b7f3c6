// Package dotenv reads files of NAME=value lines.
package dotenv

import (
	"slices"
	"strings"

	"github.com/belay-hooks/belay/internal/base/files"
)

// Variable is one assignment.
type Variable struct {
	Name, Value string
	Line        int
}

// Parse reads NAME=value lines, with optional "export", quotes and comments. Nothing is expanded,
// so a token may hold a dollar sign. It also gives the numbers of the lines that it cannot read,
// and never their text, which may hold a secret.
func Parse(data []byte) (variables []Variable, malformed []int) {
	for i, line := range strings.Split(string(files.TrimBOM(data)), "\n") {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		left, right, found := strings.Cut(line, "=")
		names := slices.DeleteFunc(strings.Fields(left), func(w string) bool { return w == "export" })
		value, closed := unquote(right)
		if !found || !closed || len(names) != 1 {
			malformed = append(malformed, i+1)
			continue
		}
		variables = append(variables, Variable{Name: names[0], Value: value, Line: i + 1})
	}
	return variables, malformed
}

func unquote(value string) (string, bool) {
	if quoted := strings.TrimSpace(value); strings.HasPrefix(quoted, `"`) || strings.HasPrefix(quoted, "'") {
		inner, _, closed := strings.Cut(quoted[1:], quoted[:1])
		return inner, closed
	}
	value, _, _ = strings.Cut(strings.ReplaceAll(value, "\t", " "), " #")
	return strings.TrimSpace(value), true
}
