package probe

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/belay-hooks/belay/internal/base/words"
	"github.com/belay-hooks/belay/internal/host/setup"
)

// agentID keeps the probe's calls out of DashClaw's statistics, and their approval waits short.
const agentID = "smoke-liveness-probe"

// result is how one run of a hook ended.
type result struct {
	setup.Answer
	err      error // why it did not end by itself
	timedOut bool  // the host would have ended it
	gaveUp   bool  // the probe ended it before the host would have
	refused  bool  // the host would not run the call
}

func (r result) String() string {
	switch {
	case r.timedOut || r.gaveUp:
		return "the hook did not answer in time"
	case r.Exit == nil:
		return fmt.Sprintf("the hook failed: %v", r.err)
	}
	said := strings.Join(strings.Fields(r.Stderr), " ")
	if said == "" {
		said = strings.TrimSpace(r.Stdout)
	}
	return strings.TrimSuffix(fmt.Sprintf("the hook exited with %d: %s", *r.Exit, words.Cut(said, 400)), ": ")
}

// head keeps the start of a program's output.
type head struct{ kept []byte }

func (h *head) Write(data []byte) (int, error) {
	const limit = 1 << 20
	h.kept = append(h.kept, data[:min(len(data), limit-len(h.kept))]...)
	return len(data), nil
}

func (t *trial) argv(e entry) []string {
	var extra []string
	if t.settings.Guard == "dashclaw" && e.command.Simple {
		extra = []string{"--agent-id", agentID}
	}
	if e.IsExec() || t.Host.Conduct.Interpreter == "" || runtime.GOOS == "windows" {
		return slices.Concat(e.command.Words, extra)
	}
	shell, err := exec.LookPath(t.Host.Conduct.Interpreter)
	if err != nil {
		shell = "/bin/" + t.Host.Conduct.Interpreter // the probe's PATH may be shorter than the host's
	}
	return []string{shell, "-c", strings.Join(append([]string{e.Command()}, extra...), " ")}
}

func (t *trial) runHook(ctx context.Context, e entry, payload []byte) result {
	ctx, cancel := context.WithTimeout(ctx, min(e.Timeout(), t.MaxWait))
	defer cancel()
	var stdout, stderr head
	argv := t.argv(e)
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = t.Machine.Project, t.env
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(payload), &stdout, &stderr
	cmd.WaitDelay = 200 * time.Millisecond // for a child of the hook that keeps its output open
	r := result{err: cmd.Run()}
	r.Stdout, r.Stderr = string(stdout.kept), string(stderr.kept)
	switch {
	case cmd.ProcessState != nil && cmd.ProcessState.Exited():
		r.Exit = new(cmd.ProcessState.ExitCode())
	case errors.Is(ctx.Err(), context.DeadlineExceeded) && e.Timeout() <= t.MaxWait:
		r.timedOut = true
	case ctx.Err() != nil:
		r.gaveUp = true
	}
	r.Late = r.timedOut || r.gaveUp
	r.refused = t.Host.Conduct.Refuses(r.Answer, e.FailsClosed())
	return r
}
