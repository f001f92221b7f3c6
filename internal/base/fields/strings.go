package fields

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"math/bits"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// A tool's result is one string of up to many megabytes. The library reads it a byte at a time,
// three times over, which would take ten times as long as the search for secrets in it.

// isValid is [json.Valid].
func isValid(data []byte) bool {
	const small = 4 << 10
	if len(data) < small {
		return json.Valid(data)
	}
	return isValidWithLongStrings(data)
}

// isValidWithLongStrings checks the strings itself, and has the library check all around them.
func isValidWithLongStrings(data []byte) bool {
	var outline []byte
	for {
		before, rest, found := bytes.Cut(data, []byte{'"'})
		if outline = append(outline, before...); !found {
			return json.Valid(outline)
		}
		end := checkedEnd(rest)
		if end < 0 {
			return false
		}
		outline, data = append(outline, `""`...), rest[end+1:]
	}
}

// checkedEnd finds the quote that ends a well-formed string, or gives -1.
func checkedEnd(text []byte) int {
	for at := plainEnd(text, 0); at < len(text); at = plainEnd(text, at) {
		switch c := text[at]; {
		case c == '"':
			return at
		case c != '\\' || at+1 == len(text):
			return -1
		case meanings[text[at+1]] != 0:
			at += len(`\n`)
		case codeUnit(text[at:]) >= 0:
			at += unitSize
		default:
			return -1
		}
	}
	return -1
}

// plainEnd finds the next quote, backslash or control character, eight bytes at a time.
func plainEnd(text []byte, at int) int {
	const each, tops = 0x0101010101010101, 0x8080808080808080
	for ; at+8 <= len(text); at += 8 {
		w := binary.LittleEndian.Uint64(text[at:])
		// A subtraction borrows, and so sets the top bit, first in the first byte that is one of them.
		if found := ((w - ' '*each) | ((w ^ '"'*each) - each) | ((w ^ '\\'*each) - each)) &^ w & tops; found != 0 {
			return at + bits.TrailingZeros64(found)/8
		}
	}
	for at < len(text) && text[at] >= ' ' && text[at] != '"' && text[at] != '\\' {
		at++
	}
	return at
}

// meanings has the character that each short escape stands for.
var meanings = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

const unitSize = len(`\u0000`)

// codeUnit reads an escape such as \u00e9, or gives -1.
func codeUnit(text []byte) rune {
	if len(text) < unitSize || text[0] != '\\' || text[1] != 'u' {
		return -1
	}
	var unit [2]byte
	if _, err := hex.Decode(unit[:], text[2:unitSize]); err != nil {
		return -1
	}
	return rune(unit[0])<<8 | rune(unit[1])
}

// character reads the first character within a valid string. What is no text reads as U+FFFD.
func character(text []byte) (r rune, size int) {
	switch {
	case text[0] != '\\':
		return utf8.DecodeRune(text)
	case text[1] != 'u':
		return rune(meanings[text[1]]), len(`\n`)
	}
	if r = codeUnit(text); !utf16.IsSurrogate(r) {
		return r, unitSize
	}
	if r = utf16.DecodeRune(r, codeUnit(text[unitSize:])); r == utf8.RuneError {
		return r, unitSize
	}
	return r, 2 * unitSize
}

// ClosingQuote finds the end of a string in valid JSON.
func ClosingQuote(valid []byte, opening int) int {
	for at := opening + 1; ; at++ {
		at += bytes.IndexByte(valid[at:], '"')
		escaped := false
		for before := at - 1; valid[before] == '\\'; before-- {
			escaped = !escaped
		}
		if !escaped {
			return at
		}
	}
}

// Unquote gives the text of a valid JSON string.
func Unquote(valid []byte) string {
	inner := valid[1 : len(valid)-1]
	var text strings.Builder
	text.Grow(len(inner))
	for at := 0; at < len(inner); {
		end := plainEnd(inner, at)
		if text.Write(inner[at:end]); end == len(inner) {
			break
		}
		if inner[end] == '\\' && inner[end+1] != 'u' {
			text.WriteByte(meanings[inner[end+1]])
			at = end + len(`\n`)
			continue
		}
		r, size := character(inner[end:])
		text.WriteRune(r)
		at = end + size
	}
	if !utf8.ValidString(text.String()) {
		return strings.Map(func(r rune) rune { return r }, text.String()) // U+FFFD for each stray byte
	}
	return text.String()
}

// Requote encodes text, which was made from the valid string old. Stray bytes and halves of
// surrogate pairs, which [Unquote] gave as U+FFFD, are put back if they are all still there.
func Requote(old []byte, text string) json.RawMessage {
	quoted, unknown := JSON(text), []byte(string(utf8.RuneError))
	count := bytes.Count(quoted, unknown)
	if count == 0 {
		return quoted
	}
	restored, rest := make([]byte, 0, len(quoted)), []byte(quoted)
	for inner := old[1 : len(old)-1]; len(inner) > 0 && count >= 0; {
		r, size := character(inner)
		if r == utf8.RuneError {
			before, after, _ := bytes.Cut(rest, unknown)
			restored, rest, count = append(append(restored, before...), inner[:size]...), after, count-1
		}
		inner = inner[size:]
	}
	if count != 0 {
		return quoted
	}
	return append(restored, rest...)
}
