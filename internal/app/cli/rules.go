package cli

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/base/words"
	"github.com/belay-hooks/belay/internal/guard/judge"
	"github.com/belay-hooks/belay/internal/guard/mask"
	"github.com/belay-hooks/belay/internal/guard/policy"
	"github.com/belay-hooks/belay/internal/state/config"
)

type rulesCmd struct {
	ID    string `arg:"" optional:"" help:"Show this rule in full."`
	Check bool   `help:"Run the must-hold and must-pass examples of your own rules."`
}

// ruleView is a built-in or own rule, as it is shown.
type ruleView struct {
	config.Rule
	Summary string `json:"summary"`
	Source  string `json:"source"` // "built-in", or the file and line
}

func (c rulesCmd) Run(a *app) error {
	s, err := a.settings()
	if err != nil {
		return err
	}
	cwd, _, _ := here(s) // with no working folder there is no project's file
	inProject, err := s.ForProject(cwd)
	if err != nil {
		return err
	}
	if wiredByAdministrator(s) && !s.ManagedOnly() && slices.ContainsFunc(s.Rules, isUsers) {
		a.remark("%s", judge.ManagedOnly(s))
	}
	for _, notice := range inProject.Notices {
		if !c.Check || !slices.Contains(inProject.Flaws, notice) {
			a.remark("%s", notice)
		}
	}
	if c.Check {
		return checkRules(a, s, inProject)
	}

	rules := append(builtInRules(), ownRules(inProject)...)
	if c.ID != "" {
		return showRule(a, judge.For(s, cwd), rules, c.ID)
	}
	if a.JSON {
		return a.printJSON(rules)
	}
	rows := []row{heading("RULE", "VERDICT", "ABOUT")}
	for _, r := range rules {
		rows = append(rows, row{r.ID, tinted(r.Verdict.String()), r.Summary})
	}
	a.table("", rows)
	return nil
}

func isUsers(r config.Rule) bool { return r.Origin.Layer == config.User }

func builtInRules() []ruleView {
	views := []ruleView{}
	for _, r := range policy.Rules() {
		rule := config.Rule{ID: r.ID, Verdict: r.Decision, Instead: r.Instead, Holds: r.Holds, Passes: r.Passes}
		views = append(views, ruleView{rule, r.Summary, "built-in"})
	}
	writesMask := config.Rule{ID: mask.Rule, Verdict: event.Deny}
	return append(views, ruleView{writesMask, "writing the mask of a secret into a file, in place of its value", "built-in"})
}

func ownRules(s *config.Settings) []ruleView {
	views := []ruleView{}
	for _, r := range s.AllRules() {
		views = append(views, ruleView{r, conditions(r) + " (" + r.Origin.String() + ")", r.Origin.String()})
	}
	return views
}

// conditions says what an own rule is about.
func conditions(r config.Rule) string {
	var parts []string
	add := func(label string, values ...string) {
		if text := strings.TrimSpace(strings.Join(values, " ")); text != "" {
			parts = append(parts, label+" "+text)
		}
	}
	add("overrides", r.Overrides)
	add("program", append([]string{r.Program}, r.Args...)...)
	add("command", r.Command)
	add("tool", r.Tool, r.Input)
	add("effects", r.Effects...)
	add("paths", r.Paths...)
	add("hosts", r.Hosts...)
	add("branches", r.Branches...)
	for _, name := range slices.Sorted(maps.Keys(r.Context)) {
		add("with", name+"="+r.Context[name])
	}
	add("in", r.Projects...)
	return strings.Join(parts, ", ")
}

func ruleIDs(rules []ruleView) []string {
	var ids []string
	for _, r := range rules {
		ids = append(ids, r.ID)
	}
	return ids
}

func showRule(a *app, j judge.Judge, rules []ruleView, id string) error {
	i := slices.Index(ruleIDs(rules), id)
	if i < 0 {
		return fmt.Errorf("no rule has the id %q%s", id, cmp.Or(words.Hint(id, ruleIDs(rules)), ": see `belay rules`"))
	}
	r := rules[i]
	if a.JSON {
		return a.printJSON(r)
	}
	a.details("", "rule", r.ID, "verdict", tinted(r.Verdict.String()), "about", r.Summary, "message", r.Message,
		"instead", r.Instead, "holds", strings.Join(r.Holds, "\n"), "passes", strings.Join(r.Passes, "\n"))
	if !r.StandsAlone() || r.ID == mask.Rule { // that one is applied after the own rules
		return nil
	}
	return showException(a, j, r.ID)
}

// showException tells how to pass what the rule of this id holds.
func showException(a *app, j judge.Judge, id string) error {
	a.say("")
	if wiredByAdministrator(j.Settings) {
		a.say("%s %s", bold("notice:"), judge.ManagedOnly(j.Settings))
		a.say("To pass all that it holds in this project, the administrator can add this exception there.")
	} else {
		if above, overruled := j.Overruling(id); overruled {
			a.say("%s where it applies, %s", bold("notice:"), above)
		}
		a.say("To pass just one call that it held: belay allow ID --always, with the id from `belay log`.")
		a.say("To pass all that it holds in this project, add this exception to %s.", j.Settings.File)
	}
	a.say("Narrow it with program and args, paths, hosts, branches or context.\n")
	exception := config.Rule{Verdict: event.Allow, Overrides: config.Escape(id), Projects: []string{config.LiteralPath(j.Top())}}
	return a.printRules("  ", []config.Rule{exception})
}
