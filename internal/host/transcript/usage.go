package transcript

import (
	"cmp"
	"encoding/json"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/base/fields"
)

// UsageLine is the [Format.Line] of a host whose events report tokens, which its adapter keeps as
// the JSON in Meta["usage"].
func UsageLine(call event.Call) []byte {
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

// ParseUsage reads a line of [UsageLine].
func ParseUsage(line []byte, _ *Position) Row {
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
	if !Decode(line, &l) {
		return Row{}
	}
	u := l.Usage
	input, output := cmp.Or(u.Input, u.Prompt-u.CacheRead-u.CacheWrite), cmp.Or(u.Output, u.Completion)
	return Row{Usage: NewUsage(l.Model, input, u.CacheWrite, u.CacheRead, output)}
}
