package openclaw

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/belay-hooks/belay/internal/app/bridge/bridgetest"
)

func body(key, command string) string {
	return fmt.Sprintf(`{"type": "exec.approval.requested", "sessionKey": "s", "idempotencyKey": %q,
		"payload": {"approval_id": "a", "tool": "bash", "command": %q}}`, key, command)
}

// post sends a body that was signed age ago, with the given headers replaced.
func post(t *testing.T, w *Webhook, body string, age time.Duration, headers ...string) result {
	stamp := fmt.Sprint(time.Now().Add(-age).Unix())
	mac := hmac.New(sha256.New, []byte("secret"))
	mac.Write([]byte(stamp + "." + body))
	r := httptest.NewRequest(http.MethodPost, WebhookPath, strings.NewReader(body))
	headers = append([]string{
		"Authorization", "Bearer token", "Content-Type", "application/json; charset=utf-8",
		"X-AHP-Timestamp", stamp, "X-AHP-Signature", fmt.Sprintf("v1=%x", mac.Sum(nil)),
	}, headers...)
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	return w.answer(t.Context(), r)
}

func TestWebhook(t *testing.T) {
	ls := body("", "ls")
	for _, c := range []struct {
		body    string
		age     time.Duration
		headers []string
		status  int
		want    string
	}{
		{ls, 0, nil, 200, `{"decision":"allow","reason":"","risk_level":"low","failure_class":"none","final":true}`},
		{body("", "deny"), 0, nil, 200, `"decision":"block"`},
		{body("", "rewrite"), 0, nil, 200, `"decision":"block"`},
		{body("", "ask"), 0, nil, 200, `"decision":"defer"`},
		{`{"type": "chat", "sessionId": "s", "runId": "r", "sourceSeq": 0, "payload": {"state": "delta"}}`, 0, nil, 200, `"allow"`},
		{ls + strings.Repeat(" ", maxBody-len(ls)), 0, nil, 200, `"allow"`},
		{ls + strings.Repeat(" ", maxBody-len(ls)+1), 0, nil, 413, "input_invalid"},
		{ls, 0, []string{"Authorization", ""}, 401, "auth_invalid_token"},
		{ls, 0, []string{"Authorization", "Bearer toke"}, 401, "auth_invalid_token"},
		{ls, 0, []string{"X-AHP-Signature", ""}, 401, "auth_invalid_signature"},
		{ls, time.Minute, []string{"X-AHP-Timestamp", fmt.Sprint(time.Now().Unix())}, 401, "auth_invalid_signature"},
		{ls, 6 * time.Minute, nil, 401, "auth_timestamp_expired"},
		{ls, -6 * time.Minute, nil, 401, "auth_timestamp_expired"},
		{ls, 0, []string{"Content-Type", "text/plain"}, 415, "input_invalid"},
		{`{`, 0, nil, 400, "not valid JSON"},
		{`{"sessionKey": "s"}`, 0, nil, 400, "type is missing"},
		{`{"type": "command:new"}`, 0, nil, 400, "sessionKey is missing"},
		{`{"type": "exec.approval.requested", "sessionKey": "s", "payload": {"tool": "bash"}}`, 0, nil, 400, "command is missing"},
		{`{"type": "chat", "sessionKey": "s", "payload": {"state": "final"}}`, 0, nil, 400, "runId and sourceSeq"},
		{`{"type": "novel", "sessionKey": "s"}`, 0, nil, 422, `{"error":"unknown event type"}`},
	} {
		pipeline := bridgetest.New()
		got := post(t, &Webhook{Pipeline: pipeline, Token: "token", Secret: "secret"}, c.body, c.age, c.headers...)
		if got.status != c.status || !strings.Contains(got.body, c.want) || (len(pipeline.Calls()) == 1) != (c.status == 200) {
			t.Errorf("%.150s %v: got %v and %d calls, want %d %s", c.body, c.headers, got, len(pipeline.Calls()), c.status, c.want)
		}
	}
}

func TestAReplayHasNoSecondEffect(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pipeline := bridgetest.New()
		w := &Webhook{Pipeline: pipeline, Token: "token", Secret: "secret"}
		for i, step := range []struct {
			after, age    time.Duration
			body          string
			status, calls int
		}{
			{0, 0, body("k", "ls"), 200, 1},
			{time.Second, 0, body("k", "ls"), 200, 1},
			{0, 0, body("k", "pwd"), 409, 1},
			{0, 0, body("", "ls"), 200, 2},
			{time.Minute, time.Minute, body("", "ls"), 200, 2},
			{replayWindow, 0, body("k", "pwd"), 200, 3},
		} {
			time.Sleep(step.after)
			if got := post(t, w, step.body, step.age); got.status != step.status || len(pipeline.Calls()) != step.calls {
				t.Errorf("step %d: %v after %d calls", i, got, len(pipeline.Calls()))
			}
		}
	})
}

func TestReplaysAreBounded(t *testing.T) {
	var seen replays
	for i := range 2 * maxReplays {
		seen.once(fmt.Sprint(i), nil, func() result { return result{} })
	}
	if len(seen.byKey) > maxReplays+1 {
		t.Errorf("%d requests are remembered", len(seen.byKey))
	}
}
