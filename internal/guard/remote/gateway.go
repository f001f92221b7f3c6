package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"strconv"
	"time"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/guardclient/ahp"
	"github.com/belay-hooks/belay/intel"
	"github.com/belay-hooks/belay/internal/base/wire"
	"github.com/belay-hooks/belay/internal/guard/forward"
	"github.com/belay-hooks/belay/internal/guard/judge"
	"github.com/belay-hooks/belay/internal/state/config"
	"github.com/belay-hooks/belay/internal/state/spool"
)

// gateway is a ClawSentry Gateway, which hears of every event.
type gateway struct {
	*Link
	client ahp.Client
}

func newGateway(l *Link) *gateway {
	a := l.settings.Remote.AHP
	c := ahp.Client{Token: a.Token, Deadline: a.Deadline, Retries: a.Retries, Backoff: a.Backoff, TrustLevel: a.Trust()}
	// The gateway's own timeout, which the same variable sets, gets the time to give its verdict.
	c.Hold = a.ApprovalTimeout + time.Second
	c.Socket, c.URL = a.Address()
	route := l.settings.Route(c.URL)
	c.Proxy, c.CAFile = route.Proxy, route.CAFile
	if a.L3 {
		c.Tier = "L3"
	} else if a.L2 {
		c.Tier = "L2"
	}
	return &gateway{l, c}
}

func (g *gateway) address() string { return cmp.Or(g.client.Socket, g.client.URL) }

// withoutKnownSecrets takes the values that the project and the user hold out of a prompt or a
// reply. A call that has yet to run keeps them: an agent could else hide a command from the guard
// by writing it into a secret file.
func (l *Link) withoutKnownSecrets(call event.Call) event.Call {
	if _, hearsText := l.reporter.(*gateway); hearsText && call.Text != "" {
		ctx, cancel := context.WithTimeout(context.Background(), l.settings.Deadline())
		defer cancel()
		forward.Redactor(ctx, l.settings)(judge.Project(call), &call.Text)
	}
	return call
}

func (g *gateway) message(call event.Call, report *intel.Report) message {
	call.Agent = cmp.Or(call.Agent, g.settings.AgentID)
	return message{AHP: new(ahp.NewRequest(call, report, time.Now()))}
}

// overdue is how long an answer takes at most, unless an operator is asked.
func (g *gateway) overdue() time.Duration {
	return max(g.client.Deadline, time.Second) + 500*time.Millisecond
}

// gatewayHearing is the gateway as the guard of one call.
type gatewayHearing struct {
	*gateway
	*Hearing
}

// Decide implements [guardclient.Guard].
func (g gatewayHearing) Decide(ctx context.Context, call event.Call, report *intel.Report) (event.Verdict, error) {
	g.unsent, g.entry.Governed = g.message(g.withoutKnownSecrets(call), report), true
	e := g.unsent.AHP.Event
	memory := g.refusalFiles(e)
	g.earlier = recall(memory, call)

	answered := g.noteWhileHeld(memory)
	d, err := g.patient().Send(ctx, *g.unsent.AHP)
	answered()
	if err != nil {
		return event.Verdict{}, g.explain(err)
	}
	g.entry.Heard = true
	// No operator is asked about a prompt, so one that a live gateway leaves unanswered passes.
	mayBeHeld := e.EventType == event.PreAction || e.EventSubtype == "compat:confirmation"
	if !mayBeHeld && d.FailureClass == "approval_timeout" {
		return event.Verdict{}, nil
	}
	return g.withMemory(d, memory), nil
}

// patient gives the client that waits as long as this call is worth.
func (g gatewayHearing) patient() ahp.Client {
	c := g.client
	if g.refused || g.settings.Mode == config.Observe || g.call.Type == event.PrePrompt {
		c.Silence, c.Hold = g.overdue(), g.overdue()
	}
	if g.hurried {
		c.Silence = hurry / 2
	}
	return c
}

func (g *gateway) explain(err error) error {
	if g.client.Socket != "" && g.settings.Remote.AHP.Socket == "" {
		return fmt.Errorf("%w (ahp.socket, or CS_UDS_PATH, is not set)", err)
	}
	if wire.Status(err) == wire.Unauthorized {
		return fmt.Errorf("%w (check ahp.token, or CS_AUTH_TOKEN)", err)
	}
	return err
}

func (g *gateway) conclude(h *Hearing, final event.Verdict) []message {
	if !h.away {
		return nil
	}
	h.unsent.AHP.Event.FrameworkMeta.DecidedOffline, h.entry.Queued = final.Decision.String(), true
	return []message{h.unsent}
}

func (g *gateway) audit(call event.Call) []message { return []message{g.message(call, nil)} }

// account sends the turn's last event, with its totals.
func (g *gateway) account(t turn) []message {
	call := t.Last
	if call.Text != "" {
		call.Type = event.PostResponse // some hosts file the end of a turn under session events
	}
	if total := t.Total(); len(t.Usage)+t.Expected > 0 {
		meta := map[string]string{
			"input_tokens": strconv.FormatInt(total.Weighted, 10), "output_tokens": strconv.FormatInt(total.Output, 10),
			"calls_expected": strconv.Itoa(t.Expected), "calls_recorded": strconv.Itoa(t.Recorded),
		}
		maps.Copy(meta, call.Meta)
		call.Meta = meta
	}
	return g.audit(call)
}

func (g *gateway) send(ctx context.Context, m message) error {
	if m.AHP == nil {
		return spool.ErrUndeliverable
	}
	c := g.client
	// A gateway that is alive and slow has the event, and would record a second copy too.
	c.Silence, c.Hold, c.Retries = g.overdue(), g.overdue(), 0
	_, err := c.Send(ctx, *m.AHP)
	if errors.Is(err, ahp.ErrInvalid) || wire.Status(err) == wire.TooLarge {
		return errors.Join(err, spool.ErrUndeliverable)
	}
	return err
}

func (g *gateway) health(ctx context.Context) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, g.overdue())
	defer cancel()
	if err := g.client.Health(ctx); err != nil {
		return "", g.explain(err)
	}
	return "", nil
}
