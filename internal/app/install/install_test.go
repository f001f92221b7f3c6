package install

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/belay-hooks/belay/internal/dev/scratch"
	"github.com/belay-hooks/belay/internal/host/setup"
)

func TestMain(m *testing.M) { scratch.Main(m) }

const (
	install   = "install-hooks --global --governance"
	uninstall = "install-hooks --global --uninstall"

	claudeFile = ".claude/settings.json"
	codexFile  = ".codex/config.toml"
	geminiFile = ".gemini/settings.json"
	kimiFile   = ".kimi/config.toml"
	hermesFile = ".hermes/config.yaml"
	ownFile    = ".config/belay/config.toml"
	pretool    = ".local/share/belay/bin/pretool"
)

func same(m *scratch.Machine, got, want map[string]string) {
	m.Helper()
	delete(got, m.Path(ownFile))
	delete(want, m.Path(ownFile))
	if !maps.Equal(got, want) {
		m.Fatalf("got %q\nwant %q", got, want)
	}
}

func TestRoundTrip(t *testing.T) {
	for name, tree := range map[string]map[string]string{
		"empty": {claudeFile: "", codexFile: "", geminiFile: "\n", kimiFile: "", hermesFile: ""},
		"empty containers": {
			claudeFile: "{\n  \"hooks\": { \"Stop\": [ ] }\n}", codexFile: "[hooks]\n[hooks.state]", geminiFile: "{ }",
			kimiFile: "hooks = []\n\n[models]", hermesFile: "hooks: {}\nmodel: m",
			".hermes/shell-hooks-allowlist.json": `{"approvals": []}`,
		},
		"others' hooks": {
			claudeFile: "\ufeff{\r\n\t\"hooks\": {\"PreToolUse\": [{\"hooks\": [{\"type\": \"command\", \"command\": \"/bin/stop\"}]}]}\r\n}\r\n",
			codexFile:  "# mine\r\n[[hooks.Stop]]\r\nhooks = [{type = \"command\", command = \"x\"}] # why\r\n",
			geminiFile: "// mine\n{\"hooks\": {/* none */}}\n",
			kimiFile:   "[[hooks]]\nevent = \"Stop\"\ncommand = \"x\"\n\n[models]\n",
			hermesFile: "hooks:\r\n  pre_tool_call:\r\n  - command: x # why\r\n  outbound: []\r\n\r\n# next\r\nmodel: m\r\n",
		},
		"inline": {
			codexFile:  "hooks = { PreToolUse = [{ hooks = [{ type = \"command\", command = \"x\" }] }] }\n",
			kimiFile:   "hooks = [\n  { event = \"Stop\", command = \"x\" },\n]\n",
			hermesFile: "hooks: {pre_tool_call: [{command: x}]}\n",
		},
		"only folders": {".claude/x": "", ".codex/x": "", ".gemini/x": "", ".kimi-code/x": "", ".hermes/x": ""},
	} {
		t.Run(name, func(t *testing.T) {
			m := scratch.New(t)
			hosts := map[string]bool{}
			for file, content := range tree {
				m.Write(file, content)
				hosts[filepath.Dir(file)] = true
			}
			original := m.Tree("")
			m.Contains(m.Run(0, install+" --dry-run"), "\n+", "pretool")
			if entries, _ := os.ReadDir(m.Home); len(entries) != len(hosts) {
				t.Fatalf("a dry run left %v", entries)
			}
			same(m, m.Tree(""), original)

			if out := m.Run(0, install); strings.Count(out, "  held  ") != len(hosts) {
				t.Fatalf("want %d hosts held:\n%s", len(hosts), out)
			}
			installed := m.Tree("")
			m.Contains(m.Run(0, install), "up to date", "!granted", "!copied")
			m.Run(0, uninstall+" --dry-run")
			same(m, m.Tree(""), installed)
			m.Run(0, install+" --config", m.Path(ownFile)+"2") // which changes every entry
			m.Must(os.Remove(m.Path(ownFile) + "2"))
			m.Run(0, uninstall)
			same(m, m.Tree(""), original)
		})
	}
}

func TestUninstallKeepsLaterChanges(t *testing.T) {
	m := scratch.New(t)
	m.Write(claudeFile, "{\n  \"model\": \"a\",\n  \"hooks\": {}\n}\n")
	m.Write(hermesFile, "model: a\n")
	m.Run(0, install)
	m.Replace(claudeFile, `"a"`, `"b"`)
	m.Replace(hermesFile, "  pre_tool_call:\n", "  pre_tool_call:\n    - command: mine\n")
	m.Run(0, uninstall)
	same(m, m.Tree(""), map[string]string{
		m.Path(claudeFile): "{\n  \"model\": \"b\",\n  \"hooks\": {}\n}\n",
		m.Path(hermesFile): "model: a\nhooks:\n  pre_tool_call:\n    - command: mine\n",
	})
}

func TestBrokenFileLeavesOthersWhole(t *testing.T) {
	m := scratch.New(t)
	m.Write(claudeFile, "{\n\"a\": 1,\n}")
	m.Write(".kimi/config.json", "{}")
	m.Write(geminiFile, "{}")
	m.Contains(m.Run(1, install), "settings.json: line 2: trailing comma", "start kimi once", "  held  ")
	if m.Read(claudeFile) != "{\n\"a\": 1,\n}" || exists(m.Path(kimiFile)) {
		t.Error("a file that could not be edited was touched")
	}
	m.Write(claudeFile, "// why\n{}")
	m.Contains(m.Run(1, install+" --host claude-code"), "has comments", "unprovable")
}

func TestWritesThroughLinkAndKeepsMode(t *testing.T) {
	m := scratch.New(t)
	m.Write("dotfiles/claude.json", "{}")
	m.Must(os.Chmod(m.Path("dotfiles/claude.json"), 0o640))
	m.Must(os.Mkdir(m.Path("elsewhere"), 0o700))
	m.Must(os.Symlink("../dotfiles/claude.json", m.Path("elsewhere/settings.json")))
	m.Env = append(m.Env, "CLAUDE_CONFIG_DIR="+m.Path("elsewhere"))
	m.Run(0, install)
	m.Contains(m.Read("dotfiles/claude.json"), "pretool")
	if info, err := os.Stat(m.Path("dotfiles/claude.json")); err != nil || info.Mode().Perm() != 0o640 {
		t.Errorf("got %v, %v", info, err)
	}
}

func TestRecordOnly(t *testing.T) {
	m := scratch.New(t)
	m.Contains(m.Run(0, "install-hooks --global"), "guards nothing")
	m.Contains(m.Read(claudeFile), "posttool", "!pretool")
	m.Run(0, install)
	m.Contains(m.Run(0, "install-hooks --global"), "  held  ", "!guards nothing")
}

// A host too old for the exec form gives the bare command to a shell.
func TestOldClaudeCodeFailsClosed(t *testing.T) {
	m := scratch.New(t)
	m.Run(0, install)
	f, err := setup.Default().Open(m.Path(claudeFile))
	m.Must(err)
	cmd := exec.Command("/bin/sh", "-c", f.Get("hooks", "PreToolUse", 0, "hooks", 0, "command").(string))
	cmd.Env = m.Env
	if out, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != 2 {
		t.Errorf("got %v: %s", cmd.ProcessState, out)
	}
}

func TestCodexTrustFollowsPositions(t *testing.T) {
	m := scratch.New(t)
	m.Run(0, install+" --host codex")
	group := "\n[[hooks.PreToolUse]]\nhooks = [{type = \"command\", command = \"%s\"}]\n"
	state := fmt.Sprintf("\n[hooks.state.\"%s:pre_tool_use:%%d:0\"]\ntrusted_hash = \"sha256:theirs\"\n", m.Path(codexFile))
	theirs := fmt.Sprintf(group, "untrusted") + fmt.Sprintf(group, "trusted")
	m.Write(codexFile, m.Read(codexFile)+theirs+fmt.Sprintf(state, 2))
	m.Run(0, uninstall)
	if got, want := m.Read(codexFile), theirs+fmt.Sprintf(state, 1); got != want {
		t.Errorf("got %q\nwant %q", got, want)
	}
}

func TestLinkedCodexFolderIsTrustedEitherWay(t *testing.T) {
	m := scratch.New(t)
	m.Write("dotfiles/config.toml", "")
	m.Must(os.Symlink("dotfiles", m.Path(".codex")))
	m.Run(0, install)
	m.Contains(m.Read(codexFile), "/.codex/config.toml:pre_tool_use:0:0", "/dotfiles/config.toml:pre_tool_use:0:0")
	m.Env = append(m.Env, "CODEX_HOME="+m.Path(".codex"))
	m.Run(0, "liveness-probe --host codex")
}

func TestProjectAndPurge(t *testing.T) {
	m := scratch.New(t)
	m.Contains(m.Run(0, "install-hooks --host codex --host gemini-cli"), "granted trust", "does not trust", "!executed", "!unprovable")
	m.Contains(m.Read(codexFile), m.Project+"/.codex/config.toml:pre_tool_use:0:0", "!trust_level")
	m.Contains(m.Run(1, "install-hooks --host hermes"), "no project settings")

	project := m.Project
	m.Project = m.Home
	m.Run(0, "install-hooks --purge")
	same(m, m.Tree(""), nil)
	if left, _ := os.ReadDir(project); len(left) > 0 || exists(m.Path(".local/share/belay")) {
		t.Errorf("left behind: the programs, or %v", left)
	}
}

func TestPurgeKeepsProgramsThatAreStillNamed(t *testing.T) {
	m := scratch.New(t)
	m.Run(0, install)
	m.Write(claudeFile, m.Read(claudeFile)+"oops")
	m.Contains(m.Run(1, "install-hooks --purge"), "the programs stay")
	m.Read(pretool)
}

func TestManaged(t *testing.T) {
	m := scratch.New(t)
	root := filepath.Join(m.Project, "stage")
	m.Write(root+"/etc/codex/requirements.toml", "[features]\nother = true\n")
	m.Env = append(m.Env, "DASHCLAW_BASE_URL=https://guard.example", "DASHCLAW_API_KEY=oc_live_secret")
	m.Run(0, "install-hooks --managed --root", root)
	m.Contains(m.Read(root+"/etc/claude-code/managed-settings.json"), `"/usr/local/lib/belay/bin/pretool"`)
	m.Contains(m.Read(root+"/etc/codex/requirements.toml"), "other = true\nhooks = true\n", "!trusted_hash")
	m.Contains(m.Read(root+"/etc/gemini-cli/settings.json"), `"enabled": true`)
	m.Contains(m.Read(root+"/etc/belay/config.toml"), "guard.example")
	for path, content := range m.Tree(root) {
		m.Contains(content, "!"+root, "!oc_live_secret")
		private := strings.Contains(path, "receipts") || strings.HasSuffix(path, "requirements.toml")
		if info, _ := os.Stat(path); info.Mode()&0o004 == 0 && !private {
			t.Errorf("not every account can read %s", path)
		}
	}
	if left, _ := os.ReadDir(m.Home); len(left) > 0 {
		t.Errorf("staging wrote %v", left)
	}
	m.Run(0, "install-hooks --managed --purge --root", root)
	tree := m.Tree(root)
	delete(tree, root+"/etc/belay/config.toml")
	same(m, tree, map[string]string{root + "/etc/codex/requirements.toml": "[features]\nother = true\n"})
}

func TestLaterRunsChangeOnlyWhatFlagsName(t *testing.T) {
	m := scratch.New(t)
	m.Env = append(m.Env, "BELAY_PRESET=high")
	m.Run(0, install)
	before := m.Read(ownFile)
	m.Contains(before, "\npreset = \"high\"")
	m.Env = append(m.Env, "BELAY_PRESET=low", "BELAY_MODE=observe")
	m.Contains(m.Run(1, install+" --guard dashclaw"), "nothing was changed")
	m.Run(0, install+" --agent-id bot")
	if got := strings.Replace(m.Read(ownFile), "agent_id = \"bot\"\n", "", 1); got != before {
		t.Errorf("got %s", m.Read(ownFile))
	}
}

func TestMigrateDashClaw(t *testing.T) {
	m := scratch.New(t)
	m.Write(".dashclaw/claude-hooks/.env", "DASHCLAW_BASE_URL=http://127.0.0.1:1\nDASHCLAW_API_KEY=oc_live_secret\n"+
		"DASHCLAW_HOOK_MODE=observe\nBELAY_PRESET=low\n")
	m.Write(claudeFile, `{"hooks": {"PreToolUse": [{"hooks": [
  {"type": "command", "command": "python3 \"$HOME/.dashclaw/claude-hooks/dashclaw_pretool.py\" --agent-id team-bot"},
  {"type": "command", "command": "python3 my_dashclaw_pretool.py"}]}],
  "Stop": [{"hooks": [{"type": "command", "command": "node \"x/run_hook.cjs\" dashclaw_stop.py"}]}]}}`)
	original := m.Read(claudeFile)
	m.Contains(m.Run(0, install), "DashClaw's Python hooks (2)", "--migrate")
	m.Contains(m.Run(0, install+" --migrate"), "replaced DashClaw's", "!oc_live_secret")
	m.Contains(m.Run(0, install), "up to date")
	m.Contains(m.Read(claudeFile), `"--agent-id", "team-bot"`, "my_dashclaw_pretool.py")
	m.Contains(m.Read(claudeFile), "!claude-hooks", "!dashclaw_stop.py", "!oc_live_secret")
	m.Contains(m.Read(ownFile), "\nguard = \"dashclaw\"", "\nmode = \"observe\"", "127.0.0.1:1", "oc_live_secret", "!\npreset =")
	if m.Run(0, uninstall); m.Read(claudeFile) != original {
		t.Errorf("got %s", m.Read(claudeFile))
	}
}

func TestMigrateClawSentry(t *testing.T) {
	m := scratch.New(t)
	socket := filepath.Join(m.Project, "gateway.sock")
	m.Write(".codex/hooks.json", `{"hooks": {"PreToolUse": [{"hooks": [
		{"type": "command", "command": "CS_UDS_PATH=`+socket+` clawsentry harness --framework codex"}]}]}}`)
	m.Write(kimiFile, "[[hooks]]\nevent = \"Stop\"\ncommand = \"sh -c 'clawsentry-harness --async 2>/dev/null'\"\n")
	m.Contains(m.Run(1, install+" --migrate"), "codex: replaced ClawSentry's", "kimi-cli: replaced ClawSentry's")
	m.Contains(m.Read(".codex/hooks.json")+m.Read(kimiFile), "!clawsentry")
	m.Contains(m.Read(ownFile), "\nguard = \"ahp\"", socket)
}

func TestUpgradeUnderRunningSessions(t *testing.T) {
	m := scratch.New(t)
	m.Run(0, install+" --host codex")
	settings, installed := m.Read(codexFile), m.Path(filepath.Dir(pretool))
	next := filepath.Join(m.Project, "next")
	m.Must(os.CopyFS(next, os.DirFS(m.Programs)))
	m.Write(next+"/pretool", m.Read(next+"/pretool")+"a newer build")

	m.Programs = next
	upgrade := m.Command("install-hooks", "--global", "--governance")
	m.Must(upgrade.Start())
	done := make(chan error, 1)
	go func() { done <- upgrade.Wait() }()
	for m.Programs = installed; len(done) == 0; {
		m.Run(0, "pretool --version")
	}
	m.Must(<-done)
	m.Must(os.RemoveAll(next))
	m.Contains(m.Run(0, "liveness-probe --host codex"), "!replaced")
	if !strings.HasSuffix(m.Read(pretool), "a newer build") || m.Read(codexFile) != settings {
		t.Error("want the new program, under the same entries and trust")
	}
}

func TestReplacesLinkedProgramWithoutWritingThrough(t *testing.T) {
	m := scratch.New(t)
	m.Run(0, install)
	m.Write("other", "#!/bin/sh\n")
	m.Must(os.Remove(m.Path(pretool)))
	m.Must(os.Symlink(m.Path("other"), m.Path(pretool)))
	m.Contains(m.Run(0, install), "  held  ")
	if m.Read("other") != "#!/bin/sh\n" {
		t.Error("the link's target was overwritten")
	}
}

// Wherever a run is killed, the file is the old one or the new one, and the next run recovers.
func TestKillAtAnyPoint(t *testing.T) {
	m := scratch.New(t)
	original := "{\"note\": \"" + strings.Repeat("x", 200_000) + "\", \"hooks\": { }}"
	m.Write(claudeFile, original)
	m.Run(0, install)
	installed := m.Read(claudeFile)
	m.Programs = m.Path(filepath.Dir(pretool))
	m.Run(0, uninstall)
	started := time.Now()
	m.Run(0, install)
	took := time.Since(started)

	const steps = 20
	for i := range steps {
		for _, line := range []string{uninstall, install} {
			cmd := m.Command("install-hooks", strings.Fields(line)[1:]...)
			m.Must(cmd.Start())
			time.Sleep(took * time.Duration(i) / steps)
			_ = cmd.Process.Kill()
			_ = cmd.Wait()
			if got, _ := os.ReadFile(m.Path(claudeFile)); !bytes.Equal(got, []byte(original)) && !bytes.Equal(got, []byte(installed)) {
				t.Fatalf("killed at step %d of %s: %d bytes are neither the old file nor the new", i, line, len(got))
			}
		}
	}
	m.Run(0, install)
	if m.Run(0, uninstall); m.Read(claudeFile) != original {
		t.Error("the original did not come back")
	}
}

func TestBadUsage(t *testing.T) {
	m := scratch.New(t)
	m.Contains(m.Run(2, "install-hooks --globel"), "--global")
	m.Contains(m.Run(2, "install-hooks --root x"), "--managed")
	m.Contains(m.Run(1, install+" --host acme"), "unknown host")
	m.Contains(m.Run(1, "install-hooks --target nowhere"), "not a folder")
	m.Contains(m.Run(1, install+" --mode observ"), "observe")
	if left, _ := os.ReadDir(m.Home); len(left) > 0 {
		t.Errorf("bad usage wrote %v", left)
	}
}
