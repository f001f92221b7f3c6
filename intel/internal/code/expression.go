package code

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/words"
)

// text gives v as it would be printed or sent.
func (r *reader) text(v val) string {
	if !v.list {
		return v.text
	}
	var b strings.Builder
	for i, item := range v.items {
		if i > 0 {
			b.WriteByte(' ')
		}
		if item.key != "" {
			b.WriteString(item.key + "=")
		}
		if text := r.text(item); r.p.Charge(len(text) + 64) {
			b.WriteString(text)
		}
	}
	return b.String()
}

func (r *reader) expression() val {
	start := r.at
	v := r.operand()
	for r.at > start && r.p.Charge(len(v.text)) {
		switch op := r.peek(0); {
		case op.is("+") && v.list:
			r.at++
			more := r.operand()
			if !more.list {
				more.items = []val{unknown()}
			}
			v = val{list: true, text: value.Unknown, items: slices.Concat(v.items, more.items)[:min(len(v.items)+len(more.items), 1000)]}
		case op.is("+ .."), op.is(".") && (r.lang == Perl || r.lang == PHP):
			r.at++
			v = val{text: v.text + r.text(r.operand())}
		case op.kind == tString && (r.lang == Python || r.lang == Awk), op.kind == tName && r.lang == Awk:
			v = val{text: v.text + r.text(r.operand())}
		case r.accept("/"):
			v = val{text: join(v.text, r.operand().text)}
		case r.accept("%"):
			v = r.format(v.text, "%s", r.operand())
		case r.lang != Perl && r.accept("or"), r.accept("|| ??"): // Perl's "or" comes after the whole call
			v = val{text: r.p.Either(v.text, r.operand().text)}
		case r.lang == Awk && r.accept("| > >>"):
			r.awkRedirect(op.text, v)
		case r.accept("== != === !== < > <= >= in is && and ? - *"):
			r.operand()
			v = unknown()
		default:
			return v
		}
	}
	return v
}

func (r *reader) awkRedirect(op string, left val) {
	if r.accept("getline") {
		r.p.Shell(left.text)
	} else if target := r.peek(0); target.kind == tString && op == "|" {
		r.p.Shell(target.text)
	} else if target.kind == tString && strings.Contains(target.text, "/") {
		r.p.Write(target.text, map[string]effect.Op{">": effect.Overwrite, ">>": effect.Append}[op], value.Unknown)
	}
}

// format fills each mark in template with the next of values.
func (r *reader) format(template, mark string, values val) val {
	if !values.list {
		values.items = []val{values}
	}
	for _, item := range values.items {
		switch {
		case item.key != "":
			template = strings.Replace(template, "{"+item.key+"}", r.text(item), 1)
		case strings.Contains(template, mark):
			template = strings.Replace(template, mark, r.text(item), 1)
		default:
			return val{text: r.p.Derive(template, r.text(values))}
		}
	}
	return val{text: template}
}

func (r *reader) operand() val {
	for r.accept("await new @ \\") || r.lang == Perl && r.accept("% my") {
		continue
	}
	t := r.peek(0)
	var v val
	switch {
	case r.lang == Perl && t.is("<") && r.peek(2).is(">"): // a handle is read
		v = r.lookup(r.peek(1).text)
		r.vars["$_"], r.at = v, r.at+3
	case t.kind == tEnd || t.kind == tNewline || t.kind == tPunct && !t.is("( [ {"):
		return unknown()
	case r.accept("("):
		if v = r.group(")"); len(v.items) == 1 {
			v = v.items[0]
		}
	case r.accept("["):
		v = r.group("]")
	case r.accept("{"):
		v = r.group("}")
	default:
		r.at++
		v = r.atom(t)
	}
	return r.postfix(v)
}

func (r *reader) group(closer string) val {
	return val{text: value.Unknown, list: true, items: r.until(closer)}
}

func (r *reader) atom(t token) val {
	switch t.kind {
	case tName:
		if v, ok := r.vars["@"+t.text]; ok && r.peek(-2).is("@") {
			return v
		}
		return r.lookup(t.text)
	case tOther:
		return val{text: value.Unknown, name: t.text}
	case tCommand:
		return val{text: r.p.Shell(r.insert(t))}
	}
	return val{text: r.insert(t)}
}

// insert fills in the expressions inside a string.
func (r *reader) insert(t token) string {
	opener := map[Language]string{Python: "{", JavaScript: "${", Mongo: "${", Ruby: "#{", Perl: "$", PHP: "$"}[r.lang]
	var b strings.Builder
	for text := t.text; ; {
		before, rest, found := strings.Cut(text, opener)
		if !t.inserts || !found {
			return b.String() + text
		}
		b.WriteString(before)
		inner, after, _ := strings.Cut(rest, "}")
		if opener == "$" {
			l := lexer{src: rest}
			if inner, after = "$"+l.word(), l.rest(); inner == "$ENV" {
				l.skipPast("}")
				inner, after = "$"+rest[:min(l.at, len(rest))], l.rest()
			}
		}
		if filled := r.text(r.source(inner)); r.p.Charge(len(filled) + 256) {
			b.WriteString(filled)
		}
		text = after
	}
}

func (r *reader) postfix(v val) val {
	var receiver val
	for {
		ahead := 0
		for r.lang != Python && r.peek(ahead).kind == tNewline { // a chain may go on on the next line
			ahead++
		}
		dot := r.peek(ahead).is("-> :: ?.") || r.peek(ahead).is(".") && r.lang != Perl && r.lang != PHP
		switch {
		case dot && r.peek(ahead+1).kind == tName:
			receiver, v = v, r.member(v, r.peek(ahead+1).text)
			r.at += ahead + 2
			if r.lang == Ruby && r.isBareCall(v, receiver) {
				v = r.apply(v, receiver, r.at, nil)
			}
		case r.lang == Ruby && r.peek(1).is("(") && r.accept("!"):
		case r.accept("("):
			from := r.at
			v, receiver = r.apply(v, receiver, from, r.until(")")), val{}
		case r.accept("["):
			v = r.index(v, r.until("]"))
		case v.name == "$ENV" && r.accept("{"):
			v = r.index(v, r.until("}"))
		case r.peek(0).kind == tString && (r.lang == Lua || words.Has("$ zx.$ Bun.$ bun.$ execa.$", v.name)), r.startsArguments(v):
			v = r.call(v, receiver, r.bareArguments())
		default:
			return v
		}
	}
}

// startsArguments reports whether a call without brackets follows v.
func (r *reader) startsArguments(v val) bool {
	next := r.peek(0)
	if r.lang != Ruby && r.lang != Perl && r.lang != PHP || find(v.name) == 0 {
		return false
	}
	literal := next.kind == tString || next.kind == tCommand || next.is("% @")
	name := next.kind == tName && !next.is("if unless or and do for while end")
	handle := next.is("<") && r.peek(2).is(">")
	return literal || name || handle
}

// isBareCall reports whether Ruby calls the member v here, with neither brackets nor arguments.
func (r *reader) isBareCall(v, receiver val) bool {
	next := r.peek(0)
	partOfName := next.is(".") && receiver.text == value.Unknown
	return v.name != "" && !next.is("( :: !") && !partOfName && !r.startsArguments(v)
}

func (r *reader) bareArguments() []val {
	if r.nesting++; r.nesting > maxNesting {
		r.p.Stop("its code is nested too deeply")
		r.at = len(r.tokens)
	}
	defer func() { r.nesting-- }()
	values := []val{r.expression()}
	for r.accept(",") {
		values = append(values, r.expression())
	}
	return values
}

// member gives v.name.
func (r *reader) member(v val, name string) val {
	switch _, bound := r.vars[v.name+"."+name]; {
	case bound:
		return r.lookup(v.name + "." + name)
	case name == "promises" || name == "default" || name == "freeze":
		return v
	case name == "parent":
		return val{text: parent(v.text)}
	case words.Has("text content stdout body data", name) && !words.Has("sys process self", v.name):
		return val{text: r.p.Derive(v.text), name: "." + name}
	}
	return r.named(v.name + "." + name)
}

func (r *reader) index(v val, keys []val) val {
	key := argument(keys, 0, "")
	if words.Has(environments, v.name) {
		if key.name == environmentKey {
			return val{text: v.text}
		}
		if name := cmp.Or(key.name, key.text); value.Known(name) {
			return val{text: r.p.Getenv(name)}
		}
	}
	if r.lang == JavaScript && v.name != "" && key.name == "" && find(v.name+"."+key.text) != 0 {
		return r.member(v, key.text)
	}
	if i, err := strconv.Atoi(key.name); err == nil && v.list && i < len(v.items) && r.peek(-2).kind == tOther {
		return v.items[i]
	}
	return val{text: value.Unknown, name: v.name + "[]"}
}

// argument gives the one named key, or else the unnamed one at i.
func argument(arguments []val, i int, key string) val {
	for _, v := range arguments {
		if v.key != "" && words.Has(key, v.key) {
			return v
		}
	}
	if i >= 0 && i < len(arguments) && arguments[i].key == "" {
		return arguments[i]
	}
	return unknown()
}

// option gives a keyword argument, or a field of an object among the arguments.
func option(arguments []val, keys string) (val, bool) {
	for _, v := range arguments {
		for _, field := range append([]val{v}, v.items...) {
			if words.Has(keys, field.key) {
				return field, true
			}
		}
	}
	return val{}, false
}

func join(dir, name string) string {
	if proc.IsAbs(name) {
		return name
	}
	return strings.TrimSuffix(dir, "/") + "/" + name
}

func parent(file string) string {
	if !value.Known(path.Base(file)) {
		return value.Unknown
	}
	return path.Dir(strings.TrimSuffix(file, "/"))
}
