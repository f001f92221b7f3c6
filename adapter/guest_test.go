package adapter_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/belay-hooks/belay/adapter"
	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/host/dialect"
)

type builtIn interface {
	Sender(native []byte) adapter.Adapter
	Stamp(native []byte) dialect.Stamp
	CanReplace(event.Call) bool
	ReplyAfter(call event.Call, native []byte, say dialect.Afterword) adapter.Reply
}

func TestClaudeCodesEntryKnowsWhoCalls(t *testing.T) {
	claude := open(t, "claude-code").(builtIn)
	for pattern, want := range map[string]adapter.Adapter{
		"claude-code/*.json": nil, "copilot-cli/pascal.*.json": open(t, "copilot-cli"), "cursor/*.json": open(t, "cursor"),
	} {
		paths, _ := filepath.Glob(filepath.Join(fixtures, pattern))
		for _, path := range paths {
			if got := claude.Sender(read(t, path)); got != want {
				t.Errorf("%s is taken for %v", path, got)
			}
		}
	}
	const decoy = `{"tool_name": "mcp__a__b", "tool_input": {"cursor_version": "1", "timestamp": 1}}`
	equal(t, "marks in the model's input", claude.Sender([]byte(decoy)), nil)
	equal(t, "another host that sends the time", claude.Sender([]byte(`{"hook_event_name": "BeforeTool", "timestamp": "1"}`)), nil)
}

func TestCopilotsTwoDialectsReadAlike(t *testing.T) {
	for pascal, camel := range map[string]string{
		"PreToolUse.Bash": "preToolUse.bash", "PreToolUse.Bash.subagent": "preToolUse.bash.subagent",
		"PreToolUse.Read": "preToolUse.view", "PreToolUse.Write": "preToolUse.create", "PreToolUse.Edit": "preToolUse.edit",
		"PreToolUse.Edit.apply_patch": "preToolUse.apply_patch", "PreToolUse.Grep": "preToolUse.grep", "PreToolUse.Glob": "preToolUse.glob",
		"PreToolUse.Agent": "preToolUse.task", "PreToolUse.WebFetch": "preToolUse.web_fetch",
		"PreToolUse.notes-echo_text": "preToolUse.notes-echo_text", "PostToolUse.Bash": "postToolUse.bash",
		"PostToolUseFailure.Read": "postToolUseFailure.view", "UserPromptSubmit": "userPromptSubmitted", "Stop": "agentStop",
		"SessionStart": "sessionStart", "SessionEnd": "sessionEnd", "SubagentStop": "subagentStop",
	} {
		pascal, camel = "copilot-cli/pascal."+pascal, "copilot-cli/"+camel
		equal(t, pascal, fixture(t, pascal), fixture(t, camel))
		copilot := open(t, "copilot-cli").(builtIn)
		equal(t, pascal, copilot.Stamp(payload(t, pascal)).ID, copilot.Stamp(payload(t, camel)).ID)
	}
	equal(t, "a sub-agent's session", fixture(t, "copilot-cli/preToolUse.bash.subagent").Session, fixture(t, "copilot-cli/agentStop").Session)
}

func TestCursorsEvents(t *testing.T) {
	shell, mcp := fixture(t, "cursor/beforeShellExecution"), fixture(t, "cursor/beforeMCPExecution")
	equal(t, "no personal data", string(shell.Tool.Input), `{"command":"echo hello"}`)
	equal(t, "a server's command is none", mcp.Tool,
		event.Tool{Kind: event.MCP, Name: "MCP:echo_text", Input: []byte(`{"text":"hello"}`), Server: "notes", Method: "echo_text"})
	equal(t, "asks", []bool{shell.CanAsk, mcp.CanAsk, fixture(t, "cursor/preToolUse.Shell").CanAsk}, []bool{true, true, false})

	const roots = "\ufeff" + `{"workspace_roots": ["/a", "/b"], "tool_name": "Read", "tool_input": {"file_path": "/b/x"}}`
	call, _ := open(t, "cursor").Normalize([]byte(roots))
	equal(t, "two roots", []string{call.Cwd, call.Workspace}, []string{"/a", "/b"})
	_, known := open(t, "cursor").Normalize([]byte(`{"hook_event_name": "postToolUseFailure", "failure_type": "permission_denied"}`))
	equal(t, "a refused call has a result", known, false)
}

func TestReplacingAResult(t *testing.T) {
	const blocks = `{"content":[{"type":"text","text":"X"}]}`
	say := dialect.Afterword{Replace: strings.NewReplacer("hello", "X", "missing", "X").Replace, ToModel: []string{"M"}}
	for name, want := range map[string]string{
		"copilot-cli/postToolUse.notes-echo_text":     `{"modifiedResult":{"resultType":"success","textResultForLlm":"X"},"additionalContext":"M"}`,
		"copilot-cli/postToolUseFailure.view":         "",
		"opencode/tool.execute.after.notes_echo_text": `{"outcome":` + blocks + `,"context":"M"}`,
		"opencode/v2.tool.execute.after.read.failed":  `{"outcome":{"_tag":"Tool.Error","message":"File not found: X.txt"},"context":"M"}`,
		"cursor/postToolUse.MCP":                      `{"updated_mcp_tool_output":` + blocks + `,"additional_context":"M"}`,
		"cursor/postToolUse.Shell":                    "",
	} {
		call, got := fixture(t, name), ""
		if h := open(t, call.Host).(builtIn); h.CanReplace(call) {
			got = strings.TrimSpace(h.ReplyAfter(call, payload(t, name), say).Stdout)
		}
		equal(t, name, got, want)
	}
}
