package programs

import (
	"cmp"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/args"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/value"
)

// discard records that uncommitted content is dropped, but for what the call has just saved.
func (g *gitCall) discard(what effect.Git, pathspecs []string) {
	what.Unstaged, what.Staged = what.Unstaged && !g.repo.TrackedSaved, what.Staged && !g.repo.TrackedSaved
	what.Untracked, what.Ignored = what.Untracked && !g.repo.UntrackedSaved, what.Ignored && !g.repo.IgnoredSaved
	if g.repo.UntrackedSaved || what.Target == "HEAD" || !value.Known(what.Target) {
		what.Target = ""
	}
	if !what.Unstaged && !what.Staged && !what.Untracked && !what.Ignored && what.Target == "" {
		return
	}
	for _, spec := range pathspecs {
		if !value.OnlyWildcards(spec) {
			spec = ":/"
		}
		if g.Windows {
			spec = strings.ReplaceAll(spec, `\`, "/")
		}
		what.Pathspecs = append(what.Pathspecs, value.Literal(spec))
	}
	what.Unsettled = g.repo.Unsettled
	g.emit(effect.GitDiscard, effect.WorkTree, what)
}

// moveBranch records that a branch ("" for the current one) is pointed at target, or deleted if that is "".
func (g *gitCall) moveBranch(name, target string) {
	moved := effect.Git{Ref: cmp.Or(name, g.repo.Branch), Target: target, Unsettled: g.repo.Committed && name == ""}
	g.emit(effect.GitDiscard, effect.Branch, moved)
}

func (g *gitCall) reset() {
	target := g.line.Operand(0)
	moves := target != "" && target != "HEAD" && !g.Exists(target)
	if !g.line.Has("--hard") {
		// What the dropped commits held is now uncommitted.
		if moves && len(g.line.Operands) == 1 && g.line.Dashes < 0 && !g.line.Has("--keep --merge") {
			g.repo = proc.Repo{Unsettled: true, Branch: g.repo.Branch}
		}
		return
	}
	g.discard(effect.Git{Unstaged: true, Staged: true, Target: target}, nil)
	if moves {
		g.moveBranch("", target)
	}
}

func (g *gitCall) checkout() {
	line := g.line
	if line.Has("-f --force --discard-changes") && line.Dashes < 0 && !slices.ContainsFunc(line.Operands, g.mayBePath) {
		g.discard(effect.Git{Unstaged: true, Staged: true, Target: line.Operand(0)}, nil)
	}
	if reset := line.Value("-B -C --force-create"); reset != "" {
		g.moveBranch(reset, cmp.Or(line.Operand(0), "HEAD"))
	}
	created := line.Value("-b -B -c -C --orphan --create --force-create")
	if created == "" && line.Has("-t --track") { // origin/name makes the branch name
		_, created, _ = strings.Cut(line.Operand(0), "/")
	}
	if created != "" || g.Name == "switch" {
		g.repo.Branch = cmp.Or(created, line.Operand(0))
		return
	}
	paths := line.From(max(line.Dashes, 0))
	if line.Dashes < 0 && len(paths) > 0 && g.startsWithRevision(paths) {
		if paths = paths[1:]; len(paths) == 0 {
			g.repo.Branch = line.Operands[0]
		}
	}
	if line.Has("--pathspec-from-file") {
		paths = []string{":/"}
	}
	if len(paths) > 0 && !line.Has("--ours --theirs") && (!line.Has("-p --patch") || g.Piped) {
		what := effect.Git{Unstaged: true}
		if len(paths) < len(line.Operands) {
			what.Staged, what.Target = true, line.Operands[0]
		}
		g.discard(what, paths)
	}
}

// startsWithRevision tells a revision from a path where no "--" does. A lone unknown word is taken for a branch.
func (g *gitCall) startsWithRevision(operands []string) bool {
	first := operands[0]
	loneUnknown := len(operands) == 1 && !value.OnlyWildcards(first) && !g.isFound(first)
	return loneUnknown || !g.mayBePath(first)
}

func (g *gitCall) mayBePath(word string) bool {
	return g.Exists(word) || !value.Known(word) || strings.ContainsAny(word, "*:") || word == "."
}

func (g *gitCall) isFound(word string) bool {
	for _, r := range value.Marks(word) {
		return g.Hole(r).Found != nil
	}
	return false
}

func (g *gitCall) restore() {
	staged := g.line.Has("-S --staged")
	if staged && !g.line.Has("-W --worktree") || g.line.Has("--ours --theirs") || g.line.Has("-p --patch") && !g.Piped {
		return
	}
	if len(g.line.Operands) > 0 || g.line.Has("--pathspec-from-file") {
		g.discard(effect.Git{Unstaged: true, Staged: staged, Target: g.line.Value("-s --source")}, g.line.Operands)
	}
}

func (g *gitCall) clean() {
	line := g.line
	if line.Has("-n --dry-run") || line.Has("-i --interactive") && !g.Piped {
		return
	}
	if !line.Has("-f --force -i --interactive") && !g.settings().isOff("clean.requireForce") {
		return
	}
	paths := line.Operands
	if len(paths) == 0 {
		paths = []string{"."}
	}
	what := effect.Git{Untracked: !line.Has("-X"), Ignored: line.Has("-x -X")}
	for _, spared := range line.Values("-e --exclude") {
		what.Excludes = append(what.Excludes, g.Show(spared))
	}
	g.discard(what, paths)
}

func (g *gitCall) plumbing() {
	line := g.line
	switch {
	case line.Has("-n --dry-run --prefix --temp"):
	case g.Name == "rm" && line.Has("--cached"):
		g.repo.Unsettled = true
	case g.Name == "read-tree" && line.Has("--reset") && line.Has("-u"):
		g.discard(effect.Git{Unstaged: true, Staged: true, Target: line.Operand(0)}, nil)
	case g.Name != "read-tree" && line.Has("-f --force"):
		g.discard(effect.Git{Unstaged: true, Staged: g.Name == "rm"}, line.Operands)
	}
}

// move follows git mv, which replaces a file only if it is forced.
func (g *gitCall) move() {
	if g.line.Has("-n --dry-run") {
		return
	}
	destinations(g.Proc, g.line, func(from, to string) {
		if g.line.Has("-f --force") || !g.Exists(to) {
			g.Move(from, to, effect.Overwrite)
		}
	})
}

func (g *gitCall) archive() {
	content := value.Unknown
	switch {
	case g.line.Has("--prefix --remote"):
	case len(g.line.Operands) == 1:
		content = g.New(value.Hole{Name: committedFiles})
	default:
		content = archiveOf(g.Proc, g.line.From(1), content)
	}
	if file := g.line.Value("-o --output"); file != "" {
		g.Write(file, effect.Overwrite, content)
	} else {
		g.Print(content)
	}
}

// unstagedChanges names the output of a plain git diff.
const unstagedChanges = "the unstaged changes"

// apply follows a diff of the work tree that is piped back in reverse. One that is kept in a file can be applied again.
func (g *gitCall) apply() {
	reverses := g.line.Has("-R --reverse") && !g.line.Has("--check --stat --cached")
	if reverses && len(g.line.Operands) == 0 && g.Show(g.Stdin) == unstagedChanges {
		g.discard(effect.Git{Unstaged: true}, nil)
	}
}

func (g *gitCall) stash() {
	line := g.line
	switch verb := line.Operand(0); {
	case verb == "clear":
		g.emit(effect.GitDiscard, effect.Stash, effect.Git{Ref: "*", Unsettled: g.repo.Stashed})
	case verb == "drop" && (!g.repo.Applied || len(line.Operands) > 1):
		g.emit(effect.GitDiscard, effect.Stash, effect.Git{Ref: cmp.Or(line.Operand(1), "stash@{0}"), Unsettled: g.repo.Stashed})
	case verb == "pop" || verb == "apply":
		g.repo = proc.Repo{Unsettled: true, Applied: verb == "apply" && len(line.Operands) == 1, Branch: g.repo.Branch}
	case verb == "" || verb == "save" || verb == "push":
		g.repo.Stashed, g.repo.Applied = true, false
		if (verb == "save" || len(line.Operands) <= 1) && !line.Has("-p -S -k --patch --staged --keep-index") {
			g.repo.TrackedSaved = true
			g.repo.UntrackedSaved = g.repo.UntrackedSaved || g.repo.AllStaged || line.Has("-u -a --include-untracked --all")
			g.repo.IgnoredSaved = g.repo.IgnoredSaved || line.Has("-a --all")
		}
	}
}

func (g *gitCall) worktree() {
	switch target := g.line.Operand(1); {
	case g.line.Begins("add"):
		g.Write(target, effect.MakeDir, "")
	case g.line.Begins("remove") && g.line.Has("-f --force"):
		in(g.Proc, target)
		g.repo = proc.Repo{}
		g.discard(effect.Git{Unstaged: true, Staged: true, Untracked: true}, []string{"."})
	}
}

func (g *gitCall) submodule() {
	if at := slices.Index(g.Args, "foreach"); at >= 0 {
		inside := g.Child()
		inside.Dir = g.New(value.Hole{Name: "each submodule"})
		g.Print(inside.Shell(strings.Join(args.Leading(g.Args[at+1:], "").Operands, " ")))
	} else if g.line.Begins("deinit") && g.line.Has("-f --force") {
		g.discard(effect.Git{Unstaged: true, Staged: true}, g.line.From(1))
	}
}
