package cli

import (
	"bufio"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/belay-hooks/belay/internal/state/journal"
)

type logCmd struct {
	ID      string   `arg:"" optional:"" help:"Show this entry in full. The start of its id is enough."`
	All     bool     `short:"a" help:"Show every verdict, not only the holds."`
	Events  bool     `help:"With --json, add the losses, the secrets in results, and what you allowed, paused and trusted."`
	Verdict []string `enum:"allow,warn,ask,deny" help:"Only these verdicts: allow, warn, ask or deny." placeholder:"VERDICT"`
	Rule    string   `help:"Only this rule; * stands for any text." placeholder:"RULE"`
	scope
	Limit   *int `short:"n" help:"Show the latest N; 0 for all. The default is 20, and all with --json." placeholder:"N"`
	Follow  bool `short:"f" xor:"view" help:"Go on showing new entries. With --json, each is one line."`
	Summary bool `xor:"view" help:"Count the calls, the holds by rule, the tokens and the hook's latency."`
}

func (c logCmd) Run(a *app) error {
	s, err := a.state()
	if err != nil {
		return err
	}
	if c.ID != "" {
		return c.showOne(a, s.StateDir)
	}
	inScope, err := c.test(s)
	if err != nil {
		return err
	}
	if c.Summary {
		return summarize(a, journal.NewReader(s.StateDir), func(e journal.Entry) bool { return inScope(e) && c.ofVerdict(e) })
	}

	// The first reading finds what became of each hold, and how many entries there are to pass over.
	// So the second can print each as it comes.
	l := listing{wanted: func(e journal.Entry) bool { return c.shows(e, a.JSON) && inScope(e) }, outcomes: journal.NewOutcomes()}
	if err := journal.NewReader(s.StateDir).Each(l.survey); err != nil {
		return err
	}
	if limit := c.limit(a); limit > 0 {
		l.skip = max(l.total-limit, 0)
	}
	reader := journal.NewReader(s.StateDir)
	switch {
	case c.Follow:
		return l.follow(a, reader)
	case a.JSON:
		return l.printJSON(a, reader)
	}
	return l.print(a, reader)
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

// shows leaves all but verdicts out of the JSON unless asked, since its readers expect a verdict in each entry.
func (c logCmd) shows(e journal.Entry, asJSON bool) bool {
	filtered := c.Rule != "" || len(c.Verdict) > 0
	if e.Kind != journal.Decision {
		return happening(e) != "" && (c.Events || !asJSON && !filtered)
	}
	return c.ofVerdict(e) && (e.Held() || c.All || filtered)
}

func (c logCmd) ofVerdict(e journal.Entry) bool {
	ofRule, _ := path.Match(c.Rule, e.Rule)
	return (c.Rule == "" || ofRule || c.Rule == e.Rule) && (len(c.Verdict) == 0 || slices.Contains(c.Verdict, e.Verdict))
}

// listing is the entries that log shows.
type listing struct {
	wanted      func(journal.Entry) bool
	outcomes    *journal.Outcomes
	total, skip int
}

func (l *listing) survey(e journal.Entry) {
	if l.outcomes.See(e); l.wanted(e) {
		l.total++
	}
}

// each visits the entries that reader has not given yet, and stops showing them at the first error.
func (l *listing) each(reader *journal.Reader, show func(entryView) error) error {
	var failed error
	err := reader.Each(func(e journal.Entry) {
		switch {
		case failed != nil || !l.wanted(e):
		case l.skip > 0:
			l.skip--
		default:
			failed = show(entryViewOf(e, l.outcomes))
		}
	})
	if failed != nil {
		return failed
	}
	return err
}

func (l *listing) printJSON(a *app, reader *journal.Reader) error {
	out := bufio.NewWriter(a.stdout)
	before := "[\n  "
	err := l.each(reader, func(v entryView) error {
		text, err := safeJSON(v, "  ", "  ")
		if err == nil {
			_, err = fmt.Fprintf(out, "%s%s", before, text)
		}
		before = ",\n  "
		return err
	})
	if err != nil {
		return err
	}
	if before[0] == '[' {
		fmt.Fprintln(out, "[]")
	} else {
		fmt.Fprintln(out, "\n]")
	}
	return out.Flush()
}

func (l *listing) print(a *app, reader *journal.Reader) error {
	if l.total == 0 {
		a.say("No entry matches. Only holds are shown unless you add --all.")
		return nil
	}
	shown, rows := l.total-l.skip, []row{logHeading()}
	err := l.each(reader, func(v entryView) error {
		const page = 1000 // rows that are aligned with each other
		if rows = append(rows, v.row()); len(rows) == page {
			a.table("", rows)
			rows = nil
		}
		return nil
	})
	a.table("", rows)
	if shown < l.total {
		a.say("%s", dim(fmt.Sprintf("The latest %d of %d; -n 0 shows all.", shown, l.total)))
	}
	return err
}

func (l *listing) follow(a *app, reader *journal.Reader) error {
	widths := []int{10, len(time.DateTime), 7, 24, 14, 32, 0}
	if !a.JSON {
		a.row("", widths, logHeading())
	}
	for {
		if err := l.each(reader, func(v entryView) error {
			if a.JSON {
				return a.encode(v, "")
			}
			a.row("", widths, v.row())
			return nil
		}); err != nil {
			return err
		}
		select {
		case <-a.ctx.Done():
			return nil
		case <-time.After(200 * time.Millisecond):
		}
	}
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

func (c logCmd) showOne(a *app, stateDir string) error {
	outcomes := journal.NewOutcomes()
	found, _, err := latest(journal.NewReader(stateDir), func(e journal.Entry) bool {
		outcomes.See(e)
		return strings.HasPrefix(e.ID, c.ID)
	}, 2)
	switch {
	case err != nil:
		return err
	case len(found) == 0:
		return fmt.Errorf("the journal has no entry %q: `belay log` lists the ids", c.ID)
	case len(found) > 1:
		return fmt.Errorf("several entries start with %q: give more of the id", c.ID)
	}
	v := entryViewOf(found[0], outcomes)
	if a.JSON {
		return a.printJSON(v)
	}
	v.print(a)
	return nil
}
