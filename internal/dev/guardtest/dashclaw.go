package guardtest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// Key is the API key that a [DashClaw] wants.
const Key = "oc_live_0123456789abcdef"

// Request is one that a [DashClaw] received.
type Request struct {
	Method, Path string
	Body         Object
}

// Script sets how a [DashClaw] behaves. With the zero value it allows everything.
type Script struct {
	// Guard may change the reply to a guard call before the server acts on its decision, recorded
	// and claim keys.
	Guard func(request, reply Object)
	// Second is the decision when an action is created by hand, which runs the guard again.
	Second string
	// Unsigned picks the actions that are not created by hand for want of a signature.
	Unsigned func(request Object) bool
	// Intercept may answer any request with a status of its own, in place of 0.
	Intercept func(Request) int
	// BlockSecrets is the organisation's setting that blocks content which holds a secret.
	BlockSecrets bool
	// Operator changes a pending row when it is polled.
	Operator func(row Object)
	// LateClaims makes it a server that takes claims only by PATCH.
	LateClaims bool
	// RefuseClaims refuses every claim.
	RefuseClaims bool
	// Policies is the whole answer to a request for them.
	Policies Object
}

// DashClaw stands in for a DashClaw server.
type DashClaw struct {
	server
	script   Script
	requests []Request
	rows     []Object
}

// NewDashClaw starts a server.
func NewDashClaw(t testing.TB, script Script) *DashClaw {
	d := &DashClaw{script: script}
	d.listen(t, d.serve)
	return d
}

// Requests gives those so far whose method and path start like this, as in "POST /api/guard".
func (d *DashClaw) Requests(route string) []Request {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(d.requests), func(r Request) bool { return !strings.HasPrefix(r.Method+" "+r.Path, route) })
}

// Rows gives the actions, oldest first.
func (d *DashClaw) Rows() (rows []Object) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, row := range d.rows {
		rows = append(rows, maps.Clone(row))
	}
	return rows
}

func (d *DashClaw) serve(r *http.Request) (int, any) {
	raw, _ := io.ReadAll(r.Body)
	var body Object
	_ = json.Unmarshal(raw, &body)
	d.mu.Lock()
	defer d.mu.Unlock()
	d.requests = append(d.requests, Request{r.Method, r.URL.RequestURI(), maps.Clone(body)})
	if r.URL.Path == "/api/health" {
		return http.StatusOK, Object{"status": "healthy", "mode": "live"}
	}
	if r.Header.Get("x-api-key") != Key || r.Header.Get("Authorization") != "" {
		return http.StatusUnauthorized, Object{"error": "Invalid key"}
	}
	if d.script.Intercept != nil {
		if status := d.script.Intercept(d.requests[len(d.requests)-1]); status != 0 {
			return status, Object{"error": http.StatusText(status)}
		}
	}
	if err := checkBody(r.Method+" "+r.URL.Path, body, len(raw)); err != nil {
		d.t.Errorf("DashClaw refused %s %s: %v", r.Method, r.URL, err)
		return http.StatusBadRequest, Object{"error": "Validation failed", "details": []string{err.Error()}}
	}
	status, reply := d.route(r.Method, r.URL, body)
	text, _ := json.Marshal(reply) // while the rows are locked
	return status, json.RawMessage(text)
}

func (d *DashClaw) route(method string, u *url.URL, body Object) (int, Object) {
	path := u.Path
	switch method + " " + path {
	case "POST /api/guard":
		return http.StatusOK, d.guard(body, u.Query().Get("record") == "true")
	case "POST /api/actions":
		return d.create(body)
	case "POST /api/coverage", "POST /api/enforcement-liveness":
		return http.StatusCreated, Object{"id": "rep_1"}
	case "GET /api/policies":
		return http.StatusOK, d.script.Policies
	}
	id, verb, _ := strings.Cut(strings.TrimPrefix(path, "/api/actions/"), "/")
	row := d.find("action_id", id)
	switch {
	case row == nil:
		return http.StatusNotFound, Object{"error": "Action not found"}
	case method == http.MethodGet:
		if row["status"] == "pending_approval" && d.script.Operator != nil {
			d.script.Operator(row)
		}
	case verb == "cancel" && row["status"] == "running" && row["execution_claimed_at"] == nil:
		row["status"] = "cancelled"
	case verb == "cancel":
		return http.StatusConflict, Object{"error": "Not cancellable", "code": "NOT_CANCELLABLE"}
	case body["claim_execution"] != nil && d.claim(row, body):
		return http.StatusOK, Object{"claimed": true, "action_id": id, "attempt_id": body["attempt_id"]}
	case body["claim_execution"] != nil:
		return http.StatusConflict, Object{"error": "Refused", "code": "EXECUTION_CLAIM_CONFLICT"}
	case !patch(row, body):
		return http.StatusConflict, Object{"error": "Not running"}
	}
	return http.StatusOK, Object{"action": row}
}

func (d *DashClaw) find(key string, value any) Object {
	if i := slices.IndexFunc(d.rows, func(row Object) bool { return value != nil && row[key] == value }); i >= 0 {
		return d.rows[i]
	}
	return nil
}

func (d *DashClaw) record(body Object, decision any) Object {
	if row := d.find("idempotency_key", body["idempotency_key"]); row != nil {
		return row
	}
	row := maps.Clone(body)
	row["action_id"] = fmt.Sprintf("act_%d", len(d.rows)+1)
	switch {
	case decision == "block":
		row["status"] = "blocked"
	case decision != "allow" && decision != "warn":
		row["status"] = "pending_approval"
	case row["status"] == nil:
		row["status"] = "running"
	}
	d.rows = append(d.rows, row)
	return row
}

// secretShapes stands for the server's scan, which knows a secret by its shape alone.
var secretShapes = regexp.MustCompile(
	`\bAKIA[0-9A-Z]{16}\b|\bghp_[A-Za-z0-9]{36}\b|\bsk-[A-Za-z0-9]{20,}|PRIVATE KEY-----\S*\s*[A-Za-z0-9+/]{40}`)

func (d *DashClaw) guard(body Object, record bool) Object {
	reply := Object{
		"decision": "allow", "decision_id": "act_gd_1", "action_id": "act_gd_1", "recorded": true, "reason": nil,
		"execution_claim_required": true, "claim_protocol": 1,
	}
	if d.script.Guard != nil {
		d.script.Guard(body, reply)
	}
	if d.script.BlockSecrets && secretShapes.MatchString(body.Text("content")) {
		scan := Object{"detected": true, "findings": []Object{{"category": "api_key"}}}
		return Object{"decision": "block", "allowed": false, "reasons": []string{"a secret in the content"}, "secret_scan": scan}
	}
	if !record {
		delete(reply, "recorded")
	}
	if reply["recorded"] != true {
		return reply
	}
	row := d.record(body, reply["decision"])
	reply["action_id"] = row["action_id"]
	if body["claim_execution"] == true && row["status"] == "running" && !d.script.LateClaims && reply["claim_protocol"] == 1 {
		reply["claimed"], reply["attempt_id"] = d.claim(row, body), body["attempt_id"]
	}
	return reply
}

func (d *DashClaw) create(body Object) (int, Object) {
	if d.script.Unsigned != nil && d.script.Unsigned(body) {
		return http.StatusUnauthorized, Object{"error": "Signature required", "code": "SIGNATURE_REQUIRED"}
	}
	again := Object{"decision": "allow"}
	if d.script.Guard != nil {
		d.script.Guard(body, again)
	}
	decision := cmp.Or(d.script.Second, again.Text("decision"))
	row := d.record(body, decision)
	reply := Object{"action": row, "decision": Object{"decision": decision, "reason": "on second thoughts"}}
	switch decision {
	case "block":
		reply["error"] = "Blocked by policy"
		return http.StatusForbidden, reply
	case "require_approval":
		return http.StatusAccepted, reply
	}
	return http.StatusCreated, reply
}

func (d *DashClaw) claim(row, body Object) bool {
	capabilities, _ := row["client_capabilities"].([]any)
	open := row["status"] == "running" && row["execution_claimed_at"] == nil
	sameCall := row["agent_id"] == body["agent_id"] && reflect.DeepEqual(row["act"], body["act"])
	if d.script.RefuseClaims || !open || !sameCall || !slices.Contains(capabilities, "execution_claims") {
		return false
	}
	row["execution_claimed_at"], row["execution_attempt_id"] = "2026-01-05T10:00:00Z", body["attempt_id"]
	return true
}

// patch reports whether anything applied.
func patch(row, body Object) bool {
	if body["executed_despite"] != nil && (row["status"] == "running" || row["executed_despite"] != nil) {
		return false
	}
	if row["status"] != "running" {
		for _, closing := range []string{"status", "output_summary", "timestamp_end", "close_if_running"} {
			delete(body, closing)
		}
	}
	maps.Copy(row, body)
	return len(body) > 0
}
