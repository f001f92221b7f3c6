package adapter

import (
	"encoding/json"
	"fmt"

	"github.com/belay-hooks/belay/internal/base/fields"
)

// heading is what any event says of itself.
type heading struct{ event, session, transcript, cwd string }

// toolUse is the tool that an event is about.
type toolUse struct {
	name  string
	input fields.Object
	raw   json.RawMessage
}

func (h *builtin) readHeading(in fields.Object) heading {
	if h.heading != nil {
		return h.heading(in)
	}
	return heading{in.String("hook_event_name"), in.String("session_id"), in.String("transcript_path"), in.String("cwd")}
}

func (h *builtin) readUse(in fields.Object, native string) toolUse {
	if h.use != nil {
		return h.use(in, native)
	}
	return objectUse(toolName(in, "tool_name"), in, "tool_input")
}

func toolName(in fields.Object, field string) string {
	name := in.Need(field)
	if name == "" {
		in.Fail(fmt.Errorf("%s is empty", field))
	}
	return name
}

func objectUse(name string, in fields.Object, field string) toolUse {
	return toolUse{name, in.Object(field), in.Raw(field)}
}

// freeText is the field in which [looseUse] shows an input that is plain text.
const freeText = "input"

// looseUse is [objectUse] for a host that may send the input as a string, which holds either the
// object's JSON or the whole input of a tool that takes plain text.
func looseUse(name string, in fields.Object, field string) toolUse {
	if !in.IsString(field) {
		return objectUse(name, in, field)
	}
	text := json.RawMessage(in.String(field))
	if input := fields.Parse(text); input.Err() == nil && json.Valid(text) {
		return toolUse{name, input, text}
	}
	return toolUse{name, fields.Parse(only(freeText, in.Raw(field))), in.Raw(field)}
}

// only makes an object of one field.
func only(name string, value json.RawMessage) json.RawMessage {
	return fields.JSON(map[string]json.RawMessage{name: value})
}

// either reads the first of these strings that is present.
func either(in fields.Object, names ...string) string { return in.String(in.First(names...)) }
