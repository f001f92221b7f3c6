package hook

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/dev/guardtest"
	"github.com/belay-hooks/belay/internal/guard/judge"
)

// inOutage runs commands while the server is away.
func (a *guardedAgent) inOutage(server *guardtest.DashClaw, commands ...string) {
	server.Fail(guardtest.Broken)
	defer server.Fail(guardtest.Healthy)
	for _, command := range commands {
		a.judge(bashCall(command, command))
		a.fire("PostToolUse", bashCall(command, command))
	}
}

// spooled lists the messages that wait for the guard.
func (a *guardedAgent) spooled() []string {
	paths, _ := filepath.Glob(filepath.Join(a.settings.StateDir, "guards", "*", "spool", "*.v1*"))
	return paths
}

func TestNoEntryBlocksThoseBehindIt(t *testing.T) {
	t.Parallel()
	bad := func(body object) bool { return strings.HasPrefix(body.Text("declared_goal"), "Bash: echo") }
	answering := func(status int) guardtest.Script {
		return guardtest.Script{Intercept: func(r guardtest.Request) int { return map[bool]int{true: status}[bad(r.Body)] }}
	}
	for name, c := range map[string]struct {
		script  guardtest.Script
		waiting int
	}{
		"no signature":  {guardtest.Script{Unsigned: bad}, 0},
		"invalid":       {answering(http.StatusBadRequest), 0},
		"another 401":   {answering(http.StatusUnauthorized), 4},
		"a crash":       {answering(http.StatusInternalServerError), 4},
		"a redirection": {answering(http.StatusFound), 4},
	} {
		server := guardtest.NewDashClaw(t, c.script)
		a := newGuardedAgent(t, "claude-code", onDashClaw(server, "BELAY_UNAVAILABLE=allow")...)
		a.inOutage(server, "echo 1", "echo 2", "ls")
		a.deliverAll()
		left := a.spooled()
		if got := column(server, "declared_goal", "status"); got != "Bash: ls completed|" || len(left) != c.waiting {
			t.Errorf("%s: the server has %q, and %d wait", name, got, len(left))
		}
	}
}

func TestAWrongKeyLosesNothing(t *testing.T) {
	t.Parallel()
	server := guardtest.NewDashClaw(t, guardtest.Script{})
	a := newGuardedAgent(t, "claude-code", onDashClaw(server, "BELAY_UNAVAILABLE=allow")...)
	a.inOutage(server, "ls", "pwd")
	a.settings.Remote.DashClaw.Key = "revoked"
	if a.remote.Deliver(t.Context()) == nil {
		t.Error("no error")
	}
	a.settings.Remote.DashClaw.Key = guardtest.Key
	if a.deliverAll(); column(server, "status") != "completed|completed|" {
		t.Error(column(server, "status"))
	}
}

func TestSettledCallsAskNoOperator(t *testing.T) {
	t.Parallel()
	server := guardtest.NewDashClaw(t, guardtest.Script{Guard: func(_, reply object) { reply["decision"] = "require_approval" }})
	a := newGuardedAgent(t, "claude-code", onDashClaw(server, "BELAY_UNAVAILABLE=allow", "DASHCLAW_TRACK_TEXT_TURNS=1")...)
	a.inOutage(server, "ls", "rm -rf ~")
	a.stop("")
	a.transcribe(a.transcript(), userSays("hello"), modelSays("m", "m1"))
	a.stop("")
	if v := a.judge(bashCall("1", "rm -rf ~")); v.Decision != event.Deny || v.Source != judge.Local {
		t.Errorf("a local denial: %+v", v)
	}
	if v := a.judgeIn("liveness-probe-1", bashCall("1", "ls")); v.Decision != event.Deny || v.Source != "dashclaw" {
		t.Errorf("the probe: %+v", v)
	}
	a.deliverAll()
	left := a.spooled()
	if heard := server.Requests("POST /api/guard"); len(server.Rows()) > 0 || len(heard) != 5 || len(left) > 0 {
		t.Errorf("the server heard of %d calls, has the actions %q, and %d wait", len(heard), column(server, "status"), len(left))
	}
}

func TestStopTellsRecordedFromWaiting(t *testing.T) {
	t.Parallel()
	server := guardtest.NewDashClaw(t, guardtest.Script{})
	a := newGuardedAgent(t, "claude-code", onDashClaw(server, "BELAY_UNAVAILABLE=allow")...)
	a.judge(bashCall("1", "ls"))
	a.inOutage(server, "pwd", "date")
	if note := a.stop("").Stderr; !strings.Contains(note, "this session: 1,") || !strings.Contains(note, "not yet delivered: 2") {
		t.Error(note)
	}
	a.deliverAll()
	a.judge(bashCall("2", "ls"))
	if note := a.stop("").Stderr; !strings.Contains(note, "this session: 4,") || strings.Contains(note, "not yet") {
		t.Error(note)
	}
}
