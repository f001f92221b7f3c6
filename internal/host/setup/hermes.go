package setup

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/belay-hooks/belay/internal/base/fields"
	"github.com/belay-hooks/belay/internal/host"
	"github.com/belay-hooks/belay/internal/host/edit"
)

var hermes = &Host{
	Facts: &host.Hermes, Format: edit.YAML{}, layout: byEvent,
	Wiring: slices.Concat(
		wire(Pretool, "pre_tool_call"),
		wire(Probe, "on_session_start", "pre_llm_call"),
		wire(Posttool, "post_tool_call", "pre_llm_call", "post_api_request", "on_session_start", "on_session_finalize"),
		wire(Stop, "post_llm_call"),
	),
	FailClosed: edit.Field{Key: "fail_closed", Value: true}, FailClosedAlias: "failClosed",
	// At 30 seconds the dispatcher gives up, and then refuses every call for a minute.
	Unit: time.Second, DefaultTimeout: time.Minute, MaxTimeout: 29 * time.Second,
	Consent: &Consent{Noun: "consent", File: hermesAllowlist, Locked: true, Grant: hermesGrant, Revoke: hermesRevoke},
	Conduct: Conduct{
		Skips:   hermesSkips,
		Tools:   []string{"terminal", "write_file", "patch", "read_file", "execute_code", "mcp__server__tool"},
		Matches: func(pattern, tool string) bool { return searches("^(?:"+pattern+")$", tool) },
		Write:   writeCall("write_file", "path"), Shell: shellCall("terminal"), Payload: hermesPayload, Refuses: hermesRefuses,
	},
}

func hermesPayload(t Trial) []byte {
	extra := map[string]string{"tool_call_id": t.ID}
	maps.Copy(extra, t.outputAs("result"))
	return fields.Encode(struct {
		outline
		Extra map[string]string `json:"extra"`
	}{t.outline(), extra})
}

func hermesRefuses(a Answer, failsClosed bool) bool {
	out, isJSON := parseReply(a.Stdout)
	blocked := a.exited(2) || a.Exit != nil && oneOf("block", out.decision, out.action)
	failed := a.Exit == nil || hasText(a.Stdout) && !isJSON
	return blocked || failsClosed && failed
}

func hermesSkips(v *View, e Entry) *Flaw {
	isSet := func(name string) bool {
		return oneOf(strings.ToLower(v.Machine.Getenv(name)), "1", "true", "yes", "on")
	}
	if isSet("HERMES_SAFE_MODE") {
		return switchedOff("HERMES_SAFE_MODE", "the environment")
	}
	if all, _ := v.Setting("hooks_auto_accept"); all == true || isSet("HERMES_ACCEPT_HOOKS") {
		return nil
	}
	path := hermesAllowlist(v.Machine, e.Scope)
	if consent, err := v.Host.Open(path); err != nil || approval(consent, e) < 0 {
		return entryFlaw(e, "has no consent in the allowlist %s, so Hermes skips it", path)
	}
	return nil
}

// hermesAllowlist lists the hooks that Hermes may run.
func hermesAllowlist(m Machine, _ Scope) string {
	return filepath.Join(host.Hermes.Folder(m), "shell-hooks-allowlist.json")
}

// approval gives the position of an entry's approval in the allowlist, or -1.
func approval(consent *File, e Entry) int {
	list, _ := consent.Get("approvals").([]any)
	for i := range list {
		if consent.Get("approvals", i, "event") == e.Event && consent.Get("approvals", i, "command") == e.Command() {
			return i
		}
	}
	return -1
}

func hermesGrant(_ Machine, consent *File, e Entry) error {
	if approval(consent, e) >= 0 {
		return nil
	}
	return consent.Append(edit.Path{"approvals"}, edit.Table{}.With("event", e.Event).With("command", e.Command()))
}

func hermesRevoke(_ Machine, consent *File, r Removal) error {
	approvals := edit.Path{"approvals"}
	for _, e := range r.Gone {
		i := approval(consent, e)
		if i < 0 || slices.ContainsFunc(r.Kept, func(kept Entry) bool { return approval(consent, kept) == i }) {
			continue
		}
		if err := consent.Delete(approvals.Join(i)); err != nil {
			return err
		}
	}
	return consent.Prune(approvals, r.Empty...)
}
