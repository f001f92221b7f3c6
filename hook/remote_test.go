package hook

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/belay-hooks/belay/adapter"
	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/intel"
	"github.com/belay-hooks/belay/internal/dev/guardtest"
	"github.com/belay-hooks/belay/internal/state/config"
)

type object = guardtest.Object

// guardedAgent plays a host whose hooks use a stand-in guard. Nothing is delivered until it says so.
type guardedAgent struct {
	*Engine
	t    *testing.T
	host adapter.Adapter
	home string
	// limit is how long the guard is waited for in ask.
	limit time.Duration
}

func newGuardedAgent(t *testing.T, host string, environ ...string) *guardedAgent {
	t.Helper()
	a := &guardedAgent{t: t, home: t.TempDir(), limit: time.Minute}
	s, err := config.Load(config.Sources{Environ: append(environ, "HOME="+a.home), Managed: filepath.Join(a.home, "none")})
	if err == nil {
		a.Engine = newEngine(s)
		a.host, err = adapter.Open(host)
	}
	if err != nil {
		t.Fatal(err)
	}
	a.remote.Wake = func() {}
	return a
}

func onDashClaw(server *guardtest.DashClaw, more ...string) []string {
	return append(more, "DASHCLAW_BASE_URL="+server.URL, "DASHCLAW_API_KEY="+guardtest.Key)
}

func (a *guardedAgent) transcript() string { return filepath.Join(a.home, "s.jsonl") }

func (a *guardedAgent) native(name string, own object) []byte {
	own["hook_event_name"], own["session_id"], own["transcript_path"] = name, "s-1", a.transcript()
	own["cwd"] = filepath.Join(a.home, "project")
	text, _ := json.Marshal(own)
	return text
}

func (a *guardedAgent) fire(name string, own object) adapter.Reply {
	return a.Handle(a.t.Context(), a.host, a.native(name, own))
}

func (a *guardedAgent) judge(tool object) event.Verdict {
	call, _ := a.host.Normalize(a.native("PreToolUse", tool))
	return a.Decide(a.t.Context(), a.host, call)
}

// ask gives the guard's own verdict.
func (a *guardedAgent) ask(tool object) event.Verdict {
	ctx, cancel := context.WithTimeout(a.t.Context(), a.limit)
	defer cancel()
	call, _ := a.host.Normalize(a.native("PreToolUse", tool))
	return a.remote.Ask(ctx, call, &intel.Report{}, a.settings.Unavailable, false).Verdict
}

func (a *guardedAgent) deliverAll() {
	a.t.Helper()
	if err := a.remote.Deliver(a.t.Context()); err != nil {
		a.t.Fatal(err)
	}
}

func bashCall(id, command string) object {
	return object{"tool_name": "Bash", "tool_use_id": id, "tool_input": object{"command": command}}
}

func TestUnavailablePolicies(t *testing.T) {
	t.Parallel()
	policies := map[string]event.Decision{"block": event.Deny, "fallback": event.Deny, "warn": event.Warn, "allow": event.Allow}
	for _, fault := range guardtest.HTTPFaults() {
		for policy, want := range policies {
			t.Run(string(fault)+"/"+policy, func(t *testing.T) {
				gateway, server := guardtest.NewGateway(t, nil), guardtest.NewDashClaw(t, guardtest.Script{})
				gateway.Fail(fault)
				server.Fail(fault)
				for guard, environ := range map[string][]string{"ahp": {"BELAY_AHP_URL=" + gateway.URL}, "dashclaw": onDashClaw(server)} {
					want := want
					if guard == "dashclaw" && (fault == guardtest.Unauthorized || fault == guardtest.RateLimited) {
						want = event.Deny
					}
					a := newGuardedAgent(t, "claude-code", append(environ, "BELAY_UNAVAILABLE="+policy)...)
					if fault == guardtest.Silent || fault == guardtest.Slow {
						a.limit = 100 * time.Millisecond
					}
					if v := a.ask(bashCall("1", "ls")); v.Decision != want || v.Source != guard || strings.Contains(v.Reason, "\x1b") {
						t.Errorf("%s: %+v", guard, v)
					}
				}
			})
		}
	}
}

func TestCautionComesOnce(t *testing.T) {
	a := newGuardedAgent(t, "claude-code", "CS_FRAMEWORK=windmill")
	for _, want := range []event.Decision{event.Warn, event.Allow} {
		if v := a.judge(bashCall("1", "ls")); v.Decision != want {
			t.Errorf("%+v, want %s", v, want)
		}
	}
}

func TestRefusedConnection(t *testing.T) {
	a := newGuardedAgent(t, "kimi-cli", "CS_UDS_PATH="+filepath.Join(t.TempDir(), "gone"))
	write := object{"tool_name": "WriteFile", "tool_input": object{"path": "a.txt"}}
	if v := a.judge(write); v.Decision != event.Ask || v.Rule != "fallback-defer" {
		t.Errorf("a write: %+v", v)
	}
	if reply := a.fire("UserPromptSubmit", object{"prompt": "hello"}); reply != (adapter.Reply{}) {
		t.Errorf("a prompt: %+v", reply)
	}
}

func TestGatewayVerdicts(t *testing.T) {
	t.Parallel()
	gateway := guardtest.NewGateway(t, func(p object) object {
		decision := strings.TrimPrefix(p.Text("event.payload.command")+p.Text("event.payload.prompt"), "echo ")
		decision, command, _ := strings.Cut(decision, " ")
		return guardtest.Decided(p, decision, "modified_payload", object{"command": command})
	})
	for _, c := range []struct{ host, command, want string }{
		{"claude-code", "echo allow", "{  0}"},
		{"claude-code", "echo block", "by the stand-in"},
		{"claude-code", "echo defer", `"permissionDecision":"ask"`},
		{"claude-code", "echo modify pwd", `"updatedInput":{"command":"pwd"}`},
		{"codex", "echo modify pwd", `"updatedInput":{"command":"pwd"}`},
		{"claude-code", "echo modify cat .env", `"permissionDecision":"ask"`},
		{"claude-code", "echo modify rm -rf ~", "as the guard rewrote it"},
		{"kimi-cli", "echo modify pwd", "cannot put in its place"},
	} {
		a := newGuardedAgent(t, c.host, "CS_UDS_PATH="+gateway.Socket)
		if got := fmt.Sprint(a.fire("PreToolUse", bashCall("1", c.command))); !strings.Contains(got, c.want) {
			t.Errorf("%s on %s: %s", c.command, c.host, got)
		}
	}
	reply := newGuardedAgent(t, "kimi-cli", "CS_UDS_PATH="+gateway.Socket).fire("UserPromptSubmit", object{"prompt": "block"})
	if reply.Exit != 2 {
		t.Errorf("a blocked prompt: %+v", reply)
	}
}

func TestApprovalSettlesOnlyAnAsk(t *testing.T) {
	t.Parallel()
	for source, ask := range map[string]event.Decision{"operator": event.Allow, "policy": event.Ask} {
		gateway := guardtest.NewGateway(t, func(p object) object { return guardtest.Decided(p, "allow", "decision_source", source) })
		a := newGuardedAgent(t, "claude-code", "CS_UDS_PATH="+gateway.Socket)
		for command, want := range map[string]event.Decision{"cat .env": ask, "rm -rf ~": event.Deny} {
			if v := a.judge(bashCall("1", command)); v.Decision != want {
				t.Errorf("%s, allowed by the %s: %+v", command, source, v)
			}
		}
		if n := len(gateway.Requests()); n != 2 {
			t.Errorf("the gateway heard of %d calls", n)
		}
	}
}

func TestGatewayHearsOfAnOutageLater(t *testing.T) {
	t.Parallel()
	gateway := guardtest.NewGateway(t, nil)
	a := newGuardedAgent(t, "codex", "CS_UDS_PATH="+gateway.Socket, "BELAY_UNAVAILABLE=allow")
	gateway.Fail(guardtest.Reset)
	a.fire("SessionStart", object{})
	a.fire("PreToolUse", bashCall("1", "ls"))
	a.fire("PostToolUse", bashCall("1", "ls"))
	a.stop("Done.")
	gateway.Fail(guardtest.Healthy)
	a.deliverAll()
	a.deliverAll()
	var got []string
	for _, p := range gateway.Requests() {
		got = append(got, p.Text("event.event_type")+p.Text("event.framework_meta.decided_offline"))
	}
	if want := "[session pre_actionallow post_action post_response]"; fmt.Sprint(got) != want {
		t.Errorf("got %s", got)
	}
}

func TestSlowGatewayHearsOnce(t *testing.T) {
	t.Parallel()
	var gateway *guardtest.Gateway
	gateway = guardtest.NewGateway(t, func(object) object { gateway.Hold(); return nil })
	a := newGuardedAgent(t, "kimi-cli", "CS_UDS_PATH="+gateway.Socket, "A3S_GATEWAY_DEFAULT_DEADLINE_MS=2000")
	if reply := a.fire("UserPromptSubmit", object{"prompt": "hello"}); reply != (adapter.Reply{}) {
		t.Errorf("a prompt: %+v", reply)
	}
	a.fire("SessionEnd", object{})
	if a.deliverAll(); len(gateway.Requests()) != 2 {
		t.Errorf("two events came as %d requests", len(gateway.Requests()))
	}
}

func TestLongLivedEngineDeliversByItself(t *testing.T) {
	t.Parallel()
	gateway := guardtest.NewGateway(t, nil)
	a := newGuardedAgent(t, "claude-code", "CS_UDS_PATH="+gateway.Socket)
	a.remote.Wake = a.deliverSoon
	for range 50 {
		a.fire("PostToolUse", bashCall("1", "ls"))
	}
	a.Flush(t.Context())
	guardtest.Eventually(t, "50 events", func() bool { return len(gateway.Requests()) == 50 })
}

func TestDashClawHearsOfAnOutageLater(t *testing.T) {
	t.Parallel()
	server := guardtest.NewDashClaw(t, guardtest.Script{})
	a := newGuardedAgent(t, "claude-code", onDashClaw(server, "BELAY_UNAVAILABLE=allow")...)
	server.Fail(guardtest.Broken)
	failed := bashCall("1", "false")
	a.judge(failed)
	failed["error"] = "Exit code 1"
	a.fire("PostToolUseFailure", failed)
	server.Fail(guardtest.Healthy)
	a.deliverAll()
	if rows := server.Rows(); len(rows) != 1 || rows[0]["status"] != "failed" || rows[0]["declared_goal"] != "Bash: false" {
		t.Errorf("got %v", rows)
	}
	_ = filepath.WalkDir(a.home, func(path string, _ os.DirEntry, _ error) error {
		if data, _ := os.ReadFile(path); strings.Contains(string(data), guardtest.Key) {
			t.Errorf("the key is in %s", path)
		}
		return nil
	})
}

func TestSilenceIsRemembered(t *testing.T) {
	t.Parallel()
	server := guardtest.NewDashClaw(t, guardtest.Script{})
	a := newGuardedAgent(t, "claude-code", onDashClaw(server, "DASHCLAW_GUARD_TIMEOUT=0.1")...)
	server.Fail(guardtest.Silent)
	a.judge(bashCall("1", "ls"))
	// Without the memory, this call would outlast the test.
	a.settings.Remote.DashClaw.Timeout = time.Hour
	if v := a.judge(bashCall("2", "ls")); v.Rule != "guard-unavailable" {
		t.Errorf("while it lasts: %+v", v)
	}
	server.Fail(guardtest.Healthy)
	if v := a.judge(bashCall("3", "ls")); v.Decision != event.Allow {
		t.Errorf("afterwards: %+v", v)
	}
}

func TestGuardHearsOfARefusedCall(t *testing.T) {
	t.Parallel()
	server := guardtest.NewDashClaw(t, guardtest.Script{})
	a := newGuardedAgent(t, "claude-code", onDashClaw(server, "BELAY_BLOCKED_TOOLS=Bash")...)
	if v := a.judge(bashCall("1", "ls")); v.Decision != event.Deny || v.Rule != "blocked-tool" {
		t.Errorf("%+v", v)
	}
	a.deliverAll()
	if rows := server.Rows(); len(rows) != 1 || rows[0]["status"] != "cancelled" || rows[0]["execution_claimed_at"] != nil {
		t.Errorf("got %v", rows)
	}
}

func TestRoleIsEnforced(t *testing.T) {
	t.Parallel()
	role := object{"policy_type": "role_constraint", "active": 1, "rules": `{"blocked_tools":["mcp__*__pay"]}`}
	a := newGuardedAgent(t, "claude-code", onDashClaw(guardtest.NewDashClaw(t,
		guardtest.Script{Policies: object{"policies": []object{role}}}))...)
	if _, err := a.remote.FetchRole(t.Context(), "claude-code"); err != nil {
		t.Fatal(err)
	}
	for tool, want := range map[string]event.Decision{"mcp__shop__pay": event.Deny, "mcp__shop__list": event.Allow} {
		if v := a.judge(object{"tool_name": tool, "tool_input": object{}}); v.Decision != want {
			t.Errorf("%s: %+v", tool, v)
		}
	}
}

func TestUnwritableStateLetsNothingPass(t *testing.T) {
	t.Parallel()
	const nowhere = "XDG_STATE_HOME=" + os.DevNull
	gateway := guardtest.NewGateway(t, func(p object) object { return guardtest.Decided(p, "block") })
	server := guardtest.NewDashClaw(t, guardtest.Script{
		Guard:    func(_, reply object) { reply["decision"] = "block" },
		Policies: object{"policies": []object{{"policy_type": "role_constraint", "active": 1, "rules": `{"blocked_tools":["Grep"]}`}}},
	})
	onGateway := newGuardedAgent(t, "claude-code", "CS_UDS_PATH="+gateway.Socket, nowhere)
	onServer := newGuardedAgent(t, "claude-code", onDashClaw(server, nowhere)...)
	if v := onServer.judge(object{"tool_name": "Grep", "tool_input": object{"pattern": "x"}}); v.Rule != "blocked-tool" {
		t.Errorf("a tool that the role blocks: %+v", v)
	}
	for _, fault := range []guardtest.Fault{guardtest.Healthy, guardtest.Reset} {
		gateway.Fail(fault)
		server.Fail(fault)
		for _, a := range []*guardedAgent{onGateway, onServer} {
			if v := a.judge(bashCall("1", "ls")); v.Decision != event.Deny || v.Source != a.settings.Guard {
				t.Errorf("%s with the fault %q: %+v", a.settings.Guard, fault, v)
			}
		}
	}
}

func TestObservedBlockIsStamped(t *testing.T) {
	t.Parallel()
	server := guardtest.NewDashClaw(t, guardtest.Script{Guard: func(_, reply object) { reply["decision"] = "block" }})
	a := newGuardedAgent(t, "claude-code", onDashClaw(server, "DASHCLAW_HOOK_MODE=observe")...)
	if reply := a.fire("PreToolUse", bashCall("1", "ls")); reply != (adapter.Reply{}) {
		t.Errorf("%+v", reply)
	}
	a.fire("PostToolUse", bashCall("1", "ls"))
	a.deliverAll()
	if seen := server.Requests("PATCH"); len(seen) != 1 || fmt.Sprint(seen[0].Body) != "map[executed_despite:block]" {
		t.Errorf("got %v", seen)
	}
}

func TestOutcomesWithoutCallIDs(t *testing.T) {
	t.Parallel()
	server := guardtest.NewDashClaw(t, guardtest.Script{})
	a := newGuardedAgent(t, "gemini-cli", onDashClaw(server)...)
	for _, name := range []string{"BeforeTool", "AfterTool"} {
		for _, command := range []string{"true", "false", "true"} {
			output := map[string]string{"false": "Output: (empty)\nExit Code: 1"}[command]
			a.fire(name, object{"tool_name": "run_shell_command", "tool_input": object{"command": command},
				"tool_response": object{"llmContent": output}})
		}
	}
	a.deliverAll()
	if got := column(server, "status", "harness"); got != "completed gemini-cli|failed gemini-cli|completed gemini-cli|" {
		t.Error(got)
	}
}

func TestPermissionRequestMakesNoSecondAction(t *testing.T) {
	t.Parallel()
	server := guardtest.NewDashClaw(t, guardtest.Script{})
	a := newGuardedAgent(t, "codex", onDashClaw(server)...)
	a.fire("PreToolUse", bashCall("1", "ls"))
	a.fire("PermissionRequest", bashCall("", "ls"))
	a.fire("PermissionRequest", bashCall("", "pwd"))
	if got := column(server, "declared_goal"); got != "Bash: ls|Bash: pwd|" {
		t.Error(got)
	}
}

// column shows some keys of every action.
func column(server *guardtest.DashClaw, keys ...string) (text string) {
	for _, row := range server.Rows() {
		var values []string
		for _, key := range keys {
			values = append(values, fmt.Sprint(row[key]))
		}
		text += strings.Join(values, " ") + "|"
	}
	return text
}
