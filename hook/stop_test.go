package hook

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/belay-hooks/belay/adapter"
	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/dev/guardtest"
	"github.com/belay-hooks/belay/internal/state/journal"
)

func (a *guardedAgent) stop(reply string) adapter.Reply {
	return a.endTurn(a.t.Context(), a.host, a.native("Stop", object{"last_assistant_message": reply}))
}

func (a *guardedAgent) transcribe(path string, entries ...object) {
	for _, entry := range entries {
		line, _ := json.Marshal(entry)
		if err := files.Append(path, append(line, '\n')); err != nil {
			a.t.Fatal(err)
		}
	}
}

func userSays(content any) object {
	return object{"type": "user", "message": object{"content": content}}
}

func toolFails(id, text string) object {
	return userSays([]object{{"type": "tool_result", "tool_use_id": id, "is_error": true, "content": text}})
}

// modelSays is a message that costs ten tokens in and one out, with a Bash call for each id.
func modelSays(model, message string, ids ...string) object {
	var blocks []object
	for _, id := range ids {
		blocks = append(blocks, object{"type": "tool_use", "id": id, "name": "Bash"})
	}
	usage := object{"input_tokens": 5, "cache_creation_input_tokens": 3, "cache_read_input_tokens": 15, "output_tokens": 1}
	return object{"type": "assistant", "message": object{"id": message, "model": model, "usage": usage, "content": blocks}}
}

// journalled sums the output tokens of the turns in the journal.
func (a *guardedAgent) journalled() (total int64) {
	data, _ := os.ReadFile(filepath.Join(a.settings.StateDir, "journal.jsonl"))
	for line := range strings.Lines(string(data)) {
		var e journal.Entry
		if json.Unmarshal([]byte(line), &e) == nil {
			total += e.Tokens.Output
		}
	}
	return total
}

func TestStopSettlesTheTurn(t *testing.T) {
	t.Parallel()
	server := guardtest.NewDashClaw(t, guardtest.Script{})
	a := newGuardedAgent(t, "claude-code", onDashClaw(server)...)
	for _, id := range []string{"open", "failed", "refused", "child"} {
		a.judge(bashCall(id, "ls"))
	}
	a.transcribe(a.transcript(), userSays("go"),
		modelSays("large", "m1", "open", "failed"), modelSays("large", "m1", "refused", "unseen", "invalid"),
		toolFails("failed", "Exit code 1"), toolFails("refused", "The user doesn't want to proceed"),
		toolFails("invalid", "<tool_use_error>"))
	a.transcribe(filepath.Join(a.home, "s", "subagents", "agent-1.jsonl"), modelSays("small", "m2", "child"))

	reply := a.stop("")
	if !strings.Contains(reply.Stdout, "1 tool call that pretool never saw") ||
		!strings.Contains(reply.Stderr, ": 4, at "+server.URL+"/decisions") {
		t.Errorf("%+v", reply)
	}
	if again := a.stop(""); again != (adapter.Reply{}) {
		t.Errorf("a second stop: %+v", again)
	}
	a.deliverAll()
	want := "completed 4 1 large|failed 3 0 large|cancelled 3 0 large|completed 10 1 small|"
	if got := column(server, "status", "tokens_in", "tokens_out", "model"); got != want {
		t.Error(got)
	}
	if seen := server.Requests("POST /api/coverage"); len(seen) != 1 || seen[0].Body["expected"] != 5.0 || seen[0].Body["recorded"] != 4.0 {
		t.Errorf("coverage: %v", seen)
	}
}

func TestLateLastMessage(t *testing.T) {
	t.Parallel()
	for _, nextTurnFirst := range []bool{false, true} {
		server := guardtest.NewDashClaw(t, guardtest.Script{})
		a := newGuardedAgent(t, "claude-code", onDashClaw(server, "DASHCLAW_TRACK_TEXT_TURNS=yes")...)
		a.judge(bashCall("1", "ls"))
		a.transcribe(a.transcript(), userSays("go"), modelSays("m", "m1", "1"))
		a.stop("Done.")
		a.transcribe(a.transcript(), modelSays("m", "m2"), userSays("thanks"), modelSays("m", "m3"))
		if !nextTurnFirst {
			a.deliverAll()
		}
		a.stop("You are welcome.")
		a.deliverAll()
		if got := column(server, "tokens_out", "trigger"); got != "2 <nil>|1 session:s-1|" || a.journalled() != 3 {
			t.Errorf("%s, and %d in the journal", got, a.journalled())
		}
	}
}

func TestParallelStopsCountOnce(t *testing.T) {
	t.Parallel()
	a := newGuardedAgent(t, "claude-code")
	a.transcribe(a.transcript(), userSays("go"), modelSays("m", "m1"))
	var wg sync.WaitGroup
	for range 16 {
		wg.Go(func() { a.stop("Done.") })
	}
	if wg.Wait(); a.journalled() != 1 {
		t.Errorf("%d tokens", a.journalled())
	}
}

// stateFiles lists what matches in the state folder.
func (a *guardedAgent) stateFiles(pattern string) []string {
	paths, _ := filepath.Glob(filepath.Join(a.settings.StateDir, pattern))
	if len(paths) == 0 {
		a.t.Fatalf("the state has no %s", pattern)
	}
	return paths
}

func TestInterruptedStopCountsOnce(t *testing.T) {
	t.Parallel()
	unrelease := func(a *guardedAgent) (err error) {
		for _, path := range a.stateFiles("guards/*/spool/*.v1") {
			err = errors.Join(err, os.Rename(path, path+".staged"))
		}
		return err
	}
	for name, interrupt := range map[string]func(a *guardedAgent) error{
		"killed before the progress is stored": func(a *guardedAgent) error {
			path := a.stateFiles("sessions/*/*/progress-*")[0]
			before, err := os.ReadFile(path)
			a.stop("Two.")
			return errors.Join(err, os.WriteFile(path, before, 0o600), unrelease(a))
		},
		"killed after it": func(a *guardedAgent) error {
			a.stop("Two.")
			return unrelease(a)
		},
		"no room in the spool": func(a *guardedAgent) error {
			dir := a.stateFiles("guards/*/spool")[0]
			err := errors.Join(os.RemoveAll(dir), os.WriteFile(dir, nil, 0o600))
			a.stop("Two.")
			return errors.Join(err, os.Remove(dir))
		},
	} {
		gateway := guardtest.NewGateway(t, nil)
		a := newGuardedAgent(t, "claude-code", "CS_UDS_PATH="+gateway.Socket)
		for turn := range 3 {
			a.transcribe(a.transcript(), userSays("go"), modelSays("m", fmt.Sprint(turn)))
			if turn != 1 {
				a.stop("Done.")
			} else if err := interrupt(a); err != nil {
				t.Fatal(err)
			}
			a.deliverAll()
		}
		total := 0.0
		for _, p := range gateway.Requests() {
			tokens, _ := p.Get("event.payload.usage.output_tokens").(float64)
			total += tokens
		}
		if total != 3 {
			t.Errorf("%s: %v tokens in three turns", name, total)
		}
	}
}

func TestUnseenCallsWithoutIDs(t *testing.T) {
	t.Parallel()
	for seen, warns := range []bool{true, true, false} {
		a := newGuardedAgent(t, "gemini-cli")
		var calls []object
		for i := range 2 {
			calls = append(calls, object{"id": fmt.Sprint(i), "name": "run_shell_command", "status": "success"})
		}
		for range seen {
			a.fire("BeforeTool", object{"tool_name": "run_shell_command", "tool_input": object{"command": "ls"}})
		}
		a.transcribe(a.transcript(), object{"type": "gemini", "id": "m1", "toolCalls": calls})
		if reply := a.endTurn(t.Context(), a.host, a.native("AfterAgent", object{})); strings.Contains(reply.Stdout, "never saw") != warns {
			t.Errorf("with %d of 2 seen: %+v", seen, reply)
		}
	}
}

func TestHermesTokens(t *testing.T) {
	t.Parallel()
	a := newGuardedAgent(t, "hermes")
	for range 2 {
		a.fire("post_api_request", object{"extra": object{"usage": object{"prompt_tokens": 10, "completion_tokens": 7}}})
		a.endTurn(t.Context(), a.host, a.native("post_llm_call", object{"extra": object{"assistant_response": "Done."}}))
	}
	if a.journalled() != 14 {
		t.Errorf("%d tokens", a.journalled())
	}
}

func TestNoStateFolder(t *testing.T) {
	t.Parallel()
	gateway := guardtest.NewGateway(t, nil)
	a := newGuardedAgent(t, "claude-code", "CS_UDS_PATH="+gateway.Socket, "XDG_STATE_HOME="+os.DevNull)
	a.transcribe(a.transcript(), userSays("go"), modelSays("m", "m1", "1"))
	for _, reply := range []adapter.Reply{a.fire("PreToolUse", bashCall("1", "ls")), a.stop("Done.")} {
		if reply != (adapter.Reply{}) {
			t.Errorf("%+v", reply)
		}
	}
}
