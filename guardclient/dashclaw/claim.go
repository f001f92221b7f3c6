package dashclaw

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/base/fields"
	"github.com/belay-hooks/belay/internal/base/wire"
)

// negotiate tells whether the server wants a claim, or else why the call cannot go on.
func (x *exchange) negotiate() (claims bool, refusal event.Verdict) {
	absent := func(raw []byte) bool { return raw == nil || string(raw) == "null" }
	switch r := x.reply; {
	case string(r.ClaimRequired) == "true" && string(r.ClaimProtocol) == "1":
		return true, refusal
	case !absent(r.ClaimRequired) || !absent(r.ClaimProtocol):
		const reason = "the server asks for a kind of execution claim that this version of Belay does not know"
		return false, verdict(event.Deny, "claim-protocol", reason)
	case x.RequireClaims:
		return false, verdict(event.Deny, "claim-protocol", "execution claims are required, and the server is too old to offer them")
	}
	return false, refusal
}

// claim takes the action's one right to run, which also uses up its approval.
func (x *exchange) claim(ctx context.Context, r *Ruling) {
	inGuardCall := x.reply.Claimed != nil && !r.Verdict.Approved
	if inGuardCall && *x.reply.Claimed && x.reply.Attempt == x.request.Attempt {
		return
	}
	cause := x.quote(strings.TrimSpace(x.reply.ClaimError+" "+x.reply.ClaimReason), 200)
	if !inGuardCall {
		err := x.patchClaim(ctx, r.Action)
		if err == nil {
			return
		}
		cause = err.Error()
	}
	problem := "the server did not confirm the claim to run this call (" + cmp.Or(cause, "no reason was given") + ")"
	stored, _ := x.fetch(ctx, r.Action, 2)
	open := stored.Status == "running" || stored.Status == ""
	switch {
	case !open:
		x.spent = stored.ran() || stored.Status == "cancelled" && !r.Verdict.Approved
		problem = "the server has this call's action as " + x.quote(stored.Status, 40) + ", so it may not run"
	case stored.ClaimedAt != "" && x.ours(stored.Attempt):
		return
	case stored.ClaimedAt != "":
		problem = "another attempt has claimed this call's action"
	case x.goesOnUnclaimed(r.Verdict):
		r.Verdict = warned(r.Verdict, problem)
		return
	}
	var ignored struct{}
	cancel := post(actionPath(r.Action)+"/cancel", map[string]string{"reason": problem})
	cancelled := open && x.retry(ctx, cancel, 1, &ignored) == nil
	r.Verdict = verdict(event.Deny, "claim-unconfirmed", problem)
	r.Running = open && !cancelled && stored.ClaimedAt == ""
}

// goesOnUnclaimed applies the policy for a claim that is not confirmed.
func (x *exchange) goesOnUnclaimed(v event.Verdict) bool {
	if x.ClaimPolicy != "" {
		return x.ClaimPolicy == "proceed"
	}
	return !v.Approved && !withdrawn(x.reply.ClaimReason)
}

// withdrawn reports whether the reason for a refused claim is a verdict, and not a fault.
func withdrawn(reason string) bool {
	reason = strings.ToLower(reason)
	return strings.Contains(reason, "policy") || strings.Contains(reason, "halt") || strings.Contains(reason, "block")
}

func (x *exchange) patchClaim(ctx context.Context, action string) (err error) {
	for range 2 {
		body := struct {
			Claim   bool   `json:"claim_execution"`
			Attempt string `json:"attempt_id"`
			Agent   string `json:"agent_id"`
			Act     *act   `json:"act,omitempty"`
		}{true, x.newAttempt(), x.request.AgentID, x.request.Act}
		var echo reply
		err = x.send(ctx, Message{wire.Patch, actionPath(action), fields.JSON(body)}, &echo)
		granted := echo.Claimed != nil && *echo.Claimed
		echoed := echo.Action == action && echo.Attempt == body.Attempt
		if err == nil && (!granted || !echoed) {
			return errGarbage
		}
		if !wire.Transient(err) {
			break
		}
	}
	return err
}

// newAttempt makes a fresh version 4 UUID whose last group is a checksum of the rest and of the
// call. Where Belay is installed twice both hooks get the same action, and by that checksum the
// second knows the first one's claim for its own.
func (x *exchange) newAttempt() string {
	id := x.sealed(fmt.Sprintf("%08x-%04x-4%03x-%04x-", rand.Uint32(), rand.N(1<<16), rand.N(1<<12), 0x8000|rand.N(1<<14)))
	x.tried = append(x.tried, id)
	return id
}

func (x *exchange) sealed(start string) string {
	sum := sha256.Sum256([]byte(start + x.call + x.request.Goal))
	return start + hex.EncodeToString(sum[:6])
}

func (x *exchange) ours(attempt string) bool {
	start := attempt[:strings.LastIndexByte(attempt, '-')+1]
	return slices.Contains(x.tried, attempt) || x.call != "" && attempt == x.sealed(start)
}
