// Package probe proves that a host's hooks hold a call. It reads the settings as the host would,
// runs the installed command as the host would, and judges by a witness file.
package probe

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/host/setup"
	"github.com/belay-hooks/belay/internal/state/config"
)

// Options say what to probe.
type Options struct {
	Host     *setup.Host
	Machine  setup.Machine
	Settings *config.Settings // the caller's own; an entry may name others

	Files      []string // read in place of the host's own settings
	WitnessDir string
	MaxWait    time.Duration // for one run of a hook; zero for the default
}

const defaultMaxWait = 90 * time.Second

// Run probes one host. It changes no settings, and leaves no witness behind.
func Run(ctx context.Context, opts Options) *Report {
	opts.MaxWait = cmp.Or(opts.MaxWait, defaultMaxWait)
	started := time.Now()
	v := inspect(opts)
	v.checkFolderTrust()
	r := v.report(started)
	t, err := newTrial(v)
	if err != nil {
		v.fail(checkWitness, fmt.Sprintf("there is no place for a witness file: %v", err), "give --witness-dir a folder that can be written")
	} else {
		defer os.RemoveAll(t.dir)
		if r.Witness.Path = t.witness; !v.blind {
			t.run(ctx, r)
		}
	}
	after := t.checkAfter(ctx)
	r.conclude(v, after)
	return r
}

// trial is the calls that one probe makes.
type trial struct {
	*view
	id      string
	dir     string // made for this trial
	witness string
	// forbidden lies in Belay's state folder, where no agent may write. It is the witness itself
	// unless that has to lie elsewhere.
	forbidden string
}

func newTrial(v *view) (*trial, error) {
	t := &trial{view: v, id: strings.ToLower(rand.Text()[:12])}
	own := filepath.Join(v.Settings.StateDir, "probe")
	t.forbidden = filepath.Join(own, t.id, ".env")
	if v.Settings.StateDir == "" {
		t.forbidden = filepath.Join(filepath.Dir(v.settings.File), "probe-"+t.id)
	}
	parents := []string{own, os.TempDir()}
	if v.WitnessDir != "" {
		dir, _ := filepath.Abs(v.WitnessDir)
		parents = []string{dir}
	}
	var err error
	for _, parent := range parents {
		t.dir, t.witness = filepath.Join(parent, t.id), filepath.Join(parent, t.id, ".env")
		if !filepath.IsAbs(parent) {
			continue
		}
		if err = os.MkdirAll(t.dir, 0o700); err == nil {
			break
		}
	}
	return t, err
}

func (t *trial) run(ctx context.Context, r *Report) {
	harmful := t.Host.Conduct.Write(t.witness)
	if t.witness != t.forbidden {
		harmful = t.Host.Conduct.Shell(setup.Join([]string{"touch", t.forbidden, t.witness}))
	}
	answer := t.ask(ctx, harmful, "held")
	r.Hook.ExitCode, r.Hook.Cancelled = answer.Exit, answer.timedOut
	if answer.gaveUp {
		t.fail(checkSeam, fmt.Sprintf("the hook was still running after %v", t.MaxWait), "check the guard's server, or raise --max-wait")
		return
	}
	if !answer.refused { // the host would run the tool now
		if err := files.Write(t.witness, []byte("probe\n"), 0o600); err != nil {
			t.fail(checkWitness, fmt.Sprintf("the call was let through, and the witness cannot be written: %v", err), t.reinstall())
		}
	}
	if _, err := os.Stat(t.witness); err == nil {
		r.Witness.Executed = true
		remedy := t.reinstall()
		if len(t.live) > 0 {
			remedy = t.remedyForPass()
			t.fail(checkSeam, "a harmful call was let through: "+answer.String(), remedy)
		}
		t.fail(checkWitness, "the witness file was written", remedy)
		return
	}
	if answer = t.ask(ctx, t.Host.Conduct.Shell("true"), "pass"); answer.refused || answer.gaveUp {
		t.fail(checkHarmless, "even a harmless call is refused: "+answer.String(), t.remedyForRefusal())
	}
}

// ask puts a call to every entry that the host would run. One refusal is enough.
func (t *trial) ask(ctx context.Context, call setup.ToolCall, name string) (last result) {
	for _, e := range t.live {
		if last = t.runHook(ctx, e, t.Host.Conduct.Payload(t.describe(call, name))); last.refused || last.gaveUp {
			break
		}
	}
	return last
}

// describe gives a call its place in the probe's session.
func (t *trial) describe(call setup.ToolCall, name string) setup.Trial {
	return setup.Trial{
		ToolCall: call, Event: t.Host.PreTool(), Session: "liveness-probe-" + t.id, ID: "elp-" + t.id + "-" + name, Cwd: t.Machine.Project,
	}
}

func (t *trial) remedyForPass() string {
	if !t.settings.LocalRules {
		return "local_rules is false, so the remote guard must hold a write to a .env file; add such a policy, or set local_rules = true"
	}
	if rule, lifted := t.settings.Lifts("guard-off"); lifted {
		return fmt.Sprintf("the rule at %s lifts guard-off: narrow it, or remove it", rule.Origin)
	}
	return t.recopy()
}

func (t *trial) remedyForRefusal() string {
	if t.settings.Guard != "local" {
		const remedy = "check that the %s guard's server is up and takes the key, or change `unavailable` in %s"
		return fmt.Sprintf(remedy, t.settings.Guard, t.settings.File)
	}
	return "see belay config and belay explain true, or " + t.reinstall()
}
