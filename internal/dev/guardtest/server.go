// Package guardtest has stand-ins for the remote guards, for tests. Each listens on a socket or
// loopback port of its own, refuses what the real server refuses, and fails the test when it does.
package guardtest

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"
)

// Fault is a way in which a server gives no proper answer.
type Fault string

// The faults. The last four exist only over HTTP.
const (
	Healthy      Fault = ""
	Reset        Fault = "reset"
	Silent       Fault = "silent"
	Slow         Fault = "slow"
	CutOff       Fault = "cut-off"
	Garbage      Fault = "garbage"
	Oversized    Fault = "oversized"
	Unauthorized Fault = "401"
	RateLimited  Fault = "429"
	Broken       Fault = "503"
	Redirect     Fault = "redirect"
)

// SocketFaults lists the faults that a socket can have.
func SocketFaults() []Fault { return []Fault{Reset, Silent, Slow, CutOff, Garbage, Oversized} }

// HTTPFaults lists all the faults.
func HTTPFaults() []Fault { return append(SocketFaults(), Unauthorized, RateLimited, Broken, Redirect) }

// Object is a JSON object, as a server that is not written in Go sees it.
type Object map[string]any

// Get gives the value at a path with dots, or nil.
func (o Object) Get(path string) any {
	var value any = map[string]any(o)
	for key := range strings.SplitSeq(path, ".") {
		members, _ := value.(map[string]any)
		value = members[key]
	}
	return value
}

// Text gives the string at a path, or "".
func (o Object) Text(path string) string {
	text, _ := o.Get(path).(string)
	return text
}

// server is what both stand-ins have.
type server struct {
	URL string

	t     testing.TB
	mu    sync.Mutex
	fault Fault
	done  chan struct{}
}

// Fail makes the server fail in this way from now on.
func (s *server) Fail(fault Fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.fault = fault
}

func (s *server) currentFault() Fault {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.fault
}

func (s *server) listen(t testing.TB, handle func(*http.Request) (int, any)) {
	s.t, s.done = t, make(chan struct{})
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/elsewhere" {
			t.Error("a redirect was followed")
		}
		if fault := s.currentFault(); fault != Healthy {
			s.misbehave(fault, w, r)
			return
		}
		status, body := handle(r)
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(body)
	}))
	s.URL = web.URL
	t.Cleanup(func() { close(s.done); web.Close() })
}

func (s *server) misbehave(fault Fault, w http.ResponseWriter, r *http.Request) {
	switch fault {
	case Reset:
		panic(http.ErrAbortHandler)
	case Silent:
		<-s.done
	case Slow:
		s.trickle(func() error { _, _ = w.Write([]byte(" ")); return http.NewResponseController(w).Flush() })
	case CutOff:
		w.Header().Set("Content-Length", "500")
		_, _ = w.Write([]byte(`{"decision":"allow"}`))
	case Garbage:
		_, _ = w.Write([]byte("<html>\x1b[2Jallow</html>"))
	case Oversized:
		_, _ = w.Write([]byte(`{"decision":"allow","reason":"` + strings.Repeat("x", 11<<20) + `"}`))
	case Unauthorized:
		http.Error(w, `{"error":"Unauthorized"}`, http.StatusUnauthorized)
	case RateLimited:
		http.Error(w, `{"error":"Rate limit exceeded","retry_after_ms":1000}`, http.StatusTooManyRequests)
	case Broken:
		http.Error(w, `{"error":"No database","code":"DB_CONNECTION_FAILED"}`, http.StatusServiceUnavailable)
	case Redirect:
		http.Redirect(w, r, "/elsewhere", http.StatusTemporaryRedirect)
	}
}

// trickle writes a byte now and then, and never ends the answer.
func (s *server) trickle(write func() error) {
	for write() == nil {
		select {
		case <-s.done:
			return
		case <-time.After(20 * time.Millisecond):
		}
	}
}

// Eventually waits for something that another process or goroutine does.
func Eventually(t testing.TB, what string, happened func() bool) {
	t.Helper()
	for end := time.Now().Add(30 * time.Second); !happened(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(end) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}
