package ahp

import (
	"strings"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/base/words"
)

// The frameworks that the gateway has rules for.
const (
	claudeCode = "claude-code"
	codex      = "codex"
	gemini     = "gemini-cli"
	kimi       = "kimi-cli"
	a3sCode    = "a3s-code"
	openClaw   = "openclaw"
)

// eventType makes the end of a turn a session event where it carries no reply.
func eventType(call event.Call) event.Type {
	if call.Type == event.PostResponse && call.Text == "" && call.Native == "Stop" {
		return event.Session
	}
	return call.Type
}

// subtype is the name under which the gateway's own adapter would file a native event.
func subtype(framework, native string, kind event.Type) string {
	switch framework {
	case a3sCode:
		return a3sSubtype(native)
	case claudeCode, codex, gemini, kimi:
		if kind == event.Session || kind == event.Error {
			return "session:" + strings.TrimPrefix(words.SnakeCase(native), "session_")
		}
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
	switch call.Host {
	case a3sCode, claudeCode:
		if call.Type == event.PostResponse && a3sSubtype(call.Native) == "PostToolUse" {
			return "a3s-post-response-reclassify"
		}
		return "a3s-hook-direct-map"
	case codex, gemini, kimi:
		return strings.TrimSuffix(call.Host, "-cli") + "-native-hook-direct-map"
	case openClaw:
		return "oc-" + strings.NewReplacer(".", "-", ":", "-").Replace(call.Native)
	}
	return call.Host + "-direct-map"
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
