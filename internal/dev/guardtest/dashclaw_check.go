package guardtest

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/belay-hooks/belay/internal/base/fields"
)

// caps holds the most UTF-16 code units that each string may have.
var caps = map[string]int{
	"action_type": 128, "agent_id": 128, "declared_goal": 2000, "target": 1024, "content": 50000, "idempotency_key": 256,
	"harness_session_id": 200, "subagent_uuid": 200, "agent_name": 256, "trigger": 1000, "swarm_id": 128,
	"act.command": 8192, "act.script.path": 1024, "act.script.content_excerpt": 6144,
	"act.file.path": 1024, "act.file.content_excerpt": 4096, "act.request.url": 2048, "act.request.body_excerpt": 4096,
	"output_summary": 4000, "model": 128, "reason": 4000, "detail": 1000,
}

func units(text string) int { return len(utf16.Encode([]rune(text))) }

func checkBody(route string, body Object, size int) error {
	var required []string
	switch {
	case size > 2<<20:
		return errors.New("the body is too large")
	case route == "POST /api/guard", route == "POST /api/actions":
		required = []string{"action_type", "agent_id", "declared_goal"}
	case route == "POST /api/coverage":
		required = []string{"agent_id"}
	case route == "POST /api/enforcement-liveness":
		required = []string{"verdict", "detail", "startedAt", "finishedAt", "witness.path"}
	case strings.HasSuffix(route, "/cancel"):
		required = []string{"reason"}
	case body["claim_execution"] != nil:
		required = []string{"attempt_id", "agent_id"}
		for key := range body {
			if !slices.Contains([]string{"claim_execution", "attempt_id", "agent_id", "act"}, key) {
				return fmt.Errorf("a claim may not have %s", key)
			}
		}
	}
	if body["act"] != nil {
		byKind := map[string]string{"shell": "act.command", "file": "act.file.path", "http": "act.request.url"}
		required = append(required, byKind[body.Text("act.kind")])
	}
	for _, path := range required {
		if body.Text(path) == "" {
			return fmt.Errorf("%s is required", path)
		}
	}
	return checkSizes(body)
}

func checkSizes(body Object) error {
	for path, limit := range caps {
		if n := units(body.Text(path)); n > limit {
			return fmt.Errorf("%s has %d units", path, n)
		}
	}
	if n := units(string(fields.JSON(body["act"]))); n > 16384 {
		return fmt.Errorf("act has %d units", n)
	}
	for key, limit := range map[string]int{"systems_touched": 50, "write_paths": 100, "client_capabilities": 8} {
		items, _ := body[key].([]any)
		bad := func(item any) bool { text, ok := item.(string); return !ok || units(text) > 500 }
		if len(items) > limit || slices.ContainsFunc(items, bad) {
			return fmt.Errorf("%s is too long, or has a bad item", key)
		}
	}
	for key, bounds := range map[string][2]float64{"risk_score": {0, 100}, "approval_wait_seconds": {5, 86400}} {
		if n, given := body[key].(float64); given && (n < bounds[0] || n > bounds[1]) {
			return fmt.Errorf("%s is %v", key, n)
		}
	}
	const uuid = `^[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$`
	if id := body.Text("attempt_id"); id != "" && !regexp.MustCompile(uuid).MatchString(id) {
		return fmt.Errorf("attempt_id is %q", id)
	}
	return nil
}
