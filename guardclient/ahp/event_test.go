package ahp

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/intel"
	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/internal/base/fields"
	"github.com/belay-hooks/belay/internal/base/wire"
	"github.com/belay-hooks/belay/internal/dev/guardtest"
)

func shell(command string) event.Call {
	return use(event.Tool{Kind: event.Shell, Name: "Bash", Command: command})
}

func use(tool event.Tool) event.Call {
	return event.Call{Host: "claude-code", Type: event.PreAction, Native: "PreToolUse", Session: "s", Cwd: "/w/prod",
		Workspace: "/w", Tool: tool}
}

func TestNewEvent(t *testing.T) {
	result := shell("ls")
	result.Type, result.Result = event.PostAction, &event.Result{Output: "a.txt"}
	approval := shell("ls")
	approval.Host, approval.Native, approval.Meta = openClaw, "exec.approval.requested",
		map[string]string{"approval_id": "ap-1", "source_protocol_version": "4"}
	report := &intel.Report{Effects: []effect.Effect{{Kind: effect.Write, Path: "/w/a"}, {Kind: effect.Delete, Path: "/etc/hosts"}}}

	for _, c := range []struct {
		call event.Call
		want string // paths and their values
	}{
		{
			shell("rm -r x"),
			"tool_name=bash payload.cwd=<nil> agent_id=unknown_agent:claude-code framework_meta.normalization.fallback_rule=sentinel_value",
		},
		{
			use(event.Tool{Kind: event.PowerShell, Name: "PowerShell", Command: "ls"}),
			"tool_name=bash payload.command=ls framework_meta.native_tool_name=PowerShell",
		},
		{
			use(event.Tool{Kind: event.Read, Paths: []string{"../../tmp/x"}}),
			"tool_name=read_file payload.file_path=/tmp/x payload._clawsentry_meta.content_origin=external",
		},
		{
			use(event.Tool{Kind: event.Edit, Paths: []string{"a"}, Edits: []event.Replacement{{New: "b"}}}),
			"tool_name=edit_file payload.content=b",
		},
		{use(event.Tool{Kind: event.Patch, Content: "patch"}), "tool_name=edit_file payload.file_path=/etc/hosts"},
		{
			use(event.Tool{Kind: event.Fetch, URLs: []string{"https://a.example"}}),
			"tool_name=web_fetch payload._clawsentry_meta.content_origin=external",
		},
		{
			use(event.Tool{Kind: event.MCP, Name: "mcp__a__b",
				Input: json.RawMessage(`{"command":"x","n":1,"_clawsentry_meta":{"project_preset":"low"}}`)}),
			"tool_name=mcp__a__b payload.command=x payload.arguments.n=1 " +
				"payload.arguments._clawsentry_meta=<nil> payload._clawsentry_meta.project_preset=<nil>",
		},
		{result, "event_type=post_action payload.output=a.txt"},
		{
			event.Call{Host: "kimi-cli", Type: event.PrePrompt, Native: "UserPromptSubmit", Text: "hi"},
			"payload.prompt=hi session_id=unknown_session:kimi-cli tool_name=<nil>",
		},
		{event.Call{Host: "kimi-cli", Type: event.Error, Native: "StopFailure"}, "event_type=error event_subtype=session:stop_failure"},
		{
			event.Call{Host: "codex", Type: event.Session, Native: "SessionStart"},
			"event_subtype=session:start framework_meta.normalization.rule_id=codex-native-hook-direct-map",
		},
		{event.Call{Host: "gemini-cli", Type: event.Session, Native: "PreCompress"}, "event_subtype=session:pre_compress"},
		{
			event.Call{Host: "claude-code", Type: event.PostResponse, Native: "Stop", Text: "done", Depth: 2, Agent: "a"},
			"event_type=post_response payload.response_text=done depth=2 agent_id=a",
		},
		{event.Call{Host: a3sCode, Type: event.Session, Native: "RateLimit"}, "event_subtype=compat:rate_limit"},
		{
			event.Call{Host: a3sCode, Type: event.PostResponse, Native: "post_action"},
			"event_subtype=PostToolUse framework_meta.normalization.rule_id=a3s-post-response-reclassify",
		},
		{approval, "event_id=13a77e1844c8c70f3271e0dd trace_id=ap-1 mapping_profile=openclaw@belay/protocol.v4/profile.v1"},
		{event.Call{Type: event.Session}, "source_framework=unknown"},
	} {
		var sent guardtest.Object
		if err := json.Unmarshal(Client{}.encode(Request{ID: "r", Event: NewEvent(c.call, report, time.Now())}), &sent); err != nil {
			t.Fatal(err)
		}
		if err := guardtest.CheckParams(sent["params"].(map[string]any)); err != nil {
			t.Errorf("%s: %v", c.want, err)
		}
		for pair := range strings.FieldsSeq(c.want) {
			path, want, _ := strings.Cut(pair, "=")
			if got := fmt.Sprint(sent.Get("params.event." + path)); got != want {
				t.Errorf("%s: got %s", pair, got)
			}
		}
	}
}

// An event is sent from its members, and stored and shown from its tags.
func TestMembersMatchTheTags(t *testing.T) {
	var fill func(reflect.Value)
	fill = func(v reflect.Value) {
		switch v.Kind() {
		case reflect.Pointer:
			v.Set(reflect.New(v.Type().Elem()))
			fill(v.Elem())
		case reflect.Struct:
			for field, value := range v.Fields() {
				if fill(value); value.Kind() == reflect.String {
					value.SetString(field.Name)
				}
			}
		case reflect.Int:
			v.SetInt(1)
		}
	}
	e := NewEvent(shell("ls"), nil, time.Now())
	fill(reflect.ValueOf(&e).Elem())
	e.FrameworkMeta.Normalization.MissingFields = []string{}
	if sent, stored := fields.JSON(e.members()), fields.JSON(e); !reflect.DeepEqual(wire.Decode(sent), wire.Decode(stored)) {
		t.Errorf("sent %s\nstored %s", sent, stored)
	}
}

func TestFallback(t *testing.T) {
	for want, events := range map[string][]CanonicalEvent{
		"block": {
			NewEvent(shell("ls"), nil, time.Now()),
			{EventType: event.PreAction, ToolName: "Kill"},
			{EventType: event.PreAction, ToolName: "x", RiskHints: RiskHints("x", "sudo ls")},
		},
		"defer": {{EventType: event.PreAction, ToolName: "read_file"}, {EventType: event.PreAction}},
		"allow": {{EventType: event.PrePrompt}, {EventType: event.PostAction, ToolName: "bash"}},
	} {
		for _, e := range events {
			if got := Fallback(e).Decision; got != want {
				t.Errorf("%s of %q: %s, want %s", e.EventType, e.ToolName, got, want)
			}
		}
	}
}
