package guardclient

import (
	"time"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/guardclient/ahp"
	"github.com/belay-hooks/belay/intel"
	"github.com/belay-hooks/belay/internal/base/words"
)

// Unavailable is the policy for a call on which the guard gives no verdict.
type Unavailable string

// The policies. Any other value acts as Block.
const (
	Block    Unavailable = "block"    // refuse the call
	Warn     Unavailable = "warn"     // go on, with a notice
	Allow    Unavailable = "allow"    // go on
	Fallback Unavailable = "fallback" // follow [ahp.Fallback]
)

// Verdict stands in for the verdict that the named guard failed to give, for the given cause.
// Only a tool call is ever held.
func (u Unavailable) Verdict(guard string, call event.Call, cause error) event.Verdict {
	const maxCause = 400
	v := event.Verdict{
		Source: guard,
		Rule:   "guard-unavailable",
		Reason: "the " + guard + " guard is unavailable: " + words.Cut(words.Plain(intel.Mask(cause.Error())), maxCause),
	}
	switch {
	case u == Allow || call.Type != event.PreAction:
	case u == Warn:
		v.Decision = event.Warn
	case u == Fallback:
		fallback := ahp.Fallback(ahp.NewEvent(call, nil, time.Time{})).Verdict()
		v.Decision, v.Rule = fallback.Decision, fallback.Rule
	default:
		v.Decision = event.Deny
	}
	if v.Decision.Holds() {
		v.Instead = "tell the user, who can check the guard with `belay doctor`"
	}
	return v
}
