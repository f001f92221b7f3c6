package setup

import (
	"cmp"
	"reflect"
	"slices"
	"testing"

	"github.com/belay-hooks/belay/adapter"
	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/host"
)

func TestEveryHostHasItsThreeParts(t *testing.T) {
	for _, facts := range host.All() {
		if a, err := adapter.Open(facts.Name); err != nil || a.Framework() != facts.Adapter() {
			t.Errorf("%s has no adapter: %v", facts.Name, err)
		}
		if h := Named(facts.Name); h == nil || h.Facts != facts {
			t.Errorf("%s has no setup", facts.Name)
		}
	}
	for _, h := range All() {
		if !slices.Contains(host.All(), h.Facts) {
			t.Errorf("the facts of %s are not listed", h.Name)
		}
	}
	if !slices.Equal(adapter.Names(), host.Adapters()) {
		t.Errorf("the adapters are %v, and the facts name %v", adapter.Names(), host.Adapters())
	}
}

func TestNoPartOfAHostIsLeftOut(t *testing.T) {
	for _, h := range All() {
		for name, part := range map[string]any{
			"title": h.Title, "programs": h.Programs, "folder": h.Dir, "settings files": h.UserFiles, "login files": h.Logins,
			"format": h.Format != nil, "unit of time": h.Unit, "tools": h.Conduct.Tools, "matcher": h.Conduct.Matches,
			"write call": h.Conduct.Write, "shell call": h.Conduct.Shell, "payload": h.Conduct.Payload, "reading of answers": h.Conduct.Refuses,
		} {
			if part == nil || reflect.ValueOf(part).IsZero() {
				t.Errorf("%s has no %s", h.Name, name)
			}
		}
		for _, program := range []string{Pretool, Posttool, Probe} {
			if !slices.ContainsFunc(h.Wiring, func(w Wire) bool { return w.Program == program }) {
				t.Errorf("%s does not wire %s", h.Name, program)
			}
		}
	}
}

func TestEachHostsSetupAndAdapterAgree(t *testing.T) {
	for _, h := range All() {
		a, err := adapter.Open(h.Name)
		if err != nil {
			t.Fatal(err)
		}
		call, known := a.Normalize(h.Conduct.Payload(Trial{ToolCall: h.Conduct.Shell("ls"), Event: h.PreTool(), Session: "s", ID: "1", Cwd: "/p"}))
		if !known || call.Fault != "" || call.Tool.Command != "ls" || call.Session != "s" {
			t.Errorf("%s: the probe's call reads as %+v", h.Name, call)
		}
		after, _ := a.Normalize(h.Conduct.Payload(Trial{ToolCall: h.Conduct.Shell("ls"), Event: h.PostTool(), Output: "out"}))
		if after.Fault != "" || after.Tool.Command != "ls" || after.Result == nil || after.Result.Output != "out" {
			t.Errorf("%s: the probe's result reads as %+v", h.Name, after)
		}
		for decision, want := range map[event.Decision]bool{event.Allow: false, event.Warn: false, event.Ask: true, event.Deny: true} {
			reply := a.Reply(call, event.Verdict{Decision: decision, Reason: "why"})
			stdout := cmp.Or(reply.Stdout, a.(interface{ Silence() string }).Silence())
			if got := h.Conduct.Refuses(Answer{Stdout: stdout, Stderr: reply.Stderr, Exit: &reply.Exit}, true); got != want {
				t.Errorf("%s: after %v, refused is %t", h.Name, decision, got)
			}
		}
	}
}
