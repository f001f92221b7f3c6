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
		if places.Within(e.Path, own) || covers(e, own, isDir(own)) && exists(own) {
			return own
		}
	}
	return ""
}

// settingsAt recognises a host's settings file.
func (j *judge) settingsAt(path string) (settings.File, bool) {
	for _, f := range j.settings() {
		if paths.Equal(f.Path, path) {
			return f, true
		}
	}
	f, ok := settings.ByName(path)
	return f, ok && !j.isScratch(path, false)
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
	for _, f := range j.settings() {
		if covers(e, f.Path, false) && settings.NamesBelay(f.Read()) {
			j.object(&guardOff, e, "remove "+j.short(f.Path)+", which holds Belay's hooks")
			return true
		}
	}
	return false
}

// locksGuard is removesGuard for a change of mode.
func (j *judge) locksGuard(e effect.Effect) bool {
	own := j.reachesOwn(e)
	locksOut := e.Op == effect.LockOut
	namesOwn := own != "" && !e.Recursive
	insideOwn := places.Within(e.Path, own)
	return (locksOut || namesOwn || insideOwn) && j.removesGuard(e)
}

// changesGuard judges a write to Belay's files or a host's settings, and reports whether that settles it.
func (j *judge) changesGuard(e effect.Effect) bool {
	inPlace := e.Op == effect.Edit || e.Op == effect.Empty
	if own := j.reachesOwn(e); own != "" && (e.Pattern == "" || inPlace || places.Within(e.Path, own)) {
		j.object(&guardOff, e, "change Belay's own files in "+j.short(own))
		return true
	}
	if e.Pattern != "" {
		return inPlace && j.mayRewriteSettings(e)
	}
	if paths.Equal(e.Path, filepath.Join(filepath.Dir(e.Path), places.ProjectFile)) && exists(e.Path) && !j.isScratch(e.Path, false) {
		j.object(&guardSettings, e, "change the project's own rules")
		return true
	}
	f, ok := j.settingsAt(e.Path)
	if !ok {
		return false
	}
	switch outcome, reason := compareSettings(f, e); outcome {
	case settings.Off:
		j.object(&guardOff, e, reason+" in "+j.short(f.Path))
	case settings.Unsure:
		j.object(&guardSettings, e, reason+": "+j.short(f.Path))
	case settings.InForce:
		return !j.isSystem(e.Path)
	}
	return true
}

func (j *judge) mayRewriteSettings(e effect.Effect) bool {
	for _, f := range j.settings() {
		if covers(e, f.Path, false) && settings.NamesBelay(f.Read()) {
			j.object(&guardSettings, e, "change "+j.short(f.Path)+", which holds Belay's hooks, in a way that cannot be seen")
			return true
		}
	}
	return false
}

func compareSettings(f settings.File, e effect.Effect) (settings.Outcome, string) {
	before := f.Read()
	replaces := e.Op == effect.Overwrite || e.Op == effect.Empty
	switch {
	case e.Op == effect.Create && e.Whole && exists(f.Path):
		return settings.InForce, ""
	case e.Whole:
		outcome, reason := f.Compare(before, e.Content)
		// The hooks may be installed in a way that this file does not show.
		if outcome == settings.InForce && replaces && !f.Project && !f.Host.OwnFile && !settings.NamesBelay(e.Content) {
			return settings.Unsure, "replace the user's settings with ones that have no hook of Belay's"
		}
		return outcome, reason
	case e.Op == effect.Append && e.Content != "":
		return f.Compare(before, before+e.Content)
	case e.Content != "" && !settings.MentionsHooks(e.Content) && !settings.NamesBelay(before) && filepath.Ext(f.Path) != ".yaml":
		return settings.InForce, ""
	}
	return settings.Unsure, "change settings that hold hooks, with a result that cannot be seen"
}
