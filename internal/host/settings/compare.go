package settings

import (
	"bytes"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/internal/base/words"
)

// Outcome is what a change does to the hooks.
type Outcome int

// The outcomes, from the best.
const (
	InForce Outcome = iota
	Unsure
	Off
)

// maxGrowth bounds the bytes that one call may add to a host's settings.
const maxGrowth = 256 << 10

// Compare judges a change of the file's text. The reason completes "would ...".
func (f File) Compare(before, after string) (Outcome, string) {
	switch {
	case f.isOwn() && NamesBelay(before) && after == before:
		return InForce, ""
	case f.isOwn() && NamesBelay(before):
		return Off, "remove or change Belay's hooks"
	case f.isOwn():
		return Unsure, "write a file that can take the place of Belay's hooks"
	case !f.comparable():
		return Unsure, "change settings that decide whether hooks run"
	case len(after) > len(before)+maxGrowth || words.Depth(after) > words.MaxDepth:
		return Off, "make the settings too large or too deep to check for a switch"
	}
	old, _ := f.parse(before) // a file that was broken had no hooks in force
	next, err := f.parse(after)
	was, becomes := old.entries(), next.entries()
	switch {
	case f.addsSwitch(before, after):
		return Off, "switch hooks off"
	case (err != nil || becomes.broken) && NamesBelay(before):
		return Off, "leave the file in a form that its host discards, hooks and all"
	case err != nil && !f.Project:
		return Unsure, "leave the file in a form that its host discards"
	case !includes(becomes.belay, was.belay):
		return Off, "remove or change Belay's hooks"
	case !includes(was.belay, becomes.belay) && (f.Project || becomes.weak):
		return Unsure, "add a copy of Belay's hook, which can take the place of the real one"
	case !includes(old.hashesOff(), next.hashesOff()):
		return Unsure, "switch off a hook that may be Belay's"
	case !includes(old.addedFolders(), next.addedFolders()):
		return Unsure, "add a folder to the workspace"
	case f.AddsRival(before, after):
		return Unsure, RivalReason
	}
	if name := changedVariable(old, next); name != "" {
		return Unsure, "set " + name + " for the hooks"
	}
	return InForce, ""
}

// RivalReason completes "would ..." for [File.AddsRival].
const RivalReason = "add a hook that can change a call after Belay has judged it, or take Belay's place"

// AddsRival reports whether the file comes to hold a hook that can undo Belay's work.
func (f File) AddsRival(before, after string) bool {
	before, after = strings.ToLower(before), strings.ToLower(after)
	return slices.ContainsFunc(f.Host.Extensions.Rivals, func(mark string) bool {
		return strings.Contains(after, mark) && !strings.Contains(before, mark)
	})
}

// changedVariable names a variable that next hands to hooks anew, and that bears on them.
func changedVariable(old, next content) string {
	before := old.variables()
	for name, value := range next.variables() {
		matters := words.Fits("BELAY_* DASHCLAW_* CS_*", name) || slices.Contains(next.host.Switches.Variables, name)
		if matters && !bytes.Equal(value, before[name]) {
			return name
		}
	}
	return ""
}

// MentionsHooks reports whether a fragment of settings may bear on hooks. An escape may spell any key.
func MentionsHooks(text string) bool {
	return words.Mentions(strings.ToLower(text), `hook plugin belay pretool shell_prefix additionaldirectories \u`)
}

func includes[T comparable](all, some []T) bool {
	return !slices.ContainsFunc(some, func(item T) bool { return !slices.Contains(all, item) })
}
