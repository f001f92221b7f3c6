package openclaw

import (
	"context"
	"time"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/app/bridge"
	"github.com/belay-hooks/belay/internal/base/fields"
	"github.com/belay-hooks/belay/internal/base/words"
	"github.com/belay-hooks/belay/internal/host/hold"
)

// pending is an approval that the gateway waits for. Where its askFallback is "full" it runs the
// command once the time is up, so none is left unanswered.
type pending struct {
	call event.Call
	due  time.Time // for our answer
	// open ends when somebody has answered it, or the gateway's wait is over.
	open    context.Context
	resolve context.CancelFunc
}

// lifeOf is how long the gateway waits for a new approval. The difference holds even if its clock is not ours.
func lifeOf(payload fields.Object) time.Duration {
	const usual = 2 * time.Minute
	life := time.Duration(payload.Int("expiresAtMs")-payload.Int("createdAtMs")) * time.Millisecond
	if life <= 0 || !payload.Has("createdAtMs") {
		return usual
	}
	return life
}

// lifeLeft is [lifeOf] for an approval that came while no connection was up.
func (o origin) lifeLeft(payload fields.Object) time.Duration {
	if !payload.Has("expiresAtMs") {
		return lifeOf(payload)
	}
	const lastTry = time.Second
	left := time.Until(time.UnixMilli(payload.Int("expiresAtMs"))) - o.ahead
	return min(max(left, lastTry), lifeOf(payload))
}

func (c *Client) event(ctx context.Context, from origin, data []byte, life time.Duration) {
	call, known := from.Normalize(data)
	switch {
	case !known, call.Native == "chat:delta": // the final state repeats the whole text
	case !from.Blocking(call.Native):
		if p, waits := c.judging.Load(call.ID); waits && call.Native == approvalResolved {
			p.(*pending).resolve()
		}
		bridge.Record(ctx, c.Pipeline, from.Adapter, call)
	case call.ID == "":
		c.logf("cannot answer an approval that has no id")
	default:
		c.takeUp(ctx, from, call, life)
	}
}

func (c *Client) takeUp(ctx context.Context, from origin, call event.Call, life time.Duration) {
	p := &pending{call: call, due: time.Now().Add(life - life/10)}
	p.open, p.resolve = context.WithTimeout(ctx, life)
	if _, busy := c.judging.LoadOrStore(call.ID, p); busy { // it was listed, and is being judged
		p.resolve()
		return
	}
	// Every slot may be waiting for a connection, so a lost one must not wait for a slot.
	if !c.jobs.GoUnless(from.lost, func() { c.judge(ctx, from.Adapter, p) }) {
		c.forget(p)
	}
}

func (c *Client) forget(p *pending) {
	p.resolve()
	c.judging.Delete(p.call.ID)
}

func (c *Client) judge(ctx context.Context, a Adapter, p *pending) {
	deciding, stop := context.WithDeadline(ctx, p.due)
	v := settle(bridge.Decide(deciding, c.Pipeline, a, p.call))
	stop()
	if v.Decision != event.Allow {
		c.tell(p, hold.Text(v))
	}
	switch {
	case c.Observe:
		c.forget(p)
	case v.Decision == event.Ask:
		c.jobs.Beside(func() { c.awaitPerson(p) })
	case v.Decision == event.Deny:
		c.answer(p, "deny")
	default:
		c.answer(p, "allow-once")
	}
}

// awaitPerson refuses an approval that nobody has answered when it is due, or when the bridge stops.
func (c *Client) awaitPerson(p *pending) {
	select {
	case <-p.open.Done():
		c.forget(p)
		return
	case <-time.After(time.Until(p.due)):
	case <-c.stopping:
	}
	if p.open.Err() == nil {
		c.tell(p, "refused, since nobody answered it")
	}
	c.answer(p, "deny")
}

func (c *Client) answer(p *pending, decision string) {
	defer c.forget(p)
	if p.open.Err() != nil {
		return
	}
	select {
	case c.answers <- resolution{p.call.ID, decision}:
	case <-p.open.Done():
	}
}

func (c *Client) tell(p *pending, text string) {
	c.Log.Printf("approval %s: %s", words.Plain(words.Cut(p.call.ID, 100)), text)
}
