package hook

import (
	"errors"
	"fmt"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/base/task"
	"github.com/belay-hooks/belay/internal/guard/judge"
	"github.com/belay-hooks/belay/internal/state/journal"
)

var errDeadline = errors.New("no verdict before the deadline; try again with a smaller call, or run `belay doctor`")

// fault is the refusal for one of Belay's own failures. It names the cause and the way out.
func fault(err error) event.Verdict {
	reason := err.Error()
	_, panicked := errors.AsType[task.Panic](err)
	switch {
	case errors.Is(err, task.ErrLate):
		reason = errDeadline.Error()
	case errors.Is(err, errTooLarge):
		reason += "; split the call into smaller ones"
	case panicked:
		reason += "; put the call more simply, and report this as a bug in Belay"
	}
	return event.Verdict{Decision: event.Deny, Reason: journal.Masked(reason), Source: judge.Local}
}

// unchecked is the notice for a failure after a call has run, when there is nothing left to refuse.
func unchecked(err error) event.Verdict {
	return warning(fmt.Errorf("this result was not checked for lost work or secrets, so rotate any secret in it: %w", err))
}

func warning(err error) event.Verdict {
	return event.Verdict{Decision: event.Warn, Reason: journal.Masked(err.Error()), Source: judge.Local}
}
