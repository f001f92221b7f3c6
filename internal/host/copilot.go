package host

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/belay-hooks/belay/internal/host/transcript"
)

// Copilot is GitHub Copilot CLI.
var Copilot = Facts{
	Name: "copilot-cli", Alias: "copilot", Title: "Copilot CLI", Programs: []string{"copilot"},
	Dir: ".copilot", DirVar: "COPILOT_HOME", ProjectVars: []string{"COPILOT_PROJECT_DIR", "CLAUDE_PROJECT_DIR"},
	UserFiles:    []string{"hooks/belay.json", "settings.json"},
	ProjectFiles: []string{".github/hooks/belay.json", ".github/copilot/settings.json", ".github/copilot/settings.local.json"},
	ManagedFiles: BySystem{
		Linux:   []string{"/etc/github-copilot/policy.d/belay.json"},
		Darwin:  []string{"/etc/github-copilot/policy.d/belay.json"},
		Windows: []string{`C:\ProgramData\GitHub\Copilot\policy.d\belay.json`},
	},
	OwnFile:  true,
	Borrows:  Borrowing{&Claude, []Scope{Project}},
	Gates:    []string{"config.json"},
	Logins:   []string{"config.json", "mcp-oauth-config/*"},
	Notes:    []string{"session-state/*/plan.md", "session-state/*/files/*"},
	Settings: Settings{Comments: true, AnyCase: true, OffIfTrue: []string{"disableAllHooks"}, OffIfHashed: []string{"disabledHooks"}},
	Switches: Switches{Flags: []string{"--config-dir"}},
	Extensions: Extensions{
		Files: []string{"*/.github/hooks/*.json", "*/.copilot/hooks/*.json"}, Rivals: []string{`"pretooluse"`},
	},
	Transcript: transcript.Format{
		Folders: []string{"session-state"}, Parse: parseCopilot, Requests: copilotRequests,
	},
}

type copilotLine struct {
	Type      string `json:"type"`
	ID        string `json:"id"`
	Timestamp string `json:"timestamp"`
	Agent     string `json:"agentId"` // a sub-agent writes to its parent's transcript
	Data      struct {
		Session string `json:"sessionId"`
		Context struct {
			Cwd string `json:"cwd"`
		} `json:"context"`
		Model    string `json:"model"`
		Requests []struct {
			ID        string          `json:"toolCallId"`
			Name      string          `json:"name"`
			Arguments json.RawMessage `json:"arguments"`
		} `json:"toolRequests"`
		Answers string `json:"toolCallId"`
		Success bool   `json:"success"`
		Usage   struct {
			Model      string `json:"model"`
			Input      int64  `json:"inputTokens"` // the cached ones included
			CacheRead  int64  `json:"cacheReadTokens"`
			CacheWrite int64  `json:"cacheWriteTokens"`
			Output     int64  `json:"outputTokens"`
		} `json:"usage"`
	} `json:"data"`
}

func parseCopilot(line []byte, _ *transcript.Position) transcript.Row {
	var l copilotLine
	worthDecoding := transcript.Holds(line, `"user.message"`, `"assistant.message"`, `"session.usage_record"`, `"tool.execution_complete"`)
	if !worthDecoding || !transcript.Decode(line, &l) {
		return transcript.Row{}
	}
	r, d := transcript.Row{Time: l.Timestamp}, l.Data
	switch l.Type {
	case "user.message":
		r.Prompt = l.Agent == ""
	case "session.usage_record":
		u := d.Usage
		r.Message, r.Usage = l.ID, transcript.NewUsage(u.Model, u.Input-u.CacheRead-u.CacheWrite, u.CacheWrite, u.CacheRead, u.Output)
	case "assistant.message":
		r.Open = len(d.Requests) > 0 || l.Agent != ""
		r.End = !r.Open
		for _, c := range d.Requests {
			r.Calls = append(r.Calls, transcript.Call{ID: c.ID, Name: c.Name, Model: d.Model, Acts: copilotActs(c.Name)})
		}
	case "tool.execution_complete": // a command that fails counts as a success
		r.Calls = []transcript.Call{{ID: d.Answers, Failed: !d.Success, Stopped: !d.Success}}
	}
	return r
}

func copilotActs(tool string) bool {
	switch tool {
	case "bash", "powershell", "create", "edit", "apply_patch", "task":
		return true
	}
	return strings.Contains(tool, "-")
}

func copilotRequests(line []byte, h *transcript.History) (requests []transcript.Request) {
	var l copilotLine
	if !transcript.Holds(line, `"toolRequests"`, `"session.start"`, `"session.resume"`) || !transcript.Decode(line, &l) {
		return nil
	}
	switch d := l.Data; l.Type {
	case "session.start", "session.resume":
		h.Session, h.Workspace = cmp.Or(d.Session, h.Session), cmp.Or(d.Context.Cwd, h.Workspace)
		h.Cwd = h.Workspace
	case "assistant.message":
		for _, c := range d.Requests {
			requests = append(requests, transcript.Request{ID: c.ID, Tool: c.Name, Input: c.Arguments, Agent: l.Agent, Timestamp: l.Timestamp})
		}
	}
	return requests
}
