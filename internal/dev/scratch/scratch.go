// Package scratch lets a test run Belay's real programs in a home folder of its own.
package scratch

import (
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

var built string

// Main builds the programs, and runs the tests.
func Main(m *testing.M) {
	var err error
	if built, err = os.MkdirTemp("", "belay-built-"); err != nil {
		log.Fatal(err)
	}
	if err := Build(built); err != nil {
		log.Fatal(err)
	}
	code := m.Run()
	_ = os.RemoveAll(built)
	os.Exit(code)
}

// Machine is a home folder, with a space and a dollar sign in its name, and a project beside it.
// Its methods take paths relative to the home folder, or absolute ones.
type Machine struct {
	*testing.T
	Home, Project string
	Programs      string // the folder that Run starts them from
	Env           []string
}

// New makes an empty machine.
func New(t *testing.T) *Machine {
	top, err := filepath.EvalSymlinks(t.TempDir())
	m := &Machine{T: t, Home: filepath.Join(top, "my $HOME"), Project: filepath.Join(top, "project"), Programs: built}
	m.Env = []string{"HOME=" + m.Home, "PATH=" + filepath.Join(top, "none"), "TMPDIR=" + top}
	m.Env = append(m.Env, Emulator()...)
	if runtime.GOOS == "windows" {
		m.Env = append(m.Env, "USERPROFILE="+m.Home, "TEMP="+top, "TMP="+top)
	}
	m.Must(err)
	m.Must(os.Mkdir(m.Home, 0o700))
	m.Must(os.Mkdir(m.Project, 0o700))
	return m
}

// Emulator gives the variables that QEMU needs in every process, if the tests run under it.
func Emulator() []string {
	if value, set := os.LookupEnv("G_SLICE"); set {
		return []string{"G_SLICE=" + value}
	}
	return nil
}

// Must ends the test on an error.
func (m *Machine) Must(err error) {
	m.Helper()
	if err != nil {
		m.Fatal(err)
	}
}

// Path makes a path absolute.
func (m *Machine) Path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(m.Home, name)
}

// Write writes a file, which is executable if it starts with "#!".
func (m *Machine) Write(name, content string) {
	m.Helper()
	m.Must(os.MkdirAll(filepath.Dir(m.Path(name)), 0o700))
	m.Must(os.WriteFile(m.Path(name), []byte(content), 0o600))
	if strings.HasPrefix(content, "#!") {
		m.Must(os.Chmod(m.Path(name), 0o700))
	}
}

// Read gives a file's content.
func (m *Machine) Read(name string) string {
	m.Helper()
	content, err := os.ReadFile(m.Path(name))
	m.Must(err)
	return string(content)
}

// Replace changes the first occurrence of some text in a file.
func (m *Machine) Replace(name, old, with string) {
	m.Helper()
	m.Contains(m.Read(name), old)
	m.Write(name, strings.Replace(m.Read(name), old, with, 1))
}

// Tree gives the content of every file in a folder, other than Belay's programs and state.
func (m *Machine) Tree(dir string) map[string]string {
	tree := map[string]string{}
	m.Must(filepath.WalkDir(m.Path(dir), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == ".local" {
			return fs.SkipDir
		}
		if err == nil && entry.Type().IsRegular() {
			tree[path] = m.Read(path)
		}
		return err
	}))
	return tree
}

// Command prepares a run of one of the programs, in the project.
func (m *Machine) Command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(m.Programs, program), args...)
	cmd.Dir, cmd.Env = m.Project, m.Env
	return cmd
}

// Run runs a command line of words without spaces, and then more arguments. It expects an exit
// code, and gives all the output.
func (m *Machine) Run(exit int, line string, more ...string) string {
	m.Helper()
	words := strings.Fields(line)
	cmd := m.Command(words[0], append(words[1:], more...)...)
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != exit {
		m.Fatalf("%s: %v, want exit %d\n%s", line, err, exit, out)
	}
	return string(out)
}

// Contains expects each part in text or, if the part starts with "!", its absence.
func (m *Machine) Contains(text string, parts ...string) {
	m.Helper()
	for _, part := range parts {
		if rest, absent := strings.CutPrefix(part, "!"); strings.Contains(text, rest) == absent {
			m.Fatalf("want %q in:\n%s", part, text)
		}
	}
}
