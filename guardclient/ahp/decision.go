package ahp

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/base/fields"
	"github.com/belay-hooks/belay/internal/base/wire"
	"github.com/belay-hooks/belay/internal/base/words"
)

// guardName is this guard's name in settings and verdicts.
const guardName = "ahp"

// Decision is the gateway's answer to an event.
type Decision struct {
	Decision        string          `json:"decision"` // "allow", "block", "modify" or "defer"
	Reason          string          `json:"reason"`
	PolicyID        string          `json:"policy_id"`
	RiskLevel       string          `json:"risk_level"`
	DecisionSource  string          `json:"decision_source"`
	FailureClass    string          `json:"failure_class,omitempty"`
	RetryAfterMS    int             `json:"retry_after_ms,omitempty"`
	Final           bool            `json:"final,omitempty"`
	ModifiedPayload json.RawMessage `json:"modified_payload,omitempty"`
}

// Verdict puts the decision in Belay's terms. A defer is an ask. A modify allows with a rewrite,
// which the caller must apply or else refuse the call. What cannot be obeyed is a denial.
func (d Decision) Verdict() event.Verdict {
	const maxReason, maxRule = 500, 100
	v := event.Verdict{
		Source: guardName,
		Rule:   words.Cut(words.Plain(d.PolicyID), maxRule),
		Reason: words.Plain(wire.Excerpt(d.Reason, maxReason)),
	}
	byOperator := d.DecisionSource == "operator" || d.DecisionSource == "manual"
	switch d.Decision {
	case "allow":
		v.Approved = byOperator
	case "defer":
		v.Decision, v.Reason = event.Ask, cmp.Or(v.Reason, "the gateway wants a person to decide")
	case "modify":
		v.Rewrite = d.rewrite()
		if v.Rewrite == nil {
			v.Decision, v.Reason = event.Deny, "the gateway asked for a change that cannot be applied"
		}
	default:
		v.Decision, v.Reason = event.Deny, cmp.Or(v.Reason, "the gateway blocks this call")
	}
	return v
}

// rewrite gives nil for a change that is empty, malformed, or of the tool itself.
func (d Decision) rewrite() *event.Rewrite {
	var change struct {
		Command string                     `json:"command"`
		Input   map[string]json.RawMessage `json:"tool_input"`
	}
	switch err := json.Unmarshal(d.ModifiedPayload, &change); {
	case err == nil && len(change.Input) > 0:
		return &event.Rewrite{Input: fields.JSON(change.Input)}
	case err == nil && change.Command != "":
		return &event.Rewrite{Command: change.Command}
	}
	return nil
}

// swapsTool reports whether a modify names another tool than the event's, which no host can obey.
func (d Decision) swapsTool(e CanonicalEvent) bool {
	var change struct {
		Tool string `json:"tool_name"`
	}
	if d.Decision != "modify" || json.Unmarshal(d.ModifiedPayload, &change) != nil || change.Tool == "" {
		return false
	}
	return !strings.EqualFold(change.Tool, e.ToolName) &&
		(e.FrameworkMeta == nil || !strings.EqualFold(change.Tool, e.FrameworkMeta.NativeToolName))
}

var dangerousTools = []string{
	"at", "bash", "chgrp", "chmod", "chown", "cipher", "cmd", "codesign", "cron", "crontab", "dash", "diskpart",
	"diskutil", "doas", "dscl", "eval", "exec", "ftp", "icacls", "kill", "killall", "ksh", "launchctl", "mount",
	"msiexec", "nc", "ncat", "netcat", "netsh", "pkexec", "pkill", "pmset", "popen", "powershell", "reg", "regedit",
	"runas", "rundll32", "sc", "schtasks", "security", "sh", "shell", "socat", "spawn", "ssh", "su", "sudo", "system",
	"systemctl", "takeown", "taskkill", "telnet", "umount", "wmic", "zsh",
}

// Fallback is the decision on an event when the gateway gives none: a dangerous tool call is
// blocked, any other is deferred to a person, and every other event is allowed.
func Fallback(e CanonicalEvent) Decision {
	d := Decision{DecisionSource: "system", FailureClass: "upstream_unavailable", Final: true}
	hinted := slices.Contains(e.RiskHints, hintShell) || slices.Contains(e.RiskHints, hintDestructive)
	switch {
	case e.EventType != event.PreAction:
		d.Decision, d.PolicyID, d.RiskLevel = "allow", "fallback-fail-open", "low"
		d.Reason = "the guard is away, and this event does not wait for it"
	case hinted, slices.Contains(dangerousTools, strings.ToLower(e.ToolName)):
		d.Decision, d.PolicyID, d.RiskLevel = "block", "fallback-fail-closed", "high"
		d.Reason = "the guard is away, and this call is too risky to run without it"
	default:
		d.Decision, d.PolicyID, d.RiskLevel = "defer", "fallback-defer", "medium"
		d.Reason, d.Final, d.RetryAfterMS = "the guard is away, so a person must decide", false, 1000
	}
	return d
}

// refusal is a block that the client makes itself, when passing the call would be an accident.
func refusal(policy, class, reason string) Decision {
	return Decision{
		Decision: "block", Reason: reason, PolicyID: policy, RiskLevel: "high",
		DecisionSource: "system", FailureClass: class, Final: true,
	}
}
