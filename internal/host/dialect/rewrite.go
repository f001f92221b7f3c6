package dialect

import (
	"encoding/json"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/base/fields"
)

// Rewritten applies a change to a tool's input, whose command is in the field of that name.
func Rewritten(old json.RawMessage, change event.Rewrite, command string, merge bool) (json.RawMessage, bool) {
	input := fields.Parse(old).All()
	switch {
	case len(change.Input) > 0:
		given := fields.Parse(change.Input)
		if given.Err() != nil {
			return nil, false
		}
		if !merge {
			clear(input)
		}
		for name, value := range given.All() {
			input[name] = value
		}
	case change.Command == "":
		return nil, false
	}
	if change.Command != "" {
		if input[command] == nil {
			return nil, false
		}
		input[command] = fields.Encode(change.Command)
	}
	return fields.JSON(input), true
}

// Unrewritable refuses a call that may run only in a form that its host cannot give it.
func Unrewritable(v event.Verdict) event.Verdict {
	v.Decision, v.Rewrite = event.Deny, nil
	v.Reason = "the guard allows this call only with other input, which this host cannot put in its place"
	return v
}
