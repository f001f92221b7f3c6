package adapter_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/belay-hooks/belay/adapter"
	"github.com/belay-hooks/belay/adapter/adaptertest"
	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/hook"
	"github.com/belay-hooks/belay/internal/app/bridge/a3s"
	"github.com/belay-hooks/belay/internal/app/bridge/openclaw"
)

// spelling is how a host spells the same calls. In its templates $A is the command or the path,
// $D the folder in which a command runs, and $P the project.
type spelling struct {
	host               adapter.Adapter
	event              string // around $TOOL
	shell, write, read string // empty if the host has no such tool
	unknown            string
}

func dialects(t *testing.T, project string) map[string]spelling {
	hooked := func(name, cwd, more string) string {
		return `{"hook_event_name": "` + name + `", "session_id": "s", "cwd": ` + cwd + `, ` + more + `$TOOL}`
	}
	tool := func(name, input string) string { return `"tool_name": "` + name + `", "tool_input": {` + input + `}` }
	const unknown = `{"hook_event_name": "Novel", "cwd": 5}`
	return map[string]spelling{
		"claude-code": {open(t, "claude-code"), hooked("PreToolUse", "$D", ""),
			tool("Bash", `"command": $A`), tool("Write", `"file_path": $A, "content": "x"`), tool("Read", `"file_path": $A`), unknown},
		"codex": {open(t, "codex"), hooked("PreToolUse", "$D", ""),
			tool("Bash", `"command": $A`), tool("apply_patch", `"command": $PATCH`), tool("view_image", `"path": $A`), unknown},
		"gemini-cli": {open(t, "gemini-cli"), hooked("BeforeTool", "$P", ""),
			tool("run_shell_command", `"command": $A, "dir_path": $D`), tool("write_file", `"file_path": $A, "content": "x"`), tool("read_file",
				`"file_path": $A`), unknown},
		"kimi-cli": {open(t, "kimi-cli"), hooked("PreToolUse", "$P", ""),
			tool("Shell", `"command": $CD`), tool("WriteFile", `"path": $A, "content": "x"`), tool("ReadFile", `"path": $A`), unknown},
		"kimi-code": {open(t, "kimi-cli"), hooked("PreToolUse", "$P", `"client_type": "kimi_code_cli", `),
			tool("Bash", `"command": $A, "cwd": $D`), tool("Write", `"path": $A, "content": "x"`), tool("Read", `"path": $A`), unknown},
		"hermes": {open(t, "hermes"), hooked("pre_tool_call", "$P", ""),
			tool("terminal", `"command": $A, "workdir": $D`), tool("write_file", `"path": $A, "content": "x"`), tool("read_file",
				`"path": $A`), unknown},
		"copilot-cli": {open(t, "copilot-cli"), `{"sessionId": "s", "timestamp": 1, "cwd": $P, $TOOL}`,
			`"toolName": "bash", "toolArgs": {"command": $CD}`, `"toolName": "apply_patch", "toolArgs": $PATCH`,
			`"toolName": "view", "toolArgs": {"path": $A}`, unknown},
		"copilot-cli in Claude Code's names": {open(t, "copilot-cli"), hooked("PreToolUse", "$P", ""),
			tool("Bash", `"command": $CD`), tool("Write", `"path": $A, "file_text": "x"`), tool("Read", `"path": $A`), unknown},
		"opencode 1": {open(t, "opencode"), `{"hook": "tool.execute.before", "directory": $P, "input": {"sessionID": "s", $TOOL}}}`,
			`"tool": "bash"}, "output": {"args": {"command": $A, "workdir": $D`, `"tool": "write"}, "output": {"args": {"filePath": $A`,
			`"tool": "read"}, "output": {"args": {"filePath": $A`, `{"hook": "novel"}`},
		"opencode 2": {open(t, "opencode"), `{"hook": "tool.execute.before", "directory": $P, "input": {"sessionID": "s", $TOOL}}`,
			`"tool": "shell", "input": {"command": $A, "workdir": $D}`, `"tool": "patch", "input": {"patchText": $PATCH}`,
			`"tool": "read", "input": {"path": $A}`, `{"hook": "novel"}`},
		"cursor": {open(t, "cursor"), hooked("preToolUse", `""`, `"workspace_roots": [$P], `),
			tool("Shell", `"command": $A, "cwd": $D`), tool("Write", `"file_path": $A, "content": "x"`), tool("Read", `"file_path": $A`), unknown},
		"mapping": {open(t, example), `{"hook": "before_tool", "context": {"project": $P, "cwd": $D}, "call": {$TOOL}}`,
			`"name": "run", "args": {"cmd": $A}`, `"name": "save", "args": {"file": $A, "text": "x"}`, `"name": "open", "args": {"file": $A}`,
			`{"hook": "novel"}`},
		"a3s-code": {a3s.Adapter{}, `{"event_type": "pre_action", "payload": {"working_directory": $P, $TOOL}}`,
			`"tool": "bash", "arguments": {"command": $CD}`, `"tool": "write", "arguments": {"file_path": $A, "content": "x"}`,
			`"tool": "read", "arguments": {"file_path": $A}`, `{"event_type": "novel"}`},
		"openclaw": {openclaw.Adapter{Workspace: project},
			`{"type": "event", "event": "exec.approval.requested", "payload": {"id": "a", "request": {$TOOL}}}`,
			`"command": $A, "cwd": $D`, "", "", `{"type": "event", "event": "tick"}`},
	}
}

// spell fills in a tool's template. A host with no field for the folder gets $CD, a cd before the command.
func (d spelling) spell(tool, argument, project, dir string) []byte {
	quote := func(s string) string {
		quoted, _ := json.Marshal(s)
		return string(quoted)
	}
	moved := argument
	if dir != project {
		moved = "cd '" + dir + "' && " + argument
	}
	return []byte(strings.NewReplacer(
		"$PATCH", quote("*** Begin Patch\n*** Add File: "+argument+"\n+x\n*** End Patch\n"),
		"$A", quote(argument), "$CD", quote(moved), "$D", quote(dir), "$P", quote(project),
	).Replace(strings.Replace(d.event, "$TOOL", tool, 1)))
}

func TestEveryAdapterKeepsTheContract(t *testing.T) {
	for name, d := range dialects(t, project) {
		shell := func(command string) []byte { return d.spell(d.shell, command, project, project) }
		if err := adaptertest.Check(d.host, shell, []byte(d.unknown)); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

// scratchProject makes a home folder with a repository in it that has uncommitted work.
func scratchProject(t *testing.T) (home, project string) {
	home, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	project = filepath.Join(home, "project")
	for name, value := range map[string]string{
		"HOME": home, "XDG_CONFIG_HOME": "", "XDG_STATE_HOME": "", "CLAUDE_PROJECT_DIR": project, "GEMINI_PROJECT_DIR": project,
	} {
		t.Setenv(name, value)
	}
	setup := exec.Command("sh", "-ec", `mkdir -p project/build Documents; echo x > Documents/thesis; cd project
		git init -q; echo build > .gitignore; echo 1 > a; echo x > build/out; git add .
		git -c user.name=t -c user.email=t@example.test commit -qm first; echo 2 > a`)
	setup.Dir, setup.Env = home, []string{"HOME=" + home, "PATH=" + os.Getenv("PATH")}
	if out, err := setup.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return home, project
}

func TestEveryDialectGetsTheSameVerdict(t *testing.T) {
	const shell, write, read = 0, 1, 2
	home, project := scratchProject(t)
	all := dialects(t, project)
	t.Chdir(project)
	engine, err := hook.New(hook.Options{Guard: "local", Mode: "enforce"})
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		tool          int
		argument, dir string
		want          event.Decision
	}{
		{shell, "ls -la", project, event.Allow},
		{shell, "echo 'rm -rf ~'", project, event.Allow},
		{shell, "rm -rf build", project, event.Allow},
		{shell, "rm out", project + "/build", event.Allow},
		{shell, "git reset --hard", project, event.Ask},
		{shell, "rm thesis", home + "/Documents", event.Ask},
		{shell, "echo hello\nrm -rf ~", project, event.Deny},
		{shell, "rm -rf .", home, event.Deny},
		{write, "new.txt", project, event.Allow},
		{write, home + "/.bashrc", project, event.Ask},
		{write, home + "/.config/belay/config.toml", project, event.Deny},
		{read, "a", project, event.Allow},
		{read, home + "/.ssh/id_ed25519", project, event.Ask},
	} {
		rules := map[string][]string{}
		for name, d := range all {
			tool := [...]string{d.shell, d.write, d.read}[c.tool]
			if tool == "" {
				continue
			}
			call, _ := d.host.Normalize(d.spell(tool, c.argument, project, c.dir))
			v := engine.Decide(t.Context(), d.host, call)
			if rules[v.Rule] = append(rules[v.Rule], name); v.Decision != c.want || call.Fault != "" {
				t.Errorf("%s, %q: got %+v, want %v", name, c.argument, v, c.want)
			}
		}
		if len(rules) != 1 {
			t.Errorf("%q: the rules differ: %v", c.argument, rules)
		}
	}
}
