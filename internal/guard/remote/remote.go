// Package remote joins the hooks to the guard that the settings name. It asks for verdicts, stands
// in for them in an outage, queues what nobody waits for, and settles each turn's accounts.
//
// Its state lies in one folder for each guard and agent, so that nothing queued for one server
// reaches another.
package remote

import (
	"cmp"
	"context"
	"fmt"
	"hash/fnv"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/intel"
	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/host"
	"github.com/belay-hooks/belay/internal/state/config"
	"github.com/belay-hooks/belay/internal/state/spool"
)

// Guard is the way to the configured guard. With the local one it still keeps the accounts.
// It is safe for concurrent use.
type Guard struct {
	// Detach starts a process that runs [Guard.Deliver]. Without it a goroutine does.
	Detach func() error

	settings   *config.Settings
	server     server // nil for the local guard
	dir        string // "" where no state can be kept
	spool      spool.Spool
	delivering atomic.Bool
}

// server is what differs between the remote guards.
type server interface {
	address() string
	// ask fills in the hearing. An error means that the server gave no verdict.
	ask(ctx context.Context, h *Hearing) error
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
func New(s *config.Settings) *Guard {
	g := &Guard{settings: s}
	address := ""
	switch {
	case s.Guard == "ahp" && s.Remote.AHP.Enabled:
		g.server = newGateway(s)
	case s.Guard == "dashclaw":
		g.server = &dashClaw{g}
	}
	if g.server != nil {
		address = g.server.address()
	}
	if s.StateDir != "" {
		g.dir = filepath.Join(s.StateDir, "guards", s.Guard+"-"+fileName(address, s.AgentID))
	}
	g.spool.Dir = g.path("spool")
	return g
}

// fileName stands for text that an agent or a server chose.
func fileName(parts ...string) string {
	hash := fnv.New64a()
	hash.Write([]byte(strings.Join(parts, "\x00")))
	return fmt.Sprintf("%016x", hash.Sum64())
}

func (g *Guard) path(names ...string) string {
	if g.dir == "" {
		return ""
	}
	return filepath.Join(g.dir, filepath.Join(names...))
}

func sessionName(call event.Call) string { return fileName(call.Host, call.Session) }

func (g *Guard) ledger(session string) ledger {
	return ledger{Path: g.path("sessions", session+".jsonl")}
}

// Hearing is one call on its way to a verdict.
type Hearing struct {
	// Verdict is the guard's, or the one that stands in for it.
	Verdict event.Verdict

	call   event.Call
	report *intel.Report
	// refused is set when the call will not run, whatever the guard says.
	refused bool
	// hurried is set when the guard was silent lately.
	hurried bool
	// away is set when the guard gave no verdict.
	away   bool
	entry  ledgerEntry
	unsent message
}

// Record passes on an event that needs no verdict. It never waits for the guard.
func (g *Guard) Record(call event.Call) {
	if toLine := host.Of(call.Host).Transcript.Line; toLine != nil {
		if line := toLine(call); line != nil {
			_ = files.Append(g.source(call).Path, line)
		}
	}
	if g.server != nil {
		g.queue(g.server.audit(call)...)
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
	g := New(s)
	if g.server == nil {
		return Status{}, nil
	}
	notice, err := g.server.health(ctx)
	return Status{g.server.address(), cmp.Or(notice, s.PlainHTTP()), g.spool.Waiting(), g.spool.Dropped()}, err
}
