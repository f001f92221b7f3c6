// Package policy is the embedded guard: it turns effects into a verdict by asking what would be lost.
package policy

import (
	"context"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/intel"
	"github.com/belay-hooks/belay/intel/effect"
)

// Options are the settings and surroundings that verdicts depend on.
type Options struct {
	Home    string
	Environ []string
	Preset  string // "low", "medium", "high" or "strict"

	OwnPaths          []string // Belay's settings file and state folder, wherever they are
	Workspaces        []string // folders that the user added to the workspace
	ScratchPaths      []string // absolute doublestar globs
	ProtectedBranches []string // globs, beside the built-in names
	TrustedHosts      []string // globs
}

// Rule is one reason to object to a call.
type Rule struct {
	ID       string
	Decision event.Decision
	Summary  string
	Instead  string
	Holds    []string // shell commands that it must hold
	Passes   []string // look-alikes that must pass
}

// Rules lists the built-in rules.
func Rules() []Rule { return nil }

// Finding is a rule's objection to one effect.
type Finding struct {
	Verdict event.Verdict
	Effect  effect.Effect
	// Undoable is set on an ask that a snapshot of the ruling's files turns into an allow.
	Undoable bool
}

// Ref is a stash or branch that a call would drop.
type Ref struct {
	Repo, Name, Commit string
}

// Ruling is all that the policy has to say about a call.
type Ruling struct {
	Findings []Finding
	// Files are the files, links and folders whose content the call would destroy, and git could not give back.
	Files []string
	Refs  []Ref
}

// Judge applies the built-in rules.
func Judge(context.Context, event.Call, *intel.Report, Options) Ruling { return Ruling{} }

// Strictest gives the verdict of the first finding that no other exceeds.
func Strictest(findings []Finding) event.Verdict {
	var verdict event.Verdict
	for _, f := range findings {
		if f.Verdict.Decision > verdict.Decision {
			verdict = f.Verdict
		}
	}
	return verdict
}
