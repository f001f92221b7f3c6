package mask

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/base/gitstate"
	"github.com/belay-hooks/belay/internal/base/words"
)

// survey lists the secret files of a workspace and its user. It is stored between calls, so that
// a result costs no walk. It holds paths and times, and nothing from inside a file.
type survey struct {
	taken time.Time
	top   string // the stamp of the project's folder
	files []string
	// folders holds the listing of each folder, still encoded, since most calls need none.
	folders string
}

// listing is what matters in one folder.
type listing struct {
	stamp   string   // "" if it may change again unnoticed
	entries []string // secret files, and folders with a slash after them
}

const (
	// surveyFormat starts a stored survey. One of another version is taken anew.
	surveyFormat = "belay survey 1"
	// surveyLife is how long a survey is trusted for a result with nothing in it that looks like a secret.
	surveyLife = 30 * time.Second
	// mostFolders bounds the walk, which takes the shallow ones first.
	mostFolders = 1000
	mostEntries = 5000 // of one folder below the top

	skippedFolders = ".git .hg .svn node_modules vendor site-packages .venv venv __pycache__ .tox .cache .next .nuxt .gradle .terraform " +
		"target dist Pods .yarn .pnpm-store .mypy_cache .pytest_cache coverage"
)

// surveyed gives the secret files, the workspace's first.
func (m *Masker) surveyed(e effort) []string {
	more := m.settings.Masking.More.Files
	store := m.store.File("secret-files", slices.Concat([]string{m.settings.Home}, more, m.settings.Workspaces)...)
	old := loadSurvey(store)
	age := time.Since(old.taken)
	young := age >= 0 && age < surveyLife
	if e == quick && young && old.top != "" && old.top == stamp(m.project) {
		return old.files
	}
	now := m.survey(old)
	changed := !young || now.folders != old.folders || !slices.Equal(now.files, old.files)
	if changed && m.store.Make() == nil {
		_ = files.Write(store, now.encode(), 0o600) // the next call then walks again
	}
	return now.files
}

// survey walks the workspace, and lists again only the folders that changed since the old one.
func (m *Masker) survey(old survey) survey {
	now, listed := survey{taken: time.Now()}, old.listings()
	roots, deep := m.roots()
	var folders strings.Builder
	visited := map[string]bool{}
	for queue := roots; len(queue) > 0 && len(visited) < mostFolders && m.ctx.Err() == nil; queue = queue[1:] {
		dir := queue[0]
		if visited[dir] {
			continue
		}
		visited[dir] = true
		l := listed[dir]
		if current := stamp(dir); current == "" || current != l.stamp {
			l = listing{current, m.list(dir)}
		}
		if dir == m.project {
			now.top = l.stamp
		}
		for _, entry := range l.entries {
			if !strings.HasSuffix(entry, "/") {
				now.files = append(now.files, filepath.Join(dir, entry))
			} else if deep {
				queue = append(queue, filepath.Join(dir, entry))
			}
		}
		folders.WriteString(record(append([]string{dir, "@" + l.stamp}, l.entries...)))
	}
	for _, file := range m.userFiles() {
		if !slices.Contains(now.files, file) {
			now.files = append(now.files, file)
		}
	}
	now.folders = folders.String()
	return now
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

func (m *Masker) list(dir string) (entries []string) {
	folder, err := os.Open(dir + string(filepath.Separator)) // the slash keeps it from waiting on a pipe of that name
	if err != nil {
		return nil
	}
	defer folder.Close()
	most := mostEntries
	if dir == m.project {
		most = -1
	}
	all, _ := folder.ReadDir(most) // what was read still counts
	for _, entry := range all {
		switch name := entry.Name(); {
		case entry.IsDir():
			if !words.Has(skippedFolders, name) {
				entries = append(entries, name+"/")
			}
		case entry.Type()&^fs.ModeSymlink != 0: // to open a pipe would wake its writer
		case m.isSecretFile(filepath.Join(dir, name)):
			entries = append(entries, name)
		}
	}
	slices.Sort(entries)
	return entries
}

// stamp changes whenever a folder's entries do. It is "" for one that changed within the last
// tick of the file system's clock, in which a further change would leave no trace.
func stamp(dir string) string {
	info, err := os.Stat(dir)
	if err != nil {
		return ""
	}
	tick := 20 * time.Millisecond
	if info.ModTime().Nanosecond() == 0 {
		tick = 2 * time.Second
	}
	if time.Since(info.ModTime()).Abs() < tick {
		return ""
	}
	return strconv.FormatInt(info.ModTime().UnixNano(), 36)
}

// A stored survey is records of fields. No field is empty, and no path holds a zero byte.
const fieldEnd, recordEnd = "\x00", "\x00\x00"

func record(fields []string) string { return strings.Join(fields, fieldEnd) + recordEnd }

func (s survey) encode() []byte {
	return []byte(record(append([]string{surveyFormat, strconv.FormatInt(s.taken.UnixMilli(), 10), "@" + s.top}, s.files...)) + s.folders)
}

func loadSurvey(file string) survey {
	if file == "" {
		return survey{}
	}
	data, _ := files.Read(file, largestFile) // none is an empty one
	head, folders, whole := strings.Cut(string(data), recordEnd)
	fields := strings.Split(head, fieldEnd)
	if !whole || len(fields) < 3 || fields[0] != surveyFormat {
		return survey{}
	}
	taken, _ := strconv.ParseInt(fields[1], 10, 64)
	return survey{taken: time.UnixMilli(taken), top: strings.TrimPrefix(fields[2], "@"), files: fields[3:], folders: folders}
}

func (s survey) listings() map[string]listing {
	listed := map[string]listing{}
	for folder := range strings.SplitAfterSeq(s.folders, recordEnd) {
		folder, whole := strings.CutSuffix(folder, recordEnd)
		if fields := strings.Split(folder, fieldEnd); whole && len(fields) >= 2 {
			listed[fields[0]] = listing{strings.TrimPrefix(fields[1], "@"), fields[2:]}
		}
	}
	return listed
}
