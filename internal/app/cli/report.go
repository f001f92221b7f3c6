package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/state/journal"
)

type reportCmd struct {
	scope
	Format string   `enum:"text,markdown,json" default:"text" help:"text, markdown or json."`
	FailOn []string `enum:"hold,deny,blocked,loss,masked,exposed,unseen,idle" placeholder:"WHAT" help:"Exit with 1 on any of: ${enum}."`
}

// report sums up a part of the journal, and is the command's JSON.
type report struct {
	From     time.Time `json:"from,omitzero"`
	To       time.Time `json:"to,omitzero"`
	Sessions int       `json:"sessions"`
	Calls    int       `json:"calls"`
	Unseen   int       `json:"unseen"` // calls in a transcript that no hook saw

	Holds    int                  `json:"holds"`
	Denials  int                  `json:"denials"` // among the holds
	Outcomes map[journal.Fate]int `json:"outcomes"`
	ByRule   map[string]int       `json:"holds_by_rule"`
	Excepted int                  `json:"passed_by_exception"`
	Losses   int                  `json:"losses"`
	Masked   int                  `json:"masked"`
	Exposed  int                  `json:"exposed"`

	// Entries are the first of the holds, losses, secrets and acts of a person. The counts cover all.
	Entries []entryView `json:"entries"`
	Omitted int         `json:"omitted"`
	Failed  []string    `json:"failed"` // those of --fail-on that were met

	sessions map[[2]string]bool
}

func (c reportCmd) Run(a *app) error {
	s, err := a.state()
	if err != nil {
		return err
	}
	inScope, err := c.test(s)
	if err != nil {
		return err
	}
	outcomes, err := journal.ReadOutcomes(s.StateDir)
	if err != nil {
		return err
	}
	r := &report{
		Outcomes: map[journal.Fate]int{journal.Ran: 0, journal.NotRun: 0, journal.Passed: 0}, ByRule: map[string]int{},
		Entries: []entryView{}, sessions: map[[2]string]bool{},
	}
	if err := journal.NewReader(s.StateDir).Each(func(e journal.Entry) {
		if inScope(e) {
			r.add(entryViewOf(e, outcomes))
		}
	}); err != nil {
		return err
	}
	if c.Session != "" && c.Session != "last" && r.From.IsZero() {
		return fmt.Errorf("the journal has nothing of the session %q: `belay log --all --json` has the ids", c.Session)
	}
	r.Failed = listOf(slices.DeleteFunc(c.FailOn, func(gate string) bool { return !r.meets(gate) }))

	switch {
	case a.JSON || c.Format == "json":
		err = a.printJSON(r)
	case c.Format == "markdown":
		r.printMarkdown(a)
	default:
		r.print(a)
	}
	if err == nil && len(r.Failed) > 0 {
		return fmt.Errorf("the report fails on: %s", strings.Join(r.Failed, ", "))
	}
	return err
}

func (r *report) add(v entryView) {
	if r.From.IsZero() {
		r.From = v.Time
	}
	r.To = v.Time
	if v.Session != "" {
		r.sessions[[2]string{v.Host, v.Session}] = true
		r.Sessions = len(r.sessions)
	}
	r.Unseen += v.Unseen
	r.Masked += len(v.Masked)
	r.Exposed += len(v.Exposed)
	if len(v.Lost) > 0 {
		r.Losses++
	}
	if v.Kind == journal.Decision {
		r.Calls++
	}
	if v.Held() {
		r.Holds++
		if v.Verdict == event.Deny.String() {
			r.Denials++
		}
		r.Outcomes[cmp.Or(v.Outcome, journal.NotRun)]++
		r.ByRule[cmp.Or(v.Rule, "(no rule)")]++
	} else if strings.HasPrefix(v.PassedBy, journal.ByException) {
		r.Excepted++
	}
	const most = 200 // a job's summary may have 1 MiB
	switch {
	case !v.Held() && happening(v.Entry) == "":
	case len(r.Entries) == most:
		r.Omitted++
	default:
		v.Remedy = nil
		r.Entries = append(r.Entries, v)
	}
}

func (r *report) meets(gate string) bool {
	counts := map[string]int{
		"hold": r.Holds, "deny": r.Denials, "blocked": r.Outcomes[journal.NotRun],
		"loss": r.Losses, "masked": r.Masked, "exposed": r.Exposed, "unseen": r.Unseen,
	}
	return counts[gate] > 0 || gate == "idle" && r.Calls == 0
}

// totals gives pairs of a label and its text.
func (r *report) totals() []any {
	var period string
	if !r.From.IsZero() {
		period = clock(r.From) + " to " + clock(r.To)
	}
	calls := fmt.Sprintf("%d in %s", r.Calls, count(r.Sessions, "session"))
	if r.Excepted > 0 {
		calls += fmt.Sprintf(", %d passed by an exception", r.Excepted)
	}
	if r.Unseen > 0 {
		calls += fmt.Sprintf("; no hook saw %d more", r.Unseen)
	}
	fates := r.Outcomes
	return []any{
		"period", cmp.Or(period, "nothing was recorded"), "calls", calls,
		"holds", fmt.Sprintf("%d (%d not run, %d ran, %d passed)", r.Holds, fates[journal.NotRun], fates[journal.Ran], fates[journal.Passed]),
		"losses", fmt.Sprint(r.Losses), "secrets", fmt.Sprintf("%d masked, %d exposed", r.Masked, r.Exposed),
	}
}

func (r *report) print(a *app) {
	a.details("", r.totals()...)
	if len(r.Entries) > 0 {
		a.say("")
		a.table("", logRows(r.Entries))
	}
	r.printOmitted(a)
}

func (r *report) printOmitted(a *app) {
	if r.Omitted > 0 {
		a.say("\nAnd %s more: `belay log -n 0` shows all.", r.Omitted)
	}
}

func (r *report) printMarkdown(a *app) {
	a.say("## Belay\n")
	if len(r.Failed) > 0 {
		a.say("**Fails on: %s**\n", strings.Join(r.Failed, ", "))
	}
	for pair := range slices.Chunk(r.totals(), 2) {
		a.say("- **%s:** %s", pair...)
	}
	if len(r.Entries) == 0 {
		return
	}
	a.say("\n| Id | Time | Verdict | Rule | Project | Call | Outcome |\n|---|---|---|---|---|---|---|")
	for _, v := range r.Entries {
		var cells []string
		for _, cell := range v.row() {
			if s, isStyled := cell.(styled); isStyled {
				cell = s.text
			}
			cells = append(cells, codeSpan(fmt.Sprint(cell)))
		}
		a.say("| %s |", strings.Join(cells, " | "))
	}
	r.printOmitted(a)
}

// codeSpan keeps an agent's text from being read as Markdown, a link or a mention, in a table's cell.
func codeSpan(text string) string {
	if text == "" || text == "-" {
		return ""
	}
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if len(fence) > 1 {
		text = " " + text + " "
	}
	// Renderers differ on whether a backslash before an escaped bar undoes the escape.
	return fence + strings.ReplaceAll(strings.ReplaceAll(text, `\|`, `\ |`), "|", `\|`) + fence
}
