package task

import (
	"context"
	"errors"
	"testing"
)

func TestWithinGivesTheResult(t *testing.T) {
	if got, err := Within(t.Context(), func() int { return 7 }); got != 7 || err != nil {
		t.Errorf("got %d, %v", got, err)
	}
}

func TestWithinTurnsAPanicIntoAnError(t *testing.T) {
	_, err := Within(t.Context(), func() int { panic("broken") })
	if p, ok := errors.AsType[Panic](err); !ok || p.Cause != "broken" {
		t.Errorf("got %v", err)
	}
}

func TestWithinDoesNotWaitPastTheDeadline(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	release := make(chan struct{})
	defer close(release)
	_, err := Within(ctx, func() int {
		cancel()
		<-release
		return 7
	})
	if !errors.Is(err, ErrLate) {
		t.Errorf("got %v", err)
	}
}
