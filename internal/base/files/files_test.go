package files

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestWriteGoesThroughALinkAndKeepsTheMode(t *testing.T) {
	dir := t.TempDir()
	target, link := filepath.Join(dir, "target"), filepath.Join(dir, "link")
	if err := errors.Join(os.WriteFile(target, nil, 0o400), os.Symlink("target", link), Write(link, []byte("new"), 0o644)); err != nil {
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
	if err := errors.Join(os.MkdirAll(dir+"/a/b", 0o700), os.Symlink("a/b", dir+"/link"), os.Symlink("a/gone", dir+"/dangling"), os.Symlink("loop", dir+"/loop")); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{"link/../x": "a/x", "link/new/y": "a/b/new/y", "dangling": "a/gone", "loop/x": "loop/x", "new/../link/x": "a/b/x"} {
		if got := Resolve(dir + "/" + path); got != filepath.Join(dir, want) {
			t.Errorf("Resolve(%s) = %s, want %s", path, got, want)
		}
	}
}
