package openclaw

import (
	"context"
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coder/websocket"

	"github.com/belay-hooks/belay/internal/app/bridge"
	"github.com/belay-hooks/belay/internal/app/bridge/bridgetest"
	"github.com/belay-hooks/belay/internal/base/fields"
)

const operatorToken = "operator-secret"

const resolved = `{"type": "event", "event": "exec.approval.resolved", "payload": {"id": "%d", "decision": "allow-once"}}`

// gateway is a stand-in whose side of each connection the test plays.
type gateway struct {
	*testing.T
	conns chan *websocket.Conn
	ws    *websocket.Conn
	stop  func() string // ends the client and gives its log
}

func start(t *testing.T, observe bool) *gateway {
	g := &gateway{T: t, conns: make(chan *websocket.Conn, 8)}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if ws, err := websocket.Accept(w, r, nil); err == nil {
			g.conns <- ws
		}
	}))
	t.Cleanup(server.Close)
	device, err := LoadDevice(filepath.Join(t.TempDir(), "key"))
	if err != nil {
		t.Fatal(err)
	}
	var logged strings.Builder
	client := &Client{
		Pipeline: bridgetest.New(), URL: &url.URL{Scheme: "ws", Host: server.Listener.Addr().String()},
		Token: operatorToken, Device: device, Observe: observe, Log: log.New(&logged, "", 0),
	}
	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan struct{})
	go func() { client.Run(ctx); close(ended) }()
	g.stop = func() string {
		cancel()
		if _, frame, err := g.ws.Read(context.Background()); err == nil {
			t.Errorf("a frame too many: %s", frame)
			_ = g.ws.CloseNow()
		}
		<-ended
		return logged.String()
	}
	t.Cleanup(func() { g.stop() })
	return g
}

func (g *gateway) send(format string, args ...any) {
	g.Helper()
	if err := g.ws.Write(g.Context(), websocket.MessageText, fmt.Appendf(nil, format, args...)); err != nil {
		g.Fatal(err)
	}
}

func (g *gateway) receive(method string) fields.Object {
	g.Helper()
	_, data, err := g.ws.Read(g.Context())
	frame := fields.Parse(data)
	if err != nil || frame.String("type") != "req" || frame.String("method") != method {
		g.Fatalf("want %s, got %s, %v", method, data, err)
	}
	return frame
}

// accept takes the next connection, checks its signature as OpenClaw does, and answers with outcome.
func (g *gateway) accept(outcome string) {
	g.Helper()
	g.ws = <-g.conns
	g.send(`{"type": "event", "event": "connect.challenge", "payload": {"nonce": "n-1", "ts": 1000}}`)
	frame := g.receive("connect")
	p := frame.Object("params")
	client, device := p.Object("client"), p.Object("device")
	key, _ := base64.RawURLEncoding.DecodeString(device.String("publicKey"))
	signature, _ := base64.RawURLEncoding.DecodeString(device.String("signature"))
	signed := fmt.Sprintf("v3|%x|%s|%s|operator|%s|1000|%s|n-1|%s|", sha256.Sum256(key),
		client.String("id"), client.String("mode"), strings.Join(p.Strings("scopes"), ","), operatorToken, client.String("platform"))
	if !ed25519.Verify(key, []byte(signed), signature) || p.Int("minProtocol") != 3 || p.Int("maxProtocol") != 4 {
		g.Fatalf("bad connect request: %s", frame.Raw("params"))
	}
	g.send(`{"type": "res", "id": %q, %s}`, frame.String("id"), outcome)
}

func hello(more string) string { return `"ok": true, "payload": {"type": "hello-ok", ` + more + `}` }

func (g *gateway) resolutions(want ...string) {
	g.Helper()
	var got []string
	for range want {
		params := g.receive("exec.approval.resolve").Object("params")
		got = append(got, fmt.Sprint(params.String("id"), " ", params.String("decision"), " ", len(params.All())))
	}
	for i := range want {
		want[i] += " 2" // the gateway refuses any further key
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		g.Errorf("got %q, want %q", got, want)
	}
}

func TestClientLeavesAnAskToAPerson(t *testing.T) {
	t.Parallel()
	g := start(t, false)
	g.accept(hello(`"protocol": 3`))
	g.send("not JSON")
	g.send("%s", requested("0", "ask"))
	g.send(resolved, 0)
	for i, command := range []string{"wait", "deny", "warn", "rewrite", "", "release", "panic"} {
		g.send("%s", requested(fmt.Sprint(i+1), command))
	}
	g.resolutions("1 allow-once", "2 deny", "3 allow-once", "4 deny", "5 deny", "6 allow-once", "7 deny")
	if logged := g.stop(); !strings.Contains(logged, "approval 0: belay: needs approval") {
		t.Errorf("the ask was not logged:\n%s", logged)
	}
}

// The gateway runs an approval that is still open when its time is up.
func TestAnUnansweredAskIsRefusedInTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		stopping := make(chan struct{})
		c := &Client{
			Pipeline: bridgetest.New(), Log: log.New(io.Discard, "", 0),
			jobs: bridge.NewJobs(), answers: make(chan resolution), stopping: stopping,
		}
		start, from := time.Now(), origin{ahead: time.Until(time.UnixMilli(101_000))}
		expect := func(id string, from, to time.Duration) {
			t.Helper()
			if got, after := <-c.answers, time.Since(start); got != (resolution{id, "deny"}) || after < from || after >= to {
				t.Errorf("%v after %v, want %s", got, after, id)
			}
		}
		for i := range 200 { // more than are judged at once
			c.take(t.Context(), from, []byte(requested(fmt.Sprint(i), "ask")))
		}
		c.take(t.Context(), from, []byte(`{"type": "res", "ok": true, "id": "`+listID+`", "payload": [`+approval("old", "ask")+`]}`))
		expect("old", 15*time.Second, 20*time.Second)

		for i := range 199 {
			c.take(t.Context(), from, fmt.Appendf(nil, resolved, i))
		}
		expect("199", 100*time.Second, 120*time.Second)

		c.take(t.Context(), from, []byte(requested("last", "ask")))
		close(stopping)
		expect("last", 0, 120*time.Second)
		c.jobs.Wait()
	})
}

func TestObservingClientApprovesNothing(t *testing.T) {
	t.Parallel()
	g := start(t, true)
	g.accept(hello(`"protocol": 4, "policy": {"tickIntervalMs": 250}`))
	g.send("%s", requested("a", "ls"))
	if _, frame, err := g.ws.Read(t.Context()); err == nil {
		t.Errorf("got %s", frame)
	}
}

func TestClientComesBackAndCatchesUp(t *testing.T) {
	t.Parallel()
	g := start(t, false)
	g.accept(`"ok": false, "error": {"code": "NOT_PAIRED", "message": "\u001b[2J` + operatorToken + `"}`)
	g.accept(hello(`"protocol": 4, "policy": {"tickIntervalMs": 100}`))
	g.send("%s", requested("a", "wait")) // and then silence
	g.accept(hello(`"protocol": 4, "features": {"methods": ["exec.approval.list"]}`))
	g.send(`{"type": "res", "id": %q, "ok": true, "payload": [%s, %s]}`,
		g.receive("exec.approval.list").String("id"), approval("a", "wait"), approval("b", "release"))
	g.resolutions("a allow-once", "b allow-once")
	logged := g.stop()
	if !strings.Contains(logged, "openclaw devices list") || !strings.Contains(logged, "gone silent") ||
		strings.Contains(logged, operatorToken) || strings.Contains(logged, "\x1b") {
		t.Errorf("log:\n%s", logged)
	}
}

func TestTheTokenFollowsNoRedirect(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("followed") }))
	defer elsewhere.Close()
	server := httptest.NewServer(http.RedirectHandler(elsewhere.URL, http.StatusTemporaryRedirect))
	defer server.Close()
	client := Client{URL: &url.URL{Scheme: "ws", Host: server.Listener.Addr().String()}, Log: log.New(io.Discard, "", 0)}
	if _, err := client.dial(t.Context()); err == nil {
		t.Error("no error")
	}
}
