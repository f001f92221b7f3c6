// Adapter is a complete hook program for a framework that Belay does not know.
package main

import (
	"encoding/json"

	"github.com/belay-hooks/belay/adapter"
	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/hook"
)

type acme struct{}

func (acme) Framework() string           { return "acme" }
func (acme) Label() string               { return "acme-adapter.v1" }
func (acme) Blocking(native string) bool { return native == "before_run" }

func (acme) Normalize(native []byte) (event.Call, bool) {
	var in struct{ Hook, Session, Project, Command string }
	if err := json.Unmarshal(native, &in); err != nil {
		return event.Call{Fault: err.Error()}, true
	}
	call := event.Call{Native: in.Hook, Session: in.Session, Cwd: in.Project, Workspace: in.Project}
	call.Tool = event.Tool{Kind: event.Shell, Name: "run", Command: in.Command}
	switch in.Hook {
	case "before_run":
		call.Type = event.PreAction
	case "after_run":
		call.Type = event.PostAction
	}
	return call, call.Type != ""
}

func (acme) Reply(_ event.Call, v event.Verdict) adapter.Reply {
	if v.Decision.Holds() {
		return adapter.Reply{Stderr: adapter.Message(v) + "\n", Exit: 2}
	}
	return adapter.Reply{}
}

func main() { hook.Pretool(acme{}) }
