package programs

import (
	"cmp"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/intel/internal/web"
	"github.com/belay-hooks/belay/internal/base/words"
)

// mergedBranches names the output of git branch --merged, whose deletion loses nothing.
const mergedBranches = "a merged branch"

func (g *gitCall) branch() {
	line := g.line
	forced := line.Has("-D -M -C -f --f.orce")
	switch {
	case line.Has("--show-current"):
		g.Print("HEAD\n")
	case line.Has("--merged"):
		g.Print(g.New(value.Hole{Name: mergedBranches}))
	case !forced || line.Has("-r --remotes") || len(line.Operands) == 0:
	case line.Has("-D -d --d.elete"):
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

func (g *gitCall) expire() {
	now := slices.ContainsFunc(g.line.Values("--prune --expire --expire-unreachable"), func(when string) bool { return words.Has("now all 0", when) })
	if !g.line.Has("-n --dry-run") && (now || g.Name == "prune" && !g.line.Has("--expire") || g.line.Begins("delete drop")) {
		g.emit(effect.GitDiscard, effect.Recovery, effect.Git{})
	}
}

func (g *gitCall) filter() {
	if !g.line.Has("--dry-run --analyze --version") {
		g.emit(effect.GitRewrite, effect.History, effect.Git{})
	}
}

func (g *gitCall) push() {
	line := g.line
	if line.Has("-n --dr.y-run") {
		return
	}
	remote, refspecs := cmp.Or(line.Operand(0), "origin"), line.From(1)
	if strings.Contains(remote, ":") {
		g.Send(web.Host(remote))
	}
	if len(refspecs) == 0 {
		refspecs = []string{"HEAD"}
		if line.Has("--all --branches --tags --m.irror") {
			refspecs = []string{"*"}
		}
	}
	for _, spec := range refspecs {
		spec, plus := strings.CutPrefix(value.Literal(spec), "+")
		source, target, mapped := strings.Cut(spec, ":")
		if !mapped {
			target = source
		}
		if target = strings.TrimPrefix(target, "refs/heads/"); target == "HEAD" || target == "@" {
			target = g.repo.Branch
		}
		details := effect.Git{Ref: target, Remote: remote}
		switch {
		case line.Has("--pru.ne"):
			g.emit(effect.GitRewrite, effect.RemoteDelete, effect.Git{Ref: "*", Remote: remote})
		case line.Has("-d --de.lete") || mapped && source == "" && target != "":
			g.emit(effect.GitRewrite, effect.RemoteDelete, details)
		case plus || line.Has("-f --force --m.irror"):
			g.emit(effect.GitRewrite, effect.ForcePush, details)
		case line.Has("--force-w.ith-lease"):
			g.emit(effect.GitRewrite, effect.LeasePush, details)
		}
	}
}
