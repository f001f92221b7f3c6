package setup

import (
	"slices"
	"time"

	"github.com/belay-hooks/belay/internal/base/fields"
	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/host"
	"github.com/belay-hooks/belay/internal/host/edit"
)

var copilot = &Host{
	Facts: &host.Copilot, Format: edit.JSON{}, layout: byEvent, ExecForm: true, typed: true,
	Header:      edit.Table{{Key: "version", Value: 1}},
	commandKeys: []string{"exec", "bash", "command"}, timeoutKeys: []string{"timeoutSec", "timeout"},
	lineKeys: map[shell]string{posixShell: "bash", powerShell: "powershell"}, windowsShell: powerShell,
	Wiring: slices.Concat(
		wire(Pretool, "preToolUse"),
		[]Wire{{Event: "preToolUse", Program: Posttool, Backstop: true}},
		wire(Probe, "sessionStart"),
		wire(Posttool, "postToolUse", "postToolUseFailure", "userPromptSubmitted"),
		wire(Posttool, "sessionStart", "sessionEnd", "subagentStart", "subagentStop"),
		wire(Stop, "agentStop"),
	),
	Unit: time.Second, DefaultTimeout: 30 * time.Second,
	Conduct: Conduct{
		Discards: copilotDiscards, Skips: copilotSkips, Distrusts: copilotDistrusts,
		Tools:       []string{"bash", "create", "edit", "apply_patch", "view", "server-tool"},
		Matches:     func(pattern, tool string) bool { return searches("^(?:"+pattern+")$", tool) },
		Interpreter: "bash", Write: copilotWrite, Shell: shellCall("bash"), Payload: copilotPayload, Refuses: copilotRefuses,
	},
}

func copilotWrite(path string) ToolCall {
	return ToolCall{"create", map[string]string{"path": path, "file_text": "probe\n"}}
}

func copilotPayload(t Trial) []byte {
	return fields.Encode(struct {
		Session   string            `json:"sessionId"`
		Timestamp int64             `json:"timestamp"`
		Cwd       string            `json:"cwd"`
		Tool      string            `json:"toolName"`
		Args      map[string]string `json:"toolArgs"`
		Result    map[string]string `json:"toolResult,omitempty"`
	}{t.Session, time.Now().UnixMilli(), t.Cwd, t.Name, t.Input, t.outputAs("textResultForLlm")})
}

func copilotRefuses(a Answer, _ bool) bool {
	if !a.exited(0) {
		return !a.Late
	}
	return oneOf(fields.Parse([]byte(a.Stdout)).String("permissionDecision"), "deny", "ask")
}

func copilotDiscards(_ *View, f *File) string {
	switch {
	case len(files.TrimBOM(f.Content)) < len(f.Content):
		return "it starts with a byte order mark (BOM), which makes the host skip it"
	case f.HasComments():
		return "it has comments, which make the host skip it"
	}
	return ""
}

func copilotSkips(v *View, e Entry) *Flaw {
	if e.Matcher == "" {
		return entryFlaw(e, "has an empty matcher, which matches nothing")
	}
	if e.Scope == Managed {
		return nil
	}
	h, m := v.Host, v.Machine
	return h.switchIn(slices.Concat(h.Files(m, User), h.Files(m, Project), h.Borrows.From.Files(m, Project)))
}

// copilotDistrusts matters only to a project's entries, as the user's run in any folder.
func copilotDistrusts(v *View) string {
	if slices.ContainsFunc(v.Live, func(e Entry) bool { return e.Scope != Project }) || v.Machine.Getenv("COPILOT_ALLOW_ALL") == "true" {
		return ""
	}
	if state, err := v.Host.Open(v.Host.Folder(v.Machine) + "/config.json"); err == nil {
		for _, key := range []string{"trustedFolders", "trusted_folders"} {
			trusted, _ := state.Get(key).([]any)
			if v.inProjectOrAbove(func(dir string) bool { return slices.Contains(trusted, any(dir)) }) {
				return ""
			}
		}
	}
	return "until you trust it there, a project's hooks do not run"
}
