package command

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/coder/websocket"

	"github.com/belay-hooks/belay/hook"
	"github.com/belay-hooks/belay/internal/app/bridge/a3s"
	"github.com/belay-hooks/belay/internal/app/bridge/openclaw"
	"github.com/belay-hooks/belay/internal/base/fields"
)

// exchange sends a bridge the event with this number, and gives its answer.
type exchange func(n int) string

var bridges = map[string]func(context.Context, testing.TB, *hook.Engine) exchange{
	"a3s-code": startA3S, "websocket": startClient, "webhook": startWebhook,
}

func TestBridgesStayFlat(t *testing.T) {
	for name := range bridges {
		t.Run(name, func(t *testing.T) {
			const events = 1000
			if before, after := soak(t, name, 0, events); after > before+events*maxBytesKept(name) {
				t.Errorf("the heap grew from %d to %d bytes over %d events", before, after, events)
			}
		})
	}
}

// maxBytesKept for each event leaves room for noise, and for the webhook's record of replays,
// which is not yet full in a short run.
func maxBytesKept(name string) uint64 {
	if name == "webhook" {
		return 1000
	}
	return 200
}

// BenchmarkSoak reports the live heap after 10,000 events and after 100,000 more.
func BenchmarkSoak(b *testing.B) {
	for name := range bridges {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				before, after := soak(b, name, 10_000, 100_000)
				b.ReportMetric(float64(before)/1e6, "MB-before")
				b.ReportMetric(float64(after)/1e6, "MB-after")
			}
		})
	}
}

func soak(t testing.TB, name string, warmUp, events int) (before, after uint64) {
	scratchHome(t)
	engine, err := hook.New(hook.Options{Guard: "local"})
	if err != nil {
		t.Fatal(err)
	}
	send, n := bridges[name](t.Context(), t, engine), 0
	heapAfter := func(events int) uint64 {
		for range events {
			if n++; !strings.Contains(send(n), `"allow`) {
				t.Fatalf("event %d was not allowed", n)
			}
		}
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // the first only marks pooled buffers for release
		runtime.ReadMemStats(&stats)
		return stats.HeapAlloc
	}
	return heapAfter(max(warmUp, 50)), heapAfter(events)
}

// background runs a bridge until the test's context ends, and waits for it.
func background(t testing.TB, run func() error) {
	ended := make(chan error, 1)
	go func() { ended <- run() }()
	t.Cleanup(func() {
		if err := <-ended; err != nil {
			t.Error(err)
		}
	})
}

func startA3S(ctx context.Context, t testing.TB, engine *hook.Engine) exchange {
	in, requests := io.Pipe()
	replies, out := io.Pipe()
	t.Cleanup(func() { requests.Close() })
	background(t, func() error { return a3s.Serve(ctx, engine, in, out) })
	lines := bufio.NewReader(replies)
	return func(n int) string {
		fmt.Fprintf(requests, `{"id": %d, "method": "ahp/event", "params": {"event_type": "pre_action", "session_id": "s%d", `+
			`"payload": {"tool": "bash", "arguments": {"command": "echo %[1]d"}}}}`+"\n", n, n/100)
		reply, _ := lines.ReadString('\n')
		return reply
	}
}

func startClient(ctx context.Context, t testing.TB, engine *hook.Engine) exchange {
	conns := make(chan *websocket.Conn, 1)
	gateway := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if ws, err := websocket.Accept(w, r, nil); err == nil {
			conns <- ws
		}
	}))
	t.Cleanup(gateway.Close)
	device, err := openclaw.LoadDevice(filepath.Join(t.TempDir(), "key"))
	if err != nil {
		t.Fatal(err)
	}
	client := &openclaw.Client{
		Pipeline: engine, URL: &url.URL{Scheme: "ws", Host: gateway.Listener.Addr().String()},
		Token: "token", Device: device, Workspace: t.TempDir(), Log: log.New(io.Discard, "", 0),
	}
	background(t, func() error { client.Run(ctx); return nil })
	ws := <-conns
	t.Cleanup(func() { _ = ws.CloseNow() })
	send := func(format string, args ...any) {
		if err := ws.Write(ctx, websocket.MessageText, fmt.Appendf(nil, format, args...)); err != nil {
			t.Fatal(err)
		}
	}
	send(`{"type": "event", "event": "connect.challenge"}`)
	_, connect, _ := ws.Read(ctx)
	send(`{"type": "res", "id": %q, "ok": true, "payload": {"protocol": 4}}`, fields.Parse(connect).String("id"))
	return func(n int) string {
		send(`{"type": "event", "event": "exec.approval.requested",
			"payload": {"id": "%d", "request": {"command": "echo %[1]d", "sessionKey": "s%d"}}}`, n, n/100)
		_, reply, _ := ws.Read(ctx)
		return string(reply)
	}
}

func startWebhook(ctx context.Context, t testing.TB, engine *hook.Engine) exchange {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	webhook := &openclaw.Webhook{Pipeline: engine, Token: "token", Workspace: t.TempDir()}
	background(t, func() error { return webhook.Serve(ctx, listener) })
	return func(n int) string {
		body := fmt.Sprintf(`{"type": "exec.approval.requested", "idempotencyKey": "%d", "sessionKey": "s%d",
			"payload": {"command": "echo %[1]d"}}`, n, n/100)
		request, _ := http.NewRequest(http.MethodPost, "http://"+listener.Addr().String()+openclaw.WebhookPath, strings.NewReader(body))
		request.Header = http.Header{"Authorization": {"Bearer token"}, "Content-Type": {"application/json"}}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		reply, _ := io.ReadAll(response.Body)
		return string(reply)
	}
}
