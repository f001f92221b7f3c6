package checkpoint

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/belay-hooks/belay/internal/base/files"
)

func TestUndoKeepsLaterWork(t *testing.T) {
	b := newBench(t)
	top, middle, bottom := prose("top", 3), prose("middle", 3), prose("bottom", 3)
	for _, name := range strings.Fields("merges conflicts recreated") {
		b.write(name, top+middle+bottom)
	}
	id, _ := b.call(func() {
		b.write("merges", middle+bottom)
		b.write("conflicts", "by the call\n")
		b.write("added", "by the call\n")
		b.remove("recreated")
	})
	b.write("merges", middle+bottom+"later")
	for _, name := range strings.Fields("conflicts recreated added other") {
		b.write(name, "later\n")
	}
	before := b.picture("")
	back, failed := b.tryUndo(id)
	_, again := b.tryUndo(id)
	b.says(again, failed)
	b.holds("merges", top+middle+bottom+"later")
	for _, name := range strings.Fields("conflicts recreated") {
		b.says(failed, name+": conflict")
		b.holds(name, "later\n")
		b.holds(name+".before-"+id, top+middle+bottom)
	}
	b.says(failed, "added: kept")
	b.holds("added", "later\n")
	b.undo(back)
	b.looksLike("", before)
}

func TestMergingWithAnUnchangedTextGivesTheOther(t *testing.T) {
	text := rapid.StringOfN(rapid.RuneFrom([]rune("ab@\\-\n\n\r")), 0, 60, -1)
	rapid.Check(t, func(t *rapid.T) {
		base, other := []byte(text.Draw(t, "base")), []byte(text.Draw(t, "other"))
		for _, one := range [][]byte{base, other} {
			if merged, ok := merge(base, one, other); !ok || !bytes.Equal(merged, other) {
				t.Fatalf("merged %q, %v", merged, ok)
			}
		}
	})
}

func TestANestedRepositoryComesBackWhole(t *testing.T) {
	b := newBench(t)
	b.write("lib/a.py", prose("lib", 5))
	b.sh("git init -q; cd lib; git init -q; git add .; git commit -qm only-here; git gc -q; mkdir empty; ln -s a.py link; chmod 555 empty")
	before := b.picture("lib")
	id, lost := b.run("rm -rf lib")
	b.says(lost, "lib/a.py:deleted")
	b.undo(id)
	b.looksLike("lib", before)
	b.says(b.sh("git -C lib log --oneline"), "only-here")
}

func TestWorkSurvivesTheWholeWorkspace(t *testing.T) {
	b := newProject(t)
	dirty := b.read("dirty.py")
	id, lost := b.call(func() { b.remove("") })
	b.says(lost, ".git:deleted")
	b.undo(id)
	b.holds("dirty.py", dirty)
}

func TestNamedFilesAreSavedWhereverTheyLie(t *testing.T) {
	b := newBench(t)
	b.settings.Checkpoints.FileMB = 1
	contents := map[string]string{"../letter": "outside", "node_modules/patched.js": "left out", "big": noise(1, 2<<20)}
	var named []string
	for name, text := range contents {
		b.write(name, text)
		named = append(named, b.path(name))
	}
	c := b.begin(b.about(), named...).Change
	b.remove("../letter", "node_modules", "big")
	b.end(c)
	b.undo(c.ID)
	for name, text := range contents {
		b.holds(name, text)
	}
}

// damage changes one byte of a stored content.
func (b *bench) damage(text string) {
	b.Helper()
	pack, err := os.ReadFile(b.stored("pack-0"))
	b.must(err)
	stored := []byte(text)
	invert(stored)
	pack[bytes.LastIndex(pack, stored)] ^= 1
	b.must(os.WriteFile(b.stored("pack-0"), pack, 0o600))
}

func TestADamagedCopyIsSavedAnewOrNamed(t *testing.T) {
	b := newBench(t)
	b.write("a", prose("a", 5))
	b.write("b", prose("b", 5))
	b.trustStamps()
	b.damage(prose("a", 5))
	id, _ := b.call(func() { b.remove("a", "b") })
	b.damage(prose("b", 5))
	_, failed := b.tryUndo(id)
	b.holds("a", prose("a", 5))
	b.holds("b", "(missing)")
	b.says(failed, "b: the saved copy is damaged")
}

func TestPruningFindsDecayThatLeftNoTrace(t *testing.T) {
	b := newBench(t)
	b.write("a", prose("a", 500))
	b.trustStamps()
	b.damage(prose("a", 500))
	p, _ := openPack(b.stored(""))
	b.must(p.seal())
	b.must(b.store().Prune(t.Context(), b.root))
	id, _ := b.call(func() { b.remove("a") })
	b.undo(id)
	b.holds("a", prose("a", 500))
}

func TestNoFileOfTheStoreIsTrustedWhenCutShort(t *testing.T) {
	for _, name := range []string{indexName, sealName, "catalog-0", "pack-0", logName} {
		b := newBench(t)
		b.write("a", prose("a", 5))
		b.trustStamps()
		info, err := os.Stat(b.stored(name))
		b.must(err)
		b.must(os.Truncate(b.stored(name), info.Size()/3))
		id, _ := b.call(func() { b.remove("a") })
		b.undo(id)
		b.holds("a", prose("a", 5))
	}
}

func TestADamagedIndexIsNotTrusted(t *testing.T) {
	b := newBench(t)
	b.write("a", prose("a", 5))
	b.trustStamps()
	index, err := os.ReadFile(b.stored(indexName))
	b.must(err)
	index[0] ^= 1
	b.must(os.WriteFile(b.stored(indexName), index, 0o600))
	id, _ := b.call(func() { b.remove("a") })
	b.undo(id)
	b.holds("a", prose("a", 5))
}

func TestAHeldCallThatNeverRanChangedNothing(t *testing.T) {
	b := newBench(t)
	b.write("a", prose("a", 5))
	about := b.about()
	about.Held, about.Claims = true, []Claim{{Name(b.path("a")), Discards}}
	c := b.begin(about).Change
	b.write("a", prose("typed", 5))
	b.undo(c.ID)
	b.holds("a", prose("typed", 5))
}

func TestTemporariesOfAKilledRestoreAreRemoved(t *testing.T) {
	b := newBench(t)
	b.write("d/a", "work")
	c := b.begin(b.about()).Change
	v := b.store().View(t.Context())
	b.must(v.turnTo(c))
	(&restorer{Viewer: v, temporary: ".belay-1.tmp"}).announce([]Step{{Delta: Delta{From: Entry{Path: b.path("d/a")}}}})
	b.write("d/.belay-1.tmp", "half of a file")
	v.Close()
	b.says(b.end(c), "")
	b.holds("d/.belay-1.tmp", "(missing)")
}

func TestACutRecordIsNamed(t *testing.T) {
	b := newBench(t)
	b.write("a", prose("a", 5))
	older, _ := b.call(func() { b.remove("a") })
	b.begin(b.about())
	log, err := os.ReadFile(b.stored(logName))
	b.must(err)
	b.must(os.Truncate(b.stored(logName), int64(len(log)-20)))
	if _, damage := b.list(); len(damage) != 1 || damage[0].Since.Before(b.find(older).Ended) {
		t.Errorf("damage = %v", damage)
	}
	newer, _ := b.call(func() {})
	if _, damage := b.list(); len(damage) != 1 || damage[0].Since.After(b.find(newer).Time) {
		t.Errorf("damage = %v", damage)
	}
}

func TestAnUndoThatFailedFinishesWhenRepeated(t *testing.T) {
	b := newBench(t)
	b.write("a", prose("a", 5))
	b.write("d/b", prose("b", 5))
	id, _ := b.call(func() { b.remove("a", "d/b") })
	// A file in the folder's place refuses even the administrator.
	partial, failed := b.restore(id, false, func() { b.remove("d"); b.write("d", "") })
	b.says(failed, "b: ")
	if b.find(partial).MayHaveLost() {
		t.Error("a bare undo would take the partial one back")
	}
	b.remove("d")
	b.undo(id)
	b.holds("a", prose("a", 5))
	b.holds("d/b", prose("b", 5))
}

func TestAFullStoreStillGivesBackMissingFiles(t *testing.T) {
	b := newBench(t)
	b.write("missing", prose("missing", 5))
	b.write("replaced", "one")
	c := b.begin(b.about()).Change
	b.remove("missing")
	b.write("replaced", "two")

	v := b.store().View(t.Context())
	defer v.Close()
	b.must(v.turnTo(c))
	v.w.pack.err = errors.New("no space left on device")
	d, err := v.Details(c)
	b.must(err)
	plan, err := v.PlanUndo(c, d, nil)
	b.must(err)
	if id := v.Restore(plan); id != "" || len(plan.Failed) != 1 {
		t.Errorf("id %q, failed %v", id, plan.Failed)
	}
	b.holds("missing", prose("missing", 5))
	b.holds("replaced", "two")
}

func TestARestoreThatCannotBeRecordedReplacesNothing(t *testing.T) {
	b := newBench(t)
	b.write("missing", prose("missing", 5))
	b.write("replaced", "one")
	id, _ := b.call(func() { b.remove("missing"); b.write("replaced", "two") })
	_, failed := b.restore(id, false, func() { b.must(errors.Join(os.Remove(b.stored(logName)), os.Mkdir(b.stored(logName), 0o700))) })
	b.says(failed, "replaced: kept")
	b.holds("missing", prose("missing", 5))
	b.holds("replaced", "two")
}

// The snapshots in testdata were made by version 0.1, in a folder that is written as /project.
func TestReleasedSnapshotsListAndRestore(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the snapshots hold a link, and POSIX paths")
	}
	b := newBench(t)
	b.must(os.CopyFS(b.store().releasedFolder(), os.DirFS("testdata/snapshots")))
	manifests, _ := filepath.Glob(filepath.Join(b.store().releasedFolder(), "*.json"))
	for _, file := range manifests {
		text, err := os.ReadFile(file)
		b.must(err)
		b.must(files.Write(file, bytes.ReplaceAll(text, []byte("/project"), []byte(b.root)), 0o600))
	}
	b.write("note.txt", "later")
	changes, damage := b.list()
	if len(changes) != 2 || len(damage) > 0 || changes[0].Call != "rm note.txt" {
		t.Fatalf("%v, %v", changes, damage)
	}
	b.undo(changes[1].ID)
	b.holds("d/link", "print(\"work\")\n")
	b.says(fmt.Sprint(b.picture("d/z")[b.path("d/z/a.py")], len(b.picture("d/empty"))), "-rwxr-x---")
	back := b.undo(changes[0].ID)
	b.holds("note.txt", "a note\n")
	b.undo(back)
	b.holds("note.txt", "later")

	b.store().pruneReleased(changes[0].Time)
	if left, _ := filepath.Glob(filepath.Join(b.store().releasedFolder(), "objects", "*")); len(left) != 1 {
		t.Errorf("contents left: %v", left)
	}
}
