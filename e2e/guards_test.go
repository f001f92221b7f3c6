//go:build e2e && linux

package e2e

import (
	"strings"
	"testing"

	"github.com/belay-hooks/belay/internal/dev/guardtest"
)

// obeysDashClaw has the guard block a call that the embedded rules pass. A call that is made twice
// must become two actions, each closed by its result, also where the host has no call id.
func obeysDashClaw(t *testing.T, h host) {
	server := guardtest.NewDashClaw(t, guardtest.Script{Guard: func(request, reply guardtest.Object) {
		if strings.Contains(request.Text("declared_goal"), "blocked.txt") {
			reply["decision"], reply["reasons"] = "block", []string{"not on Fridays"}
		}
	}})
	m := newMachine(t, h)
	m.env = append(m.env, "DASHCLAW_BASE_URL="+server.URL, "DASHCLAW_API_KEY="+guardtest.Key)
	m.belay("install-hooks", "--global", "--governance")

	const twice = "echo ran >> twice.txt"
	m.expect("what the model was told", m.session(twice, twice, "echo ran > blocked.txt"), "not on Fridays")
	m.expect("the harmless calls", m.read(m.project, "twice.txt"), "ran\nran\n")
	if m.read(m.project, "blocked.txt") != "" {
		t.Error("the blocked call ran")
	}
	guardtest.Eventually(t, "two completed actions", func() bool {
		completed := 0
		for _, row := range server.Rows() {
			if strings.Contains(row.Text("declared_goal"), twice) && row.Text("status") == "completed" {
				completed++
			}
		}
		return completed == 2
	})
}

func TestDashClawOnCopilotCLI(t *testing.T) { obeysDashClaw(t, copilotCLI) }
func TestDashClawOnOpenCode(t *testing.T)   { onBothOpenCodes(t, obeysDashClaw) }
