package cli

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/host/edit"
	"github.com/belay-hooks/belay/internal/state/config"
	"github.com/belay-hooks/belay/internal/state/journal"
	"github.com/belay-hooks/belay/internal/state/permit"
)

type allowCmd struct {
	Code   string `arg:"" help:"The code in the refusal."`
	Always bool   `help:"Write the narrowest lasting exception into your settings."`
	DryRun bool   `help:"Only show the call, and the exception that --always would write."`
}

// grant is the command's JSON.
type grant struct {
	permit.Request
	Granted string `json:"granted"` // "once", "always" or "no"
	File    string `json:"file,omitempty"`
}

func (c allowCmd) Run(a *app) error {
	if !c.DryRun && !isTerminal(os.Stdin) {
		return errors.New("allow needs a terminal, because only a person may grant a call: run it yourself, outside the agent")
	}
	s, err := a.state()
	if err != nil {
		return err
	}
	desk := permit.Open(s.StateDir)
	request, err := desk.Find(c.Code)
	if err != nil {
		return err
	}
	if !a.JSON {
		showRequest(a, request)
	}
	result := grant{Request: request, Granted: "no"}
	switch {
	case c.Always && len(request.Exceptions) == 0:
		return errors.New("no exception in your settings can pass just this call: its target is unknown, it holds a secret, " +
			"or the hold is a remote guard's, the project's or the administrator's; without --always it passes once")
	case c.DryRun:
	case c.Always:
		if a.Config == "" && request.Settings != s.File && request.Settings != s.ManagedFile {
			a.Config = request.Settings
		}
		result.Granted = "always"
		if result.File, err = a.addExceptions(request.Exceptions); err == nil {
			_ = desk.Withdraw(request) // the exception stands, whatever became of the code
		}
	default:
		result.Granted, err = "once", desk.Grant(request)
	}
	if err != nil {
		return err
	}
	if !c.DryRun {
		_ = journal.Append(s.StateDir, journal.Entry{ // a journal that cannot be written takes no grant back
			Kind: journal.Event, Native: "allow-" + result.Granted, Host: request.Host, Project: request.Project,
			Tool: request.Tool, Input: request.Input, Code: request.Code,
		})
	}
	return c.report(a, result)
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
	case g.Granted == "always":
		a.say("Added to %s:\n", g.File)
	default:
		a.say("Nothing was granted.")
	}
	if !c.Always {
		return nil
	}
	text, err := withRules(nil, g.Exceptions)
	for line := range bytes.Lines(text) {
		a.say("%s", strings.TrimSuffix(string(line), "\n"))
	}
	return err
}

// addExceptions appends rules to the user's file, which it makes from the settings in force if need be.
func (a *app) addExceptions(rules []config.Rule) (file string, err error) {
	s, err := a.settings()
	if err != nil {
		return "", errors.New("no exception was added, because the settings have a mistake: mend it first")
	}
	held, err := files.Lock(filepath.Join(s.StateDir, "settings.lock"), time.Minute)
	if err != nil {
		return "", err
	}
	defer held.Close()
	if _, err := s.Create(); err != nil {
		return "", err
	}
	content, err := os.ReadFile(s.File)
	if err == nil {
		content, err = withRules(content, rules)
	}
	if err == nil {
		err = files.Write(s.File, content, 0o600)
	}
	if err != nil {
		return "", fmt.Errorf("%s is unchanged: %w", s.File, err)
	}
	return s.File, nil
}

func withRules(content []byte, rules []config.Rule) ([]byte, error) {
	doc, err := edit.Parse(edit.TOML{}, content)
	if err != nil {
		return nil, err
	}
	for _, r := range rules {
		table := edit.Table{}.With("verdict", r.Verdict.String()).With("overrides", r.Overrides)
		if r.Program != "" {
			table = table.With("program", r.Program).With("args", r.Args)
		}
		if r.Command != "" {
			table = table.With("command", r.Command)
		}
		if r.Tool != "" {
			table = table.With("tool", r.Tool)
		}
		if len(r.Paths) > 0 {
			table = table.With("paths", r.Paths)
		}
		if len(r.Hosts) > 0 {
			table = table.With("hosts", r.Hosts)
		}
		if err := doc.Append(edit.Path{"rule"}, table.With("projects", r.Projects)); err != nil {
			return nil, err
		}
	}
	return doc.Bytes(), nil
}
