package journal

import (
	"bufio"
	"encoding/json"
	"errors"
	"hash/fnv"
	"io"
	"maps"
	"os"
	"path/filepath"
	"strconv"

	"github.com/belay-hooks/belay/internal/base/files"
)

// Bookmark says how far each of the journal's files has been read, in a form that can be stored.
// A file is known by a hash of its first line, which rotation keeps.
type Bookmark map[string]int64

// After gives at most limit of the entries beyond the bookmark, oldest first, and the bookmark
// that lies beyond those. A nil bookmark stands for the journal's start.
func After(dir string, mark Bookmark, limit int) (entries []Entry, next Bookmark, _ error) {
	// The current file is opened first: if it is retired meanwhile, it is then listed too.
	current, err := files.Open(filepath.Join(dir, currentName))
	if err != nil && !files.Missing(err) {
		return nil, mark, err
	}
	var open []*os.File
	for _, path := range rotated(dir) {
		if f, err := files.Open(path); err == nil {
			open = append(open, f)
		}
	}
	if current != nil {
		open = append(open, current)
	}

	next = Bookmark{}
	known := Bookmark{}
	maps.Copy(known, mark)
	var failure error
	for _, f := range open {
		if name, ok := nameOf(f); ok {
			more, end, err := entriesFrom(f, known[name], limit-len(entries))
			entries, failure = append(entries, more...), errors.Join(failure, err)
			known[name], next[name] = end, end
		}
		_ = f.Close() // it was only read
	}
	return entries, next, failure
}

// nameOf reports false for a file that has no whole line yet.
func nameOf(f *os.File) (string, bool) {
	line, err := bufio.NewReader(f).ReadBytes('\n')
	hash := fnv.New64a()
	hash.Write(line)
	return strconv.FormatUint(hash.Sum64(), 36), err == nil
}

// entriesFrom reads whole lines, skipping those that are torn, and gives the offset after them.
func entriesFrom(f *os.File, offset int64, limit int) (entries []Entry, end int64, _ error) {
	if _, err := f.Seek(offset, io.SeekStart); err != nil {
		return nil, offset, err
	}
	for lines := bufio.NewReader(f); len(entries) < limit; {
		line, err := lines.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return entries, offset, err
		}
		offset += int64(len(line))
		if e := (Entry{}); json.Unmarshal(line, &e) == nil && e.Version == formatVersion {
			entries = append(entries, e)
		}
	}
	return entries, offset, nil
}
