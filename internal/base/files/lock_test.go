package files

import (
	"errors"
	"io"
	"path/filepath"
	"testing"
	"time"
)

func TestLocksExcludeOneAnother(t *testing.T) {
	type locker func(string, time.Duration) (io.Closer, error)
	for name, c := range map[string]struct {
		first, second locker
		want          error
	}{
		"alone, alone":   {Lock, Lock, ErrBusy},
		"alone, shared":  {Lock, LockShared, ErrBusy},
		"shared, alone":  {LockShared, Lock, ErrBusy},
		"shared, shared": {LockShared, LockShared, nil},
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "new folder", "lock")
			take := func(lock locker, want error) (release func()) {
				held, err := lock(path, 0)
				if !errors.Is(err, want) {
					t.Fatalf("got %v, want %v", err, want)
				}
				if err != nil {
					return func() {}
				}
				return func() { _ = held.Close() }
			}
			release := take(c.first, nil)
			take(c.second, c.want)()
			release()
			take(Lock, nil)()
		})
	}
}
