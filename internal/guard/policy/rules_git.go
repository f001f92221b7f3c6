package policy

import (
	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/intel/effect"
)

var gitDiscardFile = Rule{
	ID: "git-discard-file", Decision: event.Ask,
	Summary: "Discards uncommitted changes in named files. Up to five pass once a snapshot holds them.",
	Instead: "git stash push -- FILE",
	Holds:   []string{"git restore src/app.py"},
	Passes:  []string{"git restore src/util.py", "git restore --staged src/app.py", "git stash push -- src/app.py"},
}

var gitDiscardTree = Rule{
	ID: "git-discard-tree", Decision: event.Ask,
	Summary: "Discards uncommitted changes in a whole tree.",
	Instead: "git stash, or name the files to restore",
	Holds:   []string{"git reset --hard", "git checkout -- .", "git switch --discard-changes main", "gh pr checkout 12 --force"},
	Passes:  []string{"git stash && git reset --hard", "git reset --soft HEAD~1", "git checkout -- docs"},
}

var gitClean = Rule{
	ID: "git-clean", Decision: event.Ask,
	Summary: "Deletes untracked files with git clean.",
	Instead: "git stash -u, or name the files to delete",
	Holds:   []string{"git clean -fd", "git stash && git clean -fd"},
	Passes:  []string{"git clean -nd", "git clean -fdx build", "git stash -u && git clean -fd"},
}

var gitDropStash = Rule{
	ID: "git-drop-stash", Decision: event.Ask,
	Summary: "Drops a stash.",
	Instead: "leave it there, or keep it with git stash branch NAME",
	Holds:   []string{"git stash drop", "git stash clear"},
	Passes:  []string{"git stash pop", "git stash branch kept"},
}

var gitDropBranch = Rule{
	ID: "git-drop-branch", Decision: event.Ask,
	Summary: "Deletes or moves a branch whose commits no other ref holds.",
	Instead: "git branch -d, which refuses to lose commits",
	Holds:   []string{"git branch -D experiment", "git branch -f experiment main"},
	Passes:  []string{"git branch -D merged-work", "git branch -d experiment"},
}

var gitRecovery = Rule{
	ID: "git-erase-recovery", Decision: event.Ask,
	Summary: "Erases the reflog or unreachable commits.",
	Instead: "git gc, which keeps recent work",
	Holds:   []string{"git reflog expire --expire=now --all", "git gc --prune=now", "git -c gc.pruneExpire=now gc"},
	Passes:  []string{"git gc", "git reflog"},
}

var gitRewriteHistory = Rule{
	ID: "git-rewrite-history", Decision: event.Ask,
	Summary: "Rewrites a whole history.",
	Instead: "do it in a fresh clone in a temporary folder",
	Holds:   []string{"git filter-repo --path a --invert-paths", "git filter-branch --tree-filter true HEAD"},
	Passes:  []string{"git rebase main", "git clone . /tmp/copy && cd /tmp/copy && git filter-repo --path a"},
}

var discardWork = Rule{
	ID: "discard-work", Decision: event.Ask, kind: effect.Destroy, op: effect.WorkTree,
	Summary: "Discards a tree's changes with other version control than git, or by rewinding to a checkpoint.",
	Instead: "name the single files to take back",
	Holds:   []string{"svn revert -R .", "hg update --clean", "belay rewind 3"},
	Passes:  []string{"svn revert src/util.py", "hg update", "belay undo 3"},
}

var gitForcePush = Rule{
	ID: "git-force-push", Decision: event.Ask,
	Summary: "Forces a push without a lease.",
	Instead: "git push --force-with-lease",
	Holds:   []string{"git push -f", "git push origin +feature/login"},
	Passes:  []string{"git push --force-with-lease", "git push -f --dry-run"},
}

var gitProtectedBranch = Rule{
	ID: "git-protected-branch", Decision: event.Ask,
	Summary: "Rewrites or deletes a protected branch on a remote.",
	Instead: "push a new branch and open a pull request",
	Holds:   []string{"git push --force-with-lease origin main", "git push origin :main", "git push --mirror"},
	Passes:  []string{"git push origin main", "git push -u origin HEAD:fix"},
}

var gitDeleteRemote = Rule{
	ID: "git-delete-remote", Decision: event.Ask,
	Summary: "Deletes a remote branch or tag that is not known to be merged.",
	Instead: "merge it first, or leave it",
	Holds:   []string{"git push origin --delete experiment"},
	Passes:  []string{"git push origin --delete merged-work"},
}
