package edit

import (
	"reflect"
	"slices"
	"strings"
	"testing"
)

var (
	list  = Path{"hooks", "pre"}
	entry = Table{{"run", "a b"}, {"wait", 5}}
)

// Each case appends entry to hooks.pre. Deleting it gives back the input, or back if that is set.
var appends = []struct {
	name           string
	format         Format
	in, want, back string
}{
	{"json empty", JSON{}, "",
		"{\n  \"hooks\": {\n    \"pre\": [\n      {\n        \"run\": \"a b\",\n        \"wait\": 5\n      }\n    ]\n  }\n}\n", "{}\n"},
	{"json one line", JSON{}, `{"a":1}`, `{"a":1, "hooks": {"pre": [{"run": "a b", "wait": 5}]}}`, ""},
	{"json tabs and comment", JSON{}, "{\n\t\"hooks\": {\n\t\t\"pre\": [\n\t\t\t1 // one\n\t\t]\n\t}\n}",
		"{\n\t\"hooks\": {\n\t\t\"pre\": [\n\t\t\t1, // one\n\t\t\t{\n\t\t\t\t\"run\": \"a b\",\n\t\t\t\t\"wait\": 5\n\t\t\t}\n\t\t]\n\t}\n}", ""},
	{"json repeated key", JSON{}, `{"hooks":{},"hooks":{"x":1}}`, `{"hooks":{},"hooks":{"x":1, "pre": [{"run": "a b", "wait": 5}]}}`, ""},
	{"toml empty", TOML{}, "", "[[hooks.pre]]\nrun = \"a b\"\nwait = 5\n", ""},
	{"toml tables", TOML{}, "# top\n[[hooks.pre]]\nx = 1 # one\n[b]\ns = '''\n[[hooks.pre]]\n'''\n",
		"# top\n[[hooks.pre]]\nx = 1 # one\n[b]\ns = '''\n[[hooks.pre]]\n'''\n\n[[hooks.pre]]\nrun = \"a b\"\nwait = 5\n", ""},
	{"toml inline array", TOML{}, "hooks.pre = [{x = 1}] # c\n", "hooks.pre = [{x = 1}, {run = \"a b\", wait = 5}] # c\n", ""},
	{"toml long array", TOML{}, "[hooks]\npre = [\n  {x = \"]\"}, # c\n]\n",
		"[hooks]\npre = [\n  {x = \"]\"}, # c\n  {run = \"a b\", wait = 5},\n]\n", ""},
	{"toml inline table", TOML{}, "hooks = { x = 1 }\n", "hooks = { x = 1, pre = [{run = \"a b\", wait = 5}] }\n", ""},
	{"toml empty array", TOML{}, "a = 1\nhooks.pre = []\n", "a = 1\n\n[[hooks.pre]]\nrun = \"a b\"\nwait = 5\n", "a = 1\n"},
	{"toml no final newline", TOML{}, "a = nan", "a = nan\n\n[[hooks.pre]]\nrun = \"a b\"\nwait = 5\n", "a = nan\n"},
	{"yaml comment only", YAML{}, "# c\n", "# c\nhooks:\n  pre:\n    - run: \"a b\"\n      wait: 5\n", ""},
	{"yaml flush list", YAML{}, "hooks:\n    pre:\n    - é: 1\n\n# next\nb: 2\n",
		"hooks:\n    pre:\n    - é: 1\n    - run: \"a b\"\n      wait: 5\n\n# next\nb: 2\n", ""},
	{"yaml text", YAML{}, "---\ns: |\n  a\n  # b\n...\n", "---\ns: |\n  a\n  # b\nhooks:\n  pre:\n    - run: \"a b\"\n      wait: 5\n...\n", ""},
	{"yaml flow", YAML{}, "hooks: {é: 'it''s', pre: [x]} # c\n", "hooks: {é: 'it''s', pre: [x, {run: \"a b\", wait: 5}]} # c\n", ""},
	{"yaml flow root", YAML{}, "{a: 1}\n", "{a: 1, hooks: {pre: [{run: \"a b\", wait: 5}]}}\n", ""},
	{"yaml empty flow", YAML{}, "hooks: {} # c\nb: 2\n", "hooks: # c\n  pre:\n    - run: \"a b\"\n      wait: 5\nb: 2\n", "b: 2\n"},
	{"yaml no value", YAML{}, "hooks:\n  # c\nb: 2\n", "hooks:\n  pre:\n    - run: \"a b\"\n      wait: 5\n  # c\nb: 2\n", "  # c\nb: 2\n"},
}

func parse(t *testing.T, format Format, src string) *Doc {
	t.Helper()
	doc, err := Parse(format, []byte(src))
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

func expect(t *testing.T, doc *Doc, err error, want string) {
	t.Helper()
	if got := string(doc.Bytes()); err != nil || got != want {
		t.Fatalf("got %q (%v)\nwant %q", got, err, want)
	}
}

func TestAppendAndDelete(t *testing.T) {
	for _, c := range appends {
		forms := map[string]func(string) string{"plain": strings.Clone, "bom": func(s string) string { return "\ufeff" + s }}
		if strings.Contains(c.in, "\n") {
			forms["crlf"] = strings.NewReplacer("\n", "\r\n").Replace
		}
		for name, form := range forms {
			t.Run(c.name+" "+name, func(t *testing.T) {
				doc := parse(t, c.format, form(c.in))
				expect(t, doc, doc.Append(list, entry), form(c.want))
				if err := doc.Delete(list.Join(len(doc.Get(list...).([]any)) - 1)); err != nil {
					t.Fatal(err)
				}
				back := c.back
				if back == "" {
					back = c.in
				}
				expect(t, doc, doc.Prune(list), form(back))
			})
		}
	}
}

func TestSet(t *testing.T) {
	for _, c := range []struct {
		format   Format
		in, want string
	}{
		{TOML{}, "[a]\nb = false # why\n", "[a]\nb = true # why\n"},
		{TOML{}, "[a]\n  x = 1\n\n[z]\n", "[a]\n  x = 1\n  b = true\n\n[z]\n"},
		{TOML{}, "a.x = 1\n[z]\n", "a.x = 1\na.b = true\n[z]\n"},
		{TOML{}, "# b = 1\n[a]\n# b = false\nx = 1\n", "# b = 1\n[a]\n# b = false\nb = true\nx = 1\n"},
		{TOML{}, "[a.x]\n", "[a.x]\n\n[a]\nb = true\n"},
		{JSON{}, `{"a": null, "z": 1}`, "{\"a\": {\n  \"b\": true\n}, \"z\": 1}"},
		{YAML{}, "a:\n  b: no # why\n", "a:\n  b: true # why\n"},
	} {
		doc := parse(t, c.format, c.in)
		expect(t, doc, doc.Set(Path{"a", "b"}, true), c.want)
	}
}

func TestDeleteKeepsNeighbours(t *testing.T) {
	for _, c := range []struct {
		format   Format
		in, want string
	}{
		{JSON{}, `{"a": [1, 2]}`, `{"a": [2]}`},
		{JSON{}, "{\"a\": [\n  1,\n  // two\n  2\n]}", "{\"a\": [\n  // two\n  2\n]}"},
		{JSON{}, "{\"a\": [ // c\n  1]}", "{\"a\": [ // c\n  ]}"},
		{TOML{}, "[[a]]\nx = 1\n[[a.b]]\n# mine\n[[a]]\nx = 2\n", "# mine\n[[a]]\nx = 2\n"},
		{YAML{}, "a:\n  -\n    x: 1\n  # mine\n  - 2\n", "a:\n  # mine\n  - 2\n"},
	} {
		doc := parse(t, c.format, c.in)
		expect(t, doc, doc.Delete(Path{"a", 0}), c.want)
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		format    Format
		in, cause string
	}{
		{JSON{}, "{\n\"a\": 1,\n}", "line 2: trailing comma"},
		{JSON{}, "{\n\"a\" 1}", "line 2"},
		{JSON{}, "\n[]", "line 2: expected a JSON object"},
		{JSON{}, "{\x00}\x00", "not UTF-8"},
		{JSON{}, `{"hooks": []}`, "not a table"},
		{JSON{}, `{"hooks": {"pre": {}}}`, "not a list"},
		{TOML{}, "a = 1\na = 2\n", "line 2"},
		{YAML{}, "a: 1\n---\nb: 2\n", "line 2: a second YAML document"},
		{YAML{}, "a: 1\na: 2\n", "line 2"},
		{YAML{}, "x: &x {pre: [1]}\nhooks: *x\n", "anchors"},
		{YAML{}, "hooks: &x\n  pre:\n    - 1\nother: *x\n", "other settings would change"},
	} {
		doc, err := Parse(c.format, []byte(c.in))
		if err == nil {
			err = doc.Append(list, entry)
			expect(t, doc, nil, c.in)
		}
		if err == nil || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("%q: got %v, want %q", c.in, err, c.cause)
		}
	}
}

func FuzzJSON(f *testing.F) { fuzz(f, JSON{}) }
func FuzzTOML(f *testing.F) { fuzz(f, TOML{}) }
func FuzzYAML(f *testing.F) { fuzz(f, YAML{}) }

// fuzz checks that an edit is either refused, with the bytes untouched, or reads back as meant.
func fuzz(f *testing.F, format Format) {
	for _, c := range appends {
		if c.format == format {
			f.Add(c.in, "a \"b\"\n")
			f.Add(c.want, "é")
		}
	}
	f.Fuzz(func(t *testing.T, src, text string) {
		doc, err := Parse(format, []byte(src))
		if err != nil {
			return
		}
		before, _ := doc.Get(list...).([]any)
		if err := doc.Append(list, Table{{"run", text}}); err != nil {
			expect(t, doc, nil, src)
			return
		}
		want := append(slices.Clone(before), map[string]any{"run": text})
		for len(want) > 0 {
			if got := parse(t, format, string(doc.Bytes())).Get(list...); !reflect.DeepEqual(got, want) {
				t.Fatalf("%q reads as %v, want %v", doc.Bytes(), got, want)
			}
			if doc.Delete(list.Join(0)) != nil {
				return
			}
			want = want[1:]
		}
	})
}
