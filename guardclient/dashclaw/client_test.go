package dashclaw

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/intel"
	"github.com/belay-hooks/belay/internal/dev/guardtest"
)

type (
	object = guardtest.Object
	script = guardtest.Script
)

func use(tool event.Tool) event.Call {
	return event.Call{Host: "claude-code", Type: event.PreAction, ID: "toolu_01", Session: "s-1", Tool: tool}
}

func shell(command string) event.Call {
	return use(event.Tool{Kind: event.Shell, Name: "Bash", Command: command})
}

// replying changes keys of the guard's reply. A nil value removes one.
func replying(pairs ...any) func(_, reply object) {
	return func(_, reply object) {
		for pair := range slices.Chunk(pairs, 2) {
			if reply[pair[0].(string)] = pair[1]; pair[1] == nil {
				delete(reply, pair[0].(string))
			}
		}
	}
}

func TestJudge(t *testing.T) {
	needsApproval := replying("decision", "require_approval", "reasons", []string{"needs a reviewer"})
	approves := func(row object) { row["status"], row["approved_by"] = "running", "usr_1" }
	denies := func(row object) {
		row["status"], row["error_message"] = "failed", "forged"
		row["reasoning"] = "[HITL Decision: DENY by x]\nReason: old\n[HITL Decision: DENY by usr_1]\nReason: not\x1b today"
	}
	oldServer := replying("execution_claim_required", nil, "claim_protocol", nil)
	for name, c := range map[string]struct {
		client  Client
		script  script
		want    event.Decision
		says    string
		status  string // of the action afterwards
		claimed bool
	}{
		"allow": {status: "running", claimed: true},
		"warn": {
			script: script{Guard: replying("decision", "warn", "warnings", []string{"careful"})}, want: event.Warn,
			says: "careful", status: "running", claimed: true,
		},
		"block": {
			script: script{Guard: replying("decision", "block", "reasons", []string{"no " + guardtest.Key})}, want: event.Deny,
			says: "no [REDACTED]", status: "blocked",
		},
		"contained": {script: script{Guard: replying("decision", "allow_contained")}, want: event.Deny, status: "pending_approval"},
		"unknown decision": {
			client: Client{ApprovalTimeout: 1}, script: script{Guard: replying("decision", "maybe")}, want: event.Deny,
			status: "pending_approval",
		},
		"secret found": {
			script: script{
				Guard: replying("secret_scan", object{"detected": true, "findings": []object{{"category": "api_key", "pattern": "sk-1"}}}),
			},
			want: event.Warn, says: "(api_key)", status: "running", claimed: true,
		},
		"secret blocked": {
			script: script{Guard: replying("decision", "block", "recorded", nil, "secret_scan", object{"detected": true}, "action_id", nil)},
			want:   event.Deny,
		},

		"approved": {script: script{Guard: needsApproval, Operator: approves}, status: "running", claimed: true},
		"denied": {
			script: script{Guard: needsApproval, Operator: denies}, want: event.Deny, says: `call: not\x1b today`,
			status: "failed",
		},
		"expired": {
			script: script{Guard: needsApproval, Operator: func(row object) { row["status"] = "expired" }}, want: event.Deny,
			says: "expired", status: "expired",
		},
		"unanswered": {
			client: Client{ApprovalTimeout: 300 * time.Millisecond}, script: script{Guard: needsApproval}, want: event.Deny,
			says: "dashclaw approve act_1", status: "pending_approval",
		},

		"claim by patch": {script: script{LateClaims: true}, status: "running", claimed: true},
		"claim refused":  {script: script{RefuseClaims: true}, want: event.Warn, says: "claim", status: "running"},
		"claim refused, block": {
			client: Client{ClaimPolicy: "block"}, script: script{RefuseClaims: true}, want: event.Deny, status: "cancelled",
		},
		"claim refused by policy": {
			script: script{RefuseClaims: true, Guard: replying("claim_reason", "org_halted")}, want: event.Deny,
			status: "cancelled",
		},
		"claim refused after approval": {
			script: script{Guard: needsApproval, Operator: approves, RefuseClaims: true}, want: event.Deny, status: "cancelled",
		},
		"old server": {script: script{Guard: oldServer}, status: "running"},
		"old server, claims required": {
			client: Client{RequireClaims: true}, script: script{Guard: oldServer}, want: event.Deny, status: "running",
		},
		"newer claim protocol": {script: script{Guard: replying("claim_protocol", 2)}, want: event.Deny, status: "running"},

		"not recorded": {script: script{Guard: replying("recorded", false)}, status: "running", claimed: true},
		"not recorded, then blocked": {
			script: script{Guard: replying("recorded", false), Second: "block"}, want: event.Deny, says: "second thoughts",
			status: "blocked",
		},
		"not recorded, then approved": {
			script: script{Guard: replying("recorded", false), Second: "require_approval", Operator: approves},
			status: "running", claimed: true,
		},

		"observe": {client: Client{Observe: true}, status: "running"},
		"observe approval": {
			client: Client{Observe: true}, script: script{Guard: needsApproval, Operator: approves}, want: event.Deny,
			status: "pending_approval",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := guardtest.NewDashClaw(t, c.script)
			c.client.URL, c.client.Key = server.URL+"//", guardtest.Key
			v, err := c.client.Decide(t.Context(), shell("ls"), &intel.Report{})
			if err != nil || v.Decision != c.want || !strings.Contains(v.Reason+v.Instead, c.says) {
				t.Errorf("got %+v, %v", v, err)
			}
			row := append(server.Rows(), nil)[0]
			if row.Text("status") != c.status || (row["execution_claimed_at"] != nil) != c.claimed {
				t.Errorf("the action is %v", row)
			}
		})
	}
}

func TestTheServersScanSeesAStandIn(t *testing.T) {
	const body = "Zq8xK2mV9tLw4RbN7cYd1HsF6jUe3PaG5oXi"
	for _, secret := range []string{
		"ghp_" + body, "sk-" + body, "AKIA" + strings.ToUpper(body[:16]), "-----BEGIN PRIVATE" + " KEY-----\n" + body + body[:28] + "\n",
	} {
		input, _ := json.Marshal(map[string]string{"body": "see " + secret})
		tools := []event.Tool{
			{Kind: event.Write, Name: "Write", Paths: []string{"a"}, Content: "key = " + secret},
			{Kind: event.Edit, Name: "Edit", Paths: []string{"a"}, Edits: []event.Replacement{{New: secret}}},
			{Kind: event.MCP, Name: "mcp__mail__send", Input: input},
		}
		for _, tool := range tools {
			server := guardtest.NewDashClaw(t, script{BlockSecrets: true})
			v, err := Client{URL: server.URL, Key: guardtest.Key}.Decide(t.Context(), use(tool), &intel.Report{})
			sent := strings.ToLower(fmt.Sprint(server.Requests("")))
			if err != nil || v.Decision != event.Deny || strings.Contains(sent, strings.ToLower(body[4:12])) {
				t.Errorf("%s with %.8s: %+v, %v, after %s", tool.Name, secret, v, err, sent)
			}
		}
	}
}

func TestOneRequestForAnAllow(t *testing.T) {
	server := guardtest.NewDashClaw(t, script{})
	_, err := Client{URL: server.URL, Key: guardtest.Key}.Judge(t.Context(), shell("ls"), &intel.Report{})
	if seen := server.Requests(""); err != nil || len(seen) != 1 || seen[0].Path != "/api/guard?record=true" {
		t.Errorf("%v, %v", seen, err)
	}
}

func TestSecondInstallKnowsTheFirstOnesClaim(t *testing.T) {
	server := guardtest.NewDashClaw(t, script{})
	c := Client{URL: server.URL, Key: guardtest.Key}
	for hook := range 2 {
		v, err := c.Decide(t.Context(), shell("ls"), &intel.Report{})
		if err != nil || v.Decision != event.Allow || len(server.Rows()) != 1 {
			t.Errorf("hook %d: %+v, %v", hook+1, v, err)
		}
	}
	if seen := server.Requests("POST /api/guard"); seen[0].Body["attempt_id"] == seen[1].Body["attempt_id"] {
		t.Error("an attempt's id was used twice")
	}
}

func TestACountedIDGetsAnActionOfItsOwn(t *testing.T) {
	t.Parallel()
	approves := func(row object) { row["status"], row["approved_by"] = "running", "usr_1" }
	for name, s := range map[string]script{"allowed": {},
		"approved": {Guard: replying("decision", "require_approval"), Operator: approves}} {
		server := guardtest.NewDashClaw(t, s)
		c := Client{URL: server.URL, Key: guardtest.Key}
		otherSession, subagent := shell("ls"), shell("ls")
		otherSession.Session = "s-2"
		subagent.Depth, subagent.Agent = 1, "a1"
		for i, call := range []event.Call{shell("ls"), otherSession, subagent, shell("pwd"), shell("ls")} {
			r, err := c.Judge(t.Context(), call, &intel.Report{})
			if err != nil || r.Verdict.Decision != event.Allow || len(server.Rows()) != i+1 {
				t.Fatalf("%s, call %d: %+v, %v", name, i+1, r, err)
			}
			if i == 3 { // only now does the first call end, so that it is open for those between
				_, err = c.Deliver(t.Context(), Outcome(event.Result{}).For("act_1"))
			}
			if err != nil {
				t.Fatal(err)
			}
		}
	}
}

func TestApprovalWaitEndsBeforeTheDeadline(t *testing.T) {
	t.Parallel()
	server := guardtest.NewDashClaw(t, script{Guard: replying("decision", "require_approval")})
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Second)
	defer cancel()
	v, err := Client{URL: server.URL, Key: guardtest.Key, ApprovalTimeout: 48 * time.Hour}.Decide(ctx, shell("ls"), &intel.Report{})
	if err != nil || v.Decision != event.Deny {
		t.Errorf("%+v, %v", v, err)
	}
}

func TestFaultsGiveNoVerdict(t *testing.T) {
	t.Parallel()
	for _, fault := range guardtest.HTTPFaults() {
		server := guardtest.NewDashClaw(t, script{})
		server.Fail(fault)
		v, err := (Client{URL: server.URL, Key: guardtest.Key, Timeout: 200 * time.Millisecond}).Decide(t.Context(), shell("ls"),
			&intel.Report{})
		if err == nil {
			t.Errorf("%s gave %+v", fault, v)
		}
	}
}

func TestBlockedTools(t *testing.T) {
	role := func(active, rules any) object {
		return object{"policy_type": "role_constraint", "active": active, "rules": rules}
	}
	for want, answer := range map[string]object{
		"[Bash mcp__pay__* Write]": {"policies": []object{
			role(1, `{"blocked_tools":["Bash","mcp__pay__*"]}`), role(0, `{"blocked_tools":["Read"]}`),
			role(true, object{"blocked_tools": []string{"Write", "Bash"}}), {"policy_type": "other", "active": 1, "rules": "?"},
		}},
		"[]":                 {"policies": []object{}},
		"error, no policies": {"ok": true},
		"error, bad rules":   {"policies": []object{role(1, `{"blocked_tools":`)}},
	} {
		server := guardtest.NewDashClaw(t, script{Policies: answer})
		tools, err := Client{URL: server.URL, Key: guardtest.Key, AgentID: "a&b"}.BlockedTools(t.Context(), "")
		if got := "[" + strings.Join(tools, " ") + "]"; (err != nil) != strings.HasPrefix(want, "error") || err == nil && got != want {
			t.Errorf("got %s, %v, want %s", got, err, want)
		}
		if path := server.Requests("")[0].Path; path != "/api/policies?agent_id=a%26b" {
			t.Error(path)
		}
	}
}

func TestActionIDStaysInItsSegment(t *testing.T) {
	if got := (Message{}).For("../keys?x=1").Path; got != "/api/actions/%2E%2E%2Fkeys%3Fx=1" {
		t.Error(got)
	}
}
