package install

import (
	"cmp"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/belay-hooks/belay/internal/host/setup"
	"github.com/belay-hooks/belay/internal/state/config"
)

// hook is an entry that Belay wants in a host's settings.
type hook struct {
	event    string
	argv     []string
	timeout  time.Duration
	backstop bool
}

// hooks lists the entries for a host. Without guards they only record.
func (in *installer) hooks(host *setup.Host, guards bool, agentID string) (hooks []hook) {
	for _, w := range in.wiring(host) {
		h := hook{event: w.Event, timeout: cmp.Or(w.Timeout, 10*time.Second), backstop: w.Backstop}
		h.argv = []string{in.programPath(host, w.Program), "--host", host.Adapter(), "--config", filepath.ToSlash(in.settingsPath())}
		if agentID != "" {
			h.argv = append(h.argv, "--agent-id", agentID)
		}
		// Such a host runs alike entries of each scope, and the hooks count an event once by its entries.
		if host.Borrows.From != nil && in.scope() != setup.User && w.Program != setup.Probe && w.Program != setup.ScopeSync {
			h.argv = append(h.argv, "--entry", string(in.scope()))
		}
		switch {
		case !guards && (w.Backstop || w.Program != setup.Posttool && w.Program != setup.Stop):
			continue
		case w.Backstop:
			h.argv = append(h.argv, "--backstop")
		case !guards:
			h.argv = append(h.argv, "--mode", config.Observe)
		case w.Program == setup.Probe:
			h.argv[2] = host.Name
			h.argv = append(h.argv, "--source", "session-start")
		case w.Program == setup.Pretool:
			h.timeout = in.settings.HookTimeout()
			if host.MaxTimeout > 0 {
				h.timeout = min(h.timeout, host.MaxTimeout)
			}
			// Where a late answer would be lost, no later change of the settings may lengthen the wait.
			if host.MaxTimeout > 0 || host.FailClosed.Key == "" {
				h.argv = append(h.argv, "--deadline", (h.timeout - config.Margin).String())
			}
		}
		hooks = append(hooks, h)
	}
	return hooks
}

// wiring adds scope-sync to any host under DashClaw: it fetches the role's list that pretool enforces.
func (in *installer) wiring(host *setup.Host) []setup.Wire {
	find := func(program string) int {
		return slices.IndexFunc(host.Wiring, func(w setup.Wire) bool { return w.Program == program })
	}
	if in.settings.Guard != "dashclaw" || find(setup.ScopeSync) >= 0 {
		return host.Wiring
	}
	sessionStart := host.Wiring[find(setup.Probe)].Event
	return append(slices.Clip(host.Wiring), setup.Wire{Event: sessionStart, Program: setup.ScopeSync})
}

func (in *installer) programPath(host *setup.Host, program string) string {
	dir := in.programs
	if host.ExecOnly != "" && program == setup.Pretool && in.needsExecOnly() {
		dir = filepath.Join(dir, host.ExecOnly)
	}
	return filepath.ToSlash(setup.ProgramPath(dir, program))
}

func (in *installer) needsExecOnly() bool {
	return runtime.GOOS != "windows" && setup.NeedsQuotes(in.programs)
}

// installIn wires one host, and reports whether its entries guard.
func (in *installer) installIn(t target, wired []*setup.Host) (guards bool, err error) {
	defer t.lock(in.DryRun)()
	d, err := t.open()
	if err != nil {
		return false, err
	}
	if err := d.checkCreatable(); err != nil {
		return false, err
	}
	r, err := in.newReceipt(d)
	if err != nil {
		return false, err
	}
	replaced := func(e setup.Entry) bool { return in.Migrate && legacyGuard(e) != "" }
	before := d.entries()
	guards, agentID := in.carryOver(d, replaced)
	hooks := in.hooks(t.host, guards, agentID)
	if in.Migrate {
		if err := d.dropLegacyComments(); err != nil {
			return false, err
		}
	}
	if err := d.wire(t.host.Lending(t.at, t.scope, wired), hooks, replaced); err != nil {
		return false, err
	}
	granted, err := d.grant()
	if err != nil {
		return false, err
	}
	pinned, err := d.pin()
	if err != nil {
		return false, err
	}
	r.Pinned = r.Pinned || pinned
	if err := in.commit(d, r); err != nil {
		return false, err
	}
	in.describe(d, before, len(hooks), granted)
	return guards, nil
}

// carryOver takes from the entries in place what a new run must not lose: that they guard, and the
// agent's name.
func (in *installer) carryOver(d *draft, replaced func(setup.Entry) bool) (guards bool, agentID string) {
	guards = in.Governance || d.scope != setup.User
	for _, e := range d.entries() {
		if !isOurs(e) && !replaced(e) {
			continue
		}
		guards = guards || e.Event == d.host.PreTool()
		if id := setup.Split(e.Line(), nil).Flag("agent-id"); id != "" && in.AgentID == "" && (agentID == "" || e.Event == d.host.PreTool()) {
			agentID = id
		}
	}
	return guards, agentID
}

func (d *draft) checkCreatable() error {
	if d.host.Creatable == nil || d.hooks[0].Content != nil {
		return nil
	}
	return d.host.Creatable(d.at, d.hooks[0].Path)
}

func (in *installer) describe(d *draft, before []setup.Entry, hooks, granted int) {
	name, file := d.host.Name, d.hooks[0]
	if slices.Equal(file.Content, file.Bytes()) {
		in.say("%s: %s is up to date", name, file.Path)
	} else {
		in.say("%s: %s %d hooks in %s", name, in.did("wired", "wire"), hooks, file.Path)
		if d.scope == setup.Project {
			in.say("%s: these entries name paths in your home folder, so keep them out of commits", name)
		}
	}
	if granted > 0 {
		in.say("%s: %s %s to %d hooks of Belay's, and to no others, in %s",
			name, in.did("granted", "grant"), d.host.Consent.Noun, granted, d.consent.Path)
	}
	if discards := d.host.Conduct.Discards; discards != nil {
		written := file.Clone()
		written.Content = file.Bytes()
		if cause := discards(&setup.View{Host: d.host, Machine: d.at}, written); cause != "" {
			in.warn("warning: %s cannot use %s: %s", d.host.Title, file.Path, cause)
		}
	}
	in.describeLegacy(name, before)
}
