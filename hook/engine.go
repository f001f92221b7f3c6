// Package hook obtains Belay's verdict on an agent's calls, for any [adapter.Adapter].
//
// A hook program is one call of [Pretool] or [Posttool]. A long-lived one makes an [Engine].
// Either way a panic, a passed deadline or unreadable input ends in a refusal, never in a pass.
package hook

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"time"

	"github.com/belay-hooks/belay/adapter"
	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/intel"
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
}

// New reads the settings. A mistake in them is an error that names file and line.
func New(o Options) (*Engine, error) {
	s, err := config.Load(config.Sources{Flags: config.Flags(o)})
	if err != nil {
		return nil, err
	}
	return newEngine(s), nil
}

func newEngine(s *config.Settings) *Engine {
	return &Engine{settings: s, remote: newRemote(s)}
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
	e.Record(ctx, labelled(host, call))
	return host.Reply(call, event.Verdict{})
}

// Decide gives the verdict on a call that host translated, and puts it in the journal. It returns
// by ctx's deadline or, if ctx has none, by that of the settings.
func (e *Engine) Decide(ctx context.Context, host adapter.Adapter, call event.Call) event.Verdict {
	start := time.Now()
	call = labelled(host, call)
	ctx, cancel := e.bounded(ctx)
	defer cancel()

	// The project's file is read under the deadline too, so this holds only until then.
	d := decision{observed: e.settings.Mode == config.Observe}
	if made, err := guarded(ctx, func() decision { return e.decide(ctx, host, call) }); err != nil {
		d.verdict = fault(err)
	} else {
		d = made
	}

	entry := journal.About(journal.Decision, call).With(d.verdict)
	entry.Observed, entry.Snapshot, entry.Micros = d.observed, d.snapshot, time.Since(start).Microseconds()
	e.note(entry)
	if d.observed {
		return event.Verdict{}
	}
	return d.verdict
}

// Record takes in an event that needs no verdict, such as a tool's result. Its failures are dropped.
func (e *Engine) Record(ctx context.Context, call event.Call) {
	if call.Fault != "" {
		return
	}
	ctx, cancel := e.bounded(ctx)
	defer cancel()
	_, _ = guarded(ctx, func() error {
		var err error
		if session := e.session(call); session != nil && call.Type == event.PostAction {
			err = intel.Observe(ctx, call, intel.Options{Home: e.settings.Home, Environ: e.settings.Environ, Session: session})
		}
		e.note(journal.About(journal.Event, call))
		e.remote.Record(call)
		return err
	})
}

func (e *Engine) bounded(ctx context.Context) (context.Context, context.CancelFunc) {
	if _, set := ctx.Deadline(); set {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, e.settings.Deadline())
}

// session is the record of the call's session, or nil where none can be kept.
func (e *Engine) session(call event.Call) *intel.Session {
	if e.settings.StateDir == "" || call.Session == "" || judge.IsProbe(call.Session) {
		return nil
	}
	return intel.OpenSession(filepath.Join(e.settings.StateDir, "sessions"), call)
}

// note writes to the journal. A journal that cannot be written changes no verdict.
func (e *Engine) note(entry journal.Entry) {
	if !judge.IsProbe(entry.Session) {
		_ = journal.Append(e.settings.StateDir, entry)
	}
}

func labelled(host adapter.Adapter, call event.Call) event.Call {
	call.Host, call.Adapter = cmp.Or(call.Host, host.Framework()), cmp.Or(call.Adapter, host.Label())
	return call
}

// guarded runs work apart, and gives an error in place of its result if it panics or outlasts ctx.
func guarded[T any](ctx context.Context, work func() T) (T, error) {
	type outcome struct {
		value T
		err   error
	}
	done := make(chan outcome, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				done <- outcome{err: panicError(cause)}
			}
		}()
		done <- outcome{value: work()}
	}()
	select {
	case o := <-done:
		return o.value, o.err
	case <-ctx.Done():
		var none T
		return none, errDeadline
	}
}

func panicError(cause any) error {
	return fmt.Errorf("internal error: %v; put the call more simply, and report this as a bug in Belay", cause)
}

// fault is the refusal for one of Belay's own failures. The error names the cause and the way out.
func fault(err error) event.Verdict {
	return event.Verdict{Decision: event.Deny, Reason: journal.Masked(err.Error()), Source: judge.Local}
}
