package command

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/belay-hooks/belay/hook"
	"github.com/belay-hooks/belay/internal/dev/guardtest"
)

// TestBridgesObeyAGateway uses a stand-in that refuses the events that a real gateway would.
func TestBridgesObeyAGateway(t *testing.T) {
	for name, want := range map[string]struct{ subtype, answer string }{
		"a3s-code":  {"PreToolUse", `"modified_payload":{"command":"true"}`},
		"websocket": {"exec.approval.requested", `"decision":"deny"`},
		"webhook":   {"exec.approval.requested", `"decision":"block"`},
	} {
		t.Run(name, func(t *testing.T) {
			gateway := guardtest.NewGateway(t, func(params guardtest.Object) guardtest.Object {
				return guardtest.Decided(params, "modify", "modified_payload", guardtest.Object{"command": "true"})
			})
			envFile := filepath.Join(scratchHome(t), "env")
			if err := os.WriteFile(envFile, []byte("CS_UDS_PATH="+gateway.Socket), 0o600); err != nil {
				t.Fatal(err)
			}
			engine, err := hook.New(hook.Options{EnvFile: envFile})
			if err != nil {
				t.Fatal(err)
			}
			answer := bridges[name](t.Context(), t, engine)(1)
			requests := gateway.Requests()
			if !strings.Contains(answer, want.answer) || len(requests) != 1 || requests[0].Text("event.event_subtype") != want.subtype {
				t.Errorf("answered %s after %v", answer, requests)
			}
		})
	}
}

func TestTheLastEventReachesTheGatewayBeforeExit(t *testing.T) {
	gateway, input := guardtest.NewGateway(t, nil), filepath.Join(scratchHome(t), "input")
	t.Setenv("CS_UDS_PATH", gateway.Socket)
	if err := os.WriteFile(input, []byte(`{"method": "ahp/event", "params": {"event_type": "session_end"}}`), 0o600); err != nil {
		t.Fatal(err)
	}
	stdin, err := os.Open(input)
	if err != nil {
		t.Fatal(err)
	}
	defer stdin.Close()
	defer func(old *os.File, wait time.Duration) { os.Stdin, flushWait = old, wait }(os.Stdin, flushWait)
	os.Stdin, flushWait = stdin, time.Minute
	err = run(t.Context(), []string{"a3s-code"})
	if requests := gateway.Requests(); err != nil || len(requests) != 1 || requests[0].Text("event.event_subtype") != "session:end" {
		t.Errorf("%v after %v", err, requests)
	}
}

// scratchHome also hides the settings of whoever runs the tests, and so their own guard.
func scratchHome(t testing.TB) string {
	for _, pair := range os.Environ() {
		name, _, _ := strings.Cut(pair, "=")
		switch family, _, _ := strings.Cut(name, "_"); family {
		case "BELAY", "CS", "CLAWSENTRY", "DASHCLAW", "XDG":
			t.Setenv(name, "")
		}
	}
	home := t.TempDir()
	t.Setenv("HOME", home)
	return home
}
