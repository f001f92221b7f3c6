package spool

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/belay-hooks/belay/internal/base/wire"
)

func filled(t *testing.T, messages ...string) Spool {
	t.Helper()
	s := Spool{Dir: filepath.Join(t.TempDir(), "spool")}
	for _, m := range messages {
		if err := s.Add([]byte(m)); err != nil {
			t.Fatal(err)
		}
	}
	return s
}

// drained delivers through a server that fails as fail says, and gives what it took. A server
// that answers with a status works.
func drained(t *testing.T, s Spool, linger time.Duration, fail func(string) error) (taken []string) {
	_ = s.Deliver(t.Context(), Receiver{
		Send: func(_ context.Context, m []byte) error {
			err := fail(string(m))
			if err == nil {
				taken = append(taken, string(m))
			}
			return err
		},
		Works:  func(_ context.Context, err error) bool { return wire.Status(err) != 0 },
		Linger: linger,
	})
	return taken
}

func never(string) error { return nil }

func TestParallelHooksDeliverEachMessageOnce(t *testing.T) {
	s := filled(t)
	var mu sync.Mutex
	taken := map[string]int{}
	var wg sync.WaitGroup
	for i := range 64 {
		wg.Go(func() {
			if err := s.Add(fmt.Append(nil, i)); err != nil {
				t.Error(err)
			}
			if !s.Unattended() {
				return
			}
			for _, m := range drained(t, s, 0, never) {
				mu.Lock()
				taken[m]++
				mu.Unlock()
			}
		})
	}
	wg.Wait()
	for i := range 64 {
		if n := taken[fmt.Sprint(i)]; n != 1 {
			t.Errorf("message %d was delivered %d times", i, n)
		}
	}
}

func TestAnOutageKeepsMessagesInOrder(t *testing.T) {
	s := filled(t, "a", "b", "c")
	before := drained(t, s, 0, func(m string) error { return map[string]error{"b": wire.ErrSilent}[m] })
	got := slices.Concat(before, drained(t, s, 0, never))
	if len(before) != 1 || !slices.Equal(got, []string{"a", "b", "c"}) || s.Dropped() != 0 {
		t.Errorf("got %q", got)
	}
}

func TestBadMessagesHoldNothingUp(t *testing.T) {
	s := filled(t, "invalid", "poison", "unsigned", "poison", "good")
	got := drained(t, s, time.Minute, func(m string) error {
		return map[string]error{
			"invalid":  ErrUndeliverable,
			"poison":   &wire.StatusError{Status: 500},
			"unsigned": errors.Join(ErrLater, &wire.StatusError{Status: 401}),
		}[m]
	})
	if !slices.Equal(got, []string{"good"}) || s.Waiting() != 3 || s.Dropped() != 1 || s.Unattended() {
		t.Errorf("got %q, with %d waiting and %d dropped", got, s.Waiting(), s.Dropped())
	}
}

func TestWhatWasSetAsideRestsAndComesLast(t *testing.T) {
	s := filled(t, "a", "b")
	drained(t, s, 0, func(string) error { return &wire.StatusError{Status: 500} })
	if got := drained(t, s, 0, never); len(got) > 0 {
		t.Errorf("%q had no rest", got)
	}
	first := filepath.Join(s.Dir, s.list(aside)[0])
	if err := errors.Join(os.Chtimes(first, time.Time{}, time.Now().Add(-time.Hour)), s.Add([]byte("c"))); err != nil {
		t.Fatal(err)
	}
	got := drained(t, s, 0, never)
	s.Recall()
	if got = append(got, drained(t, s, 0, never)...); !slices.Equal(got, []string{"c", "a", "b"}) || s.Dropped() != 0 {
		t.Errorf("got %q", got)
	}
}

func TestBounds(t *testing.T) {
	s := filled(t)
	many := make([][]byte, maxMessages+5)
	for i := range many {
		many[i] = fmt.Append(nil, i)
	}
	if err := s.Add(many...); err != nil {
		t.Fatal(err)
	}
	if got := drained(t, s, 0, never); len(got) != maxMessages || got[0] != "5" || s.Dropped() != 5 {
		t.Errorf("%d messages were kept, from %s on", len(got), got[0])
	}
	large := make([]byte, maxBytes/2)
	if err := s.Add(large, large, large); err != nil || s.Waiting() != 2 {
		t.Errorf("%d large messages were kept: %v", s.Waiting(), err)
	}
}

func TestWhatAKillLeavesIsNoMessage(t *testing.T) {
	s := filled(t, "whole")
	half, longAgo := filepath.Join(s.Dir, ".belay-1.tmp"), time.Now().Add(-time.Hour)
	if err := errors.Join(os.WriteFile(half, []byte("ha"), 0o600), os.Chtimes(half, longAgo, longAgo)); err != nil {
		t.Fatal(err)
	}
	got := drained(t, s, 0, never)
	if _, err := os.Stat(half); err == nil || !slices.Equal(got, []string{"whole"}) {
		t.Errorf("got %q, and of the half-written file: %v", got, err)
	}
}

func TestStagedMessagesAreQueuedOnce(t *testing.T) {
	s := filled(t, "earlier")
	names, err := s.Stage([]byte("a"), []byte("b"))
	if got := drained(t, s, 0, never); err != nil || !slices.Equal(got, []string{"earlier"}) {
		t.Errorf("before the release: %q, %v", got, err)
	}
	s.Release(names[:1]) // and a kill
	first := drained(t, s, 0, never)
	s.Release(names)
	if got := slices.Concat(first, drained(t, s, 0, never)); !slices.Equal(got, []string{"a", "b"}) {
		t.Errorf("got %q", got)
	}
}

func TestReadOnlySpoolRepeatsNothing(t *testing.T) {
	s := filled(t, "a")
	s.Unattended() // makes the lock
	if err := os.Chmod(s.Dir, 0o500); err != nil || Writable(s.Dir) == nil {
		t.Skip("this user can write anywhere")
	}
	got := slices.Concat(drained(t, s, 0, never), drained(t, s, 0, never))
	if err := os.Chmod(s.Dir, 0o700); err != nil {
		t.Fatal(err)
	}
	if got = append(got, drained(t, s, 0, never)...); !slices.Equal(got, []string{"a"}) {
		t.Errorf("got %q", got)
	}
}

func TestNoPlaceToWrite(t *testing.T) {
	for _, dir := range []string{"", filepath.Join(os.DevNull, "spool")} {
		if s := (Spool{Dir: dir}); s.Add([]byte("m")) == nil || s.Unattended() {
			t.Errorf("%q took a message", dir)
		}
	}
}
