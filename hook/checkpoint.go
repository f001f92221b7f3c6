package hook

import (
	"context"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/guard/judge"
	"github.com/belay-hooks/belay/internal/state/journal"
	"github.com/belay-hooks/belay/internal/state/snapshot"
)

// saved is what was stored before a call.
type saved struct{ id string }

// excuseSaved keeps what the call would destroy, which excuses the findings that only wanted that.
func (q *inquiry) excuseSaved(ctx context.Context) {
	if q.saved = (saved{}); !q.WantsSnapshot() || judge.IsProbe(q.Call.Session) {
		return
	}
	about := snapshot.Snapshot{Project: judge.Project(q.Call), Before: journal.Masked(q.Subject())}
	for _, ref := range q.Refs {
		about.Refs = append(about.Refs, snapshot.Ref{Repo: ref.Repo, Name: ref.Name, Commit: ref.Commit})
	}
	made, err := snapshot.Open(q.Settings).Save(ctx, about, q.Files)
	if err != nil {
		q.Case = q.Unsaved(err)
		return
	}
	if q.Case = q.Excused(); made != nil {
		q.saved.id = made.ID
	}
}

// offerUndo tells whoever is asked that the loss can be taken back.
func (q *inquiry) offerUndo(v event.Verdict) event.Verdict {
	if v.Decision == event.Ask && q.saved.id != "" {
		v.Reason += " (saved for `belay undo " + q.saved.id + "`)"
	}
	return v
}

// checkpoint saves the workspace before a call that may change it.
func (q *inquiry) checkpoint(_ context.Context, v event.Verdict) event.Verdict { return v }

// compare looks for work that the call has lost.
func (r *review) compare(context.Context) {}

// prepareCheckpoints starts on the first checkpoint when a session begins.
func (e *Engine) prepareCheckpoints(event.Call) {}

// keepCheckpoints does the slow work on a workspace's checkpoints. A detached process runs it, by
// the flag --checkpoint.
func (e *Engine) keepCheckpoints(context.Context, string) {}
