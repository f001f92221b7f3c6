package hook

import (
	"context"
	"errors"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/state/checkpoint"
	"github.com/belay-hooks/belay/internal/state/config"
	"github.com/belay-hooks/belay/internal/state/journal"
)

func keyOf(call event.Call) checkpoint.Key {
	return checkpoint.KeyOf(call.Host, call.Session, call.ID, call.Tool.Name+"\x00"+journal.Gist(call.Tool))
}

// unansweredKey is for a session's last call, on a host that tells of an approval and of no result.
func unansweredKey(call event.Call) checkpoint.Key {
	return checkpoint.KeyOf(call.Host, call.Session, "", "")
}

// compare looks for work that the call has lost.
func (r *review) compare(ctx context.Context) {
	switch r.call.Tool.Kind {
	case event.Read, event.Grep, event.Glob, event.Fetch, event.WebSearch, event.Agent:
		return
	}
	if r.call.Meta["stage"] == "approved" { // the call has yet to run
		checkpoint.Open(r.settings).Reissue(keyOf(r.call), unansweredKey(r.call))
		return
	}
	lost, err := r.engine.endChange(ctx, r.settings, keyOf(r.call))
	if err != nil && r.folder.Once("checkpoint", topicFailed) {
		r.say.ToUser = append(r.say.ToUser, uncompared(err, lost.id))
	}
	if len(lost.all) > 0 {
		r.say.ToModel, r.say.ToUser = append(r.say.ToModel, lost.forModel()), append(r.say.ToUser, lost.forUser())
		r.entry.Lost, r.entry.Snapshot = lost.paths(), lost.id
	}
}

// compareUnanswered puts in the journal what the session's last call lost, if no result was to come for it.
func (q *inquiry) compareUnanswered(ctx context.Context) {
	if lost, _ := q.engine.endChange(ctx, q.Settings, unansweredKey(q.Call)); len(lost.all) > 0 { // `belay changes` still finds it
		earlier := event.Call{Type: event.PostAction, Host: q.Call.Host, Session: q.Call.Session, Workspace: q.Call.Workspace, Cwd: q.Call.Cwd}
		entry := journal.About(journal.Event, earlier)
		entry.Input, entry.Lost, entry.Snapshot = lost.call, lost.paths(), lost.id
		q.engine.note(entry)
	}
}

// endChange closes the change that has a ticket under this key, if one has.
func (e *Engine) endChange(ctx context.Context, s *config.Settings, key checkpoint.Key) (losses, error) {
	store := checkpoint.Open(s)
	ticket, ok := store.Redeem(key)
	if !ok {
		return losses{}, nil
	}
	type ending struct {
		checkpoint.Outcome
		err error
	}
	end, err := bounded(ctx, s, func(ctx context.Context) ending {
		outcome, err := store.End(ctx, ticket)
		return ending{outcome, err}
	})
	if end.NeedsKeeping {
		e.keepInBackground(string(ticket.Root))
	}
	return losses{all: end.Losses, root: string(ticket.Root), id: ticket.ID, call: end.Call, beside: end.Beside}, errors.Join(err, end.err)
}
