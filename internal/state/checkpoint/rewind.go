package checkpoint

import "errors"

// PlanRewind plans to return the workspace to how it was before a change. It removes only what
// that checkpoint knows not to have been there.
func (v *Viewer) PlanRewind(c *Change) (*Plan, error) {
	if !c.Before.isSet() {
		return nil, errors.New("only the files that this call named were saved, and not the workspace; `belay undo " + c.ID + "` restores those")
	}
	if err := v.turnTo(c); err != nil {
		return nil, err
	}
	now, err := v.present()
	if err != nil {
		return nil, err
	}
	wanted, err := v.w.wantedBefore(c, now)
	if err != nil {
		return nil, err
	}
	p := v.newPlanner(c, "rewind")
	for _, want := range wanted {
		if want.Skip != Saved {
			p.unsaved(want)
		} else if have, ok := p.have(want.Path); ok && have != want {
			p.step(have, want)
		}
	}
	return p.finish(), nil
}

// unsaved says what became of a path that the checkpoint skipped, and leaves it alone.
func (p *planner) unsaved(then Entry) {
	st, _ := look(then.Path) // nothing there is a change too
	switch {
	case !then.Skip.missed():
		if st.kind == Absent {
			p.step(Entry{}, then)
		}
	case st.entry(then.Path).skipped(then.Skip, st.stamp) == then:
		p.Left = append(p.Left, Note{then.Path, "not in the checkpoint (" + then.Skip.String() + "), and left as it is"})
	default:
		p.fail(then.Path, "it has changed since, and was not saved: "+then.Skip.String())
	}
}

// wantedBefore lists the entries of a change's first checkpoint that the present may differ from, and those that it skipped.
func (w *workspace) wantedBefore(c *Change, now Hash) ([]Entry, error) {
	deltas, err := w.between(c.Before, now)
	all, listErr := w.pack.readList(c.Before)
	extra, extraErr := w.pack.readList(c.Extra)
	if err = errors.Join(err, listErr, extraErr); err != nil {
		return nil, err
	}
	wanted := map[string]Entry{}
	for _, d := range deltas { // what the present leaves out may still have changed, which only a look tells
		if d.From.Kind != Absent && !w.inHistory(d.Path()) {
			wanted[d.Path()] = d.From
		}
	}
	for _, d := range w.visible(deltas) {
		wanted[d.Path()] = d.From
	}
	for _, e := range all {
		if e.Skip.missed() && !w.inHistory(w.absolute(e.Path)) {
			e.Path = w.absolute(e.Path)
			wanted[e.Path] = e
		}
	}
	for _, e := range extra {
		if _, inside := w.relative(e.Path); inside && e.Skip == Saved && !w.inHistory(e.Path) {
			wanted[e.Path] = e
		}
	}
	return sortedEntries(wanted), nil
}
