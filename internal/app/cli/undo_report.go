package cli

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"mvdan.cc/sh/v3/syntax"

	"github.com/belay-hooks/belay/internal/state/checkpoint"
)

// snapshotView is what is saved of one call, as undo shows it.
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
	checkpoint.Ref
	WayBack string `json:"way_back"`
}

func viewOf(s seen) snapshotView {
	view := snapshotView{ID: s.ID, Time: s.Time, Project: s.Root, Before: s.Call}
	entries := slices.Clone(s.Named)
	for _, d := range s.Deltas {
		if d.From.Kind != checkpoint.Absent || d.To.Kind != checkpoint.Folder {
			entries = append(entries, d.From)
		}
	}
	sizes := map[string]int64{}
	for _, e := range entries {
		if e.Kind != checkpoint.Folder {
			sizes[e.Path] = e.Size
		}
	}
	for _, size := range sizes {
		view.Bytes += size
	}
	view.Files = listOf(slices.Sorted(maps.Keys(sizes)))
	for _, ref := range s.Refs {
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

// holds names what a snapshot keeps.
func (v snapshotView) holds() string {
	var names []string
	for _, ref := range v.Refs {
		names = append(names, fmt.Sprintf("%s at %.12s", ref.Name, ref.Commit))
	}
	for _, path := range v.Files {
		names = append(names, inProject(v.Project, path))
	}
	return fewOf(names)
}

// restoration is the JSON of an undo or a rewind.
type restoration struct {
	Snapshot snapshotView      `json:"snapshot"`
	DryRun   bool              `json:"dry_run"`
	Changes  []changeView      `json:"changes"`
	Saved    string            `json:"saved,omitempty"`  // the id that takes this restore back
	Failed   []checkpoint.Note `json:"failed,omitempty"` // what makes it partial
	Left     []checkpoint.Note `json:"left,omitempty"`   // what it left alone on purpose
}

type changeView struct {
	Path   string `json:"path"`
	Action string `json:"action"`           // "recreate", "replace" or "remove"
	Merged bool   `json:"merged,omitempty"` // later work in the file was kept
}

// restore carries out a plan and reports on it. One that is partial ends in an error.
func (p *past) restore(a *app, s seen, plan *checkpoint.Plan, dryRun bool) error {
	r := restoration{Snapshot: viewOf(s), DryRun: dryRun, Changes: []changeView{}}
	if !dryRun {
		r.Saved = p.Restore(plan)
	}
	p.Close()
	r.Failed, r.Left = plan.Failed, plan.Left
	for _, step := range plan.Steps {
		action := "replace"
		if step.To.Kind == checkpoint.Absent {
			action = "remove"
		} else if step.From.Kind == checkpoint.Absent {
			action = "recreate"
		}
		r.Changes = append(r.Changes, changeView{step.Path(), action, step.Merged})
	}
	if !a.JSON {
		r.print(a)
	} else if err := a.printJSON(r); err != nil {
		return err
	}
	if len(r.Failed) == 0 {
		return nil
	}
	var lines []string
	for _, note := range r.Failed {
		lines = append(lines, inProject(s.Root, note.Path)+": "+strings.ReplaceAll(note.Text, "\n", " "))
	}
	verb := "is"
	if dryRun {
		verb = "would be"
	}
	return fmt.Errorf("%s\nthe restore %s partial: %s did not come back as before", strings.Join(lines, "\n"), verb, count(len(lines), "path"))
}

func (r restoration) print(a *app) {
	snap := r.Snapshot
	a.say("Snapshot %s, taken %s before: %s", bold(snap.ID), clock(snap.Time), brief(snap.Before))
	var rows []row
	for _, change := range r.Changes {
		if change.Merged {
			change.Action = "merge"
		}
		rows = append(rows, row{change.Action, inProject(snap.Project, change.Path)})
	}
	for _, note := range r.Left {
		rows = append(rows, row{dim("leave"), inProject(snap.Project, note.Path) + ": " + note.Text})
	}
	a.table("  ", rows)
	for _, ref := range snap.Refs {
		a.say("Belay does not change git's refs. To bring %s back:\n  %s", ref.Name, ref.WayBack)
	}
	switch {
	case len(r.Changes) > 0 && r.DryRun:
		a.say("This is a dry run: nothing was changed.")
	case len(r.Changes) > 0 && r.Saved == "":
		a.say("Missing files were put back. The state folder cannot be written, so this cannot be undone.")
	case len(r.Changes) > 0 && len(r.Failed) > 0:
		a.say("Only these were put back. To take this back: belay undo %s", r.Saved)
	case len(r.Changes) > 0:
		a.say("Restored. To take this back: belay undo %s", r.Saved)
	case len(snap.Refs)+len(r.Failed)+len(r.Left) == 0:
		a.say("These files are already as they were then. `belay changes` shows the other calls.")
	}
}
