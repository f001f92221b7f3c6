package files

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
)

// ErrReadOnly means that a file's owner has marked it as not to be changed.
var ErrReadOnly = errors.New("the file is read-only; make it writable first")

// Rewrite is [Write] for a file that is the user's. It refuses one that is read-only, and keeps
// the file's owner and its other names.
func Rewrite(path string, data []byte, perm fs.FileMode) error {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return Write(path, data, perm)
	case info.Mode().Perm()&0o200 == 0:
		return ErrReadOnly
	case replaceable(path, info):
		return Write(path, data, perm)
	}
	return overwrite(path, data)
}

// overwrite changes a file where it lies. That takes more than one step, so the old content waits
// beside it until the new is whole.
func overwrite(path string, data []byte) error {
	old, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	backup := path + ".belay-backup"
	if err := Write(backup, old, 0o600); err != nil {
		return err
	}
	if err := os.WriteFile(path, data, 0o600); err != nil {
		return fmt.Errorf("%w; its old content is in %s", err, backup)
	}
	return os.Remove(backup)
}
