package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/base/paths"
	"github.com/belay-hooks/belay/internal/state/checkpoint"
)

type undoCmd struct {
	ID     string   `arg:"" optional:"" help:"The call to take back, or a file to bring back; by default this project's latest loss."`
	Paths  []string `arg:"" optional:"" help:"Take back only what the call did to these files and folders."`
	List   bool     `short:"l" help:"List this project's snapshots."`
	All    bool     `short:"a" help:"List the snapshots of every project."`
	DryRun bool     `short:"n" help:"Show what would change, and change nothing."`
}

func (c undoCmd) Run(a *app) error {
	start := time.Now()
	p, err := a.past()
	if err != nil {
		return err
	}
	defer p.Close()
	if c.List || c.All {
		return c.list(a, p)
	}
	change, only, err := c.meant(p, start)
	if err != nil {
		return err
	}
	details, err := p.Details(change)
	if err != nil {
		return fmt.Errorf("nothing was restored: %w", err)
	}
	for _, path := range only {
		if !slices.ContainsFunc(details.Deltas, func(d checkpoint.Delta) bool { return paths.Within(d.Path(), path) }) {
			return fmt.Errorf("nothing was restored: %s did not change %s; `belay diff %[1]s` shows what it did", change.ID, path)
		}
	}
	plan, err := p.PlanUndo(change, details, only)
	if err != nil {
		return fmt.Errorf("nothing was restored: %w", err)
	}
	return p.restore(a, seen{change, details}, plan, c.DryRun)
}

// meant gives the change that the arguments mean, and the paths that they narrow it to.
func (c undoCmd) meant(p *past, start time.Time) (*checkpoint.Change, []string, error) {
	if c.ID == "" {
		change, err := p.latestLoss(start)
		return change, nil, err
	}
	byID, idErr := p.byID(c.ID)
	if idErr == nil && byID.ID == c.ID {
		return byID, absolutes(c.Paths), nil
	}
	// A name such as "db" may also be the start of an id.
	only := absolutes(append([]string{c.ID}, c.Paths...))
	if change := p.latestAt(only); change != nil {
		return change, only, nil
	}
	if strings.Trim(c.ID, "0123456789abcdef") != "" {
		idErr = fmt.Errorf("there is no snapshot %q, and no saved call changed a file of that name; `belay changes` lists them", c.ID)
	}
	return byID, absolutes(c.Paths), idErr
}

func absolutes(names []string) (all []string) {
	for _, name := range names {
		path, _ := filepath.Abs(name) // with no working folder it matches nothing
		all = append(all, filepath.Join(files.Resolve(filepath.Dir(path)), filepath.Base(path)))
	}
	return all
}

// latestLoss gives the last change that lost work, or the last restore if that came later. It does not pass over damage.
func (p *past) latestLoss(start time.Time) (*checkpoint.Change, error) {
	changes, damage, err := changesHere(p.settings)
	if err != nil {
		return nil, err
	}
	var found *checkpoint.Change
	for _, c := range changes {
		// Of two undos at once, the second must not take back the first.
		if !c.MayHaveLost() || c.Restores != "" && c.Ended.After(start) {
			continue
		}
		d, err := p.Details(c)
		if err != nil {
			return nil, fmt.Errorf("nothing was restored: %s: %w; name an older call from `belay changes`", c.ID, err)
		}
		if !p.concerns(c, d) {
			continue
		}
		// A ref that was not dropped after all only earns a printed command, so it gives way to lost files.
		if len(d.Lost) > 0 || found == nil && (len(c.Refs) > 0 || c.Restores != "" || c.Released()) {
			found = c
		}
		if len(d.Lost)+len(d.Gone) > 0 || c.Restores != "" || c.Released() {
			break
		}
	}
	for _, d := range damage {
		if found == nil || d.Since.After(found.Time) {
			return nil, fmt.Errorf("nothing was restored: %w, and it may be the latest loss; name a call from `belay changes`", d)
		}
	}
	if found == nil {
		return nil, errors.New("this project has no snapshot of lost work; " +
			"`belay changes` lists what calls changed, and `belay undo --all` every project")
	}
	return found, nil
}

// latestAt gives the last call that lost work at these paths, or else the last that changed them.
// A path that is missing may also have gone between two calls.
func (p *past) latestAt(only []string) (found *checkpoint.Change) {
	changes, _ := p.store.List(func(root string) bool {
		_, project, _ := here(p.settings)
		return paths.Within(only[0], root) || paths.Within(project, root)
	})
	within := func(path string) bool {
		return slices.ContainsFunc(only, func(dir string) bool { return paths.Within(path, dir) })
	}
	deletes := func(d checkpoint.Delta) bool { return d.To.Kind == checkpoint.Absent && within(d.Path()) }
	_, statErr := os.Lstat(only[0])
	following := map[string]*checkpoint.Change{} // by workspace
	for _, c := range changes {
		if c.Restores != "" {
			continue
		}
		if files.Missing(statErr) && found == nil && c.HasCheckpoint() {
			if gap := p.Aftermath(c, following[c.Root]); gap != nil {
				if d, _ := p.Details(gap); slices.ContainsFunc(d.Deltas, deletes) {
					return gap
				}
			}
			following[c.Root] = c
		}
		if found != nil && !c.MayHaveLost() {
			continue
		}
		d, _ := p.Details(c) // what cannot be read changed nothing
		if slices.ContainsFunc(d.Lost, func(l checkpoint.Loss) bool { return within(string(l.Path)) }) {
			return c
		}
		if found == nil && slices.ContainsFunc(d.Deltas, func(d checkpoint.Delta) bool { return within(d.Path()) }) {
			found = c
		}
	}
	return found
}

func (c undoCmd) list(a *app, p *past) error {
	changes, damage := p.store.List(everywhere)
	if !c.All && c.ID == "" {
		var err error
		if changes, damage, err = changesHere(p.settings); err != nil {
			return err
		}
	}
	changes = slices.DeleteFunc(changes, func(change *checkpoint.Change) bool { return !strings.HasPrefix(change.ID, c.ID) })
	worth := func(s seen) bool {
		return len(viewOf(s).Files)+len(s.Refs) > 0 && (c.All || c.ID != "" || p.concerns(s.Change, s.Details))
	}
	views, rows := []snapshotView{}, []row{heading("ID", "TIME", "PROJECT", "SAVED", "BEFORE")}
	for _, s := range p.lookInto(a, changes, 0, worth) {
		v := viewOf(s)
		views, rows = append(views, v), append(rows, row{v.ID, clock(v.Time), v.Project, v.holds(), brief(v.Before)})
	}
	for _, d := range damage {
		a.remark("%v", d)
	}
	for i := range rows {
		if !c.All {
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
