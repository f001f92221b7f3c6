package remote

import (
	"os"
	"strings"
	"time"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/guardclient/ahp"
	"github.com/belay-hooks/belay/internal/base/session"
)

// A gateway raises each match of a multi-step pattern once, and then allows the very same call. So
// what it held in that way is remembered for the session.

// refusal is a remembered hold.
type refusal struct {
	Version int           `json:"v"`
	At      time.Time     `json:"at"`
	Verdict event.Verdict `json:"verdict"`
}

const refusalVersion = 1

// nameless is how long a refusal lasts where calls name no session, so that no new one can end it.
const nameless = time.Hour

// raisedOnce reports whether the gateway may let a repeat of the call through. Its rules and its
// limits on a session need no memory: they hold again, for as long as it means them to.
func raisedOnce(d ahp.Decision) bool {
	byOperator := d.DecisionSource == "operator" || d.DecisionSource == "manual"
	unanswered := strings.HasPrefix(d.FailureClass, "approval_")
	byPattern := d.PolicyID == "trajectory-alert" || d.PolicyID == "defer-bridge"
	return d.Decision != "allow" && (byOperator || unanswered || byPattern)
}

// refusalOf is what a repeat of the call gets.
func refusalOf(v event.Verdict) refusal {
	if v.Rewrite != nil {
		v.Decision, v.Rewrite, v.Reason = event.Deny, nil, "an operator let it run only in another form"
	}
	v.Reason = "the gateway held this call earlier in the session: " + v.Reason
	return refusal{Version: refusalVersion, At: time.Now(), Verdict: v}
}

// refusalFiles are where a refusal of the call lies: one for what the gateway sees of it, and for a
// command one for its words, so that spacing, quotes and comments make no other call of it.
func (g gatewayHearing) refusalFiles(e ahp.CanonicalEvent) []string {
	if g.call.Type != event.PreAction || isProbe(g.call) {
		return nil
	}
	folder := g.folder(sessionOf(g.call))
	paths := []string{folder.File(refusalFile, g.name, string(e.Payload))}
	command := g.call.Tool.Command
	if command == "" || len(g.report.Commands) == 0 || strings.ContainsAny(command, "<>") { // a redirection is no word
		return paths
	}
	words := []string{g.name}
	for _, c := range g.report.Commands {
		words = append(append(words, c.Name), c.Args...)
	}
	return append(paths, folder.File(refusalFile, words...))
}

// recall gives the call's earlier hold, or else an allow.
func recall(files []string, call event.Call) event.Verdict {
	for _, file := range files {
		r, ok := session.Load[refusal](file)
		expired := call.Session == "" && time.Since(r.At) > nameless
		if ok && r.Version == refusalVersion && !expired {
			return r.Verdict
		}
	}
	return event.Verdict{}
}

// withMemory gives the verdict of a decision, or the earlier hold that it overlooks. Only an
// operator lifts that one.
func (g gatewayHearing) withMemory(d ahp.Decision, files []string) event.Verdict {
	v := d.Verdict()
	if !v.Approved && v.Rewrite == nil && g.earlier.Decision > v.Decision {
		return g.earlier
	}
	for _, file := range files {
		if v.Approved {
			_ = os.Remove(file)
		} else if raisedOnce(d) {
			_ = g.folder(sessionOf(g.call)).Save(file, refusalOf(v)) // a record that cannot be kept changes no verdict
		}
	}
	return v
}
