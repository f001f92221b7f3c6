package forward

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/belay-hooks/belay/internal/base/fields"
	"github.com/belay-hooks/belay/internal/base/wire"
	"github.com/belay-hooks/belay/internal/state/config"
	"github.com/belay-hooks/belay/internal/state/journal"
	"github.com/belay-hooks/belay/internal/state/spool"
)

// notifyTimeout is how long a command or a webhook may take.
const notifyTimeout = 10 * time.Second

// listener is a user's command or webhook.
type listener struct {
	kind     string
	settings *config.Settings
	spool    spool.Spool
	tell     func(context.Context, *config.Settings, notice) error
}

func listeners(s *config.Settings) (all []listener) {
	if s.StateDir == "" {
		return nil
	}
	if command := s.Remote.Notify.Command; len(command) > 0 {
		all = append(all, listener{"command", s, spool.Spool{Dir: folder(s, "command", command...)}, run})
	}
	if url := s.Remote.Notify.URL; url != "" {
		all = append(all, listener{"webhook", s, spool.Spool{Dir: folder(s, "webhook", url)}, post})
	}
	return all
}

func (l listener) deliver(ctx context.Context) error {
	redact := Redactor(ctx, l.settings)
	err := l.spool.Deliver(ctx, spool.Receiver{
		Send: func(ctx context.Context, stored []byte) error {
			var n notice
			if json.Unmarshal(stored, &n) != nil {
				return spool.ErrUndeliverable
			}
			redact(n.Project, &n.Input, &n.Reason)
			n.Text = n.line()
			return l.send(ctx, n)
		},
		// A webhook has no health check, and 500 is the one status that may be a message's doing.
		Works:  func(_ context.Context, err error) bool { return wire.Status(err) == wire.ServerError },
		Linger: 20 * time.Second,
	})
	if err != nil {
		return fmt.Errorf("notifications still wait for the %s: %w", l.kind, err)
	}
	return nil
}

func (l listener) send(ctx context.Context, n notice) error {
	limited, cancel := context.WithTimeout(ctx, notifyTimeout)
	defer cancel()
	err := l.tell(limited, l.settings, n)
	if err != nil && ctx.Err() != nil { // the caller is leaving, which is no failure of the listener's
		return ctx.Err()
	}
	return err
}

// Trial is how a listener took a sample notification.
type Trial struct {
	Listener string `json:"listener"`
	Error    string `json:"error,omitempty"`
	Waiting  int    `json:"waiting"` // real notifications in its spool
	Dropped  int    `json:"dropped"` // and those that were given up on
}

// Try sends each listener a sample at once.
func Try(ctx context.Context, s *config.Settings) (trials []Trial) {
	sample := notice{Version: noticeVersion, Event: "test", Time: time.Now().UTC(), Text: "This is a test of Belay's notifications."}
	for _, l := range listeners(s) {
		trial := Trial{Listener: l.kind, Waiting: l.spool.Waiting(), Dropped: l.spool.Dropped()}
		if err := l.send(ctx, sample); err != nil {
			trial.Error = journal.Masked(err.Error())
		}
		trials = append(trials, trial)
	}
	return trials
}

// final is a failure after which a notification is not sent again.
type final struct{ error }

func (final) Is(target error) bool { return target == spool.ErrUndeliverable }

func post(ctx context.Context, s *config.Settings, n notice) error {
	// Slack acts on these three even between backticks.
	n.Text = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(n.Text)
	url := s.Remote.Notify.URL
	reply, err := wire.HTTP(ctx, wire.Request{Method: wire.Post, URL: url, Body: fields.JSON(n), Route: s.Route(url)})
	if err != nil || reply.Status/100 == 2 {
		return err
	}
	if err = (&wire.StatusError{Status: reply.Status}); !wire.Transient(err) {
		return final{err}
	}
	return err
}

// run has no shell, and puts nothing of the notice among the arguments. A command that fails is
// not run again, since it may have done part of its work.
func run(ctx context.Context, s *config.Settings, n notice) error {
	command := s.Remote.Notify.Command
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Dir, cmd.Stdin, cmd.WaitDelay = s.Home, bytes.NewReader(fields.Encode(n)), time.Second
	cmd.Env = append(ownEnvironment(s), "BELAY_EVENT="+n.Event, "BELAY_TEXT="+n.Text)
	if err := cmd.Run(); err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return final{err}
	}
	return nil
}

// ownEnvironment is what reaches the desktop, and no variable by which a repository could have a
// program load its code or use its proxy.
func ownEnvironment(s *config.Settings) []string {
	path := "/usr/local/bin:/opt/homebrew/bin:/usr/bin:/bin"
	if runtime.GOOS == "windows" {
		path = filepath.Join(s.Getenv("SYSTEMROOT"), "System32")
	}
	environ := []string{"PATH=" + path, "HOME=" + s.Home}
	for _, name := range [...]string{
		"USER", "LOGNAME", "LANG", "USERPROFILE", "DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "XDG_RUNTIME_DIR", "DBUS_SESSION_BUS_ADDRESS",
	} {
		if value := s.Getenv(name); value != "" {
			environ = append(environ, name+"="+value)
		}
	}
	return environ
}
