package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/guardclient/dashclaw"
	"github.com/belay-hooks/belay/internal/base/fields"
	"github.com/belay-hooks/belay/internal/base/wire"
	"github.com/belay-hooks/belay/internal/host"
	"github.com/belay-hooks/belay/internal/state/config"
	"github.com/belay-hooks/belay/internal/state/spool"
)

// dashClaw is a DashClaw server, which keeps an action for each governed tool call.
type dashClaw struct{ *Guard }

func (d *dashClaw) client(framework string) dashclaw.Client {
	s := d.settings.Remote.DashClaw
	c := dashclaw.Client{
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

func (d *dashClaw) ask(ctx context.Context, h *Hearing) error {
	c := d.client(h.call.Host)
	if !c.Governs(h.call, h.report) || d.judgedAlready(h.call) {
		return nil
	}
	if h.hurried {
		c.Timeout, c.Retries = min(c.Timeout/4, hurry), 0
	}
	judge := c.Judge
	if h.refused || isProbe(h.call) {
		judge = c.Inform
	}
	h.entry.Governed, h.entry.Digest = true, callDigest(h.call)
	ruling, err := judge(ctx, h.call, h.report)
	if wire.Status(err) == wire.Unauthorized {
		return fmt.Errorf("%w (check dashclaw.api_key, or DASHCLAW_API_KEY)", err)
	}
	h.Verdict, h.entry.Heard = ruling.Verdict, err == nil
	h.entry.Action, h.entry.Open, h.entry.Unenforced = ruling.Action, ruling.Running, ruling.Unenforced
	return err
}

// judgedAlready knows a host's permission request, which repeats a call that has just passed. A
// second action would need a second approval.
func (d *dashClaw) judgedAlready(call event.Call) bool {
	if call.Native != "PermissionRequest" {
		return false
	}
	earlier, ok := d.ledger(sessionName(call)).Match(call)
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
		return []message{{DashClaw: &backfill, Session: sessionName(h.call), Ref: e.Ref}}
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
		return message{DashClaw: &change, Session: sessionName(call), Ref: e.Ref}
	}
	return message{DashClaw: new(change.For(e.Action))}
}

// audit reports a call's outcome.
func (d *dashClaw) audit(call event.Call) []message {
	if call.Type != event.PostAction {
		return nil
	}
	book := d.ledger(sessionName(call))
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

func (d *dashClaw) send(ctx context.Context, m message) error {
	if m.DashClaw == nil {
		return spool.ErrUndeliverable
	}
	request, book := *m.DashClaw, d.ledger(m.Session)
	if request.Path == "" {
		e, _ := book.Get(m.Ref)
		if e.Action == "" {
			return spool.ErrUndeliverable
		}
		request = request.For(e.Action)
	}
	action, err := d.client("").Deliver(ctx, request)
	if m.Ref != "" && action != "" && request.Method == wire.Post {
		e, _ := book.Get(m.Ref)
		_ = book.Add(ledgerEntry{Ref: m.Ref, Digest: e.Digest, Action: action})
		return nil // a policy may have blocked it, and it is on record all the same
	}
	switch {
	case wire.Status(err) == wire.Conflict: // the action was closed already
		return nil
	case wire.Final(err):
		return errors.Join(err, spool.ErrUndeliverable)
	}
	return err
}

const demoNotice = "the DashClaw server is in demo mode, so it stores nothing and its verdicts are samples"

func (d *dashClaw) health(ctx context.Context) (notice string, _ error) {
	c := d.client(d.settings.Host)
	demo, err := c.Health(ctx)
	if demo {
		notice = demoNotice
	}
	if err == nil { // that route takes no key
		_, err = c.BlockedTools(ctx, d.settings.Host)
	}
	return notice, err
}

// FileLiveness sends the probe's report to DashClaw. With another guard it does nothing.
func FileLiveness(ctx context.Context, s *config.Settings, report any) error {
	d, ok := New(s).server.(*dashClaw)
	if !ok {
		return nil
	}
	_, err := d.client("").Deliver(ctx, dashclaw.Message{Method: wire.Post, Path: "/api/enforcement-liveness", Body: fields.JSON(report)})
	return err
}
