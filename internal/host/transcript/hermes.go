package transcript

import (
	"cmp"
	"encoding/json"

	"github.com/belay-hooks/belay/internal/base/fields"
)

// HermesLine puts the usage that one of Hermes's events reports into a line. Hermes keeps no
// transcript, so a file of such lines stands in for one.
func HermesLine(model, usage string) []byte {
	if !json.Valid([]byte(usage)) {
		return nil
	}
	return append([]byte{'\n'}, fields.Encode(struct {
		Version int             `json:"v"`
		Model   string          `json:"model"`
		Usage   json.RawMessage `json:"usage"`
	}{1, model, json.RawMessage(usage)})...)
}

func parseHermes(line []byte, _ *position) row {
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
	if !decode(line, &l) {
		return row{}
	}
	u := l.Usage
	return row{usage: newUsage(l.Model, cmp.Or(u.Input, u.Prompt-u.CacheRead-u.CacheWrite), u.CacheWrite, u.CacheRead, cmp.Or(u.Output, u.Completion))}
}
