package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/guard/judge"
	"github.com/belay-hooks/belay/internal/state/config"
	"github.com/belay-hooks/belay/internal/state/journal"
	"github.com/belay-hooks/belay/internal/state/permit"
)

type allowCmd struct {
	Code   string `arg:"" optional:"" name:"code-or-id" help:"The code in a refusal, or a hold's id in the log. With none, lists what waits."`
	Always bool   `help:"Write the narrowest lasting exception into your settings."`
	DryRun bool   `help:"Only show the call, and the exception that --always would write."`
}

// grant is the command's JSON.
type grant struct {
	permit.Request
	Hold    string `json:"hold,omitempty"` // its id in the log
	Granted string `json:"granted"`        // "once", "always" or "no"
	File    string `json:"file,omitempty"`

	session string
}

func (c allowCmd) Run(a *app) error {
	if c.Code != "" && !c.DryRun {
		if err := needsPerson("allow", "grant a call"); err != nil {
			return err
		}
	}
	s, err := a.state()
	if err != nil {
		return err
	}
	if c.Code == "" {
		return listWaiting(a, s)
	}
	g, err := a.findHeld(s, c.Code)
	if err != nil {
		return err
	}
	if !a.JSON {
		showRequest(a, g.Request)
	}
	if err := c.answer(a, s, &g); err != nil {
		return err
	}
	if c.Always && wiredByAdministrator(s) {
		a.remark("where they guard the agent, %s", judge.ManagedOnly(s))
	}
	if !c.DryRun {
		a.recordOrRemark(s, journal.Entry{
			Native: "allow-" + g.Granted, Host: g.Host, Session: g.session, Project: g.Project,
			Tool: g.Tool, Input: g.Input, Code: g.Code,
		})
	}
	return c.report(a, g)
}

// needsPerson keeps a command from whoever has no terminal, as an agent's shell has none.
func needsPerson(command, act string) error {
	if !isTerminal(os.Stdin) {
		return fmt.Errorf("%s needs a terminal, because only a person may %s: run it yourself, outside the agent", command, act)
	}
	return nil
}

func (c allowCmd) answer(a *app, s *config.Settings, g *grant) (err error) {
	desk := permit.Open(s.StateDir)
	switch {
	case c.Always && len(g.Exceptions) == 0:
		err = errors.New("no exception in your settings can pass just this call: " + cmp.Or(g.Obstacle, "none was found at the hold"))
		if g.Code != "" {
			err = fmt.Errorf("%w; without --always it passes once", err)
		}
	case c.DryRun:
	case c.Always:
		if a.Config == "" && g.Settings != s.File && g.Settings != s.ManagedFile {
			a.Config = g.Settings
		}
		g.Granted = "always"
		if g.File, err = a.addExceptions(g.Exceptions); err == nil && g.Code != "" {
			_ = desk.Withdraw(g.Request) // the exception stands, whatever became of the code
		}
	case g.Code == "":
		err = fmt.Errorf("this hold has no code that waits, so it cannot pass once; `belay allow %s --always` passes it for good", g.Hold)
	default:
		g.Granted, err = "once", desk.Grant(g.Request)
	}
	return err
}

// findHeld gives the call that waits under a code, or else the hold whose id starts so.
func (a *app) findHeld(s *config.Settings, name string) (grant, error) {
	desk := permit.Open(s.StateDir)
	request, unknown := desk.Find(name)
	if unknown == nil {
		return grant{Request: request, Granted: "no"}, nil
	}
	name = strings.ToLower(strings.Trim(name, " `'\".,"))
	isNamed := func(e journal.Entry) bool { return e.Held() && strings.HasPrefix(e.ID, name) }
	found, _, err := latest(journal.NewReader(s.StateDir), isNamed, 2)
	const shortest = 4 // a slip of the hand must not name some other hold
	switch {
	case err != nil:
		return grant{}, err
	case len(found) == 0 || len(name) < shortest:
		return grant{}, fmt.Errorf("%w; or give a hold's id from `belay log`", unknown)
	case len(found) > 1:
		return grant{}, fmt.Errorf("several holds start with %q: give more of the id", name)
	}
	e := found[0]
	if request, err = desk.Find(e.Code); err != nil {
		request = a.requestOf(s, e)
	}
	return grant{Request: request, Hold: e.ID, Granted: "no", session: e.Session}, nil
}

// requestOf shows a hold in the journal as a request that has no code.
func (a *app) requestOf(s *config.Settings, e journal.Entry) permit.Request {
	v := event.Verdict{Subject: e.Subject, Reason: e.Reason, Rule: e.Rule, Instead: e.Instead, Source: e.Source}
	_ = v.Decision.UnmarshalText([]byte(e.Verdict)) // it is a hold
	remedy := e.Remedy
	if remedy == nil {
		remedy = a.remedyAnew(s, e, v)
	}
	return permit.Request{
		Time: e.Time, Host: e.Host, Project: e.Project, Cwd: e.Cwd, Tool: e.Tool, Input: e.Input, Holds: []event.Verdict{v},
		Settings: remedy.Settings, Exceptions: remedy.Rules, Obstacle: remedy.Obstacle,
	}
}

// remedyAnew judges a shell command again, for a hold that was recorded with no remedy.
func (a *app) remedyAnew(s *config.Settings, e journal.Entry, v event.Verdict) *journal.Remedy {
	j := judge.For(s, e.Project)
	found := j.Examine(a.ctx, shellCall(e.Input, e.Cwd, e.Project), nil).Excused()
	same := func(again event.Verdict) bool { return again.Rule == v.Rule && again.Subject == v.Subject }
	if v.Rule == "" || slices.ContainsFunc(found.Holds(), same) {
		return j.Remedy(found, v)
	}
	return &journal.Remedy{Obstacle: "the log does not have enough of it; have the agent repeat the call, and give the new id"}
}

func showRequest(a *app, r permit.Request) {
	pairs := []any{"project", r.Project}
	if r.Cwd != r.Project {
		pairs = append(pairs, "folder", r.Cwd)
	}
	pairs = append(pairs, "tool", r.Tool, "call", r.Input)
	for _, v := range r.Holds {
		pairs = append(pairs, "held", strings.TrimPrefix(v.Rule+": "+v.Reason, ": "))
	}
	a.details("", pairs...)
}

func (c allowCmd) report(a *app, g grant) error {
	switch {
	case a.JSON:
		return a.printJSON(g)
	case g.Granted == "once":
		a.say("Allowed once, for the next 15 minutes. Tell the agent to repeat the call.")
	case g.Granted == "always" && g.File == "":
		a.say("Your settings have this exception already:\n")
	case g.Granted == "always":
		a.say("Added to %s:\n", g.File)
	default:
		a.say("Nothing was granted.")
	}
	if !c.Always {
		return nil
	}
	return a.printRules("", g.Exceptions)
}

// listWaiting shows the holds that a person can still answer.
func listWaiting(a *app, s *config.Settings) error {
	outcomes, err := journal.ReadOutcomes(s.StateDir)
	if err != nil {
		return err
	}
	codes := map[string]bool{}
	for _, r := range permit.Open(s.StateDir).Waiting() {
		codes[r.Code] = true
	}
	const most = 100
	waiting, total, err := latest(journal.NewReader(s.StateDir), func(e journal.Entry) bool {
		return outcomes.Of(e).Open && (e.Code == "" || codes[e.Code])
	}, most)
	switch {
	case err != nil:
		return err
	case a.JSON:
		return a.printJSON(entryViewsOf(waiting, outcomes))
	case len(waiting) == 0:
		a.say("Nothing waits. `belay allow ID --always` makes an exception of any hold in `belay log`.")
		return nil
	}
	rows := []row{heading("ID", "CODE", "TIME", "RULE", "PROJECT", "CALL")}
	for _, e := range waiting {
		rows = append(rows, row{dim(e.ID), cmp.Or(e.Code, "-"), clock(e.Time), cmp.Or(e.Rule, "-"), filepath.Base(e.Project), callOf(e)})
	}
	a.table("", rows)
	if total > most {
		a.say("%s", dim(fmt.Sprintf("The latest %d of %d; `belay log` has all.", most, total)))
	}
	a.say("\n`belay allow CODE` passes a call once; one with no code is answered at the host's prompt.")
	a.say("`belay allow ID --always` passes it for good.")
	return nil
}
