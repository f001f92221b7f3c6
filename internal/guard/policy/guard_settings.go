package policy

import (
	"path/filepath"
	"slices"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/internal/base/paths"
	"github.com/belay-hooks/belay/internal/host/settings"
)

const unseenChange = "change settings that hold hooks, with a result that cannot be seen"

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

// objectToSettings objects to any outcome but hooks in force, and reports whether it did.
func (j *judge) objectToSettings(e effect.Effect, f settings.File, outcome settings.Outcome, reason string) bool {
	switch outcome {
	case settings.Off:
		j.object(&guardOff, e, reason+" in "+j.short(f.Path))
	case settings.Unsure:
		j.object(&guardSettings, e, reason+": "+j.short(f.Path))
	case settings.InForce:
		return false
	}
	return true
}

func (j *judge) mayRewriteSettings(e effect.Effect) bool {
	hooks := j.reachesHooks(e)
	if hooks != "" {
		j.object(&guardSettings, e, "change "+j.short(hooks)+", which holds Belay's hooks, in a way that cannot be seen")
	}
	return hooks != ""
}

func compareSettings(f settings.File, e effect.Effect) (settings.Outcome, string) {
	before := f.Read()
	switch {
	case e.Op == effect.Create && e.Whole && exists(f.Path): // such a write leaves an existing file alone
		return settings.InForce, ""
	case e.Whole:
		outcome, reason := f.Compare(before, e.Content)
		if outcome == settings.InForce && dropsUnseenHooks(f, e) {
			return settings.Unsure, "replace the user's settings with ones that have no hook of Belay's"
		}
		return outcome, reason
	case e.Op == effect.Append && e.Content != "":
		return f.Compare(before, before+e.Content)
	case isBesideHooks(f, before, e.Content):
		return settings.InForce, ""
	}
	return settings.Unsure, unseenChange
}

// dropsUnseenHooks allows for hooks that are installed in a way that the user's file does not show.
func dropsUnseenHooks(f settings.File, e effect.Effect) bool {
	replaces := e.Op == effect.Overwrite || e.Op == effect.Empty
	holdsEntries := !f.Project && !f.Host.OwnFile
	return replaces && holdsEntries && !settings.NamesBelay(e.Content)
}

// isBesideHooks reports whether an edit is harmless wherever it lands. Hosts apply edits that fit
// only loosely, and a bare "true" throws a switch that the file has already.
func isBesideHooks(f settings.File, before, fragment string) bool {
	if fragment == "" || filepath.Ext(f.Path) == ".yaml" {
		return false
	}
	return !settings.MentionsHooks(fragment) && !settings.MentionsHooks(before)
}

// addsRival objects to a plugin or hook file that can undo Belay's work, and reports whether it did.
func (j *judge) addsRival(e effect.Effect) bool {
	f, isExtension := settings.ExtensionAt(e.Path)
	if !isExtension || j.isScratch(e.Path, false) || !f.AddsRival(f.Read(), e.Content) {
		return false
	}
	return j.objectToSettings(e, f, settings.Unsure, settings.RivalReason)
}

// bringsSettings judges a folder or link that is put where a host's folder belongs, by the settings in it.
func (j *judge) bringsSettings(e effect.Effect) bool {
	if puts := e.Op == effect.Create || e.Op == effect.Overwrite; !puts || e.Whole {
		return false
	}
	for _, f := range j.settings() {
		if !paths.Within(f.Path, e.Path) || !paths.Within(e.Path, f.Folder) {
			continue
		}
		outcome, reason := settings.Unsure, unseenChange
		if source := j.folderBehind(e); source != "" {
			inside, _ := filepath.Rel(e.Path, f.Path)
			brought := settings.File{Path: filepath.Join(source, inside)}
			if !exists(brought.Path) {
				continue
			}
			outcome, reason = f.Compare(f.Read(), brought.Read())
		}
		if j.objectToSettings(e, f, outcome, reason) {
			return true
		}
	}
	return false
}

// folderBehind gives the folder that a write moves or copies, if it is on disk as the call will find it.
func (j *judge) folderBehind(write effect.Effect) (source string) {
	for _, e := range j.report.Effects {
		moved := e.Op == effect.Move && e.To == write.Path
		copied := e.Kind == effect.Read && e.Command == write.Command && isDir(e.Path)
		if moved || copied {
			source = e.Path
		}
		if e.Kind == effect.Write && e.Path == write.Path {
			break
		}
	}
	changes := func(e effect.Effect) bool { return e.Kind == effect.Write && paths.Within(e.Path, source) }
	if !isDir(source) || slices.ContainsFunc(j.report.Effects, changes) {
		return ""
	}
	return source
}
