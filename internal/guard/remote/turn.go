package remote

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/base/wire"
	"github.com/belay-hooks/belay/internal/base/words"
	"github.com/belay-hooks/belay/internal/host"
	"github.com/belay-hooks/belay/internal/host/transcript"
	"github.com/belay-hooks/belay/internal/state/config"
	"github.com/belay-hooks/belay/internal/state/journal"
)

// turn is what the guard is told when the agent stops.
type turn struct {
	transcript.Turn
	Last  event.Call    `json:"last"`            // the event that ended it
	Noted []ledgerEntry `json:"noted,omitempty"` // its calls, as pretool saw them
	// Expected counts the calls that the guard should have heard of, and Recorded those that it did.
	Expected int `json:"expected"`
	Recorded int `json:"recorded"`
}

// Summary is what the user may want to know at the end of a turn.
type Summary struct {
	Warning string // of calls that pretool never saw
	Note    string // where to find the session's actions
}

// EndTurn counts what is new in the session, writes the totals to the journal, and queues the
// guard's report. It never waits for the guard, nor for the transcript.
func (l *Link) EndTurn(call event.Call) (Summary, error) {
	s, err := l.openAccounts(sessionOf(call))
	if err != nil {
		return Summary{}, err
	}
	l.settle(s, true)

	const maxReply = 64 << 10
	t := turn{Last: l.withoutKnownSecrets(call)}
	t.Last.Text = wire.Excerpt(t.Last.Text, maxReply)
	t.Turn, err = host.Of(call.Host).Transcript.Read(l.source(call), &s.Cursor)
	unseen := l.tally(s, &t)
	s.total(call, t.Turn, len(unseen))
	summary := l.summarize(s, t, unseen)

	// A host may run this hook before it has written the reply that it shows the hook.
	late := t.Unfinished && call.Text != "" && s.lock != nil && l.markLate(s.id)
	if late {
		s.Late = &t
	} else {
		s.report = append(s.report, l.account(t)...)
	}
	switch {
	case l.commit(s):
	case s.resumed: // the stored cursor has not moved, so a later turn counts this one too
		l.keep(l.account(turn{Last: t.Last}))
	default:
		l.journal(s)
		l.keep(l.account(t))
	}
	if late || l.spool.Unattended() {
		l.Wake()
	}
	return summary, err
}

func (l *Link) account(t turn) []message {
	if l.reporter == nil {
		return nil
	}
	return l.reporter.account(t)
}

// tally holds the transcript's calls against the ledger's, and names those that ran unseen.
func (l *Link) tally(s *accounts, t *turn) (unseen []string) {
	book := l.ledger(s.id)
	// A transcript may lag, so that it shows a call one turn after the ledger did.
	recent, _ := book.Since(s.Earlier)
	s.Earlier = s.Noted
	t.Noted, s.Noted = book.Since(s.Noted)

	byID, byTool := map[string]ledgerEntry{}, map[string][]ledgerEntry{}
	for _, e := range recent {
		byID[e.Ref] = e
	}
	for _, e := range t.Noted {
		byID[e.Ref] = e
		if e.Anonymous() {
			byTool[e.Tool] = append(byTool[e.Tool], e)
		}
	}
	for _, call := range t.Calls {
		e, seen := byID[call.ID]
		if alike := byTool[call.Name]; !seen && len(alike) > 0 && !call.Stopped {
			e, seen, byTool[call.Name] = alike[0], true, alike[1:]
		}
		switch {
		case seen && e.Governed:
			t.Expected++
			if e.Heard || e.Queued {
				t.Recorded++
			}
		case !seen && call.Acts && !call.Stopped:
			t.Expected, unseen = t.Expected+1, append(unseen, call.Name)
		}
	}
	return unseen
}

// total sums up a stretch of the transcript for the journal.
func (s *accounts) total(call event.Call, t transcript.Turn, unseen int) {
	total, e := t.Total(), journal.About(journal.Turn, call)
	e.Model, e.Unseen = cmp.Or(total.Model, call.Model), unseen
	e.Calls = len(slices.DeleteFunc(slices.Clone(t.Calls), func(c transcript.Call) bool { return c.Name == "" }))
	e.Tokens = journal.Tokens{Input: total.Input, Output: total.Output, CacheRead: total.CacheRead, CacheWrite: total.CacheWrite}
	s.totals = append(s.totals, e)
}

func (l *Link) summarize(s *accounts, t turn, unseen []string) (summary Summary) {
	// An install that only records has no pretool, and on a full disk pretool can note nothing.
	if n := len(unseen); n > 0 && l.settings.Mode != config.Observe && l.ledger(s.id).Writable() {
		slices.Sort(unseen)
		calls := fmt.Sprintf("%d tool calls", n)
		if n == 1 {
			calls = "1 tool call"
		}
		summary.Warning = fmt.Sprintf("this turn had %s that pretool never saw (%s), so the agent is not guarded: run `belay doctor`",
			calls, words.Cut(strings.Join(slices.Compact(unseen), ", "), 200))
	}
	if len(t.actions()) > 0 && l.settings.Guard == "dashclaw" {
		summary.Note = l.standing(s.id)
	}
	return summary
}

// standing says how many of a session's actions the server has, and how many it has yet to get.
func (l *Link) standing(id sessionID) string {
	var recorded, waiting int
	calls, _ := l.ledger(id).Since(0)
	for _, e := range calls {
		switch {
		case e.Action != "":
			recorded++
		case e.Queued && !e.Unrecorded:
			waiting++
		}
	}
	note := fmt.Sprintf("actions recorded in this session: %d, at %s/decisions", recorded, l.reporter.address())
	if waiting > 0 {
		note += fmt.Sprintf("; not yet delivered: %d", waiting)
	}
	return note
}
