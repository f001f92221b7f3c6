package remote

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/base/files"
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
func (g *Guard) EndTurn(call event.Call) (Summary, error) {
	s, err := g.openSession(sessionName(call))
	if err != nil {
		return Summary{}, err
	}
	if !s.resumed {
		defer g.forgetOldSessions()
	}
	g.settle(s, true)

	const maxReply = 64 << 10
	t := turn{Last: call}
	t.Last.Text = words.Cut(wire.MaskStart(call.Text, maxReply), maxReply)
	t.Turn, err = host.Of(call.Host).Transcript.Read(g.source(call), &s.Cursor)
	unseen := g.tally(s, &t)
	s.total(call, t.Turn, len(unseen))
	summary := g.summarize(s, t, unseen)

	// A host may run this hook before it has written the reply that it shows the hook.
	late := t.Unfinished && call.Text != "" && s.lock != nil && files.Append(g.path("late", s.name), nil) == nil
	if late {
		s.Late = &t
	} else {
		s.report = append(s.report, g.account(t)...)
	}
	switch {
	case g.commit(s):
	case s.resumed: // the stored cursor has not moved, so a later turn counts this one too
		g.keep(g.account(turn{Last: t.Last}))
	default:
		g.journal(s)
		g.keep(g.account(t))
	}
	if late || g.spool.Unattended() {
		g.startDelivery()
	}
	return summary, err
}

func (g *Guard) account(t turn) []message {
	if g.server == nil {
		return nil
	}
	return g.server.account(t)
}

func (g *Guard) source(call event.Call) transcript.Source {
	if host.Of(call.Host).Transcript.Line != nil {
		call.Transcript = g.path("sessions", sessionName(call)+".usage.jsonl")
	}
	return transcript.Source{Host: call.Host, Session: call.Session, Path: call.Transcript}
}

// tally holds the transcript's calls against the ledger's, and names those that ran unseen.
func (g *Guard) tally(s *session, t *turn) (unseen []string) {
	book := g.ledger(s.name)
	// A transcript may lag, so that it shows a call one turn after the ledger did.
	recent, _ := book.Since(s.Earlier)
	s.Earlier = s.Noted
	t.Noted, s.Noted = book.Since(s.Noted)

	byID, byTool := map[string]ledgerEntry{}, map[string][]ledgerEntry{}
	for _, e := range recent {
		byID[e.Ref] = e
	}
	for _, e := range t.Noted {
		if byID[e.Ref] = e; e.Anonymous() {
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
			if t.Expected++; e.Heard || e.Queued {
				t.Recorded++
			}
		case !seen && call.Acts && !call.Stopped:
			t.Expected, unseen = t.Expected+1, append(unseen, call.Name)
		}
	}
	return unseen
}

// total sums up a stretch of the transcript for the journal.
func (s *session) total(call event.Call, t transcript.Turn, unseen int) {
	total, e := t.Total(), journal.About(journal.Turn, call)
	e.Model, e.Unseen = cmp.Or(total.Model, call.Model), unseen
	e.Calls = len(slices.DeleteFunc(slices.Clone(t.Calls), func(c transcript.Call) bool { return c.Name == "" }))
	e.Tokens = journal.Tokens{Input: total.Input, Output: total.Output, CacheRead: total.CacheRead, CacheWrite: total.CacheWrite}
	s.totals = append(s.totals, e)
}

func (g *Guard) summarize(s *session, t turn, unseen []string) (summary Summary) {
	// An install that only records has no pretool, and on a full disk pretool can note nothing.
	if n := len(unseen); n > 0 && g.settings.Mode != config.Observe && g.ledger(s.name).Writable() {
		slices.Sort(unseen)
		calls := fmt.Sprintf("%d tool calls", n)
		if n == 1 {
			calls = "1 tool call"
		}
		summary.Warning = fmt.Sprintf("this turn had %s that pretool never saw (%s), so the agent is not guarded: run `belay doctor`",
			calls, words.Cut(strings.Join(slices.Compact(unseen), ", "), 200))
	}
	if n := len(t.actions()); n > 0 && g.settings.Guard == "dashclaw" {
		s.Actions += n
		summary.Note = fmt.Sprintf("actions recorded in this session: %d, at %s/decisions", s.Actions, g.server.address())
	}
	return summary
}

// settle takes in the rest of a late turn. It adds the guard's report once the turn is whole, or
// when there is no more waiting.
func (g *Guard) settle(s *session, lastChance bool) {
	t := s.Late
	if t == nil {
		return
	}
	rest, _ := host.Of(t.Last.Host).Transcript.ReadRest(g.source(t.Last), &s.Cursor)
	if t.Extend(rest); len(rest.Usage) > 0 {
		s.total(t.Last, rest, 0)
	}
	if !t.Unfinished || lastChance {
		s.Late, s.report = nil, append(s.report, g.account(*t)...)
	}
}

// settleLateTurns waits a little for each. What comes later still is counted with the next turn.
func (g *Guard) settleLateTurns(ctx context.Context) {
	const patience, pause = time.Second, 50 * time.Millisecond
	end := time.Now().Add(patience)
	entries, _ := os.ReadDir(g.path("late"))
	for _, e := range entries {
		for waiting := true; waiting && wire.Pause(ctx, pause); {
			marker := g.path("late", e.Name())
			if _, err := os.Stat(marker); err != nil {
				break
			}
			s, err := g.openSession(e.Name())
			if err != nil {
				break
			}
			g.settle(s, time.Now().After(end))
			if waiting = s.Late != nil; !waiting {
				_ = os.Remove(marker)
			}
			g.commit(s) // or else the next turn settles it
		}
	}
}
