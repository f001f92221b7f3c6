package checkpoint

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/state/config"
)

// bench is a scratch workspace with a store of its own.
type bench struct {
	testing.TB
	root     string
	settings *config.Settings
	calls    atomic.Int64
}

func newBench(t testing.TB) *bench { return benchIn(t, files.Resolve(t.TempDir())) }

func benchIn(t testing.TB, home string) *bench {
	b := &bench{TB: t, root: filepath.Join(home, "project"), settings: &config.Settings{
		Home: home, StateDir: filepath.Join(home, "state"),
		Environ: []string{"HOME=" + home, "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "GIT_AUTHOR_NAME=dev",
			"GIT_AUTHOR_EMAIL=dev@example.com", "GIT_COMMITTER_NAME=dev", "GIT_COMMITTER_EMAIL=dev@example.com"},
		Checkpoints: config.Checkpoints{Enabled: true, FileMB: 50, MaxMB: 100, MaxTime: time.Minute, StoreMB: 1000, KeepDays: 14},
	}}
	b.must(os.MkdirAll(b.root, 0o755))
	return b
}

func (b *bench) must(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func (b *bench) store() *Store             { return Open(b.settings) }
func (b *bench) path(name string) string   { return filepath.Join(b.root, name) }
func (b *bench) stored(name string) string { return filepath.Join(b.store().folderOf(b.root), name) }

func (b *bench) write(name, text string) {
	b.Helper()
	b.must(os.MkdirAll(filepath.Dir(b.path(name)), 0o755))
	b.must(os.WriteFile(b.path(name), []byte(text), 0o644))
}

func (b *bench) remove(names ...string) {
	b.Helper()
	for _, name := range names {
		b.must(os.RemoveAll(b.path(name)))
	}
}

func (b *bench) read(name string) string {
	content, err := os.ReadFile(b.path(name))
	if err != nil {
		return "(missing)"
	}
	return string(content)
}

func (b *bench) holds(name, want string) {
	b.Helper()
	if got := b.read(name); got != want {
		b.Errorf("%s holds %.200q, want %.200q", name, got, want)
	}
}

// sh runs a script in the workspace.
func (b *bench) sh(script string) string {
	b.Helper()
	if runtime.GOOS == "windows" {
		b.Skip("needs a POSIX shell and git")
	}
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir, cmd.Env = b.root, b.settings.Environ
	out, err := cmd.CombinedOutput()
	if err != nil {
		b.Fatalf("%s: %v\n%s", script, err, out)
	}
	return string(out)
}

func (b *bench) about() Change {
	id := fmt.Sprint(b.calls.Add(1), os.Getpid())
	return Change{Root: b.root, Call: "call " + id, Session: "s", Key: KeyOf("test", "s", id, id)}
}

func (b *bench) begin(about Change, named ...string) Begun {
	b.Helper()
	begun := b.store().Begin(b.Context(), about, named, true)
	b.must(begun.Err)
	b.must(begun.NamedErr)
	b.must(b.store().Await(begun.Change, nil))
	return begun
}

// end gives the losses that would be spoken of, as "name:fate" with spaces between.
func (b *bench) end(c *Change) string {
	b.Helper()
	ticket, ok := b.store().Redeem(c.Key)
	if !ok {
		b.Fatal("the call has no ticket")
	}
	out, err := b.store().End(b.Context(), ticket)
	b.must(err)
	var lost []string
	for _, l := range out.Losses {
		lost = append(lost, filepath.ToSlash(strings.TrimPrefix(string(l.Path), b.path("")+string(filepath.Separator)))+":"+string(l.Fate))
	}
	return strings.Join(lost, " ")
}

// call does something between two checkpoints.
func (b *bench) call(do func()) (id, lost string) {
	b.Helper()
	c := b.begin(b.about()).Change
	do()
	return c.ID, b.end(c)
}

func (b *bench) run(script string) (id, lost string) {
	b.Helper()
	return b.call(func() { b.sh(script) })
}

func (b *bench) list() ([]*Change, []Damage) {
	return b.store().List(func(string) bool { return true })
}

func (b *bench) find(id string) *Change {
	b.Helper()
	changes, _ := b.list()
	i := slices.IndexFunc(changes, func(c *Change) bool { return c.ID == id })
	if i < 0 {
		b.Fatalf("there is no change %s", id)
	}
	return changes[i]
}

// restore plans an undo or a rewind, lets something happen, and takes the steps. It gives the
// restore's id and what failed.
func (b *bench) restore(id string, rewind bool, meanwhile func()) (back, failed string) {
	b.Helper()
	v := b.store().View(b.Context())
	defer v.Close()
	c := b.find(id)
	d, err := v.Details(c)
	b.must(err)
	var plan *Plan
	if rewind {
		plan, err = v.PlanRewind(c)
	} else {
		plan, err = v.PlanUndo(c, d, nil)
	}
	b.must(err)
	meanwhile()
	back = v.Restore(plan)
	for _, note := range plan.Failed {
		failed += filepath.Base(note.Path) + ": " + note.Text + "\n"
	}
	return back, failed
}

func (b *bench) whole(back, failed string) string {
	b.Helper()
	if failed != "" {
		b.Fatalf("the restore is partial:\n%s", failed)
	}
	return back
}

func (b *bench) tryUndo(id string) (back, failed string)   { return b.restore(id, false, func() {}) }
func (b *bench) tryRewind(id string) (back, failed string) { return b.restore(id, true, func() {}) }

func (b *bench) undo(id string) string {
	b.Helper()
	return b.whole(b.tryUndo(id))
}

func (b *bench) rewind(id string) string {
	b.Helper()
	return b.whole(b.tryRewind(id))
}

func (b *bench) says(text, want string) {
	b.Helper()
	if !strings.Contains(text, want) || want == "" && text != "" {
		b.Errorf("got %q, want %q", text, want)
	}
}

// picture gives the kind, mode and content of all that lies below a folder of the workspace.
func (b *bench) picture(name string) map[string]string {
	all := map[string]string{}
	b.must(filepath.WalkDir(b.path(name), func(path string, e fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := e.Info()
		if err != nil {
			return err
		}
		target, _ := os.Readlink(path)
		var content []byte
		if info.Mode().IsRegular() {
			content, err = os.ReadFile(path)
		}
		all[path] = fmt.Sprintf("%v %s %.8x", info.Mode(), target, sha256.Sum256(content))
		return err
	}))
	return all
}

func (b *bench) looksLike(name string, want map[string]string) {
	b.Helper()
	got := b.picture(name)
	if maps.Equal(got, want) {
		return
	}
	for path := range maps.Keys(got) {
		if _, ok := want[path]; !ok {
			b.Errorf("%s should not be there", path)
		}
	}
	for path, state := range want {
		if got[path] != state {
			b.Errorf("%s is %q, want %q", path, got[path], state)
		}
	}
	b.FailNow()
}

// prose gives lines that no other topic shares.
func prose(topic string, lines int) string {
	var text strings.Builder
	for i := range lines {
		fmt.Fprintf(&text, "%s%d = about_%s(%d, \"%s\")\n", topic, i, topic, i, topic)
	}
	return text.String()
}

// trustStamps makes a checkpoint after the files' clock tick, so that the next one does not read them.
func (b *bench) trustStamps() {
	time.Sleep(100 * time.Millisecond)
	b.call(func() {})
}
