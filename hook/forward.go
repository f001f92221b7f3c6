package hook

import "github.com/belay-hooks/belay/internal/state/journal"

// forward queues a journal entry for whoever is to hear of it.
func (e *Engine) forward(journal.Entry) {}
