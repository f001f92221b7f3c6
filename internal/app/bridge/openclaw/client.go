package openclaw

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"log"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/coder/websocket"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/app/bridge"
	"github.com/belay-hooks/belay/internal/base/fields"
	"github.com/belay-hooks/belay/internal/base/wire"
	"github.com/belay-hooks/belay/internal/base/words"
	"github.com/belay-hooks/belay/internal/host/hold"
)

const (
	firstRetry, lastRetry = time.Second, 30 * time.Second
	defaultExpiry         = 2 * time.Minute
	listID                = "belay-pending"
)

// Client answers a gateway's exec approvals as an operator would.
type Client struct {
	Pipeline  bridge.Pipeline
	URL       *url.URL // ws or wss
	Token     string
	Device    Device
	Workspace string
	// Observe leaves every approval to a person, since approving what nobody may refuse would
	// remove OpenClaw's own check.
	Observe bool
	Log     *log.Logger

	jobs    *bridge.Jobs
	judging sync.Map        // of approval ids, so that a listed one is not judged twice
	answers chan resolution // taken by whichever connection is up
}

type resolution struct {
	ID       string `json:"id"`
	Decision string `json:"decision"`
}

// origin is the connection on which a frame came.
type origin struct {
	Adapter
	lost <-chan struct{}
}

// Run stays connected until ctx ends.
func (c *Client) Run(ctx context.Context) {
	c.jobs, c.answers = bridge.NewJobs(), make(chan resolution)
	work, stopWork := bridge.Linger(ctx, bridge.Grace)
	defer c.jobs.Wait()
	defer stopWork()
	for wait := firstRetry; ; wait = min(2*wait, lastRetry) {
		link, err := c.dial(ctx)
		if err == nil {
			c.logf("connected to %s with protocol %d", c.URL.Host, link.protocol)
			wait, err = firstRetry, c.serve(ctx, work, link)
		}
		if ctx.Err() != nil {
			return
		}
		c.logf("no connection to %s: %v; trying again in %v", c.URL.Host, err, wait)
		if !wire.Pause(ctx, wait) {
			return
		}
	}
}

// serve works one connection until it fails, or until ctx has ended and the last answers are out.
// Approvals are judged under work, and so outlive a connection that fails.
func (c *Client) serve(ctx, work context.Context, link *conn) error {
	open, hangUp := context.WithCancelCause(work)
	frames, sent := make(chan []byte), make(chan struct{})
	stopSending := make(chan struct{})
	go func() {
		defer close(sent)
		hangUp(c.send(open, link, stopSending))
	}()
	go func() {
		for {
			frame, err := link.read(work)
			if err != nil {
				hangUp(err)
				return
			}
			select {
			case frames <- frame:
			case <-ctx.Done():
			case <-open.Done():
			}
		}
	}()
	for from := (origin{Adapter{c.Workspace, link.release, link.protocol}, open.Done()}); ; {
		select {
		case frame := <-frames:
			c.take(work, from, frame)
		case <-open.Done():
			_ = link.ws.CloseNow()
			<-sent
			return context.Cause(open)
		case <-ctx.Done():
			c.jobs.Wait()
			close(stopSending)
			<-sent
			return link.ws.Close(websocket.StatusNormalClosure, "")
		}
	}
}

func (c *Client) send(ctx context.Context, link *conn, stop <-chan struct{}) error {
	if link.canList { // for the approvals that came while no connection was up
		if err := link.request(ctx, listID, "exec.approval.list", struct{}{}); err != nil {
			return err
		}
	}
	for {
		select {
		case answer := <-c.answers:
			if err := link.request(ctx, rand.Text(), "exec.approval.resolve", answer); err != nil {
				return err
			}
		case <-stop:
			return nil
		case <-ctx.Done():
			return nil
		}
	}
}

func (c *Client) take(ctx context.Context, from origin, data []byte) {
	frame := fields.Parse(data)
	switch kind := frame.String("type"); {
	case kind == "event":
		c.event(ctx, from, data, frame.Object("payload"))
	case kind == "res" && !frame.Bool("ok"):
		c.logf("%v", c.refusal(frame.Object("error")))
	case kind == "res" && frame.String("id") == listID:
		list, n := frame.List("payload")
		for i := range n {
			payload := list.Raw(strconv.Itoa(i))
			c.event(ctx, from, fields.Encode(struct {
				Type    string          `json:"type"`
				Payload json.RawMessage `json:"payload"`
			}{approvalRequested, payload}), fields.Parse(payload))
		}
	}
}

func (c *Client) event(ctx context.Context, from origin, data []byte, payload fields.Object) {
	call, known := from.Normalize(data)
	switch {
	case !known, call.Native == "chat:delta": // the final state repeats the whole text
	case !from.Blocking(call.Native):
		c.Pipeline.Record(ctx, call)
	case call.ID == "":
		c.logf("cannot answer an approval that has no id")
	default:
		if _, busy := c.judging.LoadOrStore(call.ID, true); busy {
			return
		}
		// The difference holds even if the gateway's clock is not ours.
		life := time.Duration(payload.Int("expiresAtMs")-payload.Int("createdAtMs")) * time.Millisecond
		if life <= 0 || !payload.Has("createdAtMs") {
			life = defaultExpiry
		}
		// Every slot may be waiting for a connection, so a lost one must not wait for a slot.
		if !c.jobs.GoUnless(from.lost, func() {
			defer c.judging.Delete(call.ID)
			c.judge(ctx, from.Adapter, call, life)
		}) {
			c.judging.Delete(call.ID)
		}
	}
}

func (c *Client) judge(ctx context.Context, a Adapter, call event.Call, life time.Duration) {
	ctx, cancel := context.WithTimeout(ctx, life)
	defer cancel()
	deciding, stop := context.WithTimeout(ctx, life-life/10)
	v := settle(c.Pipeline.Decide(deciding, a, call))
	stop()
	if v.Decision != event.Allow {
		c.Log.Printf("approval %s: %s", words.Plain(words.Cut(call.ID, 100)), hold.Text(v))
	}
	answer := resolution{call.ID, "allow-once"}
	switch {
	case c.Observe, v.Decision == event.Ask:
		return
	case v.Decision == event.Deny:
		answer.Decision = "deny"
	}
	select {
	case c.answers <- answer:
	case <-ctx.Done():
	}
}

// logf keeps what a gateway says from acting on a terminal or repeating the token.
func (c *Client) logf(format string, args ...any) {
	text := strings.ReplaceAll(fmt.Sprintf(format, args...), c.Token, "***")
	c.Log.Print(words.Plain(words.Cut(text, 1000)))
}
