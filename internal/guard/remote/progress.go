package remote

import (
	"errors"
	"io"
	"time"

	"github.com/belay-hooks/belay/internal/base/fields"
	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/base/session"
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
	// Late is a turn that waits for its last message to reach the transcript.
	Late *turn `json:"late,omitempty"`
	// Staged names the latest report in the spool, which a kill may have left unreleased.
	Staged []string `json:"staged,omitempty"`
}

const progressVersion = 1

// accounts is the progress of one session, locked, with what is to be told once that is stored.
type accounts struct {
	progress
	id      sessionID
	lock    io.Closer
	resumed bool // the progress was read from the disk

	report []message
	totals []journal.Entry
}

// openAccounts gives empty ones where no state can be kept. Then the latest turn is counted.
func (l *Link) openAccounts(id sessionID) (*accounts, error) {
	const patience = 2 * time.Second
	s, folder := &accounts{id: id}, l.folder(id)
	if folder.Make() != nil {
		return s, nil
	}
	var err error
	if s.lock, err = files.Lock(folder.File(lockFile, l.name), patience); errors.Is(err, files.ErrBusy) {
		return nil, err
	}
	stored, ok := session.Load[progress](l.file(id, progressFile))
	s.resumed = ok && stored.Version == progressVersion
	s.progress = stored
	if !s.resumed {
		s.progress = progress{Version: progressVersion}
	}
	l.spool.Release(s.Staged)
	return s, nil
}

// commit stores the progress and queues the report, both or neither, and unlocks the session.
func (l *Link) commit(s *accounts) (stored bool) {
	if s.lock == nil {
		return false
	}
	defer s.lock.Close()
	var err error
	if s.Staged, err = l.spool.Stage(encode(s.report)...); err == nil {
		err = files.Write(l.folder(s.id).File(progressFile, l.name), fields.JSON(s.progress), 0o600)
	}
	if err != nil {
		l.spool.Discard(s.Staged)
		return false
	}
	l.journal(s)
	l.spool.Release(s.Staged)
	return true
}

func (l *Link) journal(s *accounts) {
	for _, e := range s.totals {
		_ = journal.Append(l.settings.StateDir, e)
	}
}
