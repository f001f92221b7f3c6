package powershell

import (
	"slices"
	"strings"

	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/powershell/syntax"
)

type kind uint8

const (
	plain    kind = iota // a string, or something of which only the taint is known
	number               // text is a numeral or value.Number
	boolean              // text is True, False or unknown
	file                 // text is a path, which may stand for all that a listing finds
	folder               // text is a path
	table                // a hashtable or a custom object
	block                // a script block
	process              // text is the pattern of its name, or "" if it was picked by its id
	managed              // text is the class of an object of WMI
	typeName             // text is its name in lower case, without System.
)

// object is one thing in a pipeline. It is never changed: an assignment to a field makes a copy.
type object struct {
	kind    kind
	text    string
	inList  bool // it is an array's element even if it is alone
	assured bool // a test has shown that the listing which it stands for is not empty
	fields  []field
	code    *code
}

type field struct {
	name  string
	value objects
}

// code is a script block with the text that it stands in.
type code struct {
	*syntax.Script
	source *source
	active int // calls of it that have not returned
}

// objects is a value. $null is nil, and arrays are flat.
type objects []object

// maxLines bounds the objects that are made of one text. A longer one stays in one piece.
const maxLines = 256

func str(text string) objects { return objects{{text: text}} }

func unknown() objects { return str(value.Unknown) }

func someNumber() objects { return objects{{kind: number, text: value.Number}} }

func strs(texts []string) objects {
	v := make(objects, len(texts))
	for i, text := range texts {
		v[i].text = text
	}
	return v.asList()
}

func (v objects) isList() bool { return v != nil && (len(v) != 1 || v[0].inList) }

func (v objects) asList() objects {
	if len(v) != 1 {
		return append(objects{}, v...)
	}
	o := v[0]
	o.inList = true
	return objects{o}
}

func (o object) alone() objects {
	o.inList = false
	return objects{o}
}

func (v objects) is(k kind) bool { return len(v) == 1 && v[0].kind == k }

func (o object) isItem() bool { return o.kind == file || o.kind == folder }

func (o object) field(name string) (objects, bool) {
	for _, f := range o.fields {
		if strings.EqualFold(f.name, name) {
			return f.value, true
		}
	}
	return nil, false
}

func (o object) with(name string, v objects) object {
	o.fields = slices.DeleteFunc(slices.Clone(o.fields), func(f field) bool { return strings.EqualFold(f.name, name) })
	o.fields = append(o.fields, field{name, v})
	return o
}

// size is roughly the memory that a copy of v takes.
func (v objects) size() int {
	const perObject = 64
	return perObject * len(v)
}

// text gives v as PowerShell puts it into a string.
func (in *interpreter) text(v objects) string {
	if len(v) == 1 {
		return in.textOf(v[0])
	}
	return in.joinTexts(in.texts(v), " ")
}

func (in *interpreter) joinTexts(texts []string, separator string) string {
	size := 0
	for _, text := range texts {
		size += len(text) + len(separator)
	}
	if !in.charge(size) {
		return value.Unknown
	}
	return strings.Join(texts, separator)
}

func (in *interpreter) texts(v objects) []string {
	texts := make([]string, len(v))
	for i, o := range v {
		texts[i] = in.textOf(o)
	}
	return texts
}

func (in *interpreter) textOf(o object) string {
	switch o.kind {
	case block:
		return strings.TrimSuffix(strings.TrimPrefix(o.code.source.text[o.code.Start:o.code.End], "{"), "}")
	case table:
		return in.p.Derive(in.json(objects{o}))
	case process, managed:
		return value.Number
	}
	return o.text
}

// lines gives v as it is printed.
func (in *interpreter) lines(v objects) string {
	if len(v) == 0 {
		return ""
	}
	return in.joinTexts(in.texts(v), "\n") + "\n"
}

func (in *interpreter) splitLines(text string) objects {
	if text == "" {
		return nil
	}
	lines := strings.SplitN(strings.TrimSuffix(text, "\n"), "\n", maxLines)
	if len(lines) == 1 && value.Known(text) {
		return str(lines[0])
	}
	return strs(lines)
}

// json gives v as ConvertTo-Json does, but on one line.
func (in *interpreter) json(v objects) string {
	if in.nesting++; !in.step(0) || in.nesting > maxNesting {
		in.nesting--
		return value.Unknown
	}
	defer func() { in.nesting-- }()
	var parts []string
	switch {
	case v == nil:
		return "null"
	case v.isList():
		for _, o := range v {
			parts = append(parts, in.json(o.alone()))
		}
		return "[" + in.joinTexts(parts, ",") + "]"
	case v.is(table):
		for _, f := range v[0].fields {
			parts = append(parts, in.json(str(f.name))+":"+in.json(f.value))
		}
		return "{" + in.joinTexts(parts, ",") + "}"
	case v.is(number), v.is(boolean):
		return strings.ToLower(v[0].text)
	}
	text := in.text(v)
	for _, escape := range [][2]string{{`\`, `\\`}, {`"`, `\"`}, {"\n", `\n`}, {"\r", `\r`}, {"\t", `\t`}} {
		text = strings.ReplaceAll(text, escape[0], escape[1])
	}
	return `"` + text + `"`
}

// derive gives something unknown that was computed from values.
func (in *interpreter) derive(values ...objects) objects {
	return str(in.p.Derive(in.texts(slices.Concat(values...))...))
}

// either gives a value that is a or b. What cannot be made one choice is kept side by side.
func (in *interpreter) either(a, b objects) objects {
	if len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0]) || !in.step(a.size()+b.size()) {
		return a
	}
	if len(a) < len(b) {
		a, b = b, a
	}
	joined := slices.Clone(a)
	for i, left := range a {
		right := object{kind: left.kind}
		if i < len(b) {
			right = b[i]
		}
		switch {
		case left.kind <= boolean && right.kind <= boolean, left.isItem() && right.isItem() && i < len(b):
			joined[i].kind, joined[i].text = min(left.kind, right.kind), in.p.Either(left.text, right.text)
		case left.kind == table && right.kind == table:
			joined[i] = in.eitherTable(left, right)
		case i < len(b) && (left.kind != right.kind || left.text != right.text || left.code != right.code):
			joined = append(joined, right)
		}
	}
	if len(b) == 0 && a[0].kind > boolean { // it may be $null, so a test of it must go both ways
		joined[0].inList = true
	}
	return joined
}

func (in *interpreter) eitherTable(a, b object) object {
	if in.nesting++; in.nesting > maxNesting {
		in.p.Stop("it is nested too deeply")
	}
	defer func() { in.nesting-- }()
	joined := a
	for _, f := range b.fields {
		if !in.charge(len(joined.fields) * objects{a}.size()) {
			break
		}
		left, _ := a.field(f.name)
		joined = joined.with(f.name, in.either(left, f.value))
	}
	return joined
}

// anyOf gives one of v's objects, without telling which.
func (in *interpreter) anyOf(v objects) objects {
	if len(v) > 1 && !slices.ContainsFunc(v, func(o object) bool { return o.kind > boolean }) {
		return str(in.p.Either(in.texts(v)...))
	}
	if len(v) == 1 {
		return in.someOf(v)[0].alone()
	}
	return v
}

// someOf stands for a selection from v by all of it.
func (in *interpreter) someOf(v objects) objects {
	some := slices.Clone(v)
	for i, o := range some {
		some[i].text = in.p.Replace(o.text, func(mark string, h value.Hole) string {
			switch {
			case h.File != "":
				h.Part = true
			case h.Found != nil && h.Found.Pattern == "*":
				part := *h.Found
				part.Pattern, h.Found = someFiles, &part
			default:
				return mark
			}
			return in.p.New(h)
		})
	}
	return some
}

// hole gives what text stands for, if it is one hole and no more.
func (in *interpreter) hole(text string) value.Hole {
	if len(text) == len(value.Unknown) {
		for _, r := range value.Marks(text) {
			return in.p.Hole(r)
		}
	}
	return value.Hole{}
}
