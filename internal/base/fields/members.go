package fields

import (
	"bytes"
	"encoding/json"
)

func (l longStrings) members(object []byte) map[string]json.RawMessage {
	found := map[string]json.RawMessage{}
	l.split(object, func(name, value []byte) { found[Unquote(name)] = value })
	return found
}

// split visits the members of an object, or the items of a list, that is known to be valid JSON.
// The library would check and copy the text again at each level, and a call may hold megabytes of it.
func (l longStrings) split(valid []byte, visit func(name, value []byte)) {
	var name []byte
	depth, start := 0, 1
	for at := 0; at < len(valid); at++ {
		switch c := valid[at]; {
		case c == '"' && l[&valid[at]].last > 0:
			at += l[&valid[at]].last
		case c == '"':
			at = ClosingQuote(valid, at)
		case c == '{' || c == '[':
			depth++
		case depth > 1:
			if c == '}' || c == ']' {
				depth--
			}
		case c == ':':
			name, start = bytes.TrimSpace(valid[start:at]), at+1
		case c == ',' || c == '}' || c == ']':
			if value := bytes.TrimSpace(valid[start:at]); len(value) > 0 {
				visit(name, value[:len(value):len(value)])
			}
			start = at + 1
		}
	}
}
