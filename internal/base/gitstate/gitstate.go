// Package gitstate asks git what a repository would lose. It only reads, under a time limit.
package gitstate

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/belay-hooks/belay/internal/base/files"
)

const timeLimit = 8 * time.Second

// Repo is a work tree, seen from a folder in it.
type Repo struct {
	Top, Dir string
	Environ  []string
}

// Find gives the work tree that dir lies in. The folder need not exist.
func Find(dir string, environ []string) (Repo, bool) {
	for top := dir; ; top = filepath.Dir(top) {
		if _, err := os.Lstat(filepath.Join(top, ".git")); err == nil {
			return Repo{top, dir, environ}, true
		}
		if top == filepath.Dir(top) {
			return Repo{}, false
		}
	}
}

// Command gives a git that reads the repository. Its settings get no monitor, hook, signature
// check or transport of their choice run, and no variable points git elsewhere. A command that
// reads the work tree's files, as status and diff do, would still run filters: see [Repo.Changes].
func (r Repo) Command(ctx context.Context, args ...string) *exec.Cmd {
	guarded := []string{"--no-optional-locks", "-c", "core.fsmonitor=false", "-c", "core.hooksPath=" + os.DevNull, "-c", "log.showSignature=false"}
	cmd := exec.CommandContext(ctx, "git", append(guarded, args...)...)
	cmd.Dir, cmd.WaitDelay = r.Dir, time.Second
	cmd.Env = slices.DeleteFunc(slices.Clone(r.Environ), func(pair string) bool { return strings.HasPrefix(strings.ToUpper(pair), "GIT_") })
	cmd.Env = append(cmd.Env, "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none")
	return cmd
}

func (r Repo) run(ctx context.Context, args ...string) (string, error) {
	return r.feed(ctx, nil, args...)
}

func (r Repo) feed(ctx context.Context, stdin io.Reader, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	cmd := r.Command(ctx, args...)
	cmd.Stdin = stdin
	out, err := cmd.Output()
	return string(out), err
}

// foundNothing reports whether err is git's way to say that a search had no result.
func foundNothing(err error) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	return ok && exit.ExitCode() == 1
}

// Commit gives the id that rev names, or "" if there is none.
func (r Repo) Commit(ctx context.Context, rev string) (string, error) {
	out, err := r.run(ctx, "rev-parse", "--quiet", "--verify", "--end-of-options", rev+"^{commit}")
	if foundNothing(err) {
		return "", nil
	}
	return strings.TrimSpace(out), err
}

// Branch names the current branch, or gives "" on a detached head.
func (r Repo) Branch(ctx context.Context) (string, error) {
	out, err := r.run(ctx, "branch", "--show-current")
	return strings.TrimSpace(out), err
}

// Stranded counts the commits of tip that no ref would reach without the local branch and the
// remote one, named as in "origin/main". The commits of keep stay reachable.
func (r Repo) Stranded(ctx context.Context, tip, branch, remoteBranch string, keep ...string) (int, error) {
	args := []string{"rev-list", "--count", tip, "--not", "--exclude=" + branch, "--branches", "--exclude=" + remoteBranch, "--remotes", "--tags"}
	out, err := r.run(ctx, slices.Concat(args, keep, []string{"--"})...)
	if err != nil {
		return 0, err
	}
	return strconv.Atoi(strings.TrimSpace(out))
}

// Files lists the files of a commit, by their absolute paths in this work tree.
func (r Repo) Files(ctx context.Context, rev string) ([]string, error) {
	out, err := r.run(ctx, "ls-tree", "-r", "-z", "--name-only", "--full-tree", "--end-of-options", rev)
	var all []string
	for name := range strings.SplitSeq(out, "\x00") {
		if name != "" {
			all = append(all, filepath.Join(r.Top, name))
		}
	}
	return all, err
}

// Committed gives, for each one-line text that the last commit holds below pathspecs, the files
// that hold it, by their path from the top. The texts appear on no command line.
func (r Repo) Committed(ctx context.Context, texts []string, pathspecs ...string) map[string][]string {
	args := []string{"grep", "--full-name", "--no-color", "--no-line-number", "--no-column", "--no-textconv", "-zoIF", "-f", "-", "HEAD", "--"}
	out, _ := r.feed(ctx, strings.NewReader(strings.Join(texts, "\n")+"\n"), append(args, pathspecs...)...) // no answer, no file
	holders := map[string][]string{}
	for line := range strings.Lines(out) {
		if file, text, ok := strings.Cut(strings.TrimSuffix(line, "\n"), "\x00"); ok {
			holders[text] = append(holders[text], strings.TrimPrefix(file, "HEAD:"))
		}
	}
	return holders
}

// Stash is one entry of the stash.
type Stash struct{ Name, Commit, Subject string }

// Stashes lists the stash, newest first.
func (r Repo) Stashes(ctx context.Context) ([]Stash, error) {
	out, err := r.run(ctx, "stash", "list", "--format=%gd %H %gs")
	var stashes []Stash
	for line := range strings.Lines(out) {
		if fields := strings.SplitN(strings.TrimSpace(line), " ", 3); len(fields) == 3 {
			stashes = append(stashes, Stash{fields[0], fields[1], fields[2]})
		}
	}
	return stashes, err
}

// WorkTrees lists the repository's work trees from its files, without starting git.
func (r Repo) WorkTrees() []string {
	pointer := func(file string) string {
		data, _ := files.Read(file, 1<<16) // no file, no work tree
		target := strings.TrimSpace(strings.TrimPrefix(string(data), "gitdir:"))
		if target != "" && !filepath.IsAbs(target) {
			target = filepath.Join(filepath.Dir(file), target)
		}
		return target
	}
	common := filepath.Join(r.Top, ".git")
	var trees []string
	if linked := pointer(common); filepath.Base(filepath.Dir(linked)) == "worktrees" {
		if common = filepath.Dir(filepath.Dir(linked)); filepath.Base(common) == ".git" {
			trees = append(trees, files.Resolve(filepath.Dir(common)))
		}
	}
	entries, _ := os.ReadDir(filepath.Join(common, "worktrees"))
	for _, entry := range entries {
		if dotGit := pointer(filepath.Join(common, "worktrees", entry.Name(), "gitdir")); dotGit != "" {
			trees = append(trees, files.Resolve(filepath.Dir(dotGit)))
		}
	}
	return trees
}
