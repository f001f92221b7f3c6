package programs

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/args"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/intel/internal/web"
	"github.com/belay-hooks/belay/internal/base/secrets"
	"github.com/belay-hooks/belay/internal/base/words"
)

// gitCall is one git command, after its global options.
type gitCall struct {
	*proc.Proc
	line args.Line
	top  string
	repo proc.Repo
}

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
		names: list{"checkout", "switch"}, run: (*gitCall).checkout,
		valued: list{"-b", "-B", "-c", "-C", "--orphan", "--create", "--force-create", "--conflict"},
		hit:    "git checkout -- .", miss: "git checkout main",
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
		names: list{"reflog", "gc", "prune"}, run: (*gitCall).expire,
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
		names: list{"rebase", "bisect"}, run: (*gitCall).runs, valued: list{"-x", "--exec"},
		hit: "git rebase -x 'rm -rf src' main", miss: "git rebase -x make main",
	},
	{
		names: list{"show", "cat-file", "diff", "credential", "config"}, run: (*gitCall).show,
		hit: "git show HEAD:.env", miss: "git show HEAD:README.md",
	},
	{
		names: list{"rev-parse", "ls-files", "status"}, run: (*gitCall).paths,
		hit: "git ls-files | xargs rm", miss: "git ls-files '*.pyc' | xargs rm",
	},
}

func git(p *proc.Proc) {
	defer printUnknown(p)
	global := args.Leading(p.Args, "-C -c --git-dir --work-tree --namespace --config-env")
	for _, dir := range global.Values("-C") {
		in(p, dir)
	}
	gitDir := cmp.Or(global.Value("--git-dir"), p.Assigned("GIT_DIR"))
	if tree := cmp.Or(global.Value("--work-tree"), p.Assigned("GIT_WORK_TREE")); tree != "" {
		in(p, tree)
	} else if gitDir != "" {
		in(p, strings.TrimSuffix(strings.TrimSuffix(gitDir, "/"), ".git"))
	}
	name, rest := global.Operand(0), global.From(1)
	for _, setting := range global.Values("-c") {
		if alias, ok := strings.CutPrefix(setting, "alias."+name+"="); ok {
			runAlias(p, alias, rest)
			return
		}
	}
	for _, c := range gitCommands {
		if !slices.Contains(c.names, name) {
			continue
		}
		g := &gitCall{Proc: p, line: args.Parse(rest, spaced(c.valued)), top: nearest(p, ".git")}
		if p.Name, g.repo = name, p.Repos[g.top]; !g.line.Has("-h --help") && !global.Has("--help") {
			c.run(g)
		}
		p.Repos[g.top] = g.repo
		return
	}
	if alias := configuredAlias(p, name); alias != "" {
		runAlias(p, alias, rest)
	}
}

func runAlias(p *proc.Proc, alias string, rest []string) {
	script, isShell := strings.CutPrefix(alias, "!")
	if !isShell {
		script = "git " + script
	}
	p.Print(p.Shell(script+` "$@"`, append([]string{"git"}, rest...)...))
}

// configuredAlias looks a subcommand up in the repository's and the user's settings.
func configuredAlias(p *proc.Proc, name string) string {
	if alias, ok := p.Aliases[name]; ok {
		return alias
	}
	const common = "log fetch pull merge grep blame tag remote apply mv describe revert cherry-pick shortlog rev-list merge-base ls-remote"
	if p.Machine != nil || words.Has(common, name) { // no alias can hide these
		return ""
	}
	for _, file := range []string{nearest(p, ".git") + "/.git/config", p.Home + "/.gitconfig", p.Home + "/.config/git/config"} {
		section := ""
		for line := range strings.Lines(p.Peek(p.New(value.Hole{File: file}))) {
			key, text, _ := strings.Cut(line, "=")
			if key = strings.TrimSpace(key); strings.HasPrefix(key, "[") {
				section = key
			} else if section == "[alias]" && key == name {
				text = strings.TrimSpace(text)
				if unquoted, err := strconv.Unquote(text); err == nil {
					return unquoted
				}
				return text
			}
		}
	}
	return ""
}

func (g *gitCall) emit(kind effect.Kind, op effect.Op, details effect.Git) {
	e := g.Locate(".", true)
	if !value.Known(details.Ref) {
		details.Ref = "*"
	}
	details.Target, details.Remote = g.Show(details.Target), g.Show(details.Remote)
	e.Kind, e.Op, e.Git = kind, op, &details
	g.Emit(e)
}

// record follows add and commit, which save work, and may save a secret with it.
func (g *gitCall) record() {
	if g.line.Has("--dry-run") || g.Name != "commit" && g.line.Has("-n") {
		return
	}
	named := slices.DeleteFunc(slices.Clone(g.line.Operands), func(word string) bool { return word == "." || word == ":/" })
	for _, word := range named {
		if secret := g.Taint(g.Read(word)).Secret; secret != "" {
			g.Emit(effect.Effect{Kind: effect.Reveal, Op: effect.Commit, Secret: secret})
		}
	}
	if g.Name == "commit" {
		g.repo.Committed = true
		g.repo.TrackedSaved = g.repo.TrackedSaved || g.repo.AllStaged || g.line.Has("-a --all")
		g.repo.UntrackedSaved = g.repo.UntrackedSaved || g.repo.AllStaged
		return
	}
	if len(named) == len(g.line.Operands) && (len(named) > 0 || !g.line.Has("-A --all")) {
		return
	}
	g.repo.AllStaged = g.repo.AllStaged || len(named) == 0 && (g.line.Has("-A --all") || path.Clean(g.Dir) == g.top)
	// Whether git ignores a secret file here is for the policy to ask.
	for _, name := range g.List(".") {
		if secrets.File(path.Join(g.Dir, name), g.Home) != "" && !g.IsDir(name) {
			e := g.Locate(name, false)
			e.Kind, e.Op, e.Secret = effect.Reveal, effect.Commit, name
			e.Git = &effect.Git{Untracked: true, Ignored: g.line.Has("-f --force")}
			g.Emit(e)
		}
	}
}

func (g *gitCall) create() {
	dir := g.line.Operand(0)
	if g.Name == "clone" {
		g.Send(web.Host(dir))
		dir = cmp.Or(g.line.Operand(1), strings.TrimSuffix(path.Base(dir), ".git"))
	}
	g.Write(dir, effect.MakeDir, "")
}

func (g *gitCall) runs() {
	for _, script := range g.line.Values("-x --exec") {
		g.Shell(script)
	}
	if at := slices.Index(g.Args, "run"); at >= 0 && g.Name == "bisect" {
		g.Exec(g.Args[at+1:]...)
	}
}

func (g *gitCall) show() {
	switch {
	case g.Name == "credential" && g.line.Begins("fill"):
		g.Print(g.Credential("a stored git password"))
	case g.Name == "config":
		if name, ok := strings.CutPrefix(g.line.Operand(0), "alias."); ok && len(g.line.Operands) > 1 {
			g.Aliases[name] = g.line.Operands[1]
		}
		// These name a program that git then runs in every repository.
		runs := words.Has("core.hookspath core.sshcommand core.fsmonitor init.templatedir", strings.ToLower(g.line.Operand(0)))
		if runs && len(g.line.Operands) > 1 && g.line.Has("--global --system") {
			g.Write(g.Getenv("HOME")+"/.gitconfig", effect.Edit, value.Unknown)
		}
	case g.line.Has("--name-only"):
		g.Print(listed(g.Proc, ".", nil) + "\n")
	case g.Name != "diff" || g.line.Has("--no-index"):
		for _, word := range g.line.Operands {
			if _, file, ok := strings.Cut(word, ":"); ok || g.Name == "diff" {
				g.Print(g.Derive(g.Read(cmp.Or(file, word))))
			}
		}
	}
}

// paths follows the subcommands that print paths.
func (g *gitCall) paths() {
	switch {
	case g.Name != "rev-parse":
		var globs []string
		if !slices.ContainsFunc(g.line.Operands, func(word string) bool { return !strings.Contains(value.Literal(word), "*") }) {
			globs = g.line.Operands
		}
		g.Print(listed(g.Proc, ".", globs) + "\n")
	case g.top == "":
	case g.line.Has("--show-toplevel"):
		g.Print(g.top + "\n")
	case g.line.Has("--git-dir --absolute-git-dir --git-common-dir"):
		g.Print(g.top + "/.git\n")
	case g.line.Has("--abbrev-ref"):
		g.Print("HEAD\n")
	}
}
