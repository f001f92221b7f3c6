package lines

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
	const flags = os.O_WRONLY | os.O_APPEND | os.O_CREATE | syscall.O_NONBLOCK
	f, err := os.OpenFile(path, flags, 0o600)
	if errors.Is(err, fs.ErrNotExist) && os.MkdirAll(filepath.Dir(path), 0o700) == nil {
		f, err = os.OpenFile(path, flags, 0o600)
	}
	if err != nil {
		return err
	}
	_, err = f.Write(text)
	return errors.Join(err, f.Close())
}
