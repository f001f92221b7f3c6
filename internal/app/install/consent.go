package install

import (
	"cmp"
	"maps"
	"slices"

	"github.com/belay-hooks/belay/internal/host/edit"
	"github.com/belay-hooks/belay/internal/host/setup"
)

// consentFile is where the host notes which hooks may run. It is empty if any entry runs.
func (t target) consentFile() string {
	switch {
	case t.host == setup.Hermes:
		return setup.ConsentFile(t.at)
	case t.host == setup.Codex && t.scope != setup.Managed:
		return t.host.Files(t.at, setup.User)[0]
	}
	return ""
}

// grant lets Belay's entries run, and nobody else's. It counts those that could not before.
func (d *draft) grant() (granted int, err error) {
	if d.consent == nil {
		return 0, nil
	}
	for _, e := range slices.DeleteFunc(d.entries(), func(e setup.Entry) bool { return !isOurs(e) }) {
		before := d.consent.Bytes()
		if d.host == setup.Codex {
			err = d.trust(e)
		} else if setup.Approval(d.consent, e) < 0 {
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

func (d *draft) trust(e setup.Entry) (err error) {
	for _, state := range setup.TrustPaths(d.at, e) {
		err = cmp.Or(err, d.consent.Set(state.Join("trusted_hash"), setup.TrustHash(e)))
		if d.consent.Get(state.Join("enabled")...) == false {
			err = cmp.Or(err, d.consent.Delete(state.Join("enabled")))
		}
	}
	return err
}

// revoke takes back the consent to the entries that are gone from a file. Of the others, kept is
// how they stood before, and now how they stand.
func (d *draft) revoke(gone, kept, now []setup.Entry) error {
	switch {
	case d.consent == nil || len(gone) == 0:
		return nil
	case d.host == setup.Codex:
		return d.revokeTrust(gone, kept, now)
	}
	approvals := edit.Path{"approvals"}
	for _, e := range gone {
		i := setup.Approval(d.consent, e)
		if i < 0 || slices.ContainsFunc(kept, func(k setup.Entry) bool { return setup.Approval(d.consent, k) == i }) {
			continue
		}
		if err := d.consent.Delete(approvals.Join(i)); err != nil {
			return err
		}
	}
	return d.consent.Prune(approvals, d.keep[d.consent.Path]...)
}

func (d *draft) revokeTrust(gone, kept, now []setup.Entry) (err error) {
	for _, e := range gone {
		for _, state := range setup.TrustPaths(d.at, e) {
			err = cmp.Or(err, d.consent.Delete(state))
		}
	}
	for i, e := range kept {
		for j, from := range setup.TrustPaths(d.at, e) {
			err = cmp.Or(err, d.moveTrust(from, setup.TrustPaths(d.at, now[i])[j]))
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
