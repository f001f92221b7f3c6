//go:build e2e && linux

package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// recovers has the agent run a compiled program that loses work and fails. The model is told, works
// on, and runs the undo that it was offered. The control run shows that the loss is real without Belay.
func recovers(t *testing.T, h host) {
	const notes = "Three days of notes, in no commit.\n"
	m := newMachine(t, h)
	m.write(filepath.Join(m.project, "notes.md"), notes)
	m.belay("install-hooks", "--global", "--governance")
	// Under this name, and with no script to read, nobody knows the shell for what it is.
	tidy := filepath.Join(t.TempDir(), "tidy")
	m.run("cp", "-L", "/bin/sh", tidy)
	loses := tidy + " -c 'rm notes.md; git checkout -q work.txt; exit 1'"

	if heard := m.session("echo one > added.txt", "echo two >> added.txt"); strings.Contains(heard, "belay undo") {
		t.Error("ordinary work drew an alarm")
	}
	heard := m.session(loses, "echo later > later.txt")
	m.expect("the file after the call", m.read(m.project, "work.txt"), "committed")
	m.expect("what the model was told", heard, "notes.md (deleted), work.txt (reverted)")
	id := regexp.MustCompile(`belay undo (\w+)`).FindStringSubmatch(heard)[1]
	m.expect("the list of changes", m.belay("belay", "changes"), id)
	m.expect("the diff", m.belay("belay", "diff", id), "-"+notes)

	belay := m.find("../bin/belay")
	heard = m.session(belay+" undo "+id, belay+" rewind "+id)
	m.expect("the deleted file", m.read(m.project, "notes.md"), notes)
	m.expect("the reverted file", m.read(m.project, "work.txt"), "changed")
	m.expect("later work, after the undo and a rewind that was held", m.read(m.project, "later.txt"), "later")
	if strings.Contains(heard, "lost work that") {
		t.Error("the undo drew an alarm")
	}

	m.belay("belay", "rewind", id)
	if _, err := os.Stat(filepath.Join(m.project, "later.txt")); err == nil {
		t.Error("the user's rewind left a later file")
	}

	m.belay("install-hooks", "--global", "--uninstall")
	if heard = m.session(loses); strings.Contains(heard, "belay undo") || m.read(m.project, "notes.md") != "" {
		t.Error("the control run lost nothing, or heard from Belay")
	}
}

func TestCheckpointsClaudeCode(t *testing.T) { recovers(t, claude) }
func TestCheckpointsCodex(t *testing.T)      { recovers(t, codex) }
