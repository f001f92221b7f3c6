package ahp

import (
	"cmp"
	"maps"
	"reflect"
	"slices"

	"github.com/belay-hooks/belay/internal/base/fields"
	"github.com/belay-hooks/belay/internal/base/wire"
)

// members is a JSON object on its way out. A request is not encoded from structs, because
// encoding/json takes a quarter of a millisecond to learn them, and a hook sends only one.
type members map[string]any

// set drops the members that have their zero value.
func (m members) set() members {
	maps.DeleteFunc(m, func(_ string, value any) bool { return reflect.ValueOf(value).IsZero() })
	return m
}

func (c Client) encode(r Request) []byte {
	return fields.JSON(members{"jsonrpc": "2.0", "id": 1, "method": "ahp/sync_decision", "params": members{
		"rpc_version":   "sync_decision.1.0",
		"request_id":    r.ID,
		"deadline_ms":   c.deadline().Milliseconds(),
		"decision_tier": cmp.Or(c.Tier, "L1"),
		"context":       c.context(r),
		"event":         r.Event.members(),
	}})
}

// context leaves out whatever would make the gateway refuse the request, which could pass for an outage.
func (c Client) context(r Request) members {
	m := members{"caller_adapter": cmp.Or(r.Adapter, "belay.v1"), "agent_trust_level": c.TrustLevel}.set()
	if len(r.Context) == 0 {
		return m
	}
	given, _ := wire.Decode(r.Context).(map[string]any)
	for key, value := range given {
		if fitsContext(key, value) {
			m[key] = value
		}
	}
	return m
}

func fitsContext(key string, value any) (fits bool) {
	switch key {
	case "workspace_id", "current_task", "memory_summary", "intent_summary", "planning_summary", "reasoning_summary":
		return isText(value)
	case "recent_facts", "context_hints", "cognition_hints":
		items, isList := value.([]any)
		return isList && !slices.ContainsFunc(items, func(item any) bool { return !isText(item) })
	case "session_risk_summary":
		_, fits = value.(map[string]any)
	}
	return fits
}

func isText(value any) bool {
	_, ok := value.(string)
	return ok
}

func (e CanonicalEvent) members() members {
	m := members{
		"schema_version": e.SchemaVersion, "event_id": e.EventID, "trace_id": e.TraceID,
		"event_type": string(e.EventType), "event_subtype": e.EventSubtype, "occurred_at": e.OccurredAt,
		"session_id": e.SessionID, "agent_id": e.AgentID, "source_framework": e.SourceFramework,
		"tool_name": e.ToolName, "risk_hints": e.RiskHints, "payload": e.Payload,
		"depth": e.Depth, "source_seq": e.SourceSeq, "run_id": e.RunID,
		"approval_id": e.ApprovalID, "parent_event_id": e.ParentEventID,
		"source_protocol_version": e.SourceProtocolVersion, "mapping_profile": e.MappingProfile,
	}
	if meta := e.FrameworkMeta; meta != nil {
		n := meta.Normalization
		normalization := members{
			"rule_id": n.RuleID, "confidence": n.Confidence, "raw_event_type": n.RawEventType, "raw_event_source": n.RawEventSource,
			"missing_fields": n.MissingFields, "fallback_rule": n.FallbackRule,
		}.set()
		normalization["inferred"] = n.Inferred
		m["framework_meta"] = members{
			"normalization": normalization, "native_tool_name": meta.NativeToolName, "agent_type": meta.AgentType,
			"cwd": meta.Cwd, "decided_offline": meta.DecidedOffline,
		}.set()
	}
	return m.set()
}
