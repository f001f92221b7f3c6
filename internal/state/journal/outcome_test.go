package journal

import (
	"strconv"
	"testing"
	"time"

	"github.com/belay-hooks/belay/event"
)

func TestOutcomes(t *testing.T) {
	with := func(e Entry, change func(*Entry)) Entry { change(&e); return e }
	call := Entry{Time: time.Now(), Host: "h", Session: "s", Call: "Shell:0", Tool: "Bash", Input: "x"}
	pass := with(call, func(e *Entry) { e.Kind, e.Type, e.Verdict = Decision, event.PreAction, "allow" })
	ask := with(pass, func(e *Entry) { e.ID, e.Verdict = "hold", "ask" })
	coded := with(ask, func(e *Entry) { e.Code = "abcdef" })
	result := with(call, func(e *Entry) { e.Kind, e.Type = Event, event.PostAction })
	failure := with(result, func(e *Entry) { e.Failed = true })
	noID := func(e *Entry) { e.Call = "" }
	twin := with(ask, func(e *Entry) { e.ID, e.Call = "twin", "" })
	paused := with(ask, func(e *Entry) { e.Observed, e.PassedBy = true, ByPause })
	waiting, ran, notRun := Outcome{Fate: NotRun, Open: true}, Outcome{Fate: Ran}, Outcome{Fate: NotRun}

	for name, c := range map[string]struct {
		entries []Entry
		want    Outcome
	}{
		"unanswered":                {[]Entry{ask}, waiting},
		"approved":                  {[]Entry{ask, result}, ran},
		"approved, and failed":      {[]Entry{ask, failure}, ran},
		"the turn ended":            {[]Entry{ask, {Kind: Turn, Host: "h", Session: "s"}}, notRun},
		"a parallel call":           {[]Entry{ask, with(pass, func(e *Entry) { e.Call = "2" }), with(result, func(e *Entry) { e.Call = "2" })}, waiting},
		"another session's id":      {[]Entry{ask, with(result, func(e *Entry) { e.Session = "t" })}, waiting},
		"the id is used again":      {[]Entry{with(ask, func(e *Entry) { e.Verdict = "deny" }), pass, result}, notRun},
		"a host with no ids":        {[]Entry{with(ask, noID), with(result, noID)}, ran},
		"only the result has an id": {[]Entry{with(ask, noID), with(result, func(e *Entry) { e.Tool = "Shell" })}, ran},
		"twice at once, no ids":     {[]Entry{with(ask, noID), twin, with(result, noID), with(result, noID)}, ran},
		"refused, then approved":    {[]Entry{with(ask, noID), twin, with(result, noID)}, waiting},
		"a later try passed":        {[]Entry{coded, twin, with(pass, func(e *Entry) { e.PassedBy = "exception a" })}, notRun},
		"paused":                    {[]Entry{paused}, Outcome{Fate: Passed, By: ByPause}},
		"paused, and ran":           {[]Entry{paused, result}, Outcome{Fate: Ran, By: ByPause}},
		"a refusal is reported":     {[]Entry{coded, failure}, waiting},
		"a refusal was not obeyed":  {[]Entry{coded, result}, ran},
		"the code expired":          {[]Entry{with(coded, func(e *Entry) { e.Time = e.Time.Add(-time.Hour) })}, notRun},
		"granted":                   {[]Entry{coded, with(pass, func(e *Entry) { e.Code = "abcdef" })}, Outcome{Fate: Passed, By: "grant abcdef"}},
		"excepted":                  {[]Entry{coded, with(pass, func(e *Entry) { e.PassedBy = "exception a" })}, Outcome{Fate: Passed, By: "exception a"}},
	} {
		o := NewOutcomes()
		for _, e := range c.entries {
			o.See(e)
		}
		if got := o.Of(c.entries[0]); got != c.want {
			t.Errorf("%s: %+v, want %+v", name, got, c.want)
		}
	}
}

func TestOutcomesForgetWhatNothingFollowed(t *testing.T) {
	o := NewOutcomes()
	ask := func(n int) Entry {
		id := strconv.Itoa(n)
		return Entry{ID: id, Kind: Decision, Verdict: "ask", Session: id, Call: id, Input: id}
	}
	for n := range 3 * mostWatched {
		o.See(ask(n))
		if n == 0 {
			o.See(Entry{Kind: Event, Type: event.PostAction, Session: "0", Call: "0"})
		}
	}
	if first, second := o.Of(ask(0)), o.Of(ask(1)); first.Fate != Ran || second.Fate != NotRun {
		t.Errorf("the oldest holds: %+v, %+v", first, second)
	}
	if len(o.waiting) > 3*mostWatched || len(o.settled) != 1 {
		t.Errorf("%d keys wait, and %d holds are settled", len(o.waiting), len(o.settled))
	}
}
