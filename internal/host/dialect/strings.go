package dialect

import (
	"bytes"
	"encoding/json"

	"github.com/belay-hooks/belay/internal/base/fields"
)

// ReplaceStrings gives valid JSON with each string passed through replace. All else, and every
// string that replace leaves as it is, keeps its bytes.
func ReplaceStrings(valid json.RawMessage, replace func(string) string) json.RawMessage {
	var out []byte
	for {
		start := bytes.IndexByte(valid, '"')
		if start < 0 {
			return append(out, valid...)
		}
		end := start + quotedLength(valid[start:])
		quoted := valid[start:end]
		var text string
		if json.Unmarshal(quoted, &text) == nil {
			if replaced := replace(text); replaced != text {
				quoted = bytes.TrimSpace(fields.Encode(replaced))
			}
		}
		out = append(append(out, valid[:start]...), quoted...)
		valid = valid[end:]
	}
}

// quotedLength is the length of the JSON string that data starts with, quotes included.
func quotedLength(data []byte) int {
	for i := 1; i < len(data); i++ {
		switch data[i] {
		case '\\':
			i++
		case '"':
			return i + 1
		}
	}
	return len(data)
}
