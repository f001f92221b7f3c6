// Package judge gives the local verdict on a call: the embedded policy as the settings shape it.
// It changes nothing, so the hooks and the commands that only explain share it.
package judge

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/intel"
	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/base/gitstate"
	"github.com/belay-hooks/belay/internal/base/paths"
	"github.com/belay-hooks/belay/internal/base/session"
	"github.com/belay-hooks/belay/internal/guard/mask"
	"github.com/belay-hooks/belay/internal/guard/policy"
	"github.com/belay-hooks/belay/internal/state/config"
	"github.com/belay-hooks/belay/internal/state/journal"
)

// Local is the source of every verdict that is reached on this machine.
const Local = "local"

// Judge judges the calls of one project.
type Judge struct {
	// Settings are the user's, as changed by the project's file.
	Settings *config.Settings
	// Broken is the mistake in the project's file, if any.
	Broken error

	project   string
	workspace func() string
}

// Project is the folder in which the host was started. The search for the project's settings begins there.
func Project(call event.Call) string { return paths.Local(cmp.Or(call.Workspace, call.Cwd)) }

// For reads the project's own settings.
func For(s *config.Settings, project string) Judge {
	j := Judge{project: project, workspace: sync.OnceValue(func() string { return gitstate.Workspace(project, s.Home) })}
	j.Settings, j.Broken = s.ForProject(project)
	return j
}

// Workspace is the repository that holds the project folder, or else that folder, with links resolved.
// It is "" for a folder that cannot be a workspace, such as the home folder. The disk is asked once.
func (j Judge) Workspace() string { return j.workspace() }

// Top is the folder to which checkpoints and exceptions belong: the workspace, or else the project folder.
func (j Judge) Top() string {
	if workspace := j.Workspace(); workspace != "" {
		return workspace
	}
	return files.Resolve(j.project)
}

// Case is a call with all that was found about it.
type Case struct {
	policy.Ruling
	Call     event.Call
	Report   *intel.Report
	Settings *config.Settings
	// Exception is the id of an own rule that lifted a hold, if one did.
	Exception string

	builtIn []policy.Finding // as they were before the own rules
}

// Past is what is kept of a session's earlier calls.
type Past struct {
	Folder  session.Folder
	Session *intel.Session // the analyser's part of that folder
}

// Recall gives the past of a call's session, which is empty where none is kept.
func Recall(s *config.Settings, call event.Call) *Past {
	if s.StateDir == "" || call.Session == "" || IsProbe(call.Session) {
		return &Past{}
	}
	root := session.Root(s.StateDir)
	return &Past{Folder: session.Open(root, call.Host, call.Session), Session: intel.OpenSession(root, call)}
}

// Examine analyses a call and applies the built-in rules, then the own ones, then those that no
// rule can lift. The past may be nil.
func (j Judge) Examine(ctx context.Context, call event.Call, past *Past) *Case {
	s := j.Settings
	if past == nil {
		past = &Past{}
	}
	c := &Case{Call: call, Settings: s}
	c.Report = intel.Analyze(ctx, call, intel.Options{Home: s.Home, Environ: s.Environ, Session: past.Session})
	if s.LocalRules && call.Type == event.PreAction {
		c.Ruling = policy.Judge(ctx, call, c.Report, j.options())
		j.holdForIncluded(c)
		c.builtIn = slices.Clone(c.Findings)
		j.applyOwn(c, s.AllRules())
		j.holdForProjectFile(c)
	}
	rule, blocked := Blocked(s.Remote.BlockedTools, call.Tool, c.Report.Commands)
	if blocked && call.Type == event.PreAction && !IsProbe(call.Session) {
		v := BlockedTool(call, rule+" is among the blocked_tools in the settings")
		c.Findings = slices.Insert(c.Findings, 0, policy.Finding{Verdict: v})
	}
	if v, held := mask.Refusal(call, c.Report, past.Folder); held {
		c.Findings = slices.Insert(c.Findings, 0, policy.Finding{Verdict: v})
	}
	return c
}

// BlockedTool is the refusal of a tool that the agent may not use at all.
func BlockedTool(call event.Call, reason string) event.Verdict {
	return event.Verdict{
		Decision: event.Deny, Rule: "blocked-tool", Subject: call.Tool.Name, Reason: reason,
		Instead: "do without this tool, or tell the user what you need it for",
	}
}

// IsProbe knows the sessions of liveness-probe, which leave no trace.
func IsProbe(session string) bool { return strings.HasPrefix(session, "liveness-probe-") }

func (j Judge) options() policy.Options {
	s := j.Settings
	own := append([]string{s.File, s.ManagedFile, s.StateDir, s.ConsentDir()}, s.Included...)
	if filepath.Ext(s.Host) != "" {
		mapping, _ := filepath.Abs(s.Host)
		own = append(own, mapping)
	}
	o := policy.Options{
		Home: s.Home, Environ: s.Environ, Preset: s.Preset,
		OwnPaths:          slices.DeleteFunc(own, func(path string) bool { return path == "" }),
		ProtectedBranches: s.ProtectedBranches, TrustedHosts: s.TrustedHosts,
		ScratchPaths: j.inProject(s.ScratchPaths),
	}
	for _, pattern := range j.paths(s.Workspaces, j.project) {
		found, _ := doublestar.FilepathGlob(pattern) // the pattern was checked when it was read
		o.Workspaces = append(o.Workspaces, found...)
	}
	if s.Strict() {
		o.Preset = "strict"
	}
	return o
}

// WantsSnapshot reports whether the call may run, and would then destroy what can be saved.
func (c *Case) WantsSnapshot() bool {
	if len(c.Files)+len(c.Refs) == 0 {
		return false
	}
	excused := c.Excused()
	// The posture may refuse an ask that a checkpoint would have settled.
	mayBeCovered := c.Settings.Checkpoints.AllowCovered && policy.Strictest(excused.Findings).Decision != event.Deny
	return c.Settings.Mode == config.Observe || excused.Verdict().Decision != event.Deny || mayBeCovered || c.Paused()
}

// Excused gives the case as it stands once a snapshot holds its files.
func (c *Case) Excused() *Case {
	excused := *c
	excused.Findings = slices.DeleteFunc(slices.Clone(c.Findings), func(f policy.Finding) bool { return f.Undoable })
	return &excused
}

// Unsaved gives the case as it stands when no snapshot could be made, for this cause.
func (c *Case) Unsaved(cause error) *Case {
	unsaved := *c
	unsaved.Findings = slices.Clone(c.Findings)
	for i, f := range unsaved.Findings {
		if f.Undoable || f.Verdict.Decision == event.Ask && changesFiles(f.Effect) {
			unsaved.Findings[i].Verdict.Reason += "; no snapshot was made: " + cause.Error()
		}
	}
	return &unsaved
}

// Holds gives the verdict of each finding that holds the call, with secrets masked.
func (c *Case) Holds() []event.Verdict {
	var holds []event.Verdict
	for _, f := range c.Findings {
		if v := f.Verdict; v.Decision.Holds() {
			holds = append(holds, masked(v))
		}
	}
	return slices.Compact(holds)
}

func masked(v event.Verdict) event.Verdict {
	v.Source, v.Subject, v.Reason = Local, journal.Masked(v.Subject), journal.Masked(v.Reason)
	return v
}

// Verdict is the strictest finding, under the preset and the posture, with secrets masked.
func (c *Case) Verdict() event.Verdict {
	v := policy.Strictest(c.Findings)
	if v.Decision == event.Allow {
		return v
	}
	if v.Decision == event.Ask && c.Settings.Posture == "permissive" && !c.Settings.Strict() {
		v.Decision = event.Warn
	}
	return Harden(c.Settings, masked(v))
}
