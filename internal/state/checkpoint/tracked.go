package checkpoint

import (
	"context"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/base/gitstate"
)

// git prepares a command that only reads, and that starts nothing which the repository's settings name.
func (w *workspace) git(ctx context.Context, repo string, args ...string) *exec.Cmd {
	return gitstate.Repo{Top: repo, Dir: repo, Environ: w.settings.Environ}.Command(ctx, args...)
}

// isTracked reports whether git tracks an entry that is named like output, or anything below it.
func (v *sieve) isTracked(s *scope, name string) bool {
	if s.repo == "" {
		return false
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	paths, known := v.tracked[s.repo]
	if !known {
		paths = v.w.trackedOutput(v.ctx, s.repo)
		v.tracked[s.repo] = paths
	}
	path := filepath.ToSlash(s.join(name)[len(s.repo)+1:])
	_, found := slices.BinarySearch(paths, path)
	next, _ := slices.BinarySearch(paths, path+"/")
	return found || next < len(paths) && strings.HasPrefix(paths[next], path+"/")
}

// trackedOutput lists the tracked paths that have a name of output in them. Git is asked again
// only when its index has changed.
func (w *workspace) trackedOutput(ctx context.Context, repo string) []string {
	st, err := look(filepath.Join(gitFolder(repo), "index"))
	if err != nil {
		return nil
	}
	file, version := filepath.Join(w.dir, "tracked-"+digest(repo)), string(appendFixed(nil, st.size, st.modified, st.changed, st.inode))
	kept, _ := files.Read(file, 1<<30)
	list, current := strings.CutPrefix(string(kept), version)
	if !current {
		all, err := w.git(ctx, repo, "ls-files", "-z").Output()
		if list = namedLikeOutput(string(all)); err == nil {
			_ = files.Write(file, []byte(version+list), 0o600) // or else git is asked again
		}
	}
	return strings.Split(list, "\x00")[1:]
}

func namedLikeOutput(paths string) string {
	var b strings.Builder
	for path := range strings.SplitSeq(paths, "\x00") {
		for name := range strings.SplitSeq(path, "/") {
			if originOf(name) != handMade {
				b.WriteString("\x00" + path)
				break
			}
		}
	}
	return b.String()
}

// gitTracks reports whether a file that the ignore rules name is tracked all the same.
func (v *sieve) gitTracks(repo, path string) bool {
	if repo == "" {
		return false
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	const all = "\x00all"
	paths, known := v.tracked[repo+all]
	if !known {
		out, _ := v.w.git(v.ctx, repo, "ls-files", "-z").Output() // no answer, no files
		paths = strings.Split(strings.TrimSuffix(string(out), "\x00"), "\x00")
		v.tracked[repo+all] = paths
	}
	_, found := slices.BinarySearch(paths, filepath.ToSlash(path[len(repo)+1:]))
	return found
}

// gitFolder follows the .git file of a submodule or a linked work tree.
func gitFolder(repo string) string {
	dir := filepath.Join(repo, ".git")
	pointer, err := files.Read(dir, 1<<16)
	if err != nil {
		return dir
	}
	return pointedTo(repo, pointer)
}

// pointedTo reads one of git's files that name a folder, and that lies in dir.
func pointedTo(dir string, pointer []byte) string {
	target := strings.TrimSpace(strings.TrimPrefix(string(pointer), "gitdir:"))
	if filepath.IsAbs(target) {
		return filepath.Clean(target)
	}
	return filepath.Join(dir, target)
}
