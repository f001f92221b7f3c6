//go:build unix

package checkpoint

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/belay-hooks/belay/internal/dev/scratch"
)

// race runs the real programs beside git, on a repository of made-up source files, 50 to a folder.
type race struct {
	*bench
	b      *testing.B
	bin    string
	random *rand.Rand
	files  int
}

func newRace(b *testing.B, files int) *race {
	r := &race{bench: newBench(b), b: b, bin: b.TempDir(), random: rand.New(rand.NewPCG(1, 1)), files: files}
	r.must(scratch.Build(r.bin))
	r.settings.Environ = append(r.settings.Environ, "XDG_STATE_HOME="+r.settings.StateDir, "BELAY_SNAPSHOT_MAX_TIME=1m")
	for i := range files {
		r.write(r.name(i), prose(fmt.Sprint("f", i), 1+r.random.IntN(100)))
	}
	r.write(".gitignore", "node_modules\n")
	r.write("node_modules/a/index.js", "")
	r.sh("git init -q; git -c core.bigFileThreshold=0 add .; git -c gc.auto=0 commit -qm start; sleep 1; git status")
	return r
}

func (r *race) name(i int) string { return fmt.Sprintf("src/p%d/m%d/f%d.py", i/1000, i/50%20, i) }

// cost is what one run of some programs took.
type cost struct {
	wall, cpu time.Duration
	memory    int64
}

func (r *race) time(stdin string, words ...string) (c cost) {
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdin = r.root, r.settings.Environ, strings.NewReader(stdin)
	start := time.Now()
	if out, err := cmd.CombinedOutput(); err != nil || len(out) > 0 {
		r.Fatalf("%v: %v\n%s", words, err, out)
	}
	c = cost{time.Since(start), cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss}
	if runtime.GOOS != "darwin" {
		c.memory <<= 10
	}
	return c
}

func (r *race) hook(program, command string) cost {
	name := map[string]string{"pretool": "PreToolUse", "posttool": "PostToolUse"}[program]
	const event = `{"hook_event_name":%q,"session_id":"s","tool_use_id":"t","cwd":%q,"tool_name":"Bash",` +
		`"tool_input":{"command":%q},"tool_response":{"stdout":""}}`
	return r.time(fmt.Sprintf(event, name, r.root, command), filepath.Join(r.bin, program), "--deadline", "5m")
}

// shadow makes a checkpoint as other tools do.
func (r *race) shadow() cost {
	return r.time("", "sh", "-ec", `export GIT_DIR=../shadow GIT_WORK_TREE=.; [ -d $GIT_DIR ] || git init -q
		git add -A; git -c gc.auto=0 commit -qm checkpoint --allow-empty`)
}

type rival struct {
	name string
	run  func() cost
}

// compare runs the rivals in turns, and reports the median of each.
func (r *race) compare(rounds int, rivals ...rival) {
	costs := map[string][]cost{}
	for range rounds {
		for _, v := range rivals {
			costs[v.name] = append(costs[v.name], v.run())
		}
	}
	r.b.ReportMetric(0, "ns/op")
	for _, v := range rivals {
		name := v.name
		median := func(of func(cost) float64) float64 {
			var all []float64
			for _, c := range costs[name] {
				all = append(all, of(c))
			}
			slices.Sort(all)
			return all[len(all)/2]
		}
		r.b.Logf("%-20s %8.1f ms %8.1f ms of CPU %6.1f MB", name, median(func(c cost) float64 { return c.wall.Seconds() * 1000 }),
			median(func(c cost) float64 { return c.cpu.Seconds() * 1000 }), median(func(c cost) float64 { return float64(c.memory) / 1e6 }))
	}
}

func (r *race) first() cost {
	return r.time("", filepath.Join(r.bin, "pretool"), "--checkpoint", r.root)
}

// BenchmarkCost times the first checkpoint, and then the hooks on a tree that has not changed. Like
// the other benchmarks here it counts its own rounds, and is meant for -benchtime 1x.
func BenchmarkCost(b *testing.B) {
	for _, files := range []int{10_000, 100_000} {
		b.Run(strconv.Itoa(files), func(b *testing.B) {
			r := newRace(b, files)
			r.compare(1, rival{"first checkpoint", r.first}, rival{"first shadow commit", r.shadow})
			r.compare(15,
				rival{"pretool, read-only", func() cost { return r.hook("pretool", "ls") }},
				rival{"posttool, read-only", func() cost { return r.hook("posttool", "ls") }},
				rival{"pretool", func() cost { return r.hook("pretool", "./run") }},
				rival{"posttool", func() cost { return r.hook("posttool", "./run") }},
				rival{"git status", func() cost { return r.time("", "git", "status", "--porcelain") }},
				rival{"shadow commit", r.shadow},
			)
		})
	}
}

// BenchmarkEdits makes 1,000 calls that each add a line to one file.
func BenchmarkEdits(b *testing.B) {
	r := newRace(b, 10_000)
	r.first()
	r.shadow()
	disk := func(when string) {
		b.Logf("kB on disk %s:\n%s", when, r.sh("cd ..; du -sk state/belay/checkpoints shadow"))
	}
	disk("at first")
	edit := func() cost {
		name := r.name(r.random.IntN(r.files))
		r.write(name, r.read(name)+"one = more(line)\n")
		return r.hook("posttool", "./run")
	}
	r.compare(1000, rival{"pretool", func() cost { return r.hook("pretool", "./run") }}, rival{"posttool", edit}, rival{"shadow commit", r.shadow})
	disk("after the edits")
}

// BenchmarkFalseAlarms replays the history of this repository. Each commit is one call of a program
// that Belay knows nothing of, and the work is committed after each, after every tenth, or never. An
// alarm is true if git calls the file deleted or rewritten, and false if it calls it edited or moved.
func BenchmarkFalseAlarms(b *testing.B) {
	source, err := filepath.Abs("../../..")
	if err != nil {
		b.Fatal(err)
	}
	for _, every := range []int{1, 10, 1 << 30} {
		b.Run(fmt.Sprint("commit-every-", every), func(b *testing.B) {
			r := newBench(b)
			const theirs = "GIT_INDEX_FILE=../index git --git-dir=../source --work-tree=. "
			r.sh(fmt.Sprintf("git init -q; git clone -q --bare %q ../source", source))
			var calls, changed, alarms, wrong int
			for commit := range strings.FieldsSeq(r.sh(theirs + "rev-list --reverse --first-parent HEAD")) {
				fates := r.sh(theirs + "diff-tree -r --root --no-commit-id -B -M --name-status " + commit)
				_, lost := r.run(theirs + "read-tree -u --reset " + commit)
				if calls, changed = calls+1, changed+strings.Count(fates, "\n"); calls%every == 0 {
					_, more := r.run("git add -A; git commit -qm work --allow-empty")
					lost += " " + more
				}
				for loss := range strings.FieldsSeq(lost) {
					name, _, _ := strings.Cut(loss, ":")
					if alarms++; !isGoneOrRewritten(fates, name) {
						wrong++
						b.Logf("false alarm in %.8s: %s", commit, loss)
					}
				}
			}
			b.ReportMetric(0, "ns/op")
			for unit, n := range map[string]int{"commits": calls, "changed-files": changed, "files-named": alarms, "false-alarms": wrong} {
				b.ReportMetric(float64(n), unit)
			}
		})
	}
}

// isGoneOrRewritten reads git's lines of status, in which only a rewrite has a score after its M.
func isGoneOrRewritten(fates, name string) bool {
	for line := range strings.Lines(fates) {
		if fields := strings.Fields(line); fields[1] == name {
			return fields[0] == "D" || fields[0][0] == 'M' && len(fields[0]) > 1
		}
	}
	return false
}
