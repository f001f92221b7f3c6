package transcript

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/belay-hooks/belay/internal/base/files"
)

type codexLine struct {
	Timestamp string `json:"timestamp"`
	Type      string `json:"type"`
	Payload   struct {
		Type    string `json:"type"`
		ID      string `json:"id"`
		Session string `json:"session_id"`
		Thread  string `json:"thread_id"`
		Cwd     string `json:"cwd"`
		Model   string `json:"model"`
		Source  struct {
			Subagent struct {
				Spawn struct {
					Parent string `json:"parent_thread_id"`
				} `json:"thread_spawn"`
			} `json:"subagent"`
		} `json:"source"`

		CallID    string    `json:"call_id"`
		Name      string    `json:"name"`
		Namespace string    `json:"namespace"`
		Arguments string    `json:"arguments"`
		Input     string    `json:"input"`
		Output    head      `json:"output"`
		Item      codexItem `json:"item"`

		Response string      `json:"response_id"`
		Usage    *codexUsage `json:"usage"`
		Info     struct {
			Last  *codexUsage `json:"last_token_usage"`
			Total codexUsage  `json:"total_token_usage"`
		} `json:"info"`
	} `json:"payload"`
}

// codexItem is a call that has run. It is the only trace of one that was made from a script.
type codexItem struct {
	Type      string                 `json:"type"`
	ID        string                 `json:"id"`
	Status    string                 `json:"status"`
	Source    string                 `json:"source"`
	Command   []string               `json:"command"`
	Cwd       string                 `json:"cwd"`
	Changes   map[string]codexChange `json:"changes"`
	Server    string                 `json:"server"`
	Tool      string                 `json:"tool"`
	Arguments json.RawMessage        `json:"arguments"`
}

type codexChange struct {
	Type    string `json:"type"`
	Content string `json:"content"`
	Diff    string `json:"unified_diff"`
	MoveTo  string `json:"move_path"`
}

type codexUsage struct {
	Input      int64 `json:"input_tokens"` // the cached ones included
	CacheRead  int64 `json:"cached_input_tokens"`
	CacheWrite int64 `json:"cache_write_input_tokens"`
	Output     int64 `json:"output_tokens"`
}

func (u *codexUsage) of(model string) *Usage {
	if u == nil {
		return nil
	}
	return newUsage(model, u.Input-u.CacheRead-u.CacheWrite, u.CacheWrite, u.CacheRead, u.Output)
}

func parseCodex(line []byte, at *position) row {
	var l codexLine
	if !decode(line, &l) {
		return row{}
	}
	r, p := row{time: l.Timestamp, thread: l.Payload.Thread}, &l.Payload
	at.Model = cmp.Or(p.Model, at.Model)
	switch cmp.Or(p.Type, l.Type) {
	case "task_started":
		r.prompt = true
	case "token_usage_record":
		r.message, r.usage, r.end, at.Itemized = p.Response, p.Usage.of(at.Model), true, true
	case "token_count":
		// Older versions write only this, and may repeat it. Its running total tells responses apart.
		if total := p.Info.Total; !at.Itemized {
			r.message, r.usage, r.end = "total:"+strconv.FormatInt(total.Input+total.Output, 10), p.Info.Last.of(at.Model), true
		}
	case "function_call", "custom_tool_call":
		if name := codexHookName(p.Namespace, p.Name); name != "" {
			r.calls = []Call{{ID: p.CallID, Name: name, Model: at.Model, Acts: name != "view_image"}}
		}
	case "function_call_output", "custom_tool_call_output":
		stopped := codexStopped(string(p.Output))
		r.calls = []Call{{ID: p.CallID, Failed: stopped, Stopped: stopped}}
	case "item_completed":
		if name := p.Item.hookName(); name != "" {
			failed := p.Item.Status == "failed" || p.Item.Status == "declined"
			r.calls = []Call{{ID: p.Item.ID, Name: name, Model: at.Model, Acts: true, Failed: failed, Stopped: p.Item.Status == "declined"}}
		}
	}
	return r
}

// codexHookName is what hooks call a model's tool. It is empty for one that fires no hook, or
// that does nothing worth judging.
func codexHookName(namespace, name string) string {
	switch {
	case strings.HasPrefix(namespace, "mcp__"):
		return strings.TrimSuffix(namespace, "__") + "__" + name
	case name == "exec_command", name == "shell", name == "shell_command":
		return "Bash"
	case name == "apply_patch", name == "view_image", name == "spawn_agent", strings.HasPrefix(name, "mcp__"):
		return namespace + name
	}
	return ""
}

func (i codexItem) hookName() string {
	switch {
	case i.Type == "CommandExecution" && i.Source != "user_shell" && i.Source != "unified_exec_interaction":
		return "Bash"
	case i.Type == "FileChange":
		return "apply_patch"
	case i.Type == "McpToolCall":
		return strings.ReplaceAll("mcp__"+i.Server+"__"+i.Tool, "-", "_")
	}
	return ""
}

func codexStopped(output string) bool {
	if strings.Contains(output, "Wall time") { // the command's own words may follow
		return false
	}
	for _, sign := range [...]string{"blocked by PreToolUse hook", "failed to parse", "unsupported call", "verification failed", "rejected"} {
		if strings.Contains(output, sign) {
			return true
		}
	}
	return false
}

func ownThread(path, thread string) bool { return strings.Contains(filepath.Base(path), thread) }

// codexChildren looks through the sessions that began later, on the same day or today. A file's
// name starts with its time.
func codexChildren(path, session string) (children []string) {
	dirs := []string{filepath.Dir(path)}
	if today := filepath.Join(dirs[0], "..", "..", "..", time.Now().Format("2006/01/02")); today != dirs[0] {
		dirs = append(dirs, today)
	}
	name := filepath.Base(path)
	began := name[:min(len(name), len("rollout-2006-01-02T15-04-05"))]
	for _, dir := range dirs {
		entries, _ := os.ReadDir(dir)
		for _, e := range entries {
			other := filepath.Join(dir, e.Name())
			if e.Name() != name && e.Name() >= began && strings.HasPrefix(e.Name(), "rollout-") && codexBelongsTo(other, session) {
				children = append(children, other)
			}
		}
	}
	return children
}

func codexBelongsTo(path, session string) bool {
	f, err := files.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	var l codexLine
	for line := range files.Lines(f, 0) {
		decode(line, &l)
		break
	}
	return session != "" && (l.Payload.Session == session || l.Payload.Source.Subagent.Spawn.Parent == session)
}
