//go:build unix

package snapshot

import (
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/belay-hooks/belay/internal/base/files"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newStore(t *testing.T) (store *Store, project string) {
	return &Store{dir: t.TempDir(), maxBytes: 1 << 20, maxTime: time.Minute, capacity: 1 << 30, maxAge: time.Hour}, files.Resolve(t.TempDir())
}

func (s *Store) saved(t *testing.T, paths ...string) *Snapshot {
	t.Helper()
	snap, err := s.Save(t.Context(), Snapshot{}, paths)
	must(t, err)
	return snap
}

// restored goes through the manifest on disk, as a later process would.
func (s *Store) restored(t *testing.T, id string) *Snapshot {
	t.Helper()
	all, err := s.List()
	must(t, err)
	for _, snap := range all {
		if snap.ID == id {
			changes, err := s.Plan(t.Context(), snap)
			must(t, err)
			before, err := s.Restore(t.Context(), snap, changes)
			must(t, err)
			return before
		}
	}
	t.Fatalf("snapshot %s is not listed", id)
	return nil
}

// picture describes a tree without the store's own code.
func picture(t *testing.T, root string) map[string]string {
	t.Helper()
	all := map[string]string{}
	must(t, filepath.Walk(root, func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			content, _ := os.Readlink(path)
			if info.Mode().IsRegular() {
				data, _ := os.ReadFile(path)
				content = string(data)
			}
			all[path] = info.Mode().String() + " " + content
		}
		return err
	}))
	return all
}

// grow fills dir at random from a few names, so that two trees often differ in kind at one path.
func grow(t *testing.T, r *rand.Rand, dir string, depth int) {
	must(t, os.Mkdir(dir, []fs.FileMode{0o755, 0o700}[r.IntN(2)]))
	for _, name := range []string{"a", "a.b", "sp ace\n\"\\é"} {
		switch path := filepath.Join(dir, name); r.IntN(4) {
		case 0:
			must(t, os.WriteFile(path, []byte(strings.Repeat("\x00\xff", r.IntN(3))), []fs.FileMode{0o644, 0o755, 0o400}[r.IntN(3)]))
		case 1:
			must(t, os.Symlink([]string{"a", "../a", "gone\xff"}[r.IntN(3)], path))
		case 2:
			if depth > 0 {
				grow(t, r, path, depth-1)
			}
		}
	}
}

func TestRestoreIsExactAndCanBeUndone(t *testing.T) {
	for seed := range uint64(100) {
		store, project := newStore(t)
		r, root := rand.New(rand.NewPCG(seed, 1)), filepath.Join(project, "tree")
		grow(t, r, root, 2)
		first, snap := picture(t, root), store.saved(t, root, filepath.Join(root, "missing"))
		must(t, os.RemoveAll(root))
		grow(t, r, root, 2)
		second := picture(t, root)

		before := store.restored(t, snap.ID)
		now := picture(t, root)
		for path, want := range first {
			if now[path] != want {
				t.Fatalf("seed %d: %q is %q, want %q", seed, path, now[path], want)
			}
		}
		store.restored(t, before.ID)
		if now = picture(t, root); !maps.Equal(now, second) {
			t.Fatalf("seed %d: undoing the undo gave\n%q, want\n%q", seed, now, second)
		}
	}
}

func TestBudgets(t *testing.T) {
	store, project := newStore(t)
	must(t, syscall.Mkfifo(filepath.Join(project, "pipe"), 0o600))
	must(t, os.WriteFile(filepath.Join(project, "big"), make([]byte, 1<<20+1), 0o600))
	if _, err := store.Save(t.Context(), Snapshot{}, []string{project}); err == nil || !strings.Contains(err.Error(), "budget of 1 MB") {
		t.Errorf("too large: %v", err)
	}

	store.maxBytes, store.maxTime = 2<<20, 20*time.Millisecond
	unlock, err := store.lock(os.O_RDWR)
	must(t, err)
	if _, err := store.Save(t.Context(), Snapshot{}, []string{project}); err == nil || !strings.Contains(err.Error(), "budget of 20ms") {
		t.Errorf("too slow: %v", err)
	}
	unlock()

	patient := *store
	patient.maxTime = time.Minute
	if snap := patient.saved(t, project); len(snap.Entries) != 2 {
		t.Errorf("a pipe has no content to save: %+v", snap.Entries)
	}
}

func TestPruningKeepsWhatIsListedWhole(t *testing.T) {
	store, project := newStore(t)
	store.capacity = 100 << 10
	must(t, os.MkdirAll(store.object(""), 0o700))
	must(t, os.WriteFile(store.object("partial-of-a-killed-hook"), nil, 0o600))
	var hooks sync.WaitGroup
	for i := range 64 {
		path := filepath.Join(project, fmt.Sprint(i))
		must(t, os.WriteFile(path, []byte(strings.Repeat(fmt.Sprintf("%10d", i%32), 1<<10)), 0o600))
		hooks.Go(func() {
			if _, err := store.Save(t.Context(), Snapshot{}, []string{path}); err != nil {
				t.Error(err)
			}
		})
	}
	hooks.Wait()
	must(t, os.RemoveAll(project))

	all, err := store.List()
	must(t, err)
	for _, snap := range all {
		_, err := store.Plan(t.Context(), snap)
		must(t, err)
	}
	objects, _ := os.ReadDir(store.object(""))
	if len(all) == 0 || len(objects) > 10 || objects[len(objects)-1].Name() == "partial-of-a-killed-hook" {
		t.Errorf("%d snapshots and the objects %v are left", len(all), objects)
	}
}

func TestPruningByAge(t *testing.T) {
	store, project := newStore(t)
	must(t, store.write(&Snapshot{Version: formatVersion, ID: "old", Time: time.Now().Add(-2 * time.Hour)}))
	snap := store.saved(t, project)
	if all, _ := store.List(); len(all) != 1 || all[0].ID != snap.ID {
		t.Errorf("got %+v", all)
	}
}

func TestRestoreRefusesWhatIsUnsafe(t *testing.T) {
	store, project := newStore(t)
	dir := filepath.Join(project, "dir")
	must(t, files.Write(filepath.Join(dir, "file"), []byte("work"), 0o600))
	snap := store.saved(t, filepath.Join(dir, "file"))

	must(t, os.RemoveAll(dir))
	must(t, os.Symlink(t.TempDir(), dir))
	if _, err := store.Plan(t.Context(), snap); err == nil || !strings.Contains(err.Error(), "now leads to") {
		t.Errorf("through a link: %v", err)
	}
	must(t, os.Remove(dir))
	must(t, os.WriteFile(store.object(snap.Entries[0].Hash), []byte("junk"), 0o600))
	if _, err := store.Plan(t.Context(), snap); err == nil || !strings.Contains(err.Error(), "damaged") {
		t.Errorf("from a damaged copy: %v", err)
	}
}
