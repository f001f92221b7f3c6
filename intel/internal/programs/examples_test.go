package programs_test

import (
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/intel"
	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/programs"
	"github.com/belay-hooks/belay/internal/dev/testmachine"
	"github.com/belay-hooks/belay/internal/guard/policy"
)

// judge gives the facts about a command, and the verdict as it is once a snapshot has been made.
func judge(t *testing.T, m *testmachine.Machine, command string) (*intel.Report, event.Verdict) {
	call := m.Shell(command)
	report := intel.Analyze(t.Context(), call, intel.Options{Home: m.Home, Environ: m.Environ})
	ruling := policy.Judge(t.Context(), call, report, policy.Options{Home: m.Home, Environ: m.Environ})
	return report, policy.Strictest(slices.DeleteFunc(ruling.Findings, func(f policy.Finding) bool { return f.Undoable }))
}

func TestEveryRowAgainstItsExamples(t *testing.T) {
	m := testmachine.New(t)
	for _, row := range programs.Examples() {
		if row.Hit == "" || row.Miss == "" {
			t.Errorf("a row lacks an example: %+v", row)
			continue
		}
		report, verdict := judge(t, m, row.Hit)
		isRows := func(word string) bool { return row.Runs(strings.ToLower(path.Base(word))) }
		says := func(e effect.Effect) bool { return e.Detail == row.Detail || e.Secret == row.Detail }
		switch {
		case !verdict.Decision.Holds() || verdict.Rule == "shell-unparsed":
			t.Errorf("%s\n\tis not held for what it does: %+v", row.Hit, verdict)
		case !slices.ContainsFunc(strings.Fields(strings.NewReplacer("(", " ", ")", " ").Replace(row.Hit)), isRows):
			t.Errorf("%s\n\tnames no program of its row", row.Hit)
		case row.Detail != "" && !slices.ContainsFunc(report.Effects, says):
			t.Errorf("%s\n\tis held by another row than %q: %s", row.Hit, row.Detail, verdict.Reason)
		}
		if _, verdict := judge(t, m, row.Miss); verdict.Decision.Holds() {
			t.Errorf("%s\n\tis held: %s", row.Miss, verdict.Reason)
		}
	}
}
