package wire

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/base/secrets"
)

// Decode reads any JSON value with its numbers as written. What is not JSON gives nil.
func Decode(raw []byte) (value any) {
	dec := json.NewDecoder(bytes.NewReader(raw))
	dec.UseNumber()
	if dec.Decode(&value) != nil {
		return nil
	}
	return value
}

// MaskStrings masks the secrets in every string of a decoded JSON value, in place.
func MaskStrings(value any) any {
	switch v := value.(type) {
	case string:
		return secrets.Mask(v)
	case []any:
		for i := range v {
			v[i] = MaskStrings(v[i])
		}
	case map[string]any:
		for key, item := range v {
			v[key] = maskMember(key, item)
		}
	}
	return value
}

// maskMember shows the scanner the member's name too, since a password is known by that alone.
func maskMember(name string, value any) any {
	text, ok := value.(string)
	if !ok {
		return MaskStrings(value)
	}
	if masked := secrets.Mask(name + "=" + text); len(masked) > len(name) && masked[:len(name)+1] == name+"=" {
		return masked[len(name)+1:]
	}
	return secrets.Mask(text)
}

// MaskStart masks text of which at most limit bytes will be kept. It takes in enough beyond them
// to know a secret that straddles the cut, and drops the rest unread.
func MaskStart(text string, limit int) string {
	const longestSecret = 16 << 10
	return secrets.Mask(text[:min(len(text), limit+longestSecret)])
}

// NewText is the text that a tool brings: its content, or else what its edits put in.
func NewText(tool event.Tool) string {
	if tool.Content != "" {
		return tool.Content
	}
	var parts []string
	for _, edit := range tool.Edits {
		parts = append(parts, edit.New)
	}
	return strings.Join(parts, "\n")
}
