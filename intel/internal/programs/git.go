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
	"github.com/belay-hooks/belay/internal/base/words"
)

// gitCall is one git command, after its global options.
type gitCall struct {
	*proc.Proc
	line args.Line
	top  string
	repo proc.Repo
	// given holds the settings on its command line and in its environment.
	given gitSettings
}

func newGitCall(p *proc.Proc) *gitCall {
	top := nearest(p, ".git")
	return &gitCall{Proc: p, top: top, repo: p.Repos[top]}
}

const gitGlobalValued = "-C -c --git-dir --work-tree --namespace --config-env --attr-source --super-prefix"

func git(p *proc.Proc) {
	defer printUnknown(p)
	if command, direct := strings.CutPrefix(p.Name, "git-"); direct { // as in git's own folder of programs
		p.Args = append([]string{command}, p.Args...)
	}
	global := args.Leading(p.Args, gitGlobalValued)
	enterRepository(p, global)
	name, rest := global.Operand(0), global.From(1)
	given := givenSettings(p, global)
	runConfiguredPrograms(p, given)
	for i := range gitCommands {
		c := &gitCommands[i]
		if !slices.Contains(c.names, name) {
			continue
		}
		g := newGitCall(p)
		p.Name, g.given, g.line = name, given, styleOf("git").Parse(rest, spaced(c.valued))
		if helps := g.line.Has("--help") || g.line.Has("-h") && name != "grep"; !helps && !global.Has("--help") {
			c.run(g)
		}
		p.Repos[g.top] = g.repo
		return
	}
	// No alias can hide a built-in command, so the common ones are spared a look at the settings.
	const common = "pull merge tag remote describe revert cherry-pick shortlog rev-list merge-base ls-remote"
	if words.Has(common, name) {
		return
	}
	g := newGitCall(p)
	g.given = given
	if alias := g.settings().get("alias." + name); alias != "" {
		runAlias(p, alias, given, rest)
	}
}

// enterRepository moves p to the work tree that options or variables name.
func enterRepository(p *proc.Proc, global args.Line) {
	for _, dir := range global.Values("-C") {
		in(p, dir)
	}
	gitDir := cmp.Or(global.Value("--git-dir"), p.Assigned("GIT_DIR"))
	if tree := cmp.Or(global.Value("--work-tree"), p.Assigned("GIT_WORK_TREE")); tree != "" {
		in(p, tree)
	} else if gitDir != "" {
		in(p, strings.TrimSuffix(strings.TrimSuffix(gitDir, "/"), ".git"))
	}
}

func runAlias(p *proc.Proc, alias string, given gitSettings, rest []string) {
	for i, s := range given { // git hands them on
		n := strconv.Itoa(i)
		p.Vars = p.Vars.Export("GIT_CONFIG_KEY_"+n, s.key).Export("GIT_CONFIG_VALUE_"+n, s.value)
	}
	script, isShell := strings.CutPrefix(alias, "!")
	if !isShell {
		script = "git " + script
	}
	p.Print(p.Shell(script+` "$@"`, append([]string{"git"}, rest...)...))
}

func (g *gitCall) emit(kind effect.Kind, op effect.Op, details effect.Git) {
	e := g.Locate(".", true)
	if kind == effect.Push {
		e.Host = g.hostOf(details.Remote)
	}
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
	g.repo.AllStaged = g.repo.AllStaged || len(named) == 0 && (g.line.Has("-A --all") || g.Clean(g.Dir) == g.top)
	// Whether git ignores a secret file here is for the policy to ask.
	for _, name := range g.List(".") {
		if g.SecretFile(path.Join(g.Dir, name)) != "" && !g.IsDir(name) {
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
	if g.Name == "rebase" && len(g.line.Operands) == 2 { // it checks the second one out first
		g.repo.Branch = g.line.Operands[1]
	}
	for _, script := range g.line.Values("-x --exec") {
		g.Shell(script)
	}
	if at := slices.Index(g.Args, "run"); at >= 0 && g.Name == "bisect" {
		g.Exec(g.Args[at+1:]...)
	}
}

func (g *gitCall) show() {
	switch {
	case strings.HasPrefix(g.Name, "credential") && g.line.Begins("fill get"):
		g.Print(g.Credential("a stored git password"))
	case g.Name == "diff" && g.comparesWorkTree():
		g.Print(g.New(value.Hole{Name: unstagedChanges}))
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

func (g *gitCall) comparesWorkTree() bool {
	whole := len(g.line.Operands) == 0 || len(g.line.Operands) == 1 && words.Has("HEAD .", g.line.Operands[0])
	return whole && !g.line.Has("--name-only --stat --cached --staged")
}

// showLines follows the subcommands that print lines of the files that they are given.
func (g *gitCall) showLines() {
	files := g.line.Operands
	switch {
	case g.Name == "log" && !g.line.Has("-p -u --patch"), g.Name == "grep" && g.line.Has("-l -L -c -q --name-only --count --quiet"):
		return
	case g.Name == "grep" && !g.line.Has("-e"):
		files = g.line.From(1)
	}
	for _, file := range files {
		if g.SecretFile(g.Abs(file)) != "" {
			g.Print(g.Read(file))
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
