package ahp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/guardclient/internal/outgoing"
	"github.com/belay-hooks/belay/intel"
	"github.com/belay-hooks/belay/internal/base/fields"
	"github.com/belay-hooks/belay/internal/base/task"
	"github.com/belay-hooks/belay/internal/base/wire"
)

// Client asks one gateway. Each request has a connection of its own, since a held call stalls
// the one that it is on, so a Client is safe for concurrent use.
type Client struct {
	Socket string // the gateway's Unix socket
	URL    string // or else the base of its HTTP routes
	Token  string // for HTTP
	// Proxy is the URL of a proxy for HTTP. The environment's is never used, as a repository can set it.
	Proxy string
	// CAFile is a PEM file of certificate authorities to trust besides the system's.
	CAFile string

	// TrustLevel is "untrusted", "standard", "elevated" or "privileged". Any but the first lowers
	// every score, and so lifts blocks. By default none is sent, as by the gateway's own hooks.
	TrustLevel string

	Tier     string        // "L1" (the default), "L2" or "L3"
	Deadline time.Duration // sent as deadline_ms, within 1 s and 2 min; 4.5 s by default
	Retries  int           // further tries after a failed connection or an engine fault
	Backoff  time.Duration // the pause before one, unless the gateway names its own

	// Silence is how long a gateway may give no sign of life before it counts as away.
	// The default is three times the deadline and a half second.
	Silence time.Duration
	// Hold is how long a call may wait for an operator. The default is 30 s.
	Hold time.Duration
}

// ErrInvalid means that the gateway found fault with the request, so sending it again is no use.
var ErrInvalid = errors.New("the gateway refused the request")

// Decide describes the call to the gateway and gives its verdict. An error means that it gave none.
func (c Client) Decide(ctx context.Context, call event.Call, report *intel.Report) (event.Verdict, error) {
	d, err := c.Send(ctx, NewRequest(call, report, time.Now()))
	if err != nil {
		return event.Verdict{}, err
	}
	return d.Verdict(), nil
}

// Request asks for one decision.
type Request struct {
	ID      string         `json:"id"`                // from [NewRequestID]
	Adapter string         `json:"adapter,omitempty"` // the caller's label
	Event   CanonicalEvent `json:"event"`
	// Context is what the caller knows besides, as a JSON object with the keys of AHP's decision
	// context, such as current_task. Other keys, and values of a wrong type, are not sent.
	Context json.RawMessage `json:"context,omitempty"`
}

// NewRequest asks for the decision on a call, as [NewEvent] describes it. The key "context" of the
// call's Meta gives the request's Context, with its secrets masked.
func NewRequest(call event.Call, report *intel.Report, at time.Time) Request {
	r := Request{ID: NewRequestID(), Adapter: call.Adapter, Event: NewEvent(call, report, at)}
	if given := call.Meta["context"]; given != "" && len(given) <= maxContent {
		r.Context = fields.JSON(outgoing.JSON([]byte(given), intel.Mask))
	}
	return r
}

// Send obtains the gateway's decision, and returns before ctx ends. An error means that the
// gateway gave none. A call that it held, and that no operator answered, is blocked instead.
func (c Client) Send(ctx context.Context, r Request) (Decision, error) {
	body := c.encode(r)
	if len(body) > maxFrame {
		return refusal("request-too-large", "input_invalid", "the call is too large for the gateway to judge"), nil
	}
	ctx, cancel := context.WithTimeout(ctx, max(c.hold(), c.silence()))
	defer cancel()
	held, stop := c.watch(ctx, cancel)
	defer stop()

	d, err := c.ask(ctx, r.ID, body)
	unanswered := err != nil && !errors.Is(err, ErrInvalid) && wire.Status(err) == 0
	switch {
	case unanswered && held.Load():
		const reason = "the gateway holds this call for an operator, and nobody answered"
		return refusal("approval-unanswered", "approval_timeout", reason), nil
	case d.swapsTool(r.Event):
		const reason = "the gateway asked for another tool, which the host cannot run in this one's place"
		return refusal(d.PolicyID, "input_invalid", reason), nil
	}
	return d, err
}

func (c Client) hold() time.Duration { return cmp.Or(c.Hold, 30*time.Second) }

func (c Client) deadline() time.Duration {
	// Below a second the engine skips rules, and a block can become an allow.
	return min(max(cmp.Or(c.Deadline, 4500*time.Millisecond), time.Second), 2*time.Minute)
}

func (c Client) silence() time.Duration {
	return cmp.Or(c.Silence, 3*(c.deadline()+500*time.Millisecond))
}

// watch tells a held call from a dead gateway, which look the same on the call's own connection.
// When the answer is overdue it asks on another: a sign of life there means a hold. It ends the
// wait through giveUp when the time for a hold, or for silence, is over.
func (c Client) watch(ctx context.Context, giveUp func()) (held *atomic.Bool, stop func() bool) {
	held = new(atomic.Bool)
	end, _ := ctx.Deadline()
	silence := min(c.silence(), time.Until(end))
	holdEnds := time.Now().Add(c.hold())
	look := func() error {
		probe, cancel := context.WithTimeout(ctx, silence-silence/3)
		defer cancel()
		// A busy agent can use up the rate limit, and must not get a held call through by that.
		if err := c.Health(probe); err == nil || wire.Status(err) == wire.TooManyRequests {
			held.Store(true)
			wire.Pause(ctx, time.Until(holdEnds))
		} else {
			<-probe.Done()
		}
		return nil
	}
	return held, time.AfterFunc(silence/3, func() {
		if task.Safely(look) != nil {
			held.Store(true) // a fault of our own must not pass for an outage
		}
		giveUp()
	}).Stop
}

// Health checks that the gateway answers and takes the token. It asks for a method that does not
// exist, which works on both transports and leaves no event behind.
func (c Client) Health(ctx context.Context) error {
	raw, err := c.exchange(ctx, []byte(`{"jsonrpc":"2.0","id":1,"method":"ahp/ping","params":{}}`))
	if err != nil {
		return err
	}
	var r struct{ JSONRPC string }
	if json.Unmarshal(raw, &r) != nil || r.JSONRPC != "2.0" {
		return errGarbage
	}
	return nil
}

// ask repeats a request under the same id, so that the gateway decides it once.
func (c Client) ask(ctx context.Context, id string, body []byte) (Decision, error) {
	due := time.Now().Add(c.deadline())
	for try := 0; ; try++ {
		var d Decision
		var pause time.Duration
		raw, err := c.exchange(ctx, body)
		again := connectionFailed(err)
		if err == nil {
			d, pause, err = decode(raw, id)
			again = pause > 0
		}
		pause = cmp.Or(pause, c.Backoff)
		worthAnother := again && try < c.Retries && time.Until(due) >= pause
		if !worthAnother || !wire.Pause(ctx, pause) {
			return d, err
		}
	}
}

func connectionFailed(err error) bool {
	return err != nil && wire.Status(err) == 0 &&
		!errors.Is(err, wire.ErrSilent) && !errors.Is(err, wire.ErrTooLarge) && !errors.Is(err, errForeignSocket)
}

var errGarbage = errors.New("the reply is not an AHP decision")

type response struct {
	Result struct {
		RequestID string    `json:"request_id"`
		Decision  *Decision `json:"decision"`
	} `json:"result"`
	Error *struct {
		Code    int    `json:"code"`
		Message string `json:"message"`
		Data    struct {
			RetryAfterMS int64     `json:"retry_after_ms"`
			Late         *Decision `json:"fallback_decision"`
		} `json:"data"`
	} `json:"error"`
}

// decode reads a reply. A pause above 0 says that the fault may pass, and when to try again.
func decode(raw []byte, id string) (_ Decision, pause time.Duration, _ error) {
	const engineFault, late, maxMessage = -32603, -32604, 200
	var r response
	if json.Unmarshal(raw, &r) != nil {
		return Decision{}, 0, errGarbage
	}
	d := r.Result.Decision
	if r.Error != nil {
		d = r.Error.Data.Late // the real verdict: asking again could turn a denial into an allow
	}
	switch {
	case r.Result.RequestID != "" && r.Result.RequestID != id:
		return Decision{}, 0, errors.New("the reply answers another request")
	case d != nil && slices.Contains([]string{"allow", "block", "modify", "defer"}, d.Decision):
		return *d, 0, nil
	case r.Error == nil:
		return Decision{}, 0, errGarbage
	}
	err := fmt.Errorf("%s (code %d)", wire.Excerpt(r.Error.Message, maxMessage), r.Error.Code)
	switch r.Error.Code {
	case engineFault:
		pause = time.Duration(min(max(r.Error.Data.RetryAfterMS, 50), 60_000)) * time.Millisecond
	case late:
	default:
		err = fmt.Errorf("%w: %w", ErrInvalid, err)
	}
	return Decision{}, pause, err
}
