package host

import (
	"cmp"
	"encoding/json"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/base/fields"
	"github.com/belay-hooks/belay/internal/host/transcript"
)

// Hermes is Hermes Agent.
var Hermes = Facts{
	Name: "hermes", Title: "Hermes", Programs: []string{"hermes"},
	Dir: ".hermes", DirVar: "HERMES_HOME", Profiles: "profiles",
	UserFiles: []string{"config.yaml"}, Gates: []string{"shell-hooks-allowlist.json", ".env"},
	Logins: []string{"auth.json", ".anthropic_oauth.json", "mcp-tokens/*"},
	Notes:  []string{"memories/*"},
	Switches: Switches{
		Flags: []string{"--safe-mode", "--ignore-user-config"},
		Commands: [][]string{
			{"hooks", "disable*"}, {"hooks", "revoke"}, {"hooks", "remove"}, {"hooks", "rm"},
			{"config", "set", "hooks*"}, {"config", "unset", "hooks*"},
		},
		Variables: []string{"HERMES_SAFE_MODE"},
	},
	Transcript: transcript.Format{Parse: parseHermes, Line: hermesLine},
	Guards:     Guards{Harness: true, OwnAgentID: true},
}

// hermesLine puts the usage that an event reports into a line.
func hermesLine(call event.Call) []byte {
	usage := json.RawMessage(call.Meta["usage"])
	if !json.Valid(usage) {
		return nil
	}
	return append([]byte{'\n'}, fields.Encode(struct {
		Version int             `json:"v"`
		Model   string          `json:"model"`
		Usage   json.RawMessage `json:"usage"`
	}{1, call.Model, usage})...)
}

func parseHermes(line []byte, _ *transcript.Position) transcript.Row {
	var l struct {
		Model string `json:"model"`
		Usage struct {
			Input      int64 `json:"input_tokens"`
			Prompt     int64 `json:"prompt_tokens"` // the cached ones included
			CacheRead  int64 `json:"cache_read_tokens"`
			CacheWrite int64 `json:"cache_write_tokens"`
			Output     int64 `json:"output_tokens"`
			Completion int64 `json:"completion_tokens"`
		} `json:"usage"`
	}
	if !transcript.Decode(line, &l) {
		return transcript.Row{}
	}
	u := l.Usage
	input, output := cmp.Or(u.Input, u.Prompt-u.CacheRead-u.CacheWrite), cmp.Or(u.Output, u.Completion)
	return transcript.Row{Usage: transcript.NewUsage(l.Model, input, u.CacheWrite, u.CacheRead, output)}
}
