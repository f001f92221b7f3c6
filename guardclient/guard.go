// Package guardclient is the contract between Belay and a remote guard.
package guardclient

import (
	"context"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/intel"
)

// Guard gives verdicts on calls.
type Guard interface {
	// Decide returns before ctx ends. An error means that the guard gave no verdict.
	Decide(ctx context.Context, call event.Call, report *intel.Report) (event.Verdict, error)
}
