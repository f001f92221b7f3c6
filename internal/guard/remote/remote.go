// Package remote joins the hooks to the guard that the settings name. It asks for verdicts, stands
// in for them in an outage, queues what nobody waits for, and settles each turn's accounts.
//
// Its spool lies in one folder for each guard and agent, so that nothing queued for one server
// reaches another. What it knows of a session lies in that session's folder.
package remote

import (
	"cmp"
	"context"
	"path/filepath"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/state/config"
	"github.com/belay-hooks/belay/internal/state/spool"
)

// Link is the way to the configured guard. With the local one it still keeps the accounts.
// It is safe for concurrent use.
type Link struct {
	// Wake has [Link.Deliver] run in the background. By default it does nothing.
	Wake func()

	settings *config.Settings
	reporter reporter // nil for the local guard
	name     string   // of the guard, its address and the agent
	dir      string   // "" where no state can be kept
	spool    spool.Spool
}

// reporter tells a guard what nobody waits for. Verdicts come from a [guardclient.Guard].
type reporter interface {
	address() string
	// conclude gives what is left to tell once a call has its final verdict.
	conclude(h *Hearing, final event.Verdict) []message
	// audit gives what to tell of an event that needs no verdict.
	audit(call event.Call) []message
	// account gives what to tell at the end of a turn.
	account(t turn) []message
	send(ctx context.Context, m message) error
	health(ctx context.Context) (notice string, _ error)
}

// New connects to nothing yet.
func New(s *config.Settings) *Link {
	l := &Link{settings: s, Wake: func() {}}
	address := ""
	switch {
	case s.Guard == "ahp" && s.Remote.AHP.Enabled:
		l.reporter = newGateway(l)
	case s.Guard == "dashclaw":
		l.reporter = &dashClaw{l}
	}
	if l.reporter != nil {
		address = l.reporter.address()
	}
	l.name = s.Guard + "-" + spool.Name(address, s.AgentID)
	if s.StateDir != "" {
		l.dir = filepath.Join(s.StateDir, "guards", l.name)
	}
	l.spool.Dir = l.path("spool")
	return l
}

func (l *Link) path(names ...string) string {
	if l.dir == "" {
		return ""
	}
	return filepath.Join(l.dir, filepath.Join(names...))
}

// Record passes on an event that needs no verdict. It never waits for the guard, which hears
// of none that the probe made up.
func (l *Link) Record(call event.Call) {
	if isProbe(call) {
		return
	}
	l.noteUsage(call)
	if l.reporter != nil {
		l.queue(l.reporter.audit(l.withoutKnownSecrets(call))...)
	}
}

// Status is how a guard is doing.
type Status struct {
	Address          string
	Notice           string // something odd about a guard that works
	Waiting, Dropped int    // messages in the spool, and those given up on
}

// Health checks that the guard answers and takes the credential. The local one always does.
func Health(ctx context.Context, s *config.Settings) (Status, error) {
	l := New(s)
	if l.reporter == nil {
		return Status{}, nil
	}
	notice, err := l.reporter.health(ctx)
	return Status{
		Address: l.reporter.address(), Notice: cmp.Or(notice, s.PlainHTTP()),
		Waiting: l.spool.Waiting(), Dropped: l.spool.Dropped(),
	}, err
}
