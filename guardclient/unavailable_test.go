package guardclient_test

import (
	"errors"
	"testing"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/guardclient"
	"github.com/belay-hooks/belay/guardclient/ahp"
	"github.com/belay-hooks/belay/guardclient/dashclaw"
)

var _ = []guardclient.Guard{ahp.Client{}, dashclaw.Client{}}

func TestUnavailable(t *testing.T) {
	calls := []event.Call{
		{Type: event.PreAction, Tool: event.Tool{Kind: event.Shell, Command: "ls"}},
		{Type: event.PreAction, Tool: event.Tool{Kind: event.Read, Paths: []string{"a"}}},
		{Type: event.PrePrompt},
	}
	for policy, want := range map[guardclient.Unavailable][]event.Decision{
		guardclient.Block:    {event.Deny, event.Deny, event.Allow},
		guardclient.Fallback: {event.Deny, event.Ask, event.Allow},
		guardclient.Warn:     {event.Warn, event.Warn, event.Allow},
		guardclient.Allow:    {event.Allow, event.Allow, event.Allow},
		"nonsense":           {event.Deny, event.Deny, event.Allow},
	} {
		for i, call := range calls {
			if got := policy.Verdict("ahp", call, errors.New("down")); got.Decision != want[i] {
				t.Errorf("%s, call %d: %+v", policy, i, got)
			}
		}
	}
}
