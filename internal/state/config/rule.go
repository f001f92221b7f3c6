package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/internal/base/words"
)

// Rule is a [[rule]] table of a settings file. All of its conditions must be met.
type Rule struct {
	ID      string         `toml:"id,omitempty" json:"id"`
	Verdict event.Decision `toml:"verdict" json:"verdict"`
	// Overrides names the rule whose verdict this one changes.
	Overrides string `toml:"overrides,omitempty" json:"overrides,omitempty"`

	Program  string   `toml:"program,omitempty" json:"program,omitempty"`
	Args     []string `toml:"args" json:"args,omitzero"` // nil for any
	Command  string   `toml:"command,omitempty" json:"command,omitempty"`
	Tool     string   `toml:"tool,omitempty" json:"tool,omitempty"`
	Paths    []string `toml:"paths,omitempty" json:"paths,omitempty"`
	Hosts    []string `toml:"hosts,omitempty" json:"hosts,omitempty"`
	Effects  []string `toml:"effects,omitempty" json:"effects,omitempty"`
	Branches []string `toml:"branches,omitempty" json:"branches,omitempty"`
	// Context has a pattern for each variable, or setting such as kube_context, that a program must run with.
	Context  map[string]string `toml:"context,omitempty" json:"context,omitempty"`
	Projects []string          `toml:"projects,omitempty" json:"projects,omitempty"`

	Message string   `toml:"message,omitempty" json:"message,omitempty"`
	Instead string   `toml:"instead,omitempty" json:"instead,omitempty"`
	Holds   []string `toml:"holds,omitempty" json:"holds,omitempty"`
	Passes  []string `toml:"passes,omitempty" json:"passes,omitempty"`

	Origin Origin `toml:"-" json:"-"`
}

// StandsAlone reports whether the rule objects to calls, rather than changing other rules' verdicts.
func (r Rule) StandsAlone() bool { return r.Overrides == "" && r.Verdict > event.Allow }

// OnEffects reports whether the rule speaks of a call's effects, rather than of its programs.
func (r Rule) OnEffects() bool { return len(r.Paths)+len(r.Hosts)+len(r.Effects)+len(r.Branches) > 0 }

// OriginOf gives the place of one of the rule's keys.
func (r Rule) OriginOf(key string) Origin { return r.Origin.at(key) }

const protectedPathRule = "protected-path"

// AllRules gives the own rules, and one for each file's protected_paths.
func (s *Settings) AllRules() []Rule { return slices.Concat(s.protections, s.Rules) }

// protect notes a layer's protected_paths as a rule of that layer, which a lower one cannot undo.
func (s *Settings) protect(v given) {
	r := Rule{ID: protectedPathRule, Verdict: event.Ask, Instead: "leave it as it is, or ask your user", Origin: v.origin}
	if v.name != "protected_paths" || pathList(list(&r.Paths)).set(v.raw) != nil || len(r.Paths) == 0 {
		return
	}
	if r.Origin.Layer != Project && r.Origin.Layer != Managed {
		r.Origin.Layer = User
	}
	s.protections = append(slices.Clip(s.protections), r)
}

func (l *loader) takeRules(raw any, origin Origin) {
	tables, ok := raw.([]map[string]any)
	if inline, isArray := raw.([]any); isArray {
		ok = true
		for _, element := range inline {
			table, isTable := element.(map[string]any)
			tables, ok = append(tables, table), ok && isTable
		}
	}
	if !ok {
		l.fail(origin.Errorf("each rule starts with [[rule]], in double brackets"))
		return
	}
	file := string(origin.Layer)
	if len(l.including) > 0 {
		file = strings.TrimSuffix(filepath.Base(origin.Name), ".toml")
	}
	for i, table := range tables {
		rule, err := l.parseRule(table, origin.at(strconv.Itoa(i)))
		if err != nil {
			l.fail(err)
			return
		}
		rule.ID = cmp.Or(rule.ID, fmt.Sprintf("%s-rule-%d", file, i+1))
		l.Rules = append(l.Rules, rule)
	}
}

// objectors lists the rules that can be overridden.
func (s *Settings) objectors() []Rule {
	all := []Rule{{ID: protectedPathRule, Verdict: event.Ask}}
	if s.builtIn != nil {
		all = append(all, s.builtIn()...)
	}
	for _, own := range s.Rules {
		if own.StandsAlone() {
			all = append(all, own)
		}
	}
	return all
}

// overridden lists the rules that r names.
func (s *Settings) overridden(r Rule) []Rule {
	if r.Overrides == "" {
		return nil
	}
	return slices.DeleteFunc(s.objectors(), func(other Rule) bool { return !r.names(other.ID) })
}

func (r Rule) names(id string) bool {
	matched, _ := path.Match(r.Overrides, id)
	return matched
}

// Lifts gives an own rule that lets calls pass which the rule of this id would hold.
func (s *Settings) Lifts(id string) (Rule, bool) {
	for _, r := range slices.Backward(s.Rules) {
		if !r.Verdict.Holds() && r.names(id) {
			return r, true
		}
	}
	return Rule{}, false
}

func (s *Settings) checkOverride(r Rule) error {
	if s.builtIn == nil || len(s.overridden(r)) > 0 {
		return nil
	}
	var ids []string
	for _, other := range s.objectors() {
		ids = append(ids, other.ID)
	}
	return r.OriginOf("overrides").Errorf("no rule has the id %q%s", r.Overrides, cmp.Or(words.Hint(r.Overrides, ids), ": see `belay rules`"))
}

// contextTable is a table of patterns, by the name of a variable or of a tool's setting.
func contextTable(p *map[string]string) field[map[string]string] {
	settings := []string{effect.KubeContext, effect.KubeNamespace, effect.TerraformWorkspace, effect.DockerContext, effect.CloudProject}
	return field[map[string]string]{value: p, parse: func(raw any) (map[string]string, error) {
		table, ok := raw.(map[string]any)
		patterns := map[string]string{}
		for _, name := range slices.Sorted(maps.Keys(table)) {
			pattern, isText := table[name].(string)
			patterns[name], ok = pattern, ok && isText
			if !slices.Contains(settings, name) && (name != strings.ToUpper(name) || strings.ContainsAny(name, "$= -")) {
				return nil, fmt.Errorf("has %q%s: name a variable in capitals, or one of %s",
					name, words.Hint(name, settings), strings.Join(settings, ", "))
			}
		}
		if !ok {
			return nil, errors.New(`must be a table of text, such as { AWS_PROFILE = "prod*" }`)
		}
		return patterns, nil
	}}
}

func effectKinds(names []string) error {
	var kind string
	known := choice(&kind, "read", "write", "delete", "change-mode", "git-discard", "git-rewrite", "push", "destroy", "publish",
		"spend", "send", "reveal", "run-downloaded", "system", "unguard", "unknown")
	for i, name := range names {
		if err := known.set(name); err != nil {
			return err
		}
		names[i] = kind
	}
	return nil
}

func (l *loader) parseRule(table map[string]any, origin Origin) (Rule, error) {
	r := Rule{Origin: origin}
	var verdict string
	fields := map[string]binding{
		"id": text(&r.ID), "verdict": choice(&verdict, "allow", "warn", "ask", "deny"), "overrides": text(&r.Overrides),
		"program": text(&r.Program), "args": list(&r.Args), "command": text(&r.Command), "tool": text(&r.Tool),
		"paths": pathList(list(&r.Paths)).checked(globs), "hosts": hostList(list(&r.Hosts)), "branches": branchList(list(&r.Branches)),
		"effects": list(&r.Effects).checked(effectKinds), "context": contextTable(&r.Context),
		"projects": pathList(list(&r.Projects)).checked(anchored),
		"message":  text(&r.Message), "instead": text(&r.Instead), "holds": list(&r.Holds), "passes": list(&r.Passes),
	}
	for _, name := range slices.Sorted(maps.Keys(table)) {
		field, known := fields[name]
		if !known {
			hint := words.Hint(name, slices.Sorted(maps.Keys(fields)))
			if hint == "" {
				hint = ": a setting belongs above the first [[rule]]"
			}
			return r, origin.at(name).Errorf("unknown key %q in a rule%s", name, hint)
		}
		if err := field.set(table[name]); err != nil {
			return r, origin.at(name).Errorf("%s %v", name, err)
		}
		l.flaw(origin.at(name), name, field.flaw(table[name]))
	}
	switch {
	case r.Verdict.UnmarshalText([]byte(verdict)) != nil:
		return r, origin.Errorf(`this rule has no verdict: add one, such as verdict = "ask"`)
	case r.Args != nil && r.Program == "":
		return r, origin.at("args").Errorf("args needs a program: add one, or \"*\" for any")
	case r.Overrides+r.Program+r.Command+r.Tool == "" && !r.OnEffects():
		return r, origin.Errorf("this rule matches nothing: add overrides, program, command, tool, paths, hosts, branches or effects")
	case len(r.Context) > 0 && r.Overrides+r.Program == "" && !r.OnEffects():
		return r, origin.at("context").Errorf("context needs a program, effects or overrides to be about")
	}
	r.Tool = strings.TrimSpace(r.Tool)
	r.splitProgram()
	key, flaw := r.flaw()
	l.flaw(origin.at(key), key, flaw)
	return r, nil
}
