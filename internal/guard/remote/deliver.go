package remote

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/belay-hooks/belay/guardclient/ahp"
	"github.com/belay-hooks/belay/guardclient/dashclaw"
	"github.com/belay-hooks/belay/internal/base/fields"
	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/base/wire"
	"github.com/belay-hooks/belay/internal/state/spool"
)

// message is what the spool holds. It has no credential, and its secrets are masked.
type message struct {
	AHP      *ahp.Request      `json:"ahp,omitempty"`
	DashClaw *dashclaw.Message `json:"dashclaw,omitempty"`
	// Session and Ref name a call whose action the server had not yet made. The message that makes
	// it notes its id in the ledger, where later ones find it.
	Session string `json:"session,omitempty"`
	Ref     string `json:"ref,omitempty"`
}

func encode(messages []message) (encoded [][]byte) {
	for _, m := range messages {
		encoded = append(encoded, fields.JSON(m))
	}
	return encoded
}

func (g *Guard) store(messages []message) error { return g.spool.Add(encode(messages)...) }

// keep stores messages. Where the disk takes none, it makes one brief try to send them.
func (g *Guard) keep(messages []message) {
	if g.store(messages) != nil {
		g.sendNow(messages, 30*time.Millisecond)
	}
}

// queue has messages, and any that wait, delivered in the background.
func (g *Guard) queue(messages ...message) {
	if g.keep(messages); g.spool.Unattended() {
		g.startDelivery()
	}
}

func (g *Guard) sendNow(messages []message, limit time.Duration) {
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	for _, m := range messages {
		_ = g.server.send(ctx, m)
	}
}

func (g *Guard) startDelivery() {
	if g.Detach != nil {
		_ = g.Detach() // what is not delivered stays for the next hook
	} else if g.delivering.CompareAndSwap(false, true) {
		go func() {
			err := g.Deliver(context.Background())
			if g.delivering.Store(false); err == nil && g.spool.Unattended() {
				g.startDelivery()
			}
		}()
	}
}

// Flush waits for a delivery in this process, and sends what that one left, until ctx ends.
func (g *Guard) Flush(ctx context.Context) {
	for g.delivering.Load() {
		if !wire.Pause(ctx, 5*time.Millisecond) {
			return
		}
	}
	_ = g.Deliver(ctx) // what is not delivered stays in the spool
}

// Deliver does what no hook waits for: it finishes the turns whose last message was late, and
// empties the spool. It gives up when the guard has taken nothing for a while.
func (g *Guard) Deliver(ctx context.Context) error {
	const linger = 20 * time.Second
	g.settleLateTurns(ctx)
	if g.server == nil {
		return nil
	}
	g.forgetOldSessions()
	sent := 0
	return g.spool.Deliver(ctx, func(ctx context.Context, stored []byte) error {
		var m message
		if json.Unmarshal(stored, &m) != nil {
			return spool.ErrUndeliverable
		}
		// A backlog must not use up the rate limit that live calls need: 300 a minute at a gateway.
		const burst, pace = 240, 500 * time.Millisecond
		if sent++; sent > burst && !filepath.IsAbs(g.server.address()) {
			wire.Pause(ctx, pace)
		}
		err := g.server.send(ctx, m)
		g.debug("delivery: error %v", err)
		if status := wire.Status(err); status == wire.Unauthorized || status/100 == 3 {
			return errors.Join(err, spool.ErrLater) // only other settings can help
		}
		return err
	}, linger)
}

// forgetOldSessions clears their files, once a day.
func (g *Guard) forgetOldSessions() {
	const day = 24 * time.Hour
	stamp := g.path("sessions", "swept")
	if info, err := os.Stat(stamp); (err != nil || time.Since(info.ModTime()).Abs() > day) && os.WriteFile(stamp, nil, 0o600) == nil {
		files.Sweep(g.path("sessions"), "*", 14*day)
	}
}
