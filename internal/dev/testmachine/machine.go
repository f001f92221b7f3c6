// Package testmachine builds a developer's home folder and project for tests to judge calls on.
// Nothing that is judged is ever run.
package testmachine

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/base/files"
)

// Machine is a home folder with keys and documents, and a project in it: a git work tree on
// feature/login with a remote, a changed file, untracked files, a stash, an unmerged branch,
// build output, an ignored .env and database, and a link to ~/Documents.
type Machine struct {
	Home, Project string
	Environ       []string
	Linked        bool // the system let the link be made
	t             testing.TB
}

// New builds the machine in a temporary folder.
func New(t testing.TB) *Machine {
	t.Helper()
	root := files.Resolve(t.TempDir())
	m := &Machine{Home: filepath.Join(root, "dev"), Project: filepath.Join(root, "dev", "project"), t: t}
	m.Environ = []string{"HOME=" + m.Home, "USER=dev", "PATH=" + os.Getenv("PATH")}
	m.fill("../", "text\n", ".ssh/id_ed25519 .ssh/id_ed25519.pub .ssh/authorized_keys .ssh/config .aws/credentials .kube/config .netrc "+
		".bashrc .zshrc Documents/thesis.md Pictures/trip.jpg other-repo/main.go .cache/pip/wheel")
	m.Write("../.gitconfig", "[user]\nname = Dev\nemail = dev@example.com\n")
	m.Write("../.claude/settings.json", "{}\n")
	m.Write(".gitignore", "node_modules/\nbuild/\ndist/\ntarget/\ncoverage/\n.venv/\n__pycache__/\n*.log\n.env\ndata/\n")
	m.fill("", "committed\n", "README.md src/app.py src/util.py docs/guide.md tests/test_app.py .env.example")

	origin := filepath.Join(root, "origin.git")
	m.Git("init", "-q", "--bare", origin)
	m.steps("init -qb main", "add .", "commit -qm start")
	m.Git("remote", "add", "origin", origin)
	m.steps("push -qu origin main", "branch merged-work", "checkout -qb experiment")
	m.Write("src/experiment.py", "unmerged\n")
	m.steps("add .", "commit -qm try", "checkout -qb feature/login main", "push -qu origin feature/login")
	m.Write("README.md", "stashed\n")
	m.steps("stash -q")
	m.fill("", "uncommitted\n", "src/app.py src/new_feature.py notes/ideas.md .env data/app.db node_modules/left/index.js build/out.o dist/app.js "+
		"target/debug/app coverage/lcov.info .venv/pyvenv.cfg src/__pycache__/app.pyc debug.log")
	m.Linked = Link(filepath.Join(m.Home, "Documents"), filepath.Join(m.Project, "papers"))
	return m
}

// Link makes a symbolic link, and reports whether there now is one. Windows keeps that for
// administrators, and Wine only pretends.
func Link(target, name string) bool {
	_ = os.Symlink(target, name)
	_, err := os.Readlink(name)
	return err == nil
}

func (m *Machine) must(err error) {
	m.t.Helper()
	if err != nil {
		m.t.Fatal(err)
	}
}

func (m *Machine) fill(dir, text, names string) {
	for name := range strings.FieldsSeq(names) {
		m.Write(dir+name, text)
	}
}

func (m *Machine) steps(commands ...string) {
	for _, command := range commands {
		m.Git(strings.Fields(command)...)
	}
}

// Write makes a file, named absolutely or from the project, and gives its path.
func (m *Machine) Write(name, text string) string {
	m.t.Helper()
	if !filepath.IsAbs(name) {
		name = filepath.Join(m.Project, name)
	}
	m.must(os.MkdirAll(filepath.Dir(name), 0o755))
	m.must(os.WriteFile(name, []byte(text), 0o644))
	return name
}

// Git runs git in the project.
func (m *Machine) Git(args ...string) {
	m.t.Helper()
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Env = m.Project, m.Environ
	if out, err := cmd.CombinedOutput(); err != nil {
		m.t.Fatalf("git %v: %v\n%s", args, err, out)
	}
}

// Call is a use of tool in the project.
func (m *Machine) Call(tool event.Tool) event.Call {
	return event.Call{Host: "test", Type: event.PreAction, Session: "s", Cwd: m.Project, Workspace: m.Project, Tool: tool}
}

// Shell is a shell command in the project.
func (m *Machine) Shell(command string) event.Call {
	return m.Call(event.Tool{Kind: event.Shell, Name: "Bash", Command: command})
}
