package probe

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/internal/host/setup"
)

// The probe's result holds a token of a well-known shape, which opens nothing. It is in two parts
// so that no scanner finds it here.
const (
	madeUpToken = "ghp_" + "Zq8vK2mXw7Lp4RtY9bNcH3sD6fJ1gA5eU0oi"
	tokenName   = "GitHub token"
)

// checkAfter proves the way after a call, on which masks and the reports of lost work both depend.
// A fault there holds no call back, so it draws a warning and leaves the verdict alone.
func (t *trial) checkAfter(ctx context.Context) Check {
	check := Check{ID: "after-call", Title: "A secret in a result is found", Status: "info"}
	entries := t.afterEntries()
	switch {
	case len(t.flaws) > 0:
		return check
	case len(entries) == 0:
		check.Detail = fmt.Sprintf("%s runs no posttool at %s", t.Host.Title, t.Host.PostTool())
	case !t.settings.Masking.Enabled:
		check.Detail = "masking is switched off"
		return check
	default:
		trial := t.describe(t.Host.Conduct.Shell("true"), "after")
		trial.Event, trial.Output = t.Host.PostTool(), "logged in with "+madeUpToken
		answer := t.runHook(ctx, entries[0], t.Host.Conduct.Payload(trial))
		if said := answer.Stdout + answer.Stderr; strings.Contains(said, tokenName) && !strings.Contains(said, madeUpToken) {
			check.Status = "pass"
			return check
		}
		check.Detail = clean("posttool let a made-up secret pass: " + answer.String())
	}
	t.warn("%s, so expect no masks and no word of lost work; %s", check.Detail, t.recopy())
	check.Status = "fail"
	return check
}

// afterEntries lists the installer's entries for posttool that would see every result.
func (t *trial) afterEntries() (entries []entry) {
	for _, l := range t.layers {
		for _, found := range t.Host.Entries(l.File) {
			if found.Scope = l.Scope; found.Event == t.Host.PostTool() && found.Program() == setup.Posttool {
				entries = append(entries, entry{found, setup.Split(found.Line(), t.env)})
			}
		}
	}
	return slices.DeleteFunc(entries, func(e entry) bool {
		return e.Scope == setup.Project && t.runsProjectCode(e) || t.checkEntry(e) != nil
	})
}
