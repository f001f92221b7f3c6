package adapter

import (
	"bytes"

	"github.com/belay-hooks/belay/internal/base/fields"
	"github.com/belay-hooks/belay/internal/host/dialect"
)

// guest is how to know the events of a host that also runs another's entries. One event can then
// reach Belay several times, and under the other's name.
type guest struct {
	// mark is in the text of each of its events, which spares most of the other host's a second parse.
	mark  string
	sent  func(in fields.Object) bool
	stamp func(in fields.Object) dialect.Stamp
}

// Sender gives the adapter of another host that sent this event to one of this host's entries,
// or nil.
func (h *builtin) Sender(native []byte) Adapter {
	for _, other := range builtins {
		if other.facts.Borrows.From == h.facts && bytes.Contains(native, []byte(other.guest.mark)) && other.guest.sent(fields.Parse(native)) {
			return other
		}
	}
	return nil
}

// Stamp identifies an event that may come again through another entry. It is zero for any other.
func (h *builtin) Stamp(native []byte) dialect.Stamp {
	if h.guest == nil {
		return dialect.Stamp{}
	}
	return h.guest.stamp(fields.Parse(native))
}
