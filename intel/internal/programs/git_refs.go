package programs

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/words"
)

// mergedBranches names the output of git branch --merged, whose deletion loses nothing.
const mergedBranches = "a merged branch"

func (g *gitCall) branch() {
	line := g.line
	forced := line.Has("-D -M -C -f --force")
	if line.Has("-m -M --move") && len(line.Operands) == 1 {
		defer func() { g.repo.Branch = line.Operands[0] }()
	}
	switch {
	case line.Has("--show-current"):
		g.Print("HEAD\n")
	case line.Has("--merged"):
		g.Print(g.New(value.Hole{Name: mergedBranches}))
	case !forced || line.Has("-r --remotes") || len(line.Operands) == 0:
	case line.Has("-D -d --delete"):
		for _, name := range line.Operands {
			if g.Show(name) != mergedBranches {
				g.moveBranch(name, "")
			}
		}
	case line.Has("-M -C -m -c --move --copy"):
		g.moveBranch(last(line.Operands), cmp.Or(last(allButLast(line.Operands)), "HEAD"))
	default:
		g.moveBranch(line.Operands[0], cmp.Or(line.Operand(1), "HEAD"))
	}
}

func (g *gitCall) updateRef() {
	ref, target := g.line.Operand(0), g.line.Operand(1)
	if g.line.Has("-d") {
		target = ""
	}
	switch name, isBranch := strings.CutPrefix(ref, "refs/heads/"); {
	case ref == "refs/stash":
		g.emit(effect.GitDiscard, effect.Stash, effect.Git{Ref: "*"})
	case ref == "HEAD":
		g.moveBranch("", target)
	case isBranch || !value.Known(ref) || g.line.Has("--stdin"):
		g.moveBranch(cmp.Or(name, value.Unknown), target)
	}
}

// expire follows the commands that forget the reflog and unreachable commits once they are old enough.
func (g *gitCall) expire() {
	line := g.line
	if line.Has("-n --dry-run") || g.Name == "reflog" && !line.Begins("expire delete drop") {
		return
	}
	ages := line.Values("--prune --expire --expire-unreachable --unpack-unreachable --cruft-expiration")
	if g.Name == "gc" || g.Name == "reflog" || line.Begins("run") {
		inForce := map[string]string{}
		for _, s := range g.settings() {
			overridden := s.key == "gc.pruneexpire" && (g.Name == "reflog" || len(ages) > 0 || line.Has("--no-prune"))
			if words.Fits("gc.pruneexpire gc.*reflogexpire*", s.key) && !overridden {
				inForce[s.key] = s.value
			}
		}
		ages = slices.AppendSeq(ages, maps.Values(inForce))
	}
	whateverTheAge := g.Name == "prune" && !line.Has("--expire") || line.Begins("delete drop")
	if whateverTheAge || slices.ContainsFunc(ages, isRecent) {
		g.emit(effect.GitDiscard, effect.Recovery, effect.Git{})
	}
}

// isRecent reports whether one of git's dates, such as 5.minutes.ago, is less than a day back.
func isRecent(date string) bool {
	parts := words.Split(date)
	if len(parts) == 0 {
		return !value.Known(date)
	}
	return words.Has("now all 0", parts[0]) || len(parts) > 1 && words.Fits("second* minute* hour*", parts[1])
}

// fetch follows refspecs that force or prune local branches.
func (g *gitCall) fetch() {
	refspecs := g.line.From(1)
	if len(refspecs) == 0 { // those in the files are a mirror's, or spare the local branches
		refspecs = g.given.values("remote." + cmp.Or(g.line.Operand(0), "origin") + ".fetch")
	}
	for _, spec := range refspecs {
		spec, plus := strings.CutPrefix(value.Literal(spec), "+")
		source, target, _ := strings.Cut(spec, ":")
		target = strings.TrimPrefix(target, "refs/heads/")
		if target == "" || strings.HasPrefix(target, "refs/") || g.line.Has("--dry-run") {
			continue
		}
		forced := plus || g.line.Has("-f --force")
		switch many := strings.Contains(target, "*"); {
		case many && (forced || g.line.Has("-p --prune") || g.settings().get("fetch.prune") == "true"):
			g.moveBranch(value.Unknown, "")
		case forced:
			g.moveBranch(target, g.line.Operand(0)+"/"+strings.TrimPrefix(source, "refs/heads/"))
		}
	}
}

func (g *gitCall) filter() {
	if !g.line.Has("--dry-run --analyze --version") {
		g.emit(effect.GitRewrite, effect.History, effect.Git{})
	}
}

func (g *gitCall) largeFiles() {
	switch {
	case g.line.Begins("migrate", "import export") && !g.line.Has("--no-rewrite"):
		g.filter()
	case g.line.Begins("prune") && g.line.Has("-f --force") && !g.line.Has("-d --dry-run"):
		g.emit(effect.GitDiscard, effect.Recovery, effect.Git{})
	}
}

// extra follows the commands of git-extras, unless an alias has the name.
func (g *gitCall) extra() {
	if alias := g.settings().get("alias." + g.Name); alias != "" {
		runAlias(g.Proc, alias, g.given, g.Args[slices.Index(g.Args, g.Name)+1:])
		g.repo = g.Repos[g.top]
		return
	}
	switch g.Name {
	case "obliterate":
		g.filter()
	case "clear", "clear-soft":
		g.discard(effect.Git{Unstaged: true, Staged: true, Untracked: true, Ignored: g.Name == "clear"}, nil)
	case "undo":
		g.discard(effect.Git{Unstaged: g.line.Has("--hard"), Staged: g.line.Has("--hard")}, nil)
	default:
		for _, name := range g.line.Operands {
			g.moveBranch(name, "")
		}
	}
}
