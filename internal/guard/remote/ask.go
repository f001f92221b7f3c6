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

// Ask obtains the guard's verdict on a call that blocks, before ctx ends, or else applies the
// project's unavailable policy. With refused, the call will not run anyway: the guard hears of it,
// and no operator is waited for. Every hearing must be passed to [Guard.Conclude].
func (g *Guard) Ask(ctx context.Context, call event.Call, report *intel.Report, unavailable string, refused bool) *Hearing {
	h := &Hearing{call: call, report: report, refused: refused, entry: entryFor(call)}
	if g.server == nil {
		return h
	}
	if end, ok := ctx.Deadline(); ok {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, end.Add(-min(timeToAnswer, time.Until(end)/4)))
		defer cancel()
	}
	outage, err := os.Stat(g.path("outage"))
	h.hurried = err == nil && time.Since(outage.ModTime()).Abs() < outageMemory

	switch err = g.server.ask(ctx, h); {
	case err != nil:
		h.away, h.Verdict = true, g.standIn(guardclient.Unavailable(unavailable), call, err)
		if errors.Is(err, wire.ErrSilent) && !h.hurried && g.dir != "" {
			_ = files.Write(g.path("outage"), nil, 0o600)
		}
	case outage != nil && h.entry.Heard:
		_ = os.Remove(g.path("outage"))
	}
	g.debug("%s %s: %s, action %q, error %v", call.Native, call.Tool.Name, h.Verdict.Decision, h.entry.Action, err)
	return h
}

// standIn applies the unavailable policy.
func (g *Guard) standIn(policy guardclient.Unavailable, call event.Call, cause error) event.Verdict {
	// DashClaw is up when it says this. Passing the call would undo the revoking of a key, and let
	// an agent switch its guard off by flooding it.
	switch wire.Status(cause) {
	case wire.Unauthorized, wire.Forbidden, wire.TooManyRequests:
		if g.settings.Guard == "dashclaw" && policy != guardclient.Fallback {
			policy = guardclient.Block
		}
	}
	return policy.Verdict(g.settings.Guard, call, cause)
}

// Conclude notes what became of a call, and queues what the guard has yet to hear of it.
func (g *Guard) Conclude(h *Hearing, final event.Verdict) {
	var rest []message
	h.entry.Held = final.Decision.Holds()
	if g.server != nil && (!h.away || !isProbe(h.call)) {
		rest = g.server.conclude(h, final)
	}
	// Only stop, which needs a transcript, and DashClaw's outcomes read the ledger.
	if h.call.Type == event.PreAction && (h.call.Transcript != "" || g.settings.Guard == "dashclaw") && !isProbe(h.call) {
		_ = g.ledger(sessionName(h.call)).Add(h.entry)
	}
	switch {
	case h.away:
		_ = g.store(rest) // a later hook starts the delivery: the guard failed just now
	case isProbe(h.call):
		g.sendNow(rest, hurry)
	case g.server != nil:
		g.queue(rest...)
	}
}

func isProbe(call event.Call) bool { return judge.IsProbe(call.Session) }

// Caution is a warning about the guard's settings. A session gets it once.
func (g *Guard) Caution(call event.Call) string {
	warning := strings.Join(g.settings.Remote.Cautions, "; ")
	if warning != "" && g.dir != "" {
		path := g.path("sessions", sessionName(call)+".warned")
		if _, err := os.Stat(path); err == nil {
			return ""
		}
		_ = files.Write(path, nil, 0o600)
	}
	return warning
}

func (g *Guard) debug(format string, args ...any) {
	const limit = 1 << 20
	if !g.settings.Remote.DashClaw.Debug || g.dir == "" {
		return
	}
	path := g.path("debug.log")
	if info, err := os.Stat(path); err == nil && info.Size() > limit {
		_ = os.Rename(path, path+".old")
	}
	text := words.Plain(intel.Mask(fmt.Sprintf(format, args...)))
	_ = files.Append(path, []byte(time.Now().UTC().Format(time.RFC3339)+" "+text+"\n"))
}
