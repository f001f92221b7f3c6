package checkpoint

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
)

// newProject has a clean file, an edited one, untracked and ignored work, build output and another branch.
func newProject(t *testing.T) *bench {
	b := newBench(t)
	b.write(".gitignore", ".env\n*.db\n/dist/\n*.log\n/generated/\nlocal.yaml\n/app\n")
	for _, name := range strings.Fields("clean dirty forced") {
		b.write(name+".py", prose(name, 20))
	}
	b.write("dist/kept.sh", prose("kept", 5))
	b.sh(`git init -qb main; git add .; git add -f dist/kept.sh; git commit -qm start
		git checkout -qb other; echo theirs > new.py; echo "other = 1" >> clean.py; git add .; git commit -qm other; git checkout -q main
		find .git/objects -type f -exec touch -t 202001010000 {} +`)
	b.write("dirty.py", prose("dirty", 20)+prose("fresh", 3))
	for name, topic := range map[string]string{
		"new.py": "novel", "src/build/plan.py": "plan", ".env": "env", "data.db": "rows", "local.yaml": "mine", "dist/kept.sh": "changed",
		"dist/app.js": "bundle", "run.log": "log", "generated/api.py": "api", "node_modules/x/index.js": "module", "__pycache__/a.pyc": "cache",
	} {
		b.write(name, prose(topic, 10))
	}
	return b
}

func TestOnlyLossesAreSpokenOf(t *testing.T) {
	for script, want := range map[string]string{
		"rm new.py":                                                         "new.py:deleted",
		"rm -r src .env data.db local.yaml":                                 ".env:deleted data.db:deleted local.yaml:deleted src/build/plan.py:deleted",
		"rm -r dist":                                                        "dist/kept.sh:deleted",
		": > new.py; echo > dirty.py":                                       "dirty.py:emptied new.py:emptied",
		"git checkout dirty.py":                                             "dirty.py:reverted",
		"git show HEAD:dirty.py > dirty.py":                                 "dirty.py:reverted",
		"git checkout dirty.py; git add dirty.py":                           "dirty.py:reverted",
		"git stash; git stash drop":                                         "dirty.py:reverted dist/kept.sh:reverted",
		"git add new.py; git rm -f new.py":                                  "new.py:deleted",
		"git checkout -f other":                                             "dirty.py:reverted dist/kept.sh:reverted new.py:reverted",
		"seq 50 > new.py":                                                   "new.py:replaced",
		"mv dirty.py new.py":                                                "new.py:replaced",
		"rm new.py; mkdir new.py":                                           "new.py:deleted",
		"rm new.py; ln -s clean.py new.py":                                  "new.py:deleted",
		"rm -rf .git clean.py":                                              ".git:deleted clean.py:deleted",
		"head -n 1 dirty.py > t; mv t dirty.py":                             "dirty.py:replaced",
		"git show other:clean.py > dirty.py":                                "dirty.py:replaced",
		"git checkout dirty.py; echo 'x = 1' >> dirty.py":                   "dirty.py:reverted",
		"git diff dirty.py > work.patch; git checkout dirty.py":             "",
		"echo more >> dirty.py; git commit -am edit; git gc":                "",
		"sed s/fresh/newer/g dirty.py > t; mv t dirty.py":                   "",
		"echo more >> new.py; echo new > other.py":                          "",
		"sed 's/fresh1/x/' dirty.py >t; mv t dirty.py":                      "",
		`tr '" ' "'\t" < new.py > t; mv t new.py`:                           "",
		"sort -r new.py > t; mv t new.py":                                   "",
		"mv new.py src; mv src lib":                                         "",
		"mv new.py old.py; echo more >> old.py":                             "",
		"cat new.py >> clean.py; rm new.py":                                 "",
		"gzip new.py":                                                       "",
		"git add -A; git commit -m all; rm new.py":                          "",
		"echo more >> dirty.py; git commit -am edit":                        "",
		"echo more >> dirty.py; git add dirty.py":                           "",
		"git stash -u":                                                      "",
		"git stash -u; git checkout other":                                  "",
		"git checkout -b x; git add -A; git commit -m x; git checkout main": "",
		"rm clean.py; seq 9 > forced.py":                                    "",
		"rm -r dist/app.js run.log generated node_modules __pycache__":      "",
		"echo src >> .gitignore; echo build >> .gitignore":                  "",
		"chmod 600 new.py":                                                  "",
	} {
		t.Run(script, func(t *testing.T) {
			t.Parallel()
			b := newProject(t)
			if _, lost := b.run(script); lost != want {
				t.Errorf("lost %q, want %q", lost, want)
			}
		})
	}
}

func TestGitsFormOfAFileCountsAsCommitted(t *testing.T) {
	b := newBench(t)
	b.write("dos.txt", strings.ReplaceAll(prose("dos", 5), "\n", "\r\n"))
	b.write("nested/a.py", prose("nested", 5))
	b.sh("cd nested; git init -q; git add .; git commit -qm a; cd ..; git init -q; git -c core.autocrlf=true add dos.txt; git commit -qm dos")
	_, lost := b.run("rm dos.txt nested/a.py")
	b.says(lost, "")
}

func TestLossesThatNeedPreparing(t *testing.T) {
	const (
		nested    = "mkdir lib; cd lib; git init -q; seq 100 200 > a; git add .; git commit -qm a"
		submodule = "git init -q ../lib; cd ../lib; seq 100 200 > a; seq 300 400 > b; git add .; git commit -qm a; cd ../project\n" +
			"git -c protocol.file.allow=always submodule -q add ../lib lib"
		older = "echo 'second = 2' >> clean.py; git commit -qm second clean.py; echo 'third = 3' >> clean.py"
		form  = "for i in $(seq 20); do echo \"this is line $i of the file that is called $name\"; done > $name"
	)
	for _, c := range []struct{ prepare, script, want string }{
		{"ln -s clean.py link", "rm link", "link:deleted"},
		{"ln -s clean.py link", "mv link moved", ""},
		{"ln -s clean.py link; git add link; git commit -qm link", "rm link", ""},
		{"mkdir build; echo one > build/ci.sh; git add build; echo 'the next step' > build/new.sh", "rm build/new.sh", "build/new.sh:deleted"},
		{"mkdir build; echo 'made by a tool' > build/new.js", "rm -r build", ""},
		{nested, "rm -rf lib/.git", "lib/.git:deleted"},
		{nested, "mv lib moved", ""},
		{submodule, "rm -rf lib", ""},
		{submodule + "; echo more >> lib/b", "rm -rf lib", "lib/b:deleted"},
		{"git worktree add -q tree other; rm new.py; echo 'one more' > tree/mine", "git worktree remove -f tree", "tree/mine:deleted"},
		{older, "git show HEAD~1:clean.py > clean.py", "clean.py:reverted"},
		{"name=first; " + form, "rm first; name=second; " + form, "first:deleted"},
		{"seq -f 'my line number %g' 9 > a", "seq -f 'generated line number %g' 9 > a", "a:replaced"},
		{"seq -f 'my line number %g' 9 > a", "fmt -w 50 a > t; mv t a", ""},
		{"echo 'my work' > a", "echo junk > a", "a:replaced"},
		{"echo 1.2.3 > a; echo hello > b", "echo 2.0.0 > a; echo world > b", ""},
	} {
		t.Run(c.script, func(t *testing.T) {
			t.Parallel()
			b := newProject(t)
			b.sh(c.prepare)
			if _, lost := b.run(c.script); lost != c.want {
				t.Errorf("lost %q, want %q", lost, c.want)
			}
		})
	}
}

func TestManyFilesAreLookedUpTogether(t *testing.T) {
	for _, format := range []string{"sha1", "sha256"} {
		b := newBench(t)
		for i := range 250 {
			b.write(fmt.Sprint("committed/", i), prose(fmt.Sprint("c", i), 1))
			b.write(fmt.Sprint("stashed/", i), strings.ReplaceAll(prose(fmt.Sprint("s", i), 1), "\n", "\r\n"))
		}
		b.sh("git init -q --object-format=" + format + "; git add committed; git commit -qm a; echo 'more words' >> committed/7")
		_, lost := b.run("rm -r committed; git -c core.autocrlf=true stash -u -- stashed")
		if lost != "committed/7:deleted" {
			t.Errorf("%s: lost %.100q", format, lost)
		}
	}
}

func TestWhatIsSaved(t *testing.T) {
	b := newProject(t)
	b.write("env2/pyvenv.cfg", "home = /usr")
	b.write("env2/lib/a.py", "x")
	b.write("app", "\x7fELF and so on")
	b.must(os.Chmod(b.path("app"), 0o755))
	check := func(saved, left string) {
		t.Helper()
		c := b.begin(b.about()).Change
		w, err := b.store().enter(t.Context(), b.root, c.dir)
		b.must(err)
		defer w.leave()
		entries, err := w.pack.readList(c.Before)
		b.must(err)
		for name := range strings.FieldsSeq(saved + " " + left) {
			got := slices.ContainsFunc(entries, func(e Entry) bool { return e.Path == name && e.hasContent() })
			if want := slices.Contains(strings.Fields(saved), name); got != want {
				t.Errorf("%s: saved = %v", name, got)
			}
		}
	}
	check("clean.py new.py .env data.db dist/kept.sh src/build/plan.py generated/api.py",
		"dist/app.js run.log node_modules/x/index.js __pycache__/a.pyc env2/lib/a.py app .git/HEAD")
	b.remove(".git", ".gitignore")
	b.write("bin/deploy.sh", "#!/bin/sh")
	check("clean.py .env src/build/plan.py bin/deploy.sh", "dist/app.js run.log node_modules/x/index.js")
}

func TestIgnoreRulesAreReadAsGitReadsThem(t *testing.T) {
	b := newBench(t)
	b.write(".gitignore", "\xef\xbb\xbf*.log\r\n!keep.log\r\n# note\r\n/top \r\nonly/\r\ndeep/**\r\n"+
		"!deep/yes\r\n**/any/x\r\n{a,b}\r\n\\#hash\r\n[cd]?.txt")
	b.write("sub/.gitignore", "!sub.log\n/near\n")
	names := strings.Fields("a.log keep.log sub/a.log sub/sub.log top sub/top only/f sub/only " +
		"deep/no deep/yes sub/any/x {a,b} a #hash c1.txt near sub/near")
	for _, name := range names {
		b.write(name, "x")
	}
	ignored := strings.Fields(b.sh("git init -q; git ls-files --others --ignored --exclude-standard"))
	sieve := b.store().unlocked(b.root, b.stored("")).newSieve(t.Context())
	for _, name := range names {
		if got := sieve.ignores(&scope{path: b.root, repo: b.root}, name, false); got != slices.Contains(ignored, name) {
			t.Errorf("%s: ignored = %v, unlike git", name, got)
		}
	}
}

func TestSavedWhateverGitSaysOfTheFile(t *testing.T) {
	for prepare, script := range map[string]string{
		"git update-index --skip-worktree dirty.py":    "rm dirty.py",
		"git update-index --assume-unchanged dirty.py": "rm dirty.py",
		"git rm -q --cached dirty.py":                  "git reset --hard",
		"true":                                         "git checkout -f other",
	} {
		b := newProject(t)
		b.sh(prepare)
		dirty, novel := b.read("dirty.py"), b.read("new.py")
		id, lost := b.run(script)
		b.says(lost, "dirty.py")
		b.undo(id)
		b.holds("dirty.py", dirty)
		b.holds("new.py", novel)
	}
}

func TestAStampIsOnlyTrustedAfterItsClockTick(t *testing.T) {
	start := time.Unix(1000, 500_000_123)
	for changed, want := range map[time.Time]bool{
		start.Add(-time.Second): true, start.Add(-4 * time.Millisecond): false, start.Add(time.Hour): false,
		time.Unix(999, 0): false, time.Unix(990, 0): true,
	} {
		if got := (stamp{changed: changed.UnixNano()}).settled(start); got != want {
			t.Errorf("changed at %v: settled = %v", changed, got)
		}
	}
}
