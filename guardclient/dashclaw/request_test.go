package dashclaw

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/intel"
	"github.com/belay-hooks/belay/internal/dev/guardtest"
)

func TestIdempotencyKeyVectors(t *testing.T) {
	for _, c := range []struct{ text, want string }{
		{
			"action_type=deploy|agent_id=agt_1|tool_use_id=toolu_abc123",
			"7ead65ffa65254f17ef49aaab52790356198293c024b9856f64a8e7d7eb2709e",
		},
		{
			"action_type=api_call|agent_id=|declared_goal=|ts_bucket=494525",
			"af4892d19df7f0d8e43fd1900c89bd288c1df1a1fd1742ba2bf5d9d962389fa9",
		},
		{
			"action_type=message|agent_id=agént-ü|declared_goal=déjà vu — test",
			"ddf2b82791c08558e5ba5c229630ce0569979f8d8d96a113679b62f2ab3a506c",
		},
		{
			"tool_use_id=toolu_01|action_type=review|agent_id=claude-code",
			"b2158095001f1ea96f38e44da38b1c1a4befa824947daf3431c8755f79721a5f",
		},
		{
			"action_type=apply|agent_id=claude-code:explore|tool_use_id=toolu_02",
			"dda837fd31ebaa87a0a9fbd35e30d026110547ee14bf2eabdfc83749a9371502",
		},
		{
			"action_type=code_change|agent_id=mcp-agent|declared_goal=update auth|" +
				"target=app/lib/auth.ts|tool_name=Write|ts_bucket=494525",
			"42c89ad5e281c00cd40cffdf6d0239571063ac564a59b7b825f1adba5c20915c",
		},
	} {
		text, want := c.text, c.want
		parts := map[string]string{}
		for part := range strings.SplitSeq(text, "|") {
			name, value, _ := strings.Cut(part, "=")
			parts[name] = value
		}
		if got := idempotencyKey(parts); got != want {
			t.Errorf("%s: %s", text, got)
		}
	}
}

func TestSubagentIdentity(t *testing.T) {
	call := shell("ls")
	call.Agent, call.AgentType, call.Depth = "a1", " Code Review!", 1
	r := Client{}.newRequest(call, &intel.Report{})
	got := fmt.Sprintln(r.AgentID, r.AgentName, r.Trigger, r.Swarm, r.Subagent, r.Intel.Subagent.ID)
	if want := "claude-code:code-review claude-code/ Code Review! subagent: Code Review! s-1 a1 a1\n"; got != want {
		t.Errorf("got %q", got)
	}
	if r := (Client{AgentID: "ci", ParentIdentity: true}).newRequest(call, &intel.Report{}); r.AgentID != "ci" {
		t.Errorf("with the parent's identity: %q", r.AgentID)
	}
}

// The stand-in fails the test on any request that is over a cap.
func TestNoCapIsExceeded(t *testing.T) {
	server := guardtest.NewDashClaw(t, script{})
	random := rand.New(rand.NewPCG(1, 2))
	text := func() string {
		piece := []string{"a", "😀", "\x01", `"\`, "é😀", "\xff", "\u2028"}[random.IntN(7)]
		return strings.Repeat(piece, []int{1, 513, 4097, 8192, 60000}[random.IntN(5)])
	}
	for i := range 40 {
		input, _ := json.Marshal(map[string]string{"q": text()})
		kind := []event.ToolKind{event.Shell, event.Write, event.MCP, event.Agent}[i%4]
		call := use(event.Tool{Kind: kind, Name: text(), Command: text() + " the end", Paths: []string{text()}, Content: text(),
			Server: text(), Input: input})
		call.ID, call.Session, call.Agent, call.AgentType = fmt.Sprint(i), text(), text(), text()
		v, err := (Client{URL: server.URL, Key: guardtest.Key, AgentID: text()}).Decide(t.Context(), call, &intel.Report{})
		if err != nil || v.Decision != event.Allow {
			t.Fatalf("%+v, %v", v, err)
		}
		if sent := server.Requests("")[i].Body.Text("act.command"); kind == event.Shell && !strings.HasSuffix(sent, " the end") {
			t.Error("the server did not see the command's end")
		}
	}
}

func TestAnApprovalIsBoundToTheWholeCall(t *testing.T) {
	pad := strings.Repeat("x", 9000)
	acts := map[string]bool{}
	for _, middle := range []string{"a", "b"} {
		mcp := use(event.Tool{Kind: event.MCP, Name: "mcp__db__run", Input: json.RawMessage(`{"q":"` + pad + middle + pad + `"}`)})
		for _, call := range []event.Call{shell(pad + middle + pad), mcp} {
			text, _ := json.Marshal(Client{}.newRequest(call, &intel.Report{}).Act)
			acts[string(text)] = true
		}
	}
	if len(acts) != 4 {
		t.Errorf("four calls have %d acts", len(acts))
	}
}

func TestOutcome(t *testing.T) {
	for want, result := range map[string]event.Result{
		"completed <nil>":   {Output: "permission granted", ExitCode: new(0)},
		"failed not_found":  {Output: "No such file", ExitCode: new(1)},
		"failed timeout":    {Output: "denied: Timed out", Failed: true},
		"failed permission": {Output: strings.Repeat("😀", 400) + "denied", Failed: true},
		"failed runtime":    {Failed: true},
	} {
		var body object
		_ = json.Unmarshal(Outcome(result).Body, &body)
		got := fmt.Sprint(body["status"], " ", body.Get("outcome_metadata.error_type"))
		if got != want || units(body.Text("output_summary")) > 500 {
			t.Errorf("%v, want %s", body, want)
		}
	}
}
