// Package archive lists the files in a tar or zip archive.
package archive

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"compress/gzip"
	"errors"
	"io"
	"os"

	"github.com/belay-hooks/belay/internal/base/files"
)

// An archive past these limits counts as unreadable.
const (
	maxBytes     = 32 << 20 // of a tar archive, after decompression
	maxDirectory = 4 << 20  // of a zip archive's list of members
	maxNames     = 10_000
)

// Names lists the members that are no folders, and reports whether file is a tar, gzipped tar or zip archive that could be read whole.
func Names(file string) ([]string, bool) {
	f, err := files.Open(file)
	if err != nil {
		return nil, false
	}
	defer f.Close()
	buffered := bufio.NewReader(f)
	var stream io.Reader = buffered
	switch magic, _ := buffered.Peek(2); string(magic) {
	case "PK":
		return zipNames(f)
	case "\x1f\x8b":
		if stream, err = gzip.NewReader(buffered); err != nil {
			return nil, false
		}
	}
	return tarNames(&io.LimitedReader{R: stream, N: maxBytes})
}

func tarNames(stream *io.LimitedReader) (names []string, whole bool) {
	r := tar.NewReader(stream)
	for range maxNames {
		header, err := r.Next()
		if err != nil {
			return names, errors.Is(err, io.EOF) && stream.N > 0
		}
		if header.Typeflag != tar.TypeDir && header.Typeflag != tar.TypeXGlobalHeader {
			names = append(names, header.Name)
		}
	}
	return nil, false
}

func zipNames(f *os.File) (names []string, whole bool) {
	info, err := f.Stat()
	if err != nil {
		return nil, false
	}
	r, err := zip.NewReader(&limitedAt{f, maxDirectory}, info.Size())
	if err != nil || len(r.File) > maxNames {
		return nil, false
	}
	for _, member := range r.File {
		if !member.Mode().IsDir() {
			names = append(names, member.Name)
		}
	}
	return names, true
}

// limitedAt fails once it has been asked for more bytes than are left.
type limitedAt struct {
	r    io.ReaderAt
	left int
}

func (l *limitedAt) ReadAt(b []byte, offset int64) (int, error) {
	if l.left -= len(b); l.left < 0 {
		return 0, files.ErrTooLarge
	}
	return l.r.ReadAt(b, offset)
}
