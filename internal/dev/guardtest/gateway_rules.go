package guardtest

import (
	"strings"
	"sync"
)

// Rules decides as a gateway does in two respects, for [NewGateway]. A write under /etc is blocked
// unless a trust level lowers its score. And the first use of curl in a session, which stands for
// a multi-step pattern, gets the answer of raise, while every later one is allowed.
func Rules(raise func(params Object) Object) func(params Object) Object {
	var raised sync.Map
	return func(p Object) Object {
		trust := p.Text("context.agent_trust_level")
		switch {
		case p.Text("event.event_type") != "pre_action":
		case strings.HasPrefix(p.Text("event.payload.file_path"), "/etc/") && (trust == "" || trust == "untrusted"):
			return Decided(p, "block")
		case strings.Contains(p.Text("event.payload.command")+p.Text("event.payload.url"), "curl"):
			if _, before := raised.LoadOrStore(p.Text("event.session_id"), true); !before {
				return raise(p)
			}
		}
		return Decided(p, "allow")
	}
}
