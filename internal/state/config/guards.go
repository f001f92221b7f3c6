package config

import (
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/belay-hooks/belay/internal/base/words"
)

// Remote holds the settings of all that Belay talks to.
type Remote struct {
	BlockedTools []string
	AHP          AHP
	DashClaw     DashClaw
	Export       Export
	Notify       Notify
	Network      Network
	// Cautions are those of the notices that pretool gives too, for a host that shows none at session start.
	Cautions []string
}

// AHP holds the settings of the ClawSentry Gateway's client.
type AHP struct {
	Enabled                            bool
	Socket, URL, Host, Token           string
	TrustLevel                         string
	Port, Retries                      int
	L2, L3                             bool
	Deadline, Backoff, ApprovalTimeout time.Duration
}

const noTrust = "none"

// Trust gives the trust level to send, or "".
func (a AHP) Trust() string { return strings.TrimPrefix(a.TrustLevel, noTrust) }

// DashClaw holds the settings of DashClaw's client.
type DashClaw struct {
	URL, Key, HostAgentID                               string
	Timeout, ConnectTimeout, ApprovalTimeout, ScriptTTL time.Duration
	Retries                                             int
	RequireClaims, TrackTextTurns, Debug                bool
	ClaimPolicy, SubagentIdentity, PermissionMode       string
	Categories                                          []string
	Workspace                                           string
}

func defaultRemote() Remote {
	return Remote{
		Notify: Notify{On: []string{OnHold, OnLoss}},
		AHP: AHP{
			Enabled: true, TrustLevel: noTrust, Retries: 1,
			Deadline: 4500 * time.Millisecond, Backoff: 50 * time.Millisecond, ApprovalTimeout: 30 * time.Second,
		},
		DashClaw: DashClaw{
			Timeout: 5 * time.Second, ConnectTimeout: 2 * time.Second, ApprovalTimeout: 30 * time.Second, ScriptTTL: time.Hour,
			ClaimPolicy: "auto", SubagentIdentity: "distinct", PermissionMode: "danger",
		},
	}
}

// remoteKeys binds the remote guards' settings to their fields in s.
func (s *Settings) remoteKeys() []key {
	blocked := key{name: "blocked_tools", field: growingList(&s.Remote.BlockedTools), help: "tools that the agent may not use"}
	return slices.Concat([]key{blocked}, s.Remote.AHP.keys(), s.Remote.DashClaw.keys(), s.Remote.forwardKeys())
}

func (a *AHP) keys() []key {
	return []key{
		{name: "ahp.socket", field: text(&a.Socket).checked(absolute), vars: []string{"CS_UDS_PATH"},
			help: "the gateway's Unix socket"},
		{name: "ahp.url", field: text(&a.URL).checked(serverURL), help: "or the base of its HTTP routes"},
		{name: "ahp.host", field: text(&a.Host), vars: []string{"CS_HTTP_HOST"}, help: "or its host, for plain HTTP"},
		{name: "ahp.port", field: integer(&a.Port), vars: []string{"CS_HTTP_PORT"}, help: "and its port"},
		{name: "ahp.token", field: text(&a.Token).checked(headerText), vars: []string{"CS_AUTH_TOKEN"}, credential: true,
			help: "the bearer token for HTTP"},
		{name: "ahp.enabled", field: safeguard(&a.Enabled), vars: []string{"CS_PROJECT_ENABLED", "CS_ENABLED"},
			help: "false leaves the gateway out, and every verdict to the embedded rules"},
		{name: "ahp.trust_level", field: scale(&a.TrustLevel, "privileged", "elevated", "standard", "untrusted", noTrust),
			help: `"none", or the trust that lowers the agent's scores: "untrusted", "standard", "elevated" or "privileged"`},
		{name: "ahp.l2", field: safeguard(&a.L2), vars: []string{"CS_L2_ENABLED"}, help: "ask for semantic analysis"},
		{name: "ahp.l3", field: safeguard(&a.L3), vars: []string{"CS_L3_ENABLED"}, help: "ask for the review agent"},
		{name: "ahp.deadline", field: duration(&a.Deadline, time.Millisecond), vars: []string{"A3S_GATEWAY_DEFAULT_DEADLINE_MS"},
			help: "the time that the gateway is given for a decision"},
		{name: "ahp.retries", field: integer(&a.Retries), vars: []string{"A3S_GATEWAY_MAX_RPC_RETRIES"},
			help: "further tries after a failed connection or an engine fault"},
		{name: "ahp.backoff", field: duration(&a.Backoff, time.Millisecond), vars: []string{"A3S_GATEWAY_RETRY_BACKOFF_MS"},
			help: "the pause before a further try"},
		{name: "ahp.approval_timeout", field: duration(&a.ApprovalTimeout, time.Second).checked(positive),
			vars: []string{"CS_DEFER_TIMEOUT_S"},
			help: "how long a call waits for an operator"},
	}
}

func (d *DashClaw) keys() []key {
	named := func(name string) []string { return []string{"DASHCLAW_" + name} }
	seconds := func(p *time.Duration) binding { return duration(p, time.Second).checked(positive) }
	return []key{
		{name: "dashclaw.url", field: text(&d.URL).checked(serverURL), vars: []string{"DASHCLAW_BASE_URL", "DASHCLAW_URL"},
			help: "the server's base URL"},
		{name: "dashclaw.api_key", field: text(&d.Key).checked(headerText), vars: named("API_KEY"), credential: true,
			help: "its API key"},
		{name: "dashclaw.timeout", field: seconds(&d.Timeout), vars: named("GUARD_TIMEOUT"),
			help: "the longest that one request takes"},
		{name: "dashclaw.connect_timeout", field: seconds(&d.ConnectTimeout), vars: named("GUARD_CONNECT_TIMEOUT"),
			help: "the longest that connecting takes"},
		{name: "dashclaw.retries", field: zeroIfJunk(integer(&d.Retries)), vars: named("GUARD_RETRIES"),
			help: "further tries of the guard call"},
		{name: "dashclaw.approval_timeout", field: duration(&d.ApprovalTimeout, time.Second), vars: named("APPROVAL_TIMEOUT"),
			help: "how long a call waits for an operator"},
		{name: "dashclaw.require_claims", field: safeguard(&d.RequireClaims), vars: named("REQUIRE_EXECUTION_CLAIMS"),
			help: "refuse calls if the server has no execution claims"},
		{name: "dashclaw.claim_policy", field: scale(&d.ClaimPolicy, "proceed", "auto", "block"), vars: named("EXECUTION_CLAIM_POLICY"),
			help: `when a claim is not confirmed: "proceed", "block", or "auto" to block only after an approval`},
		{name: "dashclaw.subagent_identity", field: choice(&d.SubagentIdentity, "distinct", "provenance"), vars: named("SUBAGENT_IDENTITY"),
			help: `"distinct" gives a sub-agent an id of its own, and "provenance" its parent's`},
		{name: "dashclaw.governed_categories", field: list(&d.Categories).checked(categories), vars: named("GOVERNED_CATEGORIES"),
			help: `the categories of tool that the server hears of, or "all"; by default all but search and system`},
		{name: "dashclaw.workspace", field: text(&d.Workspace), vars: named("WORKSPACE"),
			help: "files outside this folder are reported as such"},
		{name: "dashclaw.permission_mode", field: scale(&d.PermissionMode, "danger", "workspace_write", "readonly"),
			vars: named("PERMISSION_MODE"),
			help: `"workspace_write" and "readonly" raise the score of commands that exceed them`},
		{name: "dashclaw.script_ttl", field: duration(&d.ScriptTTL, time.Minute), vars: named("SCRIPT_EXEC_TTL_MINUTES"),
			help: "how long after it was written a script is reported as a command's target"},
		{name: "dashclaw.track_text_turns", field: boolean(&d.TrackTextTurns), vars: named("TRACK_TEXT_TURNS"),
			help: "record the cost of turns with no action"},
		{name: "dashclaw.hermes_agent_id", field: text(&d.HostAgentID), vars: named("HERMES_AGENT_ID"),
			help: "the agent's name on that host"},
		{name: "dashclaw.debug", field: boolean(&d.Debug), vars: named("HOOK_DEBUG"),
			help: "log each dealing with the server in the state folder"},
	}
}

// zeroIfJunk reads a variable as DashClaw's own hooks do. A file still gets its error.
func zeroIfJunk(f field[int]) field[int] {
	parse := f.parse
	f.parse = func(raw any) (int, error) {
		n, err := parse(raw)
		if _, fromVariable := raw.(word); fromVariable {
			return n, nil
		}
		return n, err
	}
	return f
}

func positive(d time.Duration) error {
	if d <= 0 {
		return errors.New("must be longer than 0")
	}
	return nil
}

func absolute(path string) error {
	if path != "" && !filepath.IsAbs(path) {
		return errors.New("must be an absolute path, since a hook runs in whatever folder the agent is in")
	}
	return nil
}

// serverURL never quotes the value, which may hold a password.
func serverURL(text string) error {
	switch u, err := url.Parse(text); {
	case text == "":
	case err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "":
		return errors.New("must be a URL that starts with https:// or http://")
	case u.User != nil || strings.ContainsAny(text, "?#"):
		return errors.New("must have no user name, password or query: the credential has a setting of its own")
	}
	return nil
}

func headerText(text string) error {
	if strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
		return errors.New("must be one line of ASCII text")
	}
	return nil
}

func categories(names []string) error {
	known := []string{"execution", "orchestration", "file_io", "interactive", "mcp", "search", "system", "unknown", "all"}
	for i, name := range names {
		if names[i] = strings.ToLower(name); !slices.Contains(known, names[i]) {
			return fmt.Errorf("has the unknown category %q%s", name, words.Hint(name, known))
		}
	}
	return nil
}
