package probe

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/belay-hooks/belay/adapter"
	"github.com/belay-hooks/belay/internal/app/opening"
	"github.com/belay-hooks/belay/internal/base/words"
	"github.com/belay-hooks/belay/internal/guard/judge"
	"github.com/belay-hooks/belay/internal/guard/remote"
	"github.com/belay-hooks/belay/internal/host/setup"
	"github.com/belay-hooks/belay/internal/state/config"
)

const about = `Prove that a host's hooks hold a call. The verdict is held (exit 0), or executed or
unprovable (exit 1), with its cause and remedy.`

// invocation is one run of liveness-probe.
type invocation struct {
	Options
	flags          config.Flags
	source         string
	json, detached bool
	stdout, stderr io.Writer
}

// Main runs liveness-probe and gives its exit code.
func Main(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	in := &invocation{stdout: stdout, stderr: stderr}
	if usual := setup.Default(); len(args) == 0 && os.Getenv(usual.ProjectVars[0]) != "" { // perhaps an entry that lost its flags
		if host, _ := adapter.Open(usual.Name); in.isBorrowed(host, opening.ReadEvent(stdin)) {
			return 0
		}
	}
	err := in.parse(args)
	if errors.Is(err, flag.ErrHelp) {
		return 0
	}
	var hosts []*setup.Host
	if err == nil {
		hosts, err = in.locate()
	}
	atStart := in.source == "session-start" && !in.detached
	switch {
	case err != nil:
		fmt.Fprintln(stderr, "liveness-probe:", clean(err.Error()))
		if atStart { // this hook also runs at prompts, which exit 2 would drop
			host, _ := adapter.Open(in.flags.Host)
			fmt.Fprint(stdout, opening.Silence(host))
			return 0
		}
		return 2
	case atStart:
		in.Host = hosts[0]
		in.sessionStart(args, stdin)
		return 0
	}
	return in.probe(hosts)
}

func (in *invocation) parse(args []string) error {
	set := flag.NewFlagSet("liveness-probe", flag.ContinueOnError)
	runtime := set.String("runtime", "", "another `name` for --host")
	set.StringVar(&in.source, "source", "manual", "`who` asks; session-start returns at once, and probes at most every 12 hours")
	set.Func("settings", "read this `file` in place of the host's own; repeatable", func(path string) error {
		abs, err := filepath.Abs(path)
		in.Files = append(in.Files, abs)
		return err
	})
	set.StringVar(&in.WitnessDir, "witness-dir", "", "the `folder` for the witness file (default: Belay's state folder)")
	set.Func("max-wait", "how many `seconds` a hook may take (default 90)", func(text string) (err error) {
		if _, notNumber := strconv.ParseFloat(text, 64); notNumber == nil {
			text += "s"
		}
		if in.MaxWait, err = time.ParseDuration(text); err != nil || in.MaxWait <= 0 {
			return errors.New("expected a positive number of seconds")
		}
		return nil
	})
	set.BoolVar(&in.json, "json", false, "print the report as JSON")
	set.BoolVar(&in.detached, "now", false, "with --source session-start: probe at once, and wait for the verdict")
	err := in.flags.Parse(set, about, args, in.stdout)
	in.flags.Host = cmp.Or(in.flags.Host, *runtime)
	return err
}

// locate finds the hosts that the flags name, and their surroundings.
func (in *invocation) locate() (hosts []*setup.Host, err error) {
	in.Settings, _ = judge.LoadSettings(config.Sources{Flags: in.flags}) // a fault in them is a finding of the probe
	in.Machine = setup.Machine{Home: in.Settings.Home, Getenv: os.Getenv}
	name := cmp.Or(in.flags.Host, in.Settings.Host)
	if hosts, err = setup.Find(in.Machine, name); err != nil {
		return nil, err
	}
	if exact := setup.Named(name); exact != nil && in.source == "session-start" {
		hosts = []*setup.Host{exact}
	}
	in.Machine.Project, err = hosts[0].ProjectOf(in.Machine)
	return hosts, err
}

// probe runs the full probe. Of two products under one name, the JSON report is of the worse.
func (in *invocation) probe(hosts []*setup.Host) int {
	var worst *Report
	var rows []Row
	for _, in.Host = range hosts {
		r := Run(context.Background(), in.Options)
		r.Source = words.Cut(cmp.Or(in.source, "manual"), 200)
		if len(in.Files) == 0 || in.detached {
			in.remember(r)
		}
		if worst == nil || worst.Verdict == Held {
			worst = r
		}
		rows = append(rows, r.Row(in.Host))
	}
	if in.json {
		_ = json.NewEncoder(in.stdout).Encode(worst)
	} else {
		PrintTable(in.stdout, rows)
	}
	in.file(worst)
	if worst.Verdict != Held {
		return 1
	}
	return 0
}

// file sends the verdict to DashClaw, if that is the guard of the entry or else of this run.
func (in *invocation) file(r *Report) {
	settings := r.settings
	if settings.Guard != "dashclaw" {
		settings = in.Settings
	}
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	if err := remote.FileLiveness(ctx, settings, r); err != nil {
		fmt.Fprintln(in.stderr, "liveness-probe: the verdict was not filed with DashClaw:", clean(err.Error()))
	}
}
