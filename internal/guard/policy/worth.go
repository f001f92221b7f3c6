package policy

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/internal/base/gitstate"
	"github.com/belay-hooks/belay/internal/base/places"
	"github.com/belay-hooks/belay/internal/base/words"
)

const (
	// generated names are never anything but the output of a tool.
	generated = "node_modules bower_components __pycache__ *.pyc *.pyo .pytest_cache .mypy_cache .ruff_cache .hypothesis .tox " +
		".nox *.egg-info .eggs .ipynb_checkpoints htmlcov .coverage .coverage.* .venv .next .nuxt .svelte-kit .turbo " +
		".parcel-cache .angular .vite .astro .docusaurus .expo .nyc_output .eslintcache .sass-cache *.tsbuildinfo .gradle " +
		".dart_tool .terraform .terragrunt-cache .stack-work .zig-cache DerivedData CMakeFiles CMakeCache.txt .cache " +
		".DS_Store Thumbs.db *.o *.obj *.class *.swp *.swo nohup.out npm-debug.log* yarn-error.log"
	// outputs are build output by custom, unless git shows that the project keeps them.
	outputs = "build _build dist out target bin obj coverage venv vendor Pods tmp temp log logs cache .output .build " +
		"cmake-build-* test-results playwright-report storybook-static *.log *.tmp *.pid *.a *.so *.dylib *.exe *.out " +
		"*.prof *.test coverage.*"
	// keepsakes are the ignored files and folders that no build gives back.
	keepsakes = "*.db *.sqlite *.sqlite3 *.db3 *.duckdb *.mdb *.rdb *.aof *.sql *.dump *.sql.gz *.tfvars *.local *.local.* " +
		"local.* local_settings.py *.md *.csv *.parquet *.xlsx *.docx *.ipynb *.ckpt *.pt *.safetensors PG_VERSION " +
		"ibdata1 data pgdata *-data *_data datasets db uploads storage media backup backups secrets private notes " +
		"checkpoints"

	// maxWalk bounds the entries that are looked at to learn what a folder holds.
	maxWalk = 100_000
)

// hasPart reports whether a folder or file name in path, below root, fits list.
func hasPart(path, root, list string) bool {
	for part := range strings.SplitSeq(filepath.ToSlash(strings.TrimPrefix(path, root)), "/") {
		if words.Fits(list, part) {
			return true
		}
	}
	return false
}

// isGenerated reports whether all that e reaches is a tool's output, by name alone.
func isGenerated(e effect.Effect, root string) bool {
	if e.Pattern == "" || hasPart(e.Path, root, generated) {
		return hasPart(e.Path, root, generated)
	}
	for name := range strings.SplitSeq(e.Pattern, " or ") {
		if !hasPart(name, "", generated) {
			return false
		}
	}
	return true
}

// isTestDatabase knows a database file with "test" as a whole word in its name, which is reset as daily work.
func isTestDatabase(name string) bool {
	return words.Fits("*.db *.db3 *.db-* *.sqlite*", name) && slices.Contains(words.Split(name), "test")
}

// loss is the content that an effect would destroy in the workspace.
type loss struct {
	work      []string // uncommitted
	keepsakes []string // ignored, and not rebuilt
	own       []string // saved without a question: made by this session, a test database, or only a link
	unsure    bool     // git gave no answer, or there was too much to look through
}

func (l loss) files() []string { return slices.Concat(l.work, l.keepsakes, l.own) }

// repoChanges remembers git's answers, so that a call with many targets asks few times.
type repoChanges struct {
	asked int
	all   []gitstate.Change
	err   error
}

func (j *judge) changesAt(repo gitstate.Repo, path string) ([]gitstate.Change, error) {
	const singly = 2
	known := j.changes[repo.Top]
	if known == nil {
		known = &repoChanges{}
		j.changes[repo.Top] = known
	}
	repo.Dir = repo.Top
	switch known.asked++; {
	case known.asked <= singly:
		return repo.Changes(j.ctx, true, true, ":(literal)"+path)
	case known.asked == singly+1:
		known.all, known.err = repo.Changes(j.ctx, true, true)
		slices.SortStableFunc(known.all, func(a, b gitstate.Change) int { return strings.Compare(a.Path, b.Path) })
	}
	return known.around(path), known.err
}

// around gives the changes at path, below it and in the folders above it.
func (r *repoChanges) around(path string) []gitstate.Change {
	between := func(from, to string) []gitstate.Change {
		byPath := func(c gitstate.Change, path string) int { return strings.Compare(c.Path, path) }
		start, _ := slices.BinarySearchFunc(r.all, from, byPath)
		end, _ := slices.BinarySearchFunc(r.all, to, byPath)
		return r.all[start:end:end]
	}
	found := between(path+string(filepath.Separator), path+string(filepath.Separator+1))
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		found = append(found, between(path, path+"\x00")...)
	}
	return found
}

// lossOf finds what a delete or overwrite in the workspace at root would destroy.
func (j *judge) lossOf(e effect.Effect, root string) loss {
	var l loss
	if !exists(e.Path) || isGenerated(e, root) && e.MovedFrom == "" {
		return l
	}
	from := e.Path
	if e.Pattern == "" && e.Path != root { // a repository inside the workspace is its parent's to vouch for
		from = filepath.Dir(e.Path)
	}
	repo, ok := gitstate.Find(from, j.opts.Environ)
	if !ok {
		j.walk(&l, e, e.Path, func(path string) (*[]string, bool) { return &l.work, !hasPart(path, root, generated+" "+outputs) })
		return l
	}
	changes, err := j.changesAt(repo, e.Path)
	// Without an answer, only a name can excuse.
	l.unsure = err != nil && !hasPart(e.Path, root, outputs)
	for _, c := range changes {
		if j.walked++; j.walked > maxWalk {
			l.unsure = true
			break
		}
		if places.Within(e.Path, c.Path) {
			c.Path = e.Path
		}
		if places.Within(c.Path, e.Path) {
			j.weigh(&l, e, c, repo.Top)
		}
	}
	return l
}

// weigh adds what e would destroy of one changed path.
func (j *judge) weigh(l *loss, e effect.Effect, c gitstate.Change, top string) {
	switch {
	case c.Ignored && e.MovedFrom != "":
		j.walk(l, e, c.Path, func(path string) (*[]string, bool) { return &l.work, !hasPart(path, top, generated) })
	case c.Ignored:
		j.walk(l, e, c.Path, func(path string) (*[]string, bool) {
			if hasPart(path, top, generated+" "+outputs) {
				return nil, false
			}
			amongData := hasPart(filepath.Dir(path), top, "data uploads storage")
			if j.secretFile(path) != "" || hasPart(path, filepath.Dir(c.Path), keepsakes) || amongData {
				return &l.keepsakes, true
			}
			return nil, true
		})
	case c.Untracked:
		j.walk(l, e, c.Path, func(path string) (*[]string, bool) { return &l.work, !hasPart(path, top, generated+" *.log") })
	case covers(e, c.Path, isDir(c.Path)):
		l.work = append(l.work, c.Path)
	}
}

// walk sorts the files at and below start that e covers. class gives the list that a path belongs
// to, if any, and whether it is worth looking at.
func (j *judge) walk(l *loss, e effect.Effect, start string, class func(path string) (*[]string, bool)) {
	_ = filepath.WalkDir(start, func(path string, entry fs.DirEntry, err error) error { // errors are dealt with here
		if j.walked++; j.walked > maxWalk || j.ctx.Err() != nil || err != nil && !errors.Is(err, fs.ErrNotExist) {
			l.unsure = true
			return fs.SkipAll
		}
		if err != nil {
			return nil
		}
		list, wanted := class(path)
		switch {
		case !wanted && entry.IsDir():
			return fs.SkipDir
		case !wanted || list == nil || entry.IsDir() || !covers(e, path, false):
		case !entry.Type().IsRegular() || isTestDatabase(entry.Name()) || j.report.Created(path) && e.MovedFrom == "":
			l.own = append(l.own, path)
		default:
			*list = append(*list, path)
		}
		return nil
	})
}
