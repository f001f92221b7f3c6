package hook

import (
	"context"

	"github.com/belay-hooks/belay/adapter"
	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/intel"
	"github.com/belay-hooks/belay/internal/base/session"
	"github.com/belay-hooks/belay/internal/base/task"
	"github.com/belay-hooks/belay/internal/guard/judge"
	"github.com/belay-hooks/belay/internal/host/dialect"
	"github.com/belay-hooks/belay/internal/state/config"
	"github.com/belay-hooks/belay/internal/state/journal"
)

// listener is an adapter whose host takes in what a hook says after a tool has run. Any other
// adapter is handed the notice for the user as a warning.
type listener interface {
	// CanReplace reports whether the model can be given other text for this call's result.
	CanReplace(event.Call) bool
	ReplyAfter(call event.Call, native []byte, say dialect.Afterword) adapter.Reply
}

// review is one result on its way to the model.
type review struct {
	engine      *Engine
	call        event.Call
	settings    *config.Settings // those in force for the call's project
	folder      session.Folder
	replaceable bool

	say    dialect.Afterword
	entry  journal.Entry
	redact func(text string) string // set by mask: takes the known values out of text
}

// after is the way of a call that has run. The host is nil where nobody waits for a reply.
func (e *Engine) after(ctx context.Context, host adapter.Adapter, call event.Call, native []byte) adapter.Reply {
	r := e.review(host, call)
	r.mask(ctx)
	r.keepingMasks(ctx, func(r *review) {
		r.compare(ctx)
		r.remember(ctx)
		r.scrubInput()
		e.note(r.entry)
		e.remote.Record(r.call)
	})
	return r.reply(host, native)
}

// keepingMasks runs the later steps so that a panic or a hang in them cannot cost the masked reply.
func (r *review) keepingMasks(ctx context.Context, steps func(*review)) {
	if r.say.Silent() {
		steps(r)
		return
	}
	later := *r
	finished, err := task.Within(ctx, func() review {
		steps(&later)
		return later
	})
	if err == nil {
		*r = finished
	}
}

func (e *Engine) review(host adapter.Adapter, call event.Call) *review {
	heard, listens := host.(listener)
	return &review{
		engine: e, call: call, settings: judge.For(e.settings, judge.Project(call)).Settings, folder: e.folder(call),
		replaceable: listens && heard.CanReplace(call), entry: journal.About(journal.Event, call),
	}
}

// remember notes in the session what the call did. A record that cannot be kept changes no reply.
func (r *review) remember(ctx context.Context) {
	if record := r.engine.session(r.call); record != nil {
		_ = intel.Observe(ctx, r.call, intel.Options{Home: r.settings.Home, Environ: r.settings.Environ, Session: record})
	}
}

func (r *review) reply(host adapter.Adapter, native []byte) adapter.Reply {
	heard, listens := host.(listener)
	switch {
	case host == nil:
		return adapter.Reply{}
	case listens && !r.say.Silent():
		return heard.ReplyAfter(r.call, native, r.say)
	case len(r.say.ToUser) > 0:
		return host.Reply(r.call, event.Verdict{Decision: event.Warn, Reason: r.say.User(), Source: judge.Local})
	}
	return host.Reply(r.call, event.Verdict{})
}
