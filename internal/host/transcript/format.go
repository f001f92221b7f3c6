package transcript

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/base/files"
)

// Format is how one host writes its transcripts. The zero value stands for a form that is not
// known, in which nothing is ever found.
type Format struct {
	// Parse reads a line for its tokens and calls.
	Parse func(line []byte, at *Position) Row
	// Children lists the transcripts of a session's sub-agents.
	Children func(path, session string) []string
	// Attests gives the model and the host's version, from a line that has them.
	Attests func(line []byte) (model, version string, ok bool)
	// Line is set for a host that keeps no transcript. It makes a line of an event, or none, and a
	// file of those stands in for one.
	Line func(event.Call) []byte

	// Folders, in the user's folder of the host, hold the transcripts that Requests can read.
	Folders []string
	// Requests gives the tool calls that a line makes. It is shown the lines of other hosts too.
	Requests func(line []byte, h *History) []Request
}

// Row is what one line says, in any host's format.
type Row struct {
	Time      string
	Prompt    bool   // a turn starts here
	Message   string // names the model's message, which may take many lines
	Thread    string // the session that paid for it, where a file may hold another's history
	Usage     *Usage
	Calls     []Call
	Open, End bool // the model has more to say; it has replied
}

// Find lists the transcripts in the user's folder of a host.
func (f Format) Find(folder string) (paths []string) {
	for _, name := range f.Folders {
		paths = append(paths, FilesBelow(filepath.Join(folder, name))...)
	}
	return paths
}

// FilesBelow lists the files of JSON lines in a folder and below it.
func FilesBelow(dir string) (paths []string) {
	_ = filepath.WalkDir(dir+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && strings.HasSuffix(path, ".jsonl") {
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}

// Attest gives the model and the host's version from the end of a transcript.
func (f Format) Attest(path string) (model, version string) {
	if f.Attests == nil {
		return "", ""
	}
	file, err := files.Open(path)
	if err != nil {
		return "", ""
	}
	defer file.Close()
	left := 256 << 10
	for line := range files.LinesBackward(file) {
		if left -= len(line); left < 0 {
			break
		}
		if model, version, ok := f.Attests(line); ok {
			return model, version
		}
	}
	return "", ""
}

// Decode reads as much of a line as fits the type. A field of another type loses only itself.
func Decode(line []byte, into any) bool {
	err := json.Unmarshal(line, into)
	_, mistyped := errors.AsType[*json.UnmarshalTypeError](err)
	return err == nil || mistyped
}

// Holds reports whether a line has one of the words. Most of a transcript is tools' output, which
// this spares from decoding.
func Holds(line []byte, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return bytes.Contains(line, []byte(word)) })
}

// Head is the start of a JSON value's text, which is all that is needed of a tool's result.
type Head string

// UnmarshalJSON keeps the first bytes of any value.
func (h *Head) UnmarshalJSON(raw []byte) error {
	*h = Head(raw[:min(len(raw), 160)])
	return nil
}
