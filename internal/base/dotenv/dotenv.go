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

// Parse reads NAME=value lines, with optional "export", quotes and comments. A quoted value may
// run over several lines. Nothing is expanded, so a token may hold a dollar sign. It also gives
// the numbers of the lines that it cannot read, and never their text, which may hold a secret.
func Parse(data []byte) (variables []Variable, malformed []int) {
	rest := strings.ReplaceAll(string(files.TrimBOM(data)), "\r\n", "\n")
	for number := 1; rest != ""; number++ {
		start := rest
		var line string
		line, rest, _ = strings.Cut(rest, "\n")
		if trimmed := strings.TrimSpace(line); trimmed == "" || trimmed[0] == '#' {
			continue
		}
		left, right, found := strings.Cut(line, "=")
		names := slices.DeleteFunc(strings.Fields(left), func(w string) bool { return w == "export" })
		if !found || len(names) != 1 {
			malformed = append(malformed, number)
			continue
		}
		value, after, closed := unquote(right, start[len(left)+1:])
		if !closed {
			malformed = append(malformed, number)
			continue
		}
		variables = append(variables, Variable{Name: names[0], Value: value, Line: number})
		if lines := strings.Count(value, "\n"); lines > 0 {
			number, rest = number+lines, after
		}
	}
	return variables, malformed
}

// unquote reads the value that both line and text start with. For one of several lines it also
// gives the text after the last of them.
func unquote(line, text string) (value, after string, closed bool) {
	quoted := strings.TrimSpace(line)
	if quoted == "" || quoted[0] != '"' && quoted[0] != '\'' {
		value, _, _ = strings.Cut(strings.ReplaceAll(line, "\t", " "), " #")
		return strings.TrimSpace(value), "", true
	}
	quote := quoted[:1]
	if value, _, closed = cutAtQuote(quoted[1:], quote); closed {
		return value, "", true
	}
	if value, _, closed = strings.Cut(quoted[1:], quote); closed { // a path may end in a backslash
		return value, "", true
	}
	// A quote that does not end its line opens another value, and leaves this one unclosed.
	value, after, closed = cutAtQuote(text[strings.Index(text, quote)+1:], quote)
	tail, after, _ := strings.Cut(after, "\n")
	tail = strings.TrimSpace(tail)
	return value, after, closed && (tail == "" || tail[0] == '#')
}

// cutAtQuote cuts at the closing quote. Within double quotes a backslash keeps one from closing.
func cutAtQuote(text, quote string) (value, after string, found bool) {
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && quote == `"` {
			i++
		} else if text[i] == quote[0] {
			return strings.ReplaceAll(text[:i], `\`+quote, quote), text[i+1:], true
		}
	}
	return "", "", false
}
