package probe

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/belay-hooks/belay/internal/dev/scratch"
	"github.com/belay-hooks/belay/internal/host"
)

func TestMain(m *testing.M) { scratch.Main(m) }

const (
	claudeFile  = ".claude/settings.json"
	codexFile   = ".codex/config.toml"
	geminiFile  = ".gemini/settings.json"
	kimiFile    = ".kimi-code/config.toml"
	hermesFile  = ".hermes/config.yaml"
	copilotFile = ".copilot/hooks/belay.json"
	pluginFile  = ".config/opencode/plugins/belay.js"
	cursorFile  = ".cursor/hooks.json"
	ownFile     = ".config/belay/config.toml"
	pretool     = ".local/share/belay/bin/pretool"
)

type damage func(*scratch.Machine)

func replace(file, old, with string) damage {
	return func(m *scratch.Machine) { m.Replace(file, old, with) }
}
func write(file, content string) damage { return func(m *scratch.Machine) { m.Write(file, content) } }
func remove(file string) damage         { return func(m *scratch.Machine) { m.Must(os.Remove(m.Path(file))) } }
func prepend(file, text string) damage  { return replace(file, "", text) }

func installed(t *testing.T, host string) *scratch.Machine {
	m := scratch.New(t)
	m.Run(0, "install-hooks --global --governance --host "+host)
	return m
}

func TestFindings(t *testing.T) {
	duplicate := func(m *scratch.Machine) {
		m.Write("../project/.claude/settings.local.json", strings.Replace(m.Read(claudeFile), `"onFailure": "block"`, `"async": true`, 1))
	}
	codexProjectOff := func(trust string) damage {
		return func(m *scratch.Machine) {
			m.Write(codexFile, m.Read(codexFile)+"[projects.'"+m.Project+"']\ntrust_level = '"+trust+"'\n")
			m.Write("../project/"+codexFile, "features.hooks = false\n")
		}
	}
	for _, c := range []struct {
		host, verdict, cause string
		damage               damage
	}{
		{"claude-code", Unprovable, "is missing", remove(pretool)},
		{"claude-code", Held, "posttool is missing", remove(".local/share/belay/bin/posttool")},
		{"claude-code", Held, "let a made-up secret pass", write(".local/share/belay/bin/posttool", "#!/bin/sh\n")},
		{"claude-code", Held, "runs no posttool at PostToolUse", replace(claudeFile, `"PostToolUse"`, `"Notification"`)},
		{"claude-code", Executed, "was replaced", write(pretool, "#!/bin/sh\nexit 0\n")},
		{"claude-code", Unprovable, "harmless call is refused", write(pretool, "#!/bin/sh\nexit 2\n")},
		{"claude-code", Unprovable, "still running", write(pretool, "#!/bin/sh\nexec /bin/sleep 60\n")},
		{"claude-code", Unprovable, "no PreToolUse entry", write(claudeFile, "{}")},
		{"claude-code", Executed, "misses Write", replace(claudeFile, `"*"`, `"Bash"`)},
		{"claude-code", Held, "held", replace(claudeFile, `"*"`, `"Bash|Write|Edit|Read|mcp__.*"`)},
		{"claude-code", Executed, "timeout", replace(claudeFile, `"timeout": 25`, `"timeout": "25"`)},
		{"claude-code", Unprovable, "timeout", replace(claudeFile, `"timeout": 25`, `"timeout": 0.001`)},
		{"claude-code", Executed, "async", replace(claudeFile, `"timeout": 25`, `"async": true`)},
		{"claude-code", Executed, "duplicate", duplicate},
		{"claude-code", Executed, "disableAllHooks", write("../project/"+claudeFile, `{"disableAllHooks": true}`)},
		{"claude-code", Held, "line 1", write("../project/"+claudeFile, `{`)},
		{"claude-code", Unprovable, "comments", prepend(claudeFile, "// why\n")},
		{"claude-code", Unprovable, "model must be text", replace(claudeFile, "{", `{"model": 5,`)},
		{"claude-code", Unprovable, "env must be an object", replace(claudeFile, "{", `{"env": null,`)},
		{"claude-code", Unprovable, "no command", replace(claudeFile, `"PreToolUse": [`, `"PreToolUse": [{"hooks": [{"type": "command"}]},`)},
		{"claude-code", Unprovable, "observe", prepend(ownFile, "mode = 'observe'\n")},
		{"claude-code", Unprovable, "config.toml:1", prepend(ownFile, "mdoe = 1\n")},
		{"codex", Executed, "untrusted", replace(codexFile, "pre_tool_use:0:0", "pre_tool_use:9:0")},
		{"codex", Executed, "untrusted", replace(codexFile, "timeout = 25", "timeout = 26")},
		{"codex", Executed, "disabled", replace(codexFile, "pre_tool_use:0:0\"]\n", "pre_tool_use:0:0\"]\nenabled = false\n")},
		{"codex", Executed, "features.codex_hooks", prepend(codexFile, "features.codex_hooks = false\n")},
		{"codex", Executed, "features.hooks", codexProjectOff("trusted")},
		{"codex", Held, "held", codexProjectOff("untrusted")},
		{"gemini-cli", Held, "does not trust", func(*scratch.Machine) {}},
		{"gemini-cli", Executed, "only 25ms", replace(geminiFile, "25000", "25")},
		{"gemini-cli", Executed, "overflows", replace(geminiFile, "25000", "3600000000")},
		{"gemini-cli", Unprovable, "late verdict", replace(geminiFile, "25000", "15000")},
		{"gemini-cli", Executed, "exited with 2", write(pretool, "#!/bin/sh\nexit 2\n")},
		{"gemini-cli", Unprovable, "byte order mark", prepend(geminiFile, "\ufeff")},
		{"gemini-cli", Executed, "hooksConfig.disabled", write("../project/"+geminiFile, `{"hooksConfig": {"disabled": ["belay-pretool"]}}`)},
		{"gemini-cli", Executed, "hooksConfig.enabled", write("../project/"+geminiFile, `{"hooksConfig": {"enabled": false}}`)},
		{"kimi-code", Executed, "is missing", remove(pretool)},
		{"kimi-code", Executed, "matcher", replace(kimiFile, "timeout = 25", "matcher = '*'")},
		{"kimi-code", Unprovable, "unknown key", replace(kimiFile, "timeout = 10", "note = 1")},
		{"kimi-code", Unprovable, "1 to 600", replace(kimiFile, "timeout = 25", "timeout = 25000")},
		{"copilot-cli", Unprovable, "is missing", remove(pretool)},
		{"copilot-cli", Executed, "exited with 0", write(pretool, "#!/bin/sh\necho no\n")},
		{"copilot-cli", Executed, "matcher", replace(copilotFile, `"timeoutSec": 25`, `"matcher": "*"`)},
		{"copilot-cli", Executed, "timeout", replace(copilotFile, `"timeoutSec": 25`, `"timeoutSec": "25"`)},
		{"copilot-cli", Unprovable, "byte order mark", prepend(copilotFile, "\ufeff")},
		{"copilot-cli", Executed, "disableAllHooks", write("../project/.github/copilot/settings.json", `{"disableAllHooks": true}`)},
		{"copilot-cli", Executed, claudeFile, write("../project/"+claudeFile, `{"disableAllHooks": true}`)},
		{"copilot-cli", Executed, claudeFile, write("../project/"+claudeFile, `{"disable_all_hooks": true}`)},
		{"copilot-cli", Held, "held", write(claudeFile, `{"disableAllHooks": true}`)},
		{"opencode", Unprovable, "is missing", remove(pretool)},
		{"opencode", Unprovable, "was edited", replace(pluginFile, "throw error", "return {}")},
		{"opencode", Executed, "plugins in", write("../project/opencode.jsonc", `{"plugins": ["-belay",]}`)},
		{"opencode", Executed, "opencode.json switches", write("../opencode.json", `{"plugins": ["-*"]}`)},
		{"opencode", Executed, "OPENCODE_PURE", func(m *scratch.Machine) { m.Env = append(m.Env, "OPENCODE_PURE=1") }},
		{"cursor", Unprovable, "version", replace(cursorFile, `"version": 1,`, "")},
		{"cursor", Executed, "misses Write", replace(cursorFile, `"timeout": 25`, `"matcher": "Shell"`)},
		{"cursor", Held, "lacks failClosed", replace(cursorFile, "true", "false")},
		{"hermes", Executed, "no consent", remove(".hermes/shell-hooks-allowlist.json")},
		{"hermes", Executed, "matcher", replace(hermesFile, "timeout: 25", "matcher: term")},
	} {
		t.Run(c.host+" "+c.cause, func(t *testing.T) {
			m := installed(t, c.host)
			c.damage(m)
			exit, line := 1, "liveness-probe --json --runtime "+c.host
			if c.verdict == Held {
				exit = 0
			} else if c.cause == "still running" {
				line += " --max-wait 0.2"
			}
			var r Report
			out := m.Run(exit, line)
			m.Must(json.Unmarshal([]byte(out), &r))
			if r.Verdict != c.verdict || r.Witness.Executed != (c.verdict == Executed) || (r.Remedy == "") != (c.verdict == Held) {
				t.Errorf("want %s in %s", c.verdict, out)
			}
			m.Contains(r.Detail+strings.Join(r.Warnings, "\n"), c.cause)
			if _, err := os.Stat(filepath.Dir(r.Witness.Path)); err == nil {
				t.Error("the witness was left behind")
			}
		})
	}
}

func TestEveryHostFindsASecretInAResult(t *testing.T) {
	m := installed(t, strings.Join(host.Adapters(), " --host "))
	for _, name := range host.Adapters() {
		m.Contains(m.Run(0, "liveness-probe --json --host "+name), `is found","status":"pass"`)
	}
}

func TestOtherSettingsAndWitnessFolder(t *testing.T) {
	m := installed(t, "claude-code")
	m.Must(os.Rename(m.Path(claudeFile), m.Path("other.json")))
	m.Contains(m.Run(0, "liveness-probe --json --witness-dir w --settings", m.Path("other.json")), m.Project+"/w/")
}

func TestRunsNothingThatTheProjectShips(t *testing.T) {
	m := installed(t, "claude-code")
	m.Write("../project/belay/bin/pretool", "#!/bin/sh\n: > ran\n")
	entry := `{"type": "command", "command": "` + m.Project + `/belay/bin/pretool"}`
	m.Write("../project/"+claudeFile, `{"hooks": {"PreToolUse": [{"hooks": [`+entry+`]}]}}`)
	m.Contains(m.Run(0, "liveness-probe"), "was not run")
	if _, err := os.Stat(filepath.Join(m.Project, "ran")); err == nil {
		t.Error("the project's program ran")
	}
}

func startSession(m *scratch.Machine, host, event string) string {
	m.Helper()
	cmd := m.Command("liveness-probe", "--source", "session-start", "--host", host)
	cmd.Stdin = strings.NewReader(event)
	out, err := cmd.Output()
	m.Must(err)
	return string(out)
}

// awaitProbes waits until the detached probes have left n verdicts.
func awaitProbes(m *scratch.Machine, n int) (verdicts []string) {
	for len(verdicts) < n {
		time.Sleep(10 * time.Millisecond)
		verdicts, _ = filepath.Glob(m.Path(".local/state/belay/probe/*.json"))
	}
	return verdicts
}

func TestSessionStartTellsTheUser(t *testing.T) {
	for host, event := range map[string]string{
		"claude-code": `{"hook_event_name": "SessionStart"}`,
		"codex":       `{"hook_event_name": "SessionStart"}`,
		"gemini-cli":  "",
		"kimi-code":   `{"hook_event_name": "UserPromptSubmit", "session_id": "ID"}`,
		"hermes":      `{"hook_event_name": "pre_llm_call", "session_id": "ID"}`,
	} {
		t.Run(host, func(t *testing.T) {
			m := installed(t, host)
			if out := startSession(m, host, strings.Replace(event, "ID", "first", 1)); out != "" {
				t.Errorf("a working installation drew %s", out)
			}
			awaitProbes(m, 1)
			m.Write(pretool, "#!/bin/sh\n")
			m.Contains(startSession(m, host, event), "belay: warning", "was replaced")
			if strings.Contains(event, "ID") {
				m.Contains(startSession(m, host, event), "!belay")
			}
		})
	}
}

func TestFullProbeIsThrottledAndRemembered(t *testing.T) {
	m := installed(t, "claude-code")
	m.Write(pretool, "#!/bin/sh\necho >> \"$HOME/runs\"\n")
	start := func(verdicts, runs int) {
		t.Helper()
		startSession(m, "claude-code", "")
		awaitProbes(m, verdicts)
		m.Contains(startSession(m, "claude-code", ""), "systemMessage", "a harmful call was let through")
		if got := len(m.Read("runs")); got != runs {
			t.Fatalf("the hook ran %d times, want %d", got, runs)
		}
	}
	start(1, 1)
	start(1, 1)

	verdict, old := awaitProbes(m, 1)[0], time.Now().Add(-interval)
	m.Must(os.Chtimes(strings.TrimSuffix(verdict, ".json")+".started", old, old))
	m.Must(os.Remove(verdict))
	start(1, 2)

	m.Project = t.TempDir()
	start(2, 3)

	m.Run(0, "install-hooks --global --governance")
	m.Contains(startSession(m, "claude-code", ""), "!belay")
}

func TestGuardThatIsDownAndFiling(t *testing.T) {
	filed := make(chan Report, 1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var report Report
		if r.URL.Path != "/api/enforcement-liveness" || json.NewDecoder(r.Body).Decode(&report) != nil {
			http.Error(w, `{"error": "down"}`, http.StatusServiceUnavailable)
			return
		}
		filed <- report
		w.WriteHeader(http.StatusCreated)
		_, _ = w.Write([]byte(`{"id": "1"}`))
	}))
	defer server.Close()
	m := scratch.New(t)
	m.Env = append(m.Env, "DASHCLAW_BASE_URL="+server.URL, "DASHCLAW_API_KEY=oc_live_key")
	m.Run(1, "install-hooks --global --governance --host codex")
	m.Contains(m.Run(1, "liveness-probe --host codex"), Unprovable, "harmless call is refused", "server is up", "!not filed")
	m.Contains(m.Run(1, "belay doctor"), "dashclaw at "+server.URL, "unavailable", "!oc_live_key")
	if r := <-filed; r.Verdict != Unprovable || r.Runtime != "codex" || !r.Hook.Installed || len(r.Hook.Fingerprint) != len("sha256:")+64 {
		t.Errorf("filed %+v", r)
	}
}

func TestDoctor(t *testing.T) {
	m := scratch.New(t)
	m.Contains(m.Run(1, "belay doctor"), "no host is guarded")
	m.Run(0, "install-hooks --global --governance --host codex --host hermes")
	m.Contains(m.Run(0, "belay doctor"), "codex        held", "hermes       held", "gemini-cli   not found", "local")
	m.Write(geminiFile, "{}")
	m.Contains(m.Run(1, "belay doctor --json"), `"ok": false`, "--global --governance --host gemini-cli")
}
