package permit

import (
	"encoding/json"
	"os"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/belay-hooks/belay/event"
)

func granted(t *testing.T) Desk {
	t.Helper()
	desk := Open(t.TempDir())
	code, err := desk.File(Request{Fingerprint: "call"})
	if err != nil {
		t.Fatal(err)
	}
	if _, ok := desk.Redeem("call"); ok {
		t.Fatal("a request passed before it was granted")
	}
	request, err := desk.Find(" `" + code + "`.")
	if err == nil {
		err = desk.Grant(request)
	}
	if err != nil || desk.Grant(request) == nil {
		t.Fatalf("the code did not grant exactly once: %v", err)
	}
	return desk
}

func TestOneOfManyHooksPasses(t *testing.T) {
	desk := granted(t)
	var passed atomic.Int32
	var hooks sync.WaitGroup
	for range 64 {
		hooks.Go(func() {
			if _, ok := desk.Redeem("call"); ok {
				passed.Add(1)
			}
		})
	}
	if hooks.Wait(); passed.Load() != 1 {
		t.Errorf("%d hooks passed", passed.Load())
	}
}

func TestGrantExpires(t *testing.T) {
	for age, want := range map[time.Duration]bool{14 * time.Minute: true, 16 * time.Minute: false, -time.Hour: false} {
		desk := granted(t)
		data, _ := json.Marshal(Request{Version: formatVersion, Fingerprint: "call", Time: time.Now().Add(-age)})
		if err := os.WriteFile(desk.path("call", "granted"), data, 0o600); err != nil {
			t.Fatal(err)
		}
		if _, got := desk.Redeem("call"); got != want {
			t.Errorf("at the age of %v: passed = %v", age, got)
		}
	}
}

func TestFingerprint(t *testing.T) {
	base := event.Call{Workspace: "/p", Cwd: "/p", Tool: event.Tool{Kind: event.MCP, Name: "x", Input: []byte(`{"id":1}`)}}
	holds := []event.Verdict{{Rule: "r", Subject: "s"}}
	for name, change := range map[string]func(*event.Call){
		"project":   func(c *event.Call) { c.Workspace = "/q" },
		"folder":    func(c *event.Call) { c.Cwd = "/p/sub" },
		"arguments": func(c *event.Call) { c.Tool.Input = []byte(`{"id":2}`) },
		"content":   func(c *event.Call) { c.Tool.Content = "x" },
	} {
		other := base
		if change(&other); Fingerprint(other, holds) == Fingerprint(base, holds) {
			t.Errorf("another %s has the same fingerprint", name)
		}
	}
	if Fingerprint(base, append(holds, event.Verdict{Rule: "new"})) == Fingerprint(base, holds) {
		t.Error("a script that has since gained a harmful line has the same fingerprint")
	}
}
