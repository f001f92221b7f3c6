package hook

import (
	"context"

	"github.com/belay-hooks/belay/adapter"
	"github.com/belay-hooks/belay/event"
)

// Pretool is the whole of a program that answers one blocking event on stdin: flags, settings,
// deadline, reply and exit. A nil host stands for the one that --host names.
func Pretool(host adapter.Adapter) { pretool.main(host) }

// Posttool is like [Pretool] for an event that needs no verdict, such as a tool's result. It exits
// with 0, unless another status is how a built-in host is told to replace that result.
func Posttool(host adapter.Adapter) { posttool.main(host) }

// program is a process that a host starts for one event.
type program struct {
	name, about string
	handle      func(e *Engine, ctx context.Context, host adapter.Adapter, native []byte) adapter.Reply
	// One that blocks refuses the call when it fails. Any other gives its warning.
	blocks  bool
	warning func(error) event.Verdict
}

var pretool = program{
	name:   "pretool",
	about:  "Judges the tool call that an agent host sends as JSON on stdin.\nNo objection means no output and exit 0.",
	handle: (*Engine).Handle,
	blocks: true,
}

var posttool = program{
	name: "posttool",
	about: "Records the tool result or other event that an agent host sends as JSON on stdin.\n" +
		"It prints nothing unless the result holds a secret or the call lost work.",
	handle:  (*Engine).takeInNative,
	warning: unchecked,
}

func (e *Engine) takeInNative(ctx context.Context, host adapter.Adapter, native []byte) adapter.Reply {
	call, known := host.Normalize(native)
	if !known {
		return adapter.Reply{}
	}
	return e.takeIn(ctx, onlyWarning(host), labelled(host, call), native)
}

// onlyWarning wraps an adapter that knows only verdicts. Its host expects nothing of a program that
// does not block but a warning and status 0.
func onlyWarning(host adapter.Adapter) adapter.Adapter {
	if _, builtIn := host.(listener); builtIn {
		return host
	}
	return warnsOnly{host}
}

type warnsOnly struct{ adapter.Adapter }

func (w warnsOnly) Reply(call event.Call, v event.Verdict) adapter.Reply {
	if v.Decision != event.Warn {
		return adapter.Reply{}
	}
	reply := w.Adapter.Reply(call, v)
	reply.Exit = 0
	return reply
}
