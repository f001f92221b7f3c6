package transcript

import (
	"cmp"
	"encoding/json"
	"errors"
	"hash/fnv"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/belay-hooks/belay/internal/base/files"
)

// Cursor remembers how much of a session has been counted. The zero value stands at the start of
// the latest turn.
type Cursor struct {
	Files map[string]*position `json:"files,omitempty"`
	// Since is when counting began. What sub-agents did before belongs to earlier turns.
	Since time.Time `json:"since,omitzero"`
	// Recent holds the latest messages, whose other lines may be yet to come.
	Recent []message `json:"recent,omitempty"`
}

type position struct {
	Offset int64 `json:"offset"`
	// Mark is a hash of the bytes before Offset, which shows a file that was replaced.
	Mark uint32 `json:"mark"`
	// Model and Itemized carry what a Codex line leaves to earlier ones.
	Model    string `json:"model,omitempty"`
	Itemized bool   `json:"itemized,omitempty"`
}

type message struct {
	ID    string `json:"id"`
	Usage Usage  `json:"usage"`
}

// row is what one line says, in any host's format.
type row struct {
	time      string
	prompt    bool   // a turn starts here
	message   string // names the model's message, which may take many lines
	thread    string // the session that paid for it, where a file may hold another's history
	usage     *Usage
	calls     []Call
	open, end bool // the model has more to say; it has replied
}

type format struct {
	parse func(line []byte, at *position) row
	// children lists the transcripts of a session's sub-agents.
	children func(path, session string) []string
}

// Source is the main transcript of a session.
type Source struct {
	Host    string `json:"host"`
	Session string `json:"session"`
	Path    string `json:"path"`
}

func (s Source) format() format {
	switch s.Host {
	case "codex":
		return format{parseCodex, codexChildren}
	case "gemini-cli":
		return format{parseGemini, geminiChildren}
	case "hermes":
		return format{parseHermes, func(_, _ string) []string { return nil }}
	}
	return format{parseClaude, claudeChildren}
}

// Read gives what was written since the cursor, and moves it on. Lines that make no sense are
// skipped, and one that is half written is left for the next time.
func (s Source) Read(cursor *Cursor) (Turn, error) {
	r := newReader(s, cursor)
	if err := r.file(s.Path, false); err != nil {
		return Turn{}, err
	}
	unfinished := r.turn.Unfinished
	for _, child := range r.children(s.Path, s.Session) {
		_ = r.file(child, true) // an unreadable one keeps its place, and loses nothing
	}
	r.turn.Unfinished = unfinished
	return r.finish(), nil
}

// ReadRest is [Source.Read] for the late lines of a turn: it stops before the next prompt.
func (s Source) ReadRest(cursor *Cursor) (Turn, error) {
	r := newReader(s, cursor)
	r.untilPrompt, r.turn.Unfinished = true, true
	err := r.file(s.Path, false)
	return r.finish(), err
}

type reader struct {
	format
	cursor      *Cursor
	untilPrompt bool
	turn        Turn
	counted     map[string]Usage
}

func newReader(s Source, cursor *Cursor) *reader {
	if cursor.Files == nil {
		cursor.Files = map[string]*position{}
	}
	r := &reader{format: s.format(), cursor: cursor, counted: map[string]Usage{}}
	for _, m := range cursor.Recent {
		r.counted[m.ID] = m.Usage
	}
	return r
}

func (r *reader) file(path string, child bool) error {
	f, err := files.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer f.Close()
	at := r.cursor.Files[path]
	if at == nil || at.Mark != mark(f, at.Offset) {
		at = &position{Offset: r.start(f, child)}
		r.cursor.Files[path] = at
	}
	for line, end := range files.Lines(f, at.Offset) {
		if line[len(line)-1] != '\n' && !json.Valid(line) {
			break
		}
		row := r.parse(files.TrimBOM(line), at)
		if row.prompt && r.untilPrompt {
			r.turn.Unfinished = false
			break
		}
		if at.Offset = end; !child || row.thread == "" || ownThread(path, row.thread) {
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
		row := r.parse(files.TrimBOM(line), &position{})
		when, err := time.Parse(time.RFC3339, row.time)
		switch {
		case child && err == nil && when.Before(r.cursor.Since):
			return offset + int64(len(line))
		case !child && row.prompt:
			r.cursor.Since = when
			return offset
		}
	}
	return 0
}

func (r *reader) take(row row) {
	if row.open || row.prompt || row.end {
		r.turn.Unfinished = !row.end
	}
	for _, c := range row.calls {
		r.turn.addCall(c)
	}
	if row.usage == nil {
		return
	}
	before, seen := r.counted[row.message]
	if seen && row.usage.Weighted+row.usage.Output <= before.Weighted+before.Output {
		return
	}
	r.turn.addUsage(row.usage.plus(before, -1))
	if row.message != "" {
		r.counted[row.message] = *row.usage
		r.cursor.Recent = append(r.cursor.Recent, message{row.message, *row.usage})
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

// decode reads as much of a line as fits the type. A field of another type loses only itself.
func decode(line []byte, into any) bool {
	err := json.Unmarshal(line, into)
	_, mistyped := errors.AsType[*json.UnmarshalTypeError](err)
	return err == nil || mistyped
}

// head is the start of a JSON value's text, which is all that is needed of a tool's result.
type head string

func (h *head) UnmarshalJSON(raw []byte) error {
	*h = head(raw[:min(len(raw), 160)])
	return nil
}
