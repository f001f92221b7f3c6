package cli

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/belay-hooks/belay/intel"
	"github.com/belay-hooks/belay/internal/app/export"
	"github.com/belay-hooks/belay/internal/app/probe"
	"github.com/belay-hooks/belay/internal/guard/judge"
	"github.com/belay-hooks/belay/internal/guard/remote"
	"github.com/belay-hooks/belay/internal/host/setup"
	"github.com/belay-hooks/belay/internal/state/checkpoint"
	"github.com/belay-hooks/belay/internal/state/config"
)

type doctorCmd struct{}

// diagnosis is all that doctor finds.
type diagnosis struct {
	identity
	OK          bool             `json:"ok"`
	Hosts       []probe.Row      `json:"hosts"`
	Guard       guardHealth      `json:"guard"`
	Settings    string           `json:"settings"`
	Mode        string           `json:"mode"`
	Preset      string           `json:"preset"`
	Posture     string           `json:"posture"`
	PausedUntil time.Time        `json:"paused_until,omitzero"`
	Checkpoints checkpoint.Usage `json:"checkpoints"`
	Export      *export.Status   `json:"export,omitempty"`
	Problems    []string         `json:"problems"`
	Notices     []string         `json:"notices"`
}

type guardHealth struct {
	Name    string `json:"name"`
	Address string `json:"address,omitempty"`
	Error   string `json:"error,omitempty"`
	Waiting int    `json:"waiting"` // events in the spool
	Dropped int    `json:"dropped"`
}

func (doctorCmd) Run(a *app) error {
	s, broken := a.asHooksRead()
	cwd, _, err := here(s)
	if err != nil {
		return err
	}
	d := diagnose(a.ctx, s, cwd, broken)
	if a.JSON {
		err = a.printJSON(d)
	} else {
		a.printDiagnosis(d)
	}
	if err == nil && !d.OK {
		return errReported
	}
	return err
}

func diagnose(ctx context.Context, s *config.Settings, project string, broken error) diagnosis {
	machine := setup.Machine{Home: s.Home, Project: project, Getenv: s.Getenv}
	hosts := make(chan []probe.Row)
	go func() { hosts <- probe.Survey(ctx, probe.Options{Machine: machine, Settings: s}) }()

	local, brokenProject := s.ForProject(project)
	d := diagnosis{
		Guard: guardHealth{Name: s.Guard}, Settings: s.File, Mode: local.Mode, Preset: local.Preset,
		identity: identify(ctx, s, local), Posture: local.Posture, Checkpoints: checkpoint.Open(local).Usage(),
		Problems: append(messages(broken, brokenProject), slack(ctx, s, project)...),
	}
	d.PausedUntil, _ = s.PausedUntil()
	d.Notices = append(listOf(local.Notices), d.strayVersions()...)
	if local.Preset == "low" && !local.Strict() {
		d.Notices = append(d.Notices, fmt.Sprintf(`preset = "low" (%s) keeps only the denials`, local.Origin("preset")))
	}
	if d.Export = exportStatus(s); d.Export != nil && d.Export.Problem != "" {
		d.Notices = append(d.Notices, "the export is failing: see `belay export --status`")
	}
	if broken == nil {
		d.askGuard(ctx, s)
	} else if s.Guard != "local" {
		d.Guard.Error = "not asked, since the settings have a mistake"
	}
	d.Hosts = <-hosts
	found := slices.DeleteFunc(slices.Clone(d.Hosts), func(r probe.Row) bool { return r.Result == probe.NotFound })
	if len(found) == 0 {
		d.Problems = append(d.Problems, "no host is guarded: run install-hooks --global --governance")
	}
	allHold := !slices.ContainsFunc(found, func(r probe.Row) bool { return r.Result != probe.Held })
	d.OK = allHold && len(d.Problems) == 0 && d.Guard.Error == ""
	return d
}

// slack names the settings under which calls run unasked although the probe, which provokes a denial, is held.
func slack(ctx context.Context, user *config.Settings, project string) []string {
	var problems []string
	j := judge.For(user, project)
	s := j.Settings
	if rule, found := blanketException(ctx, j); found {
		problems = append(problems, fmt.Sprintf("the rule at %s passes asks of every kind, so such calls run: narrow it", rule.Origin))
	}
	if s.Posture == "permissive" && !s.Strict() && s.LocalRules {
		const problem = `posture = "permissive" (%s) turns every ask into a warning, so such calls run`
		problems = append(problems, fmt.Sprintf(problem, s.Origin("posture")))
	}
	if until, paused := s.PausedUntil(); paused {
		problems = append(problems, "Belay is paused until "+clock(until)+": run `belay resume`")
	}
	return problems
}

// blanketException finds an own rule that lifts two asks which have nothing in common.
func blanketException(ctx context.Context, j judge.Judge) (config.Rule, bool) {
	liftedBy := func(command string) string {
		return j.Examine(ctx, shellCall(command, j.Top(), j.Top()), nil).Exception
	}
	id := liftedBy("npm publish")
	i := slices.IndexFunc(j.Settings.Rules, func(r config.Rule) bool { return r.ID == id })
	if i < 0 || liftedBy("reboot") != id {
		return config.Rule{}, false
	}
	return j.Settings.Rules[i], true
}

func (d *diagnosis) askGuard(ctx context.Context, s *config.Settings) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	status, err := remote.Health(ctx, s)
	d.Guard.Address, d.Guard.Waiting, d.Guard.Dropped = status.Address, status.Waiting, status.Dropped
	if err != nil {
		d.Guard.Error = fmt.Sprintf("%s (unavailable = %q)", intel.Mask(err.Error()), s.Unavailable)
	}
	if status.Notice != "" && !slices.Contains(d.Notices, status.Notice) {
		d.Notices = append(d.Notices, status.Notice)
	}
}

func (a *app) printDiagnosis(d diagnosis) {
	rows := []row{heading("HOST", "RESULT", "DETAIL")}
	for _, h := range d.Hosts {
		result := styled{"31", h.Result}
		switch h.Result {
		case probe.Held:
			result.code = "32"
		case probe.NotFound:
			result = dim(h.Result)
		}
		rows = append(rows, row{h.Host, result, h.Detail})
		for _, note := range h.Notes() {
			rows = append(rows, row{"", "", note})
		}
	}
	a.table("", rows)
	a.say("")

	guard := d.Guard.Name
	if d.Guard.Address != "" {
		guard += " at " + d.Guard.Address
	}
	switch {
	case d.Guard.Error != "":
		guard += ", unavailable: " + d.Guard.Error
	case d.Guard.Address != "":
		guard += ", answers"
	}
	var spool string
	if d.Guard.Waiting+d.Guard.Dropped > 0 {
		spool = fmt.Sprintf("%s waiting, %d dropped", count(d.Guard.Waiting, "event"), d.Guard.Dropped)
	}
	a.details("", "guard", guard, "spool", spool, "mode", d.Mode, "preset", d.Preset, "posture", d.Posture,
		"settings", d.Settings, "policy", d.Policy, "checkpoints", describeUsage(d.Checkpoints), "export", describeExport(d.Export))
	a.list("problem:", d.Problems)
	a.list("notice:", d.Notices)
}
