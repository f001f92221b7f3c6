package dashclaw

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/intel"
	"github.com/belay-hooks/belay/internal/base/fields"
	"github.com/belay-hooks/belay/internal/base/wire"
)

// Ruling is the server's verdict on a call, and what it recorded.
type Ruling struct {
	Verdict event.Verdict
	// Action is the id of the call's action. It is empty if the server recorded none.
	Action string
	// Unenforced is the server's "block" or "require_approval", where the client only observes.
	Unenforced string
	// Running is set when the action is open, and waits for its outcome.
	Running bool
}

// Decide gives the verdict on a call. An error means that the server gave none.
func (c Client) Decide(ctx context.Context, call event.Call, report *intel.Report) (event.Verdict, error) {
	if !c.Governs(call, report) {
		return event.Verdict{}, nil
	}
	ruling, err := c.Judge(ctx, call, report)
	return ruling.Verdict, err
}

// Judge has a call that the client [Client.Governs] judged and recorded, waits for an operator
// where the server asks for one, and claims the call's execution. It returns before ctx ends. An
// error means that the server gave no verdict; an approval that nobody answered is a denial.
func (c Client) Judge(ctx context.Context, call event.Call, report *intel.Report) (Ruling, error) {
	x := c.newExchange(call, report)
	ruling, err := x.judge(ctx)
	if x.spent { // the host has used this id before, for the same call in this session
		x = c.newExchange(call, report)
		x.request.IdempotencyKey = freshKey()
		return x.judge(ctx)
	}
	return ruling, err
}

func (x *exchange) judge(ctx context.Context) (Ruling, error) {
	if !x.Observe {
		x.request.Claim, x.request.Attempt = true, x.newAttempt()
	}
	ruling, err := x.open(ctx)
	refused := ruling.Verdict.Decision == event.Deny && x.reply.Decision != approval
	if err != nil || x.Observe || refused {
		return ruling, err
	}
	claims, refusal := x.negotiate()
	switch {
	case refusal.Decision.Holds():
		ruling.Verdict = refusal
		return ruling, nil
	case x.reply.Decision == approval && ruling.Action != "":
		ruling.Verdict = x.await(ctx, ruling.Action)
		ruling.Running = ruling.Verdict.Approved
	}
	if claims && ruling.Action != "" && !ruling.Verdict.Decision.Holds() {
		x.claim(ctx, &ruling)
	}
	return ruling, nil
}

// Inform is [Client.Judge] for a call that will not run, whatever the server says. It waits for
// no approval and claims nothing. A call that needs approval gets no action: the server would put
// that to its operators, and nothing that an agent's key can send would close it.
func (c Client) Inform(ctx context.Context, call event.Call, report *intel.Report) (Ruling, error) {
	x := c.newExchange(call, report)
	x.request.ApprovalWait = minApprovalWait
	var err error
	if x.reply, err = c.rehearse(ctx, fields.JSON(x.request), c.Retries); err != nil {
		return unjudged(err)
	}
	if x.reply.Decision == approval {
		return Ruling{Verdict: x.needsApproval()}, nil
	}
	x.reply = reply{}
	return x.open(ctx)
}

// rehearse has a request judged with no action made. The server logs its decision all the same.
func (c Client) rehearse(ctx context.Context, request json.RawMessage, retries int) (reply, error) {
	var body map[string]json.RawMessage
	if err := json.Unmarshal(request, &body); err != nil {
		return reply{}, err
	}
	// With these the server would replay its answer to the real request, or spend a late approval.
	delete(body, "idempotency_key")
	delete(body, "client_capabilities")
	var r reply
	err := c.retry(ctx, post(guardRoute, body), retries, &r)
	r.Decision = r.settled()
	return r, err
}

const guardRoute, createRoute = "/api/guard", "/api/actions"

// The server's decisions, of those that need more than a word.
const (
	block    = "block"
	approval = "require_approval"
)

// exchange is the state of one call's dealings with the server.
type exchange struct {
	Client
	request request
	reply   reply
	call    string // names the tool call, where the host gives it an id
	tried   []string
	spent   bool // the server answered with the action of a call that has ended
}

type reply struct {
	Decision string   `json:"decision"`
	Action   string   `json:"action_id"`
	Recorded bool     `json:"recorded"`
	Reason   string   `json:"reason"`
	Reasons  []string `json:"reasons"`
	Warnings []string `json:"warnings"`
	Policies []string `json:"matched_policies"`
	Scan     struct {
		Detected bool
		Findings []struct{ Category string }
	} `json:"secret_scan"`
	Recovery struct{ Suggestion string }

	ClaimRequired json.RawMessage `json:"execution_claim_required"`
	ClaimProtocol json.RawMessage `json:"claim_protocol"`
	Claimed       *bool           `json:"claimed"`
	Attempt       string          `json:"attempt_id"`
	ClaimError    string          `json:"claim_error"`
	ClaimReason   string          `json:"claim_reason"`
}

// open makes the guard call, and sees to it that there is an action.
func (x *exchange) open(ctx context.Context) (Ruling, error) {
	if err := x.retry(ctx, post(guardRoute+"?record=true", x.request), x.Retries, &x.reply); err != nil {
		return unjudged(err)
	}
	x.reply.Decision = x.reply.settled()
	var r Ruling
	if x.reply.Recorded {
		r.Action = x.reply.Action
	}
	if r.Action == "" && !x.reply.blockedSecret() {
		r.Action = x.create(ctx)
	}
	r.Verdict = x.verdict(r.Action)
	if held := x.reply.Decision == block || x.reply.Decision == approval; !held {
		r.Running = r.Action != ""
	} else if x.Observe {
		r.Unenforced = x.reply.Decision
	}
	return r, nil
}

// unjudged is the outcome of a guard call that failed.
func unjudged(err error) (Ruling, error) {
	if rejected(err) {
		return Ruling{Verdict: verdict(event.Deny, "guard-rejected", "the server refused to judge this call: "+err.Error())}, nil
	}
	return Ruling{}, err
}

// rejected is an answer from DashClaw itself that the request is at fault. That is no outage: an
// agent could bring it about.
func rejected(err error) bool {
	failure, ok := errors.AsType[*wire.StatusError](err)
	return ok && wire.Final(err) && failure.Status != wire.Forbidden && failure.Detail != ""
}

// settled reduces the decision to allow, warn, block or require_approval.
func (r reply) settled() string {
	switch r.Decision {
	case "allow", "warn", block:
		return r.Decision
	case "allow_contained": // Belay contains nothing, and never says that it can
		return block
	}
	return approval
}

func (r reply) blockedSecret() bool { return r.Decision == block && r.Scan.Detected && r.Action == "" }

// created is the answer to the creation of an action, which runs the guard again.
type created struct {
	ID     string `json:"action_id"`
	Action struct {
		ID     string `json:"action_id"`
		Status string `json:"status"`
	} `json:"action"`
	Second reply  `json:"decision"`
	Code   string `json:"code"`
}

func (c created) id() string { return cmp.Or(c.ID, c.Action.ID) }

// create records an action that the guard call did not, and obeys the stricter of the two verdicts.
func (x *exchange) create(ctx context.Context) string {
	body := x.request
	body.Status = "running"
	switch x.reply.Decision {
	case block:
		body.Status = "blocked"
	case approval:
		body.Status = "pending_approval"
	}
	var row created
	err := x.retry(ctx, post(createRoute, body), 2, &row)
	second := ""
	switch {
	case row.Second.Decision == block, row.Action.Status == "blocked", row.Code == "AGENT_NOT_REGISTERED":
		second = block
	case row.Second.Decision != "" && row.Second.settled() == approval, row.Action.Status == "pending_approval":
		second = approval
	}
	if first := x.reply.Decision; second != "" && first != block && first != second {
		x.reply.Decision, x.reply.Reasons, x.reply.Policies = second, row.Second.Reasons, row.Second.Policies
		x.reply.Reason = row.Second.Reason
		if x.reply.Reason == "" && err != nil {
			x.reply.Reason = err.Error()
		}
	}
	x.reply.Claimed = nil // nothing was there to claim
	return row.id()
}

// verdict is the server's word as it stands, before any approval or claim.
func (x *exchange) verdict(action string) event.Verdict {
	r, reason := x.reply, x.reason()
	v := verdict(event.Allow, x.rule(), "")
	switch {
	case r.Decision == block:
		v.Decision, v.Reason = event.Deny, cmp.Or(reason, "a policy blocks this call")
		v.Instead = x.quote(r.Recovery.Suggestion, maxReason)
	case r.Decision == approval:
		v = x.needsApproval()
		if action == "" {
			v.Reason += ", and the server could not record the request"
		}
	case action == "" && !x.Observe && (x.RequireClaims || x.ClaimPolicy == block):
		v = verdict(event.Deny, "claim-unconfirmed", "the server allows this call but could not record it, so it cannot be claimed")
	case r.Decision == "warn":
		v.Decision, v.Reason = event.Warn, cmp.Or(x.quote(first(r.Warnings), maxReason), reason, "a policy warns of this call")
	}
	if r.Scan.Detected && r.Decision != block {
		var kinds []string
		for _, finding := range r.Scan.Findings {
			kinds = append(kinds, finding.Category)
		}
		slices.Sort(kinds)
		v = warned(v, "the server found a secret in this call ("+x.quote(strings.Join(slices.Compact(kinds), ", "), 200)+")")
	}
	return v
}

const maxReason, maxRule = 500, 100

func (x *exchange) reason() string {
	return x.quote(cmp.Or(first(x.reply.Reasons), x.reply.Reason), maxReason)
}
func (x *exchange) rule() string { return x.quote(first(x.reply.Policies), maxRule) }

func (x *exchange) needsApproval() event.Verdict {
	return verdict(event.Deny, x.rule(), cmp.Or(x.reason(), "this call needs approval"))
}

func verdict(d event.Decision, rule, reason string) event.Verdict {
	return event.Verdict{Decision: d, Rule: rule, Reason: reason, Source: guardName}
}

// warned adds a notice to a verdict.
func warned(v event.Verdict, notice string) event.Verdict {
	v.Decision, v.Reason = max(v.Decision, event.Warn), strings.TrimPrefix(v.Reason+"; "+notice, "; ")
	return v
}

func first(list []string) string {
	if len(list) == 0 {
		return ""
	}
	return list[0]
}
