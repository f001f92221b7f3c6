package hook

import "github.com/belay-hooks/belay/event"

// liftIfPaused sets a local hold aside while the user has paused Belay. A remote guard is still obeyed.
func (q *inquiry) liftIfPaused(v event.Verdict) event.Verdict {
	if q.paused = (event.Verdict{}); !v.Decision.Holds() || q.observing() || !q.Paused() {
		return v
	}
	q.paused = v
	return event.Verdict{}
}
