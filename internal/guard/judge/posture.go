package judge

import (
	"slices"
	"strings"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/guard/mask"
	"github.com/belay-hooks/belay/internal/guard/policy"
	"github.com/belay-hooks/belay/internal/state/config"
)

// Harden turns an ask into a denial where the settings leave nothing to a person.
func Harden(s *config.Settings, v event.Verdict) event.Verdict {
	if v.Decision == event.Ask && (s.Strict() || s.Unattended()) {
		v.Decision = event.Deny
	}
	if v.Decision == event.Deny && s.Unattended() && v.Subject != "" {
		v.Instead = withoutPerson(s, v.Instead)
	}
	return v
}

const goOn = "leave this step undone, go on with the rest, and name it in your final message"

// withoutPerson keeps of a safer way what an agent can do alone. The words of an own rule are its author's.
func withoutPerson(s *config.Settings, instead string) string {
	own := instead != "" && slices.ContainsFunc(s.Rules, func(r config.Rule) bool { return r.Instead == instead })
	if own || strings.HasSuffix(instead, goOn) {
		return instead
	}
	var kept []string
	for clause := range strings.SplitSeq(strings.TrimSuffix(instead, "."), ", ") {
		if strings.Contains(clause, "the user") || strings.Contains(clause, "your user") {
			break // what follows speaks of "them"
		}
		kept = append(kept, clause)
	}
	if safer := strings.Join(kept, ", "); safer != "" {
		return safer + "; failing that, " + goOn
	}
	return goOn
}

// The rules that keep an agent from changing how it is guarded.
const (
	guardOff      = "guard-off"
	guardSettings = "guard-settings"
)

func guardsBelay(f policy.Finding) bool {
	return f.Verdict.Decision.Holds() && (f.Verdict.Rule == guardOff || f.Verdict.Rule == guardSettings)
}

// Paused reports whether a pause lifts the case's verdict. It does not lift what guards Belay itself, nor
// a call that was not read to its end, or an agent could make it last. Masking goes on, so a mask must
// still stay out of files. Only a call that is objected to asks the disk.
func (c *Case) Paused() bool {
	stands := func(f policy.Finding) bool {
		return guardsBelay(f) || f.Verdict.Rule == "analysis-limit" || f.Verdict.Rule == mask.Rule
	}
	if !policy.Strictest(c.Findings).Decision.Holds() || slices.ContainsFunc(c.Findings, stands) {
		return false
	}
	_, paused := c.Settings.PausedUntil()
	return paused
}
