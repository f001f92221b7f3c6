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
	"github.com/belay-hooks/belay/internal/base/places"
	"github.com/belay-hooks/belay/internal/base/words"
	"github.com/belay-hooks/belay/internal/host"
	"github.com/belay-hooks/belay/internal/host/settings"
)

const (
	tempFolders  = "/tmp /var/tmp /dev/shm /private/tmp /private/var/tmp /var/folders /private/var/folders /var/cache /var/lib/apt/lists"
	cacheFolders = ".cache Library/Caches Library/Developer/Xcode/DerivedData .npm .pnpm-store .local/share/pnpm/store .yarn/cache .yarn/berry/cache .bun/install/cache .node-gyp " +
		".gradle/caches .gradle/daemon .m2/repository .ivy2/cache .cargo/registry .cargo/git go/pkg/mod .nuget/packages .ccache .composer/cache .pub-cache .cocoapods/repos AppData/Local/Temp"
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
}

func newMachine(call event.Call, opts Options) *machine {
	m := &machine{opts: opts, links: files.Resolver{}}
	if opts.Home != "" {
		m.home = m.links.Resolve(opts.Home)
	}
	m.project = m.asRoot(call.Workspace)
	m.workspace = gitstate.WorkspaceOf(m.project, m.home)
	m.otherRoots, m.settings, m.ownPaths = sync.OnceValue(m.findOtherRoots), sync.OnceValue(m.findSettings), sync.OnceValue(m.findOwnPaths)
	return m
}

func (m *machine) getenv(name string) string {
	for _, pair := range m.opts.Environ {
		if key, text, _ := strings.Cut(pair, "="); key == name {
			return text
		}
	}
	return ""
}

// asRoot resolves a folder of the workspace. The home folder and what lies above it are never one.
func (m *machine) asRoot(dir string) string {
	if !filepath.IsAbs(dir) {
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
			} else if !filepath.IsAbs(dir) {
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
	if places.Within(path, m.workspace) {
		return m.workspace
	}
	for _, root := range m.otherRoots() {
		if places.Within(path, root) {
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
	for _, glob := range m.opts.ScratchPaths {
		for dir := path; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if ok, _ := doublestar.PathMatch(glob, dir); ok {
				return true
			}
		}
	}
	if m.root(path) != "" {
		return false
	}
	// A repository can set the hook's variables, so $TMPDIR must look like what it claims to be.
	if temp := m.getenv("TMPDIR"); filepath.IsAbs(temp) && words.Mentions(strings.ToLower(temp), "tmp temp scratch") && m.isBelow(path, m.links.Resolve(temp)) {
		return true
	}
	if rest, ok := m.inHome(path); ok {
		return host.IsNote(rest) || withinAny(rest, cacheFolders)
	}
	for dir := range strings.FieldsSeq(tempFolders) {
		if m.isBelow(path, dir) {
			return true
		}
	}
	return false
}

func (m *machine) isBelow(path, temp string) bool {
	return path != temp && places.Within(path, temp) && (!places.Within(path, m.home) || !places.Within(m.home, temp))
}

func (m *machine) inHome(path string) (string, bool) {
	rest, ok := strings.CutPrefix(filepath.ToSlash(path), filepath.ToSlash(m.home)+"/")
	return rest, ok && m.home != ""
}

func withinAny(path, dirs string) bool {
	for dir := range strings.FieldsSeq(dirs) {
		if places.Within(path, dir) {
			return true
		}
	}
	return false
}

// isSystem is places.IsSystem, but for a home folder or workspace that lies in a system tree.
func (m *machine) isSystem(path string) bool {
	return places.IsSystem(path) && !places.Within(path, m.home) && m.root(path) == ""
}

// short names a path for a person.
func (m *machine) short(path string) string {
	if path != m.workspace && places.Within(path, m.workspace) {
		return path[len(m.workspace)+1:]
	}
	if m.home != "" && places.Within(path, m.home) {
		return "~" + path[len(m.home):]
	}
	return path
}

// covers reports whether e reaches path, which is a folder if dir is set.
func covers(e effect.Effect, path string, dir bool) bool {
	if e.Unresolved || !places.Within(path, e.Path) {
		return false
	}
	for at := path; ; at, dir = filepath.Dir(at), true {
		if e.Match == nil && at == e.Path || e.Match != nil && e.Match(at, dir) {
			return true
		}
		if at == e.Path || !e.Recursive || at == filepath.Dir(at) {
			return false
		}
	}
}

// sweeps reports whether e takes dir, or everything in it.
func sweeps(e effect.Effect, dir string) bool {
	return dir != "" && (e.Recursive && covers(e, dir, true) || e.Path == dir && e.Pattern == "*" && (e.Recursive || e.Match(filepath.Join(dir, "a", "b"), false)))
}

func isDir(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return !files.Missing(err)
}
