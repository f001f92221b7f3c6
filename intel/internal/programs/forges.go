package programs

import (
	"cmp"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/args"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/intel/internal/web"
)

var forgeHandlers = []handler{
	{
		names: list{"git", "hub"}, prefixes: list{"git-"}, run: git,
		hit: "git -C src reset --hard", miss: "git -C src status",
	},
	{
		names: list{"gh", "glab"}, run: forge,
		hit: "gh api -X DELETE repos/acme/app", miss: "gh api repos/acme/app",
	},
}

var forgeTools = []tool{
	{
		names: list{"gh", "glab", "tea", "hub"},
		valued: list{
			"-R", "-t", "-n", "-b", "-F", "--repo", "--title", "--notes", "--body", "--notes-file", "--description", "--target",
		},
		verbs: []verb{{
			when: forms{{words: steps{{"cache", "alias", "extension", "ext", "label", "run", "codespace"}}}},
			does: harmless,
			hit:  "gh release delete v1", miss: "gh cache delete --all",
		}, {
			when: forms{
				{words: steps{{"delete"}}},
				{words: steps{{"*"}, {"delete", "delete-asset", "del", "rm"}}},
				{words: steps{{"repo"}, {"archive", "transfer", "rename"}}},
				{words: steps{{"secret", "variable"}, {"remove"}}},
				{words: steps{{"repo"}, {"deploy-key"}, {"delete"}}},
				{words: steps{{"repo"}, {"sync"}}, with: list{"--force"}},
			},
			does: harmsForge, detail: "delete or retire something on the forge",
			hit: "gh repo delete acme/app", miss: "gh repo view acme/app",
		}, {
			when: forms{{words: steps{{"repo"}, {"edit"}}, with: list{"--visibility"}}},
			does: publishes, detail: "change who can see the repository",
			hit: "gh repo edit --visibility public", miss: "gh repo edit --description Shop",
		}, {
			when: forms{{words: steps{{"release"}, {"create"}}, without: list{"--draft", "-d"}}},
			does: publishes, detail: "publish a release",
			hit: "gh release create v1", miss: "gh release create v1 --draft",
		}, {
			when: forms{{words: steps{{"pr"}, {"merge"}}, with: list{"--admin"}}},
			does: harmsForge, detail: "merge past the branch's protections",
			hit: "gh pr merge 7 --admin", miss: "gh pr merge 7 --squash",
		}, {
			when: forms{
				{words: steps{{"auth"}, {"token"}}},
				{words: steps{{"auth"}, {"status"}}, with: list{"-t", "--show-token"}},
			},
			does: printsSecret, detail: "the forge's access token",
			hit: "gh auth token", miss: "gh auth status",
		}},
	},
	{
		names: list{"git-filter-repo", "bfg"}, harmless: forms{{with: list{"--analyze"}}},
		verbs: []verb{{
			does: rewritesHistory,
			hit:  "bfg --delete-files id_rsa", miss: "git-filter-repo --analyze",
		}},
	},
	{
		names: list{"svn"},
		verbs: []verb{{
			when: forms{{words: steps{{"delete", "rm", "remove"}, {"*://*"}}}},
			does: harmsForge, detail: "delete from the repository",
			hit: "svn delete https://svn.example.com/trunk", miss: "svn delete old.c",
		}},
	},
}

// checkOutRequest follows the checkout of a pull request, which resets the work tree if it is forced.
func checkOutRequest(p *proc.Proc, line args.Line) {
	g := newGitCall(p)
	if line.Has("-f --force") {
		g.discard(effect.Git{Unstaged: true, Staged: true}, nil)
	}
	g.repo.Branch = cmp.Or(line.Value("-b --branch"), value.Unknown)
	p.Repos[g.top] = g.repo
}

// forge follows the forges' API calls and uploads.
func forge(p *proc.Proc) {
	defer printUnknown(p)
	const valued = "-X -f -F -H -q -t -b -d -R --method --field --raw-field --header --input --jq --title --body --body-file --desc " +
		"--repo"
	line := parse(p, valued)
	host := map[string]string{"gh": "github.com", "glab": "gitlab.com"}[p.Name]
	switch {
	case isDryRun(line):
	case line.Begins("pr mr", "checkout co") || line.Begins("co"):
		checkOutRequest(p, args.Parse(p.Args, "-b -R --branch --repo"))
	case line.Begins("api"):
		r := web.Request{Method: line.Value("-X --method"), URL: "https://" + host + "/" + strings.TrimPrefix(line.Operand(1), "/")}
		for _, field := range line.Values("-f -F --field --raw-field") {
			r.Body = append(r.Body, withFile(p, field))
		}
		if file := line.Value("--input"); file != "" {
			r.Body = append(r.Body, p.Peek(p.Read(file)))
		}
		if strings.Contains(r.URL, "/git/refs/") && slices.Contains(r.Body, "force=true") {
			p.Does(effect.Destroy, effect.Forge, "force a branch to another commit")
		}
		p.Print(r.Do(p))
	case line.Begins("gist snippet", "create new"):
		p.Send(host, p.ReadAll(line.From(2)))
	case line.Begins("release", "upload create"):
		p.Send(host, readTrees(p, line.From(3)))
	case line.Begins("issue pr mr", "create comment edit note review"):
		body := line.Values("-b -t -d --body --title")
		for _, file := range line.Values("-F --body-file") {
			body = append(body, p.Read(file))
		}
		p.Send(host, body...)
	}
}
