// Package settings tells whether a change to an agent host's settings leaves Belay's hooks in force.
package settings

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/base/paths"
	"github.com/belay-hooks/belay/internal/base/words"
	"github.com/belay-hooks/belay/internal/host"
)

// File is one of a host's settings files.
type File struct {
	Path    string
	Host    *host.Facts
	Project bool // it belongs to a project, not to the user or the administrator
	// Folder is the topmost of the host's own folders above it. It is set by [All] and [OfProject].
	Folder string
}

// All lists the settings files of the user and of a project, whether or not they exist.
func All(home, project string, getenv func(string) string) []File {
	var all []File
	m := host.Machine{Home: home, Getenv: getenv}
	for _, h := range host.All() {
		for _, folder := range h.Folders(m) {
			for _, name := range slices.Concat(h.UserFiles, h.Gates) {
				all = append(all, File{Path: filepath.Join(folder, name), Host: h, Folder: folder})
			}
		}
	}
	return append(all, OfProject(project)...)
}

// OfProject lists the settings files of a project, whether or not they exist.
func OfProject(project string) (all []File) {
	if project == "" {
		return nil
	}
	for _, h := range host.All() {
		for _, name := range h.ProjectFiles {
			top, _, _ := strings.Cut(name, "/")
			all = append(all, File{Path: filepath.Join(project, name), Host: h, Project: true, Folder: filepath.Join(project, top)})
		}
	}
	return all
}

// ByName recognises the settings of any project or profile, and the administrator's, by their path.
func ByName(path string) (File, bool) {
	slashed := filepath.ToSlash(path)
	if paths.Of(path).IgnoresCase() {
		slashed = strings.ToLower(slashed)
	}
	for _, h := range host.All() {
		if isManaged(h, slashed) || inProfile(h, slashed) {
			return File{Path: path, Host: h}, true
		}
		if endsInAny(slashed, "/", h.ProjectFiles) {
			return File{Path: path, Host: h, Project: true}, true
		}
	}
	return File{}, false
}

// ExtensionAt recognises a file from which a host loads somebody else's hooks.
func ExtensionAt(path string) (File, bool) {
	slashed := strings.ToLower(filepath.ToSlash(path))
	for _, h := range host.All() {
		if slices.ContainsFunc(h.Extensions.Files, func(pattern string) bool { return words.Glob(pattern, slashed) }) {
			return File{Path: path, Host: h}, true
		}
	}
	return File{}, false
}

func isManaged(h *host.Facts, slashed string) bool {
	return slices.ContainsFunc(h.ManagedFiles.All(), func(file string) bool {
		folder := path.Dir(strings.ReplaceAll(file, `\`, "/")) + "/"
		return len(slashed) >= len(folder) && strings.EqualFold(slashed[:len(folder)], folder)
	})
}

func inProfile(h *host.Facts, slashed string) bool {
	return h.Profiles != "" && strings.Contains(slashed, "/"+h.Dir+"/"+h.Profiles+"/") &&
		(endsInAny(slashed, "/", h.UserFiles) || endsInAny(slashed, "/", h.Gates))
}

func endsInAny(slashed, folder string, names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return strings.HasSuffix(slashed, folder+name) })
}

// comparable reports whether the file is one that holds hooks, in a format that is read here.
func (f File) comparable() bool {
	hookFiles := slices.Concat(f.Host.UserFiles, f.Host.ProjectFiles, f.Host.ManagedFiles.All())
	named := slices.ContainsFunc(hookFiles, func(file string) bool {
		return strings.EqualFold(path.Base(strings.ReplaceAll(file, `\`, "/")), filepath.Base(f.Path))
	})
	return named && words.Has(".json .jsonc .toml", strings.ToLower(filepath.Ext(f.Path)))
}

// isOwn reports whether the file is there only for Belay's hooks.
func (f File) isOwn() bool {
	return f.Host.OwnFile && strings.EqualFold(filepath.Base(f.Path), path.Base(f.Host.UserFiles[0]))
}

// Read gives the file's text, or "" if it has none.
func (f File) Read() string {
	data, _ := files.Read(f.Path, 8<<20) // a host ignores a file that it cannot read, too
	return string(data)
}

// AddedFolders lists the folders that the file adds to the workspace.
func (f File) AddedFolders() []string {
	if len(f.Host.Settings.AddFolders) == 0 {
		return nil
	}
	s, _ := f.parse(f.Read()) // a broken file adds nothing
	return s.addedFolders()
}

// NamesBelay reports whether text mentions one of Belay's hooks.
func NamesBelay(text string) bool { return words.Mentions(text, "pretool belay/bin") }
