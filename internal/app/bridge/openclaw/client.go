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

	"github.com/belay-hooks/belay/internal/app/bridge"
	"github.com/belay-hooks/belay/internal/base/fields"
	"github.com/belay-hooks/belay/internal/base/wire"
	"github.com/belay-hooks/belay/internal/base/words"
)

const (
	firstRetry, lastRetry = time.Second, 30 * time.Second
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

	jobs *bridge.Jobs
	// judging holds the open approvals by their ids, which are the gateway's and not a session's.
	judging  sync.Map
	stopping <-chan struct{}
	answers  chan resolution // taken by whichever connection is up
}

type resolution struct {
	ID       string `json:"id"`
	Decision string `json:"decision"`
}

// origin is the connection on which a frame came.
type origin struct {
	Adapter
	lost  <-chan struct{}
	ahead time.Duration // how far the gateway's clock is ahead of ours
}

// Run stays connected until ctx ends.
func (c *Client) Run(ctx context.Context) {
	c.jobs, c.answers, c.stopping = bridge.NewJobs(), make(chan resolution), ctx.Done()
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
	from := origin{Adapter: Adapter{c.Workspace, link.release, link.protocol}, lost: open.Done(), ahead: link.ahead}
	for {
		select {
		case frame := <-frames:
			bridge.Survive(func() { c.take(work, from, frame) })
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
		c.event(ctx, from, data, lifeOf(frame.Object("payload")))
	case kind == "res" && !frame.Bool("ok"):
		c.logf("%v", c.refusal(frame.Object("error")))
	case kind == "res" && frame.String("id") == listID:
		list, n := frame.List("payload")
		for i := range n {
			payload := list.Raw(strconv.Itoa(i))
			c.event(ctx, from, fields.Encode(struct {
				Type    string          `json:"type"`
				Payload json.RawMessage `json:"payload"`
			}{approvalRequested, payload}), from.lifeLeft(fields.Parse(payload)))
		}
	}
}

// logf keeps what a gateway says from acting on a terminal or repeating the token.
func (c *Client) logf(format string, args ...any) {
	text := strings.ReplaceAll(fmt.Sprintf(format, args...), c.Token, "***")
	c.Log.Print(words.Plain(words.Cut(text, 1000)))
}
