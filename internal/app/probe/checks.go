package probe

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/belay-hooks/belay/internal/guard/judge"
	"github.com/belay-hooks/belay/internal/host/setup"
	"github.com/belay-hooks/belay/internal/state/config"
)

func (v *view) entryFlaw(c check, e entry, format string, args ...any) *flaw {
	return &flaw{c, fmt.Sprintf("the entry in %s ", e.File) + fmt.Sprintf(format, args...), v.reinstall()}
}

// skipped says why the host would not run an entry, or why it would not decide every call.
func (v *view) skipped(e entry) *flaw {
	var found *setup.Flaw
	if v.Host.Conduct.Skips != nil {
		found = v.Host.Conduct.Skips(v.seen(), e.Entry)
	}
	if own := v.checkEntry(e); found == nil || found.Symptom && own != nil {
		return own
	}
	return &flaw{checkConfig, found.Cause, cmp.Or(found.Remedy, v.reinstall())}
}

// checkEntry says why an entry would not decide every call, on any host.
func (v *view) checkEntry(e entry) *flaw {
	if missed := v.unmatched(e.Matcher); len(missed) > 0 {
		return v.entryFlaw(checkConfig, e, "has the matcher %q, which misses %s", fmt.Sprint(e.Matcher), strings.Join(missed, ", "))
	}
	if e.Fields["async"] == true && v.Host.Conduct.Async {
		return v.entryFlaw(checkConfig, e, "is async, so the host does not wait for its verdict")
	}
	written, isNumber := e.WrittenTimeout().(float64)
	switch {
	case e.WrittenTimeout() == nil:
	case !isNumber || written <= 0:
		return v.entryFlaw(checkTimeout, e, "has the timeout %#v, which is not a positive number", e.WrittenTimeout())
	case v.Host.Conduct.Overflows && written > math.MaxInt32:
		return v.entryFlaw(checkTimeout, e, "has a timeout so long that it overflows and fires at once")
	case e.Timeout() < time.Second && !e.FailsClosed():
		return v.entryFlaw(checkTimeout, e, "has a timeout of only %v, after which the call runs", e.Timeout())
	}
	return nil
}

// unmatched lists the tools that run commands or touch files, and that a matcher leaves out.
func (v *view) unmatched(matcher any) []string {
	if matcher == nil {
		return nil
	}
	pattern, isText := matcher.(string)
	return slices.DeleteFunc(slices.Clone(v.Host.Conduct.Tools), func(tool string) bool {
		return isText && (pattern == "" || v.Host.Conduct.Matches(pattern, tool))
	})
}

// programFault says what is wrong with a program, if anything, and whether it can still be run.
func programFault(path string) (cause string, runs bool) {
	switch _, err := exec.LookPath(path); {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, exec.ErrNotFound):
		return "the program " + path + " is missing", false
	case err != nil:
		return "the program " + path + " is not executable", false
	case setup.Replaced(path):
		return "the program " + path + " was replaced after it was installed", true
	}
	return "", true
}

// checkPrograms raises the alarm over any of Belay's programs, where no flaw names it already.
func (v *view) checkPrograms() {
	seen := map[string]bool{}
	for _, l := range v.layers {
		for _, e := range v.Host.Entries(l.File) {
			if name := e.Program(); name != "" && !seen[name] {
				seen[name] = true
				cause, _ := programFault(setup.Split(e.Line(), v.env).Words[0])
				if cause != "" && !slices.ContainsFunc(v.flaws, func(f flaw) bool { return f.cause == cause }) {
					v.alarms = append(v.alarms, cause+"; "+v.recopy())
				}
			}
		}
	}
}

// checkLive looks at the program and the settings behind an entry that the host runs, and reports
// whether it only observes.
func (v *view) checkLive(e entry) (observes bool) {
	if cause, runs := programFault(e.program()); !runs {
		v.fail(checkConfig, cause, v.recopy())
	}
	flag := e.command.Flag
	settings, err := judge.LoadSettings(config.Sources{
		Environ: slices.Concat(v.env, e.command.Env),
		Flags:   config.Flags{Config: flag("config"), EnvFile: flag("env-file"), Mode: flag("mode"), Guard: flag("guard")},
	})
	v.settings = settings
	if err != nil {
		cause := fmt.Sprintf("pretool refuses every call, since it cannot load its settings: %v", err)
		v.fail(checkHarmless, cause, "repair the settings, then see belay config")
		return false
	}
	v.checkWait(e)
	project, _ := settings.ForProject(v.Machine.Project)
	return project.Mode == config.Observe
}

// checkWait compares the host's patience with pretool's.
func (v *view) checkWait(e entry) {
	deadline, timeout := v.settings.Deadline(), e.Timeout()
	if limit, err := time.ParseDuration(e.command.Flag("deadline")); err == nil {
		if limit < deadline && timeout != v.Host.MaxTimeout {
			v.warn("the entry in %s gives up after %v, but the settings need %v; %s", e.File, limit, deadline, v.reinstall())
		}
		deadline = limit
	}
	switch {
	case timeout <= deadline && !e.FailsClosed():
		const cause = "has a timeout of %v, but pretool may take %v, and a late verdict lets the call run"
		v.flaws = append(v.flaws, *v.entryFlaw(checkTimeout, e, cause, timeout, deadline))
	case timeout < time.Second:
		v.flaws = append(v.flaws, *v.entryFlaw(checkTimeout, e, "has a timeout of only %v, after which the call is refused", timeout))
	case timeout <= deadline:
		v.warn("the timeout of %v in %s is shorter than the %v that pretool may take; %s", timeout, e.File, deadline, v.reinstall())
	case v.Host.MaxTimeout > 0 && timeout > v.Host.MaxTimeout, timeout > 7*24*time.Hour:
		v.warn("the timeout of %v in %s is longer than %s may honour; %s", timeout, e.File, v.Host.Title, v.reinstall())
	}
	if v.Host.FailClosed.Key != "" && !e.FailsClosed() {
		v.warn("the entry in %s lacks %s, so a crash of the hook lets the call run; %s", e.File, v.Host.FailClosed.Key, v.reinstall())
	}
}

// checkLoans looks at the entries of another host that this one runs too.
func (v *view) checkLoans() {
	for _, path := range v.Host.UnstartableLoans(v.Machine) {
		const text = "%s also runs the entry in %s, whose path it cannot start, and may then refuse every call; run install-hooks again for %s"
		v.alarms = append(v.alarms, fmt.Sprintf(text, v.Host.Title, path, v.Host.Borrows.From.Name))
	}
}

func (v *view) checkFolderTrust() {
	if v.Host.Conduct.Distrusts == nil || len(v.entries) == 0 {
		return
	}
	if effect := v.Host.Conduct.Distrusts(v.seen()); effect != "" {
		v.warn("%s does not trust %s yet; %s", v.Host.Title, v.Machine.Project, effect)
	}
}
