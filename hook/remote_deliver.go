package hook

import (
	"context"
	"fmt"
	"time"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/base/task"
	"github.com/belay-hooks/belay/internal/base/wire"
	"github.com/belay-hooks/belay/internal/host/hold"
)

// deliverSoon has what waits delivered in the background: by a process, since a hook program will
// be gone first, or else by a goroutine. What neither delivers stays for the next event.
func (e *Engine) deliverSoon() {
	if e.detach != nil {
		_ = e.detach("--deliver")
		return
	}
	e.remote.deliveries.Add(1)
	go func() {
		defer e.remote.deliveries.Add(-1)
		_ = task.Safely(func() error {
			e.deliver(context.Background())
			return nil
		})
	}()
}

// Flush returns once the recorded events have reached the remote guard, or ctx ends. A program
// calls it before it exits; what is left waits in the spool for the next one.
func (e *Engine) Flush(ctx context.Context) {
	for e.remote.deliveries.Load() > 0 {
		if !wire.Pause(ctx, 5*time.Millisecond) {
			return
		}
	}
	e.deliver(ctx)
}

// deliver sends what waits in the spool. A detached process runs it, by the flag --deliver.
func (e *Engine) deliver(ctx context.Context) {
	if err := e.remote.Deliver(ctx); err != nil {
		notice := event.Verdict{Decision: event.Warn, Reason: "events still wait for the guard: " + err.Error()}
		fmt.Fprintln(e.remote.stderr, hold.Text(notice))
	}
}
