package hook

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/belay-hooks/belay/adapter"
	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/base/files"
)

// watched is a project with one file of work, and an engine that guards it.
type watched struct {
	*testing.T
	*Engine
	host    adapter.Adapter
	project string
}

func newWatched(t *testing.T) watched {
	w := watched{T: t, project: filepath.Join(scratchHome(t), "project")}
	w.must(files.Write(filepath.Join(w.project, "notes.md"), []byte("Notes that are nowhere else."), 0o600))
	var err error
	w.Engine, err = New(Options{})
	w.must(err)
	w.host, err = adapter.Open(w.settings.Host)
	w.must(err)
	return w
}

func (w watched) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

// begin has a call decided, and gives the event that would follow it.
func (w watched) begin(id string) event.Call {
	call := event.Call{
		Type: event.PreAction, Host: "test", Session: "s", ID: id, Cwd: w.project,
		Tool: event.Tool{Kind: event.Shell, Name: "bash", Command: "tidy " + id},
	}
	if v := w.Decide(w.Context(), w.host, call); v.Decision != event.Allow {
		w.Fatalf("%+v", v)
	}
	call.Type, call.Result = event.PostAction, &event.Result{}
	return call
}

func TestALossWithNoResultReachesTheJournal(t *testing.T) {
	w := newWatched(t)
	approval := w.begin("1")
	approval.Meta = map[string]string{"stage": "approved"}
	w.Record(t.Context(), approval)
	w.must(os.Remove(filepath.Join(w.project, "notes.md")))
	w.begin("2")
	log, err := os.ReadFile(filepath.Join(w.settings.StateDir, "journal.jsonl"))
	if w.must(err); strings.Count(string(log), `"lost":["notes.md"]`) != 1 {
		t.Errorf("the journal holds %s", log)
	}
}

func TestALossAmongParallelCallsBlamesNeitherAlone(t *testing.T) {
	w := newWatched(t)
	w.begin("1")
	second := w.begin("2")
	w.must(os.Remove(filepath.Join(w.project, "notes.md")))
	if reply := w.after(t.Context(), w.host, second, nil); !strings.Contains(reply.Stdout, "this call, or one that ran beside it, lost") {
		t.Errorf("the reply is %+v", reply)
	}
}
