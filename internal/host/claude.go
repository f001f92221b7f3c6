package host

import (
	"bytes"
	"cmp"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/internal/host/transcript"
)

// Claude is Claude Code.
var Claude = Facts{
	Name: "claude-code", Alias: "claude", Title: "Claude Code", Programs: []string{"claude", "claude-code"},
	Dir: ".claude", DirVar: "CLAUDE_CONFIG_DIR", ProjectVars: []string{"CLAUDE_PROJECT_DIR"},
	UserFiles: []string{"settings.json"}, ProjectFiles: []string{".claude/settings.json", ".claude/settings.local.json"},
	ManagedFiles: BySystem{
		Linux:   []string{"/etc/claude-code/managed-settings.json"},
		Darwin:  []string{"/Library/Application Support/ClaudeCode/managed-settings.json"},
		Windows: []string{`C:\Program Files\ClaudeCode\managed-settings.json`},
	},
	Logins: []string{".credentials.json"},
	Notes:  []string{"plans/*", "todos/*", "projects/*/memory/*", "agent-memory/*"},
	Settings: Settings{
		OffIfTrue:  []string{"disableAllHooks", "allowManagedHooksOnly"},
		AddFolders: []string{"permissions.additionalDirectories"},
		Env:        "env",
		Spoils:     lacksCommand,
		Typed: []Typed{
			{Text, []string{"model", "apiKeyHelper", "outputStyle", "language", "permissions.defaultMode"}},
			{Boolean, []string{
				"disableAllHooks", "allowManagedHooksOnly", "includeCoAuthoredBy", "enableAllProjectMcpServers", "alwaysThinkingEnabled",
			}},
			{Number, []string{"cleanupPeriodDays"}},
			{Object, []string{"env", "permissions", "statusLine", "sandbox", "enabledPlugins"}},
			{List, []string{"permissions.allow", "permissions.ask", "permissions.deny", "permissions.additionalDirectories"}},
		},
	},
	Switches: Switches{
		Flags:     []string{"--bare", "--safe-mode"},
		Variables: []string{"CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SHELL_PREFIX"},
		Options:   claudeUnhooked,
	},
	Transcript: transcript.Format{
		Folders: []string{"projects"}, Parse: parseClaude, Children: claudeChildren, Requests: claudeRequests, Attests: claudeAttests,
	},
	Guards: Guards{GatewayRule: "a3s-hook-direct-map"},
}

func claudeUnhooked(l Launch) bool {
	for _, settings := range l.values("--settings") {
		if !strings.HasPrefix(settings, "{") {
			settings = l.Read(settings)
		}
		if strings.Contains(settings, "disableAllHooks") {
			return true
		}
	}
	return slices.ContainsFunc(l.values("--setting-sources"), func(sources string) bool { return !strings.Contains(sources, "user") })
}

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
	Content transcript.Head `json:"content"`
}

func parseClaude(line []byte, _ *transcript.Position) transcript.Row {
	var l claudeLine
	if !bytes.Contains(line, []byte(`"message"`)) || !transcript.Decode(line, &l) {
		return transcript.Row{}
	}
	r, m := transcript.Row{Time: l.Timestamp}, l.Message
	for _, b := range m.Content {
		switch b.Type {
		case "tool_use":
			r.Calls = append(r.Calls, transcript.Call{ID: b.ID, Name: b.Name, Model: m.Model, Acts: claudeActs(b.Name)})
		case "tool_result":
			r.Calls = append(r.Calls, transcript.Call{ID: b.Answers, Failed: b.IsError, Stopped: b.IsError && claudeStopped(string(b.Content))})
		}
	}
	switch l.Type {
	case "user":
		r.Open = len(r.Calls) > 0
		r.Prompt = !r.Open && !l.IsMeta && !l.Sidechain && !l.Summary
	case "assistant":
		thinking := len(m.Content) > 0 && m.Content[len(m.Content)-1].Type == "thinking"
		r.Open = len(r.Calls) > 0 || m.StopReason == "tool_use" || thinking
		r.End = !r.Open
		if u := m.Usage; u != nil {
			r.Message, r.Usage = m.ID, transcript.NewUsage(m.Model, u.Input, u.CacheWrite, u.CacheRead, u.Output)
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
	return transcript.FilesBelow(filepath.Join(strings.TrimSuffix(path, ".jsonl"), "subagents"))
}

func claudeAttests(line []byte) (model, version string, ok bool) {
	var l claudeLine
	ok = bytes.Contains(line, []byte(`"assistant"`)) && transcript.Decode(line, &l) && l.Type == "assistant"
	return l.Message.Model, l.Version, ok
}

func claudeRequests(line []byte, h *transcript.History) (requests []transcript.Request) {
	var l claudeLine
	worthDecoding := transcript.Holds(line, `"tool_use"`) || h.Workspace == "" && transcript.Holds(line, `"cwd"`)
	if !worthDecoding || !transcript.Decode(line, &l) {
		return nil
	}
	h.Session, h.Workspace, h.Cwd = cmp.Or(l.Session, h.Session), cmp.Or(h.Workspace, l.Cwd), cmp.Or(l.Cwd, h.Cwd)
	for _, b := range l.Message.Content {
		if b.Type == "tool_use" && l.Type == "assistant" {
			requests = append(requests, transcript.Request{ID: b.ID, Tool: b.Name, Input: b.Input, Agent: l.Agent, Timestamp: l.Timestamp})
		}
	}
	return requests
}
