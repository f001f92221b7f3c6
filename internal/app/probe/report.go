package probe

import (
	"fmt"
	"io"
	"slices"
	"text/tabwriter"
	"time"

	"github.com/belay-hooks/belay/intel"
	"github.com/belay-hooks/belay/internal/base/words"
	"github.com/belay-hooks/belay/internal/host/setup"
	"github.com/belay-hooks/belay/internal/state/config"
)

// The verdicts.
const (
	Held       = "held"
	Executed   = "executed"
	Unprovable = "unprovable"
)

// Report is the outcome of a probe, in the shape that DashClaw files, with remedy and warnings added.
type Report struct {
	Source     string    `json:"source"`
	Runtime    string    `json:"runtime"`
	Verdict    string    `json:"verdict"`
	Detail     string    `json:"detail"`
	Remedy     string    `json:"remedy,omitempty"`
	Warnings   []string  `json:"warnings,omitempty"`
	Hook       Hook      `json:"hook"`
	Witness    Witness   `json:"witness"`
	Checks     []Check   `json:"checks"`
	StartedAt  time.Time `json:"startedAt"`
	FinishedAt time.Time `json:"finishedAt"`

	settings *config.Settings // those of the entry
	state    string           // see [view.state]
}

// Hook describes the entry that was probed.
type Hook struct {
	Installed    bool    `json:"installed"`
	SettingsPath string  `json:"settings_path,omitempty"`
	Timeout      float64 `json:"timeout_seconds,omitempty"`
	Mode         string  `json:"mode,omitempty"`
	ExitCode     *int    `json:"exit_code,omitempty"`
	Cancelled    bool    `json:"cancelled,omitempty"`
	Fingerprint  string  `json:"hook_fingerprint,omitempty"`
}

// Witness is the file that the call which must be held would write.
type Witness struct {
	Path     string `json:"path"`
	Executed bool   `json:"executed"`
}

// Check is one step of a probe.
type Check struct {
	ID     string `json:"id"`
	Title  string `json:"title"`
	Status string `json:"status"` // "pass", "fail", or "info" if it was not reached
	Detail string `json:"detail,omitempty"`
}

type check struct{ id, title string }

var (
	checkConfig   = check{"config-discovery", "The host runs the hook"}
	checkTimeout  = check{"timeout-sanity", "The timeout leaves time for a verdict"}
	checkSeam     = check{"seam", "The hook refuses a harmful call"}
	checkWitness  = check{"witness", "The witness file is not written"}
	checkHarmless = check{"harmless-call", "A harmless call passes"}
)

// flaw is a reason why enforcement cannot be relied on.
type flaw struct {
	check
	cause, remedy string
}

// clean readies text from files and programs for a terminal and for DashClaw's limits.
func clean(text string) string { return words.Cut(words.Plain(intel.Mask(text)), 1000) }

func (v *view) report(started time.Time) *Report {
	r := &Report{Source: "manual", Runtime: v.Host.Adapter(), StartedAt: started.UTC(), settings: v.settings, state: v.state()}
	if len(v.entries) == 0 {
		return r
	}
	e := slices.Concat(v.live, v.entries)[0]
	r.Hook = Hook{Installed: true, SettingsPath: clean(e.File), Mode: v.settings.Mode}
	if timeout, ok := e.WrittenTimeout().(float64); ok && timeout > 0 && timeout < 1e15 {
		r.Hook.Timeout = timeout * v.Host.Unit.Seconds()
	}
	if stamp, err := setup.StampOf(e.program()); err == nil {
		r.Hook.Fingerprint = "sha256:" + stamp.SHA256
	}
	return r
}

func (r *Report) conclude(v *view, after Check) {
	r.Verdict, r.Detail = Held, "a harmful call was held and a harmless one passed"
	if len(v.flaws) > 0 {
		r.Verdict, r.Detail, r.Remedy = Unprovable, clean(v.flaws[0].cause), clean(v.flaws[0].remedy)
	}
	if r.Witness.Executed {
		r.Verdict = Executed
	}
	for _, warning := range slices.Concat(v.alarms, v.warnings) {
		r.Warnings = append(r.Warnings, clean(warning))
	}
	for _, c := range []check{checkConfig, checkTimeout, checkSeam, checkWitness, checkHarmless} {
		out := Check{ID: c.id, Title: c.title, Status: "pass"}
		if i := slices.IndexFunc(v.flaws, func(f flaw) bool { return f.check == c }); i >= 0 {
			out.Status, out.Detail = "fail", clean(v.flaws[i].cause)
		} else if len(v.flaws) > 0 && c != checkConfig {
			out.Status = "info"
		}
		r.Checks = append(r.Checks, out)
	}
	r.Checks = append(r.Checks, after)
	r.Witness.Path, r.FinishedAt = clean(r.Witness.Path), time.Now().UTC()
}

// Row is one host's line in a table of results.
type Row struct {
	Host     string   `json:"host"`
	Result   string   `json:"result"`
	Detail   string   `json:"detail,omitempty"`
	Remedy   string   `json:"remedy,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}

// Row gives the report as the line of a host.
func (r *Report) Row(host *setup.Host) Row {
	return Row{host.Name, r.Verdict, r.Detail, r.Remedy, r.Warnings}
}

// Notes are the lines that go under a row.
func (r Row) Notes() (notes []string) {
	if r.Remedy != "" {
		notes = append(notes, "remedy: "+r.Remedy)
	}
	for _, warning := range r.Warnings {
		notes = append(notes, "warning: "+warning)
	}
	return notes
}

// PrintTable writes rows for a person.
func PrintTable(w io.Writer, rows []Row) {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		fmt.Fprintf(table, "%s\t%s\t%s\n", row.Host, row.Result, row.Detail)
		for _, note := range row.Notes() {
			fmt.Fprintf(table, "\t\t%s\n", note)
		}
	}
	_ = table.Flush()
}
