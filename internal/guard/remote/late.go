package remote

import (
	"context"
	"os"
	"time"

	"github.com/belay-hooks/belay/internal/base/fields"
	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/base/session"
	"github.com/belay-hooks/belay/internal/base/wire"
	"github.com/belay-hooks/belay/internal/host"
	"github.com/belay-hooks/belay/internal/state/spool"
)

// markLate tells the next delivery that a session's turn waits for its last message.
func (l *Link) markLate(id sessionID) bool {
	return files.Write(l.path("late", spool.Name(id.Host, id.ID)), fields.JSON(id), 0o600) == nil
}

// settle takes in the rest of a late turn. It adds the guard's report once the turn is whole, or
// when there is no more waiting.
func (l *Link) settle(s *accounts, lastChance bool) {
	t := s.Late
	if t == nil {
		return
	}
	rest, _ := host.Of(t.Last.Host).Transcript.ReadRest(l.source(t.Last), &s.Cursor)
	t.Extend(rest)
	if len(rest.Usage) > 0 {
		s.total(t.Last, rest, 0)
	}
	if !t.Unfinished || lastChance {
		s.Late, s.report = nil, append(s.report, l.account(*t)...)
	}
}

// settleLateTurns waits a little for each. What comes later still is counted with the next turn.
func (l *Link) settleLateTurns(ctx context.Context) {
	const patience, pause = time.Second, 50 * time.Millisecond
	end := time.Now().Add(patience)
	markers, _ := os.ReadDir(l.path("late"))
	for _, marker := range markers {
		for waiting := marker.Name()[0] != '.'; waiting && wire.Pause(ctx, pause); { // a dot starts one that is half written
			waiting = l.settleLate(marker.Name(), time.Now().After(end))
		}
	}
}

// settleLate reports whether the turn behind a marker still waits.
func (l *Link) settleLate(name string, lastChance bool) (waiting bool) {
	marker := l.path("late", name)
	id, ok := session.Load[sessionID](marker)
	if !ok {
		id, ok = l.firstLate(name)
	}
	if !ok {
		_ = os.Remove(marker)
		return false
	}
	s, err := l.openAccounts(id)
	if err != nil {
		return false
	}
	l.settle(s, lastChance)
	waiting = s.Late != nil
	if !waiting {
		_ = os.Remove(marker)
	}
	return l.commit(s) && waiting // or else the next turn settles it
}
