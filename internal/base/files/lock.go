package files

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"time"
)

// ErrBusy means that another holds the lock.
var ErrBusy = errors.New("another process is at work on it")

// Lock locks the file at path, making it as needed, and waits at most patience for its turn.
// Closing the result releases the lock.
func Lock(path string, patience time.Duration) (io.Closer, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	for end := time.Now().Add(patience); ; time.Sleep(2 * time.Millisecond) {
		f, err := tryLock(path)
		if !errors.Is(err, ErrBusy) || !time.Now().Before(end) {
			return f, err
		}
	}
}
