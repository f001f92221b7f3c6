package policy

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/belay-hooks/belay/intel"
	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/internal/base/gitstate"
	"github.com/belay-hooks/belay/internal/base/places"
	"github.com/belay-hooks/belay/internal/base/words"
)

// protectedBranches are shared by custom. The user's settings can name more.
const protectedBranches = "main master trunk develop development dev prod production staging stable release release/* release-* gh-pages"

func (j *judge) git(e effect.Effect) {
	if e.Git == nil {
		e.Git = &effect.Git{}
	}
	local := !e.Unresolved && e.Machine == "" && e.Pattern == ""
	repo, found := gitstate.Repo{}, false
	if local && e.Path != "" {
		repo, found = gitstate.Find(e.Path, j.opts.Environ)
	}
	if e.Git.Remote != "" {
		j.push(e, repo)
		return
	}
	// A repository that the call or its session made, or one among scratch files, holds nobody's work.
	top := e.Path
	if found && (exists(e.Path) || !j.report.Created(e.Path)) {
		top = repo.Top
	}
	if local && e.Path != "" && (j.isScratch(top, false) || j.report.Created(top)) || e.Machine != "" && places.TempFolder(e.Path) != "" {
		return
	}
	// Git's answer excuses only inside the workspace.
	trusted := found && j.root(e.Path) != "" && !e.Git.Unsettled
	switch e.Op {
	case effect.WorkTree:
		j.discardTree(e, repo, trusted)
	case effect.Stash:
		j.dropStash(e, repo, trusted)
	case effect.Branch:
		j.dropBranch(e, repo, trusted)
	case effect.Recovery:
		j.object(&gitRecovery, e, "erase the reflog or unreachable commits, from which lost work is recovered")
	default:
		j.object(&gitRewriteHistory, e, "rewrite the repository's history")
	}
}

func (j *judge) discardTree(e effect.Effect, repo gitstate.Repo, trusted bool) {
	g := e.Git
	many := &gitDiscardTree
	if !g.Unstaged && !g.Staged {
		many = &gitClean
	}
	l := loss{unsure: true}
	if repo.Top != "" {
		changes, err := repo.Changes(j.ctx, g.Untracked, g.Ignored, g.Pathspecs...)
		l.unsure = err != nil
		for _, c := range changes {
			affected := c.Staged && g.Staged || c.Unstaged && g.Unstaged || c.Untracked && g.Untracked || c.Ignored && g.Ignored
			if affected && !isSpared(c.Path, repo.Top, g.Excludes) {
				j.weigh(&l, effect.Effect{Path: c.Path, Recursive: true}, c, repo.Top)
			}
		}
	}
	if g.Target != "" && repo.Top != "" {
		j.weighOverwritten(&l, repo, g)
	}
	onlyOverwrites := !g.Unstaged && !g.Staged && !g.Untracked && !g.Ignored
	if onlyOverwrites {
		many = &gitDiscardTree
	}
	if (!trusted || l.unsure) && !onlyOverwrites {
		if j.keep(l.files()...); len(l.work) == 0 {
			j.object(many, e, "discard uncommitted work in "+j.target(e)+", and there is no telling how much")
			return
		}
	}
	named := trusted && len(g.Pathspecs) > 0 && !slices.ContainsFunc(g.Pathspecs, func(spec string) bool {
		if !filepath.IsAbs(spec) {
			spec = filepath.Join(e.Path, spec)
		}
		return isDir(spec) || strings.ContainsAny(filepath.Base(spec), "*?:") || strings.Contains(spec, "/:")
	})
	l.unsure = false
	j.lose(e, l, named, &gitDiscardFile, many, "discard")
}

// weighOverwritten adds the untracked and ignored files that have the name of a file in the commit that is checked out.
func (j *judge) weighOverwritten(l *loss, repo gitstate.Repo, g *effect.Git) {
	committed, err := repo.Files(j.ctx, g.Target)
	if err != nil { // a branch that so far only a remote has
		committed, _ = repo.Files(j.ctx, "origin/"+g.Target)
	}
	if len(committed) == 0 {
		return
	}
	slices.Sort(committed)
	changes, _ := repo.Changes(j.ctx, true, true, g.Pathspecs...) // the caller has asked already whether git answers
	for _, c := range changes {
		at, _ := slices.BinarySearch(committed, c.Path)
		for ; (c.Untracked || c.Ignored) && at < len(committed) && strings.HasPrefix(committed[at], c.Path); at++ {
			if file := committed[at]; places.Within(file, c.Path) && exists(file) {
				one := gitstate.Change{Path: file, Untracked: c.Untracked, Ignored: c.Ignored}
				j.weigh(l, effect.Effect{Path: file, Recursive: true}, one, repo.Top)
			}
		}
	}
}

func isSpared(file, top string, patterns []string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		pattern = strings.Trim(pattern, "/")
		return hasPart(file, top, pattern) || places.Within(file, filepath.Join(top, pattern))
	})
}

func (j *judge) dropStash(e effect.Effect, repo gitstate.Repo, trusted bool) {
	var lost []string
	if repo.Top != "" {
		stashes, err := repo.Stashes(j.ctx)
		trusted = trusted && err == nil
		for _, s := range stashes {
			if ref := e.Git.Ref; ref == "*" || ref == s.Name || "stash@{"+ref+"}" == s.Name || ref == "stash" && len(lost) == 0 {
				lost = append(lost, s.Name+" ("+s.Subject+")")
				j.ruling.Refs = append(j.ruling.Refs, Ref{repo.Top, s.Name, s.Commit})
			}
		}
	}
	switch {
	case len(lost) > 1:
		j.object(&gitDropStash, e, fmt.Sprintf("drop %d stashes, the newest %s", len(lost), lost[0]))
	case len(lost) == 1:
		j.object(&gitDropStash, e, "drop "+lost[0])
	case !trusted:
		j.object(&gitDropStash, e, "drop stashed work")
	}
}

func (j *judge) dropBranch(e effect.Effect, repo gitstate.Repo, trusted bool) {
	name, tip, stranded, err := e.Git.Ref, "", 0, errors.ErrUnsupported
	if repo.Top != "" && name != "*" {
		name, tip, stranded, err = j.strandedBy(repo, e.Git)
	}
	if tip != "" && (stranded > 0 || e.Git.Target == "") {
		j.ruling.Refs = append(j.ruling.Refs, Ref{repo.Top, name, tip})
	}
	switch {
	case stranded > 0:
		j.object(&gitDropBranch, e, fmt.Sprintf("lose %s of %s that no other branch has", commits(stranded), name))
	case err != nil || !trusted:
		j.object(&gitDropBranch, e, "drop commits of a branch, and there is no telling whether another branch has them")
	}
}

func commits(n int) string {
	if n == 1 {
		return "1 commit"
	}
	return strconv.Itoa(n) + " commits"
}

// strandedBy counts the commits that moving or deleting a local branch leaves unreachable.
func (j *judge) strandedBy(repo gitstate.Repo, g *effect.Git) (name, tip string, count int, err error) {
	if name = g.Ref; name == "" {
		if name, err = repo.Branch(j.ctx); err != nil || name == "" {
			return name, "", 0, err
		}
	}
	if tip, err = repo.Commit(j.ctx, "refs/heads/"+name); err != nil || tip == "" {
		return name, "", 0, err
	}
	var keep []string
	if g.Target != "" {
		if target, _ := repo.Commit(j.ctx, g.Target); target != "" { // one that is not known yet keeps nothing
			keep = append(keep, target)
		}
	}
	count, err = repo.Stranded(j.ctx, tip, name, "", keep...)
	return name, tip, count, err
}

func (j *judge) push(e effect.Effect, repo gitstate.Repo) {
	name := e.Git.Ref
	if name == "" && repo.Top != "" {
		name, _ = repo.Branch(j.ctx) // without a name it counts as protected
	}
	where := cmp.Or(strings.ReplaceAll(name, "*", "any branch"), "the current branch") + " on " + intel.Mask(e.Git.Remote)
	mayBeAny := name == "" || strings.Contains(name, "*")
	protected := mayBeAny || words.Fits(protectedBranches+" "+strings.Join(j.opts.ProtectedBranches, " "), name)
	switch {
	case protected && e.Op == effect.RemoteDelete:
		j.object(&gitProtectedBranch, e, "delete "+where)
	case protected:
		j.object(&gitProtectedBranch, e, "replace the history of "+where)
	case e.Op == effect.ForcePush:
		j.object(&gitForcePush, e, "replace "+where+", whatever others have pushed to it")
	case e.Op == effect.RemoteDelete && !j.isMerged(repo, e.Git.Remote, name):
		j.object(&gitDeleteRemote, e, "delete "+where+", which is not known to be merged")
	}
}

// isMerged reports whether other refs hold all commits of a remote branch, as far as this clone knows.
func (j *judge) isMerged(repo gitstate.Repo, remote, name string) bool {
	for _, ref := range []string{"refs/remotes/" + remote + "/" + name, "refs/heads/" + name} {
		if repo.Top == "" {
			break
		}
		if tip, _ := repo.Commit(j.ctx, ref); tip != "" { // no answer is no proof
			stranded, err := repo.Stranded(j.ctx, tip, name, remote+"/"+name)
			return err == nil && stranded == 0
		}
	}
	return false
}
