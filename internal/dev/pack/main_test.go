package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestArchivesIgnoreTimesAndModes(t *testing.T) {
	pack := func(mode os.FileMode, modified time.Time) string {
		top := t.TempDir()
		dirs := []string{filepath.Join(top, "linux"), filepath.Join(top, "windows")}
		for _, dir := range dirs {
			path := filepath.Join(dir, "pretool")
			for _, err := range []error{os.Mkdir(dir, 0o700), os.WriteFile(path, []byte("x"), mode), os.Chtimes(path, modified, modified)} {
				if err != nil {
					t.Fatal(err)
				}
			}
		}
		if err := packAll(dirs); err != nil {
			t.Fatal(err)
		}
		sums, _ := os.ReadFile(filepath.Join(top, "SHA256SUMS"))
		return string(sums)
	}
	first, second := pack(0o700, time.Now()), pack(0o644, time.Unix(1e9, 0))
	if first != second || !strings.Contains(first, "  linux.tar.gz\n") || !strings.Contains(first, "  windows.zip\n") {
		t.Errorf("got\n%s\nand\n%s", first, second)
	}
}
