package cli

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/belay-hooks/belay/internal/app/export"
	"github.com/belay-hooks/belay/internal/app/probe"
	"github.com/belay-hooks/belay/internal/base/version"
	"github.com/belay-hooks/belay/internal/host/setup"
	"github.com/belay-hooks/belay/internal/state/checkpoint"
	"github.com/belay-hooks/belay/internal/state/config"
	"github.com/belay-hooks/belay/internal/state/journal"
)

type statusCmd struct{}

// status is what can be told without starting a hook or asking a guard.
type status struct {
	Version     string           `json:"version"`
	Hosts       []string         `json:"hosts"`
	Mode        string           `json:"mode"`
	Preset      string           `json:"preset"`
	Posture     string           `json:"posture"`
	PausedUntil time.Time        `json:"paused_until,omitzero"`
	Guard       string           `json:"guard"`
	Settings    string           `json:"settings"`
	ProjectFile string           `json:"project_file,omitempty"`
	Trusted     bool             `json:"trusted,omitempty"`
	Checkpoints checkpoint.Usage `json:"checkpoints"`
	Export      *export.Status   `json:"export,omitempty"`
	LastCall    time.Time        `json:"last_call,omitzero"`
	Calls       int              `json:"calls_24h"`
	Holds       int              `json:"holds_24h"`
	Recent      []entryView      `json:"recent_holds"`
	Problems    []string         `json:"problems"`
	Notices     []string         `json:"notices"`
}

func (statusCmd) Run(a *app) error {
	user, broken := a.asHooksRead()
	cwd, _, _ := here(user) // with no working folder there is no project
	s, brokenProject := user.ForProject(cwd)
	st := status{
		Version: version.Number, Mode: s.Mode, Preset: s.Preset, Posture: s.Posture, Guard: s.Guard, Settings: s.File,
		ProjectFile: s.Project.Path, Trusted: s.Project.Trusted, Checkpoints: checkpoint.Open(s).Usage(),
		Hosts:   listOf(probe.Wired(probe.Options{Machine: setup.Machine{Home: s.Home, Project: cwd, Getenv: s.Getenv}, Settings: user})),
		Notices: listOf(s.Notices),
	}
	st.Export = exportStatus(user)
	st.PausedUntil, _ = s.PausedUntil()
	st.Problems = messages(broken, brokenProject, st.readJournal(s))
	if a.JSON {
		return a.printJSON(st)
	}
	st.print(a)
	return nil
}

func (st *status) readJournal(s *config.Settings) error {
	const shown = 5
	outcomes, yesterday := journal.NewOutcomes(), time.Now().Add(-24*time.Hour)
	recent, _, err := latest(journal.NewReader(s.StateDir), func(e journal.Entry) bool {
		outcomes.See(e)
		if e.Kind != journal.Decision {
			return false
		}
		st.LastCall = e.Time
		if e.Time.After(yesterday) {
			st.Calls++
			if e.Held() {
				st.Holds++
			}
		}
		return e.Held()
	}, shown)
	st.Recent = entryViewsOf(recent, outcomes)
	return err
}

func (st *status) print(a *app) {
	paused, activity := "", "no call seen yet"
	if !st.PausedUntil.IsZero() {
		paused = "until " + clock(st.PausedUntil) + "; `belay resume` ends it"
	}
	if !st.LastCall.IsZero() {
		activity = fmt.Sprintf("%s and %s in 24 hours; the last call at %s", count(st.Calls, "call"), count(st.Holds, "hold"), clock(st.LastCall))
	}
	project := st.ProjectFile
	if st.Trusted {
		project += " (trusted)"
	}
	a.details("", "version", st.Version,
		"hosts", cmp.Or(strings.Join(st.Hosts, ", "), "none is wired: run install-hooks --global --governance"),
		"posture", fmt.Sprintf("%s (mode %s, preset %s)", st.Posture, st.Mode, st.Preset), "paused", paused, "guard", st.Guard,
		"settings", st.Settings, "project", project,
		"checkpoints", describeUsage(st.Checkpoints), "export", describeExport(st.Export), "activity", activity)
	a.list("problem:", st.Problems)
	a.list("notice:", st.Notices)
	if len(st.Recent) > 0 {
		a.say("")
		a.table("", logRows(st.Recent))
	}
}

func describeUsage(u checkpoint.Usage) string {
	const mb = 1 << 20
	text := fmt.Sprintf("%d in %s, %.1f of %d MB, kept %s", u.Count, count(u.Workspaces, "workspace"),
		float64(u.Bytes)/mb, u.MaxBytes/mb, count(u.KeepDays, "day"))
	if !u.Latest.IsZero() {
		text += "; the latest at " + clock(u.Latest)
	}
	if !u.Enabled {
		return "off; " + text
	}
	return text
}

// exportStatus is nil where nothing is exported.
func exportStatus(s *config.Settings) *export.Status {
	exporter, err := export.New(s)
	if err != nil {
		return nil
	}
	return new(exporter.Status())
}

func describeExport(x *export.Status) string {
	switch {
	case x == nil:
		return ""
	case x.Problem != "":
		return x.URL + ", failing: " + x.Problem
	case !x.Done():
		return x.URL + "; some records wait, which `belay export` sends"
	}
	return x.URL + "; nothing waits"
}

// messages gives the text of each error that is one.
func messages(errs ...error) []string {
	texts := []string{}
	for _, err := range errs {
		if err != nil {
			texts = append(texts, err.Error())
		}
	}
	return texts
}
