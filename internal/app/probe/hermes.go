package probe

import (
	"strings"

	"github.com/belay-hooks/belay/internal/host/setup"
)

func hermes() dialect {
	return dialect{
		discards: func(*view, *setup.File) string { return "" }, readsProject: always, skips: hermesSkips,
		tools:   []string{"terminal", "write_file", "patch", "read_file", "execute_code", "mcp__server__tool"},
		matches: func(pattern, tool string) bool { return searches("^(?:"+pattern+")$", tool) },
		write:   writeCall("write_file", "path"), shell: shellCall("terminal"),
		refuses: func(r result, failsClosed bool) bool {
			out, isJSON := parseReply(r.stdout)
			return r.exited(2) || r.exit != nil && oneOf("block", out.Decision, out.Action) ||
				failsClosed && (r.exit == nil || hasText(r.stdout) && !isJSON)
		},
	}
}

func hermesSkips(v *view, e entry) *flaw {
	isSet := func(name string) bool {
		return oneOf(strings.ToLower(v.Machine.Getenv(name)), "1", "true", "yes", "on")
	}
	if isSet("HERMES_SAFE_MODE") {
		return switchedOff("HERMES_SAFE_MODE", "the environment")
	}
	if all, _ := v.setting("hooks_auto_accept"); all == true || isSet("HERMES_ACCEPT_HOOKS") {
		return nil
	}
	path := setup.ConsentFile(v.Machine)
	if consent, err := v.Host.Open(path); err != nil || setup.Approval(consent, e.Entry) < 0 {
		return v.entryFlaw(checkConfig, e, "has no consent in the allowlist %s, so Hermes skips it", path)
	}
	return nil
}
