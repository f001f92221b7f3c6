package code

import (
	"cmp"
	"strings"

	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/words"
)

func (r *reader) lookup(name string) val {
	if v, ok := r.vars[name]; ok {
		v.key = ""
		return v
	}
	return r.named(name)
}

// named gives the value of a dotted name that the code has not bound.
func (r *reader) named(name string) val {
	v := val{name: words.Cut(name, 200), text: value.Unknown}
	script := cmp.Or(r.p.Script, value.Unknown)
	switch variable, isVariable := strings.CutPrefix(name, "process.env."); {
	case words.Has(environments, name):
		v.text = r.p.Secrets(proc.Environment)
	case isVariable && !strings.Contains(variable, "."):
		return val{text: r.p.Getenv(variable)}
	case words.Has("__file__ __filename __FILE__", name):
		v.text = script
	case words.Has("__dirname __dir__ __DIR__ import.meta.dirname", name):
		v.text = parent(script)
	case name == "this":
		v.name = instance
	case name == "sys.executable":
		v.text = "python3"
	case words.Has("sys.stdin STDIN", name), r.lang == Awk && strings.HasPrefix(name, "$"):
		v.text = cmp.Or(r.p.Stdin, value.Unknown)
	case name == "sys.argv" || name == "process.argv" || name == "ARGV":
		v.list = true
		for _, arg := range r.p.Args {
			v.items = append(v.items, val{text: arg})
		}
		if name == "ARGV" {
			v.items = v.items[min(1, len(v.items)):]
		} else if name == "process.argv" && r.p.Script != "" {
			v.items = append([]val{unknown()}, v.items...)
		}
	}
	return v
}

const environments = "os.environ process.env ENV $ENV $_ENV ENVIRON Deno.env Bun.env"

// module gives the one name under which a JavaScript module's functions are listed.
func module(name string) string {
	name = strings.TrimPrefix(name, "node:")
	if words.Has("fs/promises fs-extra graceful-fs", name) {
		return "fs"
	}
	return name
}

// imports binds the names of Python's "import a as b" and "from a import b", and JavaScript's "import {a} from 'b'".
func (r *reader) imports() {
	var parts []string
	from := ""
	isFrom := r.peek(0).is("from")
	for depth := 0; r.peek(0).kind != tEnd && (depth > 0 || r.peek(0).kind != tNewline && !r.peek(0).is(";")); r.at++ {
		switch t := r.peek(0); {
		case t.is("( {"):
			depth++
		case t.is(") }"):
			depth--
		case t.kind == tString:
			from = module(t.text)
		case t.is("import") && isFrom:
			from, parts = strings.Join(parts, ""), nil
		case t.is("as"):
			parts = append(parts, " ")
		case t.is("import from") || t.kind == tNewline:
		case r.lang == JavaScript && depth == 0 && t.kind == tName && !r.peek(-1).is("as"):
			parts = append(parts, "* "+t.text) // a default import is the module itself
		default:
			parts = append(parts, t.text)
		}
	}
	for item := range strings.SplitSeq(strings.Join(parts, ""), ",") {
		name, alias, _ := strings.Cut(item, " ")
		r.vars[cmp.Or(alias, name)] = r.named(strings.Trim(from+"."+name, ".*"))
	}
}

// destructure binds the names of "const {a, b: c} = value".
func (r *reader) destructure() {
	if name := r.peek(0); name.kind == tName && r.peek(1).is(":") { // a type stands before the value
		for r.peek(0).kind != tEnd && r.peek(0).kind != tNewline && !r.peek(0).is("= ;") {
			r.at++
		}
		if r.accept("=") {
			r.vars[name.text] = r.expression()
		}
	}
	if !r.accept("{") {
		return
	}
	fields := map[string]string{}
	for ; r.peek(0).kind != tEnd && !r.accept("}"); r.at++ {
		if t := r.peek(0); t.kind == tName && r.peek(1).is(":") {
			fields[r.peek(2).text] = t.text
			r.at += 2
		} else if t.kind == tName {
			fields[t.text] = t.text
		}
	}
	if r.accept("=") {
		from := r.expression()
		for name, field := range fields {
			r.vars[name] = r.member(from, field)
		}
	}
}
