//go:build unix

// Limits sends a built pretool every shape of oversized call at growing sizes, and prints the
// processor time and memory that each took. No command in a call is ever run.
package main

import (
	"bufio"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// What no call may cost.
const (
	mostTime   = time.Second
	mostMemory = 200e6
)

// dataCap is the memory cap in kilobytes under which pretool runs, as "ulimit -d" takes it.
const dataCap = "400000"

func main() {
	log.SetFlags(0)
	only := flag.String("only", "", "measure the shapes whose name matches this `pattern`")
	sizes := flag.String("sizes", "30 300 3000 15000 30000 66000", "the sizes of the events, in `kilobytes`")
	if flag.Parse(); flag.NArg() != 1 {
		log.Fatal("usage: limits [flags] PRETOOL")
	}
	if err := measureAll(flag.Arg(0), regexp.MustCompile(*only), strings.Fields(*sizes)); err != nil {
		log.Fatal("limits: ", err)
	}
}

func measureAll(pretool string, only *regexp.Regexp, sizes []string) error {
	top, err := os.MkdirTemp("", "belay-limits-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(top)
	var worst cost
	faults := 0
	for _, s := range allShapes() {
		if !only.MatchString(s.name) {
			continue
		}
		row := fmt.Sprintf("%-24s", s.name)
		for _, size := range sizes {
			kilobytes, err := strconv.Atoi(size)
			if err != nil {
				return err
			}
			c, err := measure(pretool, top, s, s.timesIn(kilobytes*1000))
			if err != nil {
				return err
			}
			mark := ' '
			if c.time > mostTime || c.memory > mostMemory || c.answer == crashed {
				mark, faults = '!', faults+1
			}
			row += fmt.Sprintf(" | %-5s %4d ms %3d MB%c", c.answer, c.time.Milliseconds(), c.memory/1e6, mark)
			worst = cost{time: max(worst.time, c.time), memory: max(worst.memory, c.memory)}
		}
		fmt.Println(row)
	}
	fmt.Printf("at most %d ms and %d MB\n", worst.time.Milliseconds(), worst.memory/1e6)
	if faults > 0 {
		return fmt.Errorf("%d calls, marked with !, crashed or cost too much", faults)
	}
	return nil
}

type cost struct {
	answer string
	time   time.Duration
	memory int64
}

const crashed = "CRASH"

// measure runs pretool once, in a new home folder below top.
func measure(pretool, top string, s shape, times int) (cost, error) {
	home := filepath.Join(top, "home")
	project := filepath.Join(home, "project")
	if err := errors.Join(os.RemoveAll(home), os.MkdirAll(project, 0o700)); err != nil {
		return cost{}, err
	}
	// The event goes through a file, since a child's peak memory starts at that of its parent.
	event, err := os.Create(filepath.Join(home, "event.json"))
	if err != nil {
		return cost{}, err
	}
	defer event.Close()
	buffered := bufio.NewWriter(event)
	s.writeEvent(buffered, project, times)
	if err := buffered.Flush(); err != nil {
		return cost{}, err
	}
	cmd := exec.Command("/bin/sh", "-c", `ulimit -d $1 && exec "$2" --host claude-code <"$3"`, "sh", dataCap, pretool, event.Name())
	cmd.Env = []string{"HOME=" + home, "PATH=" + os.Getenv("PATH"), "CLAUDE_PROJECT_DIR=" + project}
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		return cost{}, err
	}
	state := cmd.ProcessState
	memory := state.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS != "darwin" {
		memory *= 1024
	}
	return cost{answerOf(state.ExitCode(), string(out)), state.UserTime() + state.SystemTime(), memory}, nil
}

func answerOf(status int, out string) string {
	switch {
	case status != 0 && status != 2, strings.Contains(out, "\ngoroutine "), strings.Contains(out, "internal error"):
		return crashed
	case strings.Contains(out, "analysis-limit"), strings.Contains(out, "over the limit"):
		return "limit"
	case status == 2, strings.Contains(out, "permissionDecision"):
		return "held"
	}
	return "pass"
}
