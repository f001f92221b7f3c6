package setup

import (
	_ "embed"
	"slices"
	"strings"
	"time"

	"github.com/belay-hooks/belay/internal/base/fields"
	"github.com/belay-hooks/belay/internal/host"
	"github.com/belay-hooks/belay/internal/host/edit"
)

//go:embed opencode.js
var openCodePlugin string

// openCode has no hooks, so the entries are the plugin's, which runs them. Their events bear the
// names of version 1, but for session.start, which is the plugin's own.
var openCode = &Host{
	Facts: &host.OpenCode, Format: edit.JSON{}, plugin: openCodePlugin, layout: byEvent, ExecForm: true,
	Wiring: slices.Concat(
		wire(Pretool, "tool.execute.before"),
		wire(Probe, "session.start"),
		wire(Posttool, "tool.execute.after", "chat.message", "message.updated", "session.start"),
		wire(Stop, "session.idle"),
	),
	AlwaysFailsClosed: true, Unit: time.Second,
	Conduct: Conduct{
		Discards: changedPlugin, Skips: openCodeSkips, Overflows: true,
		Tools: []string{"bash", "shell", "write", "edit", "read"}, Matches: func(string, string) bool { return true },
		Write: writeCall("write", "filePath"), Shell: shellCall("bash"), Payload: openCodePayload, Refuses: openCodeRefuses,
	},
}

// openCodePayload is what the plugin sends from version 1, where the arguments move once the tool has run.
func openCodePayload(t Trial) []byte {
	type argument struct {
		Tool    string            `json:"tool,omitempty"`
		Session string            `json:"sessionID,omitempty"`
		ID      string            `json:"callID,omitempty"`
		Args    map[string]string `json:"args,omitempty"`
		Output  string            `json:"output,omitempty"`
	}
	input, output := argument{Tool: t.Name, Session: t.Session, ID: t.ID}, argument{Args: t.Input}
	if t.Output != "" {
		input.Args, output = t.Input, argument{Output: t.Output}
	}
	return fields.Encode(struct {
		Hook      string   `json:"hook"`
		Input     argument `json:"input"`
		Output    argument `json:"output"`
		Directory string   `json:"directory"`
	}{t.Event, input, output, t.Cwd})
}

func openCodeRefuses(a Answer, _ bool) bool {
	_, isJSON := parseReply(a.Stdout)
	return !a.exited(0) || hasText(a.Stdout) && !isJSON
}

func openCodeSkips(v *View, e Entry) *Flaw {
	isSet := func(name string) bool { return oneOf(strings.ToLower(v.Machine.Getenv(name)), "1", "true") }
	switch {
	case isSet("OPENCODE_PURE"):
		return switchedOff("OPENCODE_PURE", "the environment")
	case isSet("OPENCODE_DISABLE_PROJECT_CONFIG") && e.Scope == Project:
		return switchedOff("OPENCODE_DISABLE_PROJECT_CONFIG", "the environment")
	}
	flaw := v.Host.switchIn(v.Host.Files(v.Machine, User))
	m := v.Machine
	v.inProjectOrAbove(func(dir string) bool {
		if m.Project = dir; flaw == nil {
			flaw = v.Host.switchIn(v.Host.Files(m, Project))
		}
		return flaw != nil
	})
	return flaw
}
