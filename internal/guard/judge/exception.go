package judge

import (
	"reflect"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/intel"
	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/guard/policy"
	"github.com/belay-hooks/belay/internal/state/config"
)

// Exceptions gives the narrowest rules that, in the user's file, would pass a held call. It gives
// none where a rule would have to pass more than this call's own commands and paths, would hold a
// secret, or would be overruled by the project or the administrator.
func (j Judge) Exceptions(c *Case) []config.Rule {
	const most = 20
	var rules []config.Rule
	for _, f := range c.Findings {
		if !f.Verdict.Decision.Holds() {
			continue
		}
		r, ok := j.exception(c, f)
		if !ok || len(rules) == most {
			return nil
		}
		if !slices.ContainsFunc(rules, func(other config.Rule) bool { return reflect.DeepEqual(r, other) }) {
			rules = append(rules, r)
		}
	}
	trial := *c
	trial.Findings = slices.Clone(c.builtIn)
	j.applyOwn(&trial, slices.Concat(j.Settings.AllRules(), rules))
	if trial.Excused().Verdict().Decision.Holds() {
		return nil
	}
	return rules
}

func (j Judge) exception(c *Case, f policy.Finding) (config.Rule, bool) {
	e := f.Effect
	r := config.Rule{
		Verdict: event.Allow, Overrides: escape(f.Verdict.Rule), Projects: []string{literalPath(files.Resolve(j.project))},
		Origin: config.Origin{Layer: config.User},
	}
	line, command := c.lineage(e), c.Call.Tool.Command
	switch {
	case c.Call.Tool.Kind != event.Shell:
		r.Tool = escape(toolName(c.Call.Tool))
	case strings.ContainsAny(command, "|<"):
		// A program's arguments do not say what it is fed, so only the whole line is narrow enough.
		r.Command = command
	}
	if len(line) > 0 && r.Command == "" {
		r.Program, r.Args = escape(line[0].Name), []string{}
		for _, arg := range line[0].Args {
			if arg = escape(arg); arg == anyArguments {
				arg = `\` + arg
			}
			r.Args = append(r.Args, arg)
		}
	}
	if e.Path != "" {
		for _, target := range targets(e) {
			r.Paths = append(r.Paths, literalPath(target))
		}
	}
	if host := e.Machine; host != "" {
		r.Hosts = []string{escape(host)}
	} else if e.Host != "" {
		r.Hosts = []string{escape(e.Host)}
	}
	const longest = 2 << 10 // the analyser cuts longer arguments short
	narrow := r.Program+r.Command != "" || len(r.Paths)+len(r.Hosts) > 0 || c.Call.Tool.Kind == event.MCP
	storable := len(r.Command)+len(strings.Join(r.Args, "")) <= longest && intel.Mask(r.Command) == r.Command
	return r, narrow && storable && e.Kind != effect.Unknown && !e.Unresolved && j.Broken == nil
}
