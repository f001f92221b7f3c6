package judge

import (
	"slices"
	"strings"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/internal/base/words"
)

// branch gives the branch that an effect pushes to, rewrites or drops, or "". A * in it stands for any text.
func (c *Case) branch(e effect.Effect) string {
	switch {
	case e.Git == nil:
		return ""
	case e.Kind == effect.Push:
		return e.Git.Ref
	case e.Op == effect.ForcePush || e.Op == effect.LeasePush || e.Op == effect.RemoteDelete:
		return c.pushedTo(e)
	case e.Op == effect.Branch:
		return e.Git.Ref
	}
	return ""
}

// pushedTo gives the destination of a rewriting push. Where the command names none, the push beside it has it worked out.
func (c *Case) pushedTo(e effect.Effect) string {
	if e.Git.Ref != "" {
		return strings.TrimPrefix(e.Git.Ref, "refs/heads/")
	}
	pushes := slices.DeleteFunc(slices.Clone(c.Report.Effects), func(p effect.Effect) bool {
		return p.Kind != effect.Push || p.Command != e.Command
	})
	if len(pushes) != 1 {
		return "*"
	}
	return pushes[0].Git.Ref
}

// onBranch reports whether an effect is surely on one of the rule's branches.
func (m matcher) onBranch(e effect.Effect) bool {
	branch := m.branch(e)
	known := branch != "" && !strings.Contains(branch, "*")
	return known && slices.ContainsFunc(m.Branches, func(p string) bool { return matchWord(p, branch) })
}

// mayBeOnBranch also counts a branch that cannot be told. Two patterns may meet if one starts as the other does.
func (m matcher) mayBeOnBranch(e effect.Effect) bool {
	branch := m.branch(e)
	start, _, open := strings.Cut(branch, "*")
	return m.onBranch(e) || open && slices.ContainsFunc(m.Branches, func(p string) bool {
		other, _, wild := strings.Cut(p, "*")
		return words.Glob(branch, p) || wild && (strings.HasPrefix(start, other) || strings.HasPrefix(other, start))
	})
}
