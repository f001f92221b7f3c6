package install

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/belay-hooks/belay/internal/dev/scratch"
)

func TestPurgeKeepsProgramsThatADamagedReceiptMayName(t *testing.T) {
	for _, damage := range []string{"", `{"version": 1, "ho`, `{"version": 2}`, `{"version": 1, "host": "claude-code", "scope": "project"}`} {
		m := scratch.New(t)
		m.Run(0, "install-hooks --host claude-code")
		receipts, _ := os.ReadDir(m.Path(".local/share/belay/receipts"))
		m.Write(".local/share/belay/receipts/"+receipts[0].Name(), damage)
		project := m.Project
		m.Project = m.Home
		m.Contains(m.Run(1, "install-hooks --purge"), receipts[0].Name(), "the programs stay")
		m.Contains(m.Read(filepath.Join(project, claudeFile)), "pretool")

		m.Run(0, "install-hooks --uninstall --target", project)
		m.Contains(m.Run(0, "install-hooks --purge"), m.Path(".local/state/belay"))
	}
}

func TestPurgeInAProjectThatWasMoved(t *testing.T) {
	m := scratch.New(t)
	m.Run(0, "install-hooks --host claude-code")
	m.Must(os.Rename(m.Project, m.Project+"-moved"))
	m.Project += "-moved"
	const colleagues = `{"hooks": {"AfterAgent": [{"hooks": [{"type": "command", "command": "/home/kim/.local/share/belay/bin/stop"}]}]}}`
	m.Write(filepath.Join(m.Project, geminiFile), colleagues)
	m.Contains(m.Run(0, "install-hooks --purge"), "is gone", "Restart")
	m.Contains(m.Read(filepath.Join(m.Project, claudeFile)), "!pretool")
	m.Contains(m.Read(filepath.Join(m.Project, geminiFile)), colleagues)
}

func TestAFileThatGoesIsTreatedLikeOneThatStays(t *testing.T) {
	m := scratch.New(t)
	m.Run(0, install)
	m.Must(os.Link(m.Path(claudeFile), m.Path("dotfile")))
	m.Must(os.Chmod(m.Path(claudeFile), 0o444))
	m.Contains(m.Run(1, "install-hooks --purge"), "read-only", "the programs stay")
	m.Must(os.Chmod(m.Path(claudeFile), 0o600))
	m.Run(0, "install-hooks --purge")
	m.Contains(m.Read("dotfile"), "{", "!pretool")
}

func TestAManagedPurgeMissesNoHost(t *testing.T) {
	m := scratch.New(t)
	m.Contains(m.Run(0, "install-hooks --managed --purge --root", m.Path("stage")), "!not guarded")
}

func TestABareRunInTheHomeFolderIsForEveryProject(t *testing.T) {
	m := scratch.New(t)
	m.Write(kimiFile, "") // a host with no settings in projects
	m.Project = m.Home
	m.Contains(m.Run(0, "install-hooks"), "for every project", "  held  ", "!guards only")
	m.Contains(m.Run(0, install), "up to date", "!wired")
	m.Contains(m.Run(0, "install-hooks --uninstall"), "kimi-cli: removed")
}

func TestCommandsAreLinkedUpgradedAndWithdrawn(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("there the folder goes on the PATH")
	}
	m := scratch.New(t)
	current := m.Read(filepath.Join(m.Programs, "belay"))
	for _, old := range []string{".local/bin/belay", "tools/belay"} {
		m.Write(old, current+"an older build")
		m.Must(os.Chmod(m.Path(old), 0o700))
	}
	m.Write(".local/bin/install-hooks", "#!/bin/sh\n# the user's own\n")
	m.Env = append(m.Env, "PATH="+m.Path("tools"))
	m.Contains(m.Run(0, install), "upgraded", "install-hooks is another program", "!export PATH")
	if m.Read(".local/bin/belay") != current || m.Read("tools/belay") != current {
		t.Error("an old belay stayed beside the new hooks")
	}
	m.Run(0, "install-hooks --purge")
	if left, _ := os.ReadDir(m.Path(".local/bin")); len(left) != 1 || left[0].Name() != "install-hooks" {
		t.Errorf("want only the user's own program, got %v", left)
	}
	m.Contains(scratch.New(t).Run(0, install), "export PATH=")
}

func TestABareRunSaysHowLittleItGuards(t *testing.T) {
	m := scratch.New(t)
	m.Contains(m.Run(0, "install-hooks"), "guards only", "--global --governance")
	m.Project = filepath.Join(m.Home, "archive")
	m.Must(os.CopyFS(m.Project, os.DirFS(m.Programs)))
	m.Programs = m.Project
	m.Contains(m.Run(1, "install-hooks"), "not a project", "--global --governance")
	if exists(filepath.Join(m.Project, ".claude")) {
		t.Error("the archive's folder was wired")
	}
}

func TestAFailedProbeFailsTheRun(t *testing.T) {
	m := scratch.New(t)
	m.Write(claudeFile, `{"disableAllHooks": true}`)
	m.Contains(m.Run(1, install), "disableAllHooks")
	m.Write(claudeFile, "{}")
	m.Contains(m.Run(0, install+" --mode observe"), "the mode is observe")
}

func TestAReadOnlyFileIsLeftAlone(t *testing.T) {
	m := scratch.New(t)
	m.Write(claudeFile, "{}")
	m.Must(os.Chmod(m.Path(claudeFile), 0o444))
	m.Contains(m.Run(1, install), "read-only")
	if got := m.Read(claudeFile); got != "{}" {
		t.Errorf("got %s", got)
	}
}

func TestHardLinksStayOneFile(t *testing.T) {
	m := scratch.New(t)
	m.Write(claudeFile, "{}\n")
	m.Must(os.Link(m.Path(claudeFile), m.Path("dotfile")))
	original := m.Tree("")
	m.Run(0, install)
	m.Contains(m.Read("dotfile"), "pretool")
	m.Run(0, uninstall)
	same(m, m.Tree(""), original)
}

func TestYAMLThatEndsInABlockOfText(t *testing.T) {
	for _, original := range []string{
		"prompt: |\n  be brief", "agent:\r\n  prompt: >+ # why\r\n    be\r\n    brief", "prompt: &p |2\n   be brief", "prompt: |-\n  be brief",
		"hooks:\n  pre_tool_call:\n    - command: |\n        mine",
	} {
		m := scratch.New(t)
		m.Write(hermesFile, original)
		m.Contains(m.Run(0, install), "  held  ")
		if m.Run(0, uninstall); m.Read(hermesFile) != original {
			t.Errorf("%q came back as %q", original, m.Read(hermesFile))
		}
	}
}

func TestMigrateKeepsTheKeyThatTheHookUsed(t *testing.T) {
	for _, c := range []struct{ file, entry string }{
		{file: `DASHCLAW_API_KEY="ab$CD12ef"`},
		{file: "DASHCLAW_API_KEY=ab$CD12ef\nDASHCLAW_API_KEY=second"},
		{file: "DASHCLAW_API_KEY=lower", entry: `DASHCLAW_API_KEY='ab$CD12ef' `},
		{entry: `DASHCLAW_API_KEY=ab$TEAM_KEY `},
	} {
		m := pythonHook(t, c.file, c.entry)
		m.Env = append(m.Env, "TEAM_KEY=$CD12ef")
		m.Run(0, install+" --migrate")
		m.Contains(m.Read(ownFile), `api_key = "ab$CD12ef"`)
	}
	m := pythonHook(t, "", "")
	m.Contains(m.Run(1, install+" --migrate"), "api_key in "+m.Path(ownFile)+",", "nothing was changed")
}

// pythonHook gives a machine with a hook of DashClaw's, with more lines in its .env file and more words before its command.
func pythonHook(t *testing.T, lines, words string) *scratch.Machine {
	m := scratch.New(t)
	m.Write("hooks/.env", "DASHCLAW_BASE_URL=http://127.0.0.1:1\nDASHCLAW_HOOK_MODE=observe\n"+lines)
	m.Write(claudeFile, `{"hooks": {"Stop": [{"hooks": [
		{"type": "command", "command": "`+words+`python3 \"$HOME/hooks/dashclaw_stop.py\""}]}]}}`)
	return m
}

func TestMigrateTakesItsCommentsAndNamesWhatIsLeft(t *testing.T) {
	m := scratch.New(t)
	entry := "[[hooks]]\nevent = \"Stop\"\ncommand = \"clawsentry harness --framework kimi-cli\"\n"
	original := "# I once tried ClawSentry\nmodel = \"m\"\n\n# BEGIN ClawSentry hooks\n" + entry + "\n# clawsentry-managed\n" + entry +
		"# END ClawSentry hooks\n# my models\n[models]\n"
	m.Write(kimiFile, original)
	m.Write(filepath.Join(m.Project, ".claude/settings.local.json"),
		`{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "clawsentry-harness --framework claude-code"}]}]}}`)
	m.Contains(m.Run(0, install+" --migrate --guard local"), "settings.local.json still run", "--migrate --target")
	if got := m.Read(kimiFile); strings.Count(strings.ToLower(got), "clawsentry") != 1 {
		t.Errorf("want only the user's own mention in:\n%s", got)
	}
	m.Contains(m.Read(kimiFile), "# I once tried", "# my models")
	if m.Run(0, uninstall); m.Read(kimiFile) != original {
		t.Errorf("got %s", m.Read(kimiFile))
	}
}
