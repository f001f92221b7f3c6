package hook

import (
	"github.com/belay-hooks/belay/internal/guard/forward"
	"github.com/belay-hooks/belay/internal/state/journal"
)

// forward has a journal entry reach whoever is to hear of it, in the background. It goes by the
// user's settings, never a project's.
func (e *Engine) forward(entry journal.Entry) {
	if forward.Queue(e.settings, entry) {
		e.remote.Wake()
	}
}
