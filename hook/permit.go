package hook

import (
	"fmt"
	"strings"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/intel"
	"github.com/belay-hooks/belay/internal/base/words"
	"github.com/belay-hooks/belay/internal/guard/judge"
	"github.com/belay-hooks/belay/internal/state/journal"
	"github.com/belay-hooks/belay/internal/state/permit"
)

// needsCode reports whether v is an ask that the host cannot put to a person.
func (q *inquiry) needsCode(v event.Verdict) bool {
	unanswerable := v.Decision == event.Ask && !q.Call.CanAsk && q.Call.Type == event.PreAction
	return unanswerable && !q.observing() && !judge.IsProbe(q.Call.Session)
}

// spendGrant turns an ask into an allow if a person has granted this very call.
func (q *inquiry) spendGrant(v event.Verdict) event.Verdict {
	if !q.needsCode(v) {
		return v
	}
	if q.granted == "" {
		code, ok := permit.Open(q.Settings.StateDir).Redeem(permit.Fingerprint(q.Call, q.Holds()))
		if !ok {
			return v
		}
		q.granted = code
	}
	return event.Verdict{Rewrite: v.Rewrite}
}

// findRemedy works out the exception for a hold, or for one that a pause set aside.
func (q *inquiry) findRemedy(v event.Verdict) {
	if !v.Decision.Holds() {
		v = q.paused
	}
	if !v.Decision.Holds() {
		return
	}
	q.remedy = q.judge.Remedy(q.Case, v)
	// The judge knows secrets by their shape, and not those that only this workspace holds.
	var texts []string
	for _, r := range q.remedy.Rules {
		texts = append(texts, r.Texts()...)
	}
	written := strings.Join(texts, "\n")
	scrubbed := written
	if q.scrub(q.Call, &scrubbed); scrubbed != written {
		q.remedy.Rules, q.remedy.Obstacle = nil, judge.HoldsSecret
	}
}

// offerCode gives an ask the code with which a person can grant it. Where no request can be
// stored, the hold stands without one.
func (q *inquiry) offerCode(v event.Verdict) event.Verdict {
	if !q.needsCode(v) {
		return v
	}
	const mostHolds = 50
	call, holds := q.Call, q.Holds()
	request := permit.Request{
		Fingerprint: permit.Fingerprint(call, holds), Host: call.Host, Project: judge.Project(call), Cwd: call.Cwd,
		Settings: q.Settings.File, Tool: call.Tool.Name, Input: shown(call.Tool), Holds: holds[:min(len(holds), mostHolds)],
	}
	request.Exceptions, request.Obstacle = q.remedy.Rules, q.remedy.Obstacle
	if v.Source != judge.Local || len(holds) == 0 {
		request.Holds = append(request.Holds, v)
	}
	texts := []*string{&request.Input}
	for i := range request.Holds {
		texts = append(texts, &request.Holds[i].Subject, &request.Holds[i].Reason)
	}
	q.scrub(call, texts...)
	if code, err := permit.Open(q.Settings.StateDir).File(request); err == nil {
		v.Code = code
	}
	return v
}

// shown is the input that a person reads before granting a call. It says so if it is not whole.
func shown(tool event.Tool) string {
	const limit = 64 << 10
	parts := []string{journal.Gist(tool)}
	if tool.Kind != event.Code {
		parts = append(parts, tool.Content)
	}
	for _, e := range tool.Edits {
		parts = append(parts, "- "+e.Old, "+ "+e.New)
	}
	text := strings.TrimSpace(strings.Join(parts, "\n"))
	if len(text) > limit {
		return fmt.Sprintf("%s\n(only the start of %d bytes is shown)", words.Cut(intel.Mask(text[:limit]), limit/2), len(text))
	}
	return intel.Mask(text)
}
