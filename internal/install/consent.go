package install

import (
	"maps"
	"slices"

	"github.com/belay-hooks/belay/internal/edit"
	"github.com/belay-hooks/belay/internal/hostconf"
)

// consentFile is where the host notes which hooks may run. It is empty if any entry runs.
func (t target) consentFile() string {
	switch {
	case t.host == hostconf.Hermes:
		return hostconf.ConsentFile(t.at)
	case t.host == hostconf.Codex && t.scope != hostconf.Managed:
		return t.host.Files(t.at, hostconf.User)[0]
	}
	return ""
}

// grant lets Belay's entries run, and nobody else's. It counts those that could not before.
func (d *draft) grant() (granted int, err error) {
	if d.consent == nil {
		return 0, nil
	}
	for _, e := range slices.DeleteFunc(d.entries(), func(e hostconf.Entry) bool { return !isOurs(e) }) {
		before := d.consent.Bytes()
		if d.host == hostconf.Codex {
			err = d.trust(e)
		} else if hostconf.Approval(d.consent, e) < 0 {
			err = d.consent.Append(edit.Path{"approvals"}, edit.Table{}.With("event", e.Event).With("command", e.Command()))
		}
		if err != nil {
			return 0, inFile(d.consent, err)
		}
		if !slices.Equal(before, d.consent.Bytes()) {
			granted++
		}
	}
	return granted, nil
}

func (d *draft) trust(e hostconf.Entry) error {
	state := hostconf.TrustPath(d.at, e)
	if err := d.consent.Set(state.Join("trusted_hash"), hostconf.TrustHash(e)); err != nil {
		return err
	}
	if d.consent.Get(state.Join("enabled")...) == false {
		return d.consent.Delete(state.Join("enabled"))
	}
	return nil
}

// revoke takes back the consent to the entries that are gone from a file. Of the others, kept is
// how they stood before, and now how they stand.
func (d *draft) revoke(gone, kept, now []hostconf.Entry) error {
	if d.consent == nil || len(gone) == 0 {
		return nil
	}
	list := edit.Path{"approvals"}
	for _, e := range gone {
		var path edit.Path
		if d.host == hostconf.Codex {
			list, path = edit.Path{"hooks", "state"}, hostconf.TrustPath(d.at, e)
		} else if i := hostconf.Approval(d.consent, e); i >= 0 && !slices.ContainsFunc(kept, func(k hostconf.Entry) bool {
			return k.Event == e.Event && k.Command() == e.Command()
		}) {
			path = list.Join(i)
		} else {
			continue
		}
		if err := d.consent.Delete(path); err != nil {
			return err
		}
	}
	for i := 0; d.host == hostconf.Codex && i < len(kept); i++ {
		if err := d.moveTrust(hostconf.TrustPath(d.at, kept[i]), hostconf.TrustPath(d.at, now[i])); err != nil {
			return err
		}
	}
	return d.consent.Prune(list, d.keep[d.consent.Path]...)
}

// moveTrust follows an entry to its new position, trusted or not as it was.
func (d *draft) moveTrust(from, to edit.Path) error {
	if slices.Equal(from, to) {
		return nil
	}
	state, _ := d.consent.Get(from...).(map[string]any)
	for _, stale := range []edit.Path{from, to} {
		if err := d.consent.Delete(stale); err != nil {
			return err
		}
	}
	for _, key := range slices.Sorted(maps.Keys(state)) {
		if err := d.consent.Set(to.Join(key), state[key]); err != nil {
			return err
		}
	}
	return nil
}
