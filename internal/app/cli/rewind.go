package cli

import (
	"fmt"
)

type rewindCmd struct {
	ID     string `arg:"" help:"The call to go back before, from belay changes."`
	DryRun bool   `short:"n" help:"Show what would change, and change nothing."`
}

func (c rewindCmd) Run(a *app) error {
	p, err := a.past()
	if err != nil {
		return err
	}
	defer p.Close()
	change, err := p.byID(c.ID)
	if err != nil {
		return err
	}
	details, _ := p.Details(change) // only for the report: a rewind needs no second checkpoint
	plan, err := p.PlanRewind(change)
	if err != nil {
		return fmt.Errorf("nothing was restored: %w", err)
	}
	return p.restore(a, seen{change, details}, plan, c.DryRun)
}
