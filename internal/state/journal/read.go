package journal

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/belay-hooks/belay/internal/base/files"
)

// Reader reads a journal from its oldest entry, and can come back for what was added since.
type Reader struct {
	dir    string
	places []place
}

// place is how far a file has been read. A file is known by its identity, which rotation keeps.
type place struct {
	file   fs.FileInfo
	offset int64
}

// NewReader reads the journal in the state folder dir.
func NewReader(dir string) *Reader { return &Reader{dir: dir} }

// Each visits the entries that this reader has not yet seen. It skips lines that are torn.
func (r *Reader) Each(visit func(Entry)) error {
	if r.dir == "" {
		return nil
	}
	// The current file is opened first: if it is retired meanwhile, it is then listed too.
	current, err := files.Open(filepath.Join(r.dir, currentName))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	var open []*os.File
	for _, path := range rotated(r.dir) {
		if f, err := files.Open(path); err == nil {
			open = append(open, f)
		}
	}
	if current != nil {
		open = append(open, current)
	}
	known := len(r.places)
	var failure error
	for _, f := range open {
		failure = errors.Join(failure, r.readOn(f, visit), f.Close())
	}
	r.places = r.places[known:]
	return failure
}

func (r *Reader) readOn(f *os.File, visit func(Entry)) error {
	info, err := f.Stat()
	if err != nil {
		return err
	}
	at := place{file: info}
	for _, p := range r.places {
		if os.SameFile(p.file, info) && p.offset <= info.Size() {
			at.offset = p.offset
		}
	}
	lines := bufio.NewReader(io.NewSectionReader(f, at.offset, info.Size()-at.offset))
	for {
		line, err := lines.ReadBytes('\n')
		var e Entry
		whole := json.Unmarshal(line, &e) == nil && e.Version == formatVersion
		if whole {
			visit(e)
		}
		if whole || err == nil {
			at.offset += int64(len(line))
		}
		if err != nil {
			r.places = append(r.places, at)
			if errors.Is(err, io.EOF) {
				return nil
			}
			return err
		}
	}
}
