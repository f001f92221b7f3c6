package fields

import (
	"bytes"
	"encoding/json"
	"strings"
	"unicode/utf8"
)

// members splits an object that is known to be valid JSON. The library would check and copy the
// text again at each level, and a call may hold megabytes of it.
func members(object []byte) map[string]json.RawMessage {
	found := map[string]json.RawMessage{}
	depth, start, name := 0, 1, ""
	for at := 0; at < len(object); at++ {
		switch c := object[at]; {
		case c == '"':
			at = ClosingQuote(object, at)
		case c == '{' || c == '[':
			depth++
		case depth > 1:
			if c == '}' || c == ']' {
				depth--
			}
		case c == ':':
			name, start = Unquote(bytes.TrimSpace(object[start:at])), at+1
		case c == ',' || c == '}':
			if value := bytes.TrimSpace(object[start:at]); len(value) > 0 {
				found[name] = value[:len(value):len(value)]
			}
			start = at + 1
		}
	}
	return found
}

// ClosingQuote finds the end of a string in valid JSON.
func ClosingQuote(valid []byte, opening int) int {
	for at := opening + 1; ; at++ {
		at += bytes.IndexByte(valid[at:], '"')
		backslashes := at - opening - len(bytes.TrimRight(valid[opening:at], `\`))
		if backslashes%2 == 0 {
			return at
		}
	}
}

// Unquote gives the text of a valid JSON string. The usual one is spared the library's decoder,
// which would check it again and costs a hook more to load than to run.
func Unquote(valid []byte) string {
	const escapes, meanings = `"\/bfnrt`, "\"\\/\b\f\n\r\t"
	rest := valid[1 : len(valid)-1]
	var text strings.Builder
	text.Grow(len(rest))
	for usual := utf8.Valid(rest); usual; {
		before, after, escaped := bytes.Cut(rest, []byte{'\\'})
		if text.Write(before); !escaped {
			return text.String()
		}
		i := strings.IndexByte(escapes, after[0])
		if usual = i >= 0; usual {
			text.WriteByte(meanings[i])
			rest = after[1:]
		}
	}
	var decoded string
	_ = json.Unmarshal(valid, &decoded) // it is valid
	return decoded
}
