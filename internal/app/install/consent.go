package install

import (
	"slices"

	"github.com/belay-hooks/belay/internal/host/setup"
)

// consentFile is where the host notes which hooks may run. It is empty if any entry runs.
func (t target) consentFile() string {
	if t.host.Consent == nil {
		return ""
	}
	return t.host.Consent.File(t.at, t.scope)
}

// grant lets Belay's entries run, and nobody else's. It counts those that could not before.
func (d *draft) grant() (granted int, err error) {
	if d.consent == nil {
		return 0, nil
	}
	for _, e := range slices.DeleteFunc(d.entries(), func(e setup.Entry) bool { return !isOurs(e) }) {
		before := d.consent.Bytes()
		if err := d.host.Consent.Grant(d.at, d.consent, e); err != nil {
			return 0, inFile(d.consent, err)
		}
		if !slices.Equal(before, d.consent.Bytes()) {
			granted++
		}
	}
	return granted, nil
}

// revoke takes back the consent to the entries that are gone from a file. Of the others, kept is
// how they stood before, and now how they stand.
func (d *draft) revoke(gone, kept, now []setup.Entry) error {
	if d.consent == nil || len(gone) == 0 {
		return nil
	}
	return d.host.Consent.Revoke(d.at, d.consent, setup.Removal{Gone: gone, Kept: kept, Now: now, Empty: d.keep[d.consent.Path]})
}
