package files

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/belay-hooks/belay/internal/base/paths"
)

// link makes symbolic links from pairs of target and name, or skips the test where the system makes none.
func link(t *testing.T, dir string, pairs ...string) {
	t.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		name := filepath.Join(dir, pair[1])
		_ = os.Symlink(pair[0], name)
		if _, err := os.Readlink(name); err != nil {
			t.Skip("no link could be made: ", err)
		}
	}
}

func TestWriteGoesThroughALinkAndKeepsTheMode(t *testing.T) {
	dir := t.TempDir()
	target := filepath.Join(dir, "target")
	link(t, dir, "target", "link")
	if err := errors.Join(os.WriteFile(target, nil, 0o400), Write(filepath.Join(dir, "link"), []byte("new"), 0o644)); err != nil {
		t.Fatal(err)
	}
	data, _ := Read(target, 3)
	if info, _ := os.Stat(target); string(data) != "new" || info.Mode().Perm() != 0o400 {
		t.Errorf("holds %q with mode %v", data, info.Mode())
	}
	if _, err := Read(target, 2); !errors.Is(err, ErrTooLarge) {
		t.Errorf("past the limit: %v", err)
	}
	if _, err := Read(os.DevNull, 2); !errors.Is(err, ErrNotRegular) {
		t.Errorf("a device: %v", err)
	}
}

func TestResolve(t *testing.T) {
	dir := Resolve(t.TempDir())
	link(t, dir, "a/b", "link", "a/gone", "dangling", "loop", "loop")
	if err := os.MkdirAll(dir+"/a/b", 0o700); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{
		"link/../x": "a/x", "link/new/y": "a/b/new/y", "dangling": "a/gone", "loop/x": "loop/x", "new/../link/x": "a/b/x",
	} {
		if got := Resolve(dir + "/" + path); got != filepath.Join(dir, want) {
			t.Errorf("Resolve(%s) = %s, want %s", path, got, want)
		}
	}
}

// Go reads a junction as it reads a link, with an absolute target.
func TestResolveWhereCaseIsIgnored(t *testing.T) {
	dir := Resolve(t.TempDir())
	if err := os.MkdirAll(filepath.Join(dir, "Ann Lee", "Documents"), 0o700); err != nil {
		t.Fatal(err)
	}
	expect := func(path, want string) {
		t.Helper()
		for _, style := range []paths.Style{paths.Mac, paths.Windows} {
			if got := (&Resolver{Style: style}).Resolve(dir + "/" + path); got != filepath.Join(dir, want) {
				t.Errorf("style %d: %s is %s, want %s", style, path, got, want)
			}
		}
	}
	expect("ANN LEE/documents/New/Name", "Ann Lee/Documents/New/Name")
	link(t, dir, filepath.Join(dir, "ann lee", "DOCUMENTS"), "Junction")
	expect("JUNCTION/a", "Ann Lee/Documents/a")
}

func TestWriteWaitsForAReader(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	if err := Write(path, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	reader, err := Open(path)
	if err != nil {
		t.Fatal(err)
	}
	time.AfterFunc(10*time.Millisecond, func() { _ = reader.Close() })
	err = Write(path, []byte("new"), 0o600)
	if data, _ := Read(path, 3); err != nil || string(data) != "new" {
		t.Errorf("holds %q: %v", data, err)
	}
}
