package cli

import (
	"errors"
	"strconv"

	"github.com/belay-hooks/belay/internal/app/export"
	"github.com/belay-hooks/belay/internal/guard/forward"
)

// auditCommands are the subcommands that send the journal elsewhere.
type auditCommands struct {
	Export exportCmd `cmd:"" help:"Send what is new in the journal to your OpenTelemetry collector."`
	Notify notifyCmd `cmd:"" help:"Send a test notification to your command and webhook."`
}

type exportCmd struct {
	Status bool `xor:"mode" help:"Only show what waits."`
	Follow bool `xor:"mode" help:"Go on until the journal is quiet, as the hooks have it do."`
}

func (c *exportCmd) Run(a *app) error {
	s, err := a.settings()
	if err != nil {
		return err
	}
	exporter, err := export.New(s)
	if err != nil {
		return err
	}
	if c.Follow {
		return exporter.Follow(a.ctx)
	}
	if !c.Status {
		err = exporter.Flush(a.ctx)
	}
	status := exporter.Status()
	if err != nil && status.Problem == "" {
		return err
	}
	if err := a.printExport(status); err != nil {
		return err
	}
	// Entries that came in after a whole flush are no failure of it.
	if !c.Status && (err != nil || status.Problem != "") {
		return errReported
	}
	return nil
}

func (a *app) printExport(status export.Status) error {
	if a.JSON {
		return a.printJSON(status)
	}
	unless := func(n int64, text string) string {
		if n == 0 {
			return ""
		}
		return strconv.FormatInt(n, 10) + text
	}
	waiting := "nothing"
	if !status.Done() {
		waiting = count(status.Batches, "request") + " in the spool, and " + count(status.Unread, "record") + " in the journal"
	}
	a.details("", "collector", status.URL, "waiting", waiting, "problem", status.Problem,
		"dropped", unless(int64(status.Dropped), " of the requests, from the spool"),
		"rejected", unless(status.Rejected, " of the records, by the collector"))
	return nil
}

type notifyCmd struct{}

func (*notifyCmd) Run(a *app) error {
	s, err := a.settings()
	if err != nil {
		return err
	}
	trials := forward.Try(a.ctx, s)
	if len(trials) == 0 {
		return errors.New("nobody is notified: give notify.command or notify.url in your settings file")
	}
	for _, trial := range trials {
		outcome := "took the test"
		if trial.Error != "" {
			outcome, err = "failed: "+trial.Error, errReported
		}
		if !a.JSON {
			a.say("the %s %s (%s waiting, %s dropped)", trial.Listener, outcome, trial.Waiting, trial.Dropped)
		}
	}
	if a.JSON {
		return errors.Join(a.printJSON(trials), err)
	}
	return err
}
