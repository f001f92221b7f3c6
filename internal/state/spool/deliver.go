package spool

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/base/wire"
)

// A sender wraps one of these in its error where trying again soon is no use.
var (
	ErrUndeliverable = errors.New("the message can never be delivered")
	ErrLater         = errors.New("nothing can be delivered for now")
)

// Sender delivers one message.
type Sender func(ctx context.Context, message []byte) error

func (s Spool) lockFile() string { return filepath.Join(s.Dir, "lock") }

// Unattended reports whether messages wait and nobody is delivering them.
func (s Spool) Unattended() bool {
	if s.Waiting() == 0 {
		return false
	}
	held, err := files.Lock(s.lockFile(), 0)
	return err == nil && held.Close() == nil
}

// Deliver sends the messages in order and removes each once it is taken. It returns when none is
// left, when another process is delivering, or when none has got through for as long as linger.
func (s Spool) Deliver(ctx context.Context, send Sender, linger time.Duration) error {
	// Whoever adds a message and finds the lock taken counts on its holder to look once more.
	for s.Waiting() > 0 {
		held, err := files.Lock(s.lockFile(), 0)
		if errors.Is(err, files.ErrBusy) {
			return nil
		} else if err != nil {
			return err
		}
		if err = s.tidy(); err == nil {
			err = s.drain(ctx, send, linger)
		}
		if err = errors.Join(err, held.Close()); err != nil {
			return err
		}
	}
	return nil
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

func (s Spool) drain(ctx context.Context, send Sender, linger time.Duration) error {
	const firstPause, longestPause, suspicious = 400 * time.Millisecond, 2 * time.Second, 3
	progress, failures := time.Now(), 0
	for names := s.list(); len(names) > 0; {
		err := s.deliverOne(ctx, send, names[0])
		if err == nil {
			names, progress, failures = names[1:], time.Now(), 0
			continue
		}
		// One message that makes the server fail must not keep back all the others.
		if failures++; failures >= suspicious && len(names) > 1 && wire.Status(err) >= 500 &&
			s.deliverOne(ctx, send, names[1]) == nil && wire.Status(s.deliverOne(ctx, send, names[0])) == wire.Status(err) {
			s.drop(names[0])
		}
		if errors.Is(err, ErrLater) || time.Since(progress) >= linger || !wire.Pause(ctx, min(firstPause*time.Duration(failures), longestPause)) {
			return err
		}
		names = s.list()
	}
	return nil
}

// deliverOne gives nil once the message is out of the spool.
func (s Spool) deliverOne(ctx context.Context, send Sender, name string) error {
	path := filepath.Join(s.Dir, name)
	message, err := files.Read(path, maxBytes)
	if err != nil {
		err = ErrUndeliverable
	} else {
		err = send(ctx, message)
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
