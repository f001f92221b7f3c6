package secrets

import (
	"strings"

	"github.com/belay-hooks/belay/internal/base/words"
)

// redacted is a bare word because brackets or stars would mean something to a shell.
const redacted = "REDACTED"

// operators end an unquoted value, so that masking never swallows an operator, a quote or an expansion.
const operators = " \t\r\n;&|<>()'\"`$\\{}"

// Mask replaces credentials of a known format, and values that their context marks as secret.
// Shell text keeps its structure.
func Mask(text string) string { return replace(text, func(Span) string { return redacted }) }

// replace errs on the side of hiding, since its text goes to a log or a server and not to a model.
func replace(text string, with func(Span) string) string {
	spans := disjoint(append(withinWords(text, shapes(text)), contextSpans(text)...))
	if len(spans) == 0 {
		return text
	}
	var b strings.Builder
	done := 0
	for _, s := range spans {
		b.WriteString(text[done:s.Start])
		b.WriteString(with(s))
		done = s.End
	}
	return b.String() + text[done:]
}

// withinWords cuts spans short at what a shell takes for syntax, so that no command hides in a secret.
func withinWords(text string, spans []Span) []Span {
	var kept []Span
	for _, s := range spans {
		if s.Kind != KeyBlock {
			if n := strings.IndexAny(text[s.Start:s.End], operators); n >= 0 {
				s.End = s.Start + n
			}
			if s.End > s.Start {
				kept = append(kept, s)
			}
			continue
		}
		for at := s.Start; at < s.End; at++ {
			line := Span{Start: at, End: runEnd(text[:s.End], at, "+/="), Kind: KeyBlock}
			if at = line.End; line.End-line.Start >= shortLine || strings.HasSuffix(text[line.Start:line.End], "=") {
				kept = append(kept, line)
			}
		}
	}
	return kept
}

// contextSpans finds values by the word before them.
func contextSpans(text string) []Span {
	var spans []Span
	var mysql bool
	var quote byte // the shell quote that is open
	for at := 0; at < len(text); {
		end := runEnd(text, at, "_-")
		if end == at {
			switch c := text[at]; {
			case c == '\\' && quote != '\'':
				at++
			case c == quote:
				quote = 0
			case quote == 0 && (c == '\'' || c == '"'):
				quote = c
			case quote == 0 && strings.IndexByte(";|&\n", c) >= 0:
				mysql = false
			}
			at++
			continue
		}
		word := text[at:end]
		mysql = mysql || strings.HasPrefix(word, "mysql") || strings.HasPrefix(word, "mariadb") || word == "sshpass"
		start := valueAfter(text, word, end)
		if mysql && strings.HasPrefix(word, "-p") {
			start = skip(text, at+2, " ")
		}
		if s := valueAt(text, start, quote); s.End > s.Start {
			spans = append(spans, s)
			if s.Start == start {
				end = max(end, s.End)
			}
		} else if s := urlPassword(text, end); s.End > s.Start {
			spans = append(spans, s)
		}
		at = end
	}
	return spans
}

// valueAfter gives the start of the secret that word, which ends at end, announces, or -1.
func valueAfter(text, word string, end int) int {
	next := skip(text, skip(text, end, `\"'`), " ")
	switch {
	case next == len(text):
	case text[next] == '=' || text[next] == ':':
		if start := skip(text, next+1, " "); (text[next] == ':' || next > end || start == next+1) && mayName(word) && Name(word) {
			return start
		}
	case text[end] != ' ':
	case strings.EqualFold(word, "bearer"), word == "Basic", word == "token" && strings.HasSuffix(text[:end], ": token"):
		return next
	case word == "-u" || word == "--user":
		if colon := runEnd(text, skip(text, next, `"'`), "_-.@"); colon < len(text) && text[colon] == ':' {
			return colon + 1
		}
	case strings.HasPrefix(word, "--") && text[next] != '-' && Name(word):
		return next
	}
	return -1
}

// mayName spares most words of a long text the full test.
func mayName(word string) bool {
	return len(word) < 80 && words.Mentions(strings.ToLower(word), "token secret pass key pwd pat credential")
}

// valueAt spans one value. A quoted one is taken whole only if its quote opens there and it expands nothing.
func valueAt(text string, start int, open byte) Span {
	if start < 0 || start >= len(text) {
		return Span{}
	}
	if strings.HasPrefix(text[start:], `\"`) {
		start += 2
	} else if quote := text[start]; quote == '\'' || quote == '"' {
		start++
		stops := "'\n"
		if quote == '"' {
			stops = "\"\n$`\\"
		}
		if n := strings.IndexAny(text[start:], stops); open == 0 && n >= 0 && text[start+n] == quote {
			return Span{Start: start, End: start + n}
		}
	}
	end := start
	for end < len(text) && strings.IndexByte(operators, text[end]) < 0 {
		end++
	}
	return Span{Start: start, End: end}
}

// urlPassword spans the password of "://user:password@" at this place.
func urlPassword(text string, at int) Span {
	if !strings.HasPrefix(text[at:], "://") {
		return Span{}
	}
	colon := runEnd(text, at+len("://"), "_-.%+")
	if colon == len(text) || text[colon] != ':' {
		return Span{}
	}
	end := runEnd(text, colon+1, "_-.%+!*=~^,@")
	return Span{Start: colon + 1, End: colon + 1 + strings.LastIndexByte(text[colon+1:end], '@')}
}

func skip(text string, at int, set string) int {
	for at < len(text) && strings.IndexByte(set, text[at]) >= 0 {
		at++
	}
	return at
}
