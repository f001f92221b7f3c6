// Package belay_test runs the scenarios in testdata against the real programs.
package belay_test

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/belay-hooks/belay/internal/dev/scratch"
)

func TestMain(m *testing.M) { scratch.Main(m) }

// TestScripts gives each scenario a scratch $HOME, every program of cmd/ in $BIN and on the PATH,
// the checkout as $ROOT, and the commands below.
func TestScripts(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the scenarios need a POSIX shell; systems_test.go needs none")
	}
	root, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	dependOnSources(t)
	bin := scratch.New(t).Programs
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			home := filepath.Join(env.WorkDir, "home")
			env.Vars = append(env.Vars, "HOME="+home, "BIN="+bin, "ROOT="+root,
				"PATH="+bin+string(os.PathListSeparator)+env.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1",
				"GIT_AUTHOR_NAME=dev", "GIT_AUTHOR_EMAIL=dev@example.com", "GIT_COMMITTER_NAME=dev", "GIT_COMMITTER_EMAIL=dev@example.com")
			env.Vars = append(env.Vars, scratch.Emulator()...)
			return os.MkdirAll(home, 0o700)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits":   exits,
			"propose": propose,
			"capture": capture,
			"repo":    repo,
		},
	})
}

// dependOnSources lists the sources, which tells go test that its cached result depends on them.
func dependOnSources(t *testing.T) {
	err := filepath.WalkDir(".", func(path string, d fs.DirEntry, err error) error {
		if err == nil && d.IsDir() && path != "." && strings.HasPrefix(d.Name(), ".") {
			return fs.SkipDir
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

// exits STATUS PROGRAM [ARG...] runs a program that must end with exactly this status.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	var exit *exec.ExitError
	if err := ts.Exec(args[1], args[2:]...); errors.As(err, &exit) {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

// propose pass|warn|ask|refuse COMMAND [FLAG...] sends pretool a shell command, which is not run,
// and checks the form of the answer. A command that starts with a brace is a tool's name and input.
func propose(ts *testscript.TestScript, _ bool, args []string) {
	event := map[string]any{
		"hook_event_name": "PreToolUse", "session_id": "s1" + ts.Getenv("SESSION"), "tool_use_id": "t1", "cwd": ts.MkAbs("."),
		"tool_name": "Bash", "tool_input": map[string]string{"command": args[1]},
	}
	if strings.HasPrefix(args[1], "{") {
		delete(event, "tool_input")
		ts.Check(json.Unmarshal([]byte(args[1]), &event))
	}
	text, err := json.Marshal(event)
	ts.Check(err)
	ts.Check(os.WriteFile(filepath.Join(ts.Getenv("WORK"), "event.json"), text, 0o600))

	status := "0"
	if args[0] == "refuse" {
		status = "2"
	}
	exits(ts, false, append([]string{status, "sh", "-c", `exec pretool "$@" <"$WORK/event.json"`, "sh"}, args[2:]...))
	stdout, stderr := ts.ReadFile("stdout"), ts.ReadFile("stderr")
	if !map[string]bool{
		"pass":   stdout+stderr == "",
		"warn":   strings.Contains(stdout, "systemMessage") && !strings.Contains(stdout, "permissionDecision"),
		"ask":    strings.Contains(stdout, `"permissionDecision":"ask"`),
		"refuse": stdout == "" && stderr != "",
	}[args[0]] {
		ts.Fatalf("the answer is no %s", args[0])
	}
}

// capture NAME FILE PATTERN sets a variable to the pattern's first group.
func capture(ts *testscript.TestScript, _ bool, args []string) {
	match := regexp.MustCompile("(?m)" + args[2]).FindStringSubmatch(ts.ReadFile(args[1]))
	if match == nil {
		ts.Fatalf("no match for %#q in %s", args[2], args[1])
	}
	ts.Setenv(args[0], match[1])
}

// repo commits all that is in the current folder to a new repository.
func repo(ts *testscript.TestScript, _ bool, _ []string) {
	ts.Check(ts.Exec("sh", "-c", "git init -qb main && git add -A && git commit -qm start --allow-empty"))
}
