package install

import (
	"cmp"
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

func (d *draft) trust(e hostconf.Entry) (err error) {
	for _, state := range hostconf.TrustPaths(d.at, e) {
		err = cmp.Or(err, d.consent.Set(state.Join("trusted_hash"), hostconf.TrustHash(e)))
		if d.consent.Get(state.Join("enabled")...) == false {
			err = cmp.Or(err, d.consent.Delete(state.Join("enabled")))
		}
	}
	return err
}

// revoke takes back the consent to the entries that are gone from a file. Of the others, kept is
// how they stood before, and now how they stand.
func (d *draft) revoke(gone, kept, now []hostconf.Entry) error {
	switch {
	case d.consent == nil || len(gone) == 0:
		return nil
	case d.host == hostconf.Codex:
		return d.revokeTrust(gone, kept, now)
	}
	approvals := edit.Path{"approvals"}
	for _, e := range gone {
		i := hostconf.Approval(d.consent, e)
		if i < 0 || slices.ContainsFunc(kept, func(k hostconf.Entry) bool { return hostconf.Approval(d.consent, k) == i }) {
			continue
		}
		if err := d.consent.Delete(approvals.Join(i)); err != nil {
			return err
		}
	}
	return d.consent.Prune(approvals, d.keep[d.consent.Path]...)
}

func (d *draft) revokeTrust(gone, kept, now []hostconf.Entry) (err error) {
	for _, e := range gone {
		for _, state := range hostconf.TrustPaths(d.at, e) {
			err = cmp.Or(err, d.consent.Delete(state))
		}
	}
	for i, e := range kept {
		for j, from := range hostconf.TrustPaths(d.at, e) {
			err = cmp.Or(err, d.moveTrust(from, hostconf.TrustPaths(d.at, now[i])[j]))
		}
	}
	return cmp.Or(err, d.consent.Prune(edit.Path{"hooks", "state"}, d.keep[d.consent.Path]...))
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
