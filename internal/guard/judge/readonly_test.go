package judge

import "testing"

func TestCallsThatOnlyDiscard(t *testing.T) {
	for command, want := range map[string]bool{
		"rm -rf a *.py": true, "cd src && rm a; ls": true, "git reset -q --hard HEAD && git clean -fd": true, "git checkout -- a b": true,
		"git checkout .": true, "git checkout src/a": true, "rm a; git checkout other": false,
		"git restore a b": true, "git rm -f a": true,
		"rm a && make": false, "rm a; echo x > b": false, "git reset --hard HEAD~1": false, "git checkout -f other": false,
		"git checkout other -- a": false, "git restore --source=v1 a": false, "git $VERB": false, "git": false, "mv a b": false,
	} {
		if got := shellOnlyDiscards(command, []string{"/project/src/a"}); got != want {
			t.Errorf("%s: only discards = %v", command, got)
		}
	}
}

func TestOnlyKnownReadersSkipTheCheckpoint(t *testing.T) {
	for _, command := range []string{
		"ls -la src/*.go", "cd src && cat a b | grep -n x | sort -u | uniq -c | head", "git status --short 2>&1", "git -C lib log -3 2>/dev/null",
		"sed -n '10,20p' a.go", `find . -name "*.go" -type f`, "rg -n 'a b' src/*.go", `for f in *.go; do wc -l "$f"; done`, "echo $(pwd) $HOME",
		"cat <<EOF\ntext\nEOF", "git stash list", "git branch -a", "belay diff 12ab", "command -v go", "[ -f a ] && diff a b",
	} {
		if !shellOnlyReads(command) {
			t.Errorf("%s: pays for a checkpoint", command)
		}
	}
	for _, command := range []string{
		"make", "./ls", "bin/cat a", "$LS", `"$@"`, "ls > a", "ls >> a", "ls &> a", "ls >& a", "ls >| a", "cat <> a", "> a", "ls | tee a", "ls; rm a",
		"echo $(./x)", "echo `./x`", "cat <(./x)", "cat <<EOF\n$(./x)\nEOF", "echo ${a:-$(./x)}", "PATH=. ls", "PATH=.; ls", "export PATH=.; ls",
		"for PATH in .; do ls; done", "ls() { ./x; }; ls", "sed -i s/a/b/ f", "sed -n 'w out' f", "sed -n 1p -i f", "sed -n 1p *", "sort -uo a b",
		"sort --output=a b", "uniq a b", "find . -delete", `find . -de\lete`, "find . $ACTION", "find . -{print,delete}", "rg --pre ./x a",
		"git stash", "git checkout .", "git -c core.pager=./x log", "git diff --output=a", "git commit -m x", "git branch -D x", "git remote remove x",
		"awk '{print > \"a\"}' b", "xargs rm", "env ./x", "command ./x", "time ./x", "printf -v PATH .", "belay undo", "ls (", "tree -o a",
	} {
		if shellOnlyReads(command) {
			t.Errorf("%s: counts as read-only", command)
		}
	}
}
