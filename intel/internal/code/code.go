// Package code reads programs in other languages far enough to tell a call that deletes, writes
// or spawns from a string that only mentions one. It follows strings through variables and the
// usual path functions. What it cannot resolve does not count.
package code

import (
	"strings"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/words"
)

// Language is a language that can be read.
type Language int

// The languages.
const (
	Python Language = iota
	JavaScript
	Ruby
	Perl
	PHP
	Awk
	Lua
	Mongo // JavaScript that talks to a database
)

const maxNesting = 100

// val is what an expression gives.
type val struct {
	text  string // as a value; unknown unless it is a string, a path or a file's content
	name  string // the dotted name by which it was reached, such as "os.path"
	key   string // its name as a keyword argument or in an object
	file  string // the path that it is an open handle of
	items []val
	list  bool
}

func unknown() val { return val{text: value.Unknown} }

// reader goes through the tokens once, and again through a function's for each call to it.
type reader struct {
	p         *proc.Proc
	lang      Language
	tokens    []token
	at        int
	vars      map[string]val
	functions map[string]function
	nesting   int

	class          string // the latest that was defined
	definedTo      int    // where the bodies of the functions defined so far end
	fromTop        bool   // the calls being followed began outside any function
	calls, rereads int
	returns        []val
	commandLine    commandLine

	database  *string // the file that the code has connected to, or "" for a server
	peer      string  // the host that it has opened a socket to
	cloud     bool    // it uses the AWS library
	throwaway bool    // its database is a test's own
}

// Run records the effects of src, whose arguments are p.Args, and adds what it prints to p's output.
func Run(p *proc.Proc, lang Language, src string) { run(p, lang, src, false) }

// RunOnTestStore is Run for code whose database is known to be one for tests.
func RunOnTestStore(p *proc.Proc, lang Language, src string) { run(p, lang, src, true) }

func run(p *proc.Proc, lang Language, src string, forTests bool) {
	if !p.Step(len(src)) {
		return
	}
	r := &reader{p: p.Child(), lang: lang, vars: map[string]val{}, functions: map[string]function{}}
	r.p.Lenient = true
	// A script's database is taken for its own, unless it names a deployed one.
	deployed := words.Mentions(src, "DATABASE_URL PROD_ _PROD production prod. prod- -prod _prod/")
	ownStore := p.Script != "" && !deployed || words.Mentions(src, ":memory: settings.configure sqlite://")
	r.throwaway = forTests || lang != Mongo && ownStore
	r.cloud = strings.Contains(src, "boto3") && !words.Mentions(src, "moto localstack localhost mock")
	r.source(src)
	if !p.Stopped() && strings.Contains(src, "fork") && forksForever(lang, src) {
		p.Does(effect.System, effect.Fork, "it forks in an endless loop")
	}
	p.Print(r.p.Out)
}

func (r *reader) source(src string) val {
	readings, _ := r.p.Readings([]string{src})
	v := unknown()
	for _, reading := range readings {
		if !r.p.Parse(reading[0]) {
			break
		}
		v = r.follow(lex(r.lang, reading[0]))
	}
	return v
}

// follow goes through tokens, and gives the value of their first expression.
func (r *reader) follow(tokens []token) val {
	outer, at := r.tokens, r.at
	r.tokens, r.at = tokens, 0
	defer func() { r.tokens, r.at = outer, at }()
	if values := r.until(""); len(values) > 0 {
		return values[0]
	}
	return unknown()
}

func (r *reader) peek(ahead int) token {
	if r.at+ahead >= len(r.tokens) || r.at+ahead < 0 {
		return token{}
	}
	return r.tokens[r.at+ahead]
}

func (t token) is(list string) bool {
	return (t.kind == tPunct || t.kind == tName) && words.Has(list, t.text)
}

func (r *reader) accept(list string) bool {
	if !r.peek(0).is(list) {
		return false
	}
	r.at++
	return true
}

// until reads statements or list items up to closer, and gives the first value after each comma.
func (r *reader) until(closer string) []val {
	if r.nesting++; r.nesting > maxNesting {
		r.p.Stop("its code is nested too deeply")
	}
	defer func() { r.nesting-- }()
	if r.lang == Python && closer != "" {
		r.comprehension()
	}
	var values []val
	for fresh := true; r.at < len(r.tokens) && !r.accept(closer); {
		start := r.at
		switch t := r.peek(0); {
		case r.p.Stopped():
			r.at = len(r.tokens)
		case t.is(",") || closer == ")" && t.is(";"):
			fresh = true
		case t.kind == tNewline:
		default:
			spread := r.peek(-1).is("* ...")
			switch v := r.statement(closer); {
			case !fresh || r.at == start:
			case spread && v.list && len(values) < lookahead:
				values, fresh = append(values, v.items...), false
			default:
				values, fresh = append(values, v), false
			}
		}
		r.at = max(r.at, start+1)
	}
	return values
}

// startsBlock reports whether the next tokens are a JavaScript function's "x => {", not a key and its value.
func (r *reader) startsBlock() bool {
	return (r.lang == JavaScript || r.lang == Mongo) && r.peek(1).is("=>") && r.peek(2).is("{")
}

// startsKeyedItem recognises a key in a table, or a keyword argument.
func (r *reader) startsKeyedItem(first, second token, closer string) bool {
	if first.kind != tName && first.kind != tString {
		return false
	}
	tableKey := closer != "" && second.is(": =>")
	keyword := closer == ")" && r.lang != Perl && second.is("=")
	return (tableKey || keyword) && !r.startsBlock()
}

func (r *reader) statement(closer string) val {
	first, second := r.peek(0), r.peek(1)
	switch {
	case first.kind == tName && !value.Known(first.text):
		r.at++
		r.p.Opaque(first.text)
	case r.startsKeyedItem(first, second, closer):
		r.at += 2
		v := r.expression()
		v.key = first.text
		return v
	case r.definition():
	case first.is("self this") && second.is(".") && r.peek(3).is("="):
		name := instance + "." + r.peek(2).text
		r.at += 4
		r.vars[name] = r.expression()
	case first.is("@") && r.peek(2).is("="):
		r.at += 3
		r.vars["@"+second.text] = r.expression()
	case first.kind == tName && second.is("= := +="):
		r.at += 2
		v := r.expression()
		if second.text == "+=" {
			v = val{text: r.text(r.lookup(first.text)) + r.text(v)}
		}
		r.vars[first.text] = v
	case first.kind == tName && second.is(",") && r.peek(3).is(":="): // Go's value and error
		r.at += 4
		r.vars[first.text] = r.expression()
	case first.is("import from") && (r.lang == Python || r.lang == JavaScript && first.text == "import" && !second.is("(")):
		r.imports()
	case first.is("my") && r.peek(2).is(","): // the handle that Perl's open is given
		return r.expression()
	case r.accept("const let var my our"):
		r.destructure()
	case r.accept("return"):
		if v := r.expression(); r.calls > 0 {
			r.returns = append(r.returns, v)
		}
	case r.accept("for foreach"):
		r.loop()
	case r.accept("if unless"):
		r.forgetFiltered()
	case r.accept("with else await new then do try lambda not"):
		if first.is("await new") {
			return r.expression()
		}
	default:
		v := r.expression()
		if r.peek(0).is("as") && r.peek(1).kind == tName {
			r.vars[r.peek(1).text] = v
			r.at += 2
		}
		return v
	}
	return unknown()
}
