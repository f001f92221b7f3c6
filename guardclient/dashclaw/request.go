package dashclaw

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/intel"
	"github.com/belay-hooks/belay/internal/host"
)

// request is the body of the guard call. A late approval covers a call with the same agent, type,
// goal and act, so these depend on nothing but the call.
type request struct {
	ActionType string   `json:"action_type"`
	AgentID    string   `json:"agent_id"`
	Goal       string   `json:"declared_goal"`
	Risk       int      `json:"risk_score"`
	Reversible bool     `json:"reversible"`
	Systems    []string `json:"systems_touched"`
	Tool       struct {
		Name       string `json:"name"`
		Category   string `json:"category"`
		Permission string `json:"required_permission"`
	} `json:"tool"`
	Intel      facts    `json:"intel"`
	Target     string   `json:"target,omitempty"`
	WritePaths []string `json:"write_paths,omitempty"`
	Content    string   `json:"content,omitempty"`
	Act        *act     `json:"act,omitempty"`

	IdempotencyKey string   `json:"idempotency_key,omitempty"`
	ApprovalWait   int      `json:"approval_wait_seconds,omitempty"`
	Capabilities   []string `json:"client_capabilities,omitempty"`
	Claim          bool     `json:"claim_execution,omitempty"`
	Attempt        string   `json:"attempt_id,omitempty"`
	Mode           string   `json:"enforcement_mode"`
	Status         string   `json:"status,omitempty"` // only to create an action

	Session        string   `json:"harness_session_id,omitempty"`
	Subagent       string   `json:"subagent_uuid,omitempty"`
	AgentName      string   `json:"agent_name,omitempty"`
	Trigger        string   `json:"trigger,omitempty"`
	Swarm          string   `json:"swarm_id,omitempty"`
	Harness        string   `json:"harness"`
	Model          string   `json:"attested_model,omitempty"`
	HarnessVersion string   `json:"harness_version,omitempty"`
	Ungoverned     []string `json:"ungoverned_categories,omitempty"`
}

func usualCategories() []string {
	return []string{"execution", "file_io", "interactive", "mcp", "orchestration"}
}

// Governs reports whether the server is to hear of a call.
func (c Client) Governs(call event.Call, report *intel.Report) bool {
	return call.Type == event.PreAction && c.governs(cmp.Or(report.Tool.Category, "unknown"))
}

func (c Client) governs(category string) bool {
	if len(c.Categories) == 0 {
		return category != "search" && category != "system"
	}
	return slices.Contains(c.Categories, category) || slices.Contains(c.Categories, "all")
}

func (c Client) newExchange(call event.Call, report *intel.Report) *exchange {
	x := &exchange{Client: c, request: c.newRequest(call, report)}
	if call.ID != "" {
		x.call = call.Session + "|" + call.ID
	}
	x.request.ApprovalWait = min(max(int(c.approvalTimeout().Seconds()), minApprovalWait), maxApprovalWait)
	if !c.Observe {
		x.request.Capabilities = []string{"execution_claims"}
	}
	return x
}

func (c Client) newRequest(call event.Call, report *intel.Report) request {
	r := request{Systems: []string{}, Mode: "enforce", Ungoverned: slices.DeleteFunc(usualCategories(), c.governs)}
	if c.Observe {
		r.Mode = "observe"
	}
	r.Tool.Name, r.Tool.Category = cut(call.Tool.Name, 256), cmp.Or(report.Tool.Category, "unknown")
	r.Tool.Permission = cmp.Or(report.Tool.Permission, "workspace_write")
	c.identify(&r, call)
	c.describe(&r, call, report)
	if call.ID != "" {
		// Some hosts count their calls, so an id alone comes again in every session and sub-agent.
		r.IdempotencyKey = idempotencyKey(map[string]string{
			"action_type": r.ActionType, "agent_id": r.AgentID, "tool_use_id": call.ID,
			"session": call.Session, "subagent": r.Subagent, "declared_goal": r.Goal,
		})
	}
	return r
}

// freshKey is an idempotency key that no other request has.
func freshKey() string {
	return idempotencyKey(map[string]string{"random": fmt.Sprint(rand.Uint64(), rand.Uint64())})
}

// idempotencyKey derives the key under which the server files an action once.
func idempotencyKey(parts map[string]string) string {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(parts)) {
		pairs = append(pairs, name+"="+parts[name])
	}
	sum := sha256.Sum256([]byte(strings.Join(pairs, "|")))
	return hex.EncodeToString(sum[:])
}

const maxAgentID, maxSessionID, maxModel = 128, 200, 128

func (c Client) agent(framework string) string {
	return cut(cmp.Or(c.AgentID, framework, host.Default().Name), maxAgentID)
}

func (c Client) harness(framework string) string {
	switch name, _, _ := strings.Cut(c.agent(framework), ":"); {
	case framework != "" && framework != host.Default().Name:
		return cut(framework, 64)
	case host.Of(name).Guards.Harness, name == "openclaw":
		return name
	}
	return host.Default().Name
}

// identify says who makes the call.
func (c Client) identify(r *request, call event.Call) {
	r.AgentID, r.Harness, r.Session = c.agent(call.Host), c.harness(call.Host), cut(call.Session, maxSessionID)
	r.Model, r.HarnessVersion = host.Of(call.Host).Transcript.Attest(call.Transcript)
	r.Model, r.HarnessVersion = cut(cmp.Or(r.Model, call.Model), maxModel), cut(r.HarnessVersion, 64)

	inside := call.Depth > 0 || call.AgentType != ""
	if inside || call.Tool.Kind == event.Agent {
		r.Swarm = cut(call.Session, 128)
	}
	if !inside {
		return
	}
	r.Subagent = cut(call.Agent, maxSessionID)
	r.Intel.Subagent = &subagentFacts{r.Subagent, cut(call.AgentType, 256)}
	r.AgentName = cut(strings.TrimSuffix(r.AgentID+"/"+call.AgentType, "/"), 256)
	r.Trigger = cut("subagent:"+cmp.Or(call.AgentType, "unknown"), 1000)
	if call.AgentType != "" && !c.ParentIdentity {
		r.AgentID = cut(r.AgentID+":"+slug(call.AgentType), maxAgentID)
	}
}

func slug(name string) string {
	name = strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' {
			return unicode.ToLower(r)
		}
		return '-'
	}, name)
	return cmp.Or(cut(strings.Trim(name, "-"), 64), "subagent")
}
