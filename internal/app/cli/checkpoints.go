package cli

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/internal/base/paths"
	"github.com/belay-hooks/belay/internal/state/checkpoint"
	"github.com/belay-hooks/belay/internal/state/config"
)

// checkpointCommands are the subcommands that work on checkpoints.
type checkpointCommands struct {
	Undo    undoCmd    `cmd:"" help:"Take back one call, and keep later work."`
	Changes changesCmd `cmd:"" help:"List the calls that changed files."`
	Diff    diffCmd    `cmd:"" help:"Show what one call changed."`
	Rewind  rewindCmd  `cmd:"" help:"Return the workspace to how it was before a call."`
}

// past is the store of checkpoints, seen from the working folder.
type past struct {
	*checkpoint.Viewer
	store    *checkpoint.Store
	settings *config.Settings
}

func (a *app) past() (*past, error) {
	s, err := a.state()
	if err != nil {
		return nil, err
	}
	store := checkpoint.Open(s)
	return &past{store.View(a.ctx), store, s}, nil
}

func everywhere(string) bool { return true }

// changesHere gives the changes of the project around the working folder, newest first.
func changesHere(s *config.Settings) ([]*checkpoint.Change, []checkpoint.Damage, error) {
	_, project, err := here(s)
	if err != nil {
		return nil, nil, err
	}
	// The agent may have been started below the repository's top, or above it.
	inRepository := isRepository(project)
	changes, damage := checkpoint.Open(s).List(func(root string) bool {
		return paths.Within(project, root) || inRepository && paths.Within(root, project)
	})
	return changes, damage, nil
}

// concerns reports whether a change belongs to the working folder's project. One of a workspace
// around that repository only does if it reaches into it.
func (p *past) concerns(c *checkpoint.Change, d checkpoint.Details) bool {
	_, project, _ := here(p.settings) // changesHere has reported on it
	if paths.Within(c.Root, project) || !isRepository(project) {
		return true
	}
	return slices.ContainsFunc(d.Deltas, func(d checkpoint.Delta) bool { return paths.Within(d.Path(), project) }) ||
		slices.ContainsFunc(c.Refs, func(r checkpoint.Ref) bool { return paths.Within(r.Repo, project) })
}

// byID finds the change of any project whose id starts like this.
func (p *past) byID(id string) (*checkpoint.Change, error) {
	all, damage := p.store.List(everywhere)
	all = slices.DeleteFunc(all, func(c *checkpoint.Change) bool { return id == "" || !strings.HasPrefix(c.ID, id) })
	switch {
	case len(all) == 0 && len(damage) > 0:
		return nil, fmt.Errorf("there is no snapshot %q that can be read: %w", id, damage[0])
	case len(all) == 0:
		return nil, fmt.Errorf("there is no snapshot %q; `belay changes` shows the ids", id)
	case slices.ContainsFunc(all, func(c *checkpoint.Change) bool { return c.ID != all[0].ID }):
		return nil, fmt.Errorf("several snapshots start with %q: give more of the id", id)
	}
	return all[0], nil
}

// checkpointIDs gives the latest ids of this project, for completion.
func checkpointIDs(s *config.Settings) (ids []string) {
	const most = 100
	changes, _, _ := changesHere(s)
	for _, c := range changes {
		if changedNothing := c.Before == c.After && c.Extra == c.ExtraAfter && !c.MayHaveLost(); !changedNothing && len(ids) < most {
			ids = append(ids, c.ID)
		}
	}
	return ids
}

// inProject names a path from the top of its project, if it lies there.
func inProject(project, path string) string {
	if rel, err := filepath.Rel(project, path); err == nil && filepath.IsLocal(rel) {
		return filepath.ToSlash(rel)
	}
	return path
}

func fewOf(names []string) string {
	if len(names) > 3 {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:2], ", "), len(names)-2)
	}
	return strings.Join(names, ", ")
}

// seen is a change with what it did.
type seen struct {
	*checkpoint.Change
	checkpoint.Details
}

// lookInto gives the details of the changes that are worth showing, up to a limit unless that is 0.
// One that cannot be read draws a remark.
func (p *past) lookInto(a *app, changes []*checkpoint.Change, limit int, worth func(seen) bool) (all []seen) {
	var remarks []string
	for i, c := range changes {
		if limit > 0 && len(all) == limit {
			break
		}
		if d, err := p.Details(c); err != nil {
			remarks = append(remarks, c.ID+": "+err.Error())
		} else if worth(seen{c, d}) {
			all = append(all, seen{c, d})
		}
		if i%50 == 49 { // hooks get their turn
			p.Close()
		}
	}
	p.Close()
	for _, remark := range remarks {
		a.remark("%s", remark)
	}
	return all
}
