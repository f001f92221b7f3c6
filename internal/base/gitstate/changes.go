package gitstate

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/base/words"
)

// Change is a path whose content git does not hold.
type Change struct {
	Path                                 string // absolute
	Staged, Unstaged, Untracked, Ignored bool
}

// Changes lists the uncommitted content under pathspecs, or in the whole work tree. A deleted file
// is no content, and a submodule that holds some is one change. It runs no filter that a repository
// names, so a filtered file whose times have changed counts as changed.
func (r Repo) Changes(ctx context.Context, untracked, ignored bool, pathspecs ...string) ([]Change, error) {
	args, err := r.withoutFilters(ctx)
	if err != nil {
		return nil, err
	}
	// Git would look into a submodule with that one's filters on.
	args = append(args, "status", "--porcelain=v1", "-z", "--no-renames", "--ignore-submodules=dirty", "--untracked-files=no")
	if untracked || ignored {
		args[len(args)-1] = "--untracked-files=all"
	}
	if ignored {
		args = append(args, "--ignored=matching")
	}
	out, err := r.run(ctx, slices.Concat(args, []string{"--"}, pathspecs)...)
	var changes []Change
	for entry := range strings.SplitSeq(out, "\x00") {
		if len(entry) < len("XY p") {
			continue
		}
		changes = append(changes, Change{
			Path:      filepath.Join(r.Top, entry[3:]),
			Staged:    strings.ContainsAny(entry[:1], "MATU"),
			Unstaged:  strings.ContainsAny(entry[1:2], "MATU"),
			Untracked: entry[0] == '?',
			Ignored:   entry[0] == '!',
		})
	}
	if err != nil || namesOneFile(pathspecs) {
		return changes, err
	}
	dirty, err := r.dirtySubmodules(ctx, untracked || ignored, pathspecs)
	return append(changes, dirty...), err
}

// withoutFilters gives the options that switch off the programs through which git reads files.
func (r Repo) withoutFilters(ctx context.Context) ([]string, error) {
	if !r.mayNameFilters() {
		return nil, nil
	}
	out, err := r.run(ctx, "config", "-z", "--name-only", "--get-regexp", `^filter\.`)
	if err != nil && !foundNothing(err) {
		return nil, err
	}
	var options []string
	for key := range strings.SplitSeq(out, "\x00") {
		if strings.Contains(key, "=") {
			return nil, fmt.Errorf("the setting %q cannot be switched off", key)
		}
		if key != "" {
			options = append(options, "-c", key+"=") // no program, or false for "required"
		}
	}
	return options, nil
}

// mayNameFilters spares most repositories one more run of git.
func (r Repo) mayNameFilters() bool {
	settings, err := files.Read(filepath.Join(r.Top, ".git", "config"), 1<<20)
	if _, shared := os.Lstat(filepath.Join(r.Top, ".git", "commondir")); err != nil || shared == nil {
		return true
	}
	return words.Mentions(strings.ToLower(string(settings)), "filter include lfs worktree")
}

func namesOneFile(pathspecs []string) bool {
	if len(pathspecs) != 1 {
		return false
	}
	path, literal := strings.CutPrefix(pathspecs[0], ":(literal)")
	info, err := os.Lstat(path)
	return literal && filepath.IsAbs(path) && err == nil && !info.IsDir()
}

func (r Repo) dirtySubmodules(ctx context.Context, untracked bool, pathspecs []string) ([]Change, error) {
	const submoduleMode = "160000 "
	out, err := r.run(ctx, append([]string{"ls-files", "--stage", "--full-name", "-z", "--"}, orWholeTree(pathspecs)...)...)
	if err != nil {
		return nil, err
	}
	var dirty []Change
	for entry := range strings.SplitSeq(out, "\x00") {
		if !strings.HasPrefix(entry, submoduleMode) {
			continue
		}
		_, name, _ := strings.Cut(entry, "\t")
		top := filepath.Join(r.Top, name)
		if info, err := os.Lstat(top); err != nil || !info.IsDir() || !isTop(top) {
			continue
		}
		inside, err := Repo{top, top, r.Environ}.Changes(ctx, untracked, false)
		if err != nil {
			return nil, err
		}
		if len(inside) > 0 {
			dirty = append(dirty, Change{Path: top, Unstaged: true})
		}
	}
	return dirty, nil
}

func orWholeTree(pathspecs []string) []string {
	if len(pathspecs) == 0 {
		return []string{":/"}
	}
	return pathspecs
}
