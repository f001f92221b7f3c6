package judge

import (
	"cmp"
	"slices"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/internal/guard/policy"
	"github.com/belay-hooks/belay/internal/state/config"
	"github.com/belay-hooks/belay/internal/state/journal"
)

// applyOwn applies the rules of the settings files. The user's come first, so that they cannot
// undo the project's, and the administrator's last.
func (j Judge) applyOwn(c *Case, rules []config.Rule) {
	var users []bool // for each finding, whether a rule of the user's gave it its verdict
	if len(rules) > 0 {
		users = make([]bool, len(c.Findings))
	}
	for _, layer := range [...]config.Layer{config.User, config.Project, config.Managed} {
		var changing []config.Rule
		for _, r := range rules {
			if r.Origin.Layer != layer {
				continue
			}
			if !r.StandsAlone() {
				changing = append(changing, r)
			} else if m, applies := j.match(r, c); applies {
				// Ahead of the others, so that among equal verdicts the rule's own message is shown.
				found := m.objections()
				c.Findings, users = append(found, c.Findings...), append(slices.Repeat([]bool{layer == config.User}, len(found)), users...)
			}
		}
		for _, r := range changing {
			// Matching looks at the disk, and most calls have no finding to change.
			if !slices.ContainsFunc(c.Findings, func(f policy.Finding) bool { return overrides(r, f) }) {
				continue
			}
			m, applies := j.match(r, c)
			for i := 0; applies && i < len(c.Findings); i++ {
				// Even a trusted project relaxes neither the user's own rules nor what guards Belay.
				mayRelax := layer != config.Project || c.Settings.Project.Trusted && !users[i] && !guardsBelay(c.Findings[i])
				if m.change(&c.Findings[i], mayRelax) && layer == config.User {
					users[i] = true
				}
			}
		}
	}
}

// objections gives the findings of a rule that stands by itself.
func (m matcher) objections() []policy.Finding {
	var found []policy.Finding
	object := func(e effect.Effect, reason string) {
		found = append(found, policy.Finding{Effect: e, Verdict: event.Verdict{
			Decision: m.Rule.Verdict, Rule: m.ID, Subject: cmp.Or(e.Source, m.Subject()),
			Reason: cmp.Or(m.Message, reason+" by a rule in "+m.Origin.Name), Instead: m.Instead,
		}})
	}
	switch {
	case m.OnEffects():
		for _, e := range m.Report.Effects {
			if m.reaches(e) && (len(m.Paths) == 0 || len(m.Effects)+len(m.Branches) > 0 || changesFiles(e)) {
				object(e, m.protected(e)+" is protected")
			}
		}
	case m.Program != "":
		for i, command := range m.Report.Commands {
			if m.runsWith(command) && m.inContext(i+1, true) {
				object(effect.Effect{Source: command.Source, Command: i + 1, Machine: command.Machine}, "this use of "+command.Name+" is restricted")
			}
		}
	default:
		object(effect.Effect{}, "this call is restricted")
	}
	return found
}

// protected names what a rule on effects guards.
func (m matcher) protected(e effect.Effect) string {
	switch {
	case m.onBranch(e):
		return "the branch " + m.branch(e)
	case len(m.Branches) > 0:
		return "a branch that this may reach"
	}
	return cmp.Or(e.Host, e.Path, "this")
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

func (c *Case) onlyReads() bool {
	switch c.Call.Tool.Kind {
	case event.Read, event.Grep, event.Glob:
		return true
	case event.Shell:
		// Some hosts read only through the shell. No known effect does not mean none, hence the names.
		viewers := []string{"cat", "head", "tail", "nl", "wc", "grep", "rg", "sed", "ls", "find", "stat", "pwd", "cd"}
		return len(c.Report.Commands) > 0 &&
			!slices.ContainsFunc(c.Report.Commands, func(p effect.Command) bool { return !slices.Contains(viewers, p.Name) }) &&
			!slices.ContainsFunc(c.Report.Effects, func(e effect.Effect) bool { return e.Kind != effect.Read })
	}
	return false
}
