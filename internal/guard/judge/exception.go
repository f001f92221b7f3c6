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
		r := j.exception(c, f)
		if obstacle := unfit(r, c, f.Effect); obstacle != "" {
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

func (j Judge) exception(c *Case, f policy.Finding) config.Rule {
	e := f.Effect
	r := config.Rule{
		Verdict: event.Allow, Overrides: config.Escape(f.Verdict.Rule), Projects: []string{config.LiteralPath(j.Top())},
		Origin: config.Origin{Layer: config.User},
	}
	line, command := c.lineage(e), c.Call.Tool.Command
	switch {
	case c.Call.Tool.Kind != event.Shell && c.Call.Tool.Kind != event.PowerShell:
		r.Tool = config.Escape(toolName(c.Call.Tool))
	case strings.ContainsAny(command, "|<"):
		// A program's arguments do not say what it is fed, so only the whole line is narrow enough.
		r.Command = command
	}
	if len(line) > 0 {
		r.Context, _ = contextOf(line[0])
	}
	if len(line) > 0 && r.Command == "" {
		r.Program, r.Args = config.Escape(line[0].Name), literalArguments(line[0].Args)
	}
	if e.Path != "" {
		for _, target := range targets(e) {
			r.Paths = append(r.Paths, config.LiteralPath(target))
		}
	}
	if host := cmp.Or(e.Machine, e.Host); host != "" {
		r.Hosts = []string{config.Escape(host)}
	}
	if branch := c.branch(e); branch != "" && !strings.Contains(branch, "*") {
		r.Branches = []string{config.Escape(branch)}
	}
	return r
}

func literalArguments(args []string) []string {
	patterns := []string{}
	for _, arg := range args {
		if arg = config.Escape(arg); arg == anyArguments {
			arg = `\` + arg
		}
		patterns = append(patterns, arg)
	}
	return patterns
}

// contextOf notes which account, cluster or workspace a program works on, since its arguments do not
// say. What a person approved for staging must not pass in production.
func contextOf(c effect.Command) (context map[string]string, known bool) {
	var names []string
	switch c.Name {
	case "aws":
		names = []string{"AWS_PROFILE"}
	case "kubectl", "helm", "oc":
		names = []string{effect.KubeContext}
	case "terraform", "tofu", "terragrunt":
		names = []string{effect.TerraformWorkspace, "AWS_PROFILE"}
	case "docker":
		names = []string{effect.DockerContext}
	case "gcloud":
		names = []string{effect.CloudProject}
	}
	if len(names) == 0 || c.Context == nil || c.Machine != "" {
		return nil, true
	}
	context = map[string]string{}
	for _, name := range names {
		value, known := c.Context(name)
		if !known {
			return nil, false
		}
		context[name] = config.Escape(value)
	}
	return context, true
}

// unfit says why a rule is not to be written, or is "".
func unfit(r config.Rule, c *Case, e effect.Effect) string {
	known := e.Kind != effect.Unknown && !e.Unresolved
	if line := c.lineage(e); len(line) > 0 {
		_, inContext := contextOf(line[0])
		known = known && inContext && (r.Program == "" || !line[0].Unresolved)
	}
	text := slices.Concat([]string{r.Command}, r.Args, r.Paths, r.Hosts, r.Branches)
	switch {
	case !known:
		return "what it affects is unknown until it runs"
	case r.Program+r.Command == "" && len(r.Paths)+len(r.Hosts) == 0 && c.Call.Tool.Kind != event.MCP:
		return "a rule for it would pass other calls too"
	case len(r.Command)+len(strings.Join(r.Args, "")) > longestText:
		return "the command is too long to be named exactly"
	case slices.ContainsFunc(text, func(part string) bool { return intel.Mask(part) != part }):
		return "the rule would put a secret into your settings"
	}
	return ""
}
