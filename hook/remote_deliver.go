package hook

import (
	"context"
	"fmt"
	"time"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/base/task"
	"github.com/belay-hooks/belay/internal/base/wire"
	"github.com/belay-hooks/belay/internal/guard/forward"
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

// deliver sends what waits for the guard, and for those who are notified. A detached process runs
// it, by the flag --deliver.
func (e *Engine) deliver(ctx context.Context) {
	toGuard := func() error {
		if err := e.remote.Deliver(ctx); err != nil {
			return fmt.Errorf("events still wait for the guard: %w", err)
		}
		return nil
	}
	if err := forward.Together(toGuard, func() error { return forward.Deliver(ctx, e.settings) }); err != nil {
		fmt.Fprintln(e.remote.stderr, hold.Text(event.Verdict{Decision: event.Warn, Reason: err.Error()}))
	}
}
