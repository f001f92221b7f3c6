package dialect

import (
	"os"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/base/fields"
)

// Keep copies those of a host's strings and booleans that are present into the call's Meta.
func Keep(call *event.Call, in fields.Object, names ...string) {
	in = in.Lenient()
	for _, name := range names {
		if string(in.Raw(name)) == "true" {
			SetMeta(call, name, "true")
		} else {
			SetMeta(call, name, in.String(name))
		}
	}
}

// SetMeta adds a value to the call's Meta, unless it is empty.
func SetMeta(call *event.Call, name, value string) {
	if value == "" {
		return
	}
	if call.Meta == nil {
		call.Meta = map[string]string{}
	}
	call.Meta[name] = value
}

// OrWorkingDir falls back on the folder in which the host started this process.
func OrWorkingDir(dir string) string {
	if dir == "" {
		dir, _ = os.Getwd() // empty if the folder is gone
	}
	return dir
}

// SetFault marks the call as faulty if anything in its input could not be read.
func SetFault(call *event.Call, in fields.Object) {
	if err := in.Err(); err != nil {
		call.Fault = err.Error()
	}
}

// SetExit notes how a command ended. Any code but 0 is a failure.
func SetExit(result *event.Result, code int64) {
	result.ExitCode, result.Failed = new(int(code)), result.Failed || code != 0
}
