// Package bridgetest is a pipeline for the bridges' tests, whose verdict is named by the command.
package bridgetest

import (
	"context"
	"sync"

	"github.com/belay-hooks/belay/adapter"
	"github.com/belay-hooks/belay/event"
)

// Pipeline allows every call but a faulty one and those with the commands "warn", "ask", "defer",
// "deny", "rewrite" and "panic". The command "wait" is allowed once "release" has come, and else denied.
type Pipeline struct {
	mu       sync.Mutex
	calls    []event.Call
	released chan struct{}
}

// New gives a pipeline that has seen no call.
func New() *Pipeline { return &Pipeline{released: make(chan struct{})} }

// Decide implements bridge.Pipeline.
func (p *Pipeline) Decide(ctx context.Context, _ adapter.Adapter, call event.Call) event.Verdict {
	p.note(call)
	v := event.Verdict{Reason: call.Fault, Source: "local"}
	switch command := call.Tool.Command; {
	case call.Fault != "":
		v.Decision = event.Deny
	case command == "defer":
		v.Decision, v.Source = event.Ask, "ahp"
	case command == "rewrite":
		v.Rewrite = &event.Rewrite{Command: "true"}
	case command == "panic":
		panic("as asked")
	case command == "release":
		close(p.released)
	case command == "wait":
		select {
		case <-p.released:
		case <-ctx.Done():
			v.Decision = event.Deny
		}
	default:
		_ = v.Decision.UnmarshalText([]byte(command)) // any other command is allowed
	}
	return v
}

// Handle implements bridge.Pipeline. The result of the command "wait" takes all the time that it is given.
func (p *Pipeline) Handle(ctx context.Context, a adapter.Adapter, native []byte) adapter.Reply {
	call, _ := a.Normalize(native)
	if call.Tool.Command == "wait" {
		<-ctx.Done()
	}
	p.note(call)
	return a.Reply(call, event.Verdict{})
}

func (p *Pipeline) note(call event.Call) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.calls = append(p.calls, call)
}

// Calls gives what has been decided or recorded so far.
func (p *Pipeline) Calls() []event.Call {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.calls
}
