package remote

import (
	"bytes"
	"cmp"
	"encoding/json"
	"hash/fnv"
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/base/fields"
	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/base/wire"
	"github.com/belay-hooks/belay/internal/base/words"
)

// ledger is a file of JSON lines that is only ever added to. One with no path holds nothing.
type ledger struct{ Path string }

const formatVersion = 1

// ledgerEntry is what is known of one call. Later lines with the same Ref add to the first.
type ledgerEntry struct {
	Version int    `json:"v"`
	Ref     string `json:"ref"` // the call's id, or a stand-in where the host gives none
	Tool    string `json:"tool,omitempty"`
	Digest  string `json:"digest,omitempty"` // of the tool and its input

	Governed   bool   `json:"governed,omitempty"`   // the guard was to hear of it
	Heard      bool   `json:"heard,omitempty"`      // and it did
	Queued     bool   `json:"queued,omitempty"`     // or will, from the spool
	Held       bool   `json:"held,omitempty"`       // it was refused, or put to the user
	Unrecorded bool   `json:"unrecorded,omitempty"` // it was queued, and will get no action
	Action     string `json:"action,omitempty"`
	Open       bool   `json:"open,omitempty"` // the action waits for an outcome
	Unenforced string `json:"unenforced,omitempty"`
	Done       bool   `json:"done,omitempty"` // its outcome was reported
}

// entryFor starts the entry of a call.
func entryFor(call event.Call) ledgerEntry {
	const maxName = 256
	e := ledgerEntry{Ref: words.Cut(call.ID, maxName), Tool: words.Cut(call.Tool.Name, maxName)}
	if e.Ref == "" {
		e.Digest = callDigest(call)
		e.Ref = e.Digest + "-" + strconv.FormatUint(rand.Uint64(), 36)
	}
	return e
}

// Anonymous reports whether the host gave the call no id.
func (e ledgerEntry) Anonymous() bool {
	return e.Digest != "" && strings.HasPrefix(e.Ref, e.Digest+"-")
}

// callDigest is the same for the events of one call, where they share no id.
func callDigest(call event.Call) string {
	hash := fnv.New64a()
	hash.Write([]byte(call.Tool.Name + "\x00" + call.Tool.Command))
	if call.Tool.Command == "" {
		hash.Write(fields.JSON(wire.Decode(call.Tool.Input)))
	}
	return strconv.FormatUint(hash.Sum64(), 36)
}

func (e ledgerEntry) with(other ledgerEntry) ledgerEntry {
	e.Ref, e.Tool, e.Digest = cmp.Or(e.Ref, other.Ref), cmp.Or(e.Tool, other.Tool), cmp.Or(e.Digest, other.Digest)
	e.Action, e.Unenforced = cmp.Or(e.Action, other.Action), cmp.Or(e.Unenforced, other.Unenforced)
	e.Governed, e.Heard, e.Queued = e.Governed || other.Governed, e.Heard || other.Heard, e.Queued || other.Queued
	e.Held, e.Open, e.Done = e.Held || other.Held, e.Open || other.Open, e.Done || other.Done
	e.Unrecorded = e.Unrecorded || other.Unrecorded
	return e
}

// Add writes one line. It starts with a newline, so that a line torn by a kill loses only itself.
func (l ledger) Add(e ledgerEntry) error {
	if l.Path == "" {
		return nil
	}
	e.Version = formatVersion
	return files.Append(l.Path, append([]byte{'\n'}, bytes.TrimSpace(fields.Record(e))...))
}

// Writable reports whether a line can be added now.
func (l ledger) Writable() bool { return l.Path != "" && files.Append(l.Path, []byte{'\n'}) == nil }

func parse(line []byte) (e ledgerEntry, ok bool) {
	err := json.Unmarshal(line, &e)
	return e, err == nil && e.Version == formatVersion
}

// Get gives the latest call with this reference.
func (l ledger) Get(ref string) (ledgerEntry, bool) {
	return l.latest(ref, func(e ledgerEntry) bool { return e.Ref == ref })
}

// Find gives the call that an event belongs to, by its id or else as [ledger.Match] does.
func (l ledger) Find(call event.Call) (ledgerEntry, bool) {
	if call.ID == "" {
		return l.Match(call)
	}
	return l.Get(entryFor(call).Ref)
}

// Match gives the call that an event with no id belongs to: the latest like it that has no outcome.
func (l ledger) Match(call event.Call) (ledgerEntry, bool) {
	digest := callDigest(call)
	return l.latest(digest, func(e ledgerEntry) bool { return e.Digest == digest && !e.Done })
}

// latest searches the recent lines that hold text.
func (l ledger) latest(text string, wanted func(ledgerEntry) bool) (ledgerEntry, bool) {
	const recent = 4 << 20
	f, err := files.Open(l.Path)
	if err != nil {
		return ledgerEntry{}, false
	}
	defer f.Close()
	needle := bytes.Trim(fields.JSON(text), `"`)
	later, read := map[string]ledgerEntry{}, 0
	for line := range files.LinesBackward(f) {
		read += len(line)
		if read > recent {
			break
		}
		if !bytes.Contains(line, needle) {
			continue
		}
		if e, ok := parse(line); ok {
			e = e.with(later[e.Ref])
			later[e.Ref] = e
			if e.Tool != "" && wanted(e) {
				return e, true
			}
		}
	}
	return ledgerEntry{}, false
}

// Since gives the calls that were noted from an offset on, in order, and the offset after them.
func (l ledger) Since(offset int64) (calls []ledgerEntry, end int64) {
	f, err := files.Open(l.Path)
	if err != nil {
		return nil, 0
	}
	defer f.Close()
	if info, err := f.Stat(); err == nil && info.Size() >= offset {
		end = offset
	}
	at := map[string]int{}
	for line, after := range files.Lines(f, end) {
		e, ok := parse(line)
		if !ok {
			continue
		}
		end = after
		// A host whose ids are counters may use one again, for a call after the first has ended.
		if i, known := at[e.Ref]; known && (e.Tool == "" || !calls[i].Done) {
			calls[i] = calls[i].with(e)
		} else if e.Tool != "" {
			at[e.Ref], calls = len(calls), append(calls, e)
		}
	}
	return calls, end
}
