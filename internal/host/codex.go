package host

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/belay-hooks/belay/internal/base/fields"
	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/base/words"
	"github.com/belay-hooks/belay/internal/host/transcript"
)

// Codex is OpenAI's Codex.
var Codex = Facts{
	Name: "codex", Title: "Codex", Programs: []string{"codex"},
	Dir: ".codex", DirVar: "CODEX_HOME",
	UserFiles: []string{"config.toml", "hooks.json"}, ProjectFiles: []string{".codex/config.toml", ".codex/hooks.json"},
	ManagedFiles: BySystem{
		Linux:  []string{"/etc/codex/requirements.toml", "/etc/codex/config.toml"},
		Darwin: []string{"/etc/codex/requirements.toml", "/etc/codex/config.toml"},
	},
	Logins: []string{"auth.json", ".credentials.json"},
	Notes:  []string{"memories/*"},
	Settings: Settings{
		OffIfTrue:  []string{"allow_managed_hooks_only"},
		OffIfFalse: []string{"features.hooks", "features.codex_hooks"},
		AddFolders: []string{"sandbox_workspace_write.writable_roots"},
		Typed:      []Typed{{Boolean, []string{"features.hooks", "features.codex_hooks", "allow_managed_hooks_only"}}},
		ByPosition: true, Spoils: lacksCommand,
	},
	Switches: Switches{
		Flags:    []string{"--ignore-user-config"},
		Commands: [][]string{{"features", "disable", "hooks"}, {"features", "disable", "codex_hooks"}},
		Options:  codexUnhooked,
	},
	Transcript: transcript.Format{
		Folders: []string{"sessions", "archived_sessions"}, Parse: parseCodex, Children: codexChildren, Requests: codexRequests,
	},
	Guards: Guards{GatewayRule: "codex-native-hook-direct-map", Harness: true},
}

func codexUnhooked(l Launch) bool {
	overrides := strings.ReplaceAll(strings.Join(l.values("-c", "--config"), ""), " ", "")
	disabled := strings.Join(l.values("--disable"), " ")
	return strings.Contains(disabled, "hooks") || words.Mentions(overrides, "hooks=false hooks=[] hooks={} hooks.state")
}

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

		CallID    string          `json:"call_id"`
		Name      string          `json:"name"`
		Namespace string          `json:"namespace"`
		Arguments string          `json:"arguments"`
		Input     string          `json:"input"`
		Output    transcript.Head `json:"output"`
		Item      codexItem       `json:"item"`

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

func (u *codexUsage) of(model string) *transcript.Usage {
	if u == nil {
		return nil
	}
	return transcript.NewUsage(model, u.Input-u.CacheRead-u.CacheWrite, u.CacheWrite, u.CacheRead, u.Output)
}

func parseCodex(line []byte, at *transcript.Position) transcript.Row {
	var l codexLine
	if !transcript.Decode(line, &l) {
		return transcript.Row{}
	}
	r, p := transcript.Row{Time: l.Timestamp, Thread: l.Payload.Thread}, &l.Payload
	at.Model = cmp.Or(p.Model, at.Model)
	switch cmp.Or(p.Type, l.Type) {
	case "task_started":
		r.Prompt = true
	case "token_usage_record":
		r.Message, r.Usage, r.End, at.Itemized = p.Response, p.Usage.of(at.Model), true, true
	case "token_count":
		// Older versions write only this, and may repeat it. Its running total tells responses apart.
		if total := p.Info.Total; !at.Itemized {
			r.Message, r.Usage, r.End = "total:"+strconv.FormatInt(total.Input+total.Output, 10), p.Info.Last.of(at.Model), true
		}
	case "function_call", "custom_tool_call":
		if name := codexHookName(p.Namespace, p.Name); name != "" {
			r.Calls = []transcript.Call{{ID: p.CallID, Name: name, Model: at.Model, Acts: name != "view_image"}}
		}
	case "function_call_output", "custom_tool_call_output":
		stopped := codexStopped(string(p.Output))
		r.Calls = []transcript.Call{{ID: p.CallID, Failed: stopped, Stopped: stopped}}
	case "item_completed":
		if name := p.Item.hookName(); name != "" {
			failed := p.Item.Status == "failed" || p.Item.Status == "declined"
			declined := p.Item.Status == "declined"
			r.Calls = []transcript.Call{{ID: p.Item.ID, Name: name, Model: at.Model, Acts: true, Failed: failed, Stopped: declined}}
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
		transcript.Decode(line, &l)
		break
	}
	return session != "" && (l.Payload.Session == session || l.Payload.Source.Subagent.Spawn.Parent == session)
}

func codexRequests(line []byte, h *transcript.History) []transcript.Request {
	var l codexLine
	worthDecoding := transcript.Holds(line, `"payload"`) &&
		transcript.Holds(line, `"function_call"`, `"custom_tool_call"`, `"item_completed"`, `"turn_context"`, `"session_meta"`)
	if !worthDecoding || !transcript.Decode(line, &l) {
		return nil
	}
	var in transcript.Request
	switch p := &l.Payload; cmp.Or(p.Type, l.Type) {
	case "session_meta":
		h.Session, h.Workspace, h.Cwd = cmp.Or(p.Session, p.ID), p.Cwd, p.Cwd
	case "turn_context":
		h.Workspace, h.Cwd = cmp.Or(h.Workspace, p.Cwd), cmp.Or(p.Cwd, h.Cwd)
	case "function_call", "custom_tool_call":
		in = codexRequest(codexHookName(p.Namespace, p.Name), cmp.Or(p.Arguments, p.Input))
		in.ID = p.CallID
	case "item_completed":
		in = p.Item.request()
	}
	if in.Tool == "" {
		return nil
	}
	in.Timestamp = l.Timestamp
	return []transcript.Request{in}
}

func codexRequest(tool, arguments string) transcript.Request {
	in := transcript.Request{Tool: tool, Input: json.RawMessage(arguments)}
	switch args := fields.Parse(in.Input); tool {
	case "apply_patch":
		in.Input = commandInput(cmp.Or(args.String("input"), arguments))
	case "Bash":
		command := cmp.Or(args.String("cmd"), args.String("command"))
		if words := args.Strings("command"); command == "" && args.IsList("command") && len(words) > 0 {
			command = commandLine(words)
		}
		if in.Cwd, in.Input = args.String("workdir"), nil; command != "" {
			in.Input = commandInput(command)
		}
	}
	return in
}

func (i codexItem) request() transcript.Request {
	in := transcript.Request{ID: i.ID, Tool: i.hookName(), Input: i.Arguments, Cwd: i.Cwd}
	if u, err := url.Parse(i.Cwd); err == nil && u.Scheme == "file" {
		in.Cwd = filepath.FromSlash(u.Path)
	}
	switch in.Tool {
	case "Bash":
		in.Input = commandInput(commandLine(i.Command))
	case "apply_patch":
		in.Input = commandInput(patchText(i.Changes))
	}
	return in
}

func commandInput(command string) json.RawMessage {
	return fields.Encode(map[string]string{"command": command})
}

// commandLine gives the script of "bash -lc SCRIPT", and any other words quoted.
func commandLine(argv []string) string {
	if len(argv) == 3 && strings.HasSuffix(argv[0], "sh") && (argv[1] == "-lc" || argv[1] == "-c") {
		return argv[2]
	}
	return words.Quote(argv...)
}

// patchText writes out the patch that made these changes.
func patchText(changes map[string]codexChange) string {
	var b strings.Builder
	b.WriteString("*** Begin Patch\n")
	for _, path := range slices.Sorted(maps.Keys(changes)) {
		switch change := changes[path]; change.Type {
		case "add":
			b.WriteString("*** Add File: " + path + "\n")
			for line := range strings.Lines(change.Content) {
				b.WriteString("+" + strings.TrimSuffix(line, "\n") + "\n")
			}
		case "delete":
			b.WriteString("*** Delete File: " + path + "\n")
		default:
			b.WriteString("*** Update File: " + path + "\n")
			if change.MoveTo != "" {
				b.WriteString("*** Move to: " + change.MoveTo + "\n")
			}
			b.WriteString(strings.TrimSuffix(change.Diff, "\n") + "\n")
		}
	}
	return b.String() + "*** End Patch\n"
}
