//go:build unix

// Package otlp_test runs the built programs against the OpenTelemetry Collector's own receiver. It
// is a module of its own, so that Belay's does not depend on the Collector.
package otlp_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"go.opentelemetry.io/collector/component/componenttest"
	"go.opentelemetry.io/collector/confmap"
	"go.opentelemetry.io/collector/consumer/consumertest"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/receiver/otlpreceiver"
	"go.opentelemetry.io/collector/receiver/receivertest"
)

// collect starts a receiver, and gives the function that stops it.
func collect(t *testing.T, address string, sink *consumertest.LogsSink) (stop func()) {
	factory := otlpreceiver.NewFactory()
	config := factory.CreateDefaultConfig()
	check(t, confmap.NewFromStringMap(map[string]any{"protocols::http::endpoint": address}).Unmarshal(config))
	receiver, err := factory.CreateLogs(t.Context(), receivertest.NewNopSettings(factory.Type()), config, sink)
	check(t, err)
	check(t, receiver.Start(t.Context(), componenttest.NewNopHost()))
	stop = sync.OnceFunc(func() { check(t, receiver.Shutdown(context.Background())) })
	t.Cleanup(stop)
	return stop
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eventually(t *testing.T, what string, happened func() bool) {
	t.Helper()
	for end := time.Now().Add(2 * time.Minute); !happened(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(end) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// user runs the programs of `make build` in a scratch home.
type user struct {
	*testing.T
	home  string
	calls int
}

func (u *user) run(stdin, program string, args ...string) (string, error) {
	path, err := filepath.Abs(filepath.Join("..", "..", "bin", program))
	check(u.T, err)
	cmd := exec.Command(path, args...)
	cmd.Env, cmd.Dir, cmd.Stdin = []string{"HOME=" + u.home}, u.home, strings.NewReader(stdin)
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		u.Fatalf("%v; run make e2e-otlp", err)
	}
	return string(out), err
}

// propose sends the hooks a shell command, which is not run.
func (u *user) propose(command string) {
	const form = `{"hook_event_name":%q,"session_id":"s-1","tool_use_id":"t%d","tool_name":"Bash","tool_input":{"command":%q}}`
	u.calls++
	if _, refused := u.run(fmt.Sprintf(form, "PreToolUse", u.calls, command), "pretool"); refused == nil {
		_, _ = u.run(fmt.Sprintf(form, "PostToolUse", u.calls, command), "posttool")
	}
}

func (u *user) state(name string) string {
	return filepath.Join(u.home, ".local", "state", "belay", name)
}

// journalled counts the journal's entries by their ids.
func (u *user) journalled() map[string]int {
	data, err := os.ReadFile(u.state("journal.jsonl"))
	check(u.T, err)
	ids := map[string]int{}
	for line := range bytes.Lines(data) {
		var entry struct{ ID string }
		check(u.T, json.Unmarshal(line, &entry))
		ids[entry.ID]++
	}
	return ids
}

// exporterEnded reports whether the process that the hooks started is gone.
func (u *user) exporterEnded() bool {
	paths, _ := filepath.Glob(u.state("forward/*/follower"))
	lock, err := os.Open(paths[0])
	check(u.T, err)
	defer lock.Close()
	return syscall.Flock(int(lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) == nil
}

func records(sink *consumertest.LogsSink) (all []plog.LogRecord) {
	for _, batch := range sink.AllLogs() {
		for _, record := range batch.ResourceLogs().At(0).ScopeLogs().At(0).LogRecords().All() {
			all = append(all, record)
		}
	}
	return all
}

// received counts the records by their ids.
func received(sink *consumertest.LogsSink) map[string]int {
	ids := map[string]int{}
	for _, record := range records(sink) {
		id, _ := record.Attributes().Get("log.record.uid")
		ids[id.Str()]++
	}
	return ids
}

func TestAnOutageLosesNoRecord(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	address, sink := listener.Addr().String(), new(consumertest.LogsSink)
	check(t, listener.Close())
	stop := collect(t, address, sink)

	u := &user{T: t, home: t.TempDir()}
	settings := filepath.Join(u.home, ".config", "belay", "config.toml")
	check(t, os.MkdirAll(filepath.Dir(settings), 0o700))
	check(t, os.WriteFile(settings, fmt.Appendf(nil, "[export]\nurl = 'http://%s'\n", address), 0o600))
	whole := func() bool { return maps.Equal(received(sink), u.journalled()) }

	token := "ghp_" + strings.Repeat("aB3", 12)
	u.propose("ls")
	u.propose("rm -rf ~ " + token)
	eventually(t, "the first records, with no command given", whole)

	// More entries come in the outage than a spool holds, and it lasts until the exporter gives up.
	stop()
	for range 550 {
		u.propose("ls")
	}
	if out, err := u.run("", "belay", "export"); err == nil || !strings.Contains(out, "connection refused") {
		t.Errorf("belay export in the outage: %s, %v", out, err)
	}
	eventually(t, "the exporter to give up", u.exporterEnded)

	collect(t, address, sink)
	u.propose("pwd")
	eventually(t, "every record, once", whole)
	if out, err := u.run("", "belay", "export"); err != nil || !strings.Contains(out, "nothing") || !whole() {
		t.Errorf("belay export afterwards: %s, %v", out, err)
	}
	eventually(t, "the exporter to end", u.exporterEnded)
	t.Logf("%d records", sink.LogRecordCount())

	refusal := records(sink)[2]
	attributes := refusal.Attributes().AsRaw()
	if refusal.EventName() != "belay.decision" || refusal.SeverityNumber() != plog.SeverityNumberWarn ||
		attributes["belay.verdict"] != "deny" || attributes["session.id"] != "s-1" {
		t.Errorf("the refusal came as %s with %v", refusal.EventName(), attributes)
	}
	for _, batch := range sink.AllLogs() {
		text, err := new(plog.JSONMarshaler).MarshalLogs(batch)
		check(t, err)
		service, _ := batch.ResourceLogs().At(0).Resource().Attributes().Get("service.name")
		if bytes.Contains(text, []byte(token)) || service.Str() != "belay" {
			t.Fatalf("a batch has a secret, or no service: %s", text)
		}
	}
}
