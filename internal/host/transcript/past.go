package transcript

import (
	"bytes"
	"cmp"
	"encoding/json"
	"iter"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/belay-hooks/belay/adapter"
	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/base/fields"
	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/base/words"
)

// Past is a tool call that was made once.
type Past struct {
	Call event.Call
	Time time.Time // zero where the transcript has none
}

// Find lists the transcripts that Claude Code and Codex keep for this user, sub-agents' included.
func Find(home string, getenv func(string) string) []string {
	claude := cmp.Or(getenv("CLAUDE_CONFIG_DIR"), filepath.Join(home, ".claude"))
	codex := cmp.Or(getenv("CODEX_HOME"), filepath.Join(home, ".codex"))
	return slices.Concat(
		jsonLinesBelow(filepath.Join(claude, "projects")),
		jsonLinesBelow(filepath.Join(codex, "sessions")),
		jsonLinesBelow(filepath.Join(codex, "archived_sessions")),
	)
}

// Calls streams the tool calls of a Claude Code or Codex transcript, each once and in order, as
// pretool would have got them. The only error is that of a file that cannot be opened.
func Calls(path string) iter.Seq2[Past, error] {
	return func(yield func(Past, error) bool) {
		f, err := files.Open(path)
		if err != nil {
			yield(Past{}, err)
			return
		}
		defer f.Close()
		h := history{path: path, seen: map[string]bool{}}
		for line := range files.Lines(f, 0) {
			for _, past := range h.read(files.TrimBOM(line)) {
				if !yield(past, nil) {
					return
				}
			}
		}
	}
}

// history carries what earlier lines said about a session.
type history struct {
	path, session, workspace, cwd string
	seen                          map[string]bool
}

// read decodes only the lines that can hold a call. Most of a transcript is tools' output.
func (h *history) read(line []byte) []Past {
	holds := func(text []byte, words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return bytes.Contains(text, []byte(word)) })
	}
	if holds(line, `"payload"`) && holds(line, `"function_call"`, `"custom_tool_call"`, `"item_completed"`, `"turn_context"`, `"session_meta"`) {
		if calls := h.codex(line); calls != nil {
			return calls
		}
	}
	if holds(line, `"tool_use"`) || h.workspace == "" && holds(line, `"cwd"`) {
		return h.claude(line)
	}
	return nil
}

func (h *history) claude(line []byte) (calls []Past) {
	var l claudeLine
	if !decode(line, &l) {
		return nil
	}
	h.session, h.workspace, h.cwd = cmp.Or(l.Session, h.session), cmp.Or(h.workspace, l.Cwd), cmp.Or(l.Cwd, h.cwd)
	for _, b := range l.Message.Content {
		if b.Type == "tool_use" && l.Type == "assistant" {
			calls = h.add(calls, "claude-code", l.Timestamp, hookInput{ID: b.ID, Tool: b.Name, Input: b.Input, Agent: l.Agent})
		}
	}
	return calls
}

func (h *history) codex(line []byte) []Past {
	var l codexLine
	if !decode(line, &l) {
		return nil
	}
	var in hookInput
	switch p := &l.Payload; cmp.Or(p.Type, l.Type) {
	case "session_meta":
		h.session, h.workspace, h.cwd = cmp.Or(p.Session, p.ID), p.Cwd, p.Cwd
	case "turn_context":
		h.workspace, h.cwd = cmp.Or(h.workspace, p.Cwd), cmp.Or(p.Cwd, h.cwd)
	case "function_call", "custom_tool_call":
		in = codexRequest(codexHookName(p.Namespace, p.Name), cmp.Or(p.Arguments, p.Input))
		in.ID = p.CallID
	case "item_completed":
		in = p.Item.request()
	}
	if in.Tool == "" {
		return nil
	}
	return h.add(nil, "codex", l.Timestamp, in)
}

// hookInput is the event that a host sends before a tool runs.
type hookInput struct {
	ID    string          `json:"tool_use_id"`
	Tool  string          `json:"tool_name"`
	Input json.RawMessage `json:"tool_input"`
	Agent string          `json:"agent_id,omitempty"`
	Cwd   string          `json:"cwd"`
}

// add reads a call through its host's adapter, so that the past is read exactly as the present is.
func (h *history) add(calls []Past, host, timestamp string, in hookInput) []Past {
	a, err := adapter.Open(host)
	if err != nil || h.seen[in.ID] || !json.Valid(in.Input) {
		return calls
	}
	h.seen[in.ID] = in.ID != ""
	if !filepath.IsAbs(in.Cwd) {
		in.Cwd = filepath.Join(h.cwd, in.Cwd)
	}
	call, known := a.Normalize(fields.Encode(in))
	if !known || call.Fault != "" { // the host turned it away before any hook
		return calls
	}
	call.Session, call.Transcript, call.Workspace = h.session, h.path, cmp.Or(h.workspace, call.Cwd)
	when, _ := time.Parse(time.RFC3339, timestamp)
	return append(calls, Past{call, when})
}

func codexRequest(tool, arguments string) hookInput {
	in := hookInput{Tool: tool, Input: json.RawMessage(arguments)}
	var args struct {
		Cmd     string `json:"cmd"`
		Command any    `json:"command"`
		Patch   string `json:"input"`
		Workdir string `json:"workdir"`
	}
	switch decode(in.Input, &args); tool {
	case "apply_patch":
		in.Input = commandInput(cmp.Or(args.Patch, arguments))
	case "Bash":
		command, _ := args.Command.(string)
		var words []string
		if decode(fields.Encode(args.Command), &words); len(words) > 0 {
			command = commandLine(words)
		}
		if in.Cwd, in.Input = args.Workdir, nil; args.Cmd+command != "" {
			in.Input = commandInput(cmp.Or(args.Cmd, command))
		}
	}
	return in
}

func (i codexItem) request() hookInput {
	in := hookInput{ID: i.ID, Tool: i.hookName(), Input: i.Arguments, Cwd: i.Cwd}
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
