package dialect

import (
	"strconv"
	"strings"

	"github.com/belay-hooks/belay/event"
)

// Afterword is what Belay has to say once a tool has run. The zero value is silence.
type Afterword struct {
	// Replace, when set, turns each text of the result into what the model may read.
	Replace func(text string) string
	// ToModel and ToUser are notices, each one or more whole lines with no final line break.
	ToModel, ToUser []string
}

// Silent reports whether there is nothing to say.
func (a Afterword) Silent() bool { return a.Replace == nil && len(a.ToModel)+len(a.ToUser) == 0 }

// Model is the text for the model.
func (a Afterword) Model() string { return strings.Join(a.ToModel, "\n") }

// User is the text for the user.
func (a Afterword) User() string { return strings.Join(a.ToUser, "\n") }

// Result is the whole of what the model reads in place of a result, on a host that takes plain text.
func (a Afterword) Result(call event.Call) string {
	text := a.Replace(call.Result.Output)
	// The host's own line with the status may be lost with the original.
	if code := call.Result.ExitCode; code != nil && *code != 0 && !strings.Contains(text, "\nExit Code: ") {
		text += "\nExit Code: " + strconv.Itoa(*code)
	}
	if len(a.ToModel) > 0 {
		text += "\n\n" + a.Model()
	}
	return text
}
