package ahp

import (
	"cmp"
	"errors"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/dev/guardtest"
)

type object = guardtest.Object

func bothTransports(g *guardtest.Gateway) map[string]Client {
	return map[string]Client{"socket": {Socket: g.Socket, Retries: 1}, "http": {URL: g.URL + "/", Token: guardtest.Token, Retries: 1}}
}

// The real gateway's replies must give the right verdicts, and the stand-in must refuse the
// requests that the real one refused.
func TestRecordedExchanges(t *testing.T) {
	want := map[string]string{
		"allow_bash": "allow", "request_id_replay": "allow", "allow_minimal": "allow", "block_bash": "deny",
		"allow_command_not_lifted": "allow", "pre_prompt": "allow", "post_action": "allow", "http_allow": "allow",
		"deadline_exceeded": "deny", "defer_held_approved": "approved", "defer_held_denied": "deny", "defer_held_modify": "rewrite",
		"defer_held_past_deadline": "approved", "defer_held_timeout": "deny", "defer_immediate": "ask", "block_session_effect": "deny",
	}
	for _, x := range vectors[struct {
		Name              string
		Request, Response object
	}](t, "exchanges") {
		if params, ok := x.Request["params"].(map[string]any); ok && x.Request["method"] == "ahp/sync_decision" {
			if err := guardtest.CheckParams(params); (err != nil) != (x.Response.Get("error.code") == -32602.0) {
				t.Errorf("%s: the stand-in says %v, unlike the gateway", x.Name, err)
			}
		}
		g := guardtest.NewGateway(t, func(object) object { return x.Response })
		for transport, c := range bothTransports(g) {
			d, err := c.Send(t.Context(), Request{ID: cmp.Or(x.Request.Text("params.request_id"), "r"),
				Event: NewEvent(shell("ls"), nil, time.Now())})
			got, v := "", d.Verdict()
			switch {
			case err != nil:
			case v.Approved:
				got = "approved"
			case v.Rewrite != nil:
				got = "rewrite"
			default:
				got = v.Decision.String()
			}
			if got != want[x.Name] {
				t.Errorf("%s over %s: %q (%v), want %q", x.Name, transport, got, err, want[x.Name])
			}
		}
	}
}

func TestRetries(t *testing.T) {
	late := guardtest.Failure(-32604)
	late["error"].(object)["data"] = object{"retry_eligible": true, "fallback_decision": object{"decision": "block"}}
	for name, c := range map[string]struct {
		first object
		tries int
		holds bool
	}{
		"engine fault":      {guardtest.Failure(-32603), 2, false},
		"closed connection": {nil, 2, false},
		"late denial":       {late, 1, true},
	} {
		var g *guardtest.Gateway
		g = guardtest.NewGateway(t, func(p object) object {
			if len(g.Requests()) == 1 {
				return c.first
			}
			return guardtest.Decided(p, "allow")
		})
		v, err := Client{Socket: g.Socket, Retries: 1, Deadline: time.Minute}.Decide(t.Context(), shell("ls"), nil)
		seen := g.Requests()
		if err != nil || v.Decision.Holds() != c.holds || len(seen) != c.tries || seen[0]["request_id"] != seen[c.tries-1]["request_id"] {
			t.Errorf("%s: %v, %v after %d tries", name, v, err, len(seen))
		}
	}
}

func TestEachDecisionHasItsOwnID(t *testing.T) {
	g := guardtest.NewGateway(t, nil)
	var wg sync.WaitGroup
	for range 32 {
		wg.Go(func() {
			_, err := (Client{Socket: g.Socket, Tier: "L3", Deadline: time.Millisecond, Silence: time.Minute}).Decide(t.Context(),
				shell("ls"), nil)
			if err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	ids := map[any]bool{}
	for _, p := range g.Requests() {
		ids[p["request_id"]] = true
		if p["deadline_ms"] != 1000.0 || p["decision_tier"] != "L3" || p.Get("context.agent_trust_level") != nil {
			t.Errorf("params: %v", p)
		}
	}
	if len(ids) != 32 {
		t.Errorf("%d ids for 32 decisions", len(ids))
	}
}

func TestHoldIsNoOutage(t *testing.T) {
	t.Parallel()
	var g *guardtest.Gateway
	g = guardtest.NewGateway(t, func(p object) object {
		if p.Text("event.payload.command") == "forgotten" {
			g.Hold()
		}
		time.Sleep(2500 * time.Millisecond)
		return guardtest.Decided(p, "allow", "decision_source", "operator")
	})
	var wg sync.WaitGroup
	for transport, c := range bothTransports(g) {
		c.Silence = 2 * time.Second
		wg.Go(func() {
			if v, err := c.Decide(t.Context(), shell("approved"), nil); err != nil || !v.Approved {
				t.Errorf("%s, approved after the time allowed for silence: %v, %v", transport, v, err)
			}
		})
		wg.Go(func() {
			c := c
			c.Hold = c.Silence
			if v, err := c.Decide(t.Context(), shell("forgotten"), nil); err != nil || v.Decision != event.Deny {
				t.Errorf("%s, never answered: %v, %v", transport, v, err)
			}
		})
	}
	wg.Wait()
}

func TestHoldAtTheRateLimitIsNoOutage(t *testing.T) {
	t.Parallel()
	var g *guardtest.Gateway
	g = guardtest.NewGateway(t, func(object) object {
		g.Fail(guardtest.RateLimited)
		g.Hold()
		return nil
	})
	c := bothTransports(g)["http"]
	c.Silence, c.Hold = 6*time.Second, time.Millisecond
	if v, err := c.Decide(t.Context(), shell("ls"), nil); err != nil || v.Rule != "approval-unanswered" {
		t.Errorf("%v, %v", v, err)
	}
}

func TestFaultsGiveNoVerdict(t *testing.T) {
	t.Parallel()
	for transport, faults := range map[string][]guardtest.Fault{"socket": guardtest.SocketFaults(), "http": guardtest.HTTPFaults()} {
		for _, fault := range faults {
			g := guardtest.NewGateway(t, nil)
			g.Fail(fault)
			c := bothTransports(g)[transport]
			c.Silence = 200 * time.Millisecond
			if v, err := c.Decide(t.Context(), shell("ls"), nil); err == nil {
				t.Errorf("%s over %s gave %v", fault, transport, v)
			}
		}
	}
}

func TestChangesThatCannotBeObeyed(t *testing.T) {
	for _, change := range []any{nil, object{}, object{"command": 1},
		object{"tool_name": "write_file", "tool_input": object{"command": "ls"}}} {
		g := guardtest.NewGateway(t, func(p object) object { return guardtest.Decided(p, "modify", "modified_payload", change) })
		if v, err := (Client{Socket: g.Socket}).Decide(t.Context(), shell("ls"), nil); err != nil || v.Decision != event.Deny {
			t.Errorf("%v: %v, %v", change, v, err)
		}
	}
}

func TestCommandTooLargeToJudge(t *testing.T) {
	g := guardtest.NewGateway(t, nil)
	v, err := (Client{Socket: g.Socket}).Decide(t.Context(), shell(strings.Repeat("x", maxFrame)), nil)
	if err != nil || v.Decision != event.Deny {
		t.Errorf("%v, %v", v, err)
	}
}

func TestForeignSocket(t *testing.T) {
	g := guardtest.NewGateway(t, nil)
	if err := os.Chown(g.Socket, os.Getuid()+1, -1); err != nil {
		t.Skip("only root can give a socket away")
	}
	_, err := (Client{Socket: g.Socket}).Decide(t.Context(), shell("ls"), nil)
	if !errors.Is(err, errForeignSocket) || len(g.Requests()) > 0 {
		t.Errorf("got %v", err)
	}
}
