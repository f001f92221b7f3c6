package probe

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/belay-hooks/belay/internal/host/setup"
)

func kimi(shell, write, edit, read string) dialect {
	return dialect{
		discards: kimiDiscards, readsProject: always, skips: func(*view, entry) *flaw { return nil },
		tools: []string{shell, write, edit, read, "mcp__server__tool"}, matches: searches,
		interpreter: "/bin/sh", write: writeCall(write, "path"), shell: shellCall(shell),
		refuses: func(r result, _ bool) bool {
			out, _ := parseReply(r.stdout)
			return r.exited(2) || r.exited(0) && out.Specific.Permission == "deny"
		},
	}
}

// kimiDiscards looks at everyone's entries, since one bad entry loses them all.
func kimiDiscards(v *view, f *setup.File) string {
	for _, e := range v.Host.Entries(f) {
		seconds, _ := e.Fields["timeout"].(float64)
		if e.Fields["timeout"] != nil && (seconds < 1 || seconds > v.Host.MaxTimeout.Seconds() || seconds != math.Trunc(seconds)) {
			return fmt.Sprintf("the timeout of %s is not from 1 to 600 whole seconds", e.Path)
		}
		if e.Event == "" || e.Command() == "" {
			return fmt.Sprintf("%s lacks its event or command", e.Path)
		}
		if v.Host == setup.KimiCLI && !oneOf(e.Event, "PreToolUse", "PostToolUse", "PostToolUseFailure", "UserPromptSubmit", "Stop",
			"StopFailure", "SessionStart", "SessionEnd", "SubagentStart", "SubagentStop", "PreCompact", "PostCompact", "Notification") {
			return fmt.Sprintf("%s has the unknown event %q", e.Path, e.Event)
		}
		for _, key := range slices.Sorted(maps.Keys(e.Fields)) {
			if v.Host == setup.KimiCode && !oneOf(key, "event", "command", "matcher", "timeout") {
				return fmt.Sprintf("%s has the unknown key %q, which drops every hook", e.Path, key)
			}
		}
	}
	return ""
}
