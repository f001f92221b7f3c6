package value

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Unescape settles the backslash escapes of printf and echo -e. A NUL separates words wherever it
// is used, and so becomes a line end.
func Unescape(text string) string { return strings.ReplaceAll(unescape(text, false), "\x00", "\n") }

// Unquote settles the backslash escapes of $'...', whose text ends at a NUL.
func Unquote(text string) string {
	text, _, _ = strings.Cut(unescape(text, true), "\x00")
	return text
}

func unescape(text string, quoted bool) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	var b strings.Builder
	for text != "" {
		plain := strings.IndexByte(text, '\\')
		if plain < 0 {
			plain = len(text)
		}
		b.WriteString(text[:plain])
		// Escapes give bytes, and it takes several in a row to make a character such as é.
		var run []byte
		for text = text[plain:]; strings.HasPrefix(text, `\`); {
			run, text = appendEscape(run, text[1:], quoted)
		}
		if slices.Contains(run, markStart) || slices.Contains(run, markStart+1) {
			b.WriteString(Clean(string(run)))
		} else {
			b.Write(run)
		}
	}
	return b.String()
}

// appendEscape adds what the escape at the start of text stands for, and gives the text after it.
func appendEscape(run []byte, text string, quoted bool) ([]byte, string) {
	const letters, meanings = `abeEfnrtv\'"?`, "\a\b\x1b\x1b\f\n\r\t\v\\'\"?"
	if text == "" {
		return append(run, '\\'), ""
	}
	if i := strings.IndexByte(letters, text[0]); i >= 0 {
		return append(run, meanings[i]), text[1:]
	}
	digits, base, most := text[1:], 16, 0
	switch text[0] {
	case 'x':
		most = 2
	case 'u':
		most = 4
	case 'U':
		most = 8
	case 'c':
		if quoted && len(text) > 1 && text[1] < utf8.RuneSelf {
			return append(run, text[1]&0x1f), text[2:]
		}
	default:
		digits, base, most = text, 8, 3
		if !quoted && text[0] == '0' { // echo takes three digits after the zero
			most = 4
		}
	}
	code, rest := leadingNumber(digits, base, most)
	switch {
	case rest == digits:
		return append(run, '\\'), text
	case text[0] == 'u' || text[0] == 'U':
		return utf8.AppendRune(run, rune(code)), rest
	}
	return append(run, byte(code)), rest
}

// leadingNumber reads up to most digits.
func leadingNumber(text string, base, most int) (number uint32, rest string) {
	for ; most > 0 && text != ""; most-- {
		digit, err := strconv.ParseUint(text[:1], base, 8)
		if err != nil {
			break
		}
		number, text = number*uint32(base)+uint32(digit), text[1:]
	}
	return number, text
}
