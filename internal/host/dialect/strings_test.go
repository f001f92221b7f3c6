package dialect

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/belay-hooks/belay/internal/base/fields"
)

func TestReplaceStringsKeepsTheShape(t *testing.T) {
	const image = `{"type": "image", "data": "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAA"}`
	got := ReplaceStrings([]byte(`[{"type": "text", "text" : "a\"\\", "n": 1.0, "k3y": "\ud83d a", "same": "\u00c9"}, `+image+"]"), strings.ToUpper)
	if want := `[{"type": "text", "text" : "A\"\\", "n": 1.0, "K3Y": "\ud83d A", "same": "\u00c9"}, ` + image + "]"; string(got) != want {
		t.Errorf("got %s", got)
	}
}

func TestResultText(t *testing.T) {
	for result, want := range map[string]string{
		`"a"`:             "a",
		`{"result": "a"}`: "a",
		`{"content": [{"type": "text", "text": "a"}], "id": "b"}`:                      "a",
		`{"content": [{"type": "text", "text": "a"}], "structuredContent": {"b":"c"}}`: "a\n" + `{"b":"c"}`,
		`{"message":"a","data":{"key":"b"}}`:                                           `{"message":"a","data":{"key":"b"}}`,
	} {
		if got := ResultText(fields.Parse([]byte(`{"r":`+result+"}")), "r"); got != want {
			t.Errorf("%s gives %q", result, got)
		}
	}
}

func FuzzStrings(f *testing.F) {
	for _, seed := range []string{`{"a": ["b\\", "c"]}`, `{"a": "b\"`, `"`, `\"a"\`, `"a\"\"`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if got := ReplaceStrings(data, strings.ToUpper); json.Valid(data) && !json.Valid(got) {
			t.Errorf("%s became %s", data, got)
		}
	})
}
