package hook

import (
	"context"
	"fmt"
	"io"
	"sync/atomic"

	"github.com/belay-hooks/belay/adapter"
	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/guard/judge"
	link "github.com/belay-hooks/belay/internal/guard/remote"
	"github.com/belay-hooks/belay/internal/host/dialect"
	"github.com/belay-hooks/belay/internal/host/hold"
	"github.com/belay-hooks/belay/internal/state/config"
	"github.com/belay-hooks/belay/internal/state/journal"
)

// remote is the engine's link to a remote guard.
type remote struct {
	*link.Link
	stderr io.Writer
	// deliveries counts those that run in this process.
	deliveries atomic.Int32
}

func (e *Engine) link() *remote {
	r := &remote{Link: link.New(e.settings), stderr: io.Discard}
	r.Wake = e.deliverSoon
	return r
}

// consult joins the local verdict with the remote guard's. It returns before ctx ends.
func (e *Engine) consult(ctx context.Context, q *inquiry) event.Verdict {
	local, observing := e.localVerdict(ctx, q), q.Settings.Mode == config.Observe
	hearing := e.remote.Ask(ctx, q.Call, q.Report, q.Settings.Unavailable, local.Decision == event.Deny && !observing)
	v := hearing.Verdict
	if v.Decision > event.Allow {
		v.Subject = journal.Masked(q.Subject())
	}
	if observing && v.Decision > event.Allow {
		fmt.Fprintln(e.remote.stderr, "[observe] not enforced: "+hold.Text(v))
	}
	switch {
	case v.Rewrite != nil && !observing:
		v = e.rewritten(ctx, q, v)
	case v.Approved && local.Decision == event.Ask:
	case local.Decision > event.Allow && local.Decision >= v.Decision:
		v = local
	}
	e.remote.Conclude(hearing, judge.Harden(q.Settings, v))
	return e.cautioned(q.Call, v)
}

// localVerdict is that of the embedded rules, unless the agent's role blocks the tool outright.
// The host gets the same list from scope-sync, but applies it late.
func (e *Engine) localVerdict(ctx context.Context, q *inquiry) event.Verdict {
	if q.Call.Type != event.PreAction || judge.IsProbe(q.Call.Session) {
		return q.local
	}
	rule, blocked := judge.Blocked(e.remote.Role(ctx, q.Call.Host), q.Call.Tool, q.Report.Commands)
	if !blocked {
		return q.local
	}
	v := judge.BlockedTool(q.Call, rule+" is among the blocked tools of this agent's role")
	v.Source = q.Settings.Guard
	return v
}

// rewritten judges the input that the guard wants in place of the call's own.
func (e *Engine) rewritten(ctx context.Context, q *inquiry, change event.Verdict) event.Verdict {
	var next event.Call
	host, ok := q.host.(adapter.Rewriter)
	if ok {
		next, ok = host.Rewrite(q.Call, *change.Rewrite)
	}
	if !ok {
		v := dialect.Unrewritable(change)
		v.Subject, v.Reason = journal.Masked(q.Subject()), v.Reason+": "+change.Reason
		return v
	}
	q.examine(ctx, next)
	v := e.localVerdict(ctx, q)
	switch v.Decision {
	case event.Allow:
		return change
	case event.Deny:
	default:
		v.Rewrite = change.Rewrite
	}
	v.Reason = "as the guard rewrote it, the call " + v.Reason
	return v
}

// cautioned tells, on a session's first call, what is amiss in the guard's settings.
func (e *Engine) cautioned(call event.Call, v event.Verdict) event.Verdict {
	if judge.IsProbe(call.Session) {
		return v
	}
	switch notice := (event.Verdict{Decision: event.Warn, Reason: e.remote.Caution(call), Source: judge.Local}); {
	case notice.Reason == "":
	case v.Decision == event.Allow && v.Rewrite == nil:
		return notice
	default:
		fmt.Fprintln(e.remote.stderr, hold.Text(notice))
	}
	return v
}
