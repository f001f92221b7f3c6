package judge

import (
	"cmp"
	"slices"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/internal/base/words"
	"github.com/belay-hooks/belay/internal/guard/policy"
	"github.com/belay-hooks/belay/internal/state/config"
	"github.com/belay-hooks/belay/internal/state/journal"
)

// ownFinding is a finding while the own rules are applied.
type ownFinding struct {
	policy.Finding
	byUser bool // a rule of the user's gave it its verdict
}

// applyOwn applies the rules of the settings files. The user's come first, so that they cannot
// undo the project's, and the administrator's last.
func (j Judge) applyOwn(c *Case, rules []config.Rule) {
	if len(rules) == 0 {
		return
	}
	var found []ownFinding
	for _, f := range c.Findings {
		found = append(found, ownFinding{Finding: f})
	}
	for _, layer := range [...]config.Layer{config.User, config.Project, config.Managed} {
		for _, r := range rules {
			if r.Origin.Layer == layer && r.StandsAlone() {
				// Ahead of the others, so that among equal verdicts the rule's own message is shown.
				found = append(j.object(r, c), found...)
			}
		}
		for _, r := range rules {
			if r.Origin.Layer == layer && !r.StandsAlone() {
				j.override(r, c, found)
			}
		}
	}
	c.Findings = nil
	for _, f := range found {
		c.Findings = append(c.Findings, f.Finding)
	}
}

// override applies a rule that changes the verdicts of others.
func (j Judge) override(r config.Rule, c *Case, found []ownFinding) {
	// Matching looks at the disk, and most calls have no finding to change.
	if !slices.ContainsFunc(found, func(f ownFinding) bool { return overrides(r, f.Finding) }) {
		return
	}
	m, applies := j.match(r, c)
	if !applies {
		return
	}
	for i := range found {
		f := &found[i]
		// Even a trusted project relaxes neither the user's own rules nor what guards Belay.
		mayRelax := r.Origin.Layer != config.Project || c.Settings.Project.Trusted && !f.byUser && !guardsBelay(f.Finding)
		if m.change(&f.Finding, mayRelax) && r.Origin.Layer == config.User {
			f.byUser = true
		}
	}
}

// object gives the findings of a rule that stands by itself.
func (j Judge) object(r config.Rule, c *Case) (found []ownFinding) {
	m, applies := j.match(r, c)
	add := func(e effect.Effect, reason string) {
		v := event.Verdict{
			Decision: r.Verdict, Rule: r.ID, Subject: cmp.Or(e.Source, c.Subject()),
			Reason: cmp.Or(r.Message, reason+" by a rule in "+r.Origin.Name), Instead: r.Instead,
		}
		found = append(found, ownFinding{policy.Finding{Effect: e, Verdict: v}, r.Origin.Layer == config.User})
	}
	switch {
	case !applies:
	case r.OnEffects():
		onlyChanges := len(r.Paths) > 0 && len(r.Effects)+len(r.Branches) == 0
		for _, e := range c.Report.Effects {
			if m.reaches(e) && (!onlyChanges || changesFiles(e)) {
				add(e, m.restriction(e))
			}
		}
	case r.Program != "" || len(r.Context) > 0:
		for i, command := range c.Report.Commands {
			if m.restricts(command) && m.mayBeInContext(i+1) {
				add(effect.Effect{Source: command.Source, Command: i + 1, Machine: command.Machine}, "this use of "+command.Name+" is restricted")
			}
		}
	default:
		add(effect.Effect{}, "this call is restricted")
	}
	return found
}

// restricts reports whether a rule on programs is about this one. A context alone is about all that may heed it.
func (m matcher) restricts(c effect.Command) bool {
	if m.Program != "" {
		return m.runsWith(c)
	}
	return m.heeds(c) && !words.Has(viewers, c.Name) && !words.Has("echo printf export unset true", c.Name)
}

// restriction says what a rule on effects guards.
func (m matcher) restriction(e effect.Effect) string {
	switch {
	case m.onBranch(e):
		return "the branch " + m.branch(e) + " is protected"
	case len(m.Branches) > 0:
		return "a branch that this may reach is protected"
	case e.Host != "" && len(m.Paths) == 0:
		return "the host " + e.Host + " is restricted"
	}
	return cmp.Or(e.Path, "this") + " is protected"
}

func changesFiles(e effect.Effect) bool {
	return e.Kind == effect.Write || e.Kind == effect.Delete || e.Kind == effect.ChangeMode || e.Kind == effect.GitDiscard
}

func overrides(r config.Rule, f policy.Finding) bool {
	return r.Overrides == "" || matchWord(r.Overrides, f.Verdict.Rule)
}

// change gives a finding the rule's verdict, if the rule is about it, and reports whether it did.
func (m matcher) change(f *policy.Finding, mayRelax bool) bool {
	v := &f.Verdict
	if !overrides(m.Rule, *f) {
		return false
	}
	if m.Rule.Verdict < v.Decision {
		// Only a rule that names a denial lifts it.
		if !mayRelax || v.Decision == event.Deny && m.Overrides == "" || !m.excuses(f.Effect) {
			return false
		}
	} else if !m.reaches(f.Effect) {
		return false
	}
	if v.Decision.Holds() && !m.Rule.Verdict.Holds() && !f.Undoable {
		m.Exception = m.ID
	}
	v.Decision, v.Instead, f.Undoable = m.Rule.Verdict, cmp.Or(m.Instead, v.Instead), false
	if m.Message != "" {
		v.Reason = m.Message + " (" + v.Reason + ")"
	}
	return true
}

// Subject names the whole call.
func (c *Case) Subject() string {
	return cmp.Or(c.Call.Tool.Command, c.Call.Tool.Name+" "+journal.Gist(c.Call.Tool))
}

// holdForProjectFile asks about all but reading, since the project's own rules cannot be known.
func (j Judge) holdForProjectFile(c *Case) {
	if j.Broken != nil && !c.onlyReads() {
		c.Findings = append(c.Findings, policy.Finding{Verdict: event.Verdict{
			Decision: event.Ask, Rule: "project-settings", Subject: c.Subject(),
			Reason: "the project's settings cannot be applied: " + j.Broken.Error(), Instead: "ask your user to mend that file",
		}})
	}
}

const viewers = "cat head tail nl wc grep rg sed ls find stat pwd cd"

func (c *Case) onlyReads() bool {
	switch c.Call.Tool.Kind {
	case event.Read, event.Grep, event.Glob:
		return true
	case event.Shell:
		// Some hosts read only through the shell. No known effect does not mean none, hence the names.
		return len(c.Report.Commands) > 0 &&
			all(c.Report.Commands, func(p effect.Command) bool { return words.Has(viewers, p.Name) }) &&
			all(c.Report.Effects, func(e effect.Effect) bool { return e.Kind == effect.Read })
	}
	return false
}
