package cli

import (
	"path/filepath"
	"strings"

	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/base/places"
	"github.com/belay-hooks/belay/internal/state/config"
	"github.com/belay-hooks/belay/internal/state/journal"
)

// scope is the flags that pick a part of the journal.
type scope struct {
	Session string `help:"Only the session whose id starts so; \"last\" is the latest." placeholder:"ID"`
	Project string `help:"Only calls in or below this folder." placeholder:"DIR"`
	Since   moment `help:"Only from this time on, such as 2h, 7d or 2026-01-31." placeholder:"TIME"`
	Until   moment `help:"Only before this time." placeholder:"TIME"`
}

// test gives the test of whether an entry is in that part.
func (c scope) test(s *config.Settings) (func(journal.Entry) bool, error) {
	project, err := filepath.Abs(c.Project)
	if c.Project != "" && err != nil {
		return nil, err
	}
	resolved := files.Resolve(project)
	inPlaceAndTime := func(e journal.Entry) bool {
		return (c.Project == "" || places.Within(e.Project, project) || places.Within(e.Project, resolved) || places.Within(e.Cwd, resolved)) &&
			!e.Time.Before(c.Since.at) && (c.Until.at.IsZero() || e.Time.Before(c.Until.at))
	}
	if c.Session != "last" {
		return func(e journal.Entry) bool { return strings.HasPrefix(e.Session, c.Session) && inPlaceAndTime(e) }, nil
	}
	var last journal.Entry
	err = journal.NewReader(s.StateDir).Each(func(e journal.Entry) {
		if e.Kind == journal.Decision && e.Session != "" && inPlaceAndTime(e) {
			last = e
		}
	})
	return func(e journal.Entry) bool {
		return e.Session == last.Session && e.Host == last.Host && inPlaceAndTime(e)
	}, err
}
