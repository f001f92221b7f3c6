package remote

import (
	"encoding/json"
	"errors"
	"io"
	"time"

	"github.com/belay-hooks/belay/internal/base/fields"
	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/host/transcript"
	"github.com/belay-hooks/belay/internal/state/journal"
)

// progress is how far a session's accounts are settled.
type progress struct {
	Version int               `json:"version"`
	Cursor  transcript.Cursor `json:"cursor"`
	// Noted is where in the ledger this turn starts, and Earlier where the one before it does.
	Noted   int64 `json:"noted"`
	Earlier int64 `json:"earlier"`
	Actions int   `json:"actions"`
	// Late is a turn that waits for its last message to reach the transcript.
	Late *turn `json:"late,omitempty"`
	// Staged names the latest report in the spool, which a kill may have left unreleased.
	Staged []string `json:"staged,omitempty"`
}

const progressVersion = 1

// session is the progress of one session, locked, with what is to be told once that is stored.
type session struct {
	progress
	name    string
	lock    io.Closer
	resumed bool // the progress was read from the disk

	report []message
	totals []journal.Entry
}

// openSession gives an empty session where no state can be kept. Then the latest turn is counted.
func (g *Guard) openSession(name string) (*session, error) {
	const patience = 2 * time.Second
	s := &session{name: name}
	if g.dir == "" {
		return s, nil
	}
	var err error
	if s.lock, err = files.Lock(g.path("sessions", name+".lock"), patience); errors.Is(err, files.ErrBusy) {
		return nil, err
	}
	data, _ := files.Read(g.path("sessions", name+".json"), 16<<20)
	if s.resumed = json.Unmarshal(data, &s.progress) == nil && s.Version == progressVersion; !s.resumed {
		s.progress = progress{Version: progressVersion}
	}
	g.spool.Release(s.Staged)
	return s, nil
}

// commit stores the progress and queues the report, both or neither, and unlocks the session.
func (g *Guard) commit(s *session) (stored bool) {
	if s.lock == nil {
		return false
	}
	defer s.lock.Close()
	var err error
	if s.Staged, err = g.spool.Stage(encode(s.report)...); err == nil {
		err = files.Write(g.path("sessions", s.name+".json"), fields.JSON(s.progress), 0o600)
	}
	if err != nil {
		g.spool.Discard(s.Staged)
		return false
	}
	g.journal(s)
	g.spool.Release(s.Staged)
	return true
}

func (g *Guard) journal(s *session) {
	for _, e := range s.totals {
		_ = journal.Append(g.settings.StateDir, e)
	}
}
