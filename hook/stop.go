package hook

import (
	"context"

	"github.com/belay-hooks/belay/adapter"
	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/base/words"
	"github.com/belay-hooks/belay/internal/state/journal"
)

// Stop is like [Posttool] for the end of a turn: it also counts the turn's tokens and calls.
func Stop(host adapter.Adapter) { stop.main(host) }

var stop = program{
	name: "stop",
	about: "Ends the turn that an agent host names as JSON on stdin: counts its tokens, closes its open\n" +
		"actions, and warns of tool calls that pretool never saw. It always exits with 0.",
	handle:  (*Engine).endTurn,
	warning: warning,
}

func (e *Engine) endTurn(ctx context.Context, host adapter.Adapter, native []byte) adapter.Reply {
	call, known := host.Normalize(native)
	if call.Type == event.PreAction && call.Tool.Name == "" && call.Session != "" {
		// An event with no name is taken for a tool call, which here it is not.
		call.Type, call.Native, call.Tool, call.Fault = event.PostResponse, "Stop", event.Tool{}, ""
	}
	if call = labelled(host, call); !known || call.Fault != "" {
		return adapter.Reply{}
	}
	if call.Type != event.PostResponse && call.Native != "Stop" {
		e.Record(ctx, call)
		return adapter.Reply{}
	}

	summary, err := e.remote.EndTurn(call)
	e.forward(journal.About(journal.Turn, call))
	var reply adapter.Reply
	if summary.Warning != "" {
		reply = onlyWarning(host).Reply(call, event.Verdict{Decision: event.Warn, Reason: summary.Warning})
	}
	if err != nil {
		reply.Stderr += "belay: cannot count this turn's tokens: " + words.Plain(err.Error()) + "\n"
	}
	if summary.Note != "" {
		reply.Stderr += "belay: " + words.Plain(summary.Note) + "\n"
	}
	return reply
}
