package powershell

import (
	"slices"
	"strconv"
	"strings"

	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/powershell/syntax"
	"github.com/belay-hooks/belay/internal/base/words"
)

// value follows n and gives its value.
func (in *interpreter) value(n syntax.Node) objects {
	defer func() { in.nesting-- }()
	if !in.descend() {
		return unknown()
	}
	switch n := n.(type) {
	case nil:
		return nil
	case *syntax.String:
		return str(n.Value)
	case *syntax.Number:
		return objects{{kind: number, text: n.Text}}
	case *syntax.Variable:
		return in.get(n.Name)
	case *syntax.Expandable:
		parts := make([]string, len(n.Parts))
		for i, part := range n.Parts {
			parts[i] = in.textOrNone(in.value(part))
		}
		return str(in.joinTexts(parts, ""))
	case *syntax.Array:
		return in.values(n.Items).asList()
	case *syntax.Paren:
		return in.value(n.Inner)
	case *syntax.Subexpression:
		v := in.capture(func() { in.statements(n.Body) })
		if n.Array {
			return v.asList()
		}
		return v
	case *syntax.Hash:
		o := object{kind: table}
		for i, key := range n.Keys {
			o.fields = append(o.fields, field{in.text(in.value(key)), in.value(n.Values[i])})
		}
		return objects{o}
	case *syntax.Script:
		return in.blockOf(n)
	case *syntax.Type:
		return objects{{kind: typeName, text: shortType(n.Name)}}
	case *syntax.Cast:
		return in.convert(n.Type, in.value(n.Operand))
	case *syntax.Unary:
		return in.unary(n)
	case *syntax.Binary:
		return in.binary(n)
	case *syntax.Ternary:
		return in.ternary(n)
	case *syntax.Member:
		return in.member(n)
	case *syntax.Index:
		of, at := in.value(n.Of), in.value(n.At)
		if of.is(plain) && !of.isList() && isShortRange(n.At) && in.p.Taint(of[0].text).Token {
			return unknown()
		}
		return in.index(of, at)
	case *syntax.Assign:
		return in.assign(n)
	}
	if in.filtering {
		return unknown()
	}
	return in.capture(func() { in.statement(n) })
}

func (in *interpreter) values(nodes []syntax.Node) (all objects) {
	for _, n := range nodes {
		if v := in.value(n); in.charge(v.size()) {
			all = append(all, v...)
		}
	}
	return all
}

func (in *interpreter) blockOf(s *syntax.Script) objects {
	return objects{{kind: block, code: &code{Script: s, source: in.source}}}
}

func (in *interpreter) ternary(n *syntax.Ternary) objects {
	return in.capture(func() {
		yes, no := in.test(n.Test)
		in.st = yes
		in.statement(n.Yes)
		yes, in.st = in.st, no
		in.statement(n.No)
		in.st = in.join(yes, in.st)
	})
}

// shortType gives a type's name in lower case, without its namespace or arguments.
func shortType(name string) string {
	name, _, _ = strings.Cut(strings.ToLower(name), "[")
	return name[strings.LastIndexByte(name, '.')+1:]
}

func (in *interpreter) convert(t *syntax.Type, v objects) objects {
	switch name, many := shortType(t.Name), strings.HasSuffix(t.Name, "[]"); {
	case t.Attribute:
	case name == "void":
		return nil
	case name == "char":
		return in.characters(v)
	case many || words.Has("array arraylist list", name):
		return v.asList()
	case name == "bool" || name == "boolean":
		return truthValue(truth(v))
	case name == "string":
		return str(in.text(v))
	case name == "wmiclass":
		return objects{{kind: managed, text: in.text(v)}}
	case name == "fileinfo" || name == "directoryinfo":
		return in.construct(name, []objects{v})
	case words.Has("int int32 int64 long double decimal", name) && !v.is(number):
		return someNumber()
	}
	return v
}

func (in *interpreter) characters(v objects) objects {
	v = slices.Clone(v)
	for i, o := range v {
		if code, err := strconv.ParseUint(o.text, 0, 16); err == nil && o.kind == number {
			v[i] = object{text: string(rune(code))}
		} else if !value.Known(o.text) {
			v[i] = object{text: in.decoded(o.text)}
		}
	}
	return v
}

// decoded gives what is made of text in a way that is not followed. Running it draws a question.
func (in *interpreter) decoded(text string) string {
	taint := in.p.Taint(text)
	taint.Decoded = taint.Secret == ""
	return in.p.New(value.Hole{Taint: taint})
}

func (in *interpreter) unary(n *syntax.Unary) objects {
	v := in.value(n.Operand)
	switch n.Op {
	case "!", "-not":
		return truthValue(truth(v).not())
	case "++", "--":
		in.store(n.Operand, someNumber(), in.set)
	case "-join":
		return str(in.joinTexts(in.texts(v), ""))
	case "-split", "-isplit", "-csplit":
		return in.split(str(strings.TrimSpace(in.text(v))), `\s+`, false)
	case "-":
		if v.is(number) && value.Known(v[0].text) {
			return objects{{kind: number, text: "-" + v[0].text}}
		}
	}
	return someNumber()
}

func (in *interpreter) binary(n *syntax.Binary) objects {
	if n.Op == "-and" || n.Op == "-or" {
		yes, no := in.test(n)
		in.st = in.join(yes, no)
		return truthValue(maybe{!yes.dead, !no.dead})
	}
	left := in.value(n.Left)
	if n.Op == "??" {
		return in.orElse(left, func() objects { return in.value(n.Right) })
	}
	right := in.value(n.Right)
	switch name, exact := syntax.Comparison(n.Op); {
	case name == "replace":
		return in.replace(left, append(in.texts(right), "", ""), exact)
	case name == "split":
		return in.split(left, append(in.texts(right), "")[0], exact)
	case name != "":
		return in.comparison(n.Op, left, right)
	}
	switch n.Op {
	case "-join":
		return str(in.joinTexts(in.texts(left), in.text(right)))
	case "-f":
		return in.format(in.text(left), in.texts(right))
	case "-as":
		return left
	case "-is", "-isnot", "-xor":
		return truthValue(unsure())
	case "..":
		return someNumber().asList()
	}
	return in.arithmetic(n.Op, left, right)
}

// orElse is the operator ??.
func (in *interpreter) orElse(v objects, fallback func() objects) objects {
	switch {
	case v == nil:
		return fallback()
	case v.is(plain) && len(v[0].text) == len(value.Unknown) && !value.Known(v[0].text):
		return in.either(in.derive(v), fallback())
	}
	return v
}

func (in *interpreter) arithmetic(op string, left, right objects) objects {
	switch {
	case op == "*" && !left.is(number):
		return in.derive(left)
	case op != "+" || left.is(number):
		return someNumber()
	case left == nil:
		return right
	case !in.charge(left.size() + right.size()):
		return unknown()
	case left.isList():
		return slices.Concat(left, right).asList()
	case left.is(table) && right.is(table):
		return objects{{kind: table, fields: slices.Concat(left[0].fields, right[0].fields)}}
	case in.hole(left[0].text).Unset && !right.is(plain): // as in $found += $file, with no list made first
		return right
	}
	return str(in.joinTexts([]string{in.text(left), in.text(right)}, ""))
}

// isShortRange reports whether n, such as 0..3, picks too few characters to give a secret away.
func isShortRange(n syntax.Node) bool {
	r, ok := n.(*syntax.Binary)
	if !ok || r.Op != ".." {
		return false
	}
	isDigit := func(n syntax.Node) bool {
		number, ok := n.(*syntax.Number)
		return ok && len(number.Text) == 1
	}
	return isDigit(r.Left) && isDigit(r.Right)
}

func (in *interpreter) index(of, at objects) objects {
	if of.is(table) && !of.isList() {
		return in.property(of, in.text(at))
	}
	i, err := strconv.Atoi(in.text(at))
	if i < 0 {
		i += len(of)
	}
	switch {
	case of == nil:
		return nil
	case !of.isList() && of.is(plain) && at.isList() && value.Known(of[0].text): // as when a text is read backwards
		return str(in.decoded(of[0].text))
	case !of.isList() && of.is(plain):
		return in.derive(of)
	case at.isList():
		return in.someOf(of)
	case err != nil || len(of) == 1 && !value.Known(of[0].text):
		return in.anyOf(of)
	case i < 0 || i >= len(of):
		return nil
	}
	return of[i].alone()
}
