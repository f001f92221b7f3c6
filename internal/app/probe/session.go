package probe

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/belay-hooks/belay/adapter"
	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/app/opening"
	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/base/task"
	"github.com/belay-hooks/belay/internal/host/setup"
)

const interval = 12 * time.Hour

// memory is the last full probe of one host in one project.
type memory struct {
	Version int    `json:"version"`
	State   string `json:"state"`
	Verdict string `json:"verdict"`
	Detail  string `json:"detail"`
	Remedy  string `json:"remedy"`
}

// statePath names a file about this host and project. It is empty if there is no state folder.
func (o Options) statePath(ext string) string {
	if o.Settings.StateDir == "" {
		return ""
	}
	project := sha256.Sum256([]byte(o.Machine.Project))
	return filepath.Join(o.Settings.StateDir, "probe", fmt.Sprintf("%s-%x%s", o.Host.Name, project[:8], ext))
}

// remember keeps a verdict for the sessions to come. Without it they only lack the reminder.
func (o Options) remember(r *Report) {
	if path := o.statePath(".json"); path != "" {
		data, _ := json.Marshal(memory{1, r.state, r.Verdict, r.Detail, r.Remedy})
		_ = files.Write(path, data, 0o600)
	}
}

// sessionStart looks through the settings, which takes a moment, starts the full probe if it is
// due, and tells the user what is known to be wrong.
func (in *invocation) sessionStart(args []string, stdin io.Reader) {
	host, _ := adapter.Open(in.Host.Adapter())
	native := opening.ReadEvent(stdin)
	if in.isBorrowed(host, native) {
		return
	}
	reply := in.remind(host, in.eventOf(host, native), args)
	fmt.Fprint(in.stdout, cmp.Or(reply.Stdout, opening.Silence(host)))
	fmt.Fprint(in.stderr, reply.Stderr)
}

// isBorrowed answers for an entry that another host has started. That one has a probe of its own.
func (in *invocation) isBorrowed(host adapter.Adapter, native []byte) bool {
	sender := opening.Borrower(host, native)
	if sender != nil {
		fmt.Fprint(in.stdout, opening.Silence(sender))
	}
	return sender != nil
}

func (in *invocation) remind(host adapter.Adapter, call event.Call, args []string) adapter.Reply {
	if call.Type == event.PrePrompt && !in.firstPrompt(call) {
		return adapter.Reply{}
	}
	v := inspect(in.Options)
	if in.Machine.Getenv("DASHCLAW_LIVENESS_PROBE_DISABLED") == "" && in.claim() {
		startProbe(args)
	}
	text := strings.Join(slices.Concat(v.trouble(), v.alarms, v.notices()), "; ")
	if text == "" {
		return adapter.Reply{}
	}
	verdict := event.Verdict{Decision: event.Warn, Reason: clean(text)}
	reply := host.Reply(call, verdict)
	if tell := in.Host.Conduct.Tells; tell != nil {
		reply.Stdout += tell(call, adapter.Message(verdict))
	}
	return reply
}

// trouble words what the settings show to be wrong, or else what the last full probe found, if
// nothing has changed since.
func (v *view) trouble() []string {
	const broken = "enforcement is broken in %s: %s. Remedy: %s"
	if len(v.flaws) > 0 {
		return []string{fmt.Sprintf(broken, v.Host.Title, v.flaws[0].cause, v.flaws[0].remedy)}
	}
	var last memory
	data, _ := files.Read(v.statePath(".json"), 1<<20)
	if json.Unmarshal(data, &last) == nil && last.Version == 1 && last.Verdict != Held && last.State == v.state() {
		return []string{fmt.Sprintf(broken+", then run belay doctor", v.Host.Title, "at the last probe, "+last.Detail, last.Remedy)}
	}
	return nil
}

// notices are the variables and project settings that Belay ignores, or cannot read.
func (v *view) notices() []string {
	project, err := v.settings.ForProject(v.Machine.Project)
	if err != nil {
		return append(slices.Clip(project.Notices), err.Error())
	}
	return project.Notices
}

// eventOf gives the host's event, or a session start if there is none to read.
func (in *invocation) eventOf(host adapter.Adapter, native []byte) event.Call {
	if call, ok := host.Normalize(native); ok && (call.Type == event.Session || call.Type == event.PrePrompt) {
		return call
	}
	i := slices.IndexFunc(in.Host.Wiring, func(w setup.Wire) bool { return w.Program == setup.Probe })
	return event.Call{Type: event.Session, Native: in.Host.Wiring[i].Event}
}

// firstPrompt reports whether a session's prompt is the first that the probe sees.
func (in *invocation) firstPrompt(call event.Call) bool {
	path, session := in.statePath(".session"), cmp.Or(call.Session, "unknown")
	if seen, _ := files.Read(path, 1<<10); string(seen) == session {
		return false
	}
	if path != "" {
		_ = files.Write(path, []byte(session), 0o600)
	}
	return true
}

// claim reports whether the full probe is due, to just one of the sessions that start together.
func (in *invocation) claim() bool {
	path := in.statePath(".started")
	if path == "" || os.MkdirAll(filepath.Dir(path), 0o700) != nil {
		return false
	}
	if info, err := os.Stat(path); err == nil && time.Since(info.ModTime()).Abs() >= interval {
		_ = os.Remove(path)
	}
	stamp, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	return err == nil && stamp.Close() == nil
}

// startProbe leaves the full probe running if it is not done almost at once.
func startProbe(args []string) {
	cmd, err := task.Detach(append(slices.Clip(args), "--now")...)
	if err != nil {
		return
	}
	_, _ = opening.Patiently(cmd.Wait) // its verdict is read from the state folder
}
