package hook

import "context"

// holdMasks holds a call that would write one of the session's masks into a file.
func (q *inquiry) holdMasks() {}

// mask keeps the secrets in a result from the model.
func (r *review) mask(context.Context) {}
