package hook

import (
	"context"
	"strings"
	"testing"

	"github.com/belay-hooks/belay/adapter"
	"github.com/belay-hooks/belay/event"
)

// An analysis that is cut short objects by itself, so the posture here is one that turns its ask into a warning.
func TestCutShortCallIsRefused(t *testing.T) {
	home := scratchHome(t)
	t.Setenv("BELAY_POSTURE", "permissive")
	engine, err := New(Options{})
	if err != nil {
		t.Fatal(err)
	}
	host, err := adapter.Open(engine.settings.Host)
	if err != nil {
		t.Fatal(err)
	}
	call, _ := host.Normalize(shellEvent(home, "true; true"))
	if v := engine.before(t.Context(), host, call).verdict; v.Decision != event.Allow {
		t.Fatalf("with time enough: %+v", v)
	}
	over, cancel := context.WithCancel(t.Context())
	cancel()
	if v := engine.before(over, host, call).verdict; v.Decision != event.Deny || !strings.Contains(v.Reason, "deadline") {
		t.Errorf("with no time left: %+v", v)
	}
}
