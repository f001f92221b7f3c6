package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"mvdan.cc/sh/v3/syntax"

	"github.com/belay-hooks/belay/internal/base/places"
	"github.com/belay-hooks/belay/internal/state/config"
	"github.com/belay-hooks/belay/internal/state/snapshot"
)

// checkpointCommands are the subcommands that work on checkpoints.
type checkpointCommands struct {
	Undo undoCmd `cmd:"" help:"Bring back what a call destroyed."`
}

type undoCmd struct {
	ID     string `arg:"" optional:"" help:"The snapshot to restore; by default this project's latest."`
	List   bool   `short:"l" help:"List this project's snapshots."`
	All    bool   `short:"a" help:"List the snapshots of every project."`
	DryRun bool   `short:"n" help:"Show what would change, and change nothing."`
}

// snapshotView is a snapshot as it is shown.
type snapshotView struct {
	ID      string    `json:"id"`
	Time    time.Time `json:"time"`
	Project string    `json:"project"`
	Before  string    `json:"before"`
	Files   []string  `json:"files"`
	Bytes   int64     `json:"bytes"`
	Refs    []refView `json:"refs,omitempty"`
}

type refView struct {
	snapshot.Ref
	WayBack string `json:"way_back"`
}

// restoration is the JSON of a restore.
type restoration struct {
	Snapshot snapshotView `json:"snapshot"`
	DryRun   bool         `json:"dry_run"`
	Changes  []changeView `json:"changes"`
	Saved    string       `json:"saved,omitempty"` // the snapshot of what was replaced
}

type changeView struct {
	Path   string `json:"path"`
	Action string `json:"action"` // "recreate", "replace" or "remove"
}

func (c undoCmd) Run(a *app) error {
	s, err := a.state()
	if err != nil {
		return err
	}
	store := snapshot.Open(s)
	snaps, err := c.choose(s, store)
	switch {
	case err != nil:
		return err
	case c.List || c.All:
		return listSnapshots(a, snaps, c.All)
	case len(snaps) == 0 && c.ID == "":
		return errors.New("this project has no snapshot; `belay undo --all` lists those of every project")
	case len(snaps) == 0:
		return fmt.Errorf("there is no snapshot %q; `belay undo --list` shows the ids", c.ID)
	case len(snaps) > 1 && c.ID != "":
		return fmt.Errorf("several snapshots start with %q: give more of the id", c.ID)
	}
	return c.restore(a, store, snaps[0])
}

// choose gives the snapshots that the arguments mean, newest first.
func (c undoCmd) choose(s *config.Settings, store *snapshot.Store) ([]*snapshot.Snapshot, error) {
	all, err := store.List()
	if err != nil || c.ID != "" || c.All {
		return slices.DeleteFunc(all, func(snap *snapshot.Snapshot) bool { return !strings.HasPrefix(snap.ID, c.ID) }), err
	}
	_, project, err := here(s)
	inRepository := isRepository(project)
	return slices.DeleteFunc(all, func(snap *snapshot.Snapshot) bool {
		if !inRepository {
			return !places.Within(project, snap.Project)
		}
		// The agent may have been started below the repository's top, or above it.
		return !places.Within(snap.Project, project) && (!places.Within(project, snap.Project) || !reaches(snap, project))
	}), err
}

func reaches(snap *snapshot.Snapshot, dir string) bool {
	return slices.ContainsFunc(snap.Entries, func(e snapshot.Entry) bool { return places.Within(string(e.Path), dir) }) ||
		slices.ContainsFunc(snap.Refs, func(r snapshot.Ref) bool { return places.Within(r.Repo, dir) })
}

func viewOf(snap *snapshot.Snapshot) snapshotView {
	view := snapshotView{ID: snap.ID, Time: snap.Time, Project: snap.Project, Before: snap.Before, Files: []string{}, Bytes: snap.Size()}
	for _, e := range snap.Entries {
		if e.Kind != snapshot.Folder {
			view.Files = append(view.Files, string(e.Path))
		}
	}
	for _, ref := range snap.Refs {
		words := ref.WayBack()
		for i, word := range words {
			var err error
			if words[i], err = syntax.Quote(word, syntax.LangBash); err != nil {
				words[i] = strconv.Quote(word)
			}
		}
		view.Refs = append(view.Refs, refView{ref, strings.Join(words, " ")})
	}
	return view
}

// short names a path within the snapshot's project.
func (v snapshotView) short(path string) string {
	if rel, err := filepath.Rel(v.Project, path); err == nil && filepath.IsLocal(rel) {
		return rel
	}
	return path
}

// holds names what a snapshot keeps.
func (v snapshotView) holds() string {
	var names []string
	for _, ref := range v.Refs {
		names = append(names, fmt.Sprintf("%s at %.12s", ref.Name, ref.Commit))
	}
	for _, path := range v.Files {
		names = append(names, v.short(path))
	}
	if len(names) > 3 {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:2], ", "), len(names)-2)
	}
	return strings.Join(names, ", ")
}

func listSnapshots(a *app, snaps []*snapshot.Snapshot, withProject bool) error {
	views, rows := []snapshotView{}, []row{heading("ID", "TIME", "PROJECT", "SAVED", "BEFORE")}
	for _, snap := range snaps {
		v := viewOf(snap)
		views, rows = append(views, v), append(rows, row{v.ID, clock(v.Time), v.Project, v.holds(), brief(v.Before)})
	}
	for i := range rows {
		if !withProject {
			rows[i] = slices.Delete(rows[i], 2, 3)
		}
	}
	switch {
	case a.JSON:
		return a.printJSON(views)
	case len(views) == 0:
		a.say("There are no snapshots.")
	default:
		a.table("", rows)
	}
	return nil
}

func (c undoCmd) restore(a *app, store *snapshot.Store, snap *snapshot.Snapshot) error {
	changes, err := store.Plan(a.ctx, snap)
	if err != nil {
		return fmt.Errorf("nothing was restored: %w", err)
	}
	r := restoration{Snapshot: viewOf(snap), DryRun: c.DryRun, Changes: []changeView{}}
	for _, change := range changes {
		action := "replace"
		if change.To.Kind == snapshot.Absent {
			action = "remove"
		} else if change.From.Kind == snapshot.Absent {
			action = "recreate"
		}
		r.Changes = append(r.Changes, changeView{string(change.To.Path), action})
	}
	if !c.DryRun && len(changes) > 0 {
		saved, err := store.Restore(a.ctx, snap, changes)
		if saved == nil {
			return err
		} else if err != nil {
			return fmt.Errorf("%w\nthe rest was restored, and what it replaced is snapshot %s", err, saved.ID)
		}
		r.Saved = saved.ID
	}
	if a.JSON {
		return a.printJSON(r)
	}
	r.print(a)
	return nil
}

func (r restoration) print(a *app) {
	snap := r.Snapshot
	a.say("Snapshot %s, taken %s before: %s", bold(snap.ID), clock(snap.Time), brief(snap.Before))
	var rows []row
	for _, change := range r.Changes {
		rows = append(rows, row{change.Action, snap.short(change.Path)})
	}
	a.table("  ", rows)
	for _, ref := range snap.Refs {
		a.say("Belay does not change git's refs. To bring %s back:\n  %s", ref.Name, ref.WayBack)
	}
	switch {
	case r.Saved != "":
		a.say("Restored. To take this back: belay undo %s", r.Saved)
	case len(r.Changes) > 0:
		a.say("This is a dry run: nothing was changed.")
	case len(snap.Refs) == 0:
		a.say("These files are already as they were then. `belay undo --list` shows the older snapshots.")
	}
}
