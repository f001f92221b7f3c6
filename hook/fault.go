package hook

import (
	"errors"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/base/task"
	"github.com/belay-hooks/belay/internal/guard/judge"
	"github.com/belay-hooks/belay/internal/state/journal"
)

var errDeadline = errors.New("no verdict before the deadline; try again with a smaller call, or run `belay doctor`")

// fault is the refusal for one of Belay's own failures. It names the cause and the way out.
func fault(err error) event.Verdict {
	reason := err.Error()
	if errors.Is(err, task.ErrLate) {
		reason = errDeadline.Error()
	} else if _, panicked := errors.AsType[task.Panic](err); panicked {
		reason += "; put the call more simply, and report this as a bug in Belay"
	}
	return event.Verdict{Decision: event.Deny, Reason: journal.Masked(reason), Source: judge.Local}
}

// unchecked is the notice for a failure after a call has run, when there is nothing left to refuse.
func unchecked(err error) event.Verdict {
	reason := "this result was not checked for secrets or lost work: " + journal.Masked(err.Error())
	return event.Verdict{Decision: event.Warn, Reason: reason, Source: judge.Local}
}
