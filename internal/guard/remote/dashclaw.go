package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/guardclient/dashclaw"
	"github.com/belay-hooks/belay/intel"
	"github.com/belay-hooks/belay/internal/base/fields"
	"github.com/belay-hooks/belay/internal/base/wire"
	"github.com/belay-hooks/belay/internal/host"
	"github.com/belay-hooks/belay/internal/state/config"
	"github.com/belay-hooks/belay/internal/state/spool"
)

// dashClaw is a DashClaw server, which keeps an action for each governed tool call.
type dashClaw struct{ *Link }

func (d *dashClaw) client(framework string) dashclaw.Client {
	s := d.settings.Remote.DashClaw
	route := d.settings.Route(s.URL)
	c := dashclaw.Client{
		Proxy: route.Proxy, CAFile: route.CAFile,
		URL: s.URL, Key: s.Key, AgentID: d.settings.AgentID, Observe: d.settings.Mode == config.Observe,
		Timeout: s.Timeout, ConnectTimeout: s.ConnectTimeout, ApprovalTimeout: max(s.ApprovalTimeout, 1), Retries: s.Retries,
		RequireClaims: s.RequireClaims, ClaimPolicy: strings.TrimPrefix(s.ClaimPolicy, "auto"),
		ParentIdentity: s.SubagentIdentity == "provenance", Categories: s.Categories,
		Workspace: s.Workspace, PermissionMode: s.PermissionMode, ScriptTTL: max(s.ScriptTTL, 1),
	}
	if host.Of(framework).Guards.OwnAgentID && d.settings.Origin("agent_id").Layer != config.Flag {
		c.AgentID = cmp.Or(s.HostAgentID, c.AgentID)
	}
	return c
}

func (d *dashClaw) address() string { return strings.TrimRight(d.settings.Remote.DashClaw.URL, "/") }

// dashClawHearing is the server as the guard of one call.
type dashClawHearing struct {
	*dashClaw
	*Hearing
}

// Decide implements [guardclient.Guard].
func (d dashClawHearing) Decide(ctx context.Context, call event.Call, report *intel.Report) (event.Verdict, error) {
	c := d.client(call.Host)
	if !c.Governs(call, report) || d.judgedAlready(call) {
		return event.Verdict{}, nil
	}
	if d.hurried {
		c.Timeout, c.Retries = min(c.Timeout/4, hurry), 0
	}
	judge := c.Judge
	if d.refused || isProbe(call) {
		judge = c.Inform
	}
	d.entry.Governed, d.entry.Digest = true, callDigest(call)
	ruling, err := judge(ctx, call, report)
	if wire.Status(err) == wire.Unauthorized {
		err = fmt.Errorf("%w (check dashclaw.api_key, or DASHCLAW_API_KEY)", err)
	}
	d.entry.Heard = err == nil
	d.entry.Action, d.entry.Open, d.entry.Unenforced = ruling.Action, ruling.Running, ruling.Unenforced
	return ruling.Verdict, err
}

// judgedAlready knows a host's permission request, which repeats a call that has just passed. A
// second action would need a second approval.
func (d *dashClaw) judgedAlready(call event.Call) bool {
	if call.Native != "PermissionRequest" {
		return false
	}
	earlier, ok := d.ledger(sessionOf(call)).Match(call)
	return ok && !earlier.Held
}

func (d *dashClaw) conclude(h *Hearing, final event.Verdict) []message {
	e := &h.entry
	refused := final.Decision == event.Deny // the user may yet pass an ask, and stop closes it if not
	switch {
	case !e.Governed:
	case h.away, e.Action == "" && !h.Verdict.Decision.Holds():
		e.Queued, e.Open = true, !refused
		backfill := d.client(h.call.Host).Backfill(h.call, h.report, refused)
		return []message{{DashClaw: &backfill, Of: sessionOf(h.call), Ref: e.Ref}}
	case e.Open && (refused || isProbe(h.call)):
		e.Open = false
		why := "Not run: " + cmp.Or(final.Rule, final.Reason, "only a probe")
		return []message{about(h.call, *e, dashclaw.Close("cancelled", why, nil))}
	}
	return nil
}

// about addresses a change to a call's action.
func about(call event.Call, e ledgerEntry, change dashclaw.Message) message {
	if e.Action == "" {
		return message{DashClaw: &change, Of: sessionOf(call), Ref: e.Ref}
	}
	return message{DashClaw: new(change.For(e.Action))}
}

// audit reports a call's outcome.
func (d *dashClaw) audit(call event.Call) []message {
	if call.Type != event.PostAction {
		return nil
	}
	book := d.ledger(sessionOf(call))
	e, found := book.Find(call)
	change := dashclaw.Outcome(*cmp.Or(call.Result, &event.Result{}))
	switch {
	case !found || e.Done:
		return nil
	case e.Unenforced != "" && e.Action != "":
		change = dashclaw.RanDespite(e.Unenforced)
	case !e.Open:
		return nil
	}
	_ = book.Add(ledgerEntry{Ref: e.Ref, Digest: e.Digest, Done: true})
	return []message{about(call, e, change)}
}

// errNoActionYet is the failure of a change to an action whose own message was set aside.
var errNoActionYet = errors.New("the call's action is not recorded yet")

func (d *dashClaw) send(ctx context.Context, m message) error {
	if m.DashClaw == nil {
		return spool.ErrUndeliverable
	}
	request, book := *m.DashClaw, d.ledgerOf(m)
	call, known := book.Get(m.Ref)
	if request.Path == "" {
		switch {
		case !known:
			return spool.ErrUndeliverable
		case call.Unrecorded:
			return nil
		case call.Action == "":
			return errNoActionYet
		}
		request = request.For(call.Action)
	}
	action, err := d.client("").Deliver(ctx, request)
	switch {
	case action != "" && request.Method == wire.Post: // a policy may have blocked it, and it is on record all the same
		err = nil
	case wire.Status(err) == wire.Conflict: // the action was closed already
		err = nil
	case refusedForGood(err):
		err = errors.Join(err, spool.ErrUndeliverable)
	case err != nil:
		return err
	}
	if request.Method == wire.Post {
		_ = book.Add(ledgerEntry{Ref: m.Ref, Digest: call.Digest, Action: action, Unrecorded: action == ""})
	}
	return err
}

// refusedForGood knows DashClaw's own objection to what a request holds. A proxy's has no words
// of DashClaw's. A request for a signature comes as 401 though the key is good, and Belay signs nothing.
func refusedForGood(err error) bool {
	failure, ok := errors.AsType[*wire.StatusError](err)
	return ok && failure.Detail != "" && (wire.Final(err) || strings.Contains(failure.Detail, "SIGNATURE_REQUIRED"))
}

// errNoRole means that the server is up and takes the key, and gives no policies that can be read.
var errNoRole = errors.New("cannot read the agent's role")

const demoNotice = "the DashClaw server is in demo mode, so it stores nothing and its verdicts are samples"

func (d *dashClaw) health(ctx context.Context) (notice string, _ error) {
	c := d.client(d.settings.Host)
	demo, err := c.Health(ctx)
	if demo {
		notice = demoNotice
	}
	if err != nil {
		return notice, err
	}
	_, err = c.BlockedTools(ctx, d.settings.Host) // the first route takes no key
	status := wire.Status(err)
	takesNothing := status == wire.Unauthorized || status == wire.TooManyRequests || status >= wire.ServerError
	if err != nil && !takesNothing {
		err = fmt.Errorf("%w: %w", errNoRole, err)
	}
	return notice, err
}

// FileLiveness sends the probe's report to DashClaw. With another guard it does nothing.
func FileLiveness(ctx context.Context, s *config.Settings, report any) error {
	d, ok := New(s).reporter.(*dashClaw)
	if !ok {
		return nil
	}
	filing := dashclaw.Message{Method: wire.Post, Path: "/api/enforcement-liveness", Body: fields.JSON(report)}
	_, err := d.client("").Deliver(ctx, filing)
	return err
}
