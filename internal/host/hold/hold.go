// Package hold words a verdict for the agent and its user. Secrets must be masked beforehand.
package hold

import (
	"cmp"
	"strings"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/base/words"
)

const (
	maxSubject = 200
	maxLine    = 1000

	noDetour = "Do not reach the same effect another way."
)

// Text words a verdict where a person can answer an ask on the spot. It is empty for an allow,
// and has no final newline. A verdict with no subject, rule or code is one of Belay's own faults
// or notices, and takes one line.
func Text(v event.Verdict) string { return word(v, false) }

// Refusal is [Text] for a host that cannot ask: it tells the agent to turn to its user.
func Refusal(v event.Verdict) string { return word(v, true) }

func word(v event.Verdict, cannotAsk bool) string {
	if v.Decision == event.Allow {
		return ""
	}
	subject, reason, instead := line(v.Subject, maxSubject), line(v.Reason, maxLine), line(v.Instead, maxLine)
	head := "belay: " + headline(v.Decision) + ": " + cmp.Or(subject, reason, "no reason was given")
	step := nextStep(v, cannotAsk)
	if subject == "" && v.Rule == "" && step == "" {
		if instead != "" {
			return strings.TrimSuffix(head, ".") + "; " + instead
		}
		return head
	}

	lines := []string{head}
	add := func(label, text string) {
		if text != "" {
			lines = append(lines, label+text)
		}
	}
	if subject != "" {
		add("", reason)
	}
	add("rule: ", line(v.Rule, maxSubject))
	if v.Source != "local" {
		add("guard: ", line(v.Source, maxSubject))
	}
	switch {
	case !v.Decision.Holds():
		add("instead: ", instead)
	case instead != "":
		add("instead: ", strings.TrimSuffix(instead, ".")+". "+noDetour)
	default:
		add("", noDetour)
	}
	add("", step)
	return strings.Join(lines, "\n  ")
}

func headline(d event.Decision) string {
	switch d {
	case event.Warn:
		return "warning"
	case event.Ask:
		return "needs approval"
	}
	return "refused"
}

func nextStep(v event.Verdict, cannotAsk bool) string {
	switch {
	case v.Decision.Holds() && v.Code != "":
		return "To go ahead, ask your user to run `belay allow " + line(v.Code, maxSubject) +
			"` in their own terminal, then repeat this exact call."
	case v.Decision == event.Ask && cannotAsk:
		return "To go ahead, ask your user to do this themselves."
	}
	return ""
}

// line cuts before it escapes, so that huge text costs nothing, and again after, since escapes grow.
func line(text string, limit int) string {
	return words.Cut(words.Plain(words.Cut(strings.TrimSpace(text), limit)), limit)
}
