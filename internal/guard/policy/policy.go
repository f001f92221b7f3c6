// Package policy is the embedded guard: it turns effects into a verdict by asking what would be lost.
package policy

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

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

// maxNamed is how many named files with uncommitted work a call may drop on the strength of a snapshot.
const maxNamed = 5

// judge holds the state of one ruling.
type judge struct {
	*machine
	ctx    context.Context
	call   event.Call
	report *intel.Report
	ruling Ruling

	named   map[string]bool // the files of the undoable findings
	changes map[string]*repoChanges
	walked  int
}

// Judge applies the built-in rules. It asks git only where a destructive effect needs the answer.
func Judge(ctx context.Context, call event.Call, report *intel.Report, opts Options) Ruling {
	j := &judge{
		machine: newMachine(call, opts), ctx: ctx, call: call, report: report,
		named: map[string]bool{}, changes: map[string]*repoChanges{},
	}
	tooMuchGit := j.limitGit()
	for _, e := range report.Effects {
		if e.Git == nil || !tooMuchGit {
			j.effect(e)
		}
	}
	if len(j.named) > maxNamed {
		for i := range j.ruling.Findings {
			if f := &j.ruling.Findings[i]; f.Undoable {
				f.Undoable, f.Verdict.Reason = false, "would lose uncommitted work in "+j.list(slices.Sorted(maps.Keys(j.named)))
			}
		}
	}
	// What a snapshot cannot settle comes first, and so is what a hold names.
	slices.SortStableFunc(j.ruling.Findings, func(a, b Finding) int { return cmp.Compare(rank(a), rank(b)) })
	slices.Sort(j.ruling.Files)
	j.ruling.Files = slices.Compact(j.ruling.Files)
	return j.ruling
}

// limitGit objects to a call that would take too many questions to git, and reports whether it did.
func (j *judge) limitGit() bool {
	const maxEffects, maxPathspecs = 100, 1000
	effects, pathspecs := 0, 0
	for _, e := range j.report.Effects {
		if e.Git == nil {
			continue
		}
		effects, pathspecs = effects+1, pathspecs+len(e.Git.Pathspecs)
		if effects > maxEffects || pathspecs > maxPathspecs {
			j.add(&analysisLimit, e, "cannot be judged: it has git drop more than 100 things, or names more than 1,000 paths to it", false)
			return true
		}
	}
	return false
}

func rank(f Finding) int {
	if f.Undoable {
		return 1
	}
	return 0
}

func (j *judge) effect(e effect.Effect) {
	switch e.Kind {
	case effect.Read:
	case effect.Delete:
		j.delete(e)
	case effect.Write:
		j.write(e)
	case effect.ChangeMode:
		j.changeMode(e)
	case effect.GitDiscard, effect.GitRewrite:
		j.git(e)
	case effect.Reveal:
		j.reveal(e)
	case effect.Send:
		j.send(e)
	case effect.Unknown:
		j.unknown(e)
	default:
		j.declared(e)
	}
}

// object records that a rule objects to e, which would do what reason says.
func (j *judge) object(r *Rule, e effect.Effect, reason string) {
	j.add(r, e, "would "+reason, false)
}

func (j *judge) add(r *Rule, e effect.Effect, reason string, undoable bool) {
	// A call that was not read to its end may hold a denial, so no preset lets it pass.
	if j.opts.Preset == "low" && r.Decision != event.Deny && r != &analysisLimit {
		return
	}
	if e.Machine != "" {
		reason += ", on " + e.Machine
	}
	if e.Script != "" {
		reason += " (in " + j.short(e.Script) + ")"
	}
	verdict := event.Verdict{Decision: r.Decision, Subject: e.Source, Reason: reason, Rule: r.ID, Instead: r.Instead, Source: "local"}
	j.ruling.Findings = append(j.ruling.Findings, Finding{verdict, e, undoable})
}

// list names a few files, and says how many there are.
func (j *judge) list(paths []string) string {
	const shown = 5
	names := make([]string, min(len(paths), shown))
	for i := range names {
		names[i] = j.short(paths[i])
	}
	switch text := strings.Join(names, ", "); {
	case len(paths) == 1:
		return text
	case len(paths) > shown:
		return fmt.Sprintf("%d files: %s and %d more", len(paths), text, len(paths)-shown)
	default:
		return fmt.Sprintf("%d files: %s", len(paths), text)
	}
}

// target names what an effect works on.
func (j *judge) target(e effect.Effect) string {
	switch e.Pattern {
	case "":
		return j.short(e.Path)
	case "*":
		return "everything in " + j.short(e.Path)
	}
	return e.Pattern + " in " + j.short(e.Path)
}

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
