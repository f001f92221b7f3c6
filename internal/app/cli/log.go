package cli

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/base/places"
	"github.com/belay-hooks/belay/internal/state/journal"
)

type logCmd struct {
	ID      string   `arg:"" optional:"" help:"Show this entry in full. The start of its id is enough."`
	All     bool     `short:"a" help:"Show every verdict, not only the holds."`
	Verdict []string `enum:"allow,warn,ask,deny" help:"Only these verdicts: allow, warn, ask or deny." placeholder:"VERDICT"`
	Session string   `help:"Only the session whose id starts so." placeholder:"ID"`
	Project string   `help:"Only calls in or below this folder." placeholder:"DIR"`
	Rule    string   `help:"Only this rule; * stands for any text." placeholder:"RULE"`
	Since   moment   `help:"Only from this time on, such as 2h, 7d or 2026-01-31." placeholder:"TIME"`
	Until   moment   `help:"Only before this time." placeholder:"TIME"`
	Limit   *int     `short:"n" help:"Show the latest N; 0 for all. The default is 20, and all with --json." placeholder:"N"`
	Follow  bool     `short:"f" xor:"view" help:"Go on showing new entries. With --json, each is one line."`
	Summary bool     `xor:"view" help:"Count the calls, the holds by rule, the tokens and the hook's latency."`
}

// observedMark follows a verdict that was not enforced.
const observedMark = " (observed)"

func (c logCmd) Run(a *app) error {
	s, err := a.state()
	if err != nil {
		return err
	}
	reader := journal.NewReader(s.StateDir)
	if c.ID != "" {
		return c.showOne(a, reader)
	}
	inScope, err := c.scope()
	if err != nil {
		return err
	}
	if c.Summary {
		return summarize(a, reader, inScope)
	}

	wanted := func(e journal.Entry) bool {
		return e.Kind == journal.Decision && inScope(e) && (e.Held() || c.All || c.Rule != "" || len(c.Verdict) > 0)
	}
	entries, total, err := latest(reader, wanted, c.limit(a))
	switch {
	case err != nil:
		return err
	case c.Follow:
		return follow(a, reader, wanted, entries)
	case a.JSON:
		return a.printJSON(listOf(entries))
	case total == 0:
		a.say("No entry matches. Only holds are shown unless you add --all.")
		return nil
	}
	rows := []row{logHeading()}
	for _, e := range entries {
		rows = append(rows, logRow(e))
	}
	a.table("", rows)
	if total > len(entries) {
		a.say("%s", dim(fmt.Sprintf("The latest %d of %d; -n 0 shows all.", len(entries), total)))
	}
	return nil
}

func (c logCmd) limit(a *app) int {
	switch {
	case c.Limit != nil:
		return *c.Limit
	case a.JSON:
		return 0
	}
	return 20
}

// scope gives the test of the filters.
func (c logCmd) scope() (func(journal.Entry) bool, error) {
	project, err := filepath.Abs(c.Project)
	if c.Project != "" && err != nil {
		return nil, err
	}
	resolved := files.Resolve(project)
	return func(e journal.Entry) bool {
		ofRule, _ := path.Match(c.Rule, e.Rule)
		return strings.HasPrefix(e.Session, c.Session) &&
			(c.Project == "" || places.Within(e.Project, project) || places.Within(e.Project, resolved) || places.Within(e.Cwd, resolved)) &&
			(c.Rule == "" || ofRule || c.Rule == e.Rule) &&
			(len(c.Verdict) == 0 || slices.Contains(c.Verdict, e.Verdict)) &&
			!e.Time.Before(c.Since.at) && (c.Until.at.IsZero() || e.Time.Before(c.Until.at))
	}, nil
}

func latest(reader *journal.Reader, wanted func(journal.Entry) bool, limit int) (entries []journal.Entry, total int, err error) {
	err = reader.Each(func(e journal.Entry) {
		if !wanted(e) {
			return
		}
		if entries, total = append(entries, e), total+1; limit > 0 && len(entries) > limit {
			entries = entries[1:]
		}
	})
	return entries, total, err
}

func follow(a *app, reader *journal.Reader, wanted func(journal.Entry) bool, entries []journal.Entry) error {
	widths := []int{10, len(time.DateTime), 7, 24, 14, 0}
	if !a.JSON {
		a.row("", widths, logHeading())
	}
	for {
		for _, e := range entries {
			if !a.JSON {
				a.row("", widths, logRow(e))
			} else if err := a.encode(e, ""); err != nil {
				return err
			}
		}
		select {
		case <-a.ctx.Done():
			return nil
		case <-time.After(200 * time.Millisecond):
		}
		var err error
		if entries, _, err = latest(reader, wanted, 0); err != nil {
			return err
		}
	}
}

func logHeading() row { return heading("ID", "TIME", "VERDICT", "RULE", "PROJECT", "CALL") }

func logRow(e journal.Entry) row {
	call := e.Input
	if e.Tool != "Bash" {
		call = strings.TrimSpace(e.Tool + " " + call)
	}
	return row{dim(e.ID), clock(e.Time), verdictOf(e), cmp.Or(e.Rule, "-"), filepath.Base(cmp.Or(e.Project, "-")), brief(cmp.Or(call, e.Reason))}
}

func verdictOf(e journal.Entry) styled {
	if e.Observed && e.Held() {
		return tinted(e.Verdict + observedMark)
	}
	return tinted(e.Verdict)
}

func (c logCmd) showOne(a *app, reader *journal.Reader) error {
	found, _, err := latest(reader, func(e journal.Entry) bool { return strings.HasPrefix(e.ID, c.ID) }, 2)
	switch {
	case err != nil:
		return err
	case len(found) == 0:
		return fmt.Errorf("the journal has no entry %q: `belay log` lists the ids", c.ID)
	case len(found) > 1:
		return fmt.Errorf("several entries start with %q: give more of the id", c.ID)
	case a.JSON:
		return a.printJSON(found[0])
	}
	e := found[0]
	a.details("", "id", e.ID, "time", clock(e.Time), "host", e.Host, "event", e.Native, "session", e.Session, "agent", e.Agent,
		"project", e.Project, "folder", e.Cwd, "tool", e.Tool, "call", e.Input, "verdict", verdictOf(e), "rule", e.Rule,
		"guard", e.Source, "part", e.Subject, "reason", e.Reason, "instead", e.Instead, "code", e.Code, "snapshot", e.Snapshot,
		"latency", time.Duration(e.Micros)*time.Microsecond)
	return nil
}
