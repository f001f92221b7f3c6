package hook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/base/gitstate"
	"github.com/belay-hooks/belay/internal/base/paths"
	"github.com/belay-hooks/belay/internal/base/task"
	"github.com/belay-hooks/belay/internal/base/words"
	"github.com/belay-hooks/belay/internal/guard/judge"
	"github.com/belay-hooks/belay/internal/state/checkpoint"
	"github.com/belay-hooks/belay/internal/state/config"
	"github.com/belay-hooks/belay/internal/state/journal"
)

// saved is what was stored before a call.
type saved struct {
	id    string
	tried time.Time // zero if saving is yet to be tried
	checkpoint.Begun
}

// excuseSaved keeps what the call would destroy, which excuses the findings that only wanted that.
func (q *inquiry) excuseSaved(ctx context.Context) {
	if q.saved = (saved{}); !q.WantsSnapshot() || judge.IsProbe(q.Call.Session) {
		return
	}
	q.save(ctx, q.Excused().Verdict().Decision.Holds())
	if q.saved.NamedErr != nil {
		q.Case = q.Unsaved(q.saved.NamedErr)
		return
	}
	if q.Case = q.Excused(); q.saved.Change != nil && q.saved.Change.HasCheckpoint() {
		q.Case = q.Covered(ctx, q.saved.Change.Root, q.saved.Missed)
	}
}

// offerUndo tells whoever is asked that the loss can be taken back.
func (q *inquiry) offerUndo(v event.Verdict) event.Verdict {
	if v.Decision == event.Ask && q.saved.id != "" && q.saved.NamedErr == nil {
		v.Reason += " (saved for `belay undo " + q.saved.id + "`)"
	}
	return v
}

// checkpoint saves the workspace before a call that may change it.
func (q *inquiry) checkpoint(ctx context.Context, v event.Verdict) event.Verdict {
	if q.Settings.StateDir == "" || judge.IsProbe(q.Call.Session) || q.saved.tried.IsZero() && q.ReadOnly() {
		return v
	}
	q.traceSecrets(ctx)
	// A remote guard may have waited for its operator, while the user went on working.
	const stale = 2 * time.Second
	if time.Since(q.saved.tried) > stale {
		q.save(ctx, v.Decision.Holds())
	}
	if q.saved.Change != nil {
		approved := v.Decision.Holds() && !q.observing() || v.Approved || q.granted != ""
		err := checkpoint.Open(q.Settings).Await(q.saved.Change, q.Agreed(approved), q.Moves()...)
		if err != nil && q.saved.Err == nil {
			q.saved.Err = fmt.Errorf("%w: %w", errUnwatched, err)
		}
	}
	if v.Decision != event.Allow || q.observing() {
		return v
	}
	if topic, notice := shortfall(q.saved.Begun, q.judge.Top()); notice != "" && q.folder.Once("checkpoint", topic) {
		v.Decision, v.Reason, v.Source = event.Warn, journal.Masked(notice), judge.Local
	}
	return v
}

// save opens the call's change, with the files that it names and the workspace.
func (q *inquiry) save(ctx context.Context, held bool) {
	store := checkpoint.Open(q.Settings)
	tree := q.workTree()
	whole := store.SavesWhole(tree)
	var named []string
	var refs []checkpoint.Ref
	if q.WantsSnapshot() {
		named = q.Files
		for _, ref := range q.Refs {
			refs = append(refs, checkpoint.Ref{Repo: ref.Repo, Name: ref.Name, Commit: ref.Commit})
		}
	}
	if !whole && len(named)+len(refs) == 0 {
		return
	}
	q.compareUnanswered(ctx)
	about := checkpoint.Change{
		ID: q.saved.id, Root: cmp.Or(tree, q.judge.Top()), Call: journal.Masked(q.Subject()), Key: keyOf(q.Call),
		Host: words.Cut(q.Call.Host, 100), Session: words.Cut(q.Call.Session, 100),
		Refs: refs, Claims: q.Claims(), Confined: q.Confined(), OnlyDiscards: q.OnlyDiscards(), Held: held,
	}
	q.scrub(q.Call, &about.Call)
	begun, err := bounded(ctx, q.Settings, func(ctx context.Context) checkpoint.Begun { return store.Begin(ctx, about, named, whole) })
	if err != nil {
		begun = checkpoint.Begun{NamedErr: err, Err: err, NeedsKeeping: errors.Is(err, checkpoint.ErrLate)}
	}
	if q.saved.Begun, q.saved.tried = begun, time.Now(); begun.Change != nil {
		q.saved.id = begun.Change.ID
	}
	if begun.NeedsKeeping {
		q.engine.keepInBackground(about.Root)
	}
}

// workTree is the workspace, or another work tree of its repository if the call runs there and names no file here.
func (q *inquiry) workTree() string {
	workspace, cwd := q.judge.Workspace(), paths.Local(q.Call.Cwd)
	here := func(c checkpoint.Claim) bool { return paths.Within(string(c.Path), workspace) }
	if workspace == "" || paths.Within(cwd, workspace) || slices.ContainsFunc(q.Claims(), here) {
		return workspace
	}
	if other := gitstate.Workspace(cwd, q.Settings.Home); slices.Contains(gitstate.Repo{Top: workspace}.WorkTrees(), other) {
		return other
	}
	return workspace
}

// bounded stops waiting for the store in time for the hook to answer, even if a disk hangs.
func bounded[T any](ctx context.Context, s *config.Settings, work func(context.Context) T) (T, error) {
	const tidying = time.Second // for the store to write down how far it got
	limit := 2*s.Checkpoints.MaxTime + tidying
	if deadline, set := ctx.Deadline(); set {
		limit = min(limit, time.Until(deadline)*4/5)
	}
	working, cancel := context.WithTimeoutCause(ctx, limit-min(tidying, limit/4), checkpoint.ErrLate)
	defer cancel()
	waiting, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	result, err := task.Within(waiting, func() T { return work(working) })
	if errors.Is(err, task.ErrLate) {
		err = checkpoint.ErrLate
	}
	return result, err
}

// prepareCheckpoints starts on the first checkpoint when a session begins.
func (e *Engine) prepareCheckpoints(call event.Call) {
	if call.Type != event.Session || call.Depth > 0 || !strings.Contains(strings.ToLower(call.Native), "start") || judge.IsProbe(call.Session) {
		return
	}
	if j := judge.For(e.settings, judge.Project(call)); checkpoint.Open(j.Settings).SavesWhole(j.Workspace()) {
		e.keepInBackground(j.Workspace())
	}
}

// keepInBackground has the slow work done where no agent waits. If that fails, a later hook asks for it again.
func (e *Engine) keepInBackground(folder string) {
	if e.detach != nil {
		_ = e.detach("--checkpoint", folder)
		return
	}
	go func() {
		_ = task.Safely(func() error {
			e.keepCheckpoints(context.Background(), folder)
			return nil
		})
	}()
}

// keepCheckpoints does the slow work on a workspace's checkpoints. A detached process runs it, by
// the flag --checkpoint.
func (e *Engine) keepCheckpoints(ctx context.Context, folder string) {
	const longest = 15 * time.Minute
	ctx, cancel := context.WithTimeout(ctx, longest)
	defer cancel()
	j := judge.For(e.settings, folder)
	root, store := j.Workspace(), checkpoint.Open(j.Settings)
	if !store.SavesWhole(root) {
		root = ""
	}
	_ = store.Keep(ctx, root) // nobody is there to tell
}
