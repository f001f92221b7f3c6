package sql

import "strings"

// token is a word in upper case, one punctuation mark, or a literal or quoted name as written.
type token struct {
	text   string
	quoted bool
}

// statements splits text at its semicolons. Comments are dropped, and a client's own command,
// such as \i or .read, is one quoted token that starts with its mark.
func statements(text string) [][]token {
	var all [][]token
	var current []token
	end := func() {
		if len(current) > 0 {
			all, current = append(all, current), nil
		}
	}
	for text != "" {
		var part string
		switch c := text[0]; {
		case c == ';':
			end()
			text = text[1:]
		case c <= ' ':
			text = text[1:]
		case strings.HasPrefix(text, "--"), len(current) == 0 && (c == '#' || hasWordPrefix(text, "rem ") || hasWordPrefix(text, "prompt ")):
			_, text, _ = strings.Cut(text, "\n")
		case strings.HasPrefix(text, "/*!"): // MySQL runs what such a comment holds
			text = strings.TrimLeft(text[3:], "0123456789")
		case strings.HasPrefix(text, "/*"):
			_, text, _ = strings.Cut(text[2:], "*/")
		case strings.HasPrefix(text, `\gexec`): // runs the query's results, and so its literals
			current, text = append([]token{{text: "EXECUTE"}}, current...), text[len(`\gexec`):]
			end()
		case hasWordPrefix(text, "q'") && len(text) > 2: // Oracle's q'[...]'
			part, text, _ = strings.Cut(text[3:], strings.NewReplacer("[", "]", "{", "}", "(", ")", "<", ">").Replace(text[2:3])+"'")
			current = append(current, token{"'" + part, true})
		case c == '\\' || len(current) == 0 && (c == '.' || hasWordPrefix(text, "source ") || hasWordPrefix(text, "system ")):
			end()
			part, text, _ = strings.Cut(text, "\n")
			all = append(all, []token{{part, true}})
		case c == '\'' || c == '"' || c == '`':
			part, text = quoted(text)
			current = append(current, token{part, true})
		case dollarTag(text) != "":
			tag := dollarTag(text)
			part, text, _ = strings.Cut(text[len(tag):], tag)
			current = append(current, token{"'" + part, true})
		default:
			size := max(wordLength(text), 1)
			current, text = append(current, token{text: strings.ToUpper(text[:size])}), text[size:]
		}
	}
	end()
	return all
}

func hasWordPrefix(text, word string) bool {
	return len(text) >= len(word) && strings.EqualFold(text[:len(word)], word)
}

func wordLength(text string) int {
	for i := range len(text) {
		if c := text[i]; c != '_' && c < 0x80 && (c < '0' || c > '9') && (c|0x20 < 'a' || c|0x20 > 'z') {
			return i
		}
	}
	return len(text)
}

// quoted splits off a literal, which keeps its opening quote. A backslash is taken to escape a quote
// only before a letter, as in 'it\'s': standard SQL has no such escape, and 'C:\' must end.
func quoted(text string) (literal, rest string) {
	for i := 1; i < len(text); i++ {
		switch {
		case text[i] == '\\' && i+2 < len(text) && text[i+1] == text[0] && wordLength(text[i+2:i+3]) > 0:
			i++
		case text[i] == text[0] && i+1 < len(text) && text[i+1] == text[0]:
			i++
		case text[i] == text[0]:
			return text[:i], text[i+1:]
		}
	}
	return text, ""
}

// dollarTag gives the $tag$ that opens a PostgreSQL string, or "".
func dollarTag(text string) string {
	if text[0] != '$' {
		return ""
	}
	if end := 1 + wordLength(text[1:]); end < len(text) && text[end] == '$' {
		return text[:end+1]
	}
	return ""
}
