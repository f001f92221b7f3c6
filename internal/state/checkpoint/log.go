package checkpoint

import (
	"bytes"
	"encoding/json"
	"fmt"
	"iter"
	"math/rand/v2"
	"path/filepath"

	"github.com/belay-hooks/belay/internal/base/files"
)

// The log has a line of JSON when a change begins, and the whole of it again when it ends.
const (
	logName    = "changes.jsonl"
	logVersion = 1
)

type logLine struct {
	*Change
	Root Name `json:"root"`
}

func newID() string { return fmt.Sprintf("%08x", rand.Uint32()) }

// encodeLine starts with a line break too, so that a torn line loses only itself.
func encodeLine(c *Change) ([]byte, error) {
	c.Version = logVersion
	line, err := json.Marshal(logLine{c, Name(c.Root)})
	return append(append([]byte{'\n'}, line...), '\n'), err
}

// note appends a change to the log, once all that it names is stored.
func (w *workspace) note(c *Change) error {
	if err := w.pack.commit(); err != nil {
		return err
	}
	c.Root, c.dir = w.root, w.dir
	line, err := encodeLine(c)
	if err != nil {
		return err
	}
	return files.Append(filepath.Join(w.dir, logName), line)
}

// decodeLine gives nil for a line that is damaged, or that another version wrote.
func decodeLine(line []byte) (c *Change, foreign bool) {
	l := logLine{Change: &Change{}}
	if err := json.Unmarshal(line, &l); err != nil || l.Version != logVersion || l.ID == "" {
		return nil, l.Version > logVersion
	}
	l.Change.Root = string(l.Root)
	return l.Change, false
}

// recent gives the lines of the log that can be read, from the last one back.
func recent(dir string) iter.Seq[*Change] {
	return func(yield func(*Change) bool) {
		f, err := files.Open(filepath.Join(dir, logName))
		if err != nil {
			return
		}
		defer f.Close()
		for line := range files.LinesBackward(f) {
			if len(line) <= 1 {
				continue
			}
			if c, _ := decodeLine(line); c != nil && !yield(c) {
				return
			}
		}
	}
}

// latestIn gives the last line of a log that can be read, or nil.
func latestIn(dir string) *Change {
	for c := range recent(dir) {
		return c
	}
	return nil
}

// history is a whole log.
type history struct {
	changes []*Change // in the order in which they began
	// damaged counts the lines that cannot be read, and sound the changes that were written to after the last of them.
	damaged int
	sound   map[string]bool
	foreign bool
}

// readHistory closes each change that got no result with the checkpoint that came next.
func readHistory(dir string) (h history, err error) {
	f, err := files.Open(filepath.Join(dir, logName))
	if files.Missing(err) {
		return h, nil
	} else if err != nil {
		return h, err
	}
	defer f.Close()
	h.sound = map[string]bool{}
	position := map[string]int{}
	var open []*Change
	for line := range files.Lines(f, 0) {
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		c, foreign := decodeLine(line)
		if h.foreign = h.foreign || foreign; c == nil {
			h.damaged++
			clear(h.sound)
			continue
		}
		c.dir = dir
		i, known := position[c.ID]
		if !known {
			i, position[c.ID] = len(h.changes), len(h.changes)
			h.changes = append(h.changes, nil)
		}
		amends := known && !h.changes[i].Ended.IsZero()
		if h.changes[i] = c; amends {
			continue
		}
		h.sound[c.ID] = true
		now := c.Before
		if known && c.After.isSet() {
			now = c.After
		}
		if now.isSet() {
			for _, earlier := range open {
				earlier.After = now
			}
			open = nil
		}
		if c.Before.isSet() && !c.After.isSet() && c.Restores == "" {
			open = append(open, c)
		}
	}
	return h, nil
}
