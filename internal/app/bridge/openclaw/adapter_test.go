package openclaw

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/belay-hooks/belay/adapter/adaptertest"
	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/guardclient/ahp"
)

func approval(id, command string) string {
	quoted, _ := json.Marshal(command)
	return fmt.Sprintf(`{"id": %q, "request": {"command": %s, "cwd": "/home/dev", "agentId": null, "sessionKey": "s"},
		"createdAtMs": 1000, "expiresAtMs": 121000}`, id, quoted)
}

func requested(id, command string) string {
	return `{"type": "event", "event": "exec.approval.requested", "payload": ` + approval(id, command) + `}`
}

func TestConformance(t *testing.T) {
	native := func(command string) []byte { return []byte(requested("a", command)) }
	if err := adaptertest.Check(Adapter{}, native, []byte(`{"type": "event", "event": "tick"}`)); err != nil {
		t.Error(err)
	}
}

func TestApprovalIsAShellCallOutsideTheModelsChoiceOfWorkspace(t *testing.T) {
	a := Adapter{Workspace: "/srv/agent", Release: "2026.9.6+a b", Protocol: 4}
	call, _ := a.Normalize([]byte(requested("a1", `echo "\u{1F600}"\u{A}rm -r x`)))
	if call.Tool.Command != "echo \"\\u{1F600}\"\nrm -r x" || call.Cwd != "/home/dev" || call.Workspace != "/srv/agent" || !call.CanAsk {
		t.Errorf("%+v", call)
	}
	e := ahp.NewEvent(call, nil, time.Now())
	got := fmt.Sprint(e.ToolName, " ", e.SessionID, " ", e.ApprovalID, " ", e.SourceProtocolVersion, " ", e.MappingProfile)
	if want := "bash s a1 4.0 openclaw@2026.9.6_a_b/protocol.v4.0/profile.v1"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAuditEvents(t *testing.T) {
	for body, want := range map[string]event.Type{
		`{"type": "exec.approval.resolved", "payload": {"id": "a", "decision": "deny"}}`: event.PostAction,
		`{"type": "message:received", "payload": {"content": "hi"}}`:                     event.PrePrompt,
		`{"type": "event", "event": "chat", "payload": {"state": "final", "seq": 0}}`:    event.PostResponse,
		`{"type": "chat", "payload": {"state": "aborted"}}`:                              event.Error,
		`{"type": "gateway:startup"}`:                                                    event.Session,
	} {
		if call, _ := (Adapter{}).Normalize([]byte(body)); call.Type != want || call.Fault != "" || (Adapter{}).Blocking(call.Native) {
			t.Errorf("%s: %+v", body, call)
		}
	}
}

func TestDeviceKeyIsKept(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "key.json")
	first, err := LoadDevice(path)
	if err != nil {
		t.Fatal(err)
	}
	again, _ := LoadDevice(path)
	if info, _ := os.Stat(path); first.ID() != again.ID() || info.Mode().Perm() != 0o600 && runtime.GOOS != "windows" {
		t.Errorf("ids %s and %s, mode %v", first.ID(), again.ID(), info.Mode())
	}
	if err := os.WriteFile(path, []byte("{}"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := LoadDevice(path); err == nil {
		t.Error("a damaged key was replaced in silence")
	}
}

func FuzzNormalize(f *testing.F) {
	f.Add([]byte(requested("a", `a\u{A}b`)))
	f.Fuzz(func(t *testing.T, native []byte) {
		call, _ := Adapter{}.Normalize(native)
		if _, err := json.Marshal(call); err != nil {
			t.Fatal(err)
		}
	})
}
