// Package judge gives the local verdict on a call: the embedded policy as the settings shape it.
// It changes nothing, so the hooks and the commands that only explain share it.
package judge

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/intel"
	"github.com/belay-hooks/belay/internal/config"
	"github.com/belay-hooks/belay/internal/journal"
	"github.com/belay-hooks/belay/internal/policy"
)

// Local is the source of every verdict that is reached on this machine.
const Local = "local"

// Judge judges the calls of one project.
type Judge struct {
	// Settings are the user's, as tightened by the project's file.
	Settings *config.Settings
	// Broken is the mistake in the project's file, if any.
	Broken error

	project string
}

// Project is the folder whose settings, snapshots and approvals apply to a call.
func Project(call event.Call) string { return cmp.Or(call.Workspace, call.Cwd) }

// For reads the project's own settings.
func For(s *config.Settings, project string) Judge {
	j := Judge{project: project}
	j.Settings, j.Broken = s.ForProject(project)
	return j
}

// Case is a call with all that was found about it.
type Case struct {
	policy.Ruling
	Call     event.Call
	Report   *intel.Report
	Settings *config.Settings
}

// Examine analyses a call and applies the built-in rules. The session may be nil.
func (j Judge) Examine(ctx context.Context, call event.Call, session *intel.Session) *Case {
	s := j.Settings
	c := &Case{Call: call, Settings: s}
	c.Report = intel.Analyze(ctx, call, intel.Options{Home: s.Home, Environ: s.Environ, Session: session})
	if s.LocalRules && call.Type == event.PreAction {
		c.Ruling = policy.Judge(ctx, call, c.Report, j.options(call))
	}
	return c
}

func (j Judge) options(call event.Call) policy.Options {
	s := j.Settings
	own := []string{s.File, s.ManagedFile, s.StateDir}
	if filepath.Ext(s.Host) != "" {
		mapping, _ := filepath.Abs(s.Host)
		own = append(own, mapping)
	}
	o := policy.Options{
		Home: s.Home, Environ: s.Environ, Preset: s.Preset,
		OwnPaths:          slices.DeleteFunc(own, func(path string) bool { return path == "" }),
		ProtectedBranches: s.ProtectedBranches, TrustedHosts: s.TrustedHosts,
	}
	if s.Strict() {
		o.Preset = "strict"
	}
	return o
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
	v.Source, v.Subject, v.Reason = Local, journal.Masked(v.Subject), journal.Masked(v.Reason)
	return Harden(c.Settings, v)
}

// Harden turns an ask into a denial where the settings leave nothing to a person.
func Harden(s *config.Settings, v event.Verdict) event.Verdict {
	if v.Decision == event.Ask && (s.Strict() || s.Posture == "benchmark") {
		v.Decision = event.Deny
	}
	return v
}
