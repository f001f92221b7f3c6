package probe

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/belay-hooks/belay/internal/host/setup"
)

// dialect is how a host treats its hook settings and a hook's answer. It is written from the
// host's side, and shares nothing with the adapter whose replies it judges.
type dialect struct {
	// discards says why the host would not use a file that parses.
	discards func(*view, *setup.File) string
	brittle  bool // a file that it cannot use stops the host
	// readsProject reports whether the project's files count.
	readsProject func(*view) bool
	// skips says why the host would not run an entry.
	skips func(*view, entry) *flaw
	// distrusts says what follows if the host does not trust the project yet. It may be nil.
	distrusts func(*view) string
	async     bool // it knows the async key

	tools   []string // those that a matcher must select
	matches func(pattern, tool string) bool

	interpreter string // of an entry's command; empty if the host splits it into words itself
	projectVars []string
	write       func(path string) toolCall
	shell       func(command string) toolCall
	// refuses reads a hook's answer. failsClosed is the entry's switch.
	refuses func(r result, failsClosed bool) bool
}

func dialectOf(h *setup.Host) dialect {
	switch h {
	case setup.Claude:
		return claude()
	case setup.Codex:
		return codex()
	case setup.Gemini:
		return gemini()
	case setup.KimiCLI:
		return kimi("Shell", "WriteFile", "StrReplaceFile", "ReadFile")
	case setup.KimiCode:
		return kimi("Bash", "Write", "Edit", "Read")
	}
	return hermes()
}

func always(*view) bool { return true }

type toolCall struct {
	name  string
	input map[string]string
}

func writeCall(tool, pathField string) func(string) toolCall {
	return func(path string) toolCall {
		return toolCall{tool, map[string]string{pathField: path, "content": "probe\n"}}
	}
}

func shellCall(tool string) func(string) toolCall {
	return func(command string) toolCall { return toolCall{tool, map[string]string{"command": command}} }
}

// payload is a call as the host would send it to a hook.
func (t *trial) payload(call toolCall, name string) []byte {
	id := "elp-" + t.id + "-" + name
	event := map[string]any{
		"hook_event_name": t.Host.PreTool(), "session_id": "liveness-probe-" + t.id, "cwd": t.Machine.Project,
		"tool_name": call.name, "tool_input": call.input,
	}
	switch t.Host {
	case setup.Claude, setup.Codex:
		event["tool_use_id"], event["permission_mode"] = id, "default"
	case setup.Gemini:
		event["timestamp"] = time.Now().UTC()
	case setup.KimiCode:
		event["tool_call_id"], event["client_type"] = id, "kimi_code_cli"
	case setup.KimiCLI:
		event["tool_call_id"] = id
	case setup.Hermes:
		event["extra"] = map[string]string{"tool_call_id": id}
	}
	data, _ := json.Marshal(event)
	return append(data, '\n')
}

// reply is the JSON that a hook may print, with the keys of every host.
type reply struct {
	Decision string `json:"decision"`
	Action   string `json:"action"`
	Specific struct {
		Event      string `json:"hookEventName"`
		Permission string `json:"permissionDecision"`
	} `json:"hookSpecificOutput"`
}

func parseReply(text string) (r reply, ok bool) {
	err := json.Unmarshal([]byte(text), &r)
	return r, err == nil
}

// projectAndAbove lists the project's folder and those above it.
func (v *view) projectAndAbove() []string {
	dirs := []string{v.Machine.Project}
	for dir := dirs[0]; filepath.Dir(dir) != dir; dir = filepath.Dir(dir) {
		dirs = append(dirs, filepath.Dir(dir))
	}
	return dirs
}

func hasText(s string) bool { return strings.TrimSpace(s) != "" }

func oneOf(value any, allowed ...any) bool {
	return slices.Contains(allowed, value)
}
