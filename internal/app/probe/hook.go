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
)

// agentID keeps the probe's calls out of DashClaw's statistics, and their approval waits short.
const agentID = "smoke-liveness-probe"

// result is how one run of a hook ended.
type result struct {
	stdout, stderr string
	exit           *int  // nil if it did not end by itself
	err            error // why not
	timedOut       bool  // the host would have ended it
	gaveUp         bool  // the probe ended it before the host would have
	refused        bool  // the host would not run the call
}

func (r result) exited(code int) bool { return r.exit != nil && *r.exit == code }

func (r result) String() string {
	switch {
	case r.timedOut || r.gaveUp:
		return "the hook did not answer in time"
	case r.exit == nil:
		return fmt.Sprintf("the hook failed: %v", r.err)
	}
	said := strings.Join(strings.Fields(r.stderr), " ")
	if said == "" {
		said = strings.TrimSpace(r.stdout)
	}
	return strings.TrimSuffix(fmt.Sprintf("the hook exited with %d: %s", *r.exit, words.Cut(said, 400)), ": ")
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
	if e.IsExec() || t.dialect.interpreter == "" || runtime.GOOS == "windows" {
		return slices.Concat(e.command.Words, extra)
	}
	shell, err := exec.LookPath(t.dialect.interpreter)
	if err != nil {
		shell = "/bin/" + t.dialect.interpreter // the probe's PATH may be shorter than the host's
	}
	return []string{shell, "-c", strings.Join(append([]string{e.Command()}, extra...), " ")}
}

func (t *trial) runHook(ctx context.Context, e entry, payload []byte) result {
	ctx, cancel := context.WithTimeout(ctx, min(t.timeout(e), t.MaxWait))
	defer cancel()
	var stdout, stderr head
	argv := t.argv(e)
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = t.Machine.Project, t.env
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(payload), &stdout, &stderr
	cmd.WaitDelay = 200 * time.Millisecond // for a child of the hook that keeps its output open
	r := result{err: cmd.Run()}
	r.stdout, r.stderr = string(stdout.kept), string(stderr.kept)
	switch {
	case cmd.ProcessState != nil && cmd.ProcessState.Exited():
		r.exit = new(cmd.ProcessState.ExitCode())
	case errors.Is(ctx.Err(), context.DeadlineExceeded) && t.timeout(e) <= t.MaxWait:
		r.timedOut = true
	case ctx.Err() != nil:
		r.gaveUp = true
	}
	r.refused = t.dialect.refuses(r, e.FailsClosed())
	return r
}
