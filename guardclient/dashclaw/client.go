// Package dashclaw is a client of the DashClaw server. A [Client] has each tool call judged and
// recorded as an action, waits for its approval, claims its execution, and reports how it ended.
package dashclaw

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/url"
	"strings"
	"time"

	"github.com/belay-hooks/belay/internal/base/fields"
	"github.com/belay-hooks/belay/internal/base/wire"
	"github.com/belay-hooks/belay/internal/base/words"
)

// guardName is this guard's name in settings and verdicts.
const guardName = "dashclaw"

// Client talks to one server. It is safe for concurrent use. Only URL and Key are needed.
type Client struct {
	URL, Key string
	AgentID  string // by default the name of the call's host
	// Observe has calls judged and recorded, with no wait for an approval and no claim.
	Observe bool

	// Proxy is the URL of a proxy. The environment's is never used, as a repository can set it.
	Proxy string
	// CAFile is a PEM file of certificate authorities to trust besides the system's.
	CAFile string

	Timeout         time.Duration // for one request; 5 s by default
	ConnectTimeout  time.Duration
	ApprovalTimeout time.Duration // 30 s by default
	Retries         int           // further tries of the guard call

	RequireClaims bool // refuse to work with a server that has no execution claims
	// ClaimPolicy decides a call whose claim is not confirmed: "block", "proceed", or by default
	// block after an approval and proceed otherwise.
	ClaimPolicy string

	ParentIdentity bool     // a sub-agent keeps its parent's id
	Categories     []string // the categories of tool to govern, or "all"; nil for the usual ones
	Workspace      string   // the boundary for file checks, in place of the call's own
	PermissionMode string   // "readonly" and "workspace_write" add checks to what is reported
	// ScriptTTL is how long after it was written a script is reported as a call's target; 1 h by default.
	ScriptTTL time.Duration
}

// Message is a request whose answer nobody waits for, so that it can be stored and sent later.
type Message struct {
	Method string          `json:"method"`
	Path   string          `json:"path"`
	Body   json.RawMessage `json:"body,omitempty"`
}

func post(path string, body any) Message { return Message{wire.Post, path, fields.JSON(body)} }

// For addresses a change, such as an [Outcome], to an action.
func (m Message) For(action string) Message {
	m.Path = actionPath(action)
	return m
}

// actionPath keeps whatever the server called an action within one segment of the path.
func actionPath(id string) string {
	return "/api/actions/" + strings.ReplaceAll(url.PathEscape(id), "..", "%2E%2E")
}

// Deliver sends a message once. It gives the id of the action that the message created, if any.
// An action is not created where it would wait for approval, since its call was settled long ago:
// the server then has its own decision on the call as the record.
func (c Client) Deliver(ctx context.Context, m Message) (action string, _ error) {
	if m.Method == wire.Post && m.Path == createRoute {
		if r, err := c.rehearse(ctx, m.Body, 0); err != nil || r.Decision == approval {
			return "", err
		}
	}
	var row created
	err := c.send(ctx, m, &row)
	return row.id(), err
}

var errGarbage = errors.New("the reply is not DashClaw's")

// send makes one request, and decodes the answer into reply, that to a failed request too.
func (c Client) send(ctx context.Context, m Message, reply any) error {
	ctx, cancel := context.WithTimeout(ctx, c.timeout())
	defer cancel()
	request := wire.Request{Method: m.Method, URL: c.base() + m.Path, Body: m.Body, ConnectTimeout: c.ConnectTimeout}
	request.Proxy, request.CAFile = c.Proxy, c.CAFile
	if c.Key != "" {
		request.Headers = map[string]string{"x-api-key": c.Key}
	}
	got, err := wire.HTTP(ctx, request)
	if err != nil {
		return err
	}
	var failure struct {
		Error, Code string
		Details     []string
	}
	_ = json.Unmarshal(got.Body, &failure)
	err = json.Unmarshal(got.Body, reply)
	if got.Status/100 != 2 {
		words := strings.Join(append([]string{failure.Error, failure.Code}, failure.Details...), " ")
		return &wire.StatusError{Status: got.Status, Detail: c.quote(words, 400)}
	}
	// A field of a type that we do not expect is no reason to drop the verdict beside it.
	mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if oneField := ok && mistyped.Field != ""; err != nil && !oneField {
		return errGarbage
	}
	return nil
}

// retry is send with up to the given number of further tries.
func (c Client) retry(ctx context.Context, m Message, retries int, reply any) error {
	for pause := 400 * time.Millisecond; ; pause, retries = 2*pause, retries-1 {
		err := c.send(ctx, m, reply)
		if retries <= 0 || !wire.Transient(err) || !wire.Pause(ctx, pause) {
			return err
		}
	}
}

func (c Client) base() string           { return strings.TrimRight(c.URL, "/") }
func (c Client) timeout() time.Duration { return cmp.Or(c.Timeout, 5*time.Second) }

// quote makes a server's text fit to show.
func (c Client) quote(text string, limit int) string {
	if c.Key != "" {
		text = strings.ReplaceAll(text, c.Key, "[REDACTED]")
	}
	return words.Plain(clip(strings.Join(strings.Fields(text), " "), limit))
}

// Health checks that the server is up, and reports whether it is a demo, which stores nothing.
func (c Client) Health(ctx context.Context) (demo bool, _ error) {
	var health struct{ Status, Mode string }
	c.Key = ""
	err := c.send(ctx, Message{Method: wire.Get, Path: "/api/health"}, &health)
	if err == nil && health.Status == "" {
		err = errGarbage
	}
	return health.Mode == "demo", err
}
