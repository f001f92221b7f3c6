package spool

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/base/wire"
)

// A sender wraps one of these in its error where trying again soon is no use.
var (
	ErrUndeliverable = errors.New("the message can never be delivered")
	ErrLater         = errors.New("nothing can be delivered for now")
)

// Receiver is where a spool's messages go.
type Receiver struct {
	Send func(ctx context.Context, message []byte) error
	// Works reports, after Send failed with err, whether other messages would get through.
	Works func(ctx context.Context, err error) bool
	// Linger is how long an outage is waited out.
	Linger time.Duration
}

// asideFor is how long a message that was set aside rests between two tries.
const asideFor = time.Minute

func (s Spool) lockFile() string { return filepath.Join(s.Dir, "lock") }

// Unattended reports whether messages are queued and nobody is delivering them.
func (s Spool) Unattended() bool {
	if len(s.queued()) == 0 {
		return false
	}
	held, err := files.Lock(s.lockFile(), 0)
	return err == nil && held.Close() == nil
}

// Deliver sends the messages in order and removes each once it is taken. One that fails while the
// receiver works is set aside, so that it holds up no other, and is tried again by later deliveries.
// Deliver returns when none is queued, when another process is delivering, or after an outage.
func (s Spool) Deliver(ctx context.Context, to Receiver) error {
	// Whoever adds a message and finds the lock taken counts on its holder to look once more.
	for more := s.Waiting() > 0; more; more = len(s.queued()) > 0 {
		held, err := files.Lock(s.lockFile(), 0)
		if errors.Is(err, files.ErrBusy) {
			return nil
		} else if err != nil {
			return err
		}
		if err = s.tidy(); err == nil {
			err = s.drain(ctx, to)
		}
		if err == nil {
			s.retryAside(ctx, to)
		}
		if err = errors.Join(err, held.Close()); err != nil {
			return err
		}
	}
	return nil
}

// Recall puts the messages that were set aside back into the queue.
func (s Spool) Recall() {
	for _, name := range s.list(suffix + aside) {
		path := filepath.Join(s.Dir, name)
		_ = os.Rename(path, strings.TrimSuffix(path, aside)) // or else it stays aside
	}
}

// tidy clears what writers that were killed left behind. It fails in a read-only folder, whose
// first message could not be removed, and so would be sent by every deliverer.
func (s Spool) tidy() error {
	if err := Writable(s.Dir); errors.Is(err, fs.ErrPermission) {
		return err
	}
	s.trim()
	files.Sweep(s.Dir, ".*.tmp", time.Minute)
	files.Sweep(s.Dir, "*"+staged, maxAge)
	return nil
}

// Writable gives the reason why a file cannot be written in dir, if there is one.
func Writable(dir string) error {
	if dir == "" {
		return errNoFolder
	}
	_ = os.MkdirAll(dir, 0o700)
	f, err := os.CreateTemp(dir, ".trial-*.tmp")
	if err != nil {
		return err
	}
	_, err = f.Write([]byte{'\n'})
	return errors.Join(err, f.Close(), os.Remove(f.Name()))
}

func (s Spool) drain(ctx context.Context, to Receiver) error {
	const firstPause, longestPause = 400 * time.Millisecond, 2 * time.Second
	progress, failures := time.Now(), 0
	for names := s.queued(); len(names) > 0; {
		err := s.moveOn(ctx, to, names[0])
		if err == nil {
			names, progress, failures = names[1:], time.Now(), 0
			continue
		}
		if errors.Is(err, ErrLater) || time.Since(progress) >= to.Linger {
			return err
		}
		failures++
		if !wire.Pause(ctx, min(firstPause*time.Duration(failures), longestPause)) {
			return err
		}
		names = s.queued()
	}
	return nil
}

// moveOn gives nil once the message is out of the queue, and an error in an outage.
func (s Spool) moveOn(ctx context.Context, to Receiver, name string) error {
	const tries = 2 // an outage may have ended between the first and the look at the receiver
	for range tries {
		if err := s.deliverOne(ctx, to, name); err == nil || !to.Works(ctx, err) {
			return err
		}
	}
	path := filepath.Join(s.Dir, name)
	touch(path)
	return os.Rename(path, path+aside)
}

// retryAside tries the messages that have rested, until a few have failed again.
func (s Spool) retryAside(ctx context.Context, to Receiver) {
	const maxFailures = 3
	failures := 0
	for _, name := range s.list(suffix + aside) {
		path := filepath.Join(s.Dir, name)
		if info, err := os.Stat(path); err != nil || time.Since(info.ModTime()).Abs() < asideFor {
			continue
		}
		if s.deliverOne(ctx, to, name) == nil {
			continue
		}
		touch(path)
		failures++
		if failures == maxFailures {
			return
		}
	}
}

// touch starts a message's rest. Where it fails, the next try only comes sooner.
func touch(path string) { _ = os.Chtimes(path, time.Time{}, time.Now()) }

// deliverOne gives nil once the message is out of the spool.
func (s Spool) deliverOne(ctx context.Context, to Receiver, name string) error {
	path := filepath.Join(s.Dir, name)
	message, err := files.Read(path, maxBytes)
	if err != nil {
		err = ErrUndeliverable
	} else {
		err = to.Send(ctx, message)
	}
	if errors.Is(err, ErrUndeliverable) {
		s.drop(name)
	} else if err != nil {
		return err
	}
	// A message that cannot be removed would be sent again and again.
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return errors.Join(ErrLater, err)
	}
	return nil
}
