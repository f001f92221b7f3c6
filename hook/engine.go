// Package hook obtains Belay's verdict on an agent's calls, for any [adapter.Adapter].
//
// A hook program is one call of [Pretool] or [Posttool]. A long-lived one makes an [Engine].
// Either way a panic, a passed deadline or unreadable input ends in a refusal, never in a pass.
package hook

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/belay-hooks/belay/adapter"
	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/intel"
	"github.com/belay-hooks/belay/internal/base/session"
	"github.com/belay-hooks/belay/internal/base/task"
	"github.com/belay-hooks/belay/internal/guard/judge"
	"github.com/belay-hooks/belay/internal/state/config"
	"github.com/belay-hooks/belay/internal/state/journal"
)

// Options are the flags of the hook programs. The zero value uses the user's own settings.
type Options struct {
	Host    string // a built-in host or a mapping file, for the programs that are given no adapter
	Config  string // the settings file
	EnvFile string
	AgentID string
	Mode    string // "enforce" or "observe"
	Guard   string // "local", "ahp" or "dashclaw"
}

// Engine decides and records calls. It is safe for concurrent use.
type Engine struct {
	settings *config.Settings
	remote   *remote
	*hosting
}

// hosting is what a hook program does for its engine.
type hosting struct {
	// watched is set in a hook program, whose watchdog answers for work that is stuck.
	watched bool
	// detach starts this program again with more flags. It is nil in a program that is no hook.
	detach func(flags ...string) error
}

// New reads the settings. A mistake in them is an error that names file and line.
func New(o Options) (*Engine, error) {
	s, err := judge.LoadSettings(config.Sources{Flags: config.Flags(o)})
	if err != nil {
		return nil, err
	}
	return newEngine(s), nil
}

func newEngine(s *config.Settings) *Engine {
	e := &Engine{settings: s, hosting: &hosting{}}
	e.remote = e.link()
	return e
}

// Handle answers one native event: it decides one that blocks, records any other that the adapter
// knows, and ignores the rest.
func (e *Engine) Handle(ctx context.Context, host adapter.Adapter, native []byte) adapter.Reply {
	call, known := host.Normalize(native)
	if !known {
		return adapter.Reply{}
	}
	if call.Fault != "" && call.Native == "" || host.Blocking(call.Native) {
		return host.Reply(call, e.Decide(ctx, host, call))
	}
	return e.takeIn(ctx, host, labelled(host, call), native)
}

// Decide gives the verdict on a call that host translated, and puts it in the journal. It returns
// by ctx's deadline or, if ctx has none, by that of the settings.
func (e *Engine) Decide(ctx context.Context, host adapter.Adapter, call event.Call) event.Verdict {
	start := time.Now()
	call = labelled(host, call)
	ctx, cancel := e.bounded(ctx)
	defer cancel()

	d, err := within(ctx, e, func() decision { return e.before(ctx, host, call) })
	if err != nil {
		// The project's file is read under the deadline too, so only the user's mode is known here.
		d = decision{verdict: fault(err)}
		d.entry = journal.About(journal.Decision, call).With(d.verdict)
		d.entry.Observed = e.settings.Mode == config.Observe
	}
	d.entry.Micros = time.Since(start).Microseconds()
	e.note(d.entry)
	if d.entry.Observed {
		return event.Verdict{}
	}
	return d.verdict
}

// Record takes in an event that needs no verdict, such as a tool's result. Its failures are dropped.
func (e *Engine) Record(ctx context.Context, call event.Call) { e.takeIn(ctx, nil, call, nil) }

// takeIn is [Engine.Record] with a reply for the host, if there is one.
func (e *Engine) takeIn(ctx context.Context, host adapter.Adapter, call event.Call, native []byte) adapter.Reply {
	ctx, cancel := e.bounded(ctx)
	defer cancel()
	reply, err := within(ctx, e, func() adapter.Reply {
		switch {
		case call.Type == event.PostAction && (call.Fault == "" || call.Result != nil):
			return e.after(ctx, host, call, native) // a fault in some other field must not let a secret through
		case call.Fault != "":
			return replyTo(host, call, unchecked(fmt.Errorf("%w: %s", errInput, call.Fault)))
		default:
			e.prepareCheckpoints(call)
			e.note(journal.About(journal.Event, call))
			e.remote.Record(call)
		}
		return replyTo(host, call, event.Verdict{})
	})
	if err != nil {
		return replyTo(host, call, unchecked(err))
	}
	return reply
}

func replyTo(host adapter.Adapter, call event.Call, v event.Verdict) adapter.Reply {
	if host == nil {
		return adapter.Reply{}
	}
	return host.Reply(call, v)
}

// within gives an error in place of work's result if it panics or, with no watchdog, outlasts ctx.
func within[T any](ctx context.Context, e *Engine, work func() T) (result T, err error) {
	if !e.watched {
		return task.Within(ctx, work)
	}
	err = task.Safely(func() error {
		result = work()
		return nil
	})
	return result, err
}

func (e *Engine) bounded(ctx context.Context) (context.Context, context.CancelFunc) {
	if _, set := ctx.Deadline(); set {
		return ctx, func() {}
	}
	return context.WithTimeout(ctx, e.settings.Deadline())
}

func (e *Engine) folder(call event.Call) session.Folder { return judge.Recall(e.settings, call).Folder }

// session is the analyser's part of that folder, or nil where none is kept.
func (e *Engine) session(call event.Call) *intel.Session {
	return judge.Recall(e.settings, call).Session
}

// note writes to the journal. A journal that cannot be written changes no verdict.
func (e *Engine) note(entry journal.Entry) {
	if !judge.IsProbe(entry.Session) {
		_ = journal.Append(e.settings.StateDir, entry)
		e.forward(entry)
	}
}

func labelled(host adapter.Adapter, call event.Call) event.Call {
	call.Host, call.Adapter = cmp.Or(call.Host, host.Framework()), cmp.Or(call.Adapter, host.Label())
	return call
}
