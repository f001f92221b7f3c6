// Package outgoing readies the parts of a call that both clients send.
package outgoing

import (
	"strings"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/base/wire"
)

// JSON decodes a value, with hide applied to every string in it. What is not JSON gives nil.
func JSON(raw []byte, hide func(string) string) any { return hideIn(wire.Decode(raw), hide) }

func hideIn(value any, hide func(string) string) any {
	switch v := value.(type) {
	case string:
		return hide(v)
	case []any:
		for i := range v {
			v[i] = hideIn(v[i], hide)
		}
	case map[string]any:
		for key, item := range v {
			v[key] = hideMember(key, item, hide)
		}
	}
	return value
}

// hideMember shows the scanner the member's name too, since a password is known by that alone.
func hideMember(name string, value any, hide func(string) string) any {
	text, ok := value.(string)
	if !ok {
		return hideIn(value, hide)
	}
	if hidden, kept := strings.CutPrefix(hide(name+"="+text), name+"="); kept {
		return hidden
	}
	return hide(text)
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
