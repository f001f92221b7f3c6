package replay

import (
	"cmp"
	"encoding/json"
	"iter"
	"path/filepath"
	"time"

	"github.com/belay-hooks/belay/adapter"
	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/base/fields"
	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/host"
	"github.com/belay-hooks/belay/internal/host/transcript"
)

// pastCall is a tool call that was made once.
type pastCall struct {
	Call event.Call
	Time time.Time // zero where the transcript has none
}

// lineReader is shown each line of a transcript, with the project and the latest call so far.
type lineReader func(line []byte, project string, latest event.Call)

// pastCalls streams the tool calls of any host's transcript, each once and in order, as pretool
// would have got them. The only error is that of a file that cannot be opened.
func pastCalls(path string, also lineReader) iter.Seq2[pastCall, error] {
	return func(yield func(pastCall, error) bool) {
		f, err := files.Open(path)
		if err != nil {
			yield(pastCall{}, err)
			return
		}
		defer f.Close()
		h := pastReader{path: path, seen: map[string]bool{}}
		var latest event.Call
		for line := range files.Lines(f, 0) {
			for _, past := range h.read(files.TrimBOM(line)) {
				if latest = past.Call; !yield(past, nil) {
					return
				}
			}
			if also != nil {
				also(line, cmp.Or(h.Workspace, latest.Workspace), latest)
			}
		}
	}
}

// pastReader is one transcript, as far as it has been read.
type pastReader struct {
	transcript.History
	path string
	seen map[string]bool
}

func (h *pastReader) read(line []byte) (calls []pastCall) {
	for _, facts := range host.All() {
		if facts.Transcript.Requests == nil {
			continue
		}
		for _, request := range facts.Transcript.Requests(line, &h.History) {
			if past, ok := h.translate(facts, request); ok {
				calls = append(calls, past)
			}
		}
	}
	return calls
}

// translate goes through the host's adapter, so that the past is read exactly as the present is.
func (h *pastReader) translate(facts *host.Facts, request transcript.Request) (pastCall, bool) {
	a, err := adapter.Open(facts.Adapter())
	if err != nil || h.seen[request.ID] || !json.Valid(request.Input) {
		return pastCall{}, false
	}
	h.seen[request.ID] = request.ID != ""
	if !filepath.IsAbs(request.Cwd) {
		request.Cwd = filepath.Join(h.Cwd, request.Cwd)
	}
	call, known := a.Normalize(fields.Encode(request))
	if !known || call.Fault != "" { // the host turned it away before any hook
		return pastCall{}, false
	}
	call.Session, call.Transcript, call.Workspace = h.Session, h.path, cmp.Or(h.Workspace, call.Cwd)
	when, _ := time.Parse(time.RFC3339, request.Timestamp)
	return pastCall{call, when}, true
}
