package code

import (
	"cmp"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/words"
)

const (
	// iterators are the methods that hand each item, or a promise's result, to a function or a block.
	iterators = "forEach map flatMap then each each_line each_with_index"
	// lookahead bounds the tokens that are searched for the parts of one expression.
	lookahead = 200
	// environmentKey names a loop's variable that goes through the names in the environment.
	environmentKey = "(key)"
)

// loop binds the variables of "for a, b in items" to any of the items.
func (r *reader) loop() {
	r.accept("(")
	r.accept("const let var my")
	var names []string
	for r.peek(0).kind == tName && !r.peek(0).is("in of") || r.peek(0).is(",") {
		if r.peek(0).kind == tName {
			names = append(names, r.peek(0).text)
		}
		r.at++
	}
	if !r.accept("in of") && !r.peek(0).is("(") {
		return
	}
	over := r.expression()
	for i, name := range names {
		switch {
		case over.name == "os.walk()" && i > 0:
			r.vars[name] = val{text: value.Star}
		case words.Has(environments, over.name):
			r.vars[name] = val{text: value.Unknown, name: environmentKey}
		case over.list && len(names) > 1:
			r.vars[name] = unknown()
		default:
			r.vars[name] = r.anyItem(over)
		}
	}
}

func (r *reader) anyItem(v val) val {
	if !v.list {
		return val{text: v.text}
	}
	texts := make([]string, len(v.items))
	for i, item := range v.items {
		texts[i] = item.text
	}
	return val{text: cmp.Or(r.p.Either(texts...), value.Unknown)}
}

// forgetFiltered drops what is known of a listed file once a condition picks among them by more than their kind.
func (r *reader) forgetFiltered() {
	for i := 0; i < lookahead && r.peek(i).kind != tEnd && r.peek(i).kind != tNewline && !r.peek(i).is(": { ; else"); i++ {
		byKind := r.peek(i+2).is("is_dir is_file is_symlink exists") || r.peek(i-2).is("isdir isfile islink exists")
		if t := r.peek(i); t.kind == tName && !byKind && strings.Contains(r.vars[t.text].text, value.Star) {
			r.vars[t.text] = unknown()
		}
	}
}

// comprehension binds the variables of Python's "[use(x) for x in items]" before their use is read.
func (r *reader) comprehension() {
	start := r.at
	for i, depth := 0, 0; i < lookahead && depth >= 0; i++ {
		switch t := r.peek(i); {
		case t.is("( [ {"):
			depth++
		case t.is(") ] }"):
			depth--
		case depth == 0 && t.is("for") && r.p.Step(0):
			r.at += i + 1
			r.loop()
			if r.accept("if") {
				r.forgetFiltered()
			}
			i, r.at = r.at-start-1, start
		}
	}
}

// apply follows a call whose arguments began at from, and the function or block that it hands a value to.
func (r *reader) apply(f, receiver val, from int, arguments []val) val {
	result := r.call(f, receiver, arguments)
	handed, position := result, 1 // Node hands an error first
	iterates := words.Has(iterators, methodName(f.name))
	if iterates {
		handed, position = r.anyItem(receiver), 0
	}
	switch does := find(f.name); {
	case r.lang == Ruby && r.peek(0).is("{ do") && r.peek(1).is("|"):
		closer := map[string]string{"{": "}", "do": "end"}[r.peek(0).text]
		block := r.tokens[r.at:min(r.at+lookahead, len(r.tokens))]
		if end := slices.IndexFunc(block, func(t token) bool { return t.is(closer) }); end >= 0 {
			block = block[:end]
		}
		r.vars[r.peek(2).text] = unfiltered(handed, block)
	case r.lang != JavaScript || handed.text == value.Unknown:
	case iterates && len(arguments) == 1 && find(arguments[0].name) != 0 && r.p.Step(0):
		return r.call(arguments[0], val{}, []val{handed})
	case iterates || does == reads || does == lists:
		callback := parseCallback(r.tokens[min(from, len(r.tokens)):min(r.at, len(r.tokens))])
		given := r.invoke(callback, []val{unknown(), unfiltered(handed, callback.body)}[1-position:])
		if methodName(f.name) == "then" {
			return given
		}
	}
	return result
}

// unfiltered gives v, unless it is a listed file and body may pick among those.
func unfiltered(v val, body []token) val {
	picks := func(t token) bool { return t.is("if unless case switch && || ? and or") }
	if strings.Contains(v.text, value.Star) && slices.ContainsFunc(body, picks) {
		return unknown()
	}
	return v
}

// parseCallback finds the JavaScript function among a call's arguments.
func parseCallback(tokens []token) (f function) {
	end := slices.IndexFunc(tokens, func(t token) bool { return t.is("=> function") })
	if end >= 0 && tokens[end].is("function") {
		end += slices.IndexFunc(tokens[end:], func(t token) bool { return t.is(")") })
	}
	if end < 1 {
		return f
	}
	start := end - 1
	for bracketed := tokens[start].is(")") || tokens[end].is(")"); bracketed && start > 0 && !tokens[start].is("("); {
		start--
	}
	for _, t := range tokens[start:end] {
		if t.kind == tName {
			f.params = append(f.params, parameter{name: t.text})
		}
	}
	f.body = tokens[end+1:]
	return f
}

func methodName(dotted string) string { return dotted[strings.LastIndexByte(dotted, '.')+1:] }
