package cli

import (
	"cmp"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/internal/guard/judge"
	"github.com/belay-hooks/belay/internal/state/config"
	"github.com/belay-hooks/belay/internal/state/journal"
)

type suggestCmd struct {
	Min int `default:"3" help:"How often you must have approved a call." placeholder:"N"`
	scope
}

// suggestion is a call that a person keeps approving.
type suggestion struct {
	Hold       string        `json:"hold"` // the id of its latest approved hold
	Project    string        `json:"project"`
	Call       string        `json:"call"`
	Rule       string        `json:"rule"`
	Approved   int           `json:"approved"`
	Refused    int           `json:"refused"`
	Exceptions []config.Rule `json:"exceptions"`
	Obstacle   string        `json:"obstacle,omitempty"` // why there are none

	lastRefused bool
	approved    *journal.Entry // the latest
}

func (c suggestCmd) Run(a *app) error {
	s, err := a.state()
	if err != nil {
		return err
	}
	answered, err := c.gather(s)
	if err != nil {
		return err
	}
	found := []*suggestion{}
	for _, x := range answered {
		if x.Approved < c.Min || x.Refused >= x.Approved || x.lastRefused {
			continue
		}
		e := *x.approved
		request := a.requestOf(s, e)
		x.Hold, x.Project, x.Call, x.Rule = e.ID, e.Project, callOf(e), e.Rule
		x.Exceptions, x.Obstacle = listOf(request.Exceptions), request.Obstacle
		if len(x.Exceptions) == 0 || len(missingRules(s, x.Exceptions)) > 0 {
			found = append(found, x)
		}
	}
	slices.SortStableFunc(found, func(x, y *suggestion) int { return y.Approved - x.Approved })
	if a.JSON {
		return a.printJSON(found)
	}
	if len(found) == 0 {
		a.say("Nothing to suggest: no held call that still needs an exception was approved %s.", count(max(c.Min, 1), "time"))
		return nil
	}
	for _, x := range found {
		a.say("%s in %s", bold(x.Call), x.Project)
		a.say("  held by %s; approved %s, not run %s", x.Rule, count(x.Approved, "time"), count(x.Refused, "time"))
		if x.Obstacle != "" {
			a.say("  no exception: %s\n", x.Obstacle)
			continue
		}
		a.say("  `belay allow %s --always` would add:\n", x.Hold)
		if err := a.printRules("    ", x.Exceptions); err != nil {
			return err
		}
		a.say("")
	}
	a.say("Nothing was changed.")
	return nil
}

// gather counts the answers to holds, by the exception that would have spared them.
func (c suggestCmd) gather(s *config.Settings) ([]*suggestion, error) {
	outcomes, err := journal.ReadOutcomes(s.StateDir)
	if err != nil {
		return nil, err
	}
	inScope, err := c.test(s)
	if err != nil {
		return nil, err
	}
	var all []*suggestion
	byKey := map[string]*suggestion{}
	err = journal.NewReader(s.StateDir).Each(func(e journal.Entry) {
		outcome := outcomes.Of(e)
		if e.Verdict != "ask" || e.Observed || e.Source != judge.Local || outcome.Open || !inScope(e) {
			return
		}
		key := sameness(e)
		x := byKey[key]
		if x == nil {
			x = &suggestion{}
			byKey[key], all = x, append(all, x)
		}
		switch {
		case outcome.Fate == journal.NotRun:
			x.Refused++
			x.lastRefused = true
		case outcome.Fate == journal.Ran, strings.HasPrefix(outcome.By, journal.ByGrant):
			x.Approved++
			x.lastRefused, x.approved = false, new(e)
		}
	})
	return all, err
}

// sameness is equal for holds that one answer would settle.
func sameness(e journal.Entry) string {
	var rules strings.Builder
	if e.Remedy != nil {
		for _, r := range e.Remedy.Rules {
			rules.WriteString(ruleKey(r))
		}
	}
	return cmp.Or(rules.String(), e.Project+"\x00"+e.Rule+"\x00"+e.Input)
}
