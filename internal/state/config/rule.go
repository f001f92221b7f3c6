package config

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"

	"github.com/belay-hooks/belay/event"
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
	Projects []string `toml:"projects,omitempty" json:"projects,omitempty"`

	Message string   `toml:"message,omitempty" json:"message,omitempty"`
	Instead string   `toml:"instead,omitempty" json:"instead,omitempty"`
	Holds   []string `toml:"holds,omitempty" json:"holds,omitempty"`
	Passes  []string `toml:"passes,omitempty" json:"passes,omitempty"`

	Origin Origin `toml:"-" json:"-"`
}

// StandsAlone reports whether the rule objects to calls, rather than changing other rules' verdicts.
func (r Rule) StandsAlone() bool { return r.Overrides == "" && r.Verdict > event.Allow }

// OriginOf gives the place of one of the rule's keys.
func (r Rule) OriginOf(key string) Origin { return r.Origin.at(key) }

const protectedPathRule = "protected-path"

// AllRules gives the own rules, and one for each file's protected_paths.
func (s *Settings) AllRules() []Rule { return slices.Concat(s.protections, s.Rules) }

// protect notes a layer's protected_paths as a rule of that layer, which a lower one cannot undo.
func (s *Settings) protect(v given) {
	r := Rule{ID: protectedPathRule, Verdict: event.Ask, Instead: "leave it as it is, or ask your user", Origin: v.origin}
	if v.name != "protected_paths" || list(&r.Paths).set(v.raw) != nil || len(r.Paths) == 0 {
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
	for i, table := range tables {
		rule, err := parseRule(table, origin.at(strconv.Itoa(i)))
		if rule.ID == "" {
			rule.ID = fmt.Sprintf("%s-rule-%d", origin.Layer, i+1)
		}
		switch {
		case err != nil:
			l.fail(err)
			return
		case origin.Layer == Project && rule.Verdict == event.Allow:
			l.notice(rule.Origin.Errorf("this rule is ignored: a project's file can only tighten"))
		default:
			l.Rules = append(l.Rules, rule)
		}
	}
	for _, r := range l.Rules {
		if r.Origin.Layer == origin.Layer && r.Overrides != "" {
			l.fail(l.checkOverride(r))
		}
	}
}

func (s *Settings) checkOverride(r Rule) error {
	if s.ruleIDs == nil {
		return nil
	}
	ids := append(s.ruleIDs(), protectedPathRule)
	for _, own := range s.Rules {
		if own.StandsAlone() {
			ids = append(ids, own.ID)
		}
	}
	if slices.ContainsFunc(ids, func(id string) bool { matched, _ := path.Match(r.Overrides, id); return matched }) {
		return nil
	}
	return r.OriginOf("overrides").Errorf("no rule has the id %q%s", r.Overrides, cmp.Or(words.Hint(r.Overrides, ids), ": see `belay rules`"))
}

func effectKinds(names []string) error {
	var kind string
	known := choice(&kind, "read", "write", "delete", "change-mode", "git-discard", "git-rewrite", "destroy", "publish",
		"spend", "send", "reveal", "run-downloaded", "system", "unguard", "unknown")
	for i, name := range names {
		if err := known.set(name); err != nil {
			return err
		}
		names[i] = kind
	}
	return nil
}

func parseRule(table map[string]any, origin Origin) (Rule, error) {
	r := Rule{Origin: origin}
	var verdict string
	fields := map[string]binding{
		"id": text(&r.ID), "verdict": choice(&verdict, "allow", "warn", "ask", "deny"), "overrides": text(&r.Overrides),
		"program": text(&r.Program), "args": list(&r.Args), "command": text(&r.Command), "tool": text(&r.Tool),
		"paths": list(&r.Paths).checked(globs), "hosts": list(&r.Hosts), "projects": list(&r.Projects).checked(anchored),
		"effects": list(&r.Effects).checked(effectKinds),
		"message": text(&r.Message), "instead": text(&r.Instead), "holds": list(&r.Holds), "passes": list(&r.Passes),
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
	}
	switch {
	case r.Verdict.UnmarshalText([]byte(verdict)) != nil:
		return r, origin.Errorf(`this rule has no verdict: add one, such as verdict = "ask"`)
	case r.Args != nil && r.Program == "":
		return r, origin.at("args").Errorf("args needs a program: add one, or \"*\" for any")
	case r.Overrides+r.Program+r.Command+r.Tool == "" && len(r.Paths)+len(r.Hosts)+len(r.Effects) == 0:
		return r, origin.Errorf("this rule matches nothing: add overrides, program, command, tool, paths, hosts or effects")
	}
	return r, nil
}
