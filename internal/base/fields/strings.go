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
	"unsafe"
)

// A tool's result is one string of up to many megabytes. The library reads it a byte at a time,
// three times over, which would take ten times as long as the search for secrets in it.

// longStrings are the long strings of one document, by the place of their opening quote.
type longStrings map[*byte]longString

type longString struct {
	text string
	last int // how far after the opening quote the closing one stands
}

// long is the size from which a string is read only once.
const long = 4 << 10

// check is [json.Valid], and also gives the long strings.
func check(data []byte) (longStrings, bool) {
	if len(data) < long {
		return nil, json.Valid(data)
	}
	return checkStrings(data)
}

// checkStrings reads the strings itself, and has the library check all around them.
func checkStrings(data []byte) (longStrings, bool) {
	var outline []byte
	found, room := longStrings{}, make([]byte, len(data))
	for {
		opening := bytes.IndexByte(data, '"')
		if opening < 0 {
			return found, json.Valid(append(outline, data...))
		}
		size, last := decode(room, data[opening:])
		if last < 0 {
			return nil, false
		}
		if size >= long {
			found[&data[opening]], room = longString{asText(room[:size]), last}, room[size:]
		}
		outline, data = append(append(outline, data[:opening]...), `""`...), data[opening+last+1:]
	}
}

// decode writes the text of the string that quoted starts with into room, which must be as long as
// quoted. It gives the text's size and the place of the closing quote, or -1 for a malformed string.
func decode(room, quoted []byte) (size, last int) {
	for at := 1; at < len(quoted); {
		if at+8 <= len(quoted) {
			eight := binary.LittleEndian.Uint64(quoted[at:])
			binary.LittleEndian.PutUint64(room[size:], eight)
			plain := plainBytes(eight)
			if at, size = at+plain, size+plain; plain == 8 {
				continue
			}
		}
		switch c := quoted[at]; {
		case c == '\\' && at+1 < len(quoted) && meanings[quoted[at+1]] != 0:
			room[size] = meanings[quoted[at+1]]
			at, size = at+len(`\n`), size+1
		case c == '"':
			return size, at
		case c != '\\' && c >= ' ':
			room[size] = c
			at, size = at+1, size+1
		case codeUnit(quoted[at:]) >= 0:
			r, read := character(quoted[at:])
			at, size = at+read, size+utf8.EncodeRune(room[size:], r)
		default:
			return size, -1
		}
	}
	return size, -1
}

// plainBytes counts how many of eight bytes come before a quote, a backslash or a control character.
func plainBytes(w uint64) int {
	const each, tops = 0x0101010101010101, 0x8080808080808080
	// A subtraction borrows, and so sets the top bit, first in the first byte that is one of them.
	return bits.TrailingZeros64(((w-' '*each)|((w^'"'*each)-each)|((w^'\\'*each)-each))&^w&tops) / 8
}

// asText takes over decoded bytes, which nothing may change afterwards.
func asText(decoded []byte) string {
	text := unsafe.String(unsafe.SliceData(decoded), len(decoded))
	if !utf8.ValidString(text) {
		return strings.Map(func(r rune) rune { return r }, text) // U+FFFD for each stray byte
	}
	return text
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
	room := make([]byte, len(valid))
	size, _ := decode(room, valid)
	return asText(room[:size])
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
