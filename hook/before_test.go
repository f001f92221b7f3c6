package hook

import (
	"context"
	"strings"
	"testing"

	"github.com/belay-hooks/belay/adapter"
	"github.com/belay-hooks/belay/event"
)

// An analysis that is cut short only asks by itself, and a posture may turn that into a warning.
func TestCutShortCallIsRefused(t *testing.T) {
	for _, posture := range []string{"normal", "permissive"} {
		t.Run(posture, func(t *testing.T) { wantRefusalWhenCutShort(t, posture) })
	}
}

func wantRefusalWhenCutShort(t *testing.T, posture string) {
	home := scratchHome(t)
	t.Setenv("BELAY_POSTURE", posture)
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
