// Package adapter translates between an agent host's dialect and Belay's events. An adapter
// decides nothing: package hook obtains the verdict.
package adapter

import (
	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/host/hold"
)

// Adapter is the translating half of a host's integration.
type Adapter interface {
	// Framework is the host's name, such as "claude-code".
	Framework() string
	// Label names this adapter and its version to a remote guard, such as "acme-adapter.v1".
	Label() string
	// Normalize translates one native event, and reports false for one that it does not know.
	// It never fails: input that cannot be read gives a call whose Fault says why.
	Normalize(native []byte) (event.Call, bool)
	// Blocking reports whether the agent waits for a verdict on the event of this native name.
	Blocking(native string) bool
	// Reply puts a verdict in the form that the host obeys. The call may be faulty or empty.
	Reply(event.Call, event.Verdict) Reply
}

// Rewriter is an adapter whose host can run other input than the model asked for.
type Rewriter interface {
	// Rewrite gives the call as it would run, or false if the host cannot make this change.
	Rewrite(event.Call, event.Rewrite) (event.Call, bool)
}

// Reply is what a hook process hands back to its host.
type Reply struct {
	Stdout, Stderr string
	Exit           int
}

// Message words a verdict for a host that cannot ask a person: what is held, why, and how the
// agent may go on. It is empty for an allow, and holds no control characters but line breaks.
func Message(v event.Verdict) string { return hold.Refusal(v) }
