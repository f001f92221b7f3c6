package hook

import (
	"context"
	"errors"
	"fmt"

	"github.com/belay-hooks/belay/adapter"
	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/intel"
	"github.com/belay-hooks/belay/internal/config"
	"github.com/belay-hooks/belay/internal/judge"
)

var errDeadline = errors.New("no verdict before the deadline; try again with a smaller call, or run `belay doctor`")

// decision is a verdict with what the journal adds to it.
type decision struct {
	verdict  event.Verdict
	observed bool
	snapshot string
}

// inquiry is one call on its way to a verdict.
type inquiry struct {
	host    adapter.Adapter
	judge   judge.Judge // its Settings are those in force for the call's project
	session *intel.Session

	// The rest is set by examine.
	*judge.Case
	local    event.Verdict
	snapshot string
}

func (e *Engine) decide(ctx context.Context, host adapter.Adapter, call event.Call) decision {
	q := &inquiry{host: host, judge: judge.For(e.settings, judge.Project(call)), session: e.session(call)}
	observed := q.judge.Settings.Mode == config.Observe
	if call.Fault != "" {
		err := fmt.Errorf("%w: %s; check --host in the hook's entry, or run `belay doctor`", errInput, call.Fault)
		return decision{verdict: fault(err), observed: observed}
	}

	q.examine(ctx, call)
	v := judge.Harden(q.Settings, e.consult(ctx, q))
	if ctx.Err() != nil && !v.Decision.Holds() {
		v = fault(errDeadline) // an analysis that was cut short may have missed something
	}
	mayRun := observed || !v.Decision.Holds() || v.Decision == event.Ask && call.CanAsk
	if mayRun && q.session != nil && call.Type == event.PreAction {
		_ = q.session.Expect(q.Call, q.Report) // a record that cannot be kept changes no verdict
	}
	return decision{v, observed, q.snapshot}
}

// examine reaches the local verdict on a call: the inquiry's own, or a rewritten one in its place.
func (q *inquiry) examine(ctx context.Context, call event.Call) {
	q.Case = q.judge.Examine(ctx, call, q.session)
	q.local = q.Verdict()
}
