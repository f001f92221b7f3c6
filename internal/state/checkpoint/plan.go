package checkpoint

import (
	"crypto/sha256"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/base/paths"
)

// Step is one change that a restore makes, from what lies at a path to what should.
type Step struct {
	Delta
	Merged bool // the new content also has the work that came later
}

// Note is something to say about a path.
type Note struct {
	Path string `json:"path"`
	Text string `json:"reason"`
}

// Plan is what a restore would do.
type Plan struct {
	Steps []Step
	// Failed is what it cannot put back, which makes it partial. Left is what it leaves alone on purpose.
	Failed, Left []Note

	of   *Change
	call string
}

// planner makes a plan, each folder ahead of what it holds.
type planner struct {
	*Viewer
	Plan
	links   files.Resolver
	remade  pathMap[bool] // folders that will take the place of a file or link
	blocked pathMap[bool]
}

func (v *Viewer) newPlanner(c *Change, verb string) *planner {
	v.w.room().Add(unlimited)
	return &planner{Viewer: v, Plan: Plan{of: c, call: "belay " + verb + " " + c.ID}, remade: pathMap[bool]{}, blocked: pathMap[bool]{}}
}

// PlanUndo plans to take back one change, or only its part at and below some paths. Later work stays.
func (v *Viewer) PlanUndo(c *Change, d Details, only []string) (*Plan, error) {
	err := v.turnTo(c)
	if err == nil {
		err = v.w.mend(v.ctx)
	}
	if err != nil {
		return nil, err
	}
	p := v.newPlanner(c, "undo")
	for _, delta := range d.Deltas {
		if len(only) > 0 && !Touches(delta, only) {
			continue
		}
		if have, ok := p.have(delta.Path()); ok {
			p.undo(delta, have)
		}
	}
	return p.finish(), nil
}

// Touches reports whether a delta lies at or below one of the paths, or is a folder that one needs back.
func Touches(d Delta, some []string) bool {
	return slices.ContainsFunc(some, func(path string) bool {
		return paths.Within(d.Path(), path) || d.From.Kind == Folder && d.To.Kind != Folder && paths.Within(path, d.Path())
	})
}

// have saves and describes what lies at a path. It reports false if the way there is barred.
func (p *planner) have(path string) (Entry, bool) {
	dir := filepath.Dir(path)
	switch {
	case p.blocked.covers(dir):
		return Entry{}, false
	case p.remade.covers(dir):
		return Entry{Path: path}, true
	case !paths.Equal(p.links.Resolve(dir), dir):
		p.fail(path, dir+" now leads to "+p.links.Resolve(dir)+": move that link away first")
		return Entry{}, false
	}
	return p.current(path), true
}

func (p *planner) fail(path, why string) { p.Failed = append(p.Failed, Note{path, why}) }

// isStill reports whether have is what a checkpoint saw, if only from outside.
func isStill(have, seen Entry) bool {
	if seen.Skip == Saved && have.Skip == Saved || have.Kind != seen.Kind {
		return have == seen
	}
	st, err := look(have.Path)
	return err == nil && seen.Skip != Saved && st.entry(seen.Path).skipped(seen.Skip, st.stamp) == seen
}

func sameContent(a, b Entry) bool {
	return a.Kind == b.Kind && a.Skip == Saved && b.Skip == Saved && a.Hash == b.Hash
}

func (p *planner) undo(d Delta, have Entry) {
	want := d.From
	if want.Kind == d.To.Kind && have.Kind == want.Kind && have.Mode != d.To.Mode {
		want.Mode = have.Mode // a later change of mode stays
	}
	switch {
	case isStill(have, want), sameContent(have, want) && d.To.Kind != want.Kind:
	case isStill(have, d.To), sameContent(have, d.To) && want.Kind != Absent, have.Kind == Absent && want.Kind == Folder:
		p.step(have, want)
	case have.Skip != Saved && have.Kind != Folder:
		p.step(have, want) // which says why it cannot
	case want.Kind == Absent:
		p.fail(d.Path(), "kept: the call made it, but it has changed since")
	case sameContent(want, d.To) && have.Kind == want.Kind: // the call changed only the mode
		if now := have; have.Mode != want.Mode {
			now.Mode = want.Mode
			p.step(have, now)
		}
	case want.Kind == Folder:
		p.blocked[d.Path()] = true
		p.fail(d.Path(), "a file has taken this folder's place since: move it away first")
	case !want.hasContent():
		p.step(have, want)
	case !p.merged(d, have, want):
		p.setAside(want)
	}
}

func (p *planner) merged(d Delta, have, want Entry) bool {
	var texts [3][]byte
	for i, e := range [...]Entry{d.To, have, want} {
		var err error
		if e.Kind != File || e.Skip != Saved || e.Size > maxCompared {
			return false
		} else if texts[i], err = p.Content(e); err != nil {
			return false
		}
	}
	text, ok := merge(texts[0], texts[1], texts[2])
	if want.Hash, want.Size = sha256.Sum256(text), int64(len(text)); ok && want != have {
		p.w.pack.put(want.Hash, text)
		p.Steps = append(p.Steps, Step{Delta{have, want}, true})
	}
	return ok
}

// setAside puts the earlier version of a file beside the later one, where the two do not merge.
func (p *planner) setAside(want Entry) {
	path := want.Path
	want.Path += ".before-" + p.of.ID
	failed := len(p.Failed)
	if have := p.current(want.Path); have.Kind == Absent {
		p.step(have, want)
	} else if !sameContent(have, want) {
		p.fail(path, "kept: it has changed since, and "+filepath.Base(want.Path)+" is taken")
	}
	if len(p.Failed) == failed {
		p.fail(path, "conflict: it has changed since, and is kept; the earlier version goes beside it as "+filepath.Base(want.Path))
	}
}

// step adds a step if it can be taken.
func (p *planner) step(have, want Entry) {
	path := want.Path
	switch {
	case want.Skip == History:
		p.Left = append(p.Left, Note{path, "not restored: a checkpoint holds the files of the workspace, and not its history"})
	case want.Skip == Rebuildable:
	case want.Skip != Saved:
		p.fail(path, "it was not saved: "+want.Skip.String())
	case have.Kind == Special:
		p.blocked[path] = true
		p.fail(path, "a socket, a pipe or something unreadable lies there now")
	case have.Skip != Saved:
		p.fail(path, "kept, since what lies there now cannot be saved first: "+have.Skip.String())
	case want.hasContent() && p.w.copyTo(p.ctx, io.Discard, want.Hash) != nil:
		p.fail(path, errDamaged.Error())
	default:
		if want.Kind == Folder && have.Kind != Folder {
			p.remade[path] = true
		}
		p.Steps = append(p.Steps, Step{Delta: Delta{have, want}})
	}
}

// finish ends the planning. It keeps each folder in which something stays.
func (p *planner) finish() *Plan {
	p.w.room().Add(-unlimited)
	slices.SortFunc(p.Steps, func(a, b Step) int { return byPath(a.Delta, b.Delta) })
	going := map[string]bool{}
	for i, s := range slices.Backward(p.Steps) {
		if s.From.Kind != Folder || s.To.Kind == Folder || isEmptied(s.Path(), going) {
			going[s.Path()] = s.To.Kind == Absent
			continue
		}
		if s.To.Kind == Absent {
			p.Left = append(p.Left, Note{s.Path(), "kept for the other files in it"})
		} else {
			p.fail(s.Path(), "a folder with other files lies there now: move it away first")
		}
		p.Steps[i].To = s.From
	}
	p.Steps = slices.DeleteFunc(p.Steps, func(s Step) bool { return s.From == s.To })
	return &p.Plan
}

func isEmptied(dir string, going map[string]bool) bool {
	inside, err := os.ReadDir(dir)
	return err == nil && !slices.ContainsFunc(inside, func(e os.DirEntry) bool { return !going[filepath.Join(dir, e.Name())] })
}
