package policy

import (
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/belay-hooks/belay/intel"
	"github.com/belay-hooks/belay/internal/dev/testmachine"
)

// shape is a kind of call that can be made as large as one likes: part is repeated between start
// and end, with # for its number. The analyser must follow it within times, and refuse it past times.
type shape struct {
	name, start, part, end string
	within, past           int
}

var shapes = []shape{
	{name: "statements", part: "true;", within: 20_000, past: 3_000_000},
	{name: "branches", part: "v#=1; if x; then v#=2; fi;", within: 10_000, past: 100_000},
	{name: "variables", part: "v#=1; x $u#;", within: 10_000, past: 100_000},
	{name: "functions", part: "f#() { :; }; (f#);", within: 5000, past: 100_000},
	{name: "pipeline", part: "cat|", end: "cat", within: 10_000, past: 1_000_000},
	{name: "names", start: "rm -r ", part: "f# ", within: 10_000, past: 100_000},
	{name: "names outside", start: "rm -r ", part: "~/f# ", within: 10_000, past: 100_000},
	{name: "new files", start: "touch ", part: "d/f# ", within: 5000, past: 100_000},
	{name: "wildcards", part: "touch d/f#; cat e/*;", within: 2000, past: 100_000},
	{name: "appends", part: "echo some line # >> f;", within: 5000, past: 100_000},
	{name: "output", start: "{ ", part: "echo some line #;", end: "} > f", within: 10_000, past: 100_000},
	{name: "here-document", start: "cat > f <<'E'\n", part: "a line; $(of) (code)\n", end: "E", within: 400_000, past: 900_000},
	{name: "quoted text", start: "echo > f '", part: "a line; $(of) (code)\n", end: "'", within: 100_000, past: 900_000},
	{name: "patch", start: "apply_patch <<'E'\n", part: "*** Add File: f#\n+text\n", end: "E", within: 5000, past: 100_000},
	{name: "python", start: "python <<'E'\n", part: "x# = f(1)\n", end: "E", within: 10_000, past: 2_000_000},
	{name: "git's paths", start: "git checkout -- ", part: "f# ", within: 1000, past: 1001},
	{name: "git's branches", start: "git branch -D ", part: "b# ", past: 101},
	{name: "doubled text", start: "a=x;", part: "a=$a$a;", past: 100},
	{name: "doubled code", start: "a=':;';", part: "a=$a$a;", end: "eval $a", past: 22},
	{name: "array", part: "a+=(x);", past: 100_000},
	{name: "folder stack", part: "pushd /;", past: 20_000},
	{name: "braces", start: "rm ", part: "{a,b}", past: 100},
	{name: "ranges", start: "rm ", part: "#_{1..9999} ", past: 100},
	{name: "pattern", start: "rm src/", part: "*a", past: 1000},
	{name: "path", start: "rm ", part: "a/", past: 10_000},
	{name: "subshells", part: "( ", past: 1_000_000},
	{name: "substitutions", part: "$(", past: 1_000_000},
	{name: "arithmetic", start: "x $((", part: "(", past: 1_000_000},
	{name: "wrappers", part: "env ", end: "x", past: 100},
	{name: "builtin wrappers", part: "command ", end: "x", past: 100_000},
	{name: "redirections", start: "x ", part: ">f# ", past: 101},
}

func (s shape) command(times int) string {
	if !strings.Contains(s.part, "#") {
		return s.start + strings.Repeat(s.part, times) + s.end
	}
	var b strings.Builder
	for i := range times {
		b.WriteString(strings.ReplaceAll(s.part, "#", strconv.Itoa(i)))
	}
	return s.start + b.String() + s.end
}

// measure judges a command, and gives whether it was past a limit and how many bytes that allocated.
func measure(tb testing.TB, m *testmachine.Machine, command string) (limited bool, allocated uint64) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	call := m.Shell(command)
	report := intel.Analyze(tb.Context(), call, intel.Options{Home: m.Home, Environ: m.Environ})
	findings := Judge(tb.Context(), call, report, Options{Home: m.Home, Environ: m.Environ, Preset: "low"}).Findings
	runtime.ReadMemStats(&after)
	limited = slices.ContainsFunc(findings, func(f Finding) bool { return f.Verdict.Rule == analysisLimit.ID && f.Verdict.Decision.Holds() })
	return limited, after.TotalAlloc - before.TotalAlloc
}

// Allocation stands in for time and memory here, as it does not depend on the machine's load.
func TestLimits(t *testing.T) {
	if testing.Short() {
		t.Skip("judges calls of many megabytes")
	}
	m := testmachine.New(t)
	for _, s := range shapes {
		t.Run(s.name, func(t *testing.T) {
			const most = 400 << 20 // garbage included
			if limited, allocated := measure(t, m, s.command(s.past)); !limited || allocated > most {
				t.Errorf("%d times: held at a limit: %v, after allocating %d MiB", s.past, limited, allocated>>20)
			}
			if s.within == 0 {
				return
			}
			_, tenth := measure(t, m, s.command(s.within/10))
			if limited, whole := measure(t, m, s.command(s.within)); limited || whole > 20*tenth {
				t.Errorf("%d times: held at a limit: %v, after allocating %d times as much as for a tenth", s.within, limited, whole/tenth)
			}
		})
	}
}

func BenchmarkLimits(b *testing.B) {
	m := testmachine.New(b)
	for _, s := range shapes {
		for _, times := range slices.Compact([]int{s.within / 10, s.within, s.past}) {
			if times == 0 {
				continue
			}
			b.Run(s.name+"/"+strconv.Itoa(times), func(b *testing.B) {
				command := s.command(times)
				b.ReportAllocs()
				for b.Loop() {
					measure(b, m, command)
				}
			})
		}
	}
}

func TestLongLoopAroundAScript(t *testing.T) {
	m := testmachine.New(t)
	m.Write("flaky.sh", "unused() {\n"+strings.Repeat("check --one thing;\n", 2000)+"}\n")
	checkRules(t, m, []ruleCase{
		{`for i in {1..500}; do sh flaky.sh $i; done`, nil},
		{`for d in build{1..100}; do sh flaky.sh; rm -rf "$d"; done`, nil},
		{`for d in build{1..100} ~; do sh flaky.sh; rm -rf "$d"; done`, &wipeHome},
	})
}
