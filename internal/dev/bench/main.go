// Bench times Belay's programs as whole processes, each interleaved with its baseline so that a
// busy machine slows both. It runs in a scratch home folder, and no judged command is ever run.
//
// Usage: bench BIN-FOLDER EMPTY-PROGRAM
package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: bench BIN-FOLDER EMPTY-PROGRAM")
	}
	if err := run(os.Args[1], os.Args[2]); err != nil {
		log.Fatal("bench: ", err)
	}
}

func run(bin, empty string) error {
	home, err := os.MkdirTemp("", "belay-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(home)
	m := &machine{home: home, project: filepath.Join(home, "project")}
	m.bin, _ = filepath.Abs(bin) // a missing program shows when it is started
	m.empty, _ = filepath.Abs(empty)
	info, err := os.Stat(filepath.Join(m.bin, "pretool"))
	if err = errors.Join(err, os.Mkdir(m.project, 0o700), m.install("local.toml")); err != nil {
		return err
	}
	fmt.Printf("pretool is %.1f MB on disk\n\n", float64(info.Size())/1e6)
	fmt.Println("| Case | Median | p99 | Peak memory | Baseline | Its median | Ratio |\n|---|--:|--:|--:|---|--:|--:|")
	for _, prepare := range []func() ([]comparison, error){m.benign, m.gateway, m.longSession, m.hereDocuments, m.transcripts, m.largeRepository} {
		comparisons, err := prepare()
		for _, c := range comparisons {
			err = errors.Join(err, c.report())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// process is one run of a program, which must print want, or nothing if that is "".
type process struct {
	argv, env   []string
	dir         string
	stdin, want string
}

func (p process) run() (time.Duration, error) {
	cmd := exec.Command(p.argv[0], p.argv[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdin = p.dir, p.env, strings.NewReader(p.stdin)
	start := time.Now()
	out, err := cmd.CombinedOutput()
	elapsed := time.Since(start)
	if err != nil || !strings.Contains(string(out), p.want) || p.want == "" && len(out) > 0 {
		return 0, fmt.Errorf("%v: unexpected answer %q", p.argv, out)
	}
	return elapsed, nil
}

// comparison is a case and its baseline. Each is given the number of the round.
type comparison struct {
	name, baseName string
	rounds         int
	subject, base  func(round int) process
}

func (c comparison) report() error {
	var subject, base []time.Duration
	for round := range c.rounds {
		a, errA := c.subject(round).run()
		b, errB := c.base(round).run()
		if err := errors.Join(errA, errB); err != nil {
			return err
		}
		subject, base = append(subject, a), append(base, b)
	}
	median, baseMedian := quantile(subject, 0.5), quantile(base, 0.5)
	fmt.Printf("| %s | %.2f ms | %.2f ms | %s | %s | %.2f ms | %.2f |\n",
		c.name, median, quantile(subject, 0.99), c.subject(c.rounds).peakMemory(), c.baseName, baseMedian, median/baseMedian)
	return nil
}

func quantile(times []time.Duration, q float64) float64 {
	slices.Sort(times)
	return float64(times[int(q*float64(len(times)))]) / float64(time.Millisecond)
}

// peakMemory asks GNU time, because a child of this large process would report this one's peak.
func (p process) peakMemory() string {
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
