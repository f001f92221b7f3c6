package install

import (
	"reflect"
	"slices"

	"github.com/belay-hooks/belay/internal/host/edit"
	"github.com/belay-hooks/belay/internal/host/setup"
)

// target is one host's settings in one scope.
type target struct {
	host  *setup.Host
	scope setup.Scope
	at    setup.Machine
}

func (t target) files() []string { return t.host.Files(t.at, t.scope) }

func (t target) sameFile(other target) bool { return t.files()[0] == other.files()[0] }

// draft is a target's files in memory, to be written together or not at all.
type draft struct {
	target
	hooks   []*setup.File // new entries go into the first
	consent *setup.File   // where the host notes which hooks may run, if it does; may be one of hooks
	keep    map[string][]edit.Path
}

func (t target) open() (*draft, error) {
	d := &draft{target: t}
	for i, path := range t.files() {
		f, err := t.host.Open(path)
		if err == nil {
			d.hooks = append(d.hooks, f)
		} else if i == 0 { // the others are only looked through, and the probe reports a broken one
			return nil, err
		}
	}
	path := t.consentFile()
	if path == d.hooks[0].Path {
		d.consent = d.hooks[0]
	} else if path != "" {
		f, err := t.host.Open(path)
		if err != nil {
			return nil, err
		}
		d.consent = f
	}
	return d, nil
}

// all lists the files, the one with the consent first: no entry is then ever on disk without it.
func (d *draft) all() []*setup.File {
	if d.consent == nil || d.consent == d.hooks[0] {
		return d.hooks
	}
	return append([]*setup.File{d.consent}, d.hooks...)
}

// clone gives a draft whose edits do not show in d.
func (d *draft) clone() *draft {
	twin := &draft{target: d.target, keep: d.keep}
	for _, f := range d.all() {
		file := f.Clone()
		if f == d.consent {
			twin.consent = file
		}
		if slices.Contains(d.hooks, f) {
			twin.hooks = append(twin.hooks, file)
		}
	}
	return twin
}

func (d *draft) entries() (entries []setup.Entry) {
	for _, f := range d.hooks {
		entries = append(entries, d.host.Entries(f)...)
	}
	return entries
}

func isOurs(e setup.Entry) bool { return e.Program() != "" }

func sameEntry(a, b setup.Entry) bool {
	return a.Event == b.Event && reflect.DeepEqual(a.Matcher, b.Matcher) && reflect.DeepEqual(a.Fields, b.Fields)
}

// remove deletes the entries that drop picks, which it asks about each once and in order.
func (d *draft) remove(drop func(setup.Entry) bool) (removed int, err error) {
	for _, f := range d.hooks {
		var gone, kept []setup.Entry
		for _, e := range d.host.Entries(f) {
			if drop(e) {
				gone = append(gone, e)
			} else {
				kept = append(kept, e)
			}
		}
		for _, e := range slices.Backward(gone) {
			if err := e.Remove(f, d.keep[f.Path]); err != nil {
				return 0, inFile(f, err)
			}
		}
		if err := d.revoke(gone, kept, d.host.Entries(f)); err != nil {
			return 0, inFile(d.consent, err)
		}
		removed += len(gone)
	}
	return removed, nil
}

// wire makes hooks the only entries of Belay's. One that is already right stays where it is, and
// so stays trusted. It also removes the entries that replaced picks.
func (d *draft) wire(spelling *setup.Host, hooks []hook, replaced func(setup.Entry) bool) error {
	wanted := make([]setup.Entry, len(hooks))
	for i, h := range hooks {
		blank, _ := edit.Parse(d.host.Format, nil)
		sample := &setup.File{Doc: blank}
		if err := spelling.Add(sample, h.event, h.argv, h.timeout); err != nil {
			return err
		}
		wanted[i] = d.host.Entries(sample)[0]
	}
	present := make([]bool, len(hooks))
	_, err := d.remove(func(e setup.Entry) bool {
		i := slices.IndexFunc(wanted, func(w setup.Entry) bool { return sameEntry(w, e) })
		// A backstop must stay behind the entry before it, so it moves if that one is written anew.
		if i < 0 || present[i] || hooks[i].backstop && !present[i-1] {
			return isOurs(e) || replaced(e)
		}
		present[i] = true
		return false
	})
	for _, field := range d.host.Header {
		if f := d.hooks[0]; err == nil && !f.Has(field.Key) {
			err = inFile(f, f.Set(edit.Path{field.Key}, field.Value))
		}
	}
	for i, h := range hooks {
		if err == nil && !present[i] {
			err = inFile(d.hooks[0], spelling.Add(d.hooks[0], h.event, h.argv, h.timeout))
		}
	}
	return err
}

// pin keeps hooks switched on for every user, unless the administrator has said either way.
func (d *draft) pin() (bool, error) {
	f := d.hooks[0]
	if d.scope != setup.Managed || d.host.Pin == nil || f.Get(d.host.Pin...) != nil {
		return false, nil
	}
	return true, inFile(f, f.Set(d.host.Pin, true))
}

// unwire takes out all that Belay put in, and counts the entries.
func (d *draft) unwire(r *receipt) (int, error) {
	d.keep = r.empties()
	removed, err := d.remove(isOurs)
	if f, pin := d.hooks[0], d.host.Pin; err == nil && removed > 0 && r.Pinned && f.Get(pin...) == true {
		if err = f.Delete(pin); err == nil {
			err = f.Prune(pin[:len(pin)-1], d.keep[f.Path]...)
		}
		err = inFile(f, err)
	}
	return removed, err
}
