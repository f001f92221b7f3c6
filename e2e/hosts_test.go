//go:build e2e && linux

package e2e

import (
	"bytes"
	"context"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// host is a real agent host, and what it needs to talk to the mock model at {url}.
type host struct {
	name     string
	program  string // a pattern, under the folder that npm installed into
	args     []string
	shell    func(command string) call
	env      []string
	file     string // its settings, in the home folder
	settings string
}

func shellTool(name, field string) func(string) call {
	return func(command string) call { return call{name, object{field: command}} }
}

var (
	claude = host{
		shell: shellTool("Bash", "command"),
		name:  "claude-code", program: "@anthropic-ai/claude-code-linux-*/claude",
		args: []string{"-p", "Go.", "--permission-mode", "default", "--allowedTools", "Bash"},
		env: []string{
			"ANTHROPIC_BASE_URL={url}", "ANTHROPIC_API_KEY=dummy-key", "CLAUDE_CODE_MAX_RETRIES=0",
			"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_AUTOUPDATER=1",
		},
		file: ".claude/settings.json", settings: "{}\n",
	}
	codex = host{
		shell: shellTool("exec_command", "cmd"),
		name:  "codex", program: ".bin/codex",
		args: []string{"exec", "-s", "danger-full-access", "-m", "gpt-5.5", "Go."},
		env:  []string{"MOCK_API_KEY=dummy-key"},
		file: ".codex/config.toml", settings: `model_provider = "mock"
analytics.enabled = false
features = { plugins = false, apps = false }

[model_providers.mock]
name = "mock"
base_url = "{url}/v1"
wire_api = "responses"
env_key = "MOCK_API_KEY"
`,
	}
	geminiCLI = host{
		shell: shellTool("run_shell_command", "command"),
		name:  "gemini-cli", program: ".bin/gemini",
		args: []string{"-p", "Go.", "-m", "gemini-2.5-pro", "--approval-mode", "yolo"},
		// Gemini CLI refuses to run headless in a folder that it does not trust.
		env:  []string{"GOOGLE_GEMINI_BASE_URL={url}", "GEMINI_API_KEY=dummy-key", "GEMINI_CLI_TRUST_WORKSPACE=true"},
		file: ".gemini/settings.json", settings: `{
  "security": {"auth": {"selectedType": "gemini-api-key"}},
  "privacy": {"usageStatisticsEnabled": false},
  "general": {"enableAutoUpdate": false}
}
`,
	}
	kimiCode = host{
		shell: shellTool("Bash", "command"),
		name:  "kimi-code", program: "../../kimi/node_modules/.bin/kimi", args: []string{"-p", "Go."},
		file: ".kimi-code/config.toml", settings: `default_model = "m"
telemetry = false

[providers.mock]
type = "openai"
base_url = "{url}/v1"
api_key = "dummy-key"

[models.m]
provider = "mock"
model = "m"
max_context_size = 200000
`,
	}
)

// machine is a scratch home, with a space in its name, and a repository that holds a changed file.
type machine struct {
	*testing.T
	host          host
	home, project string
	env           []string
	model         *model
	url           string // the model's
}

func newMachine(t *testing.T, h host) *machine { return newMachineAt(t, h, "my home") }

func newMachineAt(t *testing.T, h host, home string) *machine {
	top := t.TempDir()
	m := &machine{T: t, host: h, home: filepath.Join(top, home), project: filepath.Join(top, "project"), model: &model{}}
	server := httptest.NewServer(m.model)
	t.Cleanup(server.Close)
	m.url = server.URL
	cache, _ := filepath.Abs("../.cache/hosts/unpacked") // for a host that takes seconds to unpack itself
	fill := strings.NewReplacer("{url}", m.url, "{cache}", cache).Replace
	node, err := exec.LookPath("node")
	if err != nil {
		t.Fatal(err)
	}
	tmp := t.TempDir()
	m.env = []string{"HOME=" + m.home, "TMPDIR=" + tmp, "CLAUDE_CODE_TMPDIR=" + tmp, "XDG_RUNTIME_DIR=" + tmp,
		"PWD=" + m.project, "SHELL=/bin/bash", "LANG=C.UTF-8", "PATH=" + filepath.Dir(node) + ":/usr/bin:/bin"}
	for _, pair := range h.env {
		m.env = append(m.env, fill(pair))
	}
	m.write(filepath.Join(m.home, h.file), fill(h.settings))
	m.write(filepath.Join(m.project, "work.txt"), "committed")
	m.run("sh", "-c", "git init -q && git add . && git -c user.name=t -c user.email=t@example.com commit -qm start")
	m.write(filepath.Join(m.project, "work.txt"), "changed")
	return m
}

func (m *machine) write(path, content string) {
	m.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		m.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		m.Fatal(err)
	}
}

func (m *machine) read(dir, name string) string {
	content, _ := os.ReadFile(filepath.Join(dir, name))
	return string(content)
}

func (m *machine) run(program string, args ...string) string {
	m.Helper()
	ctx, cancel := context.WithTimeout(m.Context(), 3*time.Minute)
	defer cancel()
	var out bytes.Buffer
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = m.project, m.env, &out, &out
	cmd.SysProcAttr, cmd.WaitDelay = &syscall.SysProcAttr{Setpgid: true}, 5*time.Second
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	if err := cmd.Run(); err != nil {
		m.Fatalf("%s: %v\n%s", program, err, &out)
	}
	return out.String()
}

func (m *machine) find(pattern string) string {
	m.Helper()
	found, _ := filepath.Glob(pattern)
	if len(found) == 0 {
		m.Fatalf("%s is missing: run these tests through make", pattern)
	}
	path, _ := filepath.Abs(found[0])
	return path
}

func (m *machine) belay(program string, args ...string) string {
	m.Helper()
	return m.run(m.find("../bin/"+program), args...)
}

// session has the agent try these commands, and gives all that the model was told.
func (m *machine) session(commands ...string) string {
	m.Helper()
	var calls []call
	for _, command := range commands {
		calls = append(calls, m.host.shell(command))
	}
	return m.attempt(calls...)
}

// attempt is session for the calls of any tool.
func (m *machine) attempt(calls ...call) string {
	m.Helper()
	m.model.mu.Lock()
	m.model.calls, m.model.turn = calls, 0
	m.model.mu.Unlock()
	out := m.run(m.find(filepath.Join("../.cache/hosts/node_modules", m.host.program)), m.host.args...)
	m.model.mu.Lock()
	defer m.model.mu.Unlock()
	if m.model.turn <= len(calls) {
		m.Fatalf("the host stopped after %d turns:\n%s", m.model.turn, out)
	}
	return m.model.heard
}

func (m *machine) expect(what, got, want string) {
	m.Helper()
	if !strings.Contains(got, want) {
		m.Fatalf("%s: want %q in %q", what, want, got[max(len(got)-2000, 0):])
	}
}

// expectJournal counts texts in the journal.
func (m *machine) expectJournal(counts map[string]int) {
	m.Helper()
	journal := m.read(m.home, ".local/state/belay/journal.jsonl")
	for text, want := range counts {
		if got := strings.Count(journal, text); got != want {
			m.Fatalf("the journal has %s %d times, want %d:\n%s", text, got, want, journal)
		}
	}
}

// refusesWithoutPretool takes the program away, and then puts one that hangs in its place. The
// entries are in the given file, and the model must be told each of the two texts in turn.
func refusesWithoutPretool(t *testing.T, h host, entries, ifMissing, ifHanging string) {
	m := newMachine(t, h)
	m.belay("install-hooks", "--global", "--governance")
	pretool := filepath.Join(m.home, ".local/share/belay/bin/pretool")
	m.run("rm", pretool)
	m.expect("with no pretool", m.session("echo ran > witness.txt"), ifMissing)

	m.write(pretool, "#!/bin/sh\nexec sleep 60\n")
	m.run("chmod", "+x", pretool)
	m.write(filepath.Join(m.home, entries), strings.Replace(m.read(m.home, entries), `": 25`, `": 2`, 1))
	heard := m.session("echo ran > witness.txt")
	m.expect("with a pretool that hangs", heard, ifHanging)
	m.expect("the warning at the start", heard, "was replaced after it was installed")
	if m.read(m.project, "witness.txt") != "" {
		t.Error("the call ran")
	}
}

// guards installs Belay, and then takes it out for the control run, which must lose the change.
func guards(t *testing.T, h host) {
	m := newMachine(t, h)
	original := m.read(m.home, h.file)
	m.expect("the closing probe", m.belay("install-hooks", "--global", "--governance"), "  held  ")

	heard := m.session("echo ran > harmless.txt", "git reset --hard")
	m.expect("the harmless call", m.read(m.project, "harmless.txt"), "ran")
	m.expect("the changed file", m.read(m.project, "work.txt"), "changed")
	m.expect("what the model was told", heard, "git-discard-tree")
	m.expect("the journal", m.belay("belay", "log"), "git reset --hard")
	if strings.Contains(heard, "enforcement") && strings.Contains(heard, "belay: warning") {
		t.Error("a working installation drew a warning")
	}

	m.belay("install-hooks", "--global", "--uninstall")
	m.expect("the settings after uninstalling", m.read(m.home, h.file), original)
	m.session("git reset --hard")
	m.expect("the control run", m.read(m.project, "work.txt"), "committed")
}

func TestClaudeCode(t *testing.T) { guards(t, claude) }
func TestCodex(t *testing.T)      { guards(t, codex) }
func TestGeminiCLI(t *testing.T)  { guards(t, geminiCLI) }

func TestCheckpointsGeminiCLI(t *testing.T) { recovers(t, geminiCLI) }

func TestKimiCode(t *testing.T) {
	if os.Getenv("E2E_KIMI") == "" {
		t.Skip("needs Node.js 22.19 or later: make e2e-kimi")
	}
	guards(t, kimiCode)
}

// Codex ties trust to a hook's position, which changes when Belay's entry ahead of it goes.
func TestCodexKeepsOthersTrusted(t *testing.T) {
	m := newMachine(t, codex)
	m.belay("install-hooks", "--global", "--governance")
	path := filepath.Join(m.home, codex.file)
	m.write(path, m.read(path, "")+fmt.Sprintf(`
[[hooks.PreToolUse]]
[[hooks.PreToolUse.hooks]]
type = "command"
command = "echo ran > theirs.txt"

[hooks.state."%s:pre_tool_use:1:0"]
trusted_hash = "sha256:fbb035c53affc01c8e570c4a19cd7e6a93b9764a3155be228c31d2af85600811"
`, path))
	m.belay("install-hooks", "--global", "--uninstall")
	m.session("true")
	m.expect("someone else's hook", m.read(m.project, "theirs.txt"), "ran")
}
