package config

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/internal/base/files"
)

const maxIncluded = 32 // files, in all

// include reads the files that a settings file names. Their values and rules stand before its
// own, which therefore win. A file that is gone is an error, or its rules would silently lapse.
func (l *loader) include(raw any, origin Origin) []given {
	if origin.Layer == Project {
		l.fail(origin.Errorf("a project's file cannot include others: put their rules in it"))
		return nil
	}
	if one, isText := raw.(string); isText {
		raw = []any{one}
	}
	var names []string
	if err := list(&names).set(raw); err != nil {
		l.fail(origin.Errorf("include %v", err))
	}
	l.including = append(l.including, files.Resolve(origin.Name))
	defer func() { l.including = l.including[:len(l.including)-1] }()

	var values []given
	for _, name := range names {
		path := l.besideFile(origin.Name, name)
		file := Origin{Layer: origin.Layer, Name: path}
		data, err := l.readIncluded(file)
		if err != nil {
			l.fail(origin.Errorf("cannot include %s: %v", path, err))
			continue
		}
		values = append(values, l.parse(data, file)...)
	}
	return values
}

// besideFile gives the path that a name means in a settings file.
func (s *Settings) besideFile(file, name string) string {
	name = withTilde(strings.TrimSpace(name))
	if rest, inHome := strings.CutPrefix(name, "~/"); inHome {
		return filepath.Join(s.Home, rest)
	}
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(filepath.Dir(file), name)
}

// readIncluded gives nothing for a file that its layer has read already, as when two policies share a base.
func (l *loader) readIncluded(file Origin) ([]byte, error) {
	switch {
	case slices.Contains(l.including, files.Resolve(file.Name)):
		return nil, errors.New("the files include each other in a circle")
	case slices.Contains(l.included, file):
		return nil, nil
	case strings.ContainsAny(filepath.Base(file.Name), "*?"):
		return nil, errors.New("a pattern is not expanded: name each file")
	case len(l.Included) == maxIncluded:
		return nil, fmt.Errorf("the settings may include at most %d files", maxIncluded)
	}
	l.Included, l.included = append(l.Included, file.Name), append(l.included, file)
	data, err := files.Read(file.Name, maxFileSize)
	if files.Missing(err) {
		return nil, errors.New("it does not exist: restore it, or take it out of the list")
	}
	return data, err
}

// amongIncludes reports whether v sets what another file of its layer has set already.
func (l *loader) amongIncludes(v given) bool {
	earlier := l.Origin(v.name)
	return earlier.doc != nil && earlier.Layer == v.origin.Layer && earlier.Name != v.origin.Name
}

// warnOfHiddenGuard speaks up where the line that the installer wrote would drop a team's guard unnoticed.
func (l *loader) warnOfHiddenGuard(v given) {
	if v.name == "guard" && v.raw == "local" && l.Guard != "local" {
		l.notice(v.origin.Errorf(`guard = "local" hides guard = %q at %s: remove this line to use it`, l.Guard, l.Origin("guard")))
	}
}
