package a3s

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/belay-hooks/belay/adapter/adaptertest"
	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/app/bridge/bridgetest"
	"github.com/belay-hooks/belay/internal/base/fields"
)

func shell(command string) string {
	quoted, _ := json.Marshal(command)
	return `{"event_type": "pre_action", "session_id": "s", "payload": {"tool": "bash", "arguments": {"command": ` + string(quoted) + `}}}`
}

func request(id, method, params string) string {
	return fmt.Sprintf(`{"jsonrpc": "2.0", "id": %q, "method": %q, "params": %s}`, id, method, params)
}

func notification(params string) string {
	return `{"jsonrpc": "2.0", "method": "ahp/event", "params": ` + params + `}`
}

func serve(t *testing.T, lines ...string) ([]string, []event.Call) {
	t.Helper()
	var out strings.Builder
	pipeline := bridgetest.New()
	if err := Serve(t.Context(), pipeline, strings.NewReader(strings.Join(lines, "\r\n")), &out); err != nil {
		t.Fatal(err)
	}
	return slices.Collect(strings.Lines(out.String())), pipeline.Calls()
}

// at gives the JSON at a dotted path of a reply.
func at(reply, path string) string {
	return string(fields.Object.Raw(fields.Parse([]byte(`{"r":` + reply + `}`)).At("r." + path)))
}

func TestConformance(t *testing.T) {
	native := func(command string) []byte { return []byte(shell(command)) }
	if err := adaptertest.Check(Adapter{}, native, []byte(`{"event_type": "skill_load"}`)); err != nil {
		t.Error(err)
	}
}

func TestReplies(t *testing.T) {
	type want map[string]string
	judge := func(command string) string { return request("7", "ahp/event", shell(command)) }
	for _, c := range []struct {
		line string
		want want
	}{
		{request("7", "ahp/handshake", `{}`), want{"id": `"7"`, "result.protocol_version": `"2.0"`, "result.harness_info.name": `"belay"`}},
		{"\ufeff" + judge("ls"), want{"result.decision": `"allow"`, "result.action": `"continue"`}},
		{judge("deny"), want{"result.decision": `"block"`, "result.reason": `"belay: refused: no reason was given"`}},
		{judge("panic"), want{"result.decision": `"block"`}},
		{judge("ask"), want{"result.decision": `"block"`}},
		{judge("defer"), want{"result.decision": `"defer"`, "result.retry_after_ms": "1000", "result.metadata.final": "false"}},
		{judge("rewrite"), want{"result.decision": `"modify"`, "result.modified_payload": `{"command":"true"}`}},
		{strings.Replace(judge("deny"), "pre_action", "PreToolUse", 1), want{"result.decision": `"block"`}},
		{strings.Replace(judge("deny"), `"bash"`, `"unheard_of"`, 1), want{"result.decision": `"block"`}},
		{
			request("7", "ahp/event", `{"event_type": "pre_action", "payload": {"tool": "Bash", "command": "deny"}}`),
			want{"result.decision": `"block"`},
		},
		{request("7", "ahp/event", `{"event_type": "pre_action", "payload": 5}`), want{"result.decision": `"block"`}},
		{request("7", "ahp/event", `null`), want{"result.decision": `"block"`}},
		{request("7", "ahp/event", `{"event_type": "skill_load"}`), want{"result.decision": `"allow"`}},
		{request("7", "ahp/query", `{}`), want{"result.decision": `"allow"`}},
		{request("7", "ahp/batch", `{"events": [`+shell("ls")+`, `+shell("deny")+`, {"event_type": "idle"}]}`),
			want{"result.decisions.0.decision": `"allow"`, "result.decisions.1.decision": `"block"`,
				"result.decisions.2.decision": `"allow"`}},
		{request("7", "ahp/batch", `{"events": []}`), want{"result.decisions": `[]`}},
		{request("7", "ahp/batch", `{}`), want{"error.code": "-32602"}},
		{"[" + notification(shell("ls")) + "," + judge("deny") + "]", want{"0.result.decision": `"block"`, "1": ""}},
		{request("7", "nonsense", `{}`), want{"id": `"7"`, "error.code": "-32601"}},
		{`{"id": 7}`, want{"id": "7", "error.code": "-32600"}},
		{`[]`, want{"error.code": "-32600"}},
		{`{"id": `, want{"id": "", "error.code": "-32700"}},
		{judge(strings.Repeat("x", maxLine)), want{"id": `"7"`, "result.decision": `"block"`}},
	} {
		replies, _ := serve(t, c.line, "", request("next", "ahp/handshake", "{}"))
		replies = slices.DeleteFunc(replies, func(r string) bool { return at(r, "id") == `"next"` && len(replies) == 2 })
		if len(replies) != 1 {
			t.Errorf("%.200s: want its reply and the next line's, got %q", c.line, replies)
			continue
		}
		for path, value := range c.want {
			if got := at(replies[0], path); got != value {
				t.Errorf("%.200s: %s is %s, want %s", c.line, path, got, value)
			}
		}
	}
}

func TestNotificationsAreRecordedInOrderAndUnanswered(t *testing.T) {
	replies, calls := serve(t,
		notification(`{"event_type": "SessionStart", "depth": 2}`),
		notification(`{"event_type": "heartbeat"}`), notification(`{"event_type": "heartbeat"}`),
		notification(`{"event_type": "post_action", "payload": {"response_text": "hi"}}`),
		notification(`{"event_type": "error", "payload": {"error_message": "oops"}}`),
		notification(`{"event_type": "post_action", "payload": {"tool": "ls", "result": {"success": false, "output": "gone"}}}`))
	var got []string
	for _, call := range calls {
		got = append(got, fmt.Sprint(call.Type, " ", call.Depth, " ", call.Text, call.Result))
	}
	want := []string{"session 2 <nil>", "session 0 <nil>", "post_response 0 hi<nil>", "error 0 oops<nil>",
		"post_action 0 &{true <nil> gone 0 }"}
	if len(replies) > 0 || !slices.Equal(got, want) {
		t.Errorf("replies %q, calls %q", replies, got)
	}
}

func TestAResultIsInTheFolderOfItsSession(t *testing.T) {
	const form = `{"event_type": %q, "session_id": %q, "payload": {"tool": "ls", "working_directory": %q}}`
	_, calls := serve(t,
		notification(fmt.Sprintf(form, "pre_action", "a", "/a")), notification(fmt.Sprintf(form, "pre_action", "b", "/b")),
		notification(fmt.Sprintf(form, "post_action", "a", "")), notification(fmt.Sprintf(form, "post_action", "b", "")))
	for _, call := range calls {
		if call.Workspace != "/"+call.Session || call.Cwd != call.Workspace || len(calls) != 4 {
			t.Errorf("%+v", call)
		}
	}
}

func TestAHeldRequestHoldsNoOther(t *testing.T) {
	replies, _ := serve(t, request("1", "ahp/event", shell("wait")), request("2", "ahp/event", shell("release")))
	if len(replies) != 2 || strings.Contains(replies[0]+replies[1], "block") {
		t.Errorf("%q", replies)
	}
}

func TestAHeldRequestIsRefusedBeforeTheHostGivesUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		replies, _ := serve(t, request("1", "ahp/event", shell("wait")))
		if at(replies[0], "result.decision") != `"block"` || time.Since(start) >= 10*time.Second {
			t.Errorf("%q after %v", replies, time.Since(start))
		}
	})
}

func TestSlowResultsCostNoCallItsAnswer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		result := notification(strings.Replace(shell("wait"), "pre_action", "post_action", 1))
		in := strings.NewReader(result + "\n" + result + "\n" + request("1", "ahp/event", shell("deny")))
		replies, out := io.Pipe()
		start, pipeline, ended := time.Now(), bridgetest.New(), make(chan error)
		go func() { ended <- Serve(t.Context(), pipeline, in, out) }()
		reply, _ := bufio.NewReader(replies).ReadString('\n')
		if at(reply, "result.decision") != `"block"` || time.Since(start) >= 10*time.Second {
			t.Errorf("%q after %v", reply, time.Since(start))
		}
		if err := <-ended; err != nil || len(pipeline.Calls()) != 3 {
			t.Errorf("%v, after %d events", err, len(pipeline.Calls()))
		}
	})
}

func TestACallIsJudgedAfterTheResultsBeforeIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		result := notification(strings.Replace(shell("ls"), "pre_action", "post_action", 1))
		_, calls := serve(t, append(slices.Repeat([]string{result}, 50), request("1", "ahp/event", shell("ls")))...)
		if at := slices.IndexFunc(calls, func(c event.Call) bool { return c.Type == event.PreAction }); at != 50 {
			t.Errorf("it was judged after %d of them", at)
		}
	})
}

func TestStoppingAnswersWhatIsInProgress(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, stop := context.WithCancel(t.Context())
		in, host := io.Pipe()
		defer host.Close()
		replies, out := io.Pipe()
		ended := make(chan error)
		go func() { ended <- Serve(ctx, bridgetest.New(), in, out) }()
		fmt.Fprintln(host, request("1", "ahp/event", shell("wait")))
		synctest.Wait()
		stop()
		reply, _ := bufio.NewReader(replies).ReadString('\n')
		if err := <-ended; err != nil || at(reply, "result.decision") != `"block"` {
			t.Errorf("%v, %q", err, reply)
		}
	})
}

func TestAHostThatIsGoneEndsTheHarness(t *testing.T) {
	replies, out := io.Pipe()
	replies.Close()
	if err := Serve(t.Context(), bridgetest.New(), strings.NewReader("x\n"), out); !errors.Is(err, io.ErrClosedPipe) {
		t.Error(err)
	}
}

func FuzzHarness(f *testing.F) {
	f.Add(request("1", "ahp/batch", `{"events": [`+shell("rewrite")+`]}`))
	f.Add("[" + notification(shell("ls")) + "]")
	f.Fuzz(func(t *testing.T, line string) {
		if strings.Contains(line, "wait") || strings.Contains(line, "release") {
			t.Skip("these commands steer the test's pipeline")
		}
		replies, _ := serve(t, line)
		for _, reply := range replies {
			if !json.Valid([]byte(reply)) {
				t.Fatalf("not JSON: %q", reply)
			}
		}
	})
}
