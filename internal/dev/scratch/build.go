package scratch

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
)

const commands = "github.com/belay-hooks/belay/cmd/"

// slim are the programs that start on every call. They ship without HTTP, which they leave to stop.
var slim = []string{commands + "pretool", commands + "posttool"}

// Build builds every program into dir, with the tags that the Makefile gives it. For a system that
// has no Go, as Wine has none, $BELAY_TEST_PROGRAMS names a folder of built ones to copy.
func Build(dir string) error {
	if ready := os.Getenv("BELAY_TEST_PROGRAMS"); ready != "" {
		return os.CopyFS(dir, os.DirFS(ready))
	}
	all, err := goTool("list", commands+"...")
	if err != nil {
		return err
	}
	build := []string{"build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", dir + string(os.PathSeparator)}
	whole := slices.DeleteFunc(strings.Fields(all), func(program string) bool { return slices.Contains(slim, program) })
	if _, err := goTool(slices.Concat(build, whole)...); err != nil {
		return err
	}
	_, err = goTool(slices.Concat(build, []string{"-tags", "slim"}, slim)...)
	return err
}

func goTool(args ...string) (string, error) {
	var complaint strings.Builder
	cmd := exec.Command("go", args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), "CGO_ENABLED=0"), &complaint
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w\n%s", args[0], err, &complaint)
	}
	return string(out), nil
}
