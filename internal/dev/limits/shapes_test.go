//go:build unix

package main

import (
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/belay-hooks/belay/intel"
	"github.com/belay-hooks/belay/internal/dev/testmachine"
	"github.com/belay-hooks/belay/internal/guard/policy"
)

// judge gives whether a command of this shape is past a limit, and how many bytes that took to find out.
func judge(t *testing.T, m *testmachine.Machine, s shape, times int) (limited bool, allocated uint64) {
	var command strings.Builder
	s.each(times, func(piece string) { command.WriteString(piece) })
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	call := m.Shell(command.String())
	report := intel.Analyze(t.Context(), call, intel.Options{Home: m.Home, Environ: m.Environ})
	findings := policy.Judge(t.Context(), call, report, policy.Options{Home: m.Home, Environ: m.Environ, Preset: "low"}).Findings
	runtime.ReadMemStats(&after)
	limited = slices.ContainsFunc(findings, func(f policy.Finding) bool {
		return f.Verdict.Rule == "analysis-limit" && f.Verdict.Decision.Holds()
	})
	return limited, after.TotalAlloc - before.TotalAlloc
}

// Allocation stands in for time and memory here, as it does not depend on the machine's load.
func TestLimits(t *testing.T) {
	if testing.Short() {
		t.Skip("judges calls of many megabytes")
	}
	m := testmachine.New(t)
	for _, s := range slices.DeleteFunc(allShapes(), func(s shape) bool { return s.past == 0 }) {
		t.Run(s.name, func(t *testing.T) {
			const most = 400 << 20 // garbage included
			if limited, allocated := judge(t, m, s, s.past); !limited || allocated > most {
				t.Errorf("%d times: held at a limit: %v, after allocating %d MiB", s.past, limited, allocated>>20)
			}
			if s.within == 0 {
				return
			}
			_, tenth := judge(t, m, s, s.within/10)
			if limited, whole := judge(t, m, s, s.within); limited || whole > 20*tenth {
				t.Errorf("%d times: held at a limit: %v, after allocating %d times as much as for a tenth", s.within, limited, whole/tenth)
			}
		})
	}
}
