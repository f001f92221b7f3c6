package task

import (
	"context"
	"errors"
	"fmt"
)

// ErrLate means that work was still running when its time was up.
var ErrLate = errors.New("no result before the deadline")

// Panic is the error of work that panicked.
type Panic struct{ Cause any }

func (p Panic) Error() string { return fmt.Sprintf("internal error: %v", p.Cause) }

// Safely runs work, and gives a [Panic] if it panics. Every goroutine that a hook starts goes
// through it, as a panic that nobody recovers would end the hook with no verdict.
func Safely(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = Panic{cause}
		}
	}()
	return work()
}

// Within runs work apart, and gives an error in place of its result if it panics or outlasts ctx.
// Work that is late is not stopped.
func Within[T any](ctx context.Context, work func() T) (T, error) {
	var result, none T
	done := make(chan error, 1)
	go func() {
		done <- Safely(func() error {
			result = work()
			return nil
		})
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		return none, ErrLate
	}
}
