package hook

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/belay-hooks/belay/adapter"
	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/intel"
	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/guard/judge"
	"github.com/belay-hooks/belay/internal/state/config"
	"github.com/belay-hooks/belay/internal/state/journal"
	"github.com/belay-hooks/belay/internal/state/snapshot"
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

	granted string // the code with which a person passed the call
}

func (e *Engine) decide(ctx context.Context, host adapter.Adapter, call event.Call) decision {
	q := &inquiry{host: host, judge: judge.For(e.settings, judge.Project(call)), session: e.session(call)}
	observed := q.judge.Settings.Mode == config.Observe
	if call.Fault != "" {
		err := fmt.Errorf("%w: %s; check --host in the hook's entry, or run `belay doctor`", errInput, call.Fault)
		return decision{verdict: fault(err), observed: observed}
	}

	q.examine(ctx, call)
	// A grant is spent first, so that a remote guard does not wait for a second approval.
	byCode := !observed && !call.CanAsk && call.Type == event.PreAction && !judge.IsProbe(call.Session)
	if byCode {
		q.local = q.redeem(q.local)
	}
	v := judge.Harden(q.Settings, e.consult(ctx, q))
	if byCode {
		v = q.offerCode(q.redeem(v))
	}
	if ctx.Err() != nil && !v.Decision.Holds() {
		v = fault(errDeadline) // an analysis that was cut short may have missed something
	}
	mayRun := observed || !v.Decision.Holds() || v.Decision == event.Ask && call.CanAsk
	if mayRun && q.session != nil && call.Type == event.PreAction {
		_ = q.session.Expect(q.Call, q.Report) // a record that cannot be kept changes no verdict
	}
	if v.Decision == event.Allow && !observed {
		v = q.remark(v)
	}
	return decision{v, observed, q.snapshot}
}

// examine reaches the local verdict on a call: the inquiry's own, or a rewritten one in its place.
func (q *inquiry) examine(ctx context.Context, call event.Call) {
	q.Case = q.judge.Examine(ctx, call, q.session)
	q.snapshot, q.granted = "", ""
	if q.WantsSnapshot() && !judge.IsProbe(call.Session) {
		q.save(ctx)
	}
	if q.local = q.Verdict(); q.local.Decision == event.Ask && q.snapshot != "" {
		q.local.Reason += " (saved for `belay undo " + q.snapshot + "`)"
	}
}

// save keeps what the call would destroy, which excuses the findings that only wanted that.
func (q *inquiry) save(ctx context.Context) {
	about := snapshot.Snapshot{Project: judge.Project(q.Call), Before: journal.Masked(q.Subject())}
	for _, ref := range q.Refs {
		about.Refs = append(about.Refs, snapshot.Ref{Repo: ref.Repo, Name: ref.Name, Commit: ref.Commit})
	}
	saved, err := snapshot.Open(q.Settings).Save(ctx, about, q.Files)
	if err != nil {
		q.Case = q.Unsaved(err)
		return
	}
	if q.Case = q.Excused(); saved != nil {
		q.snapshot = saved.ID
	}
}

// remark adds to an allow what the journal, or once in a session the user, should know.
func (q *inquiry) remark(v event.Verdict) event.Verdict {
	if q.granted != "" {
		v.Rule, v.Code, v.Source = "allow-once", q.granted, judge.Local
	} else if q.Call.Tool.Kind == event.PowerShell && q.Settings.LocalRules && firstTime(q.Settings.StateDir, q.Call) {
		v.Decision, v.Source = event.Warn, judge.Local
		v.Reason = "PowerShell is not analysed yet, so Belay's own rules do not guard the PowerShell calls of this session"
	}
	return v
}

// firstTime reports whether no hook has asked this before for the call's session.
func firstTime(stateDir string, call event.Call) bool {
	if stateDir == "" {
		return true
	}
	dir := filepath.Join(stateDir, "notices")
	_ = os.MkdirAll(dir, 0o700) // with no mark, the notice is only repeated
	name := fmt.Sprintf("%x", sha256.Sum256([]byte(call.Host+"\x00"+call.Session)))
	mark, err := os.OpenFile(filepath.Join(dir, name), os.O_CREATE|os.O_EXCL, 0o600)
	if err == nil {
		_ = mark.Close()
		files.Sweep(dir, "*", 30*24*time.Hour)
	}
	return !errors.Is(err, fs.ErrExist)
}
