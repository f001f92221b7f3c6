package remote

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/config"
	"github.com/belay-hooks/belay/internal/files"
	"github.com/belay-hooks/belay/internal/journal"
	"github.com/belay-hooks/belay/internal/ledger"
	"github.com/belay-hooks/belay/internal/lines"
	"github.com/belay-hooks/belay/internal/lock"
	"github.com/belay-hooks/belay/internal/plain"
	"github.com/belay-hooks/belay/internal/transcript"
	"github.com/belay-hooks/belay/internal/wire"
)

// turn is what the guard is told when the agent stops.
type turn struct {
	transcript.Turn
	Last  event.Call     `json:"last"`            // the event that ended it
	Noted []ledger.Entry `json:"noted,omitempty"` // its calls, as pretool saw them
	// Expected counts the calls that the guard should have heard of, and Recorded those that it did.
	Expected int `json:"expected"`
	Recorded int `json:"recorded"`
}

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
}

const progressVersion = 1

// session is the progress of one session, locked.
type session struct {
	progress
	name string
	lock io.Closer
}

// openSession gives an empty session where no state can be kept. Then the latest turn is counted.
func (g *Guard) openSession(name string) (*session, error) {
	const patience = 2 * time.Second
	s := &session{name: name}
	if g.dir == "" {
		return s, nil
	}
	var err error
	if s.lock, err = lock.Take(g.path("sessions", name+".lock"), patience); errors.Is(err, lock.ErrBusy) {
		return nil, err
	}
	data, _ := files.Read(g.path("sessions", name+".json"), 16<<20)
	if json.Unmarshal(data, &s.progress) != nil || s.Version != progressVersion {
		s.progress = progress{}
	}
	return s, nil
}

func (g *Guard) closeSession(s *session) {
	if s.lock != nil {
		s.Version = progressVersion
		_ = files.Write(g.path("sessions", s.name+".json"), wire.JSON(s.progress), 0o600)
		_ = s.lock.Close()
	}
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
	if s.Version == 0 {
		defer g.forgetOldSessions()
	}
	messages := g.settle(s, true)

	const maxReply = 64 << 10
	t := turn{Last: call}
	t.Last.Text = plain.Cut(wire.MaskStart(call.Text, maxReply), maxReply)
	t.Turn, err = g.source(call).Read(&s.Cursor)
	unseen := g.tally(s, &t)
	g.journal(call, t.Turn, len(unseen))
	summary := g.summarize(s, t, unseen)

	// A host may run this hook before it has written the reply that it shows the hook.
	late := t.Unfinished && call.Text != "" && s.lock != nil && lines.Append(g.path("late", s.name), nil) == nil
	if late {
		s.Late = &t
	} else if g.server != nil {
		messages = append(messages, g.server.account(t)...)
	}
	g.report(s, messages)
	if late || g.spool.Unattended() {
		g.startDelivery()
	}
	return summary, err
}

// report stores the messages before the progress, so that a kill repeats a report and loses none.
func (g *Guard) report(s *session, messages []message) {
	g.keep(messages)
	g.closeSession(s)
}

func (g *Guard) source(call event.Call) transcript.Source {
	if call.Host == "hermes" {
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

	byID, byTool := map[string]ledger.Entry{}, map[string][]ledger.Entry{}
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

func (g *Guard) journal(call event.Call, t transcript.Turn, unseen int) {
	total, e := t.Total(), journal.About(journal.Turn, call)
	e.Model, e.Unseen = cmp.Or(total.Model, call.Model), unseen
	e.Calls = len(slices.DeleteFunc(slices.Clone(t.Calls), func(c transcript.Call) bool { return c.Name == "" }))
	e.Tokens = journal.Tokens{Input: total.Input, Output: total.Output, CacheRead: total.CacheRead, CacheWrite: total.CacheWrite}
	_ = journal.Append(g.settings.StateDir, e)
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
			calls, plain.Cut(strings.Join(slices.Compact(unseen), ", "), 200))
	}
	if n := len(t.actions()); n > 0 && g.settings.Guard == "dashclaw" {
		s.Actions += n
		summary.Note = fmt.Sprintf("actions recorded in this session: %d, at %s/decisions", s.Actions, g.server.address())
	}
	return summary
}

// settle takes in the rest of a late turn. It gives the guard's report once the turn is whole, or
// when there is no more waiting.
func (g *Guard) settle(s *session, lastChance bool) []message {
	t := s.Late
	if t == nil {
		return nil
	}
	rest, _ := g.source(t.Last).ReadRest(&s.Cursor)
	if t.Extend(rest); len(rest.Usage) > 0 {
		g.journal(t.Last, rest, 0)
	}
	if t.Unfinished && !lastChance {
		return nil
	}
	if s.Late = nil; g.server == nil {
		return nil
	}
	return g.server.account(*t)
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
			messages := g.settle(s, time.Now().After(end))
			if waiting = s.Late != nil; !waiting {
				_ = os.Remove(marker)
			}
			g.report(s, messages)
		}
	}
}
