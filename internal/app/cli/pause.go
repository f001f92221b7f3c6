package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/belay-hooks/belay/internal/guard/forward"
	"github.com/belay-hooks/belay/internal/state/config"
	"github.com/belay-hooks/belay/internal/state/journal"
)

type pauseCmd struct {
	For span `arg:"" optional:"" name:"duration" default:"30m" help:"How long, such as 30m or 2h; at most 24h."`
}

type resumeCmd struct{}

// pauseView is the JSON of both commands.
type pauseView struct {
	Paused bool      `json:"paused"`
	Until  time.Time `json:"until,omitzero"`
}

func (c pauseCmd) Run(a *app) error {
	if err := needsPerson("pause", "pause Belay"); err != nil {
		return err
	}
	s, err := a.asHooksRead()
	if err != nil {
		return fmt.Errorf("%w\nthe hooks refuse every call while the settings have a mistake, paused or not", err)
	}
	until, err := s.Pause(time.Duration(c.For))
	if err != nil {
		return err
	}
	reason := fmt.Sprintf("for %v, until %s", time.Duration(c.For), until.Format(time.RFC3339))
	if err := a.record(s, journal.Entry{Native: "pause", Reason: reason}); err != nil {
		_, undone := s.Resume()
		return errors.Join(fmt.Errorf("there is no pause, because the journal cannot record it: %w", err), undone)
	}
	if a.JSON {
		return a.printJSON(pauseView{true, until})
	}
	a.say("Paused until %s, in every project. Calls are still recorded. `belay resume` ends it sooner.", clock(until))
	if s.Guard != "local" {
		a.say("The %s guard is still asked, and obeyed.", s.Guard)
	}
	return nil
}

func (resumeCmd) Run(a *app) error {
	s, _ := a.asHooksRead() // no mistake in the settings keeps a pause from ending
	paused, err := s.Resume()
	if err != nil {
		return err
	}
	if paused {
		a.recordOrRemark(s, journal.Entry{Native: "resume", Reason: "the pause was ended"})
	}
	switch {
	case a.JSON:
		return a.printJSON(pauseView{})
	case paused:
		a.say("Resumed.")
	default:
		a.say("Belay was not paused.")
	}
	return nil
}

// record puts a person's act in the journal, and has it exported at once.
func (a *app) record(s *config.Settings, e journal.Entry) error {
	e.Kind = journal.Event
	if err := journal.Append(s.StateDir, e); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(a.ctx, 2*time.Second)
	defer cancel()
	_ = forward.Deliver(ctx, s) // what is left goes with the next hook
	return nil
}

func (a *app) recordOrRemark(s *config.Settings, e journal.Entry) {
	if err := a.record(s, e); err != nil {
		a.remark("this is not in the journal: %v", err)
	}
}
