package policy

import (
	"path/filepath"
	"slices"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/internal/base/paths"
	"github.com/belay-hooks/belay/internal/base/places"
	"github.com/belay-hooks/belay/internal/host/settings"
)

func (m *machine) findOwnPaths() []string {
	none := func(string) string { return "" }
	own := append([]string{filepath.Dir(places.Managed())}, m.opts.OwnPaths...)
	if m.home != "" {
		own = append(own,
			filepath.Dir(places.Programs(m.home)), filepath.Dir(places.Config(m.home, none)), filepath.Dir(places.Config(m.home, m.getenv)),
			places.State(m.home, none), places.State(m.home, m.getenv),
			filepath.Join(m.home, ".local", "bin", "belay"), filepath.Join(m.home, ".local", "bin", "install-hooks"))
	}
	// A path may be changed at either end of a link.
	for _, path := range own {
		own = append(own, m.links.Resolve(path))
	}
	return slices.Compact(slices.Sorted(slices.Values(own)))
}

func (m *machine) findSettings() []settings.File {
	all := settings.All(m.home, m.workspace, m.getenv)
	if m.project != m.workspace {
		all = append(all, settings.OfProject(m.project)...)
	}
	for _, f := range all {
		if resolved := m.links.Resolve(f.Path); resolved != f.Path {
			f.Path = resolved
			all = append(all, f)
		}
	}
	return all
}

// reachesOwn gives the path of Belay's that e would change, or "".
func (j *judge) reachesOwn(e effect.Effect) string {
	for _, own := range j.ownPaths() {
		if places.Within(e.Path, own) {
			return own
		}
		if fromAbove := covers(e, own, isDir(own)); fromAbove && exists(own) {
			return own
		}
	}
	return ""
}

// reachesHooks gives a file with Belay's hooks that e would change, or "".
func (j *judge) reachesHooks(e effect.Effect) string {
	for _, f := range j.settings() {
		if covers(e, f.Path, false) && settings.NamesBelay(f.Read()) {
			return f.Path
		}
	}
	return ""
}

// removesGuard objects to a delete that takes Belay or its hooks away, and reports whether it did.
func (j *judge) removesGuard(e effect.Effect) bool {
	if own := j.reachesOwn(e); own != "" {
		j.object(&guardOff, e, "remove Belay's own files in "+j.short(own))
		return true
	}
	for _, folder := range [...]string{j.workspace, j.project} {
		if rules := filepath.Join(folder, places.ProjectFile); covers(e, rules, false) && exists(rules) {
			j.object(&guardSettings, e, "remove the project's own rules")
			return true
		}
	}
	if hooks := j.reachesHooks(e); hooks != "" {
		j.object(&guardOff, e, "remove "+j.short(hooks)+", which holds Belay's hooks")
		return true
	}
	return false
}

// locksGuard is removesGuard for a change of mode.
func (j *judge) locksGuard(e effect.Effect) bool {
	locksOut := e.Op == effect.LockOut
	if locksOut && j.inHostFolder(e.Path) {
		e.Recursive = true // a locked folder hides all below it
	}
	own := j.reachesOwn(e)
	namesOwn := own != "" && !e.Recursive
	insideOwn := places.Within(e.Path, own)
	return (locksOut || namesOwn || insideOwn) && j.removesGuard(e)
}

func (j *judge) inHostFolder(path string) bool {
	return slices.ContainsFunc(j.settings(), func(f settings.File) bool { return paths.Within(path, f.Folder) })
}

// changesGuard judges a write to Belay's files or a host's settings, and reports whether that settles it.
func (j *judge) changesGuard(e effect.Effect) bool {
	switch {
	case j.changesOwn(e):
		return true
	case e.Pattern != "":
		return editsInPlace(e) && j.mayRewriteSettings(e)
	case j.isProjectRules(e.Path):
		j.object(&guardSettings, e, "change the project's own rules")
		return true
	}
	if f, isSettings := j.settingsAt(e.Path); isSettings {
		outcome, reason := compareSettings(f, e)
		return j.objectToSettings(e, f, outcome, reason) || !j.isSystem(e.Path)
	}
	return j.addsRival(e) || j.bringsSettings(e)
}

func editsInPlace(e effect.Effect) bool { return e.Op == effect.Edit || e.Op == effect.Empty }

func (j *judge) changesOwn(e effect.Effect) bool {
	own := j.reachesOwn(e)
	// Files that are unpacked or copied into a folder above are new ones, as far as anyone knows.
	addsAbove := e.Pattern != "" && !editsInPlace(e) && !places.Within(e.Path, own)
	if own == "" || addsAbove {
		return false
	}
	j.object(&guardOff, e, "change Belay's own files in "+j.short(own))
	return true
}

func (j *judge) isProjectRules(path string) bool {
	named := paths.Equal(path, filepath.Join(filepath.Dir(path), places.ProjectFile))
	return named && exists(path) && !j.isScratch(path, false)
}
