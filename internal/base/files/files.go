// Package files reads and writes files that other processes, or an agent, may be using.
package files

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"unicode/utf16"
)

// Why [Read] refuses a file that exists.
var (
	ErrNotRegular = errors.New("not a regular file")
	ErrTooLarge   = errors.New("file is too large")
)

// Open opens a regular file for reading. It never waits on a FIFO or reads a device.
func Open(path string) (*os.File, error) {
	f, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	if info, err := f.Stat(); err != nil || !info.Mode().IsRegular() {
		_ = f.Close()
		return nil, &fs.PathError{Op: "open", Path: path, Err: ErrNotRegular}
	}
	return f, nil
}

// Read returns a regular file of at most limit bytes.
func Read(path string, limit int64) ([]byte, error) {
	var f *os.File
	err := patiently(func() (err error) {
		f, err = Open(path)
		return err
	})
	if err != nil {
		return nil, err
	}
	defer f.Close()
	var data bytes.Buffer
	if info, err := f.Stat(); err == nil {
		data.Grow(int(min(info.Size(), limit)) + bytes.MinRead)
	}
	size, err := data.ReadFrom(io.LimitReader(f, limit+1))
	if err == nil && size > limit {
		return nil, &fs.PathError{Op: "read", Path: path, Err: ErrTooLarge}
	}
	return data.Bytes(), err
}

// Missing reports whether err says that nothing lies at a path, which may also lead through a file.
func Missing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// TrimBOM drops the byte order mark that some editors put before UTF-8 text.
func TrimBOM(data []byte) []byte { return bytes.TrimPrefix(data, []byte("\xef\xbb\xbf")) }

// Text gives the text of a file that is UTF-8 or, as Windows PowerShell saves it, UTF-16 with a byte order mark.
func Text(data []byte) string {
	var order binary.ByteOrder
	switch {
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		order = binary.LittleEndian
	case bytes.HasPrefix(data, []byte("\xfe\xff")):
		order = binary.BigEndian
	default:
		return string(TrimBOM(data))
	}
	units := make([]uint16, len(data)/2)
	for i := range units {
		units[i] = order.Uint16(data[2*i:])
	}
	return string(utf16.Decode(units[1:]))
}

// Write replaces a file in one step, so that a reader or a kill sees the old content or the new.
// It writes through links and keeps an existing file's mode; perm is for a new file. Missing
// folders are made private.
func Write(path string, data []byte, perm fs.FileMode) error {
	path = Resolve(path)
	old, statErr := os.Stat(path)
	if statErr == nil {
		perm = old.Mode().Perm()
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	tmp, err := os.CreateTemp(filepath.Dir(path), ".belay-*.tmp")
	if err != nil {
		return err
	}
	_, err = tmp.Write(data)
	if err = errors.Join(err, tmp.Chmod(perm), tmp.Close()); err == nil {
		err = Rename(tmp.Name(), path)
	}
	if err != nil {
		_ = os.Remove(tmp.Name())
	}
	return err
}

// Rename is [os.Rename] for a file that another process may be reading, which Windows does not replace meanwhile.
func Rename(from, to string) error { return patiently(func() error { return os.Rename(from, to) }) }
