package policy

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/base/gitstate"
	"github.com/belay-hooks/belay/internal/base/paths"
	"github.com/belay-hooks/belay/internal/base/places"
	"github.com/belay-hooks/belay/internal/base/words"
	"github.com/belay-hooks/belay/internal/host"
	"github.com/belay-hooks/belay/internal/host/settings"
)

// machine tells what kind of place a path is. It looks at the disk only when it has to.
type machine struct {
	opts      Options
	links     files.Resolver
	home      string
	project   string // the host's project folder, where its settings lie; "" if it cannot be a workspace
	workspace string // the repository that holds project, or else project

	otherRoots func() []string
	settings   func() []settings.File
	ownPaths   func() []string
	temps      func() []string
}

func newMachine(call event.Call, opts Options) *machine {
	m := &machine{opts: opts}
	if opts.Home != "" {
		m.home = m.links.Resolve(paths.Local(opts.Home))
	}
	m.project = m.asRoot(call.Workspace)
	m.workspace = gitstate.WorkspaceOf(m.project, m.home)
	m.otherRoots = sync.OnceValue(m.findOtherRoots)
	m.settings = sync.OnceValue(m.findSettings)
	m.ownPaths = sync.OnceValue(m.findOwnPaths)
	m.temps = sync.OnceValue(m.findTemps)
	return m
}

func (m *machine) getenv(name string) string { return paths.Getenv(m.opts.Environ, name) }

// secretFile gives the class of secret that a file of this name holds, or "".
func (m *machine) secretFile(file string) string {
	return host.SecretFile(file, host.Machine{Home: m.home, Getenv: m.getenv})
}

// asRoot resolves a folder of the workspace. The home folder and what lies above it are never one.
func (m *machine) asRoot(dir string) string {
	if dir = paths.Local(dir); !filepath.IsAbs(dir) {
		return ""
	}
	if dir = m.links.Resolve(dir); !places.CanBeWorkspace(dir, m.home) {
		return ""
	}
	return dir
}

func (m *machine) findOtherRoots() []string {
	dirs := slices.Clone(m.opts.Workspaces)
	if repo, ok := gitstate.Find(m.workspace, nil); ok && m.workspace != "" {
		dirs = append(dirs, repo.WorkTrees()...)
	}
	for _, f := range m.settings() {
		for _, dir := range f.AddedFolders() {
			if rest, ok := strings.CutPrefix(dir, "~/"); ok {
				dir = filepath.Join(m.home, rest)
			} else if dir = paths.Local(dir); !filepath.IsAbs(dir) {
				dir = filepath.Join(m.project, dir)
			}
			dirs = append(dirs, dir)
		}
	}
	var roots []string
	for _, dir := range dirs {
		if root := m.asRoot(dir); root != "" {
			roots = append(roots, root)
		}
	}
	return roots
}

// root gives the folder of the workspace that path lies in, or "".
func (m *machine) root(path string) string {
	if paths.Within(path, m.workspace) {
		return m.workspace
	}
	for _, root := range m.otherRoots() {
		if paths.Within(path, root) {
			return root
		}
	}
	return ""
}

// isScratch reports whether nothing at path is meant to last. With inside set, the question is
// about the entries of path. The workspace and the home folder stay what they are under /tmp.
func (m *machine) isScratch(path string, inside bool) bool {
	if inside {
		path = filepath.Join(path, "x")
	}
	if m.isChosenScratch(path) {
		return true
	}
	if m.root(path) != "" {
		return false
	}
	if m.inNamedTemp(path) || places.IsCache(path, m.home) {
		return true
	}
	if rest, ok := m.inHome(path); ok {
		return host.IsNote(rest)
	}
	return m.isBelow(path, places.TempFolder(path))
}

// isChosenScratch reports whether the settings declare path, or a folder above it, to be scratch.
func (m *machine) isChosenScratch(path string) bool {
	for _, glob := range m.opts.ScratchPaths {
		dir := path
		if glob = filepath.FromSlash(glob); paths.Of(path).IgnoresCase() {
			glob, dir = strings.ToLower(glob), strings.ToLower(path)
		}
		for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if ok, _ := doublestar.PathMatch(glob, dir); ok {
				return true
			}
		}
	}
	return false
}

func (m *machine) inNamedTemp(path string) bool {
	return slices.ContainsFunc(m.temps(), func(temp string) bool { return m.isBelow(path, temp) })
}

// findTemps gives the temporary folders that variables name. A repository can set the hook's
// variables, so such a folder must look like what it claims to be.
func (m *machine) findTemps() []string {
	var temps []string
	for _, name := range [...]string{"TMPDIR", "TEMP", "TMP"} {
		temp := paths.Local(m.getenv(name))
		if !filepath.IsAbs(temp) || name != "TMPDIR" && paths.Of(temp) != paths.Windows {
			continue
		}
		if temp = m.links.Resolve(temp); m.looksTemporary(temp) {
			temps = append(temps, temp)
		}
	}
	return temps
}

// looksTemporary goes by whole words, and leaves out the path of the home folder.
func (m *machine) looksTemporary(dir string) bool {
	if rest, ok := m.inHome(dir); ok {
		dir = rest
	}
	return slices.ContainsFunc(words.Split(dir), func(word string) bool { return words.Fits("tmp* *tmp temp tempdir temporary scratch*", word) })
}

// isBelow reports whether path lies inside the folder temp, and not in a home folder that does too.
func (m *machine) isBelow(path, temp string) bool {
	inHomeBelowTemp := paths.Within(path, m.home) && paths.Within(m.home, temp)
	return paths.Within(path, temp) && !paths.Equal(path, temp) && !inHomeBelowTemp
}

// inHome gives the path of what lies inside the home folder relative to it, with slashes.
func (m *machine) inHome(path string) (string, bool) {
	rest, _ := paths.Of(m.home).Below(path, m.home)
	return rest, rest != ""
}

func withinAny(path, dirs string) bool {
	for dir := range strings.FieldsSeq(dirs) {
		if paths.Within(path, dir) {
			return true
		}
	}
	return false
}

// isSystem is places.IsSystem, but for a home folder or workspace that lies in a system tree.
func (m *machine) isSystem(path string) bool {
	return places.IsSystem(path) && !paths.Within(path, m.home) && m.root(path) == ""
}

// short names a path for a person.
func (m *machine) short(path string) string {
	if path != m.workspace && paths.Within(path, m.workspace) {
		return path[len(m.workspace)+1:]
	}
	if m.home != "" && paths.Within(path, m.home) {
		return "~" + path[len(m.home):]
	}
	return path
}

// covers reports whether e reaches path, which is a folder if dir is set.
func covers(e effect.Effect, path string, dir bool) bool {
	if e.Unresolved || !paths.Within(path, e.Path) {
		return false
	}
	for at := path; ; at, dir = filepath.Dir(at), true {
		if e.Match == nil && paths.Equal(at, e.Path) || e.Match != nil && e.Match(at, dir) {
			return true
		}
		if paths.Equal(at, e.Path) || !e.Recursive || at == filepath.Dir(at) {
			return false
		}
	}
}

// sweeps reports whether e takes dir, or everything in it.
func sweeps(e effect.Effect, dir string) bool {
	if e.Recursive && covers(e, dir, true) {
		return true
	}
	takesEntries := dir != "" && e.Pattern == "*" && paths.Equal(e.Path, dir)
	return takesEntries && (e.Recursive || e.Match(filepath.Join(dir, "a", "b"), false))
}

func isDir(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return !files.Missing(err)
}
