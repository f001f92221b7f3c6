package transcript

import (
	"cmp"
	"encoding/json"
	"errors"
	"hash/fnv"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/belay-hooks/belay/internal/base/files"
)

// Cursor remembers how much of a session has been counted. The zero value stands at the start of
// the latest turn.
type Cursor struct {
	Files map[string]*Position `json:"files,omitempty"`
	// Since is when counting began. What sub-agents did before belongs to earlier turns.
	Since time.Time `json:"since,omitzero"`
	// Recent holds the latest messages, whose other lines may be yet to come.
	Recent []message `json:"recent,omitempty"`
}

// Position is how far one file has been read.
type Position struct {
	Offset int64 `json:"offset"`
	// Mark is a hash of the bytes before Offset, which shows a file that was replaced.
	Mark uint32 `json:"mark"`
	// Model and Itemized carry what a line leaves to earlier ones.
	Model    string `json:"model,omitempty"`
	Itemized bool   `json:"itemized,omitempty"`
}

type message struct {
	ID    string `json:"id"`
	Usage Usage  `json:"usage"`
}

// Source is the main transcript of a session.
type Source struct {
	Host    string `json:"host"`
	Session string `json:"session"`
	Path    string `json:"path"`
}

// Read gives what was written since the cursor, and moves it on. Lines that make no sense are
// skipped, and one that is half written is left for the next time.
func (f Format) Read(s Source, cursor *Cursor) (Turn, error) {
	r := newReader(f, cursor)
	if err := r.file(s.Path, false); err != nil {
		return Turn{}, err
	}
	unfinished := r.turn.Unfinished
	if f.Children != nil {
		for _, child := range f.Children(s.Path, s.Session) {
			_ = r.file(child, true) // an unreadable one keeps its place, and loses nothing
		}
	}
	r.turn.Unfinished = unfinished
	return r.finish(), nil
}

// ReadRest is [Format.Read] for the late lines of a turn: it stops before the next prompt.
func (f Format) ReadRest(s Source, cursor *Cursor) (Turn, error) {
	r := newReader(f, cursor)
	r.untilPrompt, r.turn.Unfinished = true, true
	err := r.file(s.Path, false)
	return r.finish(), err
}

type reader struct {
	Format
	cursor      *Cursor
	untilPrompt bool
	turn        Turn
	counted     map[string]Usage
}

func newReader(f Format, cursor *Cursor) *reader {
	if cursor.Files == nil {
		cursor.Files = map[string]*Position{}
	}
	r := &reader{Format: f, cursor: cursor, counted: map[string]Usage{}}
	for _, m := range cursor.Recent {
		r.counted[m.ID] = m.Usage
	}
	return r
}

func (r *reader) file(path string, child bool) error {
	if r.Parse == nil {
		r.turn.Unfinished = false // nothing will come of a form that is not known
		return nil
	}
	f, err := files.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer f.Close()
	at := r.cursor.Files[path]
	if at == nil || at.Mark != mark(f, at.Offset) {
		at = &Position{Offset: r.start(f, child)}
		r.cursor.Files[path] = at
	}
	for line, end := range files.Lines(f, at.Offset) {
		if line[len(line)-1] != '\n' && !json.Valid(line) {
			break
		}
		row := r.Parse(files.TrimBOM(line), at)
		if row.Prompt && r.untilPrompt {
			r.turn.Unfinished = false
			break
		}
		if at.Offset = end; !child || row.Thread == "" || strings.Contains(filepath.Base(path), row.Thread) {
			r.take(row)
		}
	}
	at.Mark = mark(f, at.Offset)
	return nil
}

// start finds the latest turn from the end, so that the size of the earlier ones costs nothing.
func (r *reader) start(f *os.File, child bool) int64 {
	if child && r.cursor.Since.IsZero() {
		return 0
	}
	for line, offset := range files.LinesBackward(f) {
		row := r.Parse(files.TrimBOM(line), &Position{})
		when, err := time.Parse(time.RFC3339, row.Time)
		switch {
		case child && err == nil && when.Before(r.cursor.Since):
			return offset + int64(len(line))
		case !child && row.Prompt:
			r.cursor.Since = when
			return offset
		}
	}
	return 0
}

func (r *reader) take(row Row) {
	if row.Open || row.Prompt || row.End {
		r.turn.Unfinished = !row.End
	}
	for _, c := range row.Calls {
		r.turn.addCall(c)
	}
	if row.Usage == nil {
		return
	}
	before, seen := r.counted[row.Message]
	if seen && row.Usage.Weighted+row.Usage.Output <= before.Weighted+before.Output {
		return
	}
	r.turn.addUsage(row.Usage.plus(before, -1))
	if row.Message != "" {
		r.counted[row.Message] = *row.Usage
		r.cursor.Recent = append(r.cursor.Recent, message{row.Message, *row.Usage})
	}
}

func (r *reader) finish() Turn {
	const remembered = 64
	recent := r.cursor.Recent
	r.cursor.Recent = slices.Clone(recent[max(len(recent)-remembered, 0):])
	model := r.turn.Total().Model
	for i := range r.turn.Calls {
		r.turn.Calls[i].Model = cmp.Or(r.turn.Calls[i].Model, model)
	}
	return r.turn
}

func mark(f *os.File, offset int64) uint32 {
	var before [256]byte
	size := min(offset, int64(len(before)))
	n, _ := f.ReadAt(before[:max(size, 0)], offset-size)
	hash := fnv.New32a()
	hash.Write(before[:n])
	return hash.Sum32()
}
