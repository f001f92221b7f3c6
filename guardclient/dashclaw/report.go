package dashclaw

import (
	"cmp"
	"context"
	"encoding/json"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/intel"
	"github.com/belay-hooks/belay/internal/base/fields"
	"github.com/belay-hooks/belay/internal/base/wire"
)

const maxSummary = 500

// change is the body of a PATCH to an action.
type change struct {
	IfRunning bool      `json:"close_if_running,omitempty"`
	Status    string    `json:"status,omitempty"`
	Summary   string    `json:"output_summary,omitempty"`
	End       string    `json:"timestamp_end,omitempty"`
	Duration  int64     `json:"duration_ms,omitempty"`
	Metadata  *metadata `json:"outcome_metadata,omitempty"`
	Despite   string    `json:"executed_despite,omitempty"`
	*Tokens
}

type metadata struct {
	ExitCode  *int   `json:"exit_code,omitempty"`
	ErrorType string `json:"error_type,omitempty"`
	Spawned   string `json:"spawned_agent_uuid,omitempty"`
}

func (c change) message() Message { return Message{Method: wire.Patch, Body: fields.JSON(c)} }

func now() string { return time.Now().UTC().Format("2006-01-02T15:04:05.000Z") }

// Outcome tells how a call ended. Like the other changes, it needs [Message.For].
func Outcome(result event.Result) Message {
	c := change{
		Status: "completed", Summary: clip(result.Output, maxSummary), End: now(), Duration: max(result.DurationMS, 0),
		Metadata: &metadata{ExitCode: result.ExitCode, Spawned: cut(result.Spawned, maxSessionID)},
	}
	if result.Failed || result.ExitCode != nil && *result.ExitCode != 0 {
		c.Status, c.Metadata.ErrorType = "failed", errorType(result.Output)
	}
	return c.message()
}

func errorType(output string) string {
	output = strings.ToLower(output)
	switch {
	case containsAny(output, "timeout", "timed out"):
		return "timeout"
	case containsAny(output, "permission", "denied"):
		return "permission"
	case containsAny(output, "not found", "no such file"):
		return "not_found"
	}
	return "runtime"
}

// RanDespite tells that a call ran although its [Ruling] was Unenforced.
func RanDespite(unenforced string) Message { return change{Despite: unenforced}.message() }

// Tokens is what one action cost.
type Tokens struct {
	In    int64  `json:"tokens_in"`
	Out   int64  `json:"tokens_out"`
	Model string `json:"model,omitempty"`
}

// Close gives an action this status, such as "completed", "failed" or "cancelled", if it is
// still running. The tokens, which may be nil, apply either way.
func Close(status, summary string, tokens *Tokens) Message {
	c := change{IfRunning: true, Status: status, Summary: clip(summary, maxSummary), End: now()}
	if tokens != nil {
		c.Tokens = &Tokens{tokens.In, tokens.Out, cut(tokens.Model, maxModel)}
	}
	return c.message()
}

// Backfill records a call that was decided while the server was away.
func (c Client) Backfill(call event.Call, report *intel.Report, refused bool) Message {
	r := c.newRequest(call, report)
	r.Status = "running"
	if refused {
		r.Status = "blocked"
	}
	if r.IdempotencyKey == "" {
		r.IdempotencyKey = freshKey()
	}
	return post(createRoute, r)
}

// Conversation records the cost of a turn that had no action. The call is the turn's last event.
func (c Client) Conversation(call event.Call, tokens Tokens) Message {
	tokens.Model = cut(tokens.Model, maxModel)
	return post(createRoute, struct {
		Agent      string `json:"agent_id"`
		Type       string `json:"action_type"`
		Goal       string `json:"declared_goal"`
		Risk       int    `json:"risk_score"`
		Reversible bool   `json:"reversible"`
		Trigger    string `json:"trigger"`
		Key        string `json:"idempotency_key"`
		change
	}{
		Agent: c.agent(call.Host), Type: "conversation", Goal: "A reply that used no tool", Reversible: true,
		Trigger: cut("session:"+call.Session, 1000), Key: freshKey(),
		change: change{Status: "completed", End: now(), Tokens: &tokens},
	})
}

// Coverage tells how many of a turn's calls the server should have heard of, and how many it did.
func (c Client) Coverage(call event.Call, expected, recorded int) Message {
	return post("/api/coverage", struct {
		Agent    string `json:"agent_id"`
		Harness  string `json:"harness"`
		Session  string `json:"harness_session_id,omitempty"`
		Expected int    `json:"expected"`
		Recorded int    `json:"recorded"`
	}{c.agent(call.Host), c.harness(call.Host), cut(call.Session, maxSessionID), expected, recorded})
}

// BlockedTools fetches the tools that the agent's active roles forbid, in order and each once.
// An answer that cannot be read whole is an error, never a shorter list.
func (c Client) BlockedTools(ctx context.Context, host string) ([]string, error) {
	var raw json.RawMessage
	get := Message{Method: wire.Get, Path: "/api/policies?agent_id=" + url.QueryEscape(c.agent(host))}
	if err := c.retry(ctx, get, 1, &raw); err != nil {
		return nil, err
	}
	var reply struct {
		Policies []struct {
			Type   string          `json:"policy_type"`
			Active json.RawMessage `json:"active"`
			Rules  json.RawMessage `json:"rules"`
		} `json:"policies"`
	}
	if json.Unmarshal(raw, &reply) != nil || reply.Policies == nil {
		return nil, errGarbage
	}
	var tools []string
	for _, p := range reply.Policies {
		if p.Type != "role_constraint" || !isAny(string(p.Active), "1", "true") {
			continue
		}
		var quoted string
		var rules struct {
			Blocked []string `json:"blocked_tools"`
		}
		_ = json.Unmarshal(p.Rules, &quoted) // the rules are usually JSON inside a string
		if json.Unmarshal([]byte(cmp.Or(quoted, string(p.Rules), "{}")), &rules) != nil {
			return nil, errGarbage
		}
		for _, tool := range rules.Blocked {
			tool = strings.TrimSpace(tool)
			if tool != "" && !slices.Contains(tools, tool) {
				tools = append(tools, tool)
			}
		}
	}
	return tools, nil
}
