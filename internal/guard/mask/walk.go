package mask

import (
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/belay-hooks/belay/internal/base/gitstate"
	"github.com/belay-hooks/belay/internal/base/words"
)

// listing is what matters in one folder of the workspace.
type listing struct {
	dir   string
	stamp string // "" if it may change again unnoticed
	// The names of its folders and secret files, with slashes between them.
	folders, files string
}

// paths gives the entries of one of its two lists.
func (l listing) paths(names string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for name := range strings.SplitSeq(names, "/") {
			if name != "" && !yield(filepath.Join(l.dir, name)) {
				return
			}
		}
	}
}

const (
	listingsFormat = "belay folders 1"
	// mostFolders bounds the walk, which takes the shallow ones first.
	mostFolders = 1000
	mostEntries = 5000 // of one folder below the top

	skippedFolders = ".git .hg .svn node_modules vendor site-packages .venv venv __pycache__ .tox .cache .next .nuxt .gradle .terraform " +
		"target dist Pods .yarn .pnpm-store .mypy_cache .pytest_cache coverage"
)

// listings gives the workspace's folders. It lists again only those that changed since the last call.
func (m *Masker) listings() []listing {
	roots, deep := m.roots()
	store := m.stored("folders", append(roots, strconv.FormatBool(deep))...)
	all := loadListings(store)
	touched, reshaped := false, len(all) == 0
	for i, old := range all {
		if old.stamp == "" || old.stamp != stamp(old.dir) {
			all[i] = m.list(old.dir)
			touched, reshaped = touched || all[i] != old, reshaped || all[i].folders != old.folders
		}
	}
	if reshaped {
		all = m.walk(roots, deep, all)
	}
	if touched || reshaped {
		m.save(store, encodeListings(all))
	}
	return all
}

// walk goes through the folders, breadth first, and lists those that are not among the current ones.
func (m *Masker) walk(queue []string, deep bool, current []listing) (all []listing) {
	listed, visited := map[string]listing{}, map[string]bool{}
	for _, l := range current {
		listed[l.dir] = l
	}
	for ; len(queue) > 0 && len(all) < mostFolders && m.ctx.Err() == nil; queue = queue[1:] {
		dir := queue[0]
		if visited[dir] {
			continue
		}
		l, known := listed[dir]
		if !known {
			l = m.list(dir)
		}
		if all, visited[dir] = append(all, l), true; deep {
			queue = slices.AppendSeq(queue, l.paths(l.folders))
		}
	}
	return all
}

// roots gives the folders to start from. Of the home folder or the root, only the top is listed.
func (m *Masker) roots() (roots []string, deep bool) {
	if !filepath.IsAbs(m.project) {
		return nil, false
	}
	top := gitstate.WorkspaceOf(m.project, m.settings.Home)
	if roots = []string{m.project}; top == "" {
		return roots, false
	}
	for _, glob := range m.settings.Workspaces {
		rest, base := m.anchor(glob)
		added, _ := doublestar.FilepathGlob(filepath.Join(base, rest)) // the pattern was checked when it was read
		roots = append(roots, added...)
	}
	return append(roots, top), true
}

func (m *Masker) list(dir string) listing {
	l, most := listing{dir: dir, stamp: stamp(dir)}, mostEntries
	if dir == m.project {
		most = -1
	}
	var folders, found []string
	for _, entry := range entriesOf(dir, most) {
		switch name := entry.Name(); {
		case entry.IsDir():
			if !words.Has(skippedFolders, name) {
				folders = append(folders, name)
			}
		case entry.Type()&^fs.ModeSymlink != 0: // to open a pipe would wake its writer
		case m.isSecretFile(filepath.Join(dir, name)):
			found = append(found, name)
		}
	}
	slices.Sort(folders)
	slices.Sort(found)
	l.folders, l.files = strings.Join(folders, "/"), strings.Join(found, "/")
	return l
}

// entriesOf gives what can be read of a folder.
func entriesOf(dir string, most int) []fs.DirEntry {
	folder, err := os.Open(dir + string(filepath.Separator)) // the slash keeps it from waiting on a pipe of that name
	if err != nil {
		return nil
	}
	defer folder.Close()
	all, _ := folder.ReadDir(most)
	return all
}

// stamp changes whenever a folder's entries do.
func stamp(dir string) string {
	info, err := os.Stat(dir)
	if err != nil {
		return ""
	}
	return stampOf(info)
}

// stampOf is "" for what changed within the last tick of the file system's clock, in which a
// further change would leave no trace.
func stampOf(info fs.FileInfo) string {
	changed, tick := info.ModTime(), 20*time.Millisecond
	if changed.Nanosecond() == 0 {
		tick = 2 * time.Second
	}
	if time.Since(changed).Abs() < tick {
		return ""
	}
	return strconv.FormatInt(changed.UnixNano(), 36)
}

func encodeListings(all []listing) string {
	fields := []string{listingsFormat}
	for _, l := range all {
		fields = append(fields, l.dir, l.stamp, l.folders, l.files)
	}
	return strings.Join(fields, fieldEnd) + recordEnd
}

func loadListings(file string) []listing {
	fields := readRecord(file, listingsFormat)
	all := make([]listing, 0, len(fields)/4)
	for ; len(fields) >= 4; fields = fields[4:] {
		all = append(all, listing{fields[0], fields[1], fields[2], fields[3]})
	}
	return all
}
