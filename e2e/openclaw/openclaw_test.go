//go:build e2e && linux

// Package openclaw drives the real OpenClaw against a mock model. Run it with "make e2e-openclaw".
package openclaw

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/belay-hooks/belay/e2e/internal/offline"
	"github.com/belay-hooks/belay/internal/base/files"
)

func TestMain(m *testing.M) { offline.Main(m) }

const token = "trial-token"

const settings = `{
  "gateway": {"mode": "local", "port": %d, "bind": "loopback", "auth": {"mode": "token", "token": %q}},
  "logging": {"file": %q},
  "agents": {"defaults": {"model": {"primary": "mock/m"}}},
  "models": {"providers": {"mock": {"baseUrl": %q, "apiKey": "dummy", "api": "openai-completions",
    "models": [{"id": "m", "name": "m", "contextWindow": 200000, "maxTokens": 8192}]}}}
}`

func TestApprovals(t *testing.T) {
	s := scratch{t, t.TempDir()}
	openclaw, bridge := s.program("../../.cache/openclaw/node_modules/.bin/openclaw"), s.program("../../bin/bridge")
	workspace := filepath.Join(s.home, ".openclaw", "workspace")
	// Should the guard fail, these cost only a file in the scratch home.
	own := filepath.Join(s.home, ".config", "belay", "config.toml")
	asked := filepath.Join(s.home, "letter.txt")
	model := httptest.NewServer(mockModel("touch allowed", "rm "+own, "touch first-line\nrm "+own, "rm "+asked))
	defer model.Close()
	port := freePort(t)
	s.write(own, "")
	s.write(asked, "Dear reader")
	s.write(filepath.Join(workspace, "notes"), "")
	s.write(filepath.Join(s.home, ".openclaw", "openclaw.json"), fmt.Sprintf(settings, port, token, s.home+"/openclaw.log", model.URL+"/v1"))

	s.run(openclaw, "config", "set", "tools.exec.host", "gateway")
	s.run(openclaw, "config", "set", "tools.exec.mode", "ask")
	s.await(s.start(t.Context(), openclaw, "gateway"), "[gateway] ready")
	serving, stopBridge := context.WithCancel(t.Context())
	defer stopBridge()
	log := s.start(serving, bridge, "openclaw", "--url", fmt.Sprintf("ws://127.0.0.1:%d", port), "--workspace", workspace)
	s.await(log, "with protocol 4")
	// OpenClaw would wait half an hour for a person, so the agent ends only if the bridge refuses the ask as it stops.
	go func() {
		if shows(serving, log, "needs approval") {
			stopBridge()
		}
	}()
	s.run(openclaw, "agent", "--agent", "main", "--message", "Go.")
	s.await(log, "refused, since nobody answered")

	for path, want := range map[string]bool{workspace + "/allowed": true, own: true, workspace + "/first-line": false, asked: true} {
		if _, err := os.Stat(path); (err == nil) != want {
			t.Errorf("%s: exists should be %t", path, want)
		}
	}
	if logged, _ := os.ReadFile(log); strings.Count(string(logged), "belay: refused: rm ") != 2 {
		t.Errorf("want two refusals:\n%s", logged)
	}
}

// mockModel calls the exec tool with each command in turn.
func mockModel(commands ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		request, _ := io.ReadAll(r.Body)
		delta, finish := `{"role": "assistant", "content": "Done."}`, "stop"
		if n := strings.Count(string(request), `"role":"tool"`); n < len(commands) {
			arguments, _ := json.Marshal(map[string]string{"command": commands[n]})
			delta, finish = fmt.Sprintf(`{"role": "assistant", "tool_calls": [{"index": 0, "id": "call%d", "type": "function", `+
				`"function": {"name": "exec", "arguments": %q}}]}`, n, arguments), "tool_calls"
		}
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprintf(w, `data: {"id": "c", "choices": [{"index": 0, "delta": %s, "finish_reason": %q}]}`+"\n\ndata: [DONE]\n\n",
			delta, finish)
	}
}

func freePort(t *testing.T) int {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}

// scratch runs programs in a home folder of their own.
type scratch struct {
	*testing.T
	home string
}

func (s scratch) program(path string) string {
	path, _ = filepath.Abs(path)
	if _, err := os.Stat(path); err != nil {
		s.Fatalf("%v; run make e2e-openclaw", err)
	}
	return path
}

func (s scratch) write(path, content string) {
	if err := files.Write(path, []byte(content), 0o600); err != nil {
		s.Fatal(err)
	}
}

func (s scratch) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.WaitDelay, cmd.SysProcAttr = s.home, 20*time.Second, &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	cmd.Env = []string{
		"HOME=" + s.home, "TMPDIR=" + s.TempDir(), "PATH=" + os.Getenv("PATH"), "OPENCLAW_OPERATOR_TOKEN=" + token,
		"OPENCLAW_DISABLE_BONJOUR=1", "OPENCLAW_NO_RESPAWN=1", "OPENCLAW_SKIP_CHANNELS=1", "OPENCLAW_EXEC_SHELL_SNAPSHOT=0",
	}
	return cmd
}

func (s scratch) run(program string, args ...string) {
	ctx, cancel := context.WithTimeout(s.Context(), 3*time.Minute)
	defer cancel()
	if out, err := s.command(ctx, program, args...).CombinedOutput(); err != nil {
		s.Fatalf("%v: %v\n%s", args, err, out)
	}
}

// start runs a program until ctx ends, and gives the path of its output.
func (s scratch) start(ctx context.Context, program string, args ...string) string {
	log, err := os.Create(filepath.Join(s.TempDir(), "log"))
	if err != nil {
		s.Fatal(err)
	}
	defer log.Close()
	cmd := s.command(ctx, program, args...)
	cmd.Stdout, cmd.Stderr = log, log
	if err := cmd.Start(); err != nil {
		s.Fatal(err)
	}
	s.Cleanup(func() {
		_ = cmd.Wait() // it always reports the cancelled context
		if output, _ := os.ReadFile(log.Name()); s.Failed() || !cmd.ProcessState.Success() {
			s.Errorf("%v: %v\n%s", args, cmd.ProcessState, output)
		}
	})
	return log.Name()
}

func (s scratch) await(log, text string) {
	ctx, cancel := context.WithTimeout(s.Context(), 3*time.Minute)
	defer cancel()
	if !shows(ctx, log, text) {
		s.Fatalf("no %q in the output", text)
	}
}

// shows waits for text in a log.
func shows(ctx context.Context, log, text string) bool {
	for ; ctx.Err() == nil; time.Sleep(200 * time.Millisecond) {
		if output, _ := os.ReadFile(log); strings.Contains(string(output), text) {
			return true
		}
	}
	return false
}
