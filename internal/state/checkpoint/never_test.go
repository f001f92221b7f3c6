package checkpoint

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/belay-hooks/belay/internal/base/files"
)

func noise(seed byte, size int) string {
	content := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(content)
	return string(content)
}

func TestNeverChangesTheRepositoryOrRunsWhatItNames(t *testing.T) {
	b := newProject(t)
	b.write("nested/a.py", prose("nested", 5))
	b.sh(`printf '#!/bin/sh\ntouch "$HOME/ran"; cat\n' > ../spy; chmod +x ../spy; echo '* filter=spy diff=spy' > .gitattributes
		(cd nested; git init -q; git add .; git commit -qm a)
		for key in core.fsmonitor core.pager filter.spy.clean filter.spy.smudge diff.spy.textconv; do git config $key "$HOME/spy"; done
		for hook in post-index-change reference-transaction post-checkout; do cp ../spy .git/hooks/$hook; done`)
	repository := b.picture(".git")
	id, lost := b.run("rm new.py clean.py; seq 9 > dirty.py; cd nested; echo more >> a.py; git commit -qam more")
	b.says(lost, "new.py")
	nested := b.picture("nested/.git")
	b.undo(b.undo(id))
	b.rewind(id)
	b.must(b.store().Prune(t.Context(), b.root))
	b.looksLike(".git", repository)
	b.looksLike("nested/.git", nested)
	b.holds("../ran", "(missing)")
}

func TestNeverDeletesWhatAPartialCheckpointSkipped(t *testing.T) {
	b := newBench(t)
	b.settings.Checkpoints.FileMB = 1
	big := noise(1, 2<<20)
	b.write("big", big)
	b.write("gone", noise(2, 2<<20))
	b.write("node_modules/a", "left out")
	if missed := b.begin(b.about()).Missed; len(missed) != 2 || missed[0].Skip != TooLarge {
		t.Errorf("missed %v", missed)
	}
	id, lost := b.call(func() { b.remove("gone") })
	b.says(lost, "gone:deleted")
	b.write("later", noise(3, 2<<20))

	b.settings.Checkpoints.FileMB = 50
	back, failed := b.tryRewind(id)
	b.says(failed, "gone: it has changed since, and was not saved")
	b.holds("big", big)
	b.holds("node_modules/a", "left out")
	b.holds("later", "(missing)")
	b.undo(back)
	b.holds("later", noise(3, 2<<20))
}

func TestNeverDeletesBelowAFolderThatWasLeftOut(t *testing.T) {
	b := newBench(t)
	b.write(".gitignore", "tmp/")
	b.write("tmp/old", "was there all along")
	id, _ := b.call(func() { b.remove(".gitignore") })
	b.rewind(id)
	b.holds("tmp/old", "was there all along")
}

func TestNeverRemovesWhatItHasNotSaved(t *testing.T) {
	b := newBench(t)
	b.write("d/z/old.py", "old")
	b.write("edited", "one")
	b.write("raced", "one")
	id, _ := b.call(func() {
		b.remove("d", "raced")
		b.write("edited", "two")
		b.write("made/by the call", "x")
		b.write("added", "x")
	})
	_, failed := b.restore(id, false, func() {
		for _, name := range []string{"d/z/new.py", "edited", "raced", "made/meanwhile", "added"} {
			b.write(name, "typed")
		}
	})
	for _, name := range []string{"d/z/new.py", "edited", "raced", "made/meanwhile", "added"} {
		b.holds(name, "typed")
	}
	b.holds("d/z/old.py", "old")
	b.says(failed, "edited: kept: it changed while the restore ran")
}

func TestNeverWritesThroughALink(t *testing.T) {
	b := newBench(t)
	b.write("d/a", "inside")
	b.write("../outside/a", "outside")
	id, _ := b.run("rm -r d; ln -s ../outside d")
	b.undo(b.undo(id))
	b.rewind(id)
	b.holds("d/a", "inside")
	id, _ = b.run("rm d/a")
	b.sh("rmdir d; ln -s ../outside d")
	_, failed := b.tryUndo(id)
	b.says(failed, "move that link away")
	b.holds("../outside/a", "outside")
}

func TestNeverMissesAnEditThatKeepsSizeAndTime(t *testing.T) {
	b := newBench(t)
	edit := func(text string) {
		b.write("a", text)
		b.must(os.Chtimes(b.path("a"), time.Time{}, time.Unix(1e9, 0)))
	}
	for round, text := range strings.Fields("one two six ten red") {
		if edit(text); round == 1 { // after which the index trusts the stamp; the other rounds fall into one tick
			time.Sleep(100 * time.Millisecond)
			b.begin(b.about())
			text = "TWO"
			edit(text)
		}
		id, _ := b.call(func() { edit("xxx") })
		b.undo(id)
		b.holds("a", text)
	}
}

// A kernel with fine change times never shows this edit, so the index is asked whether it would trust the file.
func TestNeverTrustsAFileThatChangedInTheTickOfItsSave(t *testing.T) {
	b := newBench(t)
	b.write("a", "one")
	st, err := look(b.path("a"))
	b.must(err)
	w, err := b.store().enter(t.Context(), b.root, b.stored(""))
	b.must(err)
	defer w.leave()
	for delay, want := range map[time.Duration]bool{time.Millisecond: false, time.Minute: true} {
		var top node
		walk := &walk{sieve: w.newSieve(t.Context()), start: time.Unix(0, st.changed).Add(delay)}
		b.must(walk.run(t.Context(), b.root, &top))
		b.must(w.readAll(t.Context(), walk))
		if got := top.child("a").unchanged(st); got != want {
			t.Errorf("saved %v after its change: trusted = %v", delay, got)
		}
	}
}

func TestNeverSavesAHomeFolder(t *testing.T) {
	b := newBench(t)
	for _, folder := range []string{"", os.TempDir(), b.path("missing")} {
		if b.store().SavesWhole(folder) {
			t.Errorf("%q would be saved", folder)
		}
	}
	for folder, want := range map[string]bool{"/root": true, "/home/alice": true, "/Users/bob": true, "/home/alice/code": false} {
		if isAHome(folder) != want {
			t.Errorf("%s: is a home = %v", folder, !want)
		}
	}
}

func TestNeverMissesANewFileInAFolderThatKeepsItsTime(t *testing.T) {
	b := newBench(t)
	b.write("d/e/a", "old")
	b.must(os.Chtimes(b.path("d/e"), time.Time{}, time.Unix(1e9, 0)))
	b.trustStamps()
	b.write("d/e/b", prose("new", 3))
	b.must(os.Chtimes(b.path("d/e"), time.Time{}, time.Unix(1e9, 0)))
	_, lost := b.call(func() { b.remove("d/e/b") })
	b.says(lost, "d/e/b:deleted")
}

func TestAWideFolderIsSavedWhole(t *testing.T) {
	b := newBench(t)
	for i := range 3000 {
		b.write(fmt.Sprint("wide/", i, strings.Repeat("/below", i%100/99)), fmt.Sprint(i, strings.Repeat(" ", 400)))
	}
	before := b.picture("")
	b.trustStamps()
	id, _ := b.call(func() { b.remove("wide") })
	b.undo(id)
	b.looksLike("", before)
}

func TestNeverFillsTheDisk(t *testing.T) {
	b := newBench(t)
	b.settings.Checkpoints.StoreMB = 4
	for _, name := range strings.Fields("a b c") {
		b.write(name, "same start\x00"+noise(200, 300<<10))
	}
	b.write("lost", prose("lost", 9))
	loss, _ := b.call(func() { b.remove("lost") })
	if used := b.store().used(); used > 350<<10 {
		t.Errorf("three copies of 300 kB take %d bytes", used)
	}
	var last string
	for round := range byte(40) {
		begun := b.begin(b.about())
		b.write("b", "same start\x00"+noise(round, 300<<10))
		last = begun.Change.ID
		b.end(begun.Change)
		b.must(b.store().Keep(t.Context(), b.root))
		if used := b.store().used(); used > 4<<20 || len(begun.Missed) > 0 {
			t.Fatalf("round %d: %d bytes, missed %v", round, used, begun.Missed)
		}
	}
	b.undo(last)
	b.holds("b", "same start\x00"+noise(38, 300<<10))
	b.undo(loss)
	b.holds("lost", prose("lost", 9))

	for i := range byte(6) {
		b.write("many/"+string('a'+i), noise(100+i, 1<<20))
	}
	b.write("many/small", "goes first")
	missed := b.begin(b.about()).Missed
	if len(missed) == 0 || slices.ContainsFunc(missed, func(e Entry) bool { return e.Skip != NoRoom || e.Size < 1<<20 }) || b.store().used() > 4<<20 {
		t.Errorf("%d bytes, missed %v", b.store().used(), missed)
	}
	b.remove("lost")
	if b.undo(loss); b.store().used() > 4<<20 {
		t.Error("an undo saved files that it does not replace, past the cap")
	}
}

func TestPruningGoesByAgeAndKeepsWhatItCannotRead(t *testing.T) {
	b := newBench(t)
	b.write("a", noise(1, 1<<20))
	old, _ := b.call(func() { b.remove("a") })
	young, _ := b.call(func() { b.write("b", "young") })
	changes := []*Change{b.find(old), b.find(young)}
	changes[0].Time = time.Now().AddDate(0, 0, -15)
	b.must(b.store().unlocked(b.root, b.stored("")).rewriteLog(changes))
	log, err := os.ReadFile(b.stored(logName))
	b.must(err)

	future := []string{b.stored("../../v2/anything"), filepath.Join(b.store().releasedFolder(), "0000000000000000001-aa.json")}
	for _, file := range future {
		b.must(files.Write(file, []byte(`{"v":2}`), 0o600))
	}
	b.must(files.Append(b.stored(logName), []byte(`{"v":2,"id":{"new":true}}`+"\n")))
	b.must(b.store().Prune(t.Context(), b.root))
	if kept, _ := os.ReadFile(b.stored(logName)); !bytes.Contains(kept, []byte(`"v":2`)) || b.store().used() < 1<<20 {
		t.Error("a log with a line of a later version was pruned")
	}

	b.must(os.WriteFile(b.stored(logName), log, 0o600))
	b.must(b.store().Prune(t.Context(), b.root))
	if left, _ := b.list(); len(left) != 1 || left[0].ID != young || b.store().used() > 1<<16 {
		t.Errorf("%d changes and %d bytes are left", len(left), b.store().used())
	}
	for _, file := range future {
		_, err := os.Stat(file)
		b.must(err)
	}
	b.undo(young)

	b.settings.Checkpoints.KeepDays = 0
	b.must(b.store().Prune(t.Context(), ""))
	if dirs := b.store().workspaceFolders(); len(dirs) > 0 {
		t.Errorf("an abandoned workspace stays: %v", dirs)
	}
}

func TestTheStoreIsPrivateAndNotSavedItself(t *testing.T) {
	b := newBench(t)
	b.settings.StateDir = b.path("state")
	b.write(".env", "secret")
	id, _ := b.call(func() { b.remove(".env") })
	b.rewind(id)
	b.find(id)
	b.must(filepath.WalkDir(b.settings.StateDir, func(path string, e fs.DirEntry, _ error) error {
		info, err := e.Info()
		if err == nil && info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows" {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		if content, _ := os.ReadFile(path); bytes.Contains(content, []byte("secret")) {
			t.Errorf("a search finds the secret in %s", path)
		}
		return err
	}))
}

func TestNeverWaitsForTheFirstCheckpoint(t *testing.T) {
	b := newBench(t)
	b.write("a", prose("a", 5))
	b.settings.Checkpoints.MaxTime = time.Nanosecond
	if begun := b.store().Begin(t.Context(), b.about(), nil, true); !errors.Is(begun.Err, ErrLate) || !begun.NeedsKeeping {
		t.Fatalf("with no time: %+v", begun)
	}

	// While the keeper is at work a call does not wait, and its named files are still saved.
	b.settings.Checkpoints.MaxTime = time.Hour
	keeper, err := files.Lock(b.stored("")+keeperSuffix, 0)
	b.must(err)
	w, err := b.store().enter(context.Background(), b.root, b.stored(""))
	b.must(err)
	begun := b.store().Begin(t.Context(), b.about(), []string{b.path("a")}, true)
	if !errors.Is(begun.Err, ErrLate) || begun.NamedErr != nil {
		t.Fatalf("beside the keeper: %+v", begun)
	}
	w.leave()
	b.must(keeper.Close())
	b.remove("a")
	b.undo(begun.Change.ID)
	b.holds("a", prose("a", 5))

	b.must(b.store().Keep(t.Context(), b.root))
	_, lost := b.call(func() { b.remove("a") })
	b.says(lost, "a:deleted")
}
