package journal

import (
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
	waiting, ran, notRun := Outcome{Fate: NotRun, Open: true}, Outcome{Fate: Ran}, Outcome{Fate: NotRun}

	for name, c := range map[string]struct {
		entries []Entry
		want    Outcome
	}{
		"unanswered":               {[]Entry{ask}, waiting},
		"approved":                 {[]Entry{ask, result}, ran},
		"approved, and failed":     {[]Entry{ask, failure}, ran},
		"the turn ended":           {[]Entry{ask, {Kind: Turn, Host: "h", Session: "s"}}, notRun},
		"a parallel call":          {[]Entry{ask, with(pass, func(e *Entry) { e.Call = "2" }), with(result, func(e *Entry) { e.Call = "2" })}, waiting},
		"another session's id":     {[]Entry{ask, with(result, func(e *Entry) { e.Session = "t" })}, waiting},
		"the id is used again":     {[]Entry{with(ask, func(e *Entry) { e.Verdict = "deny" }), pass, result}, notRun},
		"a host with no ids":       {[]Entry{with(ask, noID), with(result, noID)}, ran},
		"a refusal is reported":    {[]Entry{coded, failure}, waiting},
		"a refusal was not obeyed": {[]Entry{coded, result}, ran},
		"the code expired":         {[]Entry{with(coded, func(e *Entry) { e.Time = e.Time.Add(-time.Hour) })}, notRun},
		"granted":                  {[]Entry{coded, with(pass, func(e *Entry) { e.Code = "abcdef" })}, Outcome{Fate: Passed, By: "grant abcdef"}},
		"excepted":                 {[]Entry{coded, with(pass, func(e *Entry) { e.PassedBy = "exception a" })}, Outcome{Fate: Passed, By: "exception a"}},
	} {
		o := NewOutcomes()
		for _, e := range c.entries {
			o.See(e)
		}
		if got := o.Of("hold"); got != c.want {
			t.Errorf("%s: %+v, want %+v", name, got, c.want)
		}
	}
}
