package syntax

import (
	"strings"

	"github.com/belay-hooks/belay/internal/base/words"
)

// comparisons may each have an i or a c before them, which says whether letter case counts.
const comparisons = "eq ne gt ge lt le like notlike match notmatch replace contains notcontains in notin split"

// precedence gives how tightly a binary operator binds, or 0 if op is none.
func precedence(op string) int {
	switch op {
	case "-and", "-or", "-xor":
		return 1
	case "-band", "-bor", "-bxor":
		return 2
	case "-join", "-is", "-isnot", "-as", "-shl", "-shr":
		return 3
	case "??":
		return 4
	case "+", "-":
		return 5
	case "*", "/", "%":
		return 6
	case "-f":
		return 7
	case "..":
		return 8
	}
	if name, _ := Comparison(op); name != "" {
		return 3
	}
	return 0
}

// Comparison gives the plain name of an operator such as -clike and whether case counts, or "" for any other.
func Comparison(op string) (name string, exact bool) {
	switch name = strings.TrimPrefix(op, "-"); {
	case words.Has(comparisons, name):
		return name, false
	case isOneOf("ic", first(name)) && words.Has(comparisons, name[1:]):
		return name[1:], name[0] == 'c'
	}
	return "", false
}

// expression gives nil, and consumes nothing, if none starts here.
func (p *parser) expression() Node {
	test := p.binary(1)
	if test == nil || !p.singleAhead(p.skipSpace, "?") {
		return test
	}
	p.enter()
	defer p.leave()
	p.skipLines()
	yes := p.need(p.expression(), "a value")
	p.expect(":")
	p.skipLines()
	no := p.need(p.expression(), "a value")
	return &Ternary{Span: p.from(test.Pos().Start), Test: test, Yes: yes, No: no}
}

// binary reads operands joined by operators that bind at least as tightly as weakest.
func (p *parser) binary(weakest int) Node {
	left := p.array()
	for left != nil {
		before := p.at
		p.skipSpace()
		op := p.operator()
		if precedence(op) < weakest {
			p.at = before
			break
		}
		p.skipLines()
		right := p.need(p.binary(precedence(op)+1), "a value after "+op)
		left = &Binary{Span: p.from(left.Pos().Start), Op: op, Left: left, Right: right}
	}
	return left
}

// operator consumes what may be an operator, and gives it in lower case. One that assigns gives "".
func (p *parser) operator() string {
	r := p.next()
	switch {
	case isDash(r) && isASCIILetter(p.peek()):
		return "-" + strings.ToLower(p.take(isASCIILetter))
	case isDash(r) && isDash(p.peek()):
		p.next()
		return "--"
	case isOneOf("+.?", r) && p.peek() == r:
		if p.next(); r == '?' && p.peek() == '=' {
			return ""
		}
		return string(r) + string(r)
	case p.peek() == '=' || r == '*' && p.peek() == '>':
	case isDash(r):
		return "-"
	case isOneOf("+*/%!", r):
		return string(r)
	}
	return ""
}

func (p *parser) array() Node {
	item := p.unary()
	if item == nil || p.commaEnds || !p.ahead(p.skipSpace, ",") {
		return item
	}
	items := []Node{item}
	for more := true; more; more = p.ahead(p.skipSpace, ",") {
		p.skipLines()
		items = append(items, p.need(p.unary(), "a value after ,"))
	}
	return &Array{Span: p.from(item.Pos().Start), Items: items}
}

func (p *parser) unary() Node {
	p.enter()
	defer p.leave()
	before := p.at
	p.skipSpace()
	start := p.pos()
	if p.peek() == '[' {
		return p.typed()
	}
	if operand := p.primary(); operand != nil {
		return p.increment(p.postfix(operand, false))
	}
	op := ","
	if p.commaEnds || !p.accept(op) {
		if op = p.operator(); !words.Has("! + - ++ -- -not -bnot -join -split -isplit -csplit", op) {
			p.at = before
			return nil
		}
	}
	p.skipLines()
	operand := p.need(p.unary(), "a value after "+op)
	if op == "," {
		return &Array{Span: p.from(start), Items: []Node{operand}}
	}
	return &Unary{Span: p.from(start), Op: op, Operand: operand}
}

// increment reads a ++ or -- after operand.
func (p *parser) increment(operand Node) Node {
	before := p.at
	p.skipSpace()
	if r := p.peek(); r == '+' || isDash(r) {
		if op := p.operator(); op == "++" || op == "--" {
			return &Unary{Span: p.from(operand.Pos().Start), Op: op, Operand: operand}
		}
	}
	p.at = before
	return operand
}

// typed reads a type with its static members, or a cast.
func (p *parser) typed() Node {
	t := p.typeName()
	if t.Attribute {
		p.skipLines()
		operand := p.need(p.unary(), "what the attribute is for")
		return &Cast{Span: p.from(t.Start), Type: t, Operand: operand}
	}
	if p.sees("::") || p.peek() == '.' && p.second() != '.' {
		return p.increment(p.postfix(t, false))
	}
	before := p.at
	if p.skipSpace(); p.peek() != ',' {
		if operand := p.unary(); operand != nil {
			return &Cast{Span: p.from(t.Start), Type: t, Operand: operand}
		}
	}
	p.at = before
	return t
}

func isTypePart(r rune) bool { return isNamePart(r) || isOneOf(".`+#\\", r) }

// typeName reads [Name], [Name[Argument]] or [Attribute(...)].
func (p *parser) typeName() *Type {
	start := p.pos()
	p.next()
	p.skipLines()
	from := p.at
	t := &Type{Name: p.take(isTypePart)}
	if t.Name == "" {
		p.missing("a type's name")
	}
	if t.Attribute = p.ahead(p.skipSpace, "("); t.Attribute {
		t.Args = p.list(p.attributeArgument)
	} else if p.skipSpace(); isOneOf("[,", p.peek()) {
		open := 0
		p.take(func(r rune) bool {
			switch r {
			case '[':
				open++
			case ']':
				open--
			}
			return open >= 0 && (isTypePart(r) || isOneOf("[], \t\r\n=-", r))
		})
		t.Name = p.text[from:p.at]
	}
	p.expect("]")
	t.Span = p.from(start)
	return t
}

// attributeArgument reads a value, a Name, or Name = value. It gives a named one as a [Parameter].
func (p *parser) attributeArgument() Node {
	for p.accept(",") { // PowerShell lets one be left out
		p.skipLines()
	}
	if r := p.peek(); !isNamePart(r) || isDigit(r) {
		return p.expression()
	}
	start := p.pos()
	named := &Parameter{Name: p.take(isNamePart)}
	if p.ahead(p.skipSpace, "=") {
		p.skipLines()
		named.Value = p.need(p.expression(), "a value")
	}
	named.Span = p.from(start)
	return named
}

// list reads items with commas between them, and the closing parenthesis.
func (p *parser) list(item func() Node) (items []Node) {
	if p.ahead(p.skipLines, ")") {
		return nil
	}
	defer p.withCommas(true)()
	for more := true; more; more = p.ahead(p.skipLines, ",") {
		p.skipLines()
		items = append(items, p.need(item(), "a value"))
	}
	p.expect(")")
	return items
}

// withCommas sets what a comma means, until the function that it gives is called.
func (p *parser) withCommas(ends bool) (restore func()) {
	outer := p.commaEnds
	p.commaEnds = ends
	return func() { p.commaEnds = outer }
}

func endsNumber(r rune) bool { return endsWord(r) || isDash(r) || isOneOf("!#%*+./<=>]?:", r) }

// primary reads an operand without its members, or gives nil.
func (p *parser) primary() Node {
	start := p.pos()
	switch r, after := p.peek(), p.second(); {
	case isQuote(r):
		return p.quoted()
	case r == '@' && isQuote(after):
		return p.hereString()
	case r == '{':
		return p.scriptBlock()
	case p.accept("@{"):
		return p.hash(start)
	case p.accept("$("), p.accept("@("):
		body := p.statements()
		p.expect(")")
		return &Subexpression{Span: p.from(start), Body: body, Array: r == '@'}
	case r == '(':
		inner := p.condition()
		return &Paren{Span: p.from(start), Inner: inner}
	case r == '$' && startsVariable(after):
		return p.variable()
	case r == '@' && startsVariable(after):
		p.fail("@ can only pass a variable to a command")
	}
	return p.number(endsNumber)
}

// condition reads a pipeline in parentheses.
func (p *parser) condition() Node {
	defer p.withCommas(false)()
	p.expect("(")
	p.skipLines()
	inner := p.need(p.pipelineChain(), "an expression")
	p.expect(")")
	return inner
}

func (p *parser) hash(start int) Node {
	defer p.withCommas(false)()
	h := &Hash{}
	for p.skipSeparators(); !p.accept("}"); p.skipSeparators() {
		key := p.simpleName()
		if key == nil {
			key = p.need(p.expression(), "a key or }")
		}
		if !p.ahead(p.skipSpace, "=") {
			p.missing("=")
		}
		p.skipLines()
		h.Keys, h.Values = append(h.Keys, key), append(h.Values, p.need(p.statement(), "a value"))
		if p.skipSpace(); !isOneOf(";}\r\n", p.peek()) {
			p.missing("; or }")
		}
	}
	h.Span = p.from(start)
	return h
}

func (p *parser) simpleName() Node {
	if r := p.peek(); !isNamePart(r) || isDigit(r) {
		return nil
	}
	start := p.pos()
	name := p.take(isNamePart)
	return &String{Span: p.from(start), Value: name, Bare: true}
}

// postfix reads the members and indexes that directly follow of.
func (p *parser) postfix(of Node, inCommand bool) Node {
	start := of.Pos().Start
	for {
		before := p.at
		if p.accept("[") || p.accept("?[") {
			restore := p.withCommas(false)
			p.skipLines()
			at := p.need(p.expression(), "an index")
			p.expect("]")
			restore()
			of = &Index{Span: p.from(start), Of: of, At: at}
			continue
		}
		static := p.accept("::")
		accessed := static || !p.sees("..") && (p.accept(".") || p.accept("?."))
		if r := p.peek(); !accessed || inCommand && (r == end || isSpace(r) || isNewline(r)) {
			p.at = before
			return of
		}
		m := p.member(inCommand)
		m.Span, m.Of, m.Static = p.from(start), of, static
		of = m
	}
}

func (p *parser) member(inCommand bool) *Member {
	p.enter()
	defer p.leave()
	p.skipLines()
	m := &Member{Name: p.simpleName()}
	if m.Name == nil {
		m.Name = p.primary()
	}
	if m.Name == nil && inCommand && !endsWord(p.peek()) {
		m.Name = p.word()
	} else if m.Name == nil {
		m.Name = p.unary()
	}
	p.need(m.Name, "a member's name")
	p.skipTypeArguments()
	switch {
	case p.accept("("):
		m.Call, m.Args = true, p.list(p.expression)
	case p.peek() == '{': // as in .Where{ }
		m.Call, m.Args = true, []Node{p.scriptBlock()}
	}
	return m
}

// skipTypeArguments passes over the [Type] in .Method[Type]().
func (p *parser) skipTypeArguments() {
	if after := p.second(); p.peek() == '[' && isNamePart(after) && !isDigit(after) {
		p.typeName()
	}
}
