package cli

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/belay-hooks/belay/internal/state/journal"
)

// observedMark follows a verdict that was not enforced.
const observedMark = " (observed)"

// entryView is an entry with what became of it, if it is a hold.
type entryView struct {
	journal.Entry
	Outcome journal.Fate `json:"outcome,omitempty"`
	Waiting bool         `json:"waiting,omitempty"` // a person can still answer
}

func entryViewOf(e journal.Entry, outcomes *journal.Outcomes) entryView {
	outcome := outcomes.Of(e)
	e.PassedBy = cmp.Or(outcome.By, e.PassedBy)
	return entryView{e, outcome.Fate, outcome.Open}
}

func entryViewsOf(entries []journal.Entry, outcomes *journal.Outcomes) []entryView {
	views := []entryView{}
	for _, e := range entries {
		views = append(views, entryViewOf(e, outcomes))
	}
	return views
}

// outcome words what became of a call, or is "".
func (v entryView) outcome() string {
	switch {
	case v.PassedBy != "":
		return "passed by " + v.PassedBy
	case v.Waiting:
		return "not run yet"
	}
	return strings.ReplaceAll(string(v.Outcome), "-", " ")
}

// happening names what is worth knowing of an entry that is no verdict, or is "".
func happening(e journal.Entry) string {
	var names []string
	for _, part := range [...]struct {
		name  string
		items []string
	}{{"lost", e.Lost}, {"exposed", e.Exposed}, {"masked", e.Masked}} {
		if len(part.items) > 0 {
			names = append(names, part.name)
		}
	}
	if e.Kind == journal.Event && e.Type == "" { // no host reported it, so it is a person's act
		return e.Native
	}
	return strings.Join(names, ", ")
}

func logHeading() row { return heading("ID", "TIME", "VERDICT", "RULE", "PROJECT", "CALL", "OUTCOME") }

func logRows(views []entryView) []row {
	rows := []row{logHeading()}
	for _, v := range views {
		rows = append(rows, v.row())
	}
	return rows
}

func (v entryView) row() row {
	what, outcome := verdictOf(v.Entry), v.outcome()
	if v.Kind != journal.Decision {
		what, outcome = styled{"35", happening(v.Entry)}, few(slices.Concat(v.Lost, v.Exposed, v.Masked))
	}
	project := filepath.Base(cmp.Or(v.Project, "-"))
	return row{dim(v.ID), clock(v.Time), what, cmp.Or(v.Rule, "-"), project, callOf(v.Entry), outcome}
}

// few names the first of some items.
func few(items []string) string {
	const shown = 2
	if len(items) > shown {
		return strings.Join(items[:shown], ", ") + " and " + count(len(items)-shown, "other")
	}
	return strings.Join(items, ", ")
}

func callOf(e journal.Entry) string {
	call := e.Input
	if e.Tool != "Bash" {
		call = strings.TrimSpace(e.Tool + " " + call)
	}
	return brief(cmp.Or(call, e.Reason))
}

func verdictOf(e journal.Entry) styled {
	if e.Observed && e.Held() {
		return tinted(e.Verdict + observedMark)
	}
	return tinted(e.Verdict)
}

func (v entryView) print(a *app) {
	var verdict, latency any = "", ""
	if v.Kind == journal.Decision {
		verdict, latency = verdictOf(v.Entry), time.Duration(v.Micros)*time.Microsecond
	}
	var exception string
	if v.Remedy != nil && v.Remedy.Obstacle != "" {
		exception = "none: " + v.Remedy.Obstacle
	} else if v.Held() {
		exception = "belay allow " + v.ID + " --always"
	}
	a.details("", "id", v.ID, "time", clock(v.Time), "host", v.Host, "event", v.Native, "session", v.Session, "agent", v.Agent,
		"project", v.Project, "folder", v.Cwd, "tool", v.Tool, "call", v.Input, "verdict", verdict, "outcome", v.outcome(),
		"rule", v.Rule, "guard", v.Source, "part", v.Subject, "reason", v.Reason, "instead", v.Instead, "code", v.Code,
		"lost", strings.Join(v.Lost, "\n"), "masked", strings.Join(v.Masked, "\n"), "exposed", strings.Join(v.Exposed, "\n"),
		"snapshot", v.Snapshot, "exception", exception, "latency", latency)
}
