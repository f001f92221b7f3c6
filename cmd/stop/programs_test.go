package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/belay-hooks/belay/internal/dev/guardtest"
	"github.com/belay-hooks/belay/internal/state/spool"
)

// The built programs must work together: pretool through stop's relay, and all three through the
// processes that they detach.
func TestBuiltProgramsWithDashClaw(t *testing.T) {
	home := t.TempDir()
	for _, args := range [][]string{{".", "../posttool"}, {"-tags", "slim", "../pretool"}} {
		if out, err := exec.Command("go", append([]string{"build", "-o", home + "/"}, args...)...).CombinedOutput(); err != nil {
			t.Fatalf("%s: %v", out, err)
		}
	}
	server := guardtest.NewDashClaw(t, guardtest.Script{})
	run := func(program, name string, id int) {
		cmd := exec.Command(filepath.Join(home, program))
		cmd.Env = []string{"HOME=" + home, "DASHCLAW_BASE_URL=" + server.URL, "DASHCLAW_API_KEY=" + guardtest.Key, "DASHCLAW_GUARD_TIMEOUT=15"}
		const form = `{"hook_event_name":%q,"session_id":"s","tool_use_id":"%d","tool_name":"Bash","tool_input":{"command":"ls"}}`
		cmd.Stdin = strings.NewReader(fmt.Sprintf(form, name, id))
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Errorf("%s: %s: %v", program, out, err)
		}
	}
	const calls = 64
	all := func(program, name string, count int) {
		var wg sync.WaitGroup
		for id := range count {
			wg.Go(func() { run(program, name, id) })
		}
		wg.Wait()
	}

	all("pretool", "PreToolUse", calls)
	server.Fail(guardtest.Broken)
	all("posttool", "PostToolUse", calls-1)
	server.Fail(guardtest.Healthy)
	run("stop", "Stop", 0)

	dirs, _ := filepath.Glob(filepath.Join(home, ".local", "state", "belay", "guards", "*", "spool"))
	if len(dirs) != 1 {
		t.Fatalf("spools: %q", dirs)
	}
	guardtest.Eventually(t, "an empty spool", func() bool { return spool.Spool{Dir: dirs[0]}.Waiting() == 0 })
	for _, row := range server.Rows() {
		if row["status"] != "completed" {
			t.Errorf("%v is %v", row["action_id"], row["status"])
		}
	}
	if rows, changes := len(server.Rows()), len(server.Requests("PATCH")); rows != calls || changes != calls {
		t.Errorf("%d actions and %d changes for %d calls", rows, changes, calls)
	}
	// A process that has just been detached may still look at the spool.
	guardtest.Eventually(t, "the state to be let go", func() bool { return os.RemoveAll(filepath.Join(home, ".local")) == nil })
}
