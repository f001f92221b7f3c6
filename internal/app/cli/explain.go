package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/belay-hooks/belay/adapter"
	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/guardclient/ahp"
	"github.com/belay-hooks/belay/intel"
	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/internal/guard/judge"
	"github.com/belay-hooks/belay/internal/state/config"
)

type explainCmd struct {
	Command []string `arg:"" optional:"" help:"The shell command, best in quotes; - reads it from stdin."`
	Event   string   `help:"Explain the host's event in this JSON file instead; - reads it from stdin." placeholder:"FILE"`
	Host    string   `help:"The host that sent the event: a name, or a mapping file." placeholder:"HOST"`
}

// explanation is the command's result, and its JSON.
type explanation struct {
	Verdict  event.Decision      `json:"verdict"`
	Rule     string              `json:"rule,omitempty"`
	Subject  string              `json:"subject,omitempty"`
	Reason   string              `json:"reason,omitempty"`
	Instead  string              `json:"instead,omitempty"`
	Effects  []effect.Effect     `json:"effects"`
	Holds    []event.Verdict     `json:"holds"`
	Snapshot []string            `json:"snapshot,omitempty"` // what would be saved first
	Notes    []string            `json:"notes,omitempty"`
	Event    *ahp.CanonicalEvent `json:"event,omitempty"`
}

func (c explainCmd) Run(a *app) error {
	if (c.Event == "") == (len(c.Command) == 0) {
		return errors.New("give a command in quotes or else --event FILE, as in: belay explain 'git reset --hard'")
	}
	s, err := a.loadAsHooks(config.Flags{Host: c.Host})
	if err != nil {
		return err
	}
	call, blocks, err := c.call(s)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(a.ctx, s.Deadline())
	defer cancel()
	found := judge.For(s, judge.Project(call)).Examine(ctx, call, judge.Recall(s, call))
	x := explain(ctx, found)
	if c.Event != "" {
		canonical := ahp.NewEvent(call, found.Report, time.Now())
		canonical.AgentID = cmp.Or(s.AgentID, canonical.AgentID)
		x.Event = &canonical
	}
	if !blocks {
		x.Verdict, x.Notes = event.Allow, append(x.Notes, "the host does not wait for a verdict on this event, so it is only recorded")
	}
	if a.JSON {
		return a.printJSON(x)
	}
	return x.print(a)
}

// call gives the call to explain, and whether its host would wait for the verdict.
func (c explainCmd) call(s *config.Settings) (call event.Call, blocks bool, err error) {
	if c.Event == "" {
		command := shellLine(c.Command)
		if command == "-" {
			text, err := io.ReadAll(os.Stdin)
			if err != nil {
				return call, false, err
			}
			command = string(text)
		}
		cwd, _, err := here(s)
		return shellCall(command, cwd, cwd), true, err // as from an agent that was started here
	}

	host, err := adapter.Open(s.Host)
	if err != nil {
		return call, false, err
	}
	var native []byte
	if c.Event == "-" {
		native, err = io.ReadAll(os.Stdin)
	} else {
		native, err = os.ReadFile(c.Event)
	}
	if err != nil {
		return call, false, err
	}
	call, known := host.Normalize(native)
	if !known {
		return call, false, fmt.Errorf("%s: %s has no event of this name, so the hooks would ignore it", c.Event, host.Framework())
	} else if call.Fault != "" {
		return call, false, fmt.Errorf("%s: %s, so pretool would refuse it", c.Event, call.Fault)
	}
	call.Host = cmp.Or(call.Host, host.Framework())
	return call, host.Blocking(call.Native), nil
}

func shellCall(command, cwd, project string) event.Call {
	return event.Call{Type: event.PreAction, Cwd: cwd, Workspace: project, Tool: event.Tool{Kind: event.Shell, Name: "Bash", Command: command}}
}

func explain(ctx context.Context, c *judge.Case) explanation {
	var x explanation
	c, saved := c.AsIfSaved(ctx)
	if saved {
		x.Snapshot = listOf(c.Files)
		for _, ref := range c.Refs {
			x.Snapshot = append(x.Snapshot, ref.Name)
		}
	}
	v := c.Verdict()
	x.Verdict, x.Rule, x.Subject, x.Reason, x.Instead = v.Decision, v.Rule, v.Subject, v.Reason, v.Instead
	x.Effects, x.Holds = listOf(c.Report.Effects), listOf(c.Holds())
	for i := range x.Effects {
		e := &x.Effects[i]
		e.Source, e.Detail = intel.Mask(e.Source), intel.Mask(e.Detail)
	}
	if c.Exception != "" && !v.Decision.Holds() {
		x.Notes = append(x.Notes, "it passes by the exception "+c.Exception)
	}
	if v.Decision.Holds() && c.Paused() {
		x.Notes = append(x.Notes, "Belay is paused, so this verdict would only be recorded")
	}
	if c.Settings.Mode == config.Observe {
		x.Notes = append(x.Notes, "the mode is observe, so this verdict would only be recorded")
	}
	if c.Settings.Guard != "local" {
		x.Notes = append(x.Notes, "the "+c.Settings.Guard+" guard was not asked, and may be stricter")
	}
	return x
}

func (x explanation) print(a *app) error {
	if x.Event != nil {
		a.say("%s", bold("event:"))
		if err := a.printJSON(x.Event); err != nil {
			return err
		}
	}
	if len(x.Effects) == 0 {
		a.say("%s none that Belay knows", bold("effects:"))
	} else {
		a.say("%s", bold("effects:"))
	}
	var rows []row
	for _, e := range x.Effects {
		rows = append(rows, row{string(e.Kind), describe(e), dim(brief(e.Source))})
	}
	a.table("  ", rows)

	a.say("%s %s", bold("verdict:"), tinted(x.Verdict.String()))
	a.details("  ", "rule", x.Rule, "part", brief(x.Subject), "reason", x.Reason, "instead", x.Instead,
		"saved first", strings.Join(x.Snapshot[:min(len(x.Snapshot), 10)], "\n"))
	for _, other := range x.Holds {
		if other.Rule != x.Rule || other.Subject != x.Subject {
			a.say("%s %s, by %s: %s", bold("also:"), tinted(other.Decision.String()), other.Rule, brief(other.Subject))
		}
	}
	for _, note := range x.Notes {
		a.say("%s %s", bold("note:"), note)
	}
	return nil
}

// describe says what an effect is about.
func describe(e effect.Effect) string {
	var parts []string
	add := func(label, text string) {
		if text != "" {
			parts = append(parts, label+text)
		}
	}
	add("", string(e.Op))
	add("", e.Path)
	add("entries ", e.Pattern)
	if e.Recursive {
		add("", "recursively")
	}
	if e.Unresolved {
		add("", "not known until it runs")
	}
	add("to ", e.To)
	add("host ", e.Host)
	add("secret ", e.Secret)
	add("", e.Detail)
	add("on ", e.Machine)
	return strings.Join(parts, ", ")
}
