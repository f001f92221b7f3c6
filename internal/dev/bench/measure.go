package main

import (
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"
)

const tableHead = "| Case | Wall | p99 | CPU | Peak memory | Baseline | Wall ratio | CPU ratio |\n|---|--:|--:|--:|--:|---|--:|--:|\n"

// process is one run of a program, which must print want, or nothing if that is "".
type process struct {
	argv, env   []string
	dir         string
	stdin, want string
	// first, if set, runs just before and is not timed.
	first *process
}

// cost is what one run took. Load on the machine adds to every wall time and so flatters a ratio,
// while the CPU time stays.
type cost struct{ wall, cpu time.Duration }

func (p process) run() (cost, error) {
	if p.first != nil {
		if _, err := p.first.run(); err != nil {
			return cost{}, err
		}
	}
	cmd := exec.Command(p.argv[0], p.argv[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdin = p.dir, p.env, strings.NewReader(p.stdin)
	start := time.Now()
	out, err := cmd.CombinedOutput()
	elapsed := time.Since(start)
	if err != nil || !strings.Contains(string(out), p.want) || p.want == "" && len(out) > 0 {
		return cost{}, fmt.Errorf("%v: unexpected answer %q (%v)", p.argv, out, cmd.ProcessState)
	}
	return cost{elapsed, cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()}, nil
}

// comparison is a case and its baseline. Each is given the number of the round.
type comparison struct {
	name, baseName string
	rounds         int
	subject, base  func(round int) process
}

// series holds the costs of one side of a comparison.
type series struct{ wall, cpu []time.Duration }

func (s *series) take(p process) error {
	c, err := p.run()
	s.wall, s.cpu = append(s.wall, c.wall), append(s.cpu, c.cpu)
	return err
}

func (c comparison) report() error {
	var subject, base series
	for round := range c.rounds {
		if err := errors.Join(subject.take(c.subject(round)), base.take(c.base(round))); err != nil {
			return err
		}
	}
	wall, cpu := quantile(subject.wall, 0.5), quantile(subject.cpu, 0.5)
	baseWall, baseCPU := quantile(base.wall, 0.5), quantile(base.cpu, 0.5)
	fmt.Printf("| %s | %.2f ms | %.2f ms | %.2f ms | %s | %s, %.2f ms | %.2f | %.2f |\n", c.name, wall, quantile(subject.wall, 0.99), cpu,
		c.subject(c.rounds).peakMemory(), c.baseName, baseWall, wall/baseWall, cpu/baseCPU)
	return nil
}

func quantile(times []time.Duration, q float64) float64 {
	slices.Sort(times)
	return float64(times[int(q*float64(len(times)))]) / float64(time.Millisecond)
}

// peakMemory asks GNU time, because a child of this large process would report this one's peak.
func (p process) peakMemory() string {
	if p.first != nil {
		_, _ = p.first.run() // it has passed in every round
	}
	cmd := exec.Command("/usr/bin/time", append([]string{"-f", "%M"}, p.argv...)...)
	var report strings.Builder
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stderr = p.dir, p.env, strings.NewReader(p.stdin), &report
	err := cmd.Run()
	kib, parseErr := strconv.ParseFloat(strings.TrimSpace(report.String()), 64)
	if err != nil || parseErr != nil {
		return "needs GNU time"
	}
	return fmt.Sprintf("%.1f MiB", kib/1024)
}
