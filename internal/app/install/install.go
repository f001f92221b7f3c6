package install

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/belay-hooks/belay/intel"
	"github.com/belay-hooks/belay/internal/app/probe"
	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/base/places"
	"github.com/belay-hooks/belay/internal/base/words"
	"github.com/belay-hooks/belay/internal/guard/judge"
	"github.com/belay-hooks/belay/internal/host/setup"
	"github.com/belay-hooks/belay/internal/state/config"
)

// installer is one run of install-hooks.
type installer struct {
	options
	stdout, stderr io.Writer
	failed         bool

	at       setup.Machine
	programs string // their folder as the entries name it, which is without the staging root
	settings *config.Settings
}

func (in *installer) say(format string, args ...any) {
	fmt.Fprintln(in.stdout, words.Plain(fmt.Sprintf(format, args...)))
}

func (in *installer) warn(format string, args ...any) {
	fmt.Fprintln(in.stderr, "install-hooks:", words.Plain(intel.Mask(fmt.Sprintf(format, args...))))
}

func (in *installer) fail(err error) {
	in.warn("%v", err)
	in.failed = true
}

// did words an action for a real run or a dry one.
func (in *installer) did(done, toDo string) string {
	if in.DryRun {
		return "would " + toDo
	}
	return done
}

// staged gives the place on this disk of a path that an entry names.
func (in *installer) staged(path string) string { return filepath.Join(in.at.Root, path) }

func (in *installer) run() (err error) {
	if in.at, err = in.machine(); err != nil {
		return err
	}
	in.programs = places.Programs(in.at.Home)
	if in.Managed {
		in.programs = setup.ManagedPrograms()
	}
	// The hosts find the user's own settings where a project in the home folder would keep its.
	if in.scope() == setup.Project && in.at.Project == files.Resolve(in.at.Home) {
		in.Global, in.Governance = true, true
		in.say("The home folder is no project, so this is for every project, as with --global --governance.")
	}
	switch {
	case in.Purge:
		return in.purge()
	case in.Uninstall:
		targets, err := in.targets(setup.All())
		in.uninstall(targets)
		return err
	}
	return in.install()
}

func (in *installer) install() error {
	guessed := in.scope() == setup.Project && in.Target == ""
	if own, _ := ownFolder(); guessed && own == in.at.Project {
		return errors.New("this folder holds Belay's programs, not a project; to guard every project, run install-hooks --global --governance")
	}
	targets, err := in.targets(in.defaultHosts())
	if err != nil {
		return err
	}
	if len(targets) == 0 {
		return errors.New("none of these hosts has such settings; use --global --governance")
	}
	settingsFile, err := in.planSettings(targets)
	if err != nil {
		return fmt.Errorf("%w; nothing was changed", err)
	}
	// Before any entry names them: a host that cannot find a hook's program refuses every call.
	if err := in.copyPrograms(); err != nil {
		return err
	}
	if err := in.writeSettings(settingsFile); err != nil {
		return err
	}
	in.offerCommands()
	var wired []*setup.Host
	for _, t := range targets {
		wired = append(wired, t.host)
	}
	var rows []probe.Row
	for _, t := range targets {
		guards, err := in.installIn(t, wired)
		if err != nil {
			in.fail(fmt.Errorf("%s: %w; the file was left alone", t.host.Name, err))
		}
		if !in.DryRun {
			rows = append(rows, in.outcome(t, guards, err))
		}
	}
	in.describeLegacyElsewhere()
	if guessed {
		in.say("This guards only %s. To guard every project, run install-hooks --global --governance", in.at.Project)
	}
	if len(rows) > 0 {
		fmt.Fprintln(in.stdout)
		probe.PrintTable(in.stdout, rows)
	}
	return nil
}

// outcome probes a host that should now be guarded.
func (in *installer) outcome(t target, guards bool, err error) probe.Row {
	row := probe.Row{Host: t.host.Name}
	switch {
	case err != nil:
		row.Result, row.Detail = "not installed", "its settings could not be changed; see above"
	case !guards:
		row.Result, row.Detail = "records only", "this guards nothing; to guard, run install-hooks --global --governance"
	case in.Root != "":
		row.Result, row.Detail = "staged", "run liveness-probe once the files are in place"
	default:
		row = probe.Run(context.Background(), probe.Options{Host: t.host, Machine: in.at, Settings: in.settings}).Row(t.host)
		// Whoever chose to observe expects nothing to be held.
		in.failed = in.failed || row.Result != probe.Held && in.settings.Mode != config.Observe
	}
	return row
}

// defaultHosts are those that the settings name, or else those found, or else the default one.
func (in *installer) defaultHosts() (hosts []*setup.Host) {
	if len(in.Host) > 0 {
		return nil
	}
	settings, _ := judge.LoadSettings(in.sources(os.Environ())) // a fault is reported when they are written
	for _, name := range settings.EnabledHosts {
		found, _ := setup.Find(in.at, name) // a bridge has no entries, and a misspelt name draws a notice
		hosts = append(hosts, found...)
	}
	switch {
	case len(hosts) > 0:
		return hosts
	case in.Managed: // for accounts and machines that cannot be looked at from here
		return slices.DeleteFunc(setup.All(), func(h *setup.Host) bool { return len(h.ManagedFiles.All()) == 0 })
	}
	hosts = setup.Detect(in.at)
	if len(hosts) == 0 {
		in.say("No agent host was found, so this is for %s. Name others with --host.", setup.Default().Title)
		return []*setup.Host{setup.Default()}
	}
	return hosts
}

// targets gives the settings to work on: those of the hosts named with --host, or else of fallback.
func (in *installer) targets(fallback []*setup.Host) (targets []target, err error) {
	hosts := fallback
	if len(in.Host) > 0 {
		hosts = nil
	}
	for _, name := range in.Host {
		found, err := setup.Find(in.at, name)
		if err != nil {
			return nil, err
		}
		hosts = append(hosts, found...)
	}
	for _, h := range setup.All() {
		t := target{h, in.scope(), in.at}
		switch {
		case !slices.Contains(hosts, h):
		case len(t.files()) > 0:
			targets = append(targets, t)
		case !in.Uninstall && !in.Purge:
			in.warn("%s has no %s settings, so it is not guarded; use --global --governance --host %[1]s", h.Name, t.scope)
			in.failed = in.failed || len(in.Host) > 0
		}
	}
	return targets, nil
}
