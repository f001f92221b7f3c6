package checkpoint

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/belay-hooks/belay/internal/base/secrets"
	"github.com/belay-hooks/belay/internal/base/words"
)

// origin is how sure a name makes it that a tool made what bears it.
type origin uint8

const (
	handMade  origin = iota
	maybeMade        // output in some projects: left out where git ignores it
	customary        // as maybeMade, and also where there is no git, at the top of a project
	generated        // left out unless git tracks it
)

// originOf runs for every file of every checkpoint, so it is switches and no list of patterns.
func originOf(name string) origin {
	switch name {
	case "node_modules", "bower_components", "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis", ".tox", ".nox",
		".eggs", ".ipynb_checkpoints", "htmlcov", ".coverage", ".venv", ".next", ".nuxt", ".svelte-kit", ".turbo", ".parcel-cache",
		".angular", ".vite", ".astro", ".docusaurus", ".expo", ".nyc_output", ".eslintcache", ".sass-cache", ".gradle", ".dart_tool",
		".terraform", ".terragrunt-cache", ".stack-work", ".zig-cache", ".pnpm-store", ".direnv", ".ccache", "DerivedData", "CMakeFiles",
		"CMakeCache.txt", ".cache", ".DS_Store", "Thumbs.db", "nohup.out":
		return generated
	case "build", "_build", "dist", "out", "target", "coverage", "venv", ".output", ".build", "Pods", "_site", "zig-out", "dist-newstyle",
		"test-results", "playwright-report", "storybook-static", "a.out":
		return customary
	case "bin", "obj", "vendor", "deps", "tmp", "temp", "log", "logs", "cache", "Debug", "Release", ".yarn":
		return maybeMade
	}
	switch name[max(strings.LastIndexByte(name, '.'), 0):] {
	case ".pyc", ".pyo", ".egg-info", ".tsbuildinfo", ".o", ".class", ".swp", ".swo", ".gcda", ".gcno":
		return generated
	case ".log", ".pid":
		return customary
	case ".tmp", ".a", ".so", ".dylib", ".dll", ".exe", ".obj", ".out", ".prof", ".test", ".map", ".whl", ".jar":
		return maybeMade
	}
	switch {
	case strings.HasPrefix(name, ".coverage."):
		return generated
	case strings.HasPrefix(name, "cmake-build-"):
		return customary
	}
	return handMade
}

const manifests = "package.json Cargo.toml go.mod pyproject.toml setup.py Makefile CMakeLists.txt pom.xml build.gradle build.gradle.kts mix.exs"

func isHistory(name string) bool {
	return name == ".git" || name == ".hg" || name == ".svn" || name == ".jj"
}

// scope is a folder, with what its place says about its entries.
type scope struct {
	path    string
	repo    string // the top of the work tree that it lies in, or ""
	origin  origin // the surest of its own name and those above it
	root    bool
	history bool // it lies in the .git of a nested repository
}

func (s *scope) below(name string) scope {
	return scope{path: s.join(name), repo: s.repo, origin: s.originOf(name), history: s.history || isHistory(name)}
}

// originOf trusts a customary name only at the top of a project: src/build may well be source.
func (s *scope) originOf(name string) origin {
	own := originOf(name)
	if own == customary && !s.root && filepath.Ext(name) != ".log" && !holdsAny(s.path, manifests) {
		own = maybeMade
	}
	return max(own, s.origin)
}

func holdsAny(dir, names string) bool {
	for name := range strings.FieldsSeq(names) {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			return true
		}
	}
	return false
}

// sieve tells work from what can be rebuilt. In doubt it is work. It is safe for concurrent use.
type sieve struct {
	ctx context.Context
	w   *workspace

	mu      sync.Mutex
	tracked map[string][]string // by repository
	rules   map[string][]rule   // by file

	folders map[string]surroundings // for isWork, which has the sieve to itself
}

func (w *workspace) newSieve(ctx context.Context) *sieve {
	return &sieve{ctx: ctx, w: w, tracked: map[string][]string{}, rules: map[string][]rule{}, folders: map[string]surroundings{}}
}

// enter completes a folder's scope from its names.
func (v *sieve) enter(s *scope, folder *node) {
	has := func(name string) bool { return folder.child(name) != nil }
	switch {
	case s.history:
	case has(".git"):
		s.repo, s.origin = s.path, handMade
	case !s.root && (has("CACHEDIR.TAG") || has("pyvenv.cfg") || has("conda-meta")):
		s.origin = generated
	}
}

// skip says whether an entry of a folder is left out.
func (v *sieve) skip(s *scope, name string, kind Kind) Skip {
	switch {
	case s.history:
		return Saved
	case isHistory(name) && s.root:
		return History
	}
	origin := s.originOf(name)
	switch {
	case origin == handMade, v.isTracked(s, name):
		return Saved
	case origin == generated, origin == customary && s.repo == "", v.ignores(s, name, kind == Folder):
		return Rebuildable
	}
	return Saved
}

// isCompiled reports whether a content starts as a program does on Linux, macOS or Windows.
func isCompiled(content []byte) bool {
	switch string(content[:min(len(content), 4)]) {
	case "\x7fELF", "\xcf\xfa\xed\xfe", "\xca\xfe\xba\xbe", "MZ\x90\x00":
		return true
	}
	return false
}

const (
	// keepsakes are the ignored files and folders that no build gives back.
	keepsakes = "*.db *.sqlite *.sqlite3 *.db3 *.duckdb *.mdb *.rdb *.aof *.sql *.dump *.sql.gz *.tfvars *.local *.local.* local.* local_* " +
		"*.md *.csv *.parquet *.xlsx *.docx *.ipynb *.ckpt *.pt *.safetensors " +
		"TODO NOTES PG_VERSION ibdata1 " +
		"data pgdata *-data *_data datasets db uploads media backup backups secrets private notes scratch drafts local .local"
	// handWritten are the endings of an ignored file that a person wrote, unless its whole folder is ignored.
	handWritten = ".txt .json .yaml .yml .toml .ini .conf .cfg .properties .sh .py .http"
	// passing files come and go by themselves.
	passing = "*-wal *-shm *-journal *.lock *-lock.* *.tmp *~ .#* *.orig *.rej *.bak coverage.* junit*.xml"
)

// isWork reports whether the loss of a saved file deserves a word. Far more is saved than is spoken of.
func (v *sieve) isWork(path string) bool {
	if _, inside := v.w.relative(path); !inside {
		return true
	}
	name, in := filepath.Base(path), v.folderAt(filepath.Dir(path))
	s, inIgnored := in.scope, in.ignored
	keepsake := in.keepsake || words.Fits(keepsakes, name) || secrets.File(path, v.w.settings.Home) != ""
	switch {
	case s.history, isHistory(name), words.Fits(passing, name):
		return false
	case s.originOf(name) >= customary:
		return keepsake || v.isTracked(&s, name) || in.tracked && originOf(name) < customary && !v.ignores(&s, name, false)
	case keepsake, !v.ignores(&s, name, false):
		return true
	}
	return !inIgnored && words.Has(handWritten, filepath.Ext(name)) || v.gitTracks(s.repo, path)
}

// surroundings is what a folder, which may be gone, and those above it say about the files in it.
type surroundings struct {
	scope
	ignored, keepsake bool
	tracked           bool // it is named like output, yet git tracks files in it
}

// folderAt describes the workspace's top, or a folder below it.
func (v *sieve) folderAt(dir string) surroundings {
	in, known := v.folders[dir]
	if known {
		return in
	}
	if in.scope = (scope{path: v.w.root, root: true}); len(dir) > len(v.w.root) {
		above, name := v.folderAt(filepath.Dir(dir)), filepath.Base(dir)
		in.scope = above.below(name)
		in.ignored = above.ignored || v.ignores(&above.scope, name, true)
		in.keepsake = above.keepsake || words.Fits(keepsakes, name)
		in.tracked = in.origin == customary && v.isTracked(&above.scope, name)
	}
	if holdsAny(dir, ".git") {
		in.repo, in.origin = dir, handMade
	}
	v.folders[dir] = in
	return in
}
