package adapter

import (
	"strings"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/base/fields"
	"github.com/belay-hooks/belay/internal/host/dialect"
)

// readOutcome completes a result that has its output, from the tool_response of Claude Code or
// Codex. Tools and versions differ in how they tell of a failure.
func readOutcome(response fields.Object, kind event.ToolKind, result *event.Result) {
	result.Failed = response.Bool("isError") || response.Bool("interrupted")
	if response.Has("exit_code") {
		dialect.SetExit(result, response.Int("exit_code"))
	}
	if message := dialect.Text(response, "error"); message != "" && message != "false" {
		result.Failed, result.Output = true, withError(result.Output, message)
	}
	if kind == event.Agent {
		result.Spawned = spawned(response, result.Output)
	}
}

// withError keeps the output beside an error, as the model may read either.
func withError(output, message string) string {
	switch {
	case strings.Contains(output, message):
		return output
	case strings.Contains(message, output):
		return message
	}
	return output + "\n" + message
}

// spawned finds a sub-agent's id in the response, in JSON within its text, or in a line of that text.
func spawned(response fields.Object, output string) string {
	for _, o := range [...]fields.Object{response, fields.Parse([]byte(output))} {
		if id := o.String(o.First("agentId", "agent_id")); id != "" {
			return id
		}
	}
	for line := range strings.Lines(output) {
		if words := strings.Fields(line); len(words) > 1 && words[0] == "agentId:" {
			return words[1]
		}
	}
	return ""
}
