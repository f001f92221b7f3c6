package hook

import (
	"bytes"
	"errors"
	"fmt"
	"hash/fnv"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/belay-hooks/belay/adapter"
	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/dev/guardtest"
)

// The programs of commit 3636e64 wrote this folder, with the home folder's path replaced. On Claude
// Code a first turn with call 1 has ended, call 2 is open, and calls 3 and 4 came in an outage, as
// did the failure of 3. On Hermes one turn has ended, and 5 tokens of the next are noted.
const released = "../testdata/guards-released"

// afterUpgrade gives an agent whose state is the released one, and the guard's folder.
func afterUpgrade(t *testing.T, server *guardtest.DashClaw) (*guardedAgent, string) {
	earlier := newGuardedAgent(t, "claude-code", onDashClaw(server)...)
	earlier.judge(bashCall("1", "ls"))
	earlier.fire("PostToolUse", bashCall("1", "ls"))
	earlier.judge(bashCall("2", "pwd"))
	earlier.deliverAll()

	a := newGuardedAgent(t, "claude-code", onDashClaw(server)...)
	hash := fnv.New64a()
	hash.Write([]byte(server.URL + "\x00"))
	dir := filepath.Join(a.settings.StateDir, "guards", fmt.Sprintf("dashclaw-%016x", hash.Sum64()))
	paths, _ := filepath.Glob(released + "/*/*")
	for i, path := range append(paths, released+"/s.jsonl") {
		to := filepath.Join(dir, filepath.Base(filepath.Dir(path)), filepath.Base(path))
		if i == len(paths) {
			to = a.transcript()
		} else if _, rest, stamped := strings.Cut(filepath.Base(path), "-"); stamped { // a spool drops what is a week old
			to = filepath.Join(dir, "spool", fmt.Sprintf("%019d-%s", time.Now().Add(-time.Hour).UnixNano(), rest))
		}
		data, err := os.ReadFile(path)
		if err = errors.Join(err, files.Write(to, bytes.ReplaceAll(data, []byte("$HOME"), []byte(a.home)), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	return a, dir
}

func TestReleasedSessionsAndSpoolOpen(t *testing.T) {
	t.Parallel()
	for _, spoolFirst := range []bool{true, false} {
		server := guardtest.NewDashClaw(t, guardtest.Script{})
		a, dir := afterUpgrade(t, server)
		if spoolFirst {
			a.deliverAll()
		}
		a.fire("PostToolUse", bashCall("2", "pwd"))
		a.transcribe(a.transcript(), userSays("more"), modelSays("m", "m3", "2", "3", "4"), modelSays("m", "m4"), modelSays("m", "m5"))
		if reply := a.stop(""); reply.Stdout != "" {
			t.Errorf("%+v", reply)
		}
		a.deliverAll()
		want := "Bash: ls completed <nil>|Bash: pwd completed 1|Bash: false failed 1|Bash: date completed 1|"
		if got := column(server, "declared_goal", "status", "tokens_out"); got != want || a.journalled() != 3 {
			t.Errorf("%s, and %d tokens in the journal", got, a.journalled())
		}
		if _, err := os.Stat(filepath.Join(dir, "sessions")); err == nil {
			t.Error("the guard still has a folder of sessions, which nothing sweeps")
		}
	}
}

func TestReleasedUsageIsCountedOnce(t *testing.T) {
	t.Parallel()
	a, _ := afterUpgrade(t, guardtest.NewDashClaw(t, guardtest.Script{}))
	a.host, _ = adapter.Open("hermes")
	a.fire("post_api_request", object{"extra": object{"usage": object{"completion_tokens": 100}}})
	a.endTurn(t.Context(), a.host, a.native("post_llm_call", object{}))
	if a.journalled() != 105 {
		t.Errorf("%d tokens", a.journalled())
	}
}

func TestReleasedLateTurnIsSettled(t *testing.T) {
	t.Parallel()
	server := guardtest.NewDashClaw(t, guardtest.Script{})
	a, dir := afterUpgrade(t, server)
	const name = "10ab43425687f238" // of the session on Claude Code
	const late = `{"version":1,"late":{"last":{"host":"claude-code","session":"s-1"},"expected":7,"recorded":7}}`
	err := errors.Join(
		files.Write(filepath.Join(dir, "sessions", name+".json"), []byte(late), 0o600),
		files.Write(filepath.Join(dir, "late", name), nil, 0o600))
	if err != nil {
		t.Fatal(err)
	}
	a.deliverAll()
	if seen := server.Requests("POST /api/coverage"); len(seen) != 1 || seen[0].Body["expected"] != 7.0 {
		t.Errorf("coverage: %v", seen)
	}
}
