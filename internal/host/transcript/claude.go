package transcript

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/belay-hooks/belay/internal/base/files"
)

type claudeLine struct {
	Type      string `json:"type"`
	Timestamp string `json:"timestamp"`
	IsMeta    bool   `json:"isMeta"`
	Sidechain bool   `json:"isSidechain"`
	Summary   bool   `json:"isCompactSummary"`
	Session   string `json:"sessionId"`
	Agent     string `json:"agentId"`
	Cwd       string `json:"cwd"`
	Version   string `json:"version"`
	Message   struct {
		ID         string        `json:"id"`
		Model      string        `json:"model"`
		StopReason string        `json:"stop_reason"`
		Content    []claudeBlock `json:"content"` // or a string, which holds no block
		Usage      *struct {
			Input      int64 `json:"input_tokens"`
			CacheWrite int64 `json:"cache_creation_input_tokens"`
			CacheRead  int64 `json:"cache_read_input_tokens"`
			Output     int64 `json:"output_tokens"`
		} `json:"usage"`
	} `json:"message"`
}

type claudeBlock struct {
	Type    string          `json:"type"`
	ID      string          `json:"id"`
	Name    string          `json:"name"`
	Input   json.RawMessage `json:"input"`
	Answers string          `json:"tool_use_id"`
	IsError bool            `json:"is_error"`
	Content head            `json:"content"`
}

func parseClaude(line []byte, _ *position) row {
	var l claudeLine
	if !bytes.Contains(line, []byte(`"message"`)) || !decode(line, &l) {
		return row{}
	}
	r, m := row{time: l.Timestamp}, l.Message
	for _, b := range m.Content {
		switch b.Type {
		case "tool_use":
			r.calls = append(r.calls, Call{ID: b.ID, Name: b.Name, Model: m.Model, Acts: claudeActs(b.Name)})
		case "tool_result":
			r.calls = append(r.calls, Call{ID: b.Answers, Failed: b.IsError, Stopped: b.IsError && claudeStopped(string(b.Content))})
		}
	}
	switch l.Type {
	case "user":
		r.open = len(r.calls) > 0
		r.prompt = !r.open && !l.IsMeta && !l.Sidechain && !l.Summary
	case "assistant":
		thinking := len(m.Content) > 0 && m.Content[len(m.Content)-1].Type == "thinking"
		r.open = len(r.calls) > 0 || m.StopReason == "tool_use" || thinking
		r.end = !r.open
		if u := m.Usage; u != nil {
			r.message, r.usage = m.ID, newUsage(m.Model, u.Input, u.CacheWrite, u.CacheRead, u.Output)
		}
	}
	return r
}

func claudeActs(tool string) bool {
	switch tool {
	case "Agent", "Task", "Workflow", "Bash", "Monitor", "PowerShell", "Edit", "MultiEdit", "NotebookEdit", "Write":
		return true
	}
	return strings.HasPrefix(tool, "mcp__")
}

// claudeStopped knows the errors of invalid input, which fires no hook, and of a refusal.
func claudeStopped(result string) bool {
	return strings.Contains(result, "tool_use_error") || strings.Contains(result, "PreToolUse:") ||
		strings.Contains(result, "The user doesn't want to")
}

func claudeChildren(path, _ string) []string {
	return jsonLinesBelow(filepath.Join(strings.TrimSuffix(path, ".jsonl"), "subagents"))
}

func jsonLinesBelow(dir string) (paths []string) {
	_ = filepath.WalkDir(dir+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && strings.HasSuffix(path, ".jsonl") {
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}

// Attest gives the model and the host's version from the end of a Claude Code transcript.
func Attest(path string) (model, version string) {
	const tail = 256 << 10
	f, err := files.Open(path)
	if err != nil {
		return "", ""
	}
	defer f.Close()
	read := 0
	for line := range files.LinesBackward(f) {
		var l claudeLine
		if read += len(line); read > tail {
			break
		}
		if bytes.Contains(line, []byte(`"assistant"`)) && decode(line, &l) && l.Type == "assistant" {
			return l.Message.Model, l.Version
		}
	}
	return "", ""
}
