package checkpoint

import (
	"slices"
	"time"
)

// opening finds a change as it began, and those that have ended since.
func (w *workspace) opening(id string) (c *Change, parallel []*Change) {
	seen := map[string]bool{}
	for line := range recent(w.dir) {
		switch {
		case line.ID == id:
			// The line of a change that ended earlier may have been amended since.
			return line, slices.DeleteFunc(parallel, func(c *Change) bool { return c.Restores == "" && c.Ended.Before(line.Time) })
		case !seen[line.ID] && (!line.Ended.IsZero() || line.Restores != ""):
			parallel, seen[line.ID] = append(parallel, line), true
		}
	}
	return nil, nil
}

// othersAreRunning reports whether a call that began about when c did, or since, has yet to end.
func (w *workspace) othersAreRunning(c *Change) bool {
	ended := map[string]bool{c.ID: true}
	for line := range recent(w.dir) {
		switch {
		case !line.Ended.IsZero() || line.Restores != "":
			ended[line.ID] = true
		case line.Time.Before(c.Time.Add(-time.Second)):
			return false
		case !ended[line.ID] && !line.Held:
			return true
		}
	}
	return false
}

// share divides the paths that both c and a change which ended meanwhile saw change. A path goes to
// the one that claims it, and else to the one that ended first. A loss that either may have caused
// stays with both, so that each can bring it back. It gives the changes that gave up a path.
func (w *workspace) share(c *Change, deltas []Delta, parallel []*Change) (amended []*Change) {
	if len(parallel) == 0 || len(deltas) == 0 {
		return nil
	}
	mine, myClaims, myLosses := map[string]Entry{}, c.claimed(), pathsOf(c.Lost)
	for _, d := range deltas {
		mine[d.Path()] = d.To
	}
	for _, other := range parallel {
		theirs, _ := w.deltas(other) // what cannot be read accounts for nothing
		theirClaims, theirLosses, had := other.claimed(), pathsOf(other.Lost), len(other.Others)
		for _, d := range theirs {
			path := d.Path()
			switch byMe, byThem := myClaims.covers(path), theirClaims.covers(path); {
			case mine[path] != d.To:
			case other.Restores != "", !byMe && (byThem || !myLosses[path]):
				c.Others = append(c.Others, Name(path))
			case byMe && !byThem && !theirLosses[path]: // a loss stays with the undo that was offered for it
				other.Others = append(other.Others, Name(path))
			}
		}
		if len(other.Others) > had {
			amended = append(amended, other)
		}
	}
	others := setOf(c.Others)
	c.Lost = slices.DeleteFunc(c.Lost, func(l Loss) bool { return others[string(l.Path)] })
	return amended
}

// toldOf gives the losses of which a session has heard from these changes.
func toldOf(session string, changes []*Change) map[string]bool {
	var told []Loss
	for _, c := range changes {
		if c.Session == session {
			told = append(told, c.Lost...)
		}
	}
	return pathsOf(told)
}

func pathsOf(losses []Loss) map[string]bool {
	paths := map[string]bool{}
	for _, l := range losses {
		paths[string(l.Path)] = true
	}
	return paths
}
