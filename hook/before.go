package hook

import (
	"context"
	"fmt"

	"github.com/belay-hooks/belay/adapter"
	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/intel"
	"github.com/belay-hooks/belay/internal/base/session"
	"github.com/belay-hooks/belay/internal/guard/judge"
	"github.com/belay-hooks/belay/internal/state/config"
	"github.com/belay-hooks/belay/internal/state/journal"
)

// inquiry is one call on its way to a verdict.
type inquiry struct {
	engine  *Engine
	host    adapter.Adapter
	judge   judge.Judge // its Settings are those in force for the call's project
	folder  session.Folder
	session *intel.Session

	// The rest is set by examine.
	*judge.Case
	local  event.Verdict
	paused event.Verdict // the hold that a pause set aside
	saved  saved

	granted string          // the code with which a person passed the call
	remedy  *journal.Remedy // what would pass it for good, if it is held
}

// decision is a verdict with its entry for the journal.
type decision struct {
	verdict event.Verdict
	entry   journal.Entry
}

// before is the way of a call that has not run yet.
func (e *Engine) before(ctx context.Context, host adapter.Adapter, call event.Call) decision {
	q := e.inquire(host, call)
	if call.Fault != "" {
		err := fmt.Errorf("%w: %s; check --host in the hook's entry, or run `belay doctor`", errInput, call.Fault)
		return q.conclude(call, fault(err))
	}
	q.examine(ctx, call)
	q.local = q.spendGrant(q.local) // first, so that a remote guard does not wait for a second approval
	v := judge.Harden(q.Settings, e.consult(ctx, q))
	v = q.spendGrant(v)
	v = refuseIfCutShort(ctx, v)
	q.findRemedy(v)
	v = q.offerCode(v)
	if q.mayRun(v) {
		q.expect()
		v = q.checkpoint(ctx, v)
	}
	return q.conclude(call, v)
}

func (e *Engine) inquire(host adapter.Adapter, call event.Call) *inquiry {
	past := judge.Recall(e.settings, call)
	return &inquiry{engine: e, host: host, judge: judge.For(e.settings, judge.Project(call)), folder: past.Folder, session: past.Session}
}

// examine reaches the local verdict on a call: the inquiry's own, or a rewritten one in its place.
func (q *inquiry) examine(ctx context.Context, call event.Call) {
	q.Case, q.granted = q.judge.Examine(ctx, call, &judge.Past{Folder: q.folder, Session: q.session}), ""
	q.excuseSaved(ctx)
	q.local = q.liftIfPaused(q.offerUndo(q.Verdict()))
}

// refuseIfCutShort keeps an analysis that ran out of time from passing, or merely asking about, what it did not get to see.
func refuseIfCutShort(ctx context.Context, v event.Verdict) event.Verdict {
	if ctx.Err() != nil && v.Decision != event.Deny {
		return fault(errDeadline)
	}
	return v
}

func (q *inquiry) observing() bool { return q.judge.Settings.Mode == config.Observe }

// mayRun reports whether a tool can run after this verdict, at once or when a person says yes.
func (q *inquiry) mayRun(v event.Verdict) bool {
	prompted := v.Decision == event.Ask && q.Call.CanAsk
	return q.Call.Type == event.PreAction && (q.observing() || !v.Decision.Holds() || prompted)
}

// expect notes in the session what the call would do. A record that cannot be kept changes no verdict.
func (q *inquiry) expect() {
	if q.session != nil {
		_ = q.session.Expect(q.Call, q.Report)
	}
}

func (q *inquiry) conclude(call event.Call, v event.Verdict) decision {
	if v.Decision == event.Allow && q.granted != "" {
		v.Rule, v.Code, v.Source = "allow-once", q.granted, judge.Local
	}
	entry := journal.About(journal.Decision, call).With(v)
	entry.Observed, entry.Snapshot = q.observing(), q.saved.id
	entry.Remedy, entry.PassedBy = q.remedy, q.passedBy(v)
	if entry.PassedBy == journal.ByPause && v.Decision == event.Allow && v.Rewrite == nil {
		entry = entry.With(q.paused) // the log shows the hold that was set aside
		entry.Observed = true
	}
	if entry.Held() || !q.ReadOnly() { // a call that only reads does not pay for the search
		q.scrub(call, &entry.Input, &entry.Subject, &entry.Reason)
	}
	return decision{v, entry}
}

// passedBy names what let a call pass that would have been held, or is "".
func (q *inquiry) passedBy(v event.Verdict) string {
	switch {
	case v.Decision.Holds():
	case q.granted != "":
		return journal.ByGrant + q.granted
	case v.Approved:
		return journal.ByOperator
	case q.paused.Decision.Holds():
		return journal.ByPause
	case q.Exception != "":
		return journal.ByException + q.Exception
	}
	return ""
}
