//go:build e2e && linux

package e2e

import (
	"path/filepath"
	"strings"
	"testing"
)

const (
	madeUpKey = "Zq8vK2mXw7" + "Lp4RtY9bNc"
	itsMask   = "[belay-masked API_KEY from .env]"
)

// leaky is a machine with Belay installed, and a secret in .env that a log repeats.
func leaky(t *testing.T, h host) *machine {
	m := newMachine(t, h)
	m.write(filepath.Join(m.project, ".env"), "PORT=3000\nAPI_KEY="+madeUpKey+"\n")
	m.write(filepath.Join(m.project, "debug.txt"), "logged in with "+madeUpKey+" on port 3000\n")
	m.belay("install-hooks", "--global", "--governance")
	return m
}

func (m *machine) expectNoSecret(what, text string) {
	m.Helper()
	if at := strings.Index(text, madeUpKey); at >= 0 {
		m.Fatalf("%s holds the secret: %s", what, text[max(at-300, 0):at])
	}
}

// masks has the agent come upon the secret by each call and by two commands, and then write the
// mask back. The control run shows that the same calls leak without Belay.
func masks(t *testing.T, h host, more func(log string) []call) {
	m := leaky(t, h)
	calls := append(more(filepath.Join(m.project, "debug.txt")), h.shell("cat debug.txt"), h.shell("cat debug.txt >&2"))

	heard := m.attempt(append(calls, h.shell("echo 'logged in with "+itsMask+"' > debug.txt"))...)
	m.expectNoSecret("what the model was told", heard)
	if got := strings.Count(heard, "logged in with "+itsMask+" on port 3000"); got != len(calls) {
		t.Errorf("%d of %d results came masked", got, len(calls))
	}
	m.expect("the refusal", heard, "mask-write")
	m.expect("the file", m.read(m.project, "debug.txt"), madeUpKey)
	log := m.belay("belay", "log")
	m.expect("the journal", log, "API_KEY from .env")
	m.expectNoSecret("the journal", log)

	m.belay("install-hooks", "--global", "--uninstall")
	m.expect("the control run", m.attempt(calls...), madeUpKey)
	replay := m.belay("belay", "replay", filepath.Dir(filepath.Join(m.home, h.file)))
	m.expect("the replay", replay, "\n  API_KEY from .env")
	m.expectNoSecret("the replay", replay)
}

func TestMaskingClaudeCode(t *testing.T) {
	masks(t, claude, func(log string) []call { return []call{{"Read", object{"file_path": log}}} })
}

func TestMaskingCodex(t *testing.T) {
	masks(t, codex, func(string) []call { return []call{codex.shell("cat debug.txt; exit 3")} })
}

func TestMaskingGeminiCLI(t *testing.T) {
	masks(t, geminiCLI, func(log string) []call {
		return []call{{"read_file", object{"file_path": log}}, geminiCLI.shell("cat debug.txt; exit 3")}
	})
}

// A host cuts a long result short, or saves it to a file and shows a part. Neither may undo a mask.
func TestMaskingLongResults(t *testing.T) {
	for name, h := range map[string]host{"claude-code": claude, "codex": codex, "gemini-cli": geminiCLI} {
		t.Run(name, func(t *testing.T) {
			heard := leaky(t, h).session("cat debug.txt; seq 3000; cat debug.txt", "cat debug.txt; seq 40000; cat debug.txt")
			if strings.Contains(heard, madeUpKey) || strings.Count(heard, "logged in with "+itsMask) < 3 {
				t.Errorf("%d secrets and %d masks came through", strings.Count(heard, madeUpKey), strings.Count(heard, itsMask))
			}
		})
	}
}

// Nothing replaces the error of a failed call on Claude Code. If this test finds no secret, that has changed.
func TestMaskingSaysWhatClaudeCodeSaw(t *testing.T) {
	heard := leaky(t, claude).session("cat debug.txt; exit 3")
	for _, want := range []string{madeUpKey, "the model has seen API_KEY from .env", "should be rotated"} {
		if !strings.Contains(heard, want) {
			t.Errorf("the model was not told %q", want)
		}
	}
}
