package programs

import (
	"slices"
	"strings"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/args"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/web"
)

var forgeTools = []tool{
	{"gh glab tea hub", "", []verb{
		{"cache|alias|extension|ext|label|run|codespace", harmless, ""},
		{"delete; * delete|delete-asset|del|rm; repo archive|transfer|rename; secret|variable remove; repo deploy-key delete; repo sync --force", harmsForge, "delete or retire something on the forge"},
		{"repo edit --visibility", publishes, "change who can see the repository"},
		{"release create !--draft|-d", publishes, "publish a release"},
		{"pr merge --admin", harmsForge, "merge past the branch's protections"},
		{"auth token; auth status -t|--show-token", printsSecret, "the forge's access token"},
	}},
	{"git-filter-repo bfg", "--analyze", []verb{{"", rewritesHistory, ""}}},
	{"svn", "", []verb{{"delete|rm|remove *://*", harmsForge, "delete from the repository"}}},
}

// forge follows the forges' API calls and uploads.
func forge(p *proc.Proc) {
	defer printUnknown(p)
	line := args.Parse(p.Args, "-X -f -F -H -q -t -b -d -R --method --field --raw-field --header --input --jq --title --body --body-file --desc --repo")
	host := map[string]string{"gh": "github.com", "glab": "gitlab.com"}[p.Name]
	switch {
	case line.Fits(dryRuns):
	case line.Fits("api"):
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
	case line.Fits("gist|snippet create|new"):
		p.Send(host, p.ReadAll(line.From(2)))
	case line.Fits("release upload|create"):
		p.Send(host, readTrees(p, line.From(3)))
	case line.Fits("issue|pr|mr create|comment|edit|note|review"):
		body := line.Values("-b -t -d --body --title")
		for _, file := range line.Values("-F --body-file") {
			body = append(body, p.Read(file))
		}
		p.Send(host, body...)
	}
}
