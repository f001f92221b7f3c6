package programs

// gitCommand follows a subcommand, whose options in valued take a value.
type gitCommand struct {
	names, valued list
	run           func(*gitCall)
	hit, miss     string
}

var gitCommands = []gitCommand{
	{
		names: list{"reset"}, run: (*gitCall).reset,
		hit: "git reset --hard", miss: "git reset --soft HEAD~1",
	},
	{
		names: list{"checkout"}, run: (*gitCall).checkout, valued: list{"-b", "-B", "--orphan", "--conflict"},
		hit: "git checkout -- .", miss: "git checkout main",
	},
	{
		names: list{"switch"}, run: (*gitCall).checkout, valued: list{"-c", "-C", "--orphan", "--create", "--force-create", "--conflict"},
		hit: "git switch -f main", miss: "git switch main",
	},
	{
		names: list{"restore"}, run: (*gitCall).restore, valued: list{"-s", "--source"},
		hit: "git restore .", miss: "git restore --staged .",
	},
	{
		names: list{"clean"}, run: (*gitCall).clean, valued: list{"-e", "--exclude"},
		hit: "git clean -fd", miss: "git clean -nd",
	},
	{
		names: list{"rm", "checkout-index", "read-tree"}, run: (*gitCall).plumbing,
		hit: "git rm -rf src", miss: "git rm -r --cached src",
	},
	{
		names: list{"stash"}, run: (*gitCall).stash, valued: list{"-m", "--message"},
		hit: "git stash clear", miss: "git stash pop",
	},
	{
		names: list{"branch"}, run: (*gitCall).branch,
		valued: list{"-u", "--contains", "--merged", "--no-merged", "--points-at", "--format", "--sort"},
		hit:    "git branch -D experiment", miss: "git branch -d experiment",
	},
	{
		names: list{"update-ref"}, run: (*gitCall).updateRef, valued: list{"-m"},
		hit: "git update-ref -d refs/heads/experiment", miss: "git update-ref -d refs/heads/merged-work",
	},
	{
		names: list{"reflog", "gc", "prune", "maintenance", "repack"}, run: (*gitCall).expire, valued: list{"--expire", "--expire-unreachable"},
		hit: "git gc --prune=now", miss: "git gc",
	},
	{
		names: list{"worktree"}, run: (*gitCall).worktree, valued: list{"-b", "-B"},
		hit: "git worktree remove --force ../other", miss: "git worktree remove ../other",
	},
	{
		names: list{"submodule"}, run: (*gitCall).submodule,
		hit: "git submodule foreach git reset --hard", miss: "git submodule foreach git status",
	},
	{
		names: list{"push", "send-pack"}, run: (*gitCall).push,
		valued: list{"-o", "--push-option", "--repo", "--receive-pack", "--exec"},
		hit:    "git push --force", miss: "git push --force-with-lease",
	},
	{
		names: list{"filter-branch", "filter-repo"}, run: (*gitCall).filter,
		hit: "git filter-repo --path src", miss: "git filter-repo --analyze",
	},
	{
		names: list{"add", "stage", "commit"}, run: (*gitCall).record,
		valued: list{"-m", "-F", "-C", "-c", "-t", "--message", "--file", "--author", "--date", "--chmod"},
		hit:    "git add -f .env", miss: "git add .env.example",
	},
	{
		names: list{"clone", "init"}, run: (*gitCall).create,
		valued: list{
			"-b", "-o", "-c", "-j", "--branch", "--origin", "--depth", "--config", "--filter", "--template", "--initial-branch",
		},
		hit: "git clone . ../copy && rm -rf ../other-repo", miss: "git clone . ../copy && rm -rf ../copy",
	},
	{
		names: list{"rebase", "bisect"}, run: (*gitCall).runs, valued: list{"-x", "-s", "-X", "--exec", "--onto", "--strategy"},
		hit: "git rebase -x 'rm -rf src' main", miss: "git rebase -x make main",
	},
	{
		names: list{"show", "cat-file", "diff", "credential", "credential-store", "credential-osxkeychain", "credential-manager"},
		run:   (*gitCall).show,
		hit:   "git show HEAD:.env", miss: "git show HEAD:README.md",
	},
	{
		names: list{"rev-parse", "ls-files", "status"}, run: (*gitCall).paths,
		hit: "git ls-files | xargs rm", miss: "git ls-files '*.pyc' | xargs rm",
	},
	{
		names: list{"mv"}, run: (*gitCall).move,
		hit: "git mv -f README.md ../.bashrc", miss: "git mv README.md ../.bashrc",
	},
	{
		names: list{"fetch"}, run: (*gitCall).fetch, valued: list{"--depth", "--refmap", "-j"},
		hit: "git fetch origin +main:experiment", miss: "git fetch origin main:experiment",
	},
	{
		names: list{"archive"}, run: (*gitCall).archive, valued: list{"-o", "--output", "--format", "--prefix"},
		hit: "git archive HEAD | tar x", miss: "git archive HEAD | tar x -C /tmp",
	},
	{
		names: list{"apply"}, run: (*gitCall).apply, valued: list{"-p"},
		hit: "git diff | git apply -R", miss: "git diff | git apply -R --check",
	},
	{
		names: list{"subtree"}, run: (*gitCall).subtree, valued: list{"-P", "-m", "--prefix"},
		hit: "git subtree push -P dist origin +main", miss: "git subtree push -P dist origin site",
	},
	{
		names: list{"log", "grep", "blame"}, run: (*gitCall).showLines, valued: list{"-e", "-S", "-G", "-A", "-B", "-C", "--grep"},
		hit: "git log -p -- .env", miss: "git log -- .env",
	},
	{
		names: list{"lfs"}, run: (*gitCall).largeFiles,
		hit: "git lfs migrate import --everything", miss: "git lfs migrate info --everything",
	},
	{
		names: list{"config"}, run: (*gitCall).configure, valued: list{"-f", "--file", "--type"},
		hit: "git config -f .git/config gc.pruneExpire now; git gc", miss: "git config gc.pruneExpire never; git gc",
	},
	{
		names: list{"obliterate", "clear", "clear-soft", "undo", "delete-branch"}, run: (*gitCall).extra,
		hit: "git delete-branch experiment", miss: "git undo",
	},
}
