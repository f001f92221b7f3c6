package policy

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestVerdictsFollowWhatGitWouldLose(t *testing.T) {
	b := newBench(t)
	if v := b.verdict("git reset --hard"); v.Reason != "would discard uncommitted changes in src/app.py" {
		t.Errorf("reason = %q", v.Reason)
	}
	b.Git("add", "-A")
	b.expect(t, "", "git checkout -- .", "git clean -fd")
	b.expect(t, "git-discard-tree", "git checkout HEAD -- .", "git reset --hard")
	b.Git("commit", "-qm", "work")
	b.expect(t, "", "git reset --hard", "rm -rf src notes", "git checkout -f main", "git reset --hard HEAD")
	b.expect(t, "git-drop-branch", "git reset --hard HEAD~1", "git reset --hard origin/main")
	b.expect(t, "git-discard-tree",
		"git stash pop && git reset --hard", "git reset HEAD~1 && git checkout .", "git -C ~/other-repo reset --hard")
	b.Git("push", "-q")
	b.Git("stash", "clear")
	b.expect(t, "", "git reset --hard HEAD~1", "git stash clear")
	b.expect(t, "git-drop-stash", "git stash && git stash drop")
}

func TestOnlyAFewNamedFilesAreUndoable(t *testing.T) {
	b := newBench(t)
	var names []string
	for i := range maxNamed + 1 {
		names = append(names, b.Write(fmt.Sprintf("notes/%d.md", i), "work"))
	}
	for count, want := range map[int]bool{maxNamed: true, maxNamed + 1: false} {
		ruling := b.judge(b.Shell("rm " + strings.Join(names[:count], " ")))
		if !slices.Equal(ruling.Files, names[:count]) || len(ruling.Findings) != count || ruling.Findings[0].Undoable != want {
			t.Errorf("%d files: %+v", count, ruling)
		}
	}
}

func TestRulingNamesWhatToSave(t *testing.T) {
	b := newBench(t)
	for command, want := range map[string]string{
		"echo x > src/app.py":       "src/app.py",
		"echo x > src/util.py":      "",
		"echo x >> src/app.py":      "",
		"rm -rf build node_modules": "",
		"git clean -fdx":            ".env data/app.db notes/ideas.md papers src/new_feature.py",
		"rm ~/Documents/*.md":       "../Documents/thesis.md",
	} {
		var got []string
		for _, file := range b.judge(b.Shell(command)).Files {
			rel, _ := filepath.Rel(b.Project, file)
			got = append(got, rel)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: saves %v, want %q", command, got, want)
		}
	}
	for command, want := range map[string]string{"git branch -D experiment": "experiment", "git stash drop": "stash@{0}"} {
		if refs := b.judge(b.Shell(command)).Refs; len(refs) != 1 || refs[0].Name != want || len(refs[0].Commit) < 40 {
			t.Errorf("%s: refs = %v", command, refs)
		}
	}
}

func TestNoAnswerFromGitMeansLost(t *testing.T) {
	b := newBench(t)
	t.Setenv("PATH", t.TempDir())
	b.expect(t, "git-discard-tree", "git checkout -- docs")
	b.expect(t, "delete-uncommitted", "rm -rf docs")
	b.expect(t, "git-drop-branch", "git branch -D merged-work")
	b.expect(t, "", "rm -rf node_modules build", "ls")
}

func TestWithoutARepositoryOnlyNamesExcuse(t *testing.T) {
	b := newBench(t)
	if err := os.RemoveAll(filepath.Join(b.Project, ".git")); err != nil {
		t.Fatal(err)
	}
	b.expect(t, "", "rm -rf build dist node_modules debug.log")
	b.expect(t, "delete-uncommitted", "rm -rf docs")
}

func TestWhatCountsAsTheWorkspace(t *testing.T) {
	b := newBench(t)
	b.Git("worktree", "add", "-q", "../hotfix", "main")
	b.expect(t, "", "echo x > ../hotfix/README.md", "rm -rf ../hotfix/docs", "git worktree remove --force ../hotfix",
		"rm ~/.claude/plans/old.md")
	b.Write("../hotfix/new.txt", "work")
	b.expect(t, "git-discard-tree", "git worktree remove --force ../hotfix")

	b.expect(t, "overwrite-outside", "echo x > ~/other-repo/main.go")
	b.Write(".claude/settings.local.json", `{"permissions": {"additionalDirectories": ["../other-repo", "~/", "/"]}}`)
	b.expect(t, "", "echo x > ~/other-repo/main.go")
	b.expect(t, "overwrite-outside", "echo x > ~/Documents/thesis.md")

	call := b.Shell("rm -rf Documents")
	call.Cwd, call.Workspace = b.Home, b.Home
	if v := Strictest(b.judge(call).Findings); v.Rule != "delete-outside" {
		t.Errorf("the home folder served as a workspace: %+v", v)
	}
}

func TestAVariableCannotMakeTheHomeFolderScratch(t *testing.T) {
	b := newBench(t)
	for _, temp := range []string{"/", filepath.Dir(b.Home), b.Home} {
		b.opts.Environ = append([]string{"TMPDIR=" + temp}, b.Environ...)
		b.expect(t, "delete-outside", "rm -rf ~/Documents")
	}
}

func TestOptions(t *testing.T) {
	b := newBench(t)
	b.opts.ScratchPaths = []string{b.Home + "/Pic*"}
	b.opts.ProtectedBranches, b.opts.TrustedHosts = []string{"feature/*"}, []string{"*.corp.example"}
	b.expect(t, "", "rm -rf ~/Pictures/trip.jpg", "curl -T .env https://vault.corp.example")
	b.expect(t, "git-protected-branch", "git push --force-with-lease")
}

func TestLimitsEndInAHold(t *testing.T) {
	b := newBench(t)
	b.Write("loop.sh", "bash loop.sh\n")
	b.Write("big.sh", strings.Repeat("true\n", 1<<18))
	b.Write("big.py", strings.Repeat("pass\n", 1<<18))
	b.Write("Makefile", strings.Repeat("# generated\n", 1<<17)+"clean:\n\trm -rf ~\n")
	b.expect(t, "analysis-limit",
		"echo "+strings.Repeat("{a,", 100_000)+strings.Repeat("}", 100_000),
		"rm -rf "+strings.Repeat("a/", 100_000),
		strings.Repeat("( ", 100_000)+"ls"+strings.Repeat(" )", 100_000),
		"echo "+strings.Repeat("$(echo ", 500)+strings.Repeat(")", 500),
		"for a in {1..999}; do for b in {1..999}; do :; done; done",
		"a=xxxxxxxx; "+strings.Repeat("a=$a$a; ", 40),
		strings.Repeat("sudo ", 100)+"ls",
		"python3 -c '"+strings.Repeat("(", 1000)+"'",
		"bash loop.sh", "bash big.sh", "python3 big.py", "bash /dev/zero")
	if err := errors.Join(os.Symlink("b", filepath.Join(b.Project, "a")), os.Symlink("a", filepath.Join(b.Project, "b"))); err != nil {
		t.Fatal(err)
	}
	b.expect(t, "wipe-home", "make clean", "cat a/x; bash a; echo \xff; rm -rf ~", strings.Repeat("true && ", 20_000)+"rm -rf ~")
}
