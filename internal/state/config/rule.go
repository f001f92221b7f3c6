package config

import (
	"cmp"
	"path"
	"slices"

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
	Input    string   `toml:"input,omitempty" json:"input,omitempty"` // the tool's arguments, as JSON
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

// Texts gives the parts of the rule that quote a call.
func (r Rule) Texts() []string {
	return slices.Concat([]string{r.Command, r.Input}, r.Args, r.Paths, r.Hosts, r.Branches)
}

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

// checkOverride finds a rule that overrides none. An exception for some projects may outlive its rule,
// as when a team's policy drops one, and that must not stop the hooks.
func (l *loader) checkOverride(r Rule) error {
	if l.builtIn == nil || len(l.overridden(r)) > 0 {
		return nil
	}
	var ids []string
	for _, other := range l.objectors() {
		ids = append(ids, other.ID)
	}
	hint := cmp.Or(words.Hint(r.Overrides, ids), ": see `belay rules`")
	err := r.OriginOf("overrides").Errorf("no rule has the id %q%s", r.Overrides, hint)
	if r.Verdict != event.Allow || len(r.Projects) == 0 {
		return err
	}
	l.notice(err)
	l.Flaws = append(l.Flaws, err.Error())
	return nil
}
