package remote

import (
	"context"
	"encoding/json"
	"errors"
	"path/filepath"
	"time"

	"github.com/belay-hooks/belay/guardclient/ahp"
	"github.com/belay-hooks/belay/guardclient/dashclaw"
	"github.com/belay-hooks/belay/internal/base/fields"
	"github.com/belay-hooks/belay/internal/base/wire"
	"github.com/belay-hooks/belay/internal/state/spool"
)

// message is what the spool holds. It has no credential, and its secrets are masked.
type message struct {
	AHP      *ahp.Request      `json:"ahp,omitempty"`
	DashClaw *dashclaw.Message `json:"dashclaw,omitempty"`
	// Of and Ref name a call whose action the server had not yet made. The message that makes it
	// notes its id in the ledger, where later ones find it.
	Of  sessionID `json:"of,omitzero"`
	Ref string    `json:"ref,omitempty"`
	// FirstName stands for Of in a message that goes with the first layout of sessions.
	FirstName string `json:"session,omitempty"`
}

// ledgerOf gives the ledger that knows the message's call.
func (l *Link) ledgerOf(m message) ledger {
	switch {
	case m.Ref == "":
		return ledger{}
	case m.FirstName != "":
		return ledger{Path: l.firstFile(m.FirstName, ledgerFile)}
	}
	return l.ledger(m.Of)
}

func encode(messages []message) (encoded [][]byte) {
	for _, m := range messages {
		encoded = append(encoded, fields.JSON(m))
	}
	return encoded
}

func (l *Link) store(messages []message) error { return l.spool.Add(encode(messages)...) }

// keep stores messages. Where the disk takes none, it makes one brief try to send them.
func (l *Link) keep(messages []message) {
	if l.store(messages) != nil {
		l.sendNow(messages, 30*time.Millisecond)
	}
}

// queue has messages, and any that wait, delivered in the background.
func (l *Link) queue(messages ...message) {
	l.keep(messages)
	if l.spool.Unattended() {
		l.Wake()
	}
}

func (l *Link) sendNow(messages []message, limit time.Duration) {
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	for _, m := range messages {
		_ = l.reporter.send(ctx, m)
	}
}

// Deliver does what no hook waits for: it finishes the turns whose last message was late, and
// empties the spool. It gives up when the guard has taken nothing for a while.
func (l *Link) Deliver(ctx context.Context) error {
	l.settleLateTurns(ctx)
	if l.reporter == nil {
		return nil
	}
	sent := 0
	send := func(ctx context.Context, stored []byte) error {
		// A backlog must not use up the rate limit that live calls need: 300 a minute at a gateway.
		const burst, pace = 240, 500 * time.Millisecond
		overSocket := filepath.IsAbs(l.reporter.address())
		sent++
		if sent > burst && !overSocket {
			wire.Pause(ctx, pace)
		}
		return l.sendStored(ctx, stored)
	}
	return l.spool.Deliver(ctx, spool.Receiver{Send: send, Works: l.works, Linger: 20 * time.Second})
}

func (l *Link) sendStored(ctx context.Context, stored []byte) error {
	var m message
	if json.Unmarshal(stored, &m) != nil {
		return spool.ErrUndeliverable
	}
	err := l.reporter.send(ctx, m)
	l.debug("delivery: error %v", err)
	if status := wire.Status(err); status == wire.Unauthorized || status/100 == 3 {
		return errors.Join(err, spool.ErrLater) // only other settings can help
	}
	return err
}

// works tells a message that the guard does not take from a guard that takes none.
func (l *Link) works(ctx context.Context, failure error) bool {
	switch {
	case errors.Is(failure, errNoActionYet):
		return true
	case wire.Status(failure) == wire.TooManyRequests:
		return false
	}
	_, err := l.reporter.health(ctx)
	return err == nil || errors.Is(err, errNoRole)
}
