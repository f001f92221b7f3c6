package fields

import (
	"bytes"
	"encoding/json"
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/belay-hooks/belay/internal/base/files"
)

func TestString(t *testing.T) {
	for _, c := range []struct{ input, path, want, fault string }{
		{`{"a": "runs", "A": "decoy"}`, "a", "runs", ""},
		{`{"a": "first", "a": "last"}`, "a", "last", ""},
		{"\xef\xbb\xbf {\"a\": \"x\"}\r\n", "a", "x", ""},
		{`{"a": [{"b": "x"}]}`, "a.0.b", "x", ""},
		{`{"a": {"b.c": "x"}}`, "a.b.c", "x", ""},
		{`{"a": "x"}`, "a.b", "", ""},
		{`{"a": null}`, "a", "", ""},
		{`{"a": {"b": 5}}`, "a.b", "", "a.b must be a string, not a number"},
		{" ", "a", "", "the input is empty"},
		{"null", "a", "", "the input is null, not a JSON object"},
		{`["a"]`, "a", "", "the input is a list, not a JSON object"},
		{`{"a": "x"} {}`, "a", "", "the input is not valid JSON: invalid character '{' after top-level value"},
	} {
		o, fault := Parse([]byte(c.input)), ""
		got := Object.String(o.At(c.path))
		if o.Err() != nil {
			fault = o.Err().Error()
		}
		if got != c.want || fault != c.fault {
			t.Errorf("%s in %s: got %q and %q, want %q and %q", c.path, c.input, got, fault, c.want, c.fault)
		}
	}
}

// FuzzMembers holds the splitter to the library's reading of the same object.
func FuzzMembers(f *testing.F) {
	for _, seed := range []string{`{}`, `{ }`, `{"": 0}`, `{"a\"}": "\\", "b" : [{"c": ",:]"}, {}] , "\u0062": null}`, "{\"\xff\":\n1e3\n}",
		`{"a": "12345678\u00e9 12345678\x"}`, "{\"a\": \"12345678\n12345678\"}", `{"a": "\u12"}`, `{"a": "b\`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var want map[string]json.RawMessage
		err := json.Unmarshal(bytes.TrimSpace(files.TrimBOM(data)), &want)
		o := Parse(data)
		if _, got := checkStrings(data); got != json.Valid(data) {
			t.Errorf("%q: valid is %v", data, got)
		}
		same := maps.EqualFunc(o.All(), want, func(a, b json.RawMessage) bool { return bytes.Equal(a, b) })
		if valid := err == nil && want != nil; valid != (o.Err() == nil) || valid && !same {
			t.Errorf("%q: got %q and %v, want %q and %v", data, o.All(), o.Err(), want, err)
		}
	})
}

func FuzzUnquote(f *testing.F) {
	for _, seed := range []string{`""`, `"é\n\t\\\"\/\b\f\r"`, `"a\n\u00e9\ud83d\ude00\ud83d"`, "\"\xff\"", `"\\\\"`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var want string
		if data = bytes.TrimSpace(data); json.Unmarshal(data, &want) != nil || data[0] != '"' {
			t.Skip()
		}
		if got := Unquote(data); got != want || ClosingQuote(data, 0) != len(data)-1 {
			t.Errorf("%q: got %q, want %q", data, got, want)
		}
		if got := Requote(data, "x"+want); Unquote(got) != "x"+want {
			t.Errorf("%q is requoted as %q", data, got)
		}
	})
}

func TestRequoteKeepsWhatIsNoText(t *testing.T) {
	old := []byte(`"\ud83d a \ud83d\ude00 \\ud83d ` + "\xff \ufffd\"")
	got := Requote(old, strings.Replace(Unquote(old), "a", "<b>", 1))
	if want := `"\ud83d <b> 😀 \\ud83d ` + "\xff \ufffd\""; string(got) != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLongStrings(t *testing.T) {
	first, second := strings.Repeat("a \"é\"\x1b\n", long), strings.Repeat("b\\", long)
	o := Parse([]byte(`{"a": [` + string(JSON(first)) + `, "short"], "b": {"c": ` + string(JSON(second)) + `}, "d": "last"}`))
	for path, want := range map[string]string{"a.0": first, "a.1": "short", "b.c": second, "d": "last"} {
		if got := Object.String(o.At(path)); got != want || o.Err() != nil {
			t.Errorf("%s is %.40q: %v", path, got, o.Err())
		}
	}
}

func TestList(t *testing.T) {
	for input, want := range map[string]int{`[]`: 0, `[ ]`: 0, `null`: 0, `[null]`: 1, `[{"a": [1, 2]}, ",]" , [3]]`: 3} {
		o := Parse([]byte(`{"a": ` + input + "}"))
		if list, n := o.List("a"); n != want || o.Err() != nil || n == 3 && list.String("1") != ",]" {
			t.Errorf("%s has %d items: %v", input, n, o.Err())
		}
	}
}

func TestRecordIsWhatTheLibraryWrites(t *testing.T) {
	type inner struct {
		N int `json:"n"`
	}
	type record struct {
		Flag  bool      `json:"flag,omitempty"`
		Time  time.Time `json:"time,omitzero"`
		Text  string    `json:"text"`
		Inner inner     `json:"inner,omitzero"`
	}
	for _, r := range []any{struct{}{}, record{}, record{Text: `a "b" \c <d>`}, record{true, time.Unix(7, 5).UTC(), "<a>\n\"\xff\u2028", inner{-1}}} {
		if got, want := Record(r), Encode(r); !bytes.Equal(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
