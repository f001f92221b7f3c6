package policy

import (
	"path/filepath"
	"testing"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/intel"
	"github.com/belay-hooks/belay/internal/dev/testmachine"
)

// ruleOn gives the rule of the strictest finding on a call, or "".
func ruleOn(t *testing.T, call event.Call, opts Options) string {
	t.Helper()
	report := intel.Analyze(t.Context(), call, intel.Options{Home: opts.Home, Environ: opts.Environ})
	return Strictest(Judge(t.Context(), call, report, opts).Findings).Rule
}

func TestWorkspaceIsTheRepository(t *testing.T) {
	m := testmachine.New(t)
	m.Git("init", "-q", m.Home)
	for _, c := range []struct{ project, command, rule string }{
		{"src", "echo x > ../README.md", ""},
		{"src", "rm -rf ../build", ""},
		{"src", "rm -rf ../.git", wipeGit.ID},
		{"src", "rm -rf ../../project", wipeWorkspace.ID},
		{"src", "echo x > ../../Documents/thesis.md", overwriteOutside.ID},
		{"../other-repo", "echo x > ../Documents/thesis.md", overwriteOutside.ID},
		{"..", "echo x > Documents/thesis.md", overwriteOutside.ID},
	} {
		call := m.Shell(c.command)
		call.Cwd = filepath.Join(m.Project, c.project)
		call.Workspace = call.Cwd
		if got := ruleOn(t, call, Options{Home: m.Home, Environ: m.Environ}); got != c.rule {
			t.Errorf("in %s, %s: rule %q, want %q", c.project, c.command, got, c.rule)
		}
	}
}
