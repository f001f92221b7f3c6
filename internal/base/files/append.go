package files

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// Append adds text to a private file, making it and its folder as needed. It is one write, so the
// texts of parallel processes do not mix.
func Append(path string, text []byte) error {
	f, err := OpenEnd(path, os.O_WRONLY)
	if err != nil {
		return err
	}
	_, err = f.Write(text)
	return errors.Join(err, f.Close())
}

// OpenEnd opens a file as [Append] does. The access is os.O_WRONLY or os.O_RDWR.
func OpenEnd(path string, access int) (*os.File, error) {
	flags := access | os.O_APPEND | os.O_CREATE | syscall.O_NONBLOCK
	f, err := os.OpenFile(path, flags, 0o600)
	if errors.Is(err, fs.ErrNotExist) && os.MkdirAll(filepath.Dir(path), 0o700) == nil {
		return os.OpenFile(path, flags, 0o600)
	}
	return f, err
}
