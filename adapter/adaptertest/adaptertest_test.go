package adaptertest_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/belay-hooks/belay/adapter"
	"github.com/belay-hooks/belay/adapter/adaptertest"
	"github.com/belay-hooks/belay/event"
)

// flawed is a sound adapter with one operation replaced.
type flawed struct {
	adapter.Adapter
	normalize func(event.Call, bool) (event.Call, bool)
	reply     func(event.Verdict) adapter.Reply
}

func (f flawed) Normalize(native []byte) (event.Call, bool) {
	if f.normalize != nil {
		return f.normalize(f.Adapter.Normalize(native))
	}
	return f.Adapter.Normalize(native)
}

func (f flawed) Reply(call event.Call, v event.Verdict) adapter.Reply {
	if f.reply != nil {
		return f.reply(v)
	}
	return f.Adapter.Reply(call, v)
}

func TestCheckFindsEachFlaw(t *testing.T) {
	sound, err := adapter.Open("claude-code")
	if err != nil {
		t.Fatal(err)
	}
	shell := func(command string) []byte {
		quoted, _ := json.Marshal(command)
		return []byte(`{"tool_name": "Bash", "tool_input": {"command": ` + string(quoted) + `}}`)
	}
	for want, a := range map[string]flawed{
		"would be let through": {normalize: func(c event.Call, known bool) (event.Call, bool) { return c, known && c.Fault == "" }},
		"false for an unknown": {normalize: func(c event.Call, _ bool) (event.Call, bool) { return c, true }},
		"panics":               {normalize: func(event.Call, bool) (event.Call, bool) { panic("oops") }},
		"came out as": {normalize: func(c event.Call, known bool) (event.Call, bool) {
			c.Tool.Command, _, _ = strings.Cut(c.Tool.Command, "\n")
			return c, known
		}},
		"ask on a shell call has the exit code": {reply: func(v event.Verdict) adapter.Reply {
			return adapter.Reply{Exit: int(v.Decision / event.Deny)}
		}},
		"spoil the JSON":     {reply: func(v event.Verdict) adapter.Reply { return adapter.Reply{Stdout: `"` + v.Reason + `"`} }},
		"control characters": {reply: func(v event.Verdict) adapter.Reply { return adapter.Reply{Stdout: v.Reason} }},
	} {
		a.Adapter = sound
		if err := adaptertest.Check(a, shell, []byte(`{"hook_event_name": "New"}`)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}
