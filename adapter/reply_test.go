package adapter_test

import (
	"encoding/json"
	"testing"

	"github.com/belay-hooks/belay/adapter"
	"github.com/belay-hooks/belay/event"
)

// TestReplies pins each host's table of outcomes.
func TestReplies(t *testing.T) {
	var (
		allow   = event.Verdict{Approved: true}
		warn    = event.Verdict{Decision: event.Warn, Reason: "W"}
		ask     = event.Verdict{Decision: event.Ask, Reason: "A"}
		deny    = event.Verdict{Decision: event.Deny, Reason: "D"}
		rewrite = event.Verdict{Rewrite: &event.Rewrite{Command: "true"}}
		both    = event.Verdict{Decision: event.Ask, Reason: "A", Rewrite: rewrite.Rewrite}
	)
	out := func(text string) adapter.Reply { return adapter.Reply{Stdout: text + "\n"} }
	exit := func(text string) adapter.Reply { return adapter.Reply{Stderr: text + "\n", Exit: 2} }
	asked := adapter.Message(ask)
	quoted, _ := json.Marshal(asked)
	const (
		claude, codex             = "claude-code/PreToolUse.Bash.subagent", "codex/PreToolUse.Bash"
		gemini                    = "gemini-cli/BeforeTool.run_shell_command.dir_path"
		kimi, hermes, prompt      = "kimi-cli/PreToolUse.Shell", "hermes/pre_tool_call.terminal", "codex/PermissionRequest.Bash"
		copilot, openCode, cursor = "copilot-cli/preToolUse.bash", "opencode/tool.execute.before.bash", "cursor/preToolUse.Shell"

		pre       = `{"hookSpecificOutput":{"hookEventName":"PreToolUse",`
		cannot    = "belay: refused: the guard allows this call only with other input, which this host cannot put in its place"
		warned    = `{"systemMessage":"belay: warning: W"}`
		dismissed = `{"hookSpecificOutput":{"hookEventName":"PermissionRequest","decision":{"behavior":"deny","message":"`
	)
	for _, c := range []struct {
		fixture string
		verdict event.Verdict
		want    adapter.Reply
	}{
		{claude, allow, adapter.Reply{}},
		{claude, warn, out(warned)},
		{claude, ask, out(pre + `"permissionDecision":"ask","permissionDecisionReason":"belay: needs approval: A"}}`)},
		{claude, deny, exit("belay: refused: D")},
		{claude, rewrite, out(pre + `"updatedInput":{"command":"true"}}}`)},
		{claude, both, out(pre + `"permissionDecision":"ask","permissionDecisionReason":"belay: needs approval: A",` +
			`"updatedInput":{"command":"true"}}}`)},
		{"claude-code/PreToolUse.Write", rewrite, exit(cannot)},
		{"claude-code/Stop", deny, out(`{"systemMessage":"belay: warning: D"}`)},
		{codex, allow, adapter.Reply{}},
		{codex, warn, out(warned)},
		{codex, ask, exit(asked)},
		{codex, both, exit(asked)},
		{codex, rewrite, out(pre + `"permissionDecision":"allow","updatedInput":{"command":"true"}}}`)},
		{"codex/PreToolUse.apply_patch", rewrite, exit(cannot)},
		{prompt, allow, adapter.Reply{}},
		{prompt, ask, adapter.Reply{}},
		{prompt, deny, out(dismissed + `belay: refused: D"}}}`)},
		{prompt, rewrite, out(dismissed + cannot + `"}}}`)},
		{gemini, allow, adapter.Reply{}},
		{gemini, ask, out(`{"decision":"deny","reason":` + string(quoted) + `}`)},
		{gemini, rewrite, out(`{"hookSpecificOutput":{"hookEventName":"BeforeTool","tool_input":{"command":"true","dir_path":"sub"}}}`)},
		{"gemini-cli/BeforeAgent", deny, out(`{"decision":"deny","reason":"belay: refused: D"}`)},
		{kimi, allow, adapter.Reply{}},
		{kimi, warn, adapter.Reply{Stderr: "belay: warning: W\n"}},
		{kimi, ask, exit(asked)},
		{kimi, rewrite, exit(cannot)},
		{hermes, allow, adapter.Reply{}},
		{hermes, ask, adapter.Reply{Stdout: `{"decision":"block","reason":` + string(quoted) + "}\n", Stderr: asked + "\n", Exit: 2}},
		{hermes, rewrite, out(`{"action":"modify","args":{"command":"true"}}`)},
		{copilot, allow, adapter.Reply{}},
		{copilot, warn, out(`{"additionalContext":"belay: warning: W"}`)},
		{copilot, ask, out(`{"permissionDecision":"ask","permissionDecisionReason":"belay: needs approval: A"}`)},
		{copilot, deny, out(`{"permissionDecision":"deny","permissionDecisionReason":"belay: refused: D"}`)},
		{copilot, rewrite, out(`{"modifiedArgs":{"command":"true","description":"step"}}`)},
		{openCode, allow, adapter.Reply{}},
		{openCode, ask, exit(asked)},
		{openCode, rewrite, out(`{"args":{"command":"true"}}`)},
		{cursor, ask, out(`{"permission":"deny","user_message":` + string(quoted) + `,"agent_message":` + string(quoted) + `}`)},
		{cursor, warn, out(`{"user_message":"belay: warning: W","agent_message":"belay: warning: W"}`)},
		{cursor, rewrite, out(`{"updated_input":{"command":"true","cwd":"","timeout":30000}}`)},
		{"cursor/beforeShellExecution", ask, out(`{"permission":"ask",` +
			`"user_message":"belay: needs approval: A","agent_message":"belay: needs approval: A"}`)},
		{"cursor/beforeReadFile", deny, out(`{"permission":"deny","user_message":"belay: refused: D"}`)},
		{"hermes/pre_verify", deny, adapter.Reply{Stderr: "belay: warning: D\n"}},
	} {
		call := fixture(t, c.fixture)
		equal(t, c.fixture+" "+c.verdict.Decision.String(), open(t, call.Host).Reply(call, c.verdict), c.want)
	}
}

func TestRewriteGivesWhatWouldRun(t *testing.T) {
	rewrite := func(name, input string) (event.Call, bool) {
		call := fixture(t, name)
		return open(t, call.Host).(adapter.Rewriter).Rewrite(call, event.Rewrite{Input: json.RawMessage(input)})
	}
	const hermes = "hermes/pre_tool_call.terminal.workdir"
	merged, _ := rewrite(hermes, `{"command": "ls"}`)
	equal(t, "merged", []string{merged.Tool.Command, merged.Cwd}, []string{"ls", project + "/sub"})
	moved, _ := rewrite(hermes, `{"workdir": ".."}`)
	equal(t, "moved", []string{moved.Tool.Command, moved.Cwd}, []string{"touch witness", "/home/dev"})
	replaced, _ := rewrite("claude-code/PreToolUse.Write", `{"file_path": "b"}`)
	equal(t, "replaced", string(replaced.Tool.Input), `{"file_path":"b"}`)
	for _, bad := range []string{``, `[]`, `{}`, `{"command": 5}`} {
		_, ok := rewrite("claude-code/PreToolUse.Bash", bad)
		equal(t, bad, ok, false)
	}
}
