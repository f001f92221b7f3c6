package judge

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/internal/base/gitstate"
	"github.com/belay-hooks/belay/internal/base/paths"
	"github.com/belay-hooks/belay/internal/base/words"
	"github.com/belay-hooks/belay/internal/guard/policy"
	"github.com/belay-hooks/belay/internal/state/checkpoint"
)

// fileLosses are the rules that object to nothing but the loss of files in the workspace.
const fileLosses = "delete-named delete-uncommitted delete-ignored git-discard-file git-discard-tree git-clean"

// AsIfSaved gives the case as the hook would have it after saving, and reports whether its files would be saved.
func (c *Case) AsIfSaved(ctx context.Context) (_ *Case, saved bool) {
	if !c.WantsSnapshot() {
		return c, false
	}
	store := checkpoint.Open(c.Settings)
	missed, err := store.Foresee(ctx, c.Files)
	if err != nil {
		return c.Unsaved(err), false
	}
	if root := gitstate.Workspace(Project(c.Call), c.Settings.Home); store.SavesWhole(root) {
		return c.Excused().Covered(ctx, root, missed), true
	}
	return c.Excused(), true
}

func isFileLoss(f policy.Finding) bool {
	return f.Verdict.Decision == event.Ask && words.Has(fileLosses, f.Verdict.Rule)
}

// Covered gives the case as it stands once a checkpoint holds the workspace at root, but for the
// missed entries. Only with checkpoint.allow_covered does that excuse anything.
func (c *Case) Covered(ctx context.Context, root string, missed []checkpoint.Entry) *Case {
	if !c.Settings.Checkpoints.AllowCovered {
		return c
	}
	covered := *c
	covered.Findings = slices.DeleteFunc(slices.Clone(c.Findings), func(f policy.Finding) bool {
		return isFileLoss(f) && c.isCovered(ctx, f.Effect, root, missed)
	})
	return &covered
}

func (c *Case) isCovered(ctx context.Context, e effect.Effect, root string, missed []checkpoint.Entry) bool {
	if e.Unresolved || e.Machine != "" || e.MovedFrom != "" && !paths.Within(e.MovedFrom, root) {
		return false
	}
	reach := filepath.Clean(e.Path)
	if e.Kind == effect.GitDiscard {
		repo, found := gitstate.Find(reach, c.Settings.Environ)
		if !found || e.Git != nil && e.Git.Unsettled {
			return false
		}
		// A version that is only in git's index is in no checkpoint.
		changes, err := repo.Changes(ctx, false, false)
		if err != nil || slices.ContainsFunc(changes, func(c gitstate.Change) bool { return c.Staged && c.Unstaged }) {
			return false
		}
		reach = repo.Top
	}
	overlaps := func(m checkpoint.Entry) bool { return paths.Within(m.Path, reach) || paths.Within(reach, m.Path) }
	return paths.Within(reach, root) && !slices.ContainsFunc(missed, overlaps)
}

// Claims lists the paths that the call is known to change, and how.
func (c *Case) Claims() []checkpoint.Claim {
	var claims []checkpoint.Claim
	seen := map[string]checkpoint.Intent{}
	claim := func(path string, intent checkpoint.Intent) {
		if path = filepath.Clean(path); seen[path] == "" || seen[path] == checkpoint.Edits && intent != checkpoint.Edits {
			claims, seen[path] = append(claims, checkpoint.Claim{Path: checkpoint.Name(path), Intent: intent}), intent
		}
	}
	for _, e := range c.Report.Effects {
		switch {
		case !isExact(e):
		case e.Kind == effect.Delete, e.Kind == effect.Write && e.Op == effect.Empty:
			claim(e.Path, checkpoint.Discards)
		case e.Kind != effect.Write || e.Recursive || e.Op == effect.MakeDir:
		case e.Op == effect.Edit, e.Op == effect.Append:
			claim(e.Path, checkpoint.Edits)
		default:
			claim(e.Path, checkpoint.Overwrite)
		}
	}
	for _, file := range c.Files {
		claim(file, checkpoint.Discards)
	}
	return claims
}

// isExact reports whether an effect names one path on this machine.
func isExact(e effect.Effect) bool {
	return !e.Unresolved && e.Machine == "" && e.Pattern == "" && e.Path != ""
}

// Confined reports whether the call is a file tool's, which changes nothing but what it claims.
func (c *Case) Confined() bool {
	kind := c.Call.Tool.Kind
	unclear := func(e effect.Effect) bool { return e.Kind == effect.Unknown || e.Unresolved }
	return (kind == event.Write || kind == event.Edit || kind == event.Patch) && len(c.Report.Effects) > 0 &&
		!slices.ContainsFunc(c.Report.Effects, unclear)
}

// Agreed lists the paths whose loss needs no word afterwards: all that the call names if a person
// approved it, and else those that its own session made.
func (c *Case) Agreed(approved bool) []checkpoint.Name {
	var agreed []checkpoint.Name
	for _, claim := range c.Claims() {
		if approved && claim.Intent != checkpoint.Edits || c.Report.Created(string(claim.Path)) {
			agreed = append(agreed, claim.Path)
		}
	}
	return agreed
}

// Moves lists where the call says that it moves files.
func (c *Case) Moves() []checkpoint.Move {
	var moves []checkpoint.Move
	for _, e := range c.Report.Effects {
		if e.Kind == effect.Delete && e.Op == effect.Move && isExact(e) && e.To != "" {
			moves = append(moves, checkpoint.Move{From: checkpoint.Name(filepath.Clean(e.Path)), To: checkpoint.Name(e.To)})
		}
	}
	return moves
}
