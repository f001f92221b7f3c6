package forward

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/belay-hooks/belay/internal/state/config"
	"github.com/belay-hooks/belay/internal/state/journal"
)

var held = journal.Entry{Kind: journal.Decision, Verdict: "ask", Input: "held"}

func TestNothingConfiguredCostsNothing(t *testing.T) {
	s := &config.Settings{StateDir: t.TempDir()}
	allocations := testing.AllocsPerRun(10, func() {
		if Queue(s, held) {
			t.Error("a delivery is wanted")
		}
	})
	if made, _ := os.ReadDir(s.StateDir); allocations > 0 || len(made) > 0 {
		t.Errorf("%v allocations, and the files %v", allocations, made)
	}
}

// notified queues the entries for a webhook that answers with the statuses in turn, and gives what it took.
func notified(t *testing.T, on []string, statuses []int, entries ...journal.Entry) (taken []notice) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var n notice
		if len(statuses) > 0 {
			w.WriteHeader(statuses[0])
			statuses = statuses[1:]
		} else if json.NewDecoder(r.Body).Decode(&n) == nil {
			taken = append(taken, n)
		}
	}))
	defer server.Close()
	s := &config.Settings{StateDir: t.TempDir()}
	s.Remote.Notify = config.Notify{URL: server.URL, On: on}
	for _, e := range entries {
		Queue(s, e)
	}
	if err := Deliver(t.Context(), s); err != nil {
		t.Fatal(err)
	}
	return taken
}

func TestWhoHearsOfWhat(t *testing.T) {
	entries := []journal.Entry{
		held,
		{Kind: journal.Decision, Verdict: "warn", Input: "warned"},
		{Kind: journal.Decision, Verdict: "deny", Input: "observed", Observed: true},
		{Kind: journal.Event, Input: "lost", Lost: []string{"a.txt"}},
	}
	both := []string{config.OnHold, config.OnLoss}
	for _, c := range []struct {
		on       []string
		statuses []int
		want     []string
	}{
		{on: both, want: []string{"held", "lost"}},
		{on: []string{config.OnLoss}, want: []string{"lost"}},
		{on: both, statuses: []int{503}, want: []string{"held", "lost"}},
		{on: both, statuses: []int{400}, want: []string{"lost"}},
		{on: both, statuses: []int{500, 500}, want: []string{"lost"}},
	} {
		var got []string
		for _, n := range notified(t, c.on, c.statuses, entries...) {
			got = append(got, n.Input)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%+v: %q", c, got)
		}
	}
}

func TestLeavingDropsNoNotification(t *testing.T) {
	s := &config.Settings{StateDir: t.TempDir()}
	s.Remote.Notify = config.Notify{Command: []string{"/bin/true"}, On: []string{config.OnHold}}
	Queue(s, held)
	ctx, leave := context.WithCancel(t.Context())
	leave()
	if err := Deliver(ctx, s); err == nil || listeners(s)[0].spool.Waiting() != 1 {
		t.Errorf("%v, and it no longer waits", err)
	}
}

func TestAnAgentsTextStaysText(t *testing.T) {
	e, token := held, "ghp_"+strings.Repeat("aB3", 12)
	e.Input = "echo `<!channel> <https://x.example|click>\n\x1b[2J` @here " + token
	n := notified(t, []string{config.OnHold}, nil, e)[0]
	inside := strings.Split(n.Text, "`")[1]
	if strings.ContainsAny(n.Text, "<>\n\x1b") || !strings.Contains(inside, "@here") || strings.Contains(n.Text+n.Input, token) {
		t.Errorf("%+v", n)
	}
}
