package hook

import (
	"context"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/config"
)

// remote is the engine's link to a remote guard.
type remote struct{}

func newRemote(*config.Settings) (*remote, error) { return &remote{}, nil }

// consult joins the local verdict with the remote guard's. It returns before ctx ends.
func (e *Engine) consult(_ context.Context, q *inquiry) event.Verdict { return q.local }

// audit tells the remote guard of an event that needs no verdict.
func (e *Engine) audit(context.Context, event.Call) {}

// deliver sends what waits in the spool. A detached process runs it, by the flag --deliver.
func (e *Engine) deliver(context.Context) {}
