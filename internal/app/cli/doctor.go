package cli

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/belay-hooks/belay/intel"
	"github.com/belay-hooks/belay/internal/app/probe"
	"github.com/belay-hooks/belay/internal/guard/remote"
	"github.com/belay-hooks/belay/internal/host/setup"
	"github.com/belay-hooks/belay/internal/state/config"
)

type doctorCmd struct{}

// diagnosis is all that doctor finds.
type diagnosis struct {
	OK       bool        `json:"ok"`
	Hosts    []probe.Row `json:"hosts"`
	Guard    guardHealth `json:"guard"`
	Settings string      `json:"settings"`
	Mode     string      `json:"mode"`
	Preset   string      `json:"preset"`
	Problems []string    `json:"problems"`
	Notices  []string    `json:"notices"`
}

type guardHealth struct {
	Name    string `json:"name"`
	Address string `json:"address,omitempty"`
	Error   string `json:"error,omitempty"`
	Waiting int    `json:"waiting"` // events in the spool
	Dropped int    `json:"dropped"`
}

func (doctorCmd) Run(a *app) error {
	s, broken := a.settings()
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
		Problems: []string{}, Notices: listOf(local.Notices),
	}
	for _, err := range []error{broken, brokenProject} {
		if err != nil {
			d.Problems = append(d.Problems, err.Error())
		}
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
	d.OK = len(d.Problems) == 0 && d.Guard.Error == "" && !slices.ContainsFunc(found, func(r probe.Row) bool { return r.Result != probe.Held })
	return d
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
	a.details("", "guard", guard, "spool", spool, "mode", d.Mode, "preset", d.Preset, "settings", d.Settings)
	for _, problem := range d.Problems {
		a.say("%s %s", bold("problem:"), problem)
	}
	for _, notice := range d.Notices {
		a.say("%s %s", bold("notice:"), notice)
	}
}
