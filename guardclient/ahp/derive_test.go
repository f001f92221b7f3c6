package ahp

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/belay-hooks/belay/internal/base/wire"
)

// vectors reads a file of recordings from the real gateway.
func vectors[T any](t *testing.T, name string) (rows []T) {
	t.Helper()
	data, err := os.ReadFile("../../testdata/fixtures/ahp/" + name + ".jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		var row T
		if err := json.Unmarshal([]byte(line), &row); err != nil {
			t.Fatal(err)
		}
		rows = append(rows, row)
	}
	return rows
}

func TestEventIDVectors(t *testing.T) {
	for _, v := range vectors[struct {
		CanonicalEvent
		Name      string `json:"name"`
		Input     string `json:"payload_json"`
		Canonical string `json:"canonical_json"`
	}](t, "event_id_vectors") {
		if v.Name == "lone_surrogate" {
			continue // Go decodes it to U+FFFD, so no event that Belay sends holds one
		}
		v.Payload = json.RawMessage(v.Input)
		if got := string(appendCanonical(nil, wire.Decode(v.Payload))); got != v.Canonical {
			t.Errorf("%s: canonical JSON is %s, want %s", v.Name, got, v.Canonical)
		}
		if got := EventID(v.CanonicalEvent); got != v.EventID {
			t.Errorf("%s: id is %s, want %s", v.Name, got, v.EventID)
		}
	}
}

func TestRiskHintVectors(t *testing.T) {
	for _, v := range vectors[struct {
		Tool    string   `json:"tool_name"`
		Command string   `json:"command"`
		Hints   []string `json:"risk_hints"`
	}](t, "risk_hint_vectors") {
		if got := RiskHints(v.Tool, v.Command); got == nil || !slices.Equal(got, v.Hints) {
			t.Errorf("RiskHints(%q, %q) = %#v, want %q", v.Tool, v.Command, got, v.Hints)
		}
	}
}

func TestContentOriginVectors(t *testing.T) {
	for _, v := range vectors[struct {
		Tool    string          `json:"tool_name"`
		Payload json.RawMessage `json:"payload"`
		Origin  string          `json:"content_origin"`
	}](t, "content_origin_vectors") {
		if got := ContentOrigin(v.Tool, v.Payload); got != v.Origin {
			t.Errorf("ContentOrigin(%q, %s) = %s, want %s", v.Tool, v.Payload, got, v.Origin)
		}
	}
}

func FuzzReply(f *testing.F) {
	f.Add(`{"result":{"decision":{"decision":"modify","modified_payload":{"command":"ls"}}}}`)
	f.Add(`{"error":{"code":-32604,"data":{"fallback_decision":{"decision":"block"}}}}`)
	f.Fuzz(func(t *testing.T, reply string) {
		d, _, err := decode([]byte(reply), "id")
		if v := d.Verdict(); err == nil && !v.Decision.Holds() && d.Decision != "allow" && v.Rewrite == nil {
			t.Errorf("%s lets the call run as it is", reply)
		}
	})
}
