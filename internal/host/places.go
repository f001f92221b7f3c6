package host

import (
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/internal/base/secrets"
	"github.com/belay-hooks/belay/internal/base/words"
)

// Scope is whose settings a file holds.
type Scope string

// The scopes.
const (
	Managed Scope = "managed"
	User    Scope = "user"
	Project Scope = "project"
)

// Machine is the surroundings in which a host looks for its settings.
type Machine struct {
	Home    string
	Project string
	Root    string // stands for / in the administrator's paths, if set
	Getenv  func(string) string
}

// Folder is the user's folder of settings.
func (f *Facts) Folder(m Machine) string {
	dir := m.place(f.Dir, f.ParentVar)
	if moved := m.getenv(f.DirVar); moved != "" {
		dir = moved
	}
	if rest, ok := strings.CutPrefix(dir, "~/"); ok {
		dir = filepath.Join(m.Home, rest)
	}
	if abs, err := filepath.Abs(dir); err == nil {
		return abs
	}
	return dir
}

// place gives a folder of the home folder, unless a variable moves the folder above it.
func (m Machine) place(inHome, parentVar string) string {
	if parent := m.getenv(parentVar); parent != "" {
		return filepath.Join(parent, filepath.Base(inHome))
	}
	return filepath.Join(m.Home, inHome)
}

func (m Machine) getenv(name string) string {
	if name == "" || m.Getenv == nil {
		return ""
	}
	return m.Getenv(name)
}

// Folders gives the user's folder where it usually is and, if a variable moves it, also there.
func (f *Facts) Folders(m Machine) []string {
	usual := filepath.Join(m.Home, f.Dir)
	if len(f.Variables(m)) == 0 {
		return []string{usual}
	}
	return slices.Compact([]string{usual, f.Folder(m)})
}

// Variables gives the variables in force that move the user's folder.
func (f *Facts) Variables(m Machine) map[string]string {
	vars := map[string]string{}
	for _, name := range []string{f.DirVar, f.ParentVar} {
		if value := m.getenv(name); value != "" {
			vars[name] = value
		}
	}
	return vars
}

// Files lists the files of a scope that may hold hooks, starting with the one that Belay writes
// to. It is empty if the host has no such scope.
func (f *Facts) Files(m Machine, scope Scope) []string {
	switch scope {
	case Project:
		return below(m.Project, f.ProjectFiles)
	case Managed:
		return below(m.Root, f.ManagedFiles.here())
	}
	return below(f.Folder(m), f.UserFiles)
}

func below(dir string, names []string) []string {
	paths := make([]string, len(names))
	for i, name := range names {
		paths[i] = filepath.Join(dir, name)
	}
	return paths
}

func (s BySystem) here() []string {
	switch runtime.GOOS {
	case "darwin":
		return s.Darwin
	case "windows":
		return s.Windows
	}
	return s.Linux
}

// Transcripts lists the transcripts that the hosts keep of past sessions, sub-agents' included.
func Transcripts(m Machine) (paths []string) {
	for _, f := range all {
		paths = append(paths, f.Transcript.Find(f.Folder(m))...)
	}
	return paths
}

// IsNote reports whether a path holds an agent's own plans or memory. The path is relative to the
// home folder, with forward slashes.
func IsNote(inHome string) bool {
	return slices.ContainsFunc(all[:], func(f *Facts) bool {
		rest, inside := strings.CutPrefix(inHome, f.Dir+"/")
		if !inside && f.Data != "" {
			rest, inside = strings.CutPrefix(inHome, f.Data+"/")
		}
		return inside && fitsAny(f.Notes, rest)
	})
}

// SecretFile is [secrets.File] for the hosts' logins too, which it knows in any home folder and
// wherever a variable has moved them.
func SecretFile(file string, m Machine) string {
	lower := strings.ToLower(filepath.ToSlash(file))
	for _, f := range all {
		if rest, inside := f.within(lower, m); inside && fitsAny(f.Logins, f.withoutProfile(rest)) {
			return secrets.Credentials
		}
	}
	return secrets.File(file, m.Home)
}

// within gives the rest of a path, in lower case and with forward slashes, below a folder of the host.
func (f *Facts) within(lower string, m Machine) (rest string, inside bool) {
	below := func(folder string) (string, bool) {
		return strings.CutPrefix(lower, strings.ToLower(filepath.ToSlash(folder))+"/")
	}
	_, rest, inside = strings.Cut(lower, "/"+f.Dir+"/")
	if !inside && f.Data != "" {
		_, rest, inside = strings.Cut(lower, "/"+f.Data+"/")
	}
	if !inside && m.getenv(f.DirVar) != "" {
		rest, inside = below(f.Folder(m))
	}
	if !inside && m.getenv(f.DataVar) != "" {
		rest, inside = below(m.place(f.Data, f.DataVar))
	}
	return rest, inside
}

// withoutProfile gives a path in the user's folder as it would be with no profile chosen.
func (f *Facts) withoutProfile(path string) string {
	if rest, ok := strings.CutPrefix(path, f.Profiles+"/"); ok {
		_, path, _ = strings.Cut(rest, "/")
	}
	return path
}

func fitsAny(patterns []string, text string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return words.Glob(pattern, text) })
}
