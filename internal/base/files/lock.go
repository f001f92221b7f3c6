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
// Closing the result releases the lock, and so does the end of the process.
func Lock(path string, patience time.Duration) (io.Closer, error) { return lock(path, false, patience) }

// LockShared is like [Lock] for a lock that many may hold, as long as nobody holds it alone.
func LockShared(path string, patience time.Duration) (io.Closer, error) {
	return lock(path, true, patience)
}

func lock(path string, shared bool, patience time.Duration) (io.Closer, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	for end := time.Now().Add(patience); ; time.Sleep(2 * time.Millisecond) {
		f, err := tryLock(path, shared)
		if !errors.Is(err, ErrBusy) || !time.Now().Before(end) {
			return f, err
		}
	}
}
