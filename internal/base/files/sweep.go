package files

import (
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// Sweep removes the files in dir that match pattern and have not changed for the given time.
// It is housekeeping: what it cannot remove waits for the next sweep.
func Sweep(dir, pattern string, age time.Duration) {
	names, _ := fs.Glob(os.DirFS(dir), pattern)
	for _, name := range names {
		path := filepath.Join(dir, name)
		if info, err := os.Lstat(path); err == nil && time.Since(info.ModTime()) > age {
			_ = os.Remove(path)
		}
	}
}
