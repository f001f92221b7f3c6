package main

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/dev/guardtest"
	"github.com/belay-hooks/belay/internal/dev/scratch"
	"github.com/belay-hooks/belay/internal/state/spool"
)

// The built programs must work together: the slim hooks through stop's relay, and all of them
// through the processes that they detach.

var bin string

func TestMain(m *testing.M) {
	var err error
	if bin, err = os.MkdirTemp("", "belay-bin"); err == nil {
		defer os.RemoveAll(bin)
		err = scratch.Build(bin)
	}
	if err != nil {
		log.Panic(err)
	}
	m.Run()
}

// user runs hooks in a scratch home.
type user struct {
	*testing.T
	home    string
	environ []string
}

func newUser(t *testing.T, settings string, environ ...string) user {
	u := user{T: t, home: t.TempDir(), environ: environ}
	u.environ = append(u.environ, "HOME="+u.home)
	if settings != "" {
		if err := files.Write(filepath.Join(u.home, ".config", "belay", "config.toml"), []byte(settings), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	t.Cleanup(func() { // a process that has just been detached may still look at the state
		guardtest.Eventually(t, "the state to be let go", func() bool { return os.RemoveAll(filepath.Join(u.home, ".local")) == nil })
	})
	return u
}

// hook sends an event about a shell command, which is not run.
func (u user) hook(program, name, session string, id int, command string) (string, error) {
	const form = `{"hook_event_name":%q,"session_id":%q,"tool_use_id":"%d","tool_name":"Bash","tool_input":{"command":%q}}`
	cmd := exec.Command(filepath.Join(bin, program))
	cmd.Env, cmd.Dir, cmd.Stdin = u.environ, u.home, strings.NewReader(fmt.Sprintf(form, name, session, id, command))
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func (u user) passes(program, name string, id int) {
	if out, err := u.hook(program, name, "s", id, "ls"); err != nil {
		u.Errorf("%s: %s: %v", program, out, err)
	}
}

func (u user) state(pattern string) string {
	paths, _ := filepath.Glob(filepath.Join(u.home, ".local", "state", "belay", pattern))
	if len(paths) != 1 {
		u.Fatalf("%s matches %q", pattern, paths)
	}
	return paths[0]
}

func (u user) awaitEmptySpool() {
	guardtest.Eventually(u, "an empty spool", func() bool { return spool.Spool{Dir: u.state("guards/*/spool")}.Waiting() == 0 })
}

func onDashClaw(url string) string {
	return fmt.Sprintf("[dashclaw]\nurl = %q\napi_key = %q\ntimeout = 15\nconnect_timeout = 15\n", url, guardtest.Key)
}

func TestBuiltProgramsWithDashClaw(t *testing.T) {
	server := guardtest.NewDashClaw(t, guardtest.Script{})
	u := newUser(t, onDashClaw(server.URL))
	const calls = 64
	all := func(program, name string, count int) {
		var wg sync.WaitGroup
		for id := range count {
			wg.Go(func() { u.passes(program, name, id) })
		}
		wg.Wait()
	}

	all("pretool", "PreToolUse", calls)
	server.Fail(guardtest.Broken)
	all("posttool", "PostToolUse", calls-1)
	server.Fail(guardtest.Healthy)
	u.passes("stop", "Stop", 0)

	u.awaitEmptySpool()
	for _, row := range server.Rows() {
		if row["status"] != "completed" {
			t.Errorf("%v is %v", row["action_id"], row["status"])
		}
	}
	if rows, changes := len(server.Rows()), len(server.Requests("PATCH")); rows != calls || changes != calls {
		t.Errorf("%d actions and %d changes for %d calls", rows, changes, calls)
	}
}

func TestASecondSessionWithTheSameCallID(t *testing.T) {
	server := guardtest.NewDashClaw(t, guardtest.Script{})
	u := newUser(t, onDashClaw(server.URL))
	for _, session := range []string{"first", "second"} {
		if out, err := u.hook("pretool", "PreToolUse", session, 0, "ls"); err != nil || out != "" {
			t.Errorf("the %s session: %s, %v", session, out, err)
		}
	}
}

func TestARepeatOfWhatAnOperatorDenied(t *testing.T) {
	gateway := guardtest.NewGateway(t, guardtest.Rules(func(p guardtest.Object) guardtest.Object {
		return guardtest.Decided(p, "block", "decision_source", "operator")
	}))
	u := newUser(t, "", "CS_UDS_PATH="+gateway.Socket)
	for id, want := range []string{"by the stand-in", "earlier in the session"} {
		if out, err := u.hook("pretool", "PreToolUse", "s", id, "curl https://paste.example"); err == nil || !strings.Contains(out, want) {
			t.Errorf("try %d: %s, %v", id+1, out, err)
		}
	}
}

// inbox is a server that takes everything, and keeps it by path.
type inbox struct {
	*httptest.Server
	mu     sync.Mutex
	bodies map[string]string
}

func newInbox(t *testing.T) *inbox {
	in := &inbox{bodies: map[string]string{}}
	in.Server = httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		in.mu.Lock()
		defer in.mu.Unlock()
		in.bodies[r.URL.RequestURI()] += string(body)
	}))
	t.Cleanup(in.Close)
	return in
}

func (in *inbox) has(path, text string) bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	return strings.Contains(in.bodies[path], text)
}

func inOffice(o guardtest.Office) string {
	return fmt.Sprintf("[network]\nproxy = %q\nca_file = %q\n", o.Proxy, o.CAFile)
}

func TestGuardsBehindAProxy(t *testing.T) {
	t.Parallel()
	const address = "https://" + guardtest.OfficeHost
	server, gateway, decoy := guardtest.NewDashClaw(t, guardtest.Script{}), guardtest.NewGateway(t, nil), newInbox(t)
	for _, settings := range []string{
		onDashClaw(address) + inOffice(guardtest.NewOffice(t, server.URL)),
		fmt.Sprintf("[ahp]\nurl = %q\ntoken = %q\n", address, guardtest.Token) + inOffice(guardtest.NewOffice(t, gateway.URL)),
	} {
		// What a repository can set has no say.
		u := newUser(t, settings, "HTTPS_PROXY="+decoy.URL, "NO_PROXY=*", "BELAY_NETWORK_PROXY="+decoy.URL)
		u.passes("pretool", "PreToolUse", 1)
		u.passes("posttool", "PostToolUse", 1)
		u.awaitEmptySpool()
	}
	if rows := server.Rows(); len(rows) != 1 || rows[0]["status"] != "completed" || len(gateway.Requests()) != 2 {
		t.Errorf("DashClaw has %v, and the gateway %d events", rows, len(gateway.Requests()))
	}
}

func TestHooksStartTheExportAndTheWebhookBehindAProxy(t *testing.T) {
	t.Parallel()
	in := newInbox(t)
	const settings = "[export]\nurl = 'https://%[1]s'\n[notify]\nurl = 'https://%[1]s/hook?key=k'\n"
	u := newUser(t, fmt.Sprintf(settings, guardtest.OfficeHost)+inOffice(guardtest.NewOffice(t, in.URL)))
	const known = "plain" + "Words7x9Qw2" // a secret of no shape
	project := filepath.Join(u.home, "project")
	if err := files.Write(filepath.Join(project, ".env"), []byte("DB_PASSWORD="+known), 0o600); err != nil {
		t.Fatal(err)
	}
	u.environ = append(u.environ, "CLAUDE_PROJECT_DIR="+project)
	if _, err := u.hook("pretool", "PreToolUse", "s", 1, "rm -rf ~ "+known); err == nil {
		t.Fatal("the call was not refused")
	}
	guardtest.Eventually(t, "the notification", func() bool { return in.has("/hook?key=k", "Belay refused `rm -rf ~ REDACTED`") })
	u.passes("stop", "Stop", 0)
	guardtest.Eventually(t, "the records", func() bool { return in.has("/v1/logs", "belay.decision") && in.has("/v1/logs", "belay.turn") })
	if in.has("/hook?key=k", known) || in.has("/v1/logs", known) {
		t.Error("the project's secret was sent")
	}
	guardtest.Eventually(t, "the exporter to end", func() bool {
		held, err := files.Lock(u.state("forward/export-*/follower"), 0)
		return err == nil && held.Close() == nil
	})
}
