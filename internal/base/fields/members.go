package fields

import (
	"bytes"
	"encoding/json"
)

// members splits an object that is known to be valid JSON. The library would check and copy the
// text again at each level, and a call may hold megabytes of it.
func members(object []byte) map[string]json.RawMessage {
	found := map[string]json.RawMessage{}
	depth, start, name := 0, 1, ""
	for at := 0; at < len(object); at++ {
		switch c := object[at]; {
		case c == '"':
			at = closingQuote(object, at)
		case c == '{' || c == '[':
			depth++
		case depth > 1:
			if c == '}' || c == ']' {
				depth--
			}
		case c == ':':
			_ = json.Unmarshal(object[start:at], &name) // it is a valid string
			start = at + 1
		case c == ',' || c == '}':
			if value := bytes.TrimSpace(object[start:at]); len(value) > 0 {
				found[name] = value[:len(value):len(value)]
			}
			start = at + 1
		}
	}
	return found
}

func closingQuote(text []byte, opening int) int {
	at := opening + 1
	for ; text[at] != '"'; at++ {
		if text[at] == '\\' {
			at++
		}
	}
	return at
}
