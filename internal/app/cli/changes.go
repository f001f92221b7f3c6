package cli

import (
	"slices"
	"time"

	"github.com/belay-hooks/belay/internal/state/checkpoint"
)

type changesCmd struct {
	All   bool `short:"a" help:"List the calls of every project."`
	Limit int  `short:"n" default:"-1" placeholder:"N" help:"Show the latest N calls; 0 shows all. By default 30, and all as JSON."`
}

// callView is a call with the files that it changed.
type callView struct {
	ID       string     `json:"id"`
	Time     time.Time  `json:"time"`
	Project  string     `json:"project"`
	Call     string     `json:"call"`
	Host     string     `json:"host,omitempty"`
	Session  string     `json:"session,omitempty"`
	Open     bool       `json:"open,omitempty"`     // no result came, so it runs up to the next checkpoint
	Restores string     `json:"restores,omitempty"` // for an undo or a rewind, the id that it was given
	Files    []fileView `json:"files"`
}

type fileView struct {
	Path    string          `json:"path"`   // from the project's top, or absolute outside it
	Change  string          `json:"change"` // "added", "deleted", "modified" or "mode"
	Lost    checkpoint.Fate `json:"lost,omitempty"`
	Unsaved string          `json:"unsaved,omitempty"` // why its earlier content is in no checkpoint
}

// shown leaves out the folders, unless nothing else changed.
func shown(deltas []checkpoint.Delta) []checkpoint.Delta {
	rest := slices.DeleteFunc(slices.Clone(deltas), func(d checkpoint.Delta) bool {
		isFolder := func(e checkpoint.Entry) bool {
			return e.Kind == checkpoint.Absent || e.Kind == checkpoint.Folder && e.Skip == checkpoint.Saved
		}
		return isFolder(d.From) && isFolder(d.To)
	})
	if len(rest) == 0 {
		return deltas
	}
	return rest
}

func callViewOf(s seen) callView {
	view := callView{
		ID: s.ID, Time: s.Time, Project: s.Root, Call: s.Call, Host: s.Host, Session: s.Session,
		Open: s.Ended.IsZero() && s.Restores == "", Restores: s.Restores, Files: []fileView{},
	}
	fates := map[string]checkpoint.Fate{}
	for _, l := range s.Details.Lost {
		fates[string(l.Path)] = l.Fate
	}
	for _, d := range shown(s.Deltas) {
		f := fileView{Path: inProject(s.Root, d.Path()), Change: "modified", Lost: fates[d.Path()]}
		switch {
		case d.From.Kind == checkpoint.Absent:
			f.Change = "added"
		case d.To.Kind == checkpoint.Absent:
			f.Change = "deleted"
		case d.From.Kind == d.To.Kind && d.From.Hash == d.To.Hash && d.From.Mode != d.To.Mode:
			f.Change = "mode"
		}
		if d.From.Skip != checkpoint.Saved {
			f.Unsaved = d.From.Skip.String()
		}
		view.Files = append(view.Files, f)
	}
	return view
}

func (c changesCmd) Run(a *app) error {
	p, err := a.past()
	if err != nil {
		return err
	}
	var changes []*checkpoint.Change
	var damage []checkpoint.Damage
	if c.All {
		changes, damage = p.store.List(everywhere)
	} else if changes, damage, err = changesHere(p.settings); err != nil {
		return err
	}
	if c.Limit < 0 && !a.JSON {
		c.Limit = 30
	}
	views := []callView{}
	worth := func(s seen) bool { return len(s.Deltas) > 0 && (c.All || p.concerns(s.Change, s.Details)) }
	for _, s := range p.lookInto(a, changes, max(c.Limit, 0), worth) {
		views = append(views, callViewOf(s))
	}
	for _, d := range damage {
		a.remark("%v", d)
	}
	switch {
	case a.JSON:
		return a.printJSON(views)
	case len(views) == 0 && !p.settings.Checkpoints.Enabled:
		a.say("No changes are recorded: checkpoint.enabled is false.")
	case len(views) == 0:
		a.say("No call has changed a file here. A home folder gets no checkpoints; `belay changes --all` lists every project.")
	}
	for _, v := range views {
		v.print(a, c.All)
	}
	return nil
}

func (v callView) print(a *app, withProject bool) {
	if withProject {
		a.say("%s  %s  %s  %s", bold(v.ID), dim(clock(v.Time)), v.Project, brief(v.Call))
	} else {
		a.say("%s  %s  %s", bold(v.ID), dim(clock(v.Time)), brief(v.Call))
	}
	// Losses come first, as a long list is cut.
	slices.SortStableFunc(v.Files, func(a, b fileView) int { return min(len(b.Lost), 1) - min(len(a.Lost), 1) })
	const most = 10
	var rows []row
	for _, f := range v.Files[:min(len(v.Files), most)] {
		r := row{f.Change, f.Path}
		if f.Lost != "" {
			r = row{string(f.Lost), f.Path, styled{"31", "lost"}}
		}
		if f.Unsaved != "" {
			r = append(r, dim("not saved: "+f.Unsaved))
		}
		rows = append(rows, r)
	}
	if a.table("  ", rows); len(v.Files) > most {
		a.say("  and %s more", len(v.Files)-most)
	}
}
