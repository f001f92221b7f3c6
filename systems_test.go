package belay_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/belay-hooks/belay/internal/dev/scratch"
)

// The tests in this file need no shell, so they take the real programs through their work on every system.

// user has a repository, shop, in a home folder with a space in its name.
type user struct{ *scratch.Machine }

func newUser(t *testing.T) user {
	u := user{scratch.New(t)}
	u.Project = u.Path("shop")
	u.Write("shop/src/app.py", "committed\n")
	u.Env = append(u.Env, "PATH="+os.Getenv("PATH"), "CLAUDE_PROJECT_DIR="+u.Project)
	for _, line := range []string{"init -q", "add .", "-c user.name=Ann -c user.email=ann@example.com commit -qm start"} {
		git := exec.Command("git", strings.Fields(line)...)
		git.Dir, git.Env = u.Project, u.Env
		if out, err := git.CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v\n%s", line, err, out)
		}
	}
	return u
}

type hookEvent struct {
	Name    string            `json:"hook_event_name"`
	Session string            `json:"session_id"`
	ID      string            `json:"tool_use_id,omitempty"`
	Cwd     string            `json:"cwd"`
	Tool    string            `json:"tool_name,omitempty"`
	Input   map[string]string `json:"tool_input,omitempty"`
}

// send gives a hook's answer, which ends in its exit status unless that is 0.
func (u user) send(program string, e hookEvent) string {
	e.Session, e.Cwd = "s", u.Project
	text, _ := json.Marshal(e)
	cmd := u.Command(program, "--host", "claude-code")
	cmd.Stdin = strings.NewReader(string(text))
	out, err := cmd.CombinedOutput()
	if err != nil {
		return string(out) + err.Error()
	}
	return string(out)
}

// before announces a command, which is never run.
func (u user) before(id, command string) string {
	return u.send("pretool", hookEvent{Name: "PreToolUse", ID: id, Tool: "Bash", Input: map[string]string{"command": command}})
}

func (u user) after(id, command string) string {
	return u.send("posttool", hookEvent{Name: "PostToolUse", ID: id, Tool: "Bash", Input: map[string]string{"command": command}})
}

func (u user) silent(answer string) {
	u.Helper()
	if answer != "" {
		u.Errorf("want silence, got %s", answer)
	}
}

func TestSystemInstalls(t *testing.T) {
	m := scratch.New(t)
	const mine = "{\r\n  \"model\": \"mine\"\r\n}\r\n"
	m.Write(".claude/settings.json", mine)
	m.Write(".codex/config.toml", "")
	m.Write(".gemini/settings.json", mine)
	const hosts = 3
	if out := m.Run(0, "install-hooks --global --governance"); strings.Count(out, "  held  ") != hosts {
		t.Fatalf("want %d hosts held:\n%s", hosts, out)
	}
	wired := m.Read(".claude/settings.json")
	m.Run(0, "install-hooks --global --governance")

	m.Programs = m.Path(".local/share/belay/bin")
	m.Contains(m.Run(0, "liveness-probe"), "held")
	m.Run(0, "belay doctor")
	if again := m.Read(".claude/settings.json"); again != wired {
		t.Errorf("a second run made\n%s\nof\n%s", again, wired)
	}

	m.Run(0, "install-hooks --purge") // which removes itself while it runs
	if left, _ := os.ReadDir(m.Programs); len(left) > 0 || m.Read(".claude/settings.json") != mine {
		t.Errorf("left %v and\n%s", left, m.Read(".claude/settings.json"))
	}
}

func TestSystemJudgesItsOwnPaths(t *testing.T) {
	u := newUser(t)
	u.Write("shop/notes.md", "uncommitted\n")
	homes := []string{u.Home, filepath.ToSlash(u.Home)}
	if runtime.GOOS == "windows" {
		drive, rest := strings.ToLower(u.Home[:1]), filepath.ToSlash(u.Home[2:])
		homes = append(homes, strings.ToUpper(u.Home), `\\?\`+u.Home, `\\localhost\`+drive+"$"+u.Home[2:], "/"+drive+rest, "/mnt/"+drive+rest)
		u.Contains(u.before("", "echo x > .GIT/hooks/pre-commit"), "write-git")
	}
	for _, home := range homes {
		u.Contains(u.before("", "rm -rf '"+home+"'"), "wipe-home", "exit status 2")
		u.Contains(u.before("", "rm -rf '"+home+"/shop'"), "wipe-workspace", "exit status 2")
		u.silent(u.before("", "rm -rf '"+home+"/shop/src'")) // git holds all of it
	}
	u.Contains(u.before("", "git clean -fd"), `"ask"`, "notes.md")
}

func TestSystemAgentStartedBelowTheTop(t *testing.T) {
	u := newUser(t)
	u.Write("shop/package.json", "{}\n")
	u.Write("letter.txt", "Dear Bob\n")
	u.Project = u.Path("shop/src")
	u.Env = append(u.Env, "CLAUDE_PROJECT_DIR="+u.Project)
	edit := func(file string) string {
		return u.send("pretool", hookEvent{Name: "PreToolUse", Tool: "Write", Input: map[string]string{"file_path": file, "content": "new"}})
	}
	u.silent(edit("../package.json"))
	u.Contains(edit("../../letter.txt"), "overwrite-outside")
	u.Contains(u.Run(0, "belay explain", "echo new > ../package.json"), "allow", "!overwrite-outside")
}

func TestSystemUndoesALoss(t *testing.T) {
	u := newUser(t)
	const notes, app = "Ideas for the shop.\r\nNone is committed.\r\n", "shop/src/app.py"
	u.Write("shop/my notes/Übersicht.md", notes)
	u.silent(u.before("c1", "some-tool --tidy"))
	u.Must(os.RemoveAll(u.Path("shop/my notes")))
	u.Must(os.Remove(u.Path(app)))
	u.Write("shop/new.txt", "new\n")
	u.Contains(u.after("c1", "some-tool --tidy"), "Übersicht.md (deleted)", "belay undo", "!app.py") // git holds that one

	u.Contains(u.Run(0, "belay changes"), "some-tool --tidy", "lost")
	u.Run(0, "belay undo")
	if got := u.Read("shop/my notes/Übersicht.md"); got != notes {
		t.Errorf("undo gave back %q", got)
	}
	id, _, _ := strings.Cut(u.Run(0, "belay changes"), " ")
	u.Write("shop/later.txt", "later\n")
	u.Run(0, "belay rewind", id)
	if _, err := os.Stat(u.Path("shop/later.txt")); err == nil {
		t.Error("rewind left a later file")
	}
}

func TestSystemRunsHooksAtOnce(t *testing.T) {
	u := newUser(t)
	u.Env = append(u.Env, "BELAY_SNAPSHOT_MAX_TIME=2m")
	const calls = 6
	var running sync.WaitGroup
	for i := range calls {
		running.Go(func() {
			id, command := fmt.Sprint("c", i), fmt.Sprint("some-tool --job", i)
			u.silent(u.before(id, command))
			if err := os.WriteFile(u.Path("shop/"+id), []byte(id), 0o600); err != nil {
				t.Error(err)
			}
			u.silent(u.after(id, command))
		})
	}
	running.Wait()
	log, changes := u.Run(0, "belay log --all"), u.Run(0, "belay changes --all")
	for i := range calls {
		if !underWine() { // which seeks and then writes, where Windows appends in one step
			u.Contains(log, fmt.Sprint("--job", i))
		}
		u.Contains(changes, fmt.Sprint("added  c", i))
	}
}

func underWine() bool { return runtime.GOOS == "windows" && os.Getenv("WINECONFIGDIR") != "" }

func TestSystemWorksInTheBackground(t *testing.T) {
	u := newUser(t)
	u.silent(u.send("stop", hookEvent{Name: "SessionStart"}))
	for end := time.Now().Add(2 * time.Minute); ; time.Sleep(50 * time.Millisecond) {
		if saved, _ := filepath.Glob(u.Path(".local/state/belay/checkpoints/*/*/index*")); len(saved) > 0 {
			break
		}
		if time.Now().After(end) {
			t.Fatal("no process saved the workspace after the hook had ended")
		}
	}
	// The process may still be tidying up, and Windows removes no folder that is in use.
	for end := time.Now().Add(time.Minute); os.RemoveAll(u.Home) != nil && time.Now().Before(end); {
		time.Sleep(50 * time.Millisecond)
	}
}
