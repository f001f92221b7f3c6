package ahp

import (
	"cmp"
	"strings"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/base/words"
	"github.com/belay-hooks/belay/internal/host"
)

// The frameworks that run no hook programs, and that the gateway has rules for.
const (
	a3sCode  = "a3s-code"
	openClaw = "openclaw"
)

const a3sRule = "a3s-hook-direct-map"

// eventType makes the end of a turn a session event where it carries no reply.
func eventType(call event.Call) event.Type {
	if call.Type == event.PostResponse && call.Text == "" && call.Native == "Stop" {
		return event.Session
	}
	return call.Type
}

// subtype is the name under which the gateway's own adapter would file a native event.
func subtype(framework, native string, kind event.Type) string {
	switch {
	case framework == a3sCode:
		return a3sSubtype(native)
	case host.Of(framework).Guards.GatewayRule != "" && (kind == event.Session || kind == event.Error):
		return "session:" + strings.TrimPrefix(words.SnakeCase(native), "session_")
	}
	return native
}

func a3sSubtype(native string) string {
	switch name := words.SnakeCase(native); name {
	case "pre_action", "pre_tool_use":
		return "PreToolUse"
	case "post_action", "post_tool_use":
		return "PostToolUse"
	case "pre_prompt":
		return "PrePrompt"
	case "generate_start":
		return "GenerateStart"
	case "post_response":
		return "PostResponse"
	case "error", "on_error":
		return "OnError"
	case "session_start", "session_end":
		return strings.Replace(name, "_", ":", 1)
	case "idle", "heartbeat", "success", "rate_limit", "confirmation", "context_perception",
		"memory_recall", "planning", "reasoning", "intent_detection":
		return "compat:" + name
	}
	return native
}

func ruleID(call event.Call) string {
	rule := host.Of(call.Host).Guards.GatewayRule
	switch {
	case call.Host == a3sCode, rule == a3sRule:
		if call.Type == event.PostResponse && a3sSubtype(call.Native) == "PostToolUse" {
			return "a3s-post-response-reclassify"
		}
		return a3sRule
	case call.Host == openClaw:
		return "oc-" + strings.NewReplacer(".", "-", ":", "-").Replace(call.Native)
	}
	return cmp.Or(rule, call.Host+"-direct-map")
}

// openClawProfile names the mapping, which must hold a protocol version made of numbers.
func openClawProfile(protocol string) string {
	for part := range strings.SplitSeq(protocol, ".") {
		if part == "" || strings.Trim(part, "0123456789") != "" {
			protocol = "1.0"
		}
	}
	return "openclaw@belay/protocol.v" + protocol + "/profile.v1"
}
