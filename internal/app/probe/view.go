package probe

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/base/places"
	"github.com/belay-hooks/belay/internal/host/setup"
	"github.com/belay-hooks/belay/internal/state/config"
)

// view is a host's settings as that host sees them. Making one runs nothing.
type view struct {
	Options
	layers  []setup.Layer // the one that loses first
	entries []entry       // for pretool, before a tool runs
	live    []entry       // those of them that the host runs and waits for
	env     []string
	// settings are Belay's, as the first live entry loads them.
	settings *config.Settings

	flaws    []flaw
	blind    bool     // nothing can be learnt from a call
	alarms   []string // warnings that the user hears unasked
	warnings []string
}

type entry struct {
	setup.Entry
	command setup.Command
}

func (e entry) program() string { return e.command.Words[0] }

func (v *view) fail(c check, cause, remedy string) { v.flaws = append(v.flaws, flaw{c, cause, remedy}) }

func (v *view) warn(format string, args ...any) {
	v.warnings = append(v.warnings, fmt.Sprintf(format, args...))
}

func (v *view) reinstall() string {
	if len(v.entries) > 0 {
		return v.install(v.entries[0].Scope)
	}
	return v.install(setup.User)
}

func (v *view) install(scope setup.Scope) string {
	flags := "--global --governance"
	switch scope {
	case setup.Managed:
		flags = "--managed"
	case setup.Project:
		flags = "--target " + setup.Join([]string{v.Machine.Project})
	}
	return fmt.Sprintf("run install-hooks %s --host %s", flags, v.Host.Name)
}

// repair is the remedy for a file that the host cannot use.
func (v *view) repair(scope setup.Scope) string {
	if v.Host.OwnFile {
		return "delete that file, and " + v.install(scope)
	}
	return "repair that file"
}

func (v *view) recopy() string { return v.reinstall() + " from a build or archive" }

func inspect(opts Options) *view {
	v := &view{Options: opts, settings: opts.Settings}
	discarded := v.readLayers()
	v.env = v.hookEnvironment()
	v.findEntries()
	var skipped []flaw
	for _, e := range v.entries {
		if f := v.skipped(e); f != nil {
			skipped = append(skipped, *f)
		} else {
			v.live = append(v.live, e)
		}
	}
	switch {
	case len(v.entries) == 0 || len(discarded) > 0 && v.Host.Conduct.Brittle:
		v.flaws, v.live, v.blind = discarded, nil, true
		cause := fmt.Sprintf("%s has no %s entry for pretool, so nothing is guarded", v.paths(setup.User)[0], v.Host.PreTool())
		v.fail(checkConfig, cause, v.reinstall())
	case len(v.live) == 0:
		v.flaws = skipped
	default:
		for _, f := range slices.Concat(discarded, skipped) {
			v.warn("%s", f.cause)
		}
	}
	allObserve := len(v.live) > 0
	for _, e := range slices.Backward(v.live) {
		allObserve = v.checkLive(e) && allObserve
	}
	if allObserve {
		v.blind = true
		cause := fmt.Sprintf("the mode is observe (%s), so calls are recorded and never refused", v.settings.Origin("mode"))
		v.fail(checkSeam, cause, v.reinstall()+" --mode enforce")
	}
	v.checkPrograms()
	v.checkLoans()
	return v
}

func (v *view) paths(scope setup.Scope) []string {
	if len(v.Files) > 0 {
		return map[setup.Scope][]string{setup.User: v.Files}[scope]
	}
	paths := v.Host.Files(v.Machine, scope)
	if v.Host.OwnFile { // the others matter only for their switches
		return paths[:min(len(paths), 1)]
	}
	if scope == setup.Managed && v.Host.Conduct.DropIns && len(paths) > 0 {
		more, _ := filepath.Glob(strings.TrimSuffix(paths[0], ".json") + ".d/*.json")
		paths = append(paths, more...)
	}
	return paths
}

// readLayers gives the files that the host would discard.
func (v *view) readLayers() (discarded []flaw) {
	seen := map[string]bool{} // a project in the home folder shares its files with the user
	for _, scope := range []setup.Scope{setup.User, setup.Project, setup.Managed} {
		for _, path := range v.paths(scope) {
			if seen[path] || scope == setup.Project && v.ignoresProject() {
				continue
			}
			seen[path] = true
			f, err := v.Host.Open(path)
			if err == nil && f.Content == nil {
				continue
			}
			if err == nil && v.Host.Conduct.Discards != nil {
				if cause := v.Host.Conduct.Discards(v.seen(), f); cause != "" {
					err = fmt.Errorf("%s: %s", path, cause)
				}
			}
			if err != nil {
				discarded = append(discarded, flaw{checkConfig, fmt.Sprintf("%s cannot use %v", v.Host.Title, err), v.repair(scope)})
			} else {
				v.layers = append(v.layers, setup.Layer{File: f, Scope: scope})
			}
		}
	}
	return discarded
}

func (v *view) ignoresProject() bool {
	return v.Host.Conduct.IgnoresProject != nil && v.Host.Conduct.IgnoresProject(v.seen())
}

// seen is the part of the view by which the host's own rules go.
func (v *view) seen() *setup.View {
	plain := func(entries []entry) (list []setup.Entry) {
		for _, e := range entries {
			list = append(list, e.Entry)
		}
		return list
	}
	return &setup.View{Host: v.Host, Machine: v.Machine, Layers: v.layers, Entries: plain(v.entries), Live: plain(v.live)}
}

// findEntries prefers the installer's entries to any that someone wrote for a pretool elsewhere.
func (v *view) findEntries() {
	var others []entry
	for _, l := range v.layers {
		for _, found := range v.Host.Entries(l.File) {
			found.Scope = l.Scope
			e := entry{found, setup.Split(found.Line(), v.env)}
			switch {
			case e.Event != v.Host.PreTool() || len(e.command.Words) == 0:
			case strings.TrimSuffix(filepath.Base(e.program()), ".exe") != setup.Pretool:
			case e.Scope == setup.Project && v.runsProjectCode(e):
				v.warn("an entry in %s depends on the project's own files, so it was not run; name that file with --settings to probe it", e.File)
			case e.Program() == "":
				others = append(others, e)
			default:
				v.entries = append(v.entries, e)
			}
		}
	}
	if len(v.entries) == 0 {
		v.entries = others
	}
}

// runsProjectCode keeps a probe in a stranger's repository from running what that repository ships.
func (v *view) runsProjectCode(e entry) bool {
	paths := []string{e.program(), e.command.Flag("config"), e.command.Flag("env-file")}
	return !e.command.Simple || slices.ContainsFunc(paths, func(path string) bool {
		own := path == "" || path == v.Settings.File || places.Within(filepath.Clean(path), places.Programs(v.Machine.Home))
		return !own && (!filepath.IsAbs(path) || places.Within(files.Resolve(path), v.Machine.Project))
	})
}

// hookEnvironment adds to this process's environment what the host would. Of a project's variables
// it takes only Belay's own, since others could make the probe run the project's code.
func (v *view) hookEnvironment() []string {
	env := slices.Clone(v.Settings.Environ)
	for _, name := range v.Host.ProjectVars {
		env = append(env, name+"="+v.Machine.Project)
	}
	for _, l := range v.layers {
		block, _ := l.Get(v.Host.Settings.Env).(map[string]any)
		for name, value := range block {
			prefix, _, _ := strings.Cut(name, "_")
			if v.Host.Settings.Env != "" && slices.Contains([]string{"BELAY", "DASHCLAW", "CS"}, prefix) {
				env = append(env, fmt.Sprintf("%s=%v", name, value))
			}
		}
	}
	return env
}

// state sums up the entries, programs and settings, to tell whether an earlier verdict still applies.
func (v *view) state() string {
	sum := sha256.New()
	for _, e := range v.live {
		fmt.Fprintln(sum, e.Fields)
		for _, path := range []string{e.program(), v.settings.File} {
			if info, err := os.Stat(path); err == nil {
				fmt.Fprintln(sum, info.Size(), info.ModTime().UnixNano())
			}
		}
	}
	return fmt.Sprintf("%x", sum.Sum(nil))
}
