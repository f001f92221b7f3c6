package dashclaw

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/intel"
	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/base/places"
)

// grade places something on the scale that DashClaw's policies are written against.
type grade struct {
	intent, actionType string
	risk               int
}

const (
	destructive = "destructive"
	readOnly    = "readonly"
	riskSystem  = 75
)

var (
	gradeRead        = grade{intent: readOnly, actionType: "review", risk: 5}
	gradePackage     = grade{intent: "package_management", actionType: "build", risk: 30}
	gradeInterpreter = grade{intent: "interpreter", actionType: "build", risk: 35}
	gradeWrite       = grade{intent: "write", actionType: "apply", risk: 35}
	gradeRebuildable = grade{intent: destructive, actionType: "cleanup", risk: 35}
	gradeNetwork     = grade{intent: "network", actionType: "api", risk: 40}
	gradeInline      = grade{intent: "interpreter", actionType: "build", risk: 45}
	gradeProcess     = grade{intent: "process_management", actionType: "other", risk: 50}
	gradeBounded     = grade{intent: destructive, actionType: "cleanup", risk: 55}
	gradeUnknown     = grade{intent: "unknown", actionType: "other", risk: 70}
	gradeSystem      = grade{intent: "system_admin", actionType: "deploy", risk: riskSystem}
	gradePublish     = grade{intent: "package_management", actionType: "deploy", risk: riskSystem}
	gradeSpend       = grade{intent: "spend", actionType: "spend", risk: riskSystem}
	gradeLeak        = grade{intent: "network", actionType: "security", risk: 100}
	gradeDestructive = grade{intent: destructive, actionType: "security", risk: 100}
)

func (g grade) reversible() bool { return g.intent != destructive && g.intent != "spend" }

// or gives the graver of two grades. At equal risk a loss is graver than what can be taken back.
func (g grade) or(other grade) grade {
	if other.risk > g.risk || other.risk == g.risk && !other.reversible() {
		return other
	}
	return g
}

type shellFacts struct {
	Intent     string  `json:"intent"`
	Risk       int     `json:"risk_score"`
	Reversible bool    `json:"reversible"`
	Checks     []check `json:"validations"`

	actionType string
}

type check struct {
	Check  string `json:"check"`
	Result string `json:"result"`
	Reason string `json:"reason"`
}

func (g grade) facts() shellFacts {
	return shellFacts{Intent: g.intent, Risk: g.risk, Reversible: g.reversible(), Checks: []check{}, actionType: g.actionType}
}

// check reports a finding, once for each kind.
func (f *shellFacts) check(name, result, reason string) {
	if !slices.ContainsFunc(f.Checks, func(c check) bool { return c.Check == name }) {
		f.Checks = append(f.Checks, check{name, result, reason})
	}
}

// gradeShell takes the gravest of a command's programs and effects, wherever in it they stand.
func (c Client) gradeShell(call event.Call, report *intel.Report) shellFacts {
	worst, reversible, deletes := gradeRead, true, 0
	if len(report.Scripts) > 0 {
		worst = gradeInterpreter
	}
	for _, command := range report.Commands {
		worst = worst.or(gradeProgram(command, report.Scripts))
	}
	for _, e := range report.Effects {
		g := gradeEffect(e, call, report)
		if g == gradeBounded {
			deletes++
			if deletes > 3 {
				g = gradeDestructive
			}
		}
		worst, reversible = worst.or(g), reversible && g.reversible()
	}
	f := worst.facts()
	f.Reversible = f.Reversible && reversible
	switch worst {
	case gradeDestructive:
		f.check("destructive_command", "warn", "destroys data, or runs code that cannot be seen")
	case gradeInline:
		f.check("interpreter_validation", "warn", "runs code that is given inline")
	case gradeBounded, gradeRebuildable:
		f.check("destructive_command", "allow", "deletes a few named files, or what can be rebuilt")
	}
	c.weighPaths(&f, report.Effects)
	f.Risk = min(f.Risk, 100)
	return f
}

// weighPaths raises the risk for what is written, and for secrets.
func (c Client) weighPaths(f *shellFacts, effects []effect.Effect) {
	writes := slices.ContainsFunc(effects, changesFile)
	if writes {
		f.Risk = max(f.Risk, gradeWrite.risk)
	}
	if slices.ContainsFunc(effects, func(e effect.Effect) bool { return e.Secret != "" || e.Kind == effect.Reveal }) {
		f.Risk = max(f.Risk+15, 35)
	}
	if slices.ContainsFunc(effects, func(e effect.Effect) bool { return changesFile(e) && places.IsSystem(e.Path) }) {
		f.Risk = max(f.Risk, riskSystem)
		if c.PermissionMode == "workspace_write" {
			f.check("mode_validation", "warn", "changes a system folder")
			f.Risk += 10
		}
	}
	if c.PermissionMode != readOnly {
		return
	}
	if writes || !isAny(f.Intent, readOnly, gradeNetwork.intent, gradeUnknown.intent) {
		f.check("read_only_validation", "block", "changes something, in read-only mode")
		f.Risk = max(f.Risk, 85)
	} else {
		f.check("read_only_validation", "allow", "changes nothing")
	}
}

func gradeEffect(e effect.Effect, call event.Call, report *intel.Report) grade {
	var program string
	if e.Command > 0 && e.Command <= len(report.Commands) {
		program = report.Commands[e.Command-1].Name
	}
	switch e.Op {
	case effect.Move, effect.History:
		return gradeWrite
	case effect.Processes:
		return gradeProcess
	case effect.Disk, effect.Fork, effect.Hidden:
		return gradeDestructive
	}
	switch e.Kind {
	case effect.Delete:
		return gradeDelete(e, call)
	case effect.GitDiscard, effect.GitRewrite, effect.Destroy, effect.RunDownloaded, effect.Unguard:
		return gradeDestructive
	case effect.Publish:
		return gradePublish
	case effect.Spend:
		return gradeSpend
	case effect.System:
		return gradeSystem
	case effect.Send:
		if e.Secret != "" {
			return gradeLeak
		} else if program != "git" && !slices.Contains(packagePrograms, program) {
			return gradeNetwork
		}
	case effect.Unknown:
		if !isInterpreter(program) || e.Op == effect.Limit {
			return gradeUnknown
		}
	}
	return gradeRead
}

func gradeDelete(e effect.Effect, call event.Call) grade {
	switch {
	case e.Unresolved || e.Path == "":
	case e.Machine == "" && rebuildable(e.Path, files.Resolve(cmp.Or(call.Workspace, call.Cwd))):
		return gradeRebuildable
	case !e.Recursive && e.Pattern == "" && !strings.ContainsAny(e.Source, "*?["):
		return gradeBounded
	}
	return gradeDestructive
}

var buildOutput = []string{
	".next", ".turbo", ".cache", ".parcel-cache", "dist", "coverage", "node_modules", "__pycache__", ".pytest_cache",
	".nuxt", ".svelte-kit",
}

// rebuildable knows build output in the workspace, and scratch files outside it.
func rebuildable(path, workspace string) bool {
	if places.Within(path, workspace) {
		names := strings.Split(filepath.ToSlash(path[len(workspace):]), "/")
		return slices.ContainsFunc(names, func(name string) bool { return slices.Contains(buildOutput, name) })
	}
	home, _ := os.UserHomeDir()
	if places.Within(workspace, path) || places.Within(home, path) || places.Within(path, home) {
		return false
	}
	return fitsAny(path, "/tmp/*", "/var/tmp/*", "/private/tmp/*", "/private/var/folders/*")
}
