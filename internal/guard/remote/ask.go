package remote

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/guardclient"
	"github.com/belay-hooks/belay/intel"
	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/base/wire"
	"github.com/belay-hooks/belay/internal/base/words"
	"github.com/belay-hooks/belay/internal/guard/judge"
)

// For outageMemory after a guard was silent, a call waits at most hurry for a sign of life. It
// still asks, so the first call after a recovery gets a real verdict.
const outageMemory, hurry = time.Minute, time.Second

// timeToAnswer is kept back from a decision's deadline, for the verdict to reach the host.
const timeToAnswer = 300 * time.Millisecond

// Hearing is one call on its way to a verdict.
type Hearing struct {
	// Verdict is the guard's, or the one that stands in for it.
	Verdict event.Verdict

	call   event.Call
	report *intel.Report
	// refused is set when the call will not run, whatever the guard says.
	refused bool
	// hurried is set when the guard was silent lately.
	hurried bool
	// away is set when the guard gave no verdict.
	away bool
	// earlier is the guard's hold on the same call in this session, which an outage does not lift.
	earlier event.Verdict
	entry   ledgerEntry
	unsent  message
}

// guardFor gives the guard that decides a hearing and notes in it what the server recorded, or nil.
func (l *Link) guardFor(h *Hearing) guardclient.Guard {
	switch server := l.reporter.(type) {
	case *gateway:
		return gatewayHearing{server, h}
	case *dashClaw:
		return dashClawHearing{server, h}
	}
	return nil
}

// Ask obtains the guard's verdict on a call that blocks, before ctx ends, or else applies the
// project's unavailable policy. With refused, the call will not run anyway: the guard hears of it,
// and no operator is waited for. Every hearing must be passed to [Link.Conclude].
func (l *Link) Ask(ctx context.Context, call event.Call, report *intel.Report, unavailable string, refused bool) *Hearing {
	h := &Hearing{call: call, report: report, refused: refused, entry: entryFor(call)}
	guard := l.guardFor(h)
	if guard == nil {
		return h
	}
	if end, ok := ctx.Deadline(); ok {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, end.Add(-min(timeToAnswer, time.Until(end)/4)))
		defer cancel()
	}
	outage, err := os.Stat(l.path("outage"))
	h.hurried = err == nil && time.Since(outage.ModTime()).Abs() < outageMemory

	verdict, err := guard.Decide(ctx, call, report)
	h.Verdict = verdict
	switch {
	case err != nil:
		h.away, h.Verdict = true, l.standIn(guardclient.Unavailable(unavailable), call, err)
		if h.earlier.Decision > h.Verdict.Decision {
			h.Verdict = h.earlier
		}
		if errors.Is(err, wire.ErrSilent) && !h.hurried && l.dir != "" {
			_ = files.Write(l.path("outage"), nil, 0o600)
		}
	case outage != nil && h.entry.Heard:
		_ = os.Remove(l.path("outage"))
	}
	l.debug("%s %s: %s, action %q, error %v", call.Native, call.Tool.Name, h.Verdict.Decision, h.entry.Action, err)
	return h
}

// standIn applies the unavailable policy.
func (l *Link) standIn(policy guardclient.Unavailable, call event.Call, cause error) event.Verdict {
	// DashClaw is up when it says this. Passing the call would undo the revoking of a key, and let
	// an agent switch its guard off by flooding it.
	switch wire.Status(cause) {
	case wire.Unauthorized, wire.Forbidden, wire.TooManyRequests:
		if l.settings.Guard == "dashclaw" && policy != guardclient.Fallback {
			policy = guardclient.Block
		}
	}
	return policy.Verdict(l.settings.Guard, call, cause)
}

// Conclude notes what became of a call, and queues what the guard has yet to hear of it.
func (l *Link) Conclude(h *Hearing, final event.Verdict) {
	var rest []message
	h.entry.Held = final.Decision.Holds()
	if l.reporter != nil && (!h.away || !isProbe(h.call)) {
		rest = l.reporter.conclude(h, final)
	}
	if l.needsLedger(h.call) {
		_ = l.ledger(sessionOf(h.call)).Add(h.entry)
	}
	switch {
	case h.away:
		_ = l.store(rest) // a later hook starts the delivery: the guard failed just now
	case isProbe(h.call):
		l.sendNow(rest, hurry)
	case l.reporter != nil:
		l.queue(rest...)
	}
}

// needsLedger knows that only stop, which needs a transcript, and DashClaw's outcomes read the ledger.
func (l *Link) needsLedger(call event.Call) bool {
	read := call.Transcript != "" || l.settings.Guard == "dashclaw"
	return read && call.Type == event.PreAction && !isProbe(call)
}

func isProbe(call event.Call) bool { return judge.IsProbe(call.Session) }

// Caution is a warning about the guard's settings. A session gets it once.
func (l *Link) Caution(call event.Call) string {
	warning := strings.Join(l.settings.Remote.Cautions, "; ")
	if warning == "" || !l.folder(sessionOf(call)).Once("caution", l.name) {
		return ""
	}
	return warning
}

func (l *Link) debug(format string, args ...any) {
	const limit = 1 << 20
	if !l.settings.Remote.DashClaw.Debug || l.dir == "" {
		return
	}
	path := l.path("debug.log")
	if info, err := os.Stat(path); err == nil && info.Size() > limit {
		_ = os.Rename(path, path+".old")
	}
	text := words.Plain(intel.Mask(fmt.Sprintf(format, args...)))
	_ = files.Append(path, []byte(time.Now().UTC().Format(time.RFC3339)+" "+text+"\n"))
}
