package dialect

import "time"

// Stamp is what all deliveries of one event have in common, whichever entries they come through.
// Events that a host sends together may share it.
type Stamp struct {
	ID   string    // empty if the event has nothing to know it by
	Sent time.Time // zero if the host does not say
}
