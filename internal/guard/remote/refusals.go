package remote

import (
	"os"
	"slices"
	"strings"
	"time"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/guardclient/ahp"
	"github.com/belay-hooks/belay/internal/base/session"
	"github.com/belay-hooks/belay/internal/base/task"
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
	if g.call.Type != event.PreAction || isProbe(g.call) || g.dir == "" {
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

// unansweredFiles are where a hold lies for as long as no answer has come.
func unansweredFiles(files []string) (paths []string) {
	for _, file := range files {
		paths = append(paths, file+"-unanswered")
	}
	return paths
}

// noteWhileHeld stores a hold once the answer is overdue, until answered is called. So a hook that
// is killed while it waits for an operator, as when the user interrupts the agent, leaves one behind.
// It is only an ask, since the gateway may merely have been slow.
func (g gatewayHearing) noteWhileHeld(files []string) (answered func()) {
	if g.earlier.Decision.Holds() {
		return func() {}
	}
	files = unansweredFiles(files)
	noted := make(chan struct{})
	timer := time.AfterFunc(g.overdue(), func() {
		defer close(noted)
		_ = task.Safely(func() error {
			g.remember(files, event.Verdict{Decision: event.Ask, Rule: "approval-unanswered", Reason: "no answer has come", Source: "ahp"})
			return nil
		})
	})
	return func() {
		if !timer.Stop() {
			<-noted
			forget(files)
		}
	}
}

// remember stores a hold. A record that cannot be kept changes no verdict.
func (g gatewayHearing) remember(files []string, v event.Verdict) {
	for _, file := range files {
		_ = g.folder(sessionOf(g.call)).Save(file, refusalOf(v))
	}
}

func forget(files []string) {
	for _, file := range files {
		_ = os.Remove(file)
	}
}

// recall gives the call's earlier hold, or else an allow.
func recall(files []string, call event.Call) event.Verdict {
	for _, file := range slices.Concat(files, unansweredFiles(files)) {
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
	if v.Approved {
		forget(slices.Concat(files, unansweredFiles(files)))
	} else if raisedOnce(d) {
		g.remember(files, v)
	}
	return v
}
