package cli

import (
	"strings"

	"github.com/belay-hooks/belay/internal/guard/judge"
	"github.com/belay-hooks/belay/internal/state/config"
)

type configCmd struct {
	Host    string `help:"Show the settings as under a hook's --host." placeholder:"HOST"`
	AgentID string `help:"Likewise for --agent-id." placeholder:"NAME"`
	Mode    string `help:"Likewise for --mode."`
	Guard   string `help:"Likewise for --guard."`
}

func (c configCmd) Run(a *app) error {
	s, err := a.load(config.Flags{Host: c.Host, AgentID: c.AgentID, Mode: c.Mode, Guard: c.Guard})
	if err != nil {
		return err
	}
	cwd, _, _ := here(s) // with no working folder there is no project's file
	s, broken := s.ForProject(cwd)
	if a.JSON {
		if err := a.printJSON(struct {
			File     string         `json:"file"`
			Included []string       `json:"included"`
			State    string         `json:"state"`
			Settings []config.Value `json:"settings"`
			Rules    []ruleView     `json:"rules"`
			Notices  []string       `json:"notices"`
		}{s.File, listOf(s.Included), s.StateDir, s.Values(), ownRules(s), listOf(s.Notices)}); err != nil {
			return err
		}
		return broken
	}

	rows := []row{heading("SETTING", "VALUE", "FROM")}
	for _, v := range s.Values() {
		var from any = dim(v.Origin)
		if v.Layer != config.Default {
			from = string(v.Layer) + ": " + v.Origin
		}
		rows = append(rows, row{v.Key, config.Literal(v.Value), from})
	}
	for _, r := range s.Rules {
		rows = append(rows, row{"rule", r.ID, string(r.Origin.Layer) + ": " + r.Origin.String()})
	}
	a.table("", rows)
	a.say("")
	a.details("", "settings file", s.File, "included", strings.Join(s.Included, "\n"), "state folder", s.StateDir)
	if wiredByAdministrator(s) && !s.ManagedOnly() {
		a.list("notice:", []string{judge.ManagedOnly(s)})
	}
	a.list("notice:", s.Notices)
	return broken
}
