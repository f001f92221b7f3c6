package fields

import "testing"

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
