package dashclaw

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/base/wire"
)

// The range of approval_wait_seconds.
const minApprovalWait, maxApprovalWait = 5, 86400

// row is an action as the server stores it.
type row struct {
	Status     string `json:"status"`
	ApprovedBy string `json:"approved_by"`
	Reasoning  string `json:"reasoning"`
	ClaimedAt  string `json:"execution_claimed_at"`
	Attempt    string `json:"execution_attempt_id"`
}

// ran reports whether the action's call has run and ended. A denial is "failed" too, and was never claimed.
func (r row) ran() bool { return r.Status == "completed" || r.Status == "failed" && r.ClaimedAt != "" }

// denial opens an operator's note in a row's reasoning.
const denial = "[HITL Decision: DENY by "

func (c Client) fetch(ctx context.Context, action string, retries int) (row, error) {
	var reply struct {
		row
		Action *row `json:"action"`
	}
	err := c.retry(ctx, Message{Method: wire.Get, Path: actionPath(action)}, retries, &reply)
	if err != nil {
		return row{}, err
	}
	return *cmp.Or(reply.Action, &reply.row), nil
}

func (c Client) approvalTimeout() time.Duration { return cmp.Or(c.ApprovalTimeout, 30*time.Second) }

// await polls an action until an operator has answered or the time is up.
func (x *exchange) await(ctx context.Context, action string) event.Verdict {
	const firstPause, longestPause, timeToClaim = 200 * time.Millisecond, 2 * time.Second, time.Second
	wait := x.approvalTimeout()
	if end, ok := ctx.Deadline(); ok {
		wait = min(wait, max(time.Until(end)-timeToClaim, time.Until(end)/2))
	}
	end := time.Now().Add(wait)
	ctx, cancel := context.WithDeadline(ctx, end.Add(timeToClaim/2))
	defer cancel()

	v := x.verdict(action)
	for pause := firstPause; time.Now().Before(end); pause = min(pause*3/2, longestPause) {
		if !wire.Pause(ctx, min(pause, time.Until(end))) {
			break
		}
		switch r, _ := x.fetch(ctx, action, 0); {
		case r.ran():
			x.spent = true
			return v
		case r.Status == "failed" || r.Status == "cancelled" || r.Status == "blocked":
			v.Reason = strings.TrimSuffix("an operator denied this call: "+x.quote(operatorNote(r.Reasoning), 500), ": ")
			return v
		case r.Status == "expired":
			v.Reason += "; the request for approval expired"
			return v
		case r.Status == "running" || r.ApprovedBy != "":
			return event.Verdict{Source: guardName, Rule: v.Rule, Approved: true}
		}
	}
	id := x.quote(url.PathEscape(action), 200)
	v.Reason += "; nobody approved it in time"
	v.Instead = fmt.Sprintf("have an operator approve it at %s/replay/%s or with `dashclaw approve %s`, then repeat this exact call",
		x.base(), id, id)
	return v
}

// operatorNote finds the reason for a denial in the one field that an agent's key cannot write last.
func operatorNote(reasoning string) string {
	i := strings.LastIndex(reasoning, denial)
	if i < 0 {
		return ""
	}
	_, note, _ := strings.Cut(reasoning[i:], "]\nReason: ")
	return note
}
