package openclaw

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"runtime"
	"slices"
	"time"

	"github.com/coder/websocket"

	"github.com/belay-hooks/belay/internal/base/fields"
	"github.com/belay-hooks/belay/internal/base/version"
)

const (
	minProtocol, maxProtocol = 3, 4

	handshakeTimeout = 15 * time.Second
	writeTimeout     = 10 * time.Second
	defaultTick      = 30 * time.Second
	maxFrame         = 32 << 20 // above the gateway's own limit
)

// conn is one connection to a gateway, past its handshake.
type conn struct {
	ws       *websocket.Conn
	release  string
	protocol int
	silence  time.Duration // after which the gateway counts as gone
	canList  bool
	ahead    time.Duration // how far the gateway's clock is ahead of ours
}

type connectParams struct {
	MinProtocol int `json:"minProtocol"`
	MaxProtocol int `json:"maxProtocol"`
	Client      struct {
		ID       string `json:"id"`
		Name     string `json:"displayName"`
		Version  string `json:"version"`
		Platform string `json:"platform"`
		Mode     string `json:"mode"`
	} `json:"client"`
	Role   string   `json:"role"`
	Scopes []string `json:"scopes"`
	Caps   []string `json:"caps"`
	Auth   struct {
		Token string `json:"token"`
	} `json:"auth"`
	UserAgent string      `json:"userAgent"`
	Device    deviceProof `json:"device"`
}

func (c *Client) connectParams(nonce string, at int64) connectParams {
	p := connectParams{
		MinProtocol: minProtocol, MaxProtocol: maxProtocol, Role: "operator",
		// Without operator.admin a gateway of protocol 4 shows a client only its own approvals.
		Scopes: []string{"operator.read", "operator.write", "operator.approvals", "operator.admin"},
		Caps:   []string{"exec-approvals"}, UserAgent: "belay/" + version.Number,
	}
	// The gateway accepts only ids from its own list, and this one pairs in the ordinary way.
	p.Client.ID, p.Client.Mode = "cli", "backend"
	p.Client.Name, p.Client.Version, p.Client.Platform = "Belay", version.Number, runtime.GOOS
	p.Auth.Token = c.Token
	p.Device = c.Device.prove(p, nonce, at)
	return p
}

func (c *Client) dial(ctx context.Context) (*conn, error) {
	ctx, cancel := context.WithTimeout(ctx, handshakeTimeout)
	defer cancel()
	ws, _, err := websocket.Dial(ctx, c.URL.String(), &websocket.DialOptions{ //nolint:bodyclose // Dial owns the body
		// No Origin header: with one the gateway takes its client for a web page.
		HTTPHeader: http.Header{"Authorization": {"Bearer " + c.Token}},
		// The token goes nowhere but to the address that was given.
		HTTPClient: &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }},
	})
	if err != nil {
		return nil, err
	}
	ws.SetReadLimit(maxFrame)
	link := &conn{ws: ws, silence: handshakeTimeout}
	if err := c.handshake(ctx, link); err != nil {
		_ = ws.CloseNow()
		return nil, err
	}
	return link, nil
}

func (c *Client) handshake(ctx context.Context, link *conn) error {
	challenge, err := link.await(ctx, "event", "connect.challenge")
	if err != nil {
		return fmt.Errorf("wait for the challenge: %w", err)
	}
	challenge = challenge.Object("payload")
	now := cmp.Or(challenge.Int("ts"), time.Now().UnixMilli())
	link.ahead = time.Until(time.UnixMilli(now))
	params := c.connectParams(challenge.String("nonce"), now)
	id := rand.Text()
	if err := link.request(ctx, id, "connect", params); err != nil {
		return err
	}
	reply, err := link.await(ctx, "id", id)
	if err != nil {
		return fmt.Errorf("wait for the answer to connect: %w", err)
	}
	if !reply.Bool("ok") {
		return c.refusal(reply.Object("error"))
	}
	hello := reply.Object("payload")
	link.release, link.protocol = hello.Object("server").String("version"), int(hello.Int("protocol"))
	link.canList = slices.Contains(hello.Object("features").Strings("methods"), "exec.approval.list")
	tick := time.Duration(hello.Object("policy").Int("tickIntervalMs")) * time.Millisecond
	link.silence = 2 * cmp.Or(max(tick, 0), defaultTick)
	if link.protocol < minProtocol || link.protocol > maxProtocol {
		return fmt.Errorf("the gateway speaks protocol %d, and this bridge %d to %d", link.protocol, minProtocol, maxProtocol)
	}
	return nil
}

func (c *Client) refusal(cause fields.Object) error {
	text := "the gateway refused: " + cmp.Or(cause.String("message"), cause.String("code"))
	if cause.String("code") == "NOT_PAIRED" || cause.Object("details").String("code") == "PAIRING_REQUIRED" {
		text += "; find device " + c.Device.ID() + " with `openclaw devices list`, and approve it"
	}
	return errors.New(text)
}

// await skips frames up to the one whose field has that value.
func (c *conn) await(ctx context.Context, field, value string) (fields.Object, error) {
	for {
		data, err := c.read(ctx)
		if frame := fields.Parse(data); err != nil || frame.String(field) == value {
			return frame, err
		}
	}
}

func (c *conn) read(ctx context.Context) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, c.silence)
	defer cancel()
	_, data, err := c.ws.Read(ctx)
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		err = errors.New("the gateway has gone silent")
	}
	return data, err
}

func (c *conn) request(ctx context.Context, id, method string, params any) error {
	ctx, cancel := context.WithTimeout(ctx, writeTimeout)
	defer cancel()
	return c.ws.Write(ctx, websocket.MessageText, fields.Encode(struct {
		Type   string `json:"type"`
		ID     string `json:"id"`
		Method string `json:"method"`
		Params any    `json:"params"`
	}{"req", id, method, params}))
}
