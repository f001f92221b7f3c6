package mask

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// spelled reads the first character of want as a URL, JSON, a shell or markup may spell it, once
// or twice over. It says how many bytes of text that takes, and for how many of want they stand.
func spelled(text, want string, base64 bool) (read, matched int) {
	c := want[0]
	if isAlnum(c) {
		return 0, 0
	}
	switch text[0] {
	case '%':
		if read = percentEncoded(text, want); read > 0 {
			return read, 1
		}
	case '\\':
		return escaped(text, want)
	case '\'', '&':
		for _, s := range spellings {
			if s.of == c && strings.HasPrefix(text, s.text) && !strings.HasPrefix(want, s.text) {
				return len(s.text), 1
			}
		}
	}
	urlSafe := base64 && (c == '+' && text[0] == '-' || c == '/' && text[0] == '_')
	if text[0] == c || c == ' ' && text[0] == '+' || urlSafe {
		return 1, 1
	}
	return 0, 0
}

var spellings = [...]struct {
	of   byte
	text string
}{
	{'\'', `'\''`}, {'\'', `'"'"'`}, {'\'', "&#39;"}, {'\'', "&#x27;"}, {'\'', "&apos;"},
	{'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}, {'"', "&quot;"}, {'"', "&#34;"},
}

func percentEncoded(text, want string) int {
	if strings.HasPrefix(want, "%25") && !strings.HasPrefix(text, "%2525") {
		return 0 // the value itself looks encoded
	}
	for _, prefix := range [...]string{"%", "%25"} {
		if digits, ok := strings.CutPrefix(text, prefix); ok && hex(digits, 2) == rune(want[0]) {
			return len(prefix) + 2
		}
	}
	return 0
}

// escaped reads text that starts with a backslash.
func escaped(text, want string) (read, matched int) {
	const deepest = 16
	slashes := func(s string) int { s = s[:min(len(s), deepest)]; return len(s) - len(strings.TrimLeft(s, `\`)) }
	n := slashes(text)
	if want[0] == '\\' {
		return n, min(n, slashes(want))
	}
	rest := text[n:]
	r, size := utf8.DecodeRuneInString(want)
	switch {
	case rest == "":
	case rest[0] == want[0], rest[0] == 'n' && r == '\n', rest[0] == 'r' && r == '\r', rest[0] == 't' && r == '\t':
		return n + 1, 1
	case rest[0] == 'x' && hex(rest[1:], 2) == rune(want[0]):
		return n + len("x00"), 1
	case rest[0] == 'u' && hex(rest[1:], 4) == r:
		return n + len("u0000"), size
	case rest[0] == 'u' && len(rest) >= n+2*len("u0000") && utf16.DecodeRune(hex(rest[1:], 4), hex(rest[n+6:], 4)) == r:
		return 2 * (n + len("u0000")), size
	}
	return 0, 0
}

// hex reads a number of so many digits, or gives -1.
func hex(text string, digits int) rune {
	if len(text) < digits || strings.Trim(text[:digits], "0123456789abcdefABCDEF") != "" {
		return -1
	}
	n, err := strconv.ParseUint(text[:digits], 16, 16)
	if err != nil {
		return -1
	}
	return rune(n)
}

// noise measures what may stand within a value without being part of it: a colour code, as grep
// puts around a match, and in base64 the end of a line with the next one's indentation.
func noise(text string, base64 bool) int {
	const longest = 24
	text = text[:min(len(text), longest)]
	if code, ok := strings.CutPrefix(text, "\x1b["); ok {
		if rest := strings.TrimLeft(code, "0123456789;"); rest != "" && (rest[0] == 'm' || rest[0] == 'K') {
			return len(text) - len(rest) + 1
		}
	}
	if !base64 {
		return 0
	}
	for _, lineEnd := range [...]string{"\n", "\r\n", `\n`, `\r\n`} {
		if rest, ok := strings.CutPrefix(text, lineEnd); ok {
			return len(text) - len(strings.TrimLeft(rest, " "))
		}
	}
	return 0
}
