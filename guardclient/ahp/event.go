// Package ahp is a client of the ClawSentry Gateway. [NewEvent] turns a call into the gateway's
// canonical event, and a [Client] obtains the decision on it, over a Unix socket or HTTP.
package ahp

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strconv"
	"time"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/intel"
	"github.com/belay-hooks/belay/internal/base/fields"
)

// CanonicalEvent is an agent's event as the gateway takes it. The gateway refuses null and empty
// values, so whatever is unset is left out.
type CanonicalEvent struct {
	SchemaVersion   string          `json:"schema_version,omitempty"`
	EventID         string          `json:"event_id"`
	TraceID         string          `json:"trace_id"`
	EventType       event.Type      `json:"event_type"`
	EventSubtype    string          `json:"event_subtype,omitempty"`
	SessionID       string          `json:"session_id"`
	AgentID         string          `json:"agent_id"`
	SourceFramework string          `json:"source_framework"`
	OccurredAt      string          `json:"occurred_at"`
	ToolName        string          `json:"tool_name,omitempty"`
	RiskHints       []string        `json:"risk_hints,omitzero"`
	Payload         json.RawMessage `json:"payload,omitempty"`
	FrameworkMeta   *FrameworkMeta  `json:"framework_meta,omitempty"`

	Depth         int    `json:"depth,omitempty"`
	SourceSeq     *int   `json:"source_seq,omitempty"`
	RunID         string `json:"run_id,omitempty"`
	ApprovalID    string `json:"approval_id,omitempty"`
	ParentEventID string `json:"parent_event_id,omitempty"`

	SourceProtocolVersion string `json:"source_protocol_version,omitempty"`
	MappingProfile        string `json:"mapping_profile,omitempty"`
}

// FrameworkMeta is what the gateway stores with an event and does not judge.
type FrameworkMeta struct {
	Normalization  Normalization `json:"normalization"`
	NativeToolName string        `json:"native_tool_name,omitempty"`
	AgentType      string        `json:"agent_type,omitempty"`
	Cwd            string        `json:"cwd,omitempty"`
	// DecidedOffline is the verdict that the call got while the gateway was away.
	DecidedOffline string `json:"decided_offline,omitempty"`
}

// Normalization tells how a native event became a canonical one.
type Normalization struct {
	RuleID         string   `json:"rule_id"`
	Inferred       bool     `json:"inferred"`
	Confidence     string   `json:"confidence"`
	RawEventType   string   `json:"raw_event_type"`
	RawEventSource string   `json:"raw_event_source"`
	MissingFields  []string `json:"missing_fields"`
	FallbackRule   string   `json:"fallback_rule,omitempty"`
}

// UnknownSession is the session id of a framework's event that names none.
func UnknownSession(framework string) string { return "unknown_session:" + framework }

// UnknownAgent is the agent id of a framework's event that names none.
func UnknownAgent(framework string) string { return "unknown_agent:" + framework }

// NewEvent describes a call that happened at the given time, with its secrets masked. The report
// may be nil; it supplies the paths that a patch changes.
//
// These keys of the call's Meta are read: approval_id, run_id, source_seq, parent_event_id,
// trace_id, event_subtype, source_protocol_version and mapping_profile. The keys input_tokens,
// output_tokens, calls_expected and calls_recorded become the usage of a turn's last event.
func NewEvent(call event.Call, report *intel.Report, at time.Time) CanonicalEvent {
	call.Host = cmp.Or(call.Host, "unknown")
	call.Native = cmp.Or(call.Native, string(call.Type))
	p := newPayload(call, report)
	e := CanonicalEvent{
		SchemaVersion:   "ahp.1.0",
		TraceID:         traceID(call),
		EventType:       eventType(call),
		SessionID:       cmp.Or(call.Session, UnknownSession(call.Host)),
		AgentID:         cmp.Or(call.Agent, UnknownAgent(call.Host)),
		SourceFramework: call.Host,
		OccurredAt:      at.UTC().Format("2006-01-02T15:04:05.000000-07:00"),
		ToolName:        p.Tool,
		RiskHints:       RiskHints(p.Tool, p.Command),
		Payload:         fields.JSON(p.members()),
		FrameworkMeta: &FrameworkMeta{
			Normalization:  normalization(call),
			NativeToolName: call.Tool.Name,
			AgentType:      call.AgentType,
			Cwd:            call.Cwd,
		},
		Depth:                 max(call.Depth, 0),
		RunID:                 call.Meta["run_id"],
		ApprovalID:            call.Meta["approval_id"],
		ParentEventID:         call.Meta["parent_event_id"],
		SourceProtocolVersion: call.Meta["source_protocol_version"],
		MappingProfile:        call.Meta["mapping_profile"],
	}
	e.EventSubtype = cmp.Or(call.Meta["event_subtype"], subtype(call.Host, call.Native, e.EventType))
	if seq, err := strconv.Atoi(call.Meta["source_seq"]); err == nil && seq >= 0 {
		e.SourceSeq = &seq
	}
	if call.Host == openClaw {
		e.SourceProtocolVersion = cmp.Or(e.SourceProtocolVersion, "1.0")
		e.MappingProfile = cmp.Or(e.MappingProfile, openClawProfile(e.SourceProtocolVersion))
	}
	e.EventID = EventID(e)
	return e
}

func traceID(call event.Call) string {
	id := cmp.Or(call.ID, call.Turn)
	if call.Host == openClaw {
		id = cmp.Or(call.Meta["run_id"], call.Meta["approval_id"], id)
	}
	id = cmp.Or(call.Meta["trace_id"], id)
	if id == "" {
		return NewRequestID()
	}
	return id
}

// NewRequestID names one decision. The gateway caches verdicts by this id alone, so only a retry
// may use one again.
func NewRequestID() string { return fmt.Sprintf("belay-%016x%016x", rand.Uint64(), rand.Uint64()) }

func normalization(call event.Call) Normalization {
	n := Normalization{
		RuleID:         ruleID(call),
		Confidence:     "high",
		RawEventType:   call.Native,
		RawEventSource: call.Host,
		MissingFields:  []string{},
	}
	if call.Session == "" {
		n.MissingFields = append(n.MissingFields, "session_id")
	}
	if call.Agent == "" {
		n.MissingFields = append(n.MissingFields, "agent_id")
	}
	if len(n.MissingFields) > 0 {
		n.FallbackRule = "sentinel_value"
	}
	return n
}
