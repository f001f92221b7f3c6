package judge

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/intel"
	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/internal/guard/policy"
	"github.com/belay-hooks/belay/internal/state/config"
	"github.com/belay-hooks/belay/internal/state/journal"
)

const (
	mostExceptions = 20
	longestText    = 2 << 10 // the analyser cuts longer arguments short

	noEffect = "so an exception in your settings would have no effect"

	// HoldsSecret is the obstacle to an exception whose text has a secret in it.
	HoldsSecret = "the rule would put a secret into your settings"
)

// Remedy gives the narrowest rules that, in the user's file, would pass a call that v holds, or else
// says why there are none.
func (j Judge) Remedy(c *Case, v event.Verdict) *journal.Remedy {
	remedy := &journal.Remedy{Settings: j.Settings.File}
	switch {
	case v.Source != Local:
		remedy.Obstacle = "the hold is that of the " + v.Source + " guard, which reads no exception here"
	case v.Rule == "":
		remedy.Obstacle = "no rule held it: Belay could not judge the call"
	case j.Settings.ManagedOnly():
		remedy.Obstacle = ManagedOnly(j.Settings)
	case j.Broken != nil:
		remedy.Obstacle = "the project's settings have a mistake: mend that first"
	default:
		remedy.Rules, remedy.Obstacle = j.exceptions(c)
	}
	return remedy
}

// ManagedOnly says why a user's exception is of no use under the administrator's hooks.
func ManagedOnly(s *config.Settings) string {
	return "the administrator's hooks read only " + s.ManagedFile + ", " + noEffect
}

func (j Judge) exceptions(c *Case) (rules []config.Rule, obstacle string) {
	overridable := j.trial(c, nil).Findings
	for _, f := range c.Findings {
		if !f.Verdict.Decision.Holds() {
			continue
		}
		if !slices.ContainsFunc(overridable, func(other policy.Finding) bool { return other.Verdict.Rule == f.Verdict.Rule }) {
			return nil, "no exception lifts " + f.Verdict.Rule
		}
		r, obstacle := j.exception(c, f)
		if obstacle != "" {
			return nil, obstacle
		}
		if !slices.ContainsFunc(rules, func(other config.Rule) bool { return reflect.DeepEqual(r, other) }) {
			rules = append(rules, r)
		}
		if len(rules) > mostExceptions {
			return nil, fmt.Sprintf("it would take more than %d rules: write a wider one yourself", mostExceptions)
		}
	}
	if v := j.trial(c, rules).Excused().Verdict(); v.Decision.Holds() || len(rules) == 0 {
		return nil, j.overruled(v.Rule)
	}
	return rules, ""
}

// trial judges the case again with more rules in the user's file.
func (j Judge) trial(c *Case, more []config.Rule) *Case {
	trial := *c
	trial.Findings = slices.Clone(c.builtIn)
	j.applyOwn(&trial, slices.Concat(j.Settings.AllRules(), more))
	return &trial
}

func (j Judge) overruled(id string) string {
	if above, ok := j.Overruling(id); ok {
		return above
	}
	return "no rule can be written that passes just this call"
}

// Overruling says which rule of the administrator's or the project's has the last word on the rule of this id.
func (j Judge) Overruling(id string) (string, bool) {
	for _, owner := range [...]struct {
		layer config.Layer
		name  string
	}{{config.Managed, "administrator"}, {config.Project, "project"}} {
		for _, r := range j.Settings.AllRules() {
			if r.Origin.Layer == owner.layer && r.Verdict.Holds() && (r.ID == id || r.Overrides != "" && matchWord(r.Overrides, id)) {
				return fmt.Sprintf("the %s's rule at %s has the last word, %s", owner.name, r.Origin, noEffect), true
			}
		}
	}
	return "", false
}

// exception gives the rule that passes just this finding, or else says why none is to be written.
func (j Judge) exception(c *Case, f policy.Finding) (r config.Rule, obstacle string) {
	r = config.Rule{
		Verdict: event.Allow, Overrides: config.Escape(f.Verdict.Rule), Projects: []string{config.LiteralPath(j.Top())},
		Origin: config.Origin{Layer: config.User},
	}
	known := c.nameCall(&r, f.Effect)
	c.nameTarget(&r, f.Effect)

	switch {
	case f.Verdict.Rule == guardOff:
		return r, "it would let an agent switch Belay off: run the command yourself"
	case !known || f.Effect.Kind == effect.Unknown || f.Effect.Unresolved:
		return r, "what it affects is unknown until it runs"
	case r.Program+r.Command+r.Input == "" && len(r.Paths)+len(r.Hosts) == 0:
		return r, "a rule for it would pass other calls too"
	case len(r.Command)+len(r.Input)+len(strings.Join(r.Args, "")) > longestText:
		return r, "the call is too long to be named exactly"
	case slices.ContainsFunc(r.Texts(), func(text string) bool { return intel.Mask(text) != text }):
		return r, HoldsSecret
	}
	return r, ""
}

// nameCall has a rule name what causes an effect, and reports whether all of that is known.
func (c *Case) nameCall(r *config.Rule, e effect.Effect) (known bool) {
	switch tool := c.Call.Tool; {
	case tool.Kind == event.MCP:
		r.Tool, r.Input = config.Escape(toolName(tool)), canonicalJSON(tool.Input)
	case tool.Kind != event.Shell && tool.Kind != event.PowerShell:
		r.Tool = config.Escape(toolName(tool))
	case strings.ContainsAny(tool.Command, "|<"), e.Kind == effect.RunDownloaded && e.Host != "":
		// A program's arguments do not say what it is fed, so only the whole line is narrow enough.
		r.Command = tool.Command
	}
	line := c.lineage(e)
	if len(line) == 0 {
		return true
	}
	command := line[0]
	if r.Context, known = exactContext(command, e); r.Command != "" {
		return known
	}
	r.Program, r.Args = config.Escape(command.Name), literalArguments(command.Args)
	return known && !command.Unresolved
}

// nameTarget has a rule name the paths, the host and the branch of an effect.
func (c *Case) nameTarget(r *config.Rule, e effect.Effect) {
	if e.Path != "" {
		for _, target := range targets(e) {
			r.Paths = append(r.Paths, config.LiteralPath(target))
		}
	}
	if host := cmp.Or(e.Machine, e.Host); host != "" {
		r.Hosts = []string{config.Escape(strings.TrimSuffix(host, "."))}
	}
	if branch := c.branch(e); branch != "" && !strings.Contains(branch, "*") {
		r.Branches = []string{config.Escape(branch)}
	}
}
