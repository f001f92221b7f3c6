package adapter_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/belay-hooks/belay/adapter"
	"github.com/belay-hooks/belay/event"
)

const (
	fixtures = "../testdata/fixtures"
	project  = "/home/dev/project"
)

func open(t testing.TB, host string) adapter.Adapter {
	t.Helper()
	a, err := adapter.Open(host)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func read(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// payload adds to OpenCode's arguments what the plugin would.
func payload(t *testing.T, name string) []byte {
	native := read(t, filepath.Join(fixtures, name+".json"))
	if filepath.Dir(name) == "opencode" {
		return append([]byte(`{"directory": "`+project+`",`), native[1:]...)
	}
	return native
}

// fixture normalises a file named like "codex/Stop".
func fixture(t *testing.T, name string) event.Call {
	t.Helper()
	call, known := open(t, filepath.Dir(name)).Normalize(payload(t, name))
	if !known || call.Fault != "" {
		t.Fatalf("%s: known %t, fault %q", name, known, call.Fault)
	}
	return call
}

func toolCall(t *testing.T, host, name, input string) event.Call {
	t.Helper()
	native := `{"cwd": "` + project + `", "tool_name": "` + name + `", "tool_input": ` + input + `}`
	switch host {
	case "copilot-cli":
		native = `{"toolName": "` + name + `", "toolArgs": ` + input + `}`
	case "opencode":
		native = `{"input": {"tool": "` + name + `", "input": ` + input + `}}`
	}
	call, _ := open(t, host).Normalize([]byte(native))
	return call
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		g, _ := json.Marshal(got)
		w, _ := json.Marshal(want)
		t.Errorf("%s:\n got %s\nwant %s", what, g, w)
	}
}

// ignored starts the names of the events that repeat others, or say nothing of use.
var ignored = []string{
	"claude-code/PostToolBatch", "copilot-cli/permissionRequest", "copilot-cli/preMcpToolCall", "copilot-cli/userPromptTransformed",
	"opencode/event.file", "opencode/event.message.part", "opencode/event.permission", "opencode/init", "opencode/shell",
	"opencode/v2.permission.evaluate.edit", "opencode/v2.permission.evaluate.notes", "opencode/v2.permission.evaluate.shell",
	"opencode/v2.setup", "opencode/v2.shell",
}

func TestEveryFixtureIsRead(t *testing.T) {
	for _, host := range adapter.Names() {
		paths, _ := filepath.Glob(filepath.Join(fixtures, host, "*.json"))
		if len(paths) == 0 {
			t.Fatalf("no fixtures for %s", host)
		}
		for _, path := range paths {
			name := strings.TrimSuffix(filepath.Base(path), ".json")
			if slices.ContainsFunc(ignored, func(start string) bool { return strings.HasPrefix(host+"/"+name, start) }) {
				if _, known := open(t, host).Normalize(read(t, path)); known {
					t.Errorf("%s is not ignored", path)
				}
				continue
			}
			call := fixture(t, host+"/"+name)
			named := strings.Contains(name, call.Native) || strings.HasPrefix(name, "pascal.")
			if call.Host != host || !named || call.Session == "" || !strings.HasPrefix(call.Cwd, project) ||
				(call.Result != nil) != (call.Type == event.PostAction) {
				t.Errorf("%s: %+v", path, call)
			}
		}
	}
}

func TestTools(t *testing.T) {
	t.Setenv("HOME", "/home/dev")
	t.Setenv("USERPROFILE", "/home/dev")
	a, here := []string{"a"}, []string{"."}
	names := event.Tool{Kind: event.Grep, Paths: here, Pattern: "x", NamesOnly: true}
	lines := event.Tool{Kind: event.Grep, Paths: here, Pattern: "x"}
	swap := []event.Replacement{{Old: "x", New: "y", All: true}}
	written, swapped := event.Tool{Kind: event.Write, Paths: a, Content: "x"}, event.Tool{Kind: event.Edit, Paths: a, Edits: swap}
	for _, c := range []struct {
		host, name, input string
		want              event.Tool
	}{
		{"claude-code", "Bash", `{"command": "runs", "Command": "decoy", "new": [1]}`, event.Tool{Kind: event.Shell, Command: "runs"}},
		{"claude-code", "Monitor", `{"command": "ls"}`, event.Tool{Kind: event.Shell, Command: "ls"}},
		{"claude-code", "Monitor", `{"ws": {"url": "a"}}`, event.Tool{Kind: event.Fetch, URLs: a}},
		{"claude-code", "PowerShell", `{"command": "dir"}`, event.Tool{Kind: event.PowerShell, Command: "dir"}},
		{"claude-code", "Read", `{"file_path": "~/.ssh/id_rsa"}`, event.Tool{Kind: event.Read, Paths: []string{"/home/dev/.ssh/id_rsa"}}},
		{"claude-code", "Edit", `{"file_path": "a", "old_string": "x", "new_string": "y", "replace_all": true}`,
			event.Tool{Kind: event.Edit, Paths: a, Edits: swap}},
		{"claude-code", "NotebookEdit", `{"notebook_path": "a", "new_source": "x"}`, event.Tool{Kind: event.Edit, Paths: a, Content: "x"}},
		{"claude-code", "Grep", `{"pattern": "x"}`, event.Tool{Kind: event.Grep, Paths: here, Pattern: "x", NamesOnly: true}},
		{"claude-code", "Grep", `{"pattern": "x", "path": "a", "glob": "*.go", "output_mode": "content"}`,
			event.Tool{Kind: event.Grep, Paths: a, Pattern: "x", Include: "*.go"}},
		{"claude-code", "ExitWorktree", `{"action": "remove", "discard_changes": true}`,
			event.Tool{Kind: event.Shell, Command: "git worktree remove --force ."}},
		{"claude-code", "ExitWorktree", `{"action": "keep"}`, event.Tool{Kind: event.Other}},
		{"claude-code", "mcp__db__run__sql", `{}`, event.Tool{Kind: event.MCP, Server: "db", Method: "run__sql"}},
		{"claude-code", "FutureTool", `{"command": 5}`, event.Tool{Kind: event.Other}},
		{"codex", "apply_patch", `{"command": "*** Begin Patch"}`, event.Tool{Kind: event.Patch, Content: "*** Begin Patch"}},
		{"codex", "view_image", `{"path": "a"}`, event.Tool{Kind: event.Read, Paths: a}},
		{"codex", "collaborationspawn_agent", `{"message": "x"}`, event.Tool{Kind: event.Agent, Content: "x"}},
		{"gemini-cli", "read_many_files", `{"include": ["a"]}`, event.Tool{Kind: event.Read, Paths: a}},
		{"gemini-cli", "replace", `{"file_path": "a", "old_string": "x", "new_string": "y", "allow_multiple": true}`,
			event.Tool{Kind: event.Edit, Paths: a, Edits: swap}},
		{"gemini-cli", "web_fetch", `{"prompt": "see (https://a.test/x?y=1), then HTTP://b.test."}`,
			event.Tool{Kind: event.Fetch, URLs: []string{"https://a.test/x?y=1", "http://b.test"}}},
		{"kimi-cli", "WriteFile", `{"path": "a", "content": "x", "mode": "append"}`,
			event.Tool{Kind: event.Write, Paths: a, Content: "x", Append: true}},
		{"kimi-cli", "StrReplaceFile", `{"path": "a", "edit": {"old": "x", "new": "y", "replace_all": true}}`,
			event.Tool{Kind: event.Edit, Paths: a, Edits: swap}},
		{"kimi-cli", "StrReplaceFile", `{"path": "a", "edit": [{"old": "x", "new": "y", "replace_all": true}]}`,
			event.Tool{Kind: event.Edit, Paths: a, Edits: swap}},
		{"kimi-cli", "Glob", `{"pattern": "*", "directory": "a"}`, event.Tool{Kind: event.Glob, Paths: a, Pattern: "*"}},
		{"kimi-cli", "delete_repository", `{}`, event.Tool{Kind: event.MCP, Method: "delete_repository"}},
		{"kimi-cli", "Think", `{}`, event.Tool{Kind: event.Other}},
		{"hermes", "patch", `{"mode": "patch", "patch": "x", "path": "decoy"}`, event.Tool{Kind: event.Patch, Content: "x"}},
		{"hermes", "execute_code", `{"code": "x"}`, event.Tool{Kind: event.Code, Language: "python", Content: "x"}},
		{"hermes", "process", `{"action": "submit", "data": "ls"}`, event.Tool{Kind: event.Shell, Command: "ls"}},
		{"hermes", "search_files", `{"pattern": "*", "target": "files"}`, event.Tool{Kind: event.Glob, Paths: here, Pattern: "*"}},
		{"hermes", "web_extract", `{"urls": ["a"]}`, event.Tool{Kind: event.Fetch, URLs: a}},
		{"hermes", "web_extract", `{"urls": [{"url": "a"}, {"href": "b"}, "c"]}`, event.Tool{Kind: event.Fetch, URLs: []string{"a", "b", "c"}}},
		{"hermes", "process_manage", `{"action": "write", "data": "ls"}`, event.Tool{Kind: event.Shell, Command: "ls"}},
		{"hermes", "process_manage", `{"action": "poll"}`, event.Tool{Kind: event.Other}},
		{"hermes", "browser_exec", `{"code": "x"}`, event.Tool{Kind: event.Code, Language: "python", Content: "x"}},
		{"copilot-cli", "bash", `{"command": "runs", "Command": "decoy"}`, event.Tool{Kind: event.Shell, Command: "runs"}},
		{"copilot-cli", "powershell", `{"command": "dir"}`, event.Tool{Kind: event.PowerShell, Command: "dir"}},
		{"copilot-cli", "write_bash", `{"input": "ls"}`, event.Tool{Kind: event.Shell, Command: "ls"}},
		{"copilot-cli", "create", `{"path": "a", "file_text": "x"}`, written},
		{"copilot-cli", "str_replace_editor", `{"command": "create", "path": "a", "file_text": "x"}`, written},
		{"copilot-cli", "edit", `{"path": "a", "old_str": "x"}`, event.Tool{Kind: event.Edit, Paths: a, Edits: []event.Replacement{{Old: "x"}}}},
		{"copilot-cli", "apply_patch", `"x"`, event.Tool{Kind: event.Patch, Content: "x"}},
		{"copilot-cli", "rg", `{"pattern": "x"}`, names},
		{"copilot-cli", "grep", `{"pattern": "x", "paths": "", "output_mode": "content"}`, lines},
		{"copilot-cli", "glob", `{"paths": ["a", "b"]}`, event.Tool{Kind: event.Glob, Paths: []string{"a", "b"}}},
		{"copilot-cli", "my-db-drop_table", `{}`, event.Tool{Kind: event.MCP, Server: "my-db", Method: "drop_table"}},
		{"copilot-cli", "db-drop-table", `{}`, event.Tool{Kind: event.MCP, Server: "db", Method: "drop-table"}},
		{"copilot-cli", "read_bash", `{}`, event.Tool{Kind: event.Other}},
		{"opencode", "read", `{"filePath": "a", "path": "b"}`, event.Tool{Kind: event.Read, Paths: []string{"a", "b"}}},
		{"opencode", "write", `{"path": "a", "content": "x"}`, written},
		{"opencode", "edit", `{"filePath": "a", "oldString": "", "newString": "x"}`, written},
		{"opencode", "edit", `{"path": "a", "oldString": "x", "newString": "y", "replaceAll": true}`, swapped},
		{"opencode", "patch", `{"patchText": "x"}`, event.Tool{Kind: event.Patch, Content: "x"}},
		{"opencode", "grep", `{"pattern": "x"}`, lines},
		{"opencode", "execute", `{"code": "x"}`, event.Tool{Kind: event.Code, Language: "javascript", Content: "x"}},
		{"opencode", "db_drop_table", `{}`, event.Tool{Kind: event.MCP, Server: "db", Method: "drop_table"}},
		{"opencode", "todowrite", `{}`, event.Tool{Kind: event.Other}},
		{"cursor", "Write", `{"file_path": "a", "content": "x"}`, written},
		{"cursor", "Write", `{"file_path": "a", "old_string": "x", "new_string": "y", "replace_all": true}`, swapped},
		{"cursor", "StrReplace", `{"path": "a", "old_string": "x", "new_string": "y", "replace_all": true}`, swapped},
		{"cursor", "ApplyPatch", `"x"`, event.Tool{Kind: event.Patch, Content: "x"}},
		{"cursor", "Delete", `{"path": "a"}`, event.Tool{Kind: event.Patch, Content: "*** Begin Patch\n*** Delete File: a\n*** End Patch\n"}},
		{"cursor", "Grep", `{"pattern": "x"}`, lines},
		{"cursor", "MCP:drop_table", `{}`, event.Tool{Kind: event.MCP, Method: "drop_table"}},
		{"cursor", "TodoWrite", `{}`, event.Tool{Kind: event.Other}},
		{"kimi-cli", "Grep", `{"pattern": "x"}`, names},
		{"kimi-cli", "Grep", `{"pattern": "x", "output_mode": "files_with_matches"}`, names},
		{"kimi-cli", "Grep", `{"pattern": "x", "output_mode": "count_matches"}`, names},
		{"kimi-cli", "Grep", `{"pattern": "x", "output_mode": "content"}`, lines},
		{"kimi-cli", "Grep", `{"pattern": "x", "output_mode": "novel"}`, lines},
		{"kimi-cli", "Grep", `{"pattern": "x", "output_mode": ""}`, lines},
	} {
		call := toolCall(t, c.host, c.name, c.input)
		c.want.Name, c.want.Input = c.name, json.RawMessage(c.input)
		equal(t, c.host+" "+c.name+" "+call.Fault, call.Tool, c.want)
		equal(t, "fault", call.Fault, "")
	}
}

func TestGeminiNamesTheServerFromItsContext(t *testing.T) {
	call, _ := open(t, "gemini-cli").Normalize([]byte(`{"tool_name": "mcp_my_db_drop",
		"mcp_context": {"server_name": "my_db", "tool_name": "drop"}}`))
	equal(t, "tool", call.Tool, event.Tool{Kind: event.MCP, Name: "mcp_my_db_drop", Server: "my_db", Method: "drop"})
}

func TestTheModelMovesTheCallButNotTheWorkspace(t *testing.T) {
	t.Setenv("CLAUDE_PROJECT_DIR", project)
	t.Setenv("GEMINI_PROJECT_DIR", "")
	started, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	for name, workspace := range map[string]string{
		"claude-code/PreToolUse.Bash.after-cd":             project,
		"codex/PreToolUse.Bash.workdir":                    started,
		"codex/PreToolUse.apply_patch.from-shell":          project,
		"gemini-cli/BeforeTool.run_shell_command.dir_path": project,
		"kimi-cli/kimi-code.PreToolUse.Bash.cwd":           project,
		"hermes/pre_tool_call.terminal.workdir":            project,
		"opencode/tool.execute.before.bash.workdir":        project,
		"cursor/preToolUse.Shell.working_directory":        project,
	} {
		call := fixture(t, name)
		equal(t, name, []string{call.Cwd, call.Workspace}, []string{project + "/sub", workspace})
	}
	equal(t, "a cwd that Kimi CLI ignores", toolCall(t, "kimi-cli", "Shell", `{"command": "ls", "cwd": "/tmp"}`).Cwd, project)
}

func TestResults(t *testing.T) {
	const status = "<shellId: 1 completed with exit code 3>"
	const missing = "Could not read file because no file was found at the specified path.\nFile not found: /home/dev/project/missing.txt"
	for name, want := range map[string]event.Result{
		"claude-code/PostToolUse.Bash.output":           {Output: "hello\nwarn", DurationMS: 7},
		"claude-code/PostToolUse.Read":                  {Output: "hello\n", DurationMS: 3},
		"claude-code/PostToolUse.Edit":                  {DurationMS: 3},
		"claude-code/PostToolUse.Glob":                  {Output: "notes.txt", DurationMS: 8},
		"claude-code/PostToolUse.Grep":                  {Output: "notes.txt:1:goodbye", DurationMS: 12},
		"claude-code/PostToolUse.mcp__notes__echo_text": {Output: "hi", DurationMS: 4},
		"claude-code/PostToolUseFailure.Bash":           {Failed: true, ExitCode: new(3), Output: "Exit code 3\nout\nerr", DurationMS: 26},
		"codex/PostToolUse.mcp":                         {Output: "echo: hello"},
		"gemini-cli/AfterTool.read_file.failed":         {Failed: true, Output: missing},
		"kimi-cli/PostToolUse.Shell":                    {Output: "hello\n"},
		"kimi-cli/kimi-code.PostToolUseFailure.Bash":    {Failed: true, ExitCode: new(3), Output: "out\nCommand failed with exit code: 3."},
		"hermes/post_tool_call.terminal":                {ExitCode: new(0), Output: "hello", DurationMS: 42},
		"copilot-cli/postToolUse.bash.failed":           {Failed: true, ExitCode: new(3), Output: "out\nerr\n" + status},
		"copilot-cli/pascal.PostToolUse.Read":           {Output: "alpha\nbeta\n"},
		"copilot-cli/postToolUseFailure.view":           {Failed: true, Output: "Path does not exist"},
		"opencode/tool.execute.after.bash.failed":       {Failed: true, ExitCode: new(3), Output: "out\nerr\n"},
		"opencode/tool.execute.after.notes_echo_text":   {Output: "hello"},
		"opencode/v2.tool.execute.after.shell":          {ExitCode: new(0), Output: "hello\n"},
		"opencode/v2.tool.execute.after.read.failed":    {Failed: true, Output: "File not found: missing.txt"},
		"cursor/postToolUse.Shell":                      {Failed: true, ExitCode: new(3), Output: "hello\n", DurationMS: 12},
		"cursor/postToolUse.MCP":                        {Output: "hello", DurationMS: 4},
		"cursor/postToolUseFailure.Shell":               {Failed: true, Output: "timed out", DurationMS: 30000},
	} {
		equal(t, name, *fixture(t, name).Result, want)
	}
	for _, name := range []string{"gemini-cli/AfterTool.run_shell_command.failed", "kimi-cli/PostToolUse.Shell.failed"} {
		result := fixture(t, name).Result
		equal(t, name, []any{result.Failed, result.ExitCode}, []any{true, new(3)})
	}
	equal(t, "spawned", fixture(t, "claude-code/PostToolUse.Agent").Result.Spawned, "a760fbf58297b81d9")

	call, _ := open(t, "gemini-cli").Normalize([]byte(`{"hook_event_name": "AfterTool", "tool_name": "run_shell_command",
		"tool_input": {"command": "cat log"}, "tool_response": {"llmContent": "Output: a\nExit Code: 3\nb\nProcess Group PGID: 1"}}`))
	equal(t, "an exit code in the output", call.Result.Failed, false)
}

func TestANotebooksCellsAreItsOutput(t *testing.T) {
	call, _ := open(t, "claude-code").Normalize([]byte(`{"hook_event_name": "PostToolUse", "tool_name": "Read",
		"tool_input": {"file_path": "a.ipynb"}, "tool_response": {"file": {"cells": [{"source": "a"}, {"source": "b"}]}}}`))
	equal(t, "output", call.Result.Output, "a\nb")
}

func TestOutcomesInAResponse(t *testing.T) {
	for _, c := range []struct {
		tool, response string
		want           event.Result
	}{
		{"Bash", `{"output": "x", "exit_code": 2}`, event.Result{Failed: true, ExitCode: new(2), Output: "x"}},
		{"Bash", `{"output": "x", "error": "broke"}`, event.Result{Failed: true, Output: "x\nbroke"}},
		{"Bash", `{"output": "x", "error": "", "exit_code": 0}`, event.Result{ExitCode: new(0), Output: "x"}},
		{"Bash", `"agentId: a1"`, event.Result{Output: "agentId: a1"}},
		{"mcp__a__b", `{"content": [{"text": "no"}], "isError": true}`, event.Result{Failed: true, Output: "no"}},
		{"mcp__a__b", `{"content": [{"text": "x"}], "structuredContent": {"a":1}}`, event.Result{Output: "x\n" + `{"a":1}`}},
		{"SPAWN", `"{\"agent_id\": \"a1\"}"`, event.Result{Output: `{"agent_id": "a1"}`, Spawned: "a1"}},
		{"SPAWN", `[{"text": "Done.\nagentId: a1 (to resume)"}]`, event.Result{Output: "Done.\nagentId: a1 (to resume)", Spawned: "a1"}},
	} {
		for host, spawn := range map[string]string{"claude-code": "Agent", "codex": "spawn_agent"} {
			call, _ := open(t, host).Normalize([]byte(`{"hook_event_name": "PostToolUse", "tool_input": {"command": "x"}, "tool_name": "` +
				strings.Replace(c.tool, "SPAWN", spawn, 1) + `", "tool_response": ` + c.response + `}`))
			equal(t, host+" "+c.response, *call.Result, c.want)
		}
	}
}

func TestCodexExitCodeComesFromItsTranscript(t *testing.T) {
	path := filepath.Join(t.TempDir(), "rollout.jsonl")
	later := strings.Repeat(`{"type": "response_item"}`+"\n", 5000)
	if err := os.WriteFile(path, append(read(t, fixtures+"/codex/transcript.jsonl"), later...), 0o600); err != nil {
		t.Fatal(err)
	}
	for id, want := range map[string]event.Result{
		"call_1": {Failed: true, ExitCode: new(3)},
		"exec-7b1cc164-317f-45b7-9603-752b50571c74": {ExitCode: new(0)},
		"call_": {},
	} {
		native, _ := json.Marshal(map[string]any{
			"hook_event_name": "PostToolUse", "transcript_path": path, "tool_use_id": id,
			"tool_name": "Bash", "tool_input": map[string]string{"command": "x"},
		})
		call, _ := open(t, "codex").Normalize(native)
		equal(t, id, *call.Result, want)
	}
}

func TestOtherEvents(t *testing.T) {
	type summary struct {
		Type     event.Type
		Blocking bool
		Text     string
		Depth    int
	}
	for name, want := range map[string]summary{
		"claude-code/UserPromptSubmit":         {event.PrePrompt, false, "Run the steps.", 0},
		"claude-code/Stop":                     {event.PostResponse, false, "Done.", 0},
		"claude-code/PreToolUse.Bash.subagent": {event.PreAction, true, "", 1},
		"codex/PreToolUse.Bash.subagent":       {event.PreAction, true, "", 1},
		"codex/PermissionRequest.Bash":         {event.PreAction, true, "", 0},
		"codex/UserPromptSubmit":               {event.PrePrompt, false, "Run the scripted steps.", 0},
		"codex/Stop":                           {event.Session, false, "All tests pass.", 0},
		"gemini-cli/BeforeAgent":               {event.PrePrompt, true, "Run the steps.", 0},
		"gemini-cli/AfterAgent":                {event.PostResponse, false, "Done.", 0},
		"kimi-cli/kimi-code.UserPromptSubmit":  {event.PrePrompt, true, "Run the scripted steps.", 0},
		"hermes/pre_llm_call":                  {event.PrePrompt, false, "Run the tests.", 0},
		"copilot-cli/agentStop":                {event.PostResponse, false, "", 0},
		"copilot-cli/agentStop.subagent":       {event.Session, false, "", 1},
		"copilot-cli/pascal.UserPromptSubmit":  {event.PrePrompt, false, "Run the steps.", 0},
		"opencode/chat.message":                {event.PrePrompt, false, `"Run the steps."`, 0},
		"opencode/v2.session.prompt":           {event.PrePrompt, false, `"Run the steps."`, 0},
		"cursor/stop":                          {event.PostResponse, false, "", 0},
		"hermes/pre_verify":                    {event.PostResponse, false, "All tests pass.", 0},
	} {
		call := fixture(t, name)
		equal(t, name, summary{call.Type, open(t, call.Host).Blocking(call.Native), call.Text, call.Depth}, want)
	}
	equal(t, "unseen input", fixture(t, "codex/PreToolUse.Bash.interactive").UnseenInput, true)
}

func TestFaults(t *testing.T) {
	for input, want := range map[string]string{
		`{}`:                     "tool_name is missing",
		`{"tool_name": ""}`:      "tool_name is empty",
		`{"hook_event_name": 1}`: "hook_event_name must be a string, not a number",
		`{"tool_name": "Bash"}`:  "tool_input.command is missing",
		`{"tool_name": "Bash", "tool_input": "ls"}`:                              "tool_input must be an object, not a string",
		`{"tool_name": "Bash", "tool_input": {"command": ["ls"]}}`:               "tool_input.command must be a string, not a list",
		`{"tool_name": "Bash", "tool_input": {"command": "ls"}, "cwd": {}}`:      "cwd must be a string, not an object",
		`{"tool_name": "Write", "tool_input": {"file_path": "a", "content": 1}}`: "tool_input.content must be a string, not a number",
	} {
		a := open(t, "claude-code")
		call, known := a.Normalize([]byte(input))
		equal(t, input, []any{call.Fault, known, a.Blocking(call.Native)}, []any{want, true, true})
	}
}

func TestOpenNamesTheWayOut(t *testing.T) {
	for host, want := range map[string]string{
		"codx": `did you mean "codex"`, "": "use claude-code, codex", "openclaw": "bridge openclaw",
		"absent.toml": "cannot read the mapping file absent.toml",
	} {
		if _, err := adapter.Open(host); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", host, err, want)
		}
	}
}
