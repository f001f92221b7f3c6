package config

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

func TestGuardVariables(t *testing.T) {
	const dashClaw = "DASHCLAW_URL=https://d.example DASHCLAW_API_KEY=oc_live_1 "
	for variables, want := range map[string]string{
		"":                    "local",
		dashClaw:              "dashclaw",
		"CS_UDS_PATH=/run/gw": "ahp /run/gw",
		"BELAY_GUARD=ahp CS_HTTP_HOST=0.0.0.0 CS_HTTP_PORT=9": "ahp http://127.0.0.1:9 []",
		"BELAY_GUARD=ahp CS_HTTP_HOST=::1 CS_HTTP_PORT=9":     "ahp http://[::1]:9 []",
		"BELAY_GUARD=ahp CS_HTTP_HOST=gw.example":             "plain HTTP",
		"CS_HTTP_PORT=9":                                "set and not used",
		"CS_UDS_PATH=gw.sock":                           "must be an absolute path",
		"CS_UDS_PATH=/run/gw CS_ENABLED=off":            "switched off",
		"CS_FRAMEWORK=codx":                             `unknown framework "codx"`,
		"CS_FRAMEWORK=a3s-code":                         "[] claude-code",
		"CS_ENABLED_FRAMEWORKS=codex,openclaw,windmill": `[CS_ENABLED_FRAMEWORKS names the unknown framework "windmill"`,

		"DASHCLAW_BASE_URL=https://d.example":                  "needs dashclaw.api_key",
		"DASHCLAW_API_KEY=oc_live_1":                           "needs dashclaw.url",
		dashClaw + "DASHCLAW_BASE_URL=http://d.example":        "plain HTTP",
		dashClaw + "DASHCLAW_BASE_URL=d.example":               "starts with https://",
		dashClaw + "DASHCLAW_BASE_URL=https://u:oc_live_2@d":   "no user name",
		dashClaw + "DASHCLAW_GUARD_RETRIES=-3":                 "<nil>",
		dashClaw + "DASHCLAW_GUARD_TIMEOUT=soon":               "DASHCLAW_GUARD_TIMEOUT: dashclaw.timeout must",
		dashClaw + "DASHCLAW_GOVERNED_CATEGORIES=mcp,executio": `"execution"`,
	} {
		home := t.TempDir()
		s, err := Load(Sources{Environ: append(strings.Fields(variables), "HOME="+home), Managed: filepath.Join(home, "none")})
		socket, url := s.Remote.AHP.Address()
		got := fmt.Sprintln(s.Guard, socket+url, s.Notices, s.Host, err)
		if !strings.Contains(got, want) || strings.Contains(got, "oc_live") {
			t.Errorf("%s: %s", variables, got)
		}
	}
}
