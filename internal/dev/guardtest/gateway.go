package guardtest

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/belay-hooks/belay/internal/base/fields"
)

// Token is the bearer token that a [Gateway] wants over HTTP.
const Token = "gateway-test-token"

// Gateway stands in for a ClawSentry Gateway, on a socket and over HTTP.
type Gateway struct {
	server
	Socket string

	decide   func(params Object) Object
	requests []Object
}

// NewGateway starts a gateway. Its decide gives the reply to the params of a valid request, and
// may take its time. With a nil decide everything is allowed.
func NewGateway(t testing.TB, decide func(params Object) Object) *Gateway {
	dir, err := os.MkdirTemp("", "gw") // a test's own folder may be too long for a socket's name
	if err != nil {
		t.Fatal(err)
	}
	g := &Gateway{Socket: filepath.Join(dir, "s"), decide: decide}
	listener, err := net.Listen("unix", g.Socket)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = errors.Join(listener.Close(), os.RemoveAll(dir)) })
	g.listen(t, g.serveHTTP)
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go g.serveSocket(conn)
		}
	}()
	return g
}

// Decided is the reply that carries a decision, with more keys and their values.
func Decided(params Object, decision string, more ...any) Object {
	d := Object{"decision": decision, "reason": "by the stand-in", "policy_id": "L1-rule-engine", "decision_source": "policy"}
	for pair := range slices.Chunk(more, 2) {
		d[pair[0].(string)] = pair[1]
	}
	return Object{"jsonrpc": "2.0", "id": 1, "result": Object{"request_id": params["request_id"], "rpc_status": "ok", "decision": d}}
}

// Failure is the reply that carries a JSON-RPC error.
func Failure(code int) Object {
	return Object{"jsonrpc": "2.0", "id": 1, "error": Object{"code": code, "message": "failed"}}
}

// Hold keeps a call waiting until the test ends.
func (g *Gateway) Hold() { <-g.done }

// Requests gives the params of the valid requests so far.
func (g *Gateway) Requests() []Object {
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.Clone(g.requests)
}

func (g *Gateway) serveHTTP(r *http.Request) (int, any) {
	switch body, _ := io.ReadAll(r.Body); {
	case r.Method != http.MethodPost || r.URL.Path != "/ahp":
		return http.StatusNotFound, Object{"error": "Not Found"}
	case r.Header.Get("Authorization") != "Bearer "+Token:
		return http.StatusUnauthorized, Object{"error": "Unauthorized"}
	default:
		return http.StatusOK, g.answer(body)
	}
}

func (g *Gateway) serveSocket(conn net.Conn) {
	defer conn.Close()
	var size uint32
	if binary.Read(conn, binary.BigEndian, &size) != nil || size == 0 || size > 10<<20 {
		return
	}
	body := make([]byte, size)
	if _, err := io.ReadFull(conn, body); err != nil {
		return
	}
	frame := func(size int, body string) error {
		_, err := conn.Write(append(binary.BigEndian.AppendUint32(nil, uint32(size)), body...))
		return err
	}
	switch g.currentFault() {
	case Healthy:
		if reply := g.answer(body); reply != nil {
			text, _ := json.Marshal(reply)
			_ = frame(len(text), string(text))
		}
	case Silent:
		<-g.done
	case Slow:
		g.trickle(func() error { return frame(1<<20, "") })
	case CutOff:
		_ = frame(500, `{"jsonrpc":"2.0"`)
	case Garbage:
		_ = frame(5, "allow")
	case Oversized:
		_ = frame(1<<31, "{")
	}
}

func (g *Gateway) answer(body []byte) Object {
	var rpc Object
	if json.Unmarshal(body, &rpc) != nil || rpc["jsonrpc"] != "2.0" {
		g.t.Errorf("the gateway got no JSON-RPC: %.200s", body)
		return Failure(-32600)
	}
	if rpc["method"] != "ahp/sync_decision" {
		return Failure(-32601)
	}
	params, _ := rpc["params"].(map[string]any)
	if err := CheckParams(params); err != nil {
		g.t.Errorf("the gateway refused %.2000s: %v", body, err)
		return Failure(-32602)
	}
	g.mu.Lock()
	g.requests = append(g.requests, params)
	g.mu.Unlock()
	if g.decide == nil {
		return Decided(params, "allow")
	}
	return g.decide(params)
}

// CheckParams validates a request as the gateway does.
func CheckParams(p Object) error {
	const anything = `.+`
	rules := map[string]string{
		"request_id": anything, "decision_tier": `L[123]`, "event.event_id": anything, "event.trace_id": anything,
		"event.event_type": `pre_action|post_action|pre_prompt|post_response|error|session`,
		"event.session_id": anything, "event.agent_id": anything, "event.source_framework": anything,
	}
	for path, pattern := range map[string]string{
		"rpc_version": `sync_decision\.1\.0`, "event.schema_version": `ahp\.\d+\.\d+`,
		"context.agent_trust_level": `untrusted|standard|elevated|privileged`,
	} {
		if p.Get(path) != nil {
			rules[path] = pattern
		}
	}
	switch p.Text("event.source_framework") {
	case "openclaw":
		rules["event.source_protocol_version"] = anything
		rules["event.mapping_profile"] = `openclaw@[A-Za-z0-9._-]+/protocol\.v\d+(?:\.\d+)*/profile\.v[1-9]\d*`
		fallthrough
	case "a3s-code":
		rules["event.event_subtype"] = anything
	}
	if p.Get("event.framework_meta.normalization") != nil {
		for _, key := range []string{"rule_id", "confidence", "raw_event_type", "raw_event_source"} {
			rules["event.framework_meta.normalization."+key] = anything
		}
	}
	for path, pattern := range rules {
		if !regexp.MustCompile(`(?s)^(?:` + pattern + `)$`).MatchString(p.Text(path)) {
			return fmt.Errorf("%s is %#v", path, p.Get(path))
		}
	}
	return checkValues(p)
}

func checkValues(p Object) error {
	if ms, _ := p["deadline_ms"].(float64); ms < 1 || ms > 120000 {
		return errors.New("deadline_ms is out of range")
	}
	for parent, keys := range map[string][]string{
		"event":                              {"payload", "risk_hints"},
		"event.framework_meta.normalization": {"missing_fields", "inferred"},
	} {
		members, _ := p.Get(parent).(map[string]any)
		for _, key := range keys {
			if value, given := members[key]; given && value == nil {
				return fmt.Errorf("%s.%s is null", parent, key)
			}
		}
	}
	var typed struct {
		Context struct {
			Workspace string   `json:"workspace_id"`
			Task      string   `json:"current_task"`
			Facts     []string `json:"recent_facts"`
			Risk      Object   `json:"session_risk_summary"`
		}
	}
	if err := json.Unmarshal(fields.JSON(p), &typed); err != nil {
		return err
	}
	_, err := time.Parse(time.RFC3339, p.Text("event.occurred_at"))
	return err
}
