package code

import (
	"maps"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/words"
)

const (
	// instance names every object of the code's own classes. They all share one set of attributes.
	instance = "self"
	// maxRereads bounds the tokens that are read again for calls. Past it, arguments just stay unresolved.
	maxRereads = 200_000
)

// function is one that the code defines.
type function struct {
	params []parameter
	body   []token
}

type parameter struct {
	name     string
	fallback []token
	rest     bool // it takes all further arguments
}

// closing gives the offset of the bracket that closes the one at offset open, or of the last token in reach.
func (r *reader) closing(open int) int {
	const longest = 2000
	i := open
	for depth := 0; i < longest && r.peek(i).kind != tEnd; i++ {
		if t := r.peek(i); t.is("( [ {") {
			depth++
		} else if t.is(") ] }") {
			depth--
		}
		if depth <= 0 {
			break
		}
	}
	return i
}

// definition notes the function or class that starts here, if one does. A body is then read on
// the spot too, with its parameters unknown.
func (r *reader) definition() bool {
	first, second := r.peek(0), r.peek(1)
	switch {
	case first.is("class") && second.kind == tName:
		r.class = second.text
		r.at += 2
	case first.is("def function") && second.kind == tName:
		if r.peek(-1).is("async") {
			first = r.peek(-1)
		}
		r.at += 2
		r.accept("! ?")
		r.define(second.text, first.column)
	case r.lang != JavaScript || first.kind != tName:
		return false
	case second.is("(") && !first.is("if for while switch catch with return await") && r.peek(r.closing(1)+1).is("{"): // a method
		r.at++
		r.define(first.text, 0)
	case second.is("="):
		skip := 2
		for r.peek(skip).is("async function") {
			skip++
		}
		if !r.peek(r.closing(skip)+1).is("=>") && !r.peek(skip-1).is("function") {
			return false
		}
		r.at += skip
		r.define(first.text, 0)
	default:
		return false
	}
	return true
}

// define reads the parameters of a function, and finds its body. column is where its definition starts.
func (r *reader) define(name string, column int) {
	f := function{params: r.parameters()}
	for _, param := range f.params {
		r.vars[param.name] = unknown()
		if words.Has("c ctx context session", param.name) { // what a task is given to run commands with
			delete(r.vars, param.name)
		}
	}
	r.accept("=>")
	size := r.bodySize(column)
	f.body = r.tokens[min(r.at, len(r.tokens)):min(r.at+size, len(r.tokens))]
	if r.calls == 0 {
		r.definedTo = max(r.definedTo, r.at+size)
	}
	if words.Has("__init__ constructor initialize", name) {
		name = r.class + ".new"
	}
	r.functions[name] = f
}

func (r *reader) parameters() (params []parameter) {
	if t := r.peek(0); t.kind == tName && r.lang == JavaScript { // as in "x => ..."
		r.at++
		return []parameter{{name: t.text}}
	}
	if !r.peek(0).is("(") {
		return nil
	}
	for end := r.at + r.closing(0); r.at < end; {
		r.at++
		var param parameter
		for start := r.at; r.at < end && !r.peek(0).is(","); r.at += r.closing(0) + 1 {
			switch t := r.peek(0); {
			case t.is("* ...") && r.at == start:
				param.rest = !r.peek(1).is("*")
			case t.kind == tName && param.name == "":
				param.name = t.text
			case t.is("=") && param.fallback == nil:
				param.fallback = r.tokens[r.at+1 : end]
			}
		}
		if param.name != "" && !words.Has("self cls", param.name) {
			params = append(params, param)
		}
	}
	r.at++
	return params
}

func (r *reader) bodySize(column int) int {
	const longest = 2000
	size := 0
	for ; size < longest && r.peek(size).kind != tEnd; size++ {
		switch t := r.peek(size); {
		case r.lang != JavaScript && r.lang != PHP:
			if r.peek(size-1).kind == tNewline && t.kind != tNewline && t.column <= column {
				return size
			}
		case t.is("{"):
			return r.closing(size)
		case t.kind == tNewline && size > 0 || t.is(";"):
			return size
		case t.is("( ["):
			size = r.closing(size)
		}
	}
	return size
}

// callOwn follows a call of one of the code's own functions, methods or classes.
func (r *reader) callOwn(name string, arguments []val) (val, bool) {
	if class := strings.TrimSuffix(name, ".new"); class != "" {
		if constructor, ok := r.functions[class+".new"]; ok || class == r.class {
			r.invoke(constructor, arguments)
			return val{name: instance, text: value.Unknown}, true
		}
	}
	f, ok := r.functions[strings.TrimPrefix(name, instance+".")]
	if !ok {
		return val{}, false
	}
	return r.invoke(f, arguments), true
}

// invoke reads a function's body again with the arguments of a call, and gives what it returns. A
// call with no known argument is only followed from the top of the program, where all else is defined.
func (r *reader) invoke(f function, arguments []val) val {
	const deepest = 5
	if r.calls == 0 {
		r.fromTop = r.at > r.definedTo
	}
	known := slices.ContainsFunc(arguments, func(v val) bool { return r.text(v) != value.Unknown })
	if r.calls >= deepest || !known && !r.fromTop || r.rereads > maxRereads || !r.p.Step(0) {
		return unknown()
	}
	r.rereads += len(f.body) + len(r.vars)
	outer, outerReturns := r.vars, r.returns
	r.vars, r.returns, r.calls = maps.Clone(outer), nil, r.calls+1
	for i, param := range f.params {
		r.vars[param.name] = r.passed(param, i, arguments)
	}
	result := r.follow(f.body)
	switch {
	case len(r.returns) == 1:
		result = r.returns[0]
	case len(r.returns) > 1 || r.lang != JavaScript || len(f.body) == 0 || f.body[0].is("{"):
		result = unknown()
	}
	for name, v := range r.vars {
		if strings.ContainsAny(name, ".@") { // attributes outlive the call
			outer[name] = v
		}
	}
	r.vars, r.returns, r.calls = outer, outerReturns, r.calls-1
	return result
}

// passed gives what a call hands to the parameter at i.
func (r *reader) passed(param parameter, i int, arguments []val) val {
	_, named := option(arguments, param.name)
	switch {
	case param.rest:
		return val{list: true, text: value.Unknown, items: arguments[min(i, len(arguments)):]}
	case param.fallback != nil && !named && (i >= len(arguments) || arguments[i].key != ""):
		return r.follow(param.fallback)
	}
	return argument(arguments, i, param.name)
}
