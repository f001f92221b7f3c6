package install

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/belay-hooks/belay/internal/dev/scratch"
)

const (
	copilotFile = ".copilot/hooks/belay.json"
	pluginFile  = ".config/opencode/plugins/belay.js"
	cursorFile  = ".cursor/hooks.json"
	newerHosts  = " --host copilot-cli --host opencode --host cursor"
)

func TestHostsWithOtherKindsOfFile(t *testing.T) {
	for name, cursor := range map[string]string{
		"empty": "", "no version": "{ }",
		"others' hooks": "\ufeff{\r\n\t\"version\": 1,\r\n\t\"hooks\": {\"preToolUse\": [{\"command\": \"x\"}]}\r\n}",
	} {
		t.Run(name, func(t *testing.T) {
			m := scratch.New(t)
			m.Write(cursorFile, cursor)
			m.Write(".copilot/hooks/mine.json", "{}")
			m.Write(".config/opencode/opencode.jsonc", "{\"model\": \"m\",} // mine")
			original := m.Tree("")
			if out := m.Run(0, install); strings.Count(out, "  held  ") != 3 || strings.Contains(out, "warning") {
				t.Fatalf("want the three found and held:\n%s", out)
			}
			m.Contains(m.Run(0, install), "up to date", "!wired")
			m.Run(0, uninstall)
			same(m, m.Tree(""), original)
		})
	}
}

func TestAProjectIsLeftWithNoFolders(t *testing.T) {
	m := scratch.New(t)
	m.Run(0, "install-hooks"+newerHosts)
	m.Run(0, "install-hooks --purge")
	if left, _ := os.ReadDir(m.Project); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}

func TestOwnFilesGoWithoutAReceipt(t *testing.T) {
	m := scratch.New(t)
	m.Env = append(m.Env, "XDG_CONFIG_HOME="+m.Path("xdg"))
	m.Run(0, install+newerHosts)
	m.Contains(m.Read("xdg/opencode/plugins/belay.js"), "pretool")
	m.Must(os.RemoveAll(m.Path(".local/share/belay/receipts")))
	m.Run(0, uninstall)
	if exists(m.Path(copilotFile)) || exists(m.Path("xdg/opencode/plugins/belay.js")) {
		t.Error("an empty file was left")
	}
}

func TestThePluginIsMendedButAnothersIsKept(t *testing.T) {
	m := scratch.New(t)
	m.Run(0, install+" --host opencode")
	whole := m.Read(pluginFile)
	for _, damaged := range []string{whole[:400], strings.Replace(whole, "throw error", "return {}", 1), ""} {
		m.Write(pluginFile, damaged)
		if m.Run(0, install); m.Read(pluginFile) != whole {
			t.Errorf("not mended: %s", m.Read(pluginFile))
		}
	}
	m.Write(pluginFile, "export default {}")
	m.Contains(m.Run(1, install)+m.Read(pluginFile), "somebody else's plugin", "export default {}")
}

func TestTheBackstopStaysBehindPretool(t *testing.T) {
	m := scratch.New(t)
	m.Run(0, install+" --host copilot-cli")
	m.Replace(copilotFile, `"timeoutSec": 25`, `"timeoutSec": 24`)
	m.Run(0, install)
	if text := m.Read(copilotFile); strings.Index(text, "--backstop") < strings.Index(text, "pretool") {
		t.Error(text)
	}
}

// Cursor may hand the command of Claude Code's entry to a shell, without its args.
func TestABorrowedEntryStartsInAShell(t *testing.T) {
	m := scratch.New(t)
	m.Run(0, install+" --host claude-code")
	m.Contains(m.Run(0, install+" --host cursor"), "may then refuse every call")
	m.Contains(m.Run(0, install), "!may then refuse")

	_, rest, _ := strings.Cut(m.Read(claudeFile), `"command": "`)
	command, _, _ := strings.Cut(rest, `"`)
	cmd := exec.Command("/bin/sh", "-c", command)
	cmd.Env = m.Env
	cmd.Stdin = strings.NewReader(`{"cursor_version": "1", "tool_name": "Shell", "tool_input": {"command": "ls"}}`)
	if out, err := cmd.CombinedOutput(); err != nil || string(out) != "{}\n" {
		t.Errorf("%s: %v, %s", command, err, out)
	}
}
