package cli

import (
	"bufio"
	"cmp"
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

	l := listing{wanted: func(e journal.Entry) bool { return c.shows(e, a.JSON) && inScope(e) }}
	if err := l.survey(s.StateDir, c.limit(a)); err != nil {
		return err
	}
	switch {
	case c.Follow:
		return l.follow(a)
	case a.JSON:
		return l.printJSON(a)
	}
	return l.print(a)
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
	wanted   func(journal.Entry) bool
	outcomes *journal.Outcomes
	total    int
	kept     []journal.Entry // to be shown first
	reader   *journal.Reader // gives the rest
}

// survey reads the journal to its end, where a hold's outcome may stand. With no limit it keeps no
// entry, and they are read again as they are printed.
func (l *listing) survey(stateDir string, limit int) (err error) {
	l.outcomes, l.reader = journal.NewOutcomes(), journal.NewReader(stateDir)
	l.kept, l.total, err = latest(l.reader, func(e journal.Entry) bool {
		l.outcomes.See(e)
		return l.wanted(e)
	}, max(limit, 1))
	if limit <= 0 {
		l.kept, l.reader = nil, journal.NewReader(stateDir)
	}
	return err
}

// each visits the entries that it has not visited yet, up to the first error.
func (l *listing) each(show func(entryView) error) (failed error) {
	visit := func(e journal.Entry) {
		if failed == nil && l.wanted(e) {
			failed = show(entryViewOf(e, l.outcomes))
		}
	}
	for _, e := range l.kept {
		visit(e)
	}
	l.kept = nil
	err := l.reader.Each(visit)
	return cmp.Or(failed, err)
}

func (l *listing) printJSON(a *app) error {
	out := bufio.NewWriter(a.stdout)
	before := "[\n  "
	err := l.each(func(v entryView) error {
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

func (l *listing) print(a *app) error {
	if l.total == 0 {
		a.say("No entry matches. Only holds are shown unless you add --all.")
		return nil
	}
	shown, rows := cmp.Or(len(l.kept), l.total), []row{logHeading()}
	err := l.each(func(v entryView) error {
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

func (l *listing) follow(a *app) error {
	widths := []int{10, len(time.DateTime), 7, 24, 14, 32, 0}
	if !a.JSON {
		a.row("", widths, logHeading())
	}
	for {
		if err := l.each(func(v entryView) error {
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

// latest gives the last wanted entries, all of them for a limit of 0, and how many there were.
func latest(reader *journal.Reader, wanted func(journal.Entry) bool, limit int) (entries []journal.Entry, total int, err error) {
	err = reader.Each(func(e journal.Entry) {
		if !wanted(e) {
			return
		}
		total++
		if entries = append(entries, e); limit > 0 && len(entries) > limit {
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
