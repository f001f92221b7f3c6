package syntax

import "github.com/belay-hooks/belay/internal/base/words"

func (p *parser) scriptBlock() *Script {
	p.skipLines()
	start := p.pos()
	p.expect("{")
	s := p.scriptBody()
	p.expect("}")
	s.Span = p.from(start)
	return s
}

// scriptBody reads using statements, parameters, and then named blocks or statements.
func (p *parser) scriptBody() *Script {
	p.enter()
	defer p.leave()
	s := &Script{}
	for p.skipSeparators(); p.keyword() == "using"; p.skipSeparators() {
		s.Begin = append(s.Begin, p.statement())
	}
	if attributes, found := p.afterAttributes("param"); found {
		if p.at += len("param"); p.ahead(p.skipLines, "(") {
			s.Attributes, s.Params = attributes, p.params()
		} else {
			p.at -= len("param")
		}
	}
	const named = "begin process end clean dynamicparam"
	if p.skipSeparators(); !words.Has(named, p.keyword()) {
		s.Finish = p.statements()
	}
	for ; words.Has(named, p.keyword()); p.skipSeparators() {
		name := p.keyword()
		p.at += len(name)
		switch body := p.block(); name {
		case "process":
			s.Process = body
		case "end", "clean":
			s.Finish = append(s.Finish, body...)
		default:
			s.Begin = append(s.Begin, body...)
		}
	}
	return s
}

// afterAttributes moves past the attributes before one of keywords, and reports whether one follows.
// Otherwise they belong to an expression and are read again. Since they may hold script blocks, that
// could double the work at each level, so a second reading counts as deep nesting.
func (p *parser) afterAttributes(keywords string) (attributes []*Type, found bool) {
	const cost = MaxDepth / 3
	start := p.at
	p.depth += cost
	for ; p.seesAttribute(); p.skipLines() {
		attributes = append(attributes, p.typeName())
	}
	p.depth -= cost
	found = words.Has(keywords, p.keyword())
	if !found {
		p.at = start
	}
	return attributes, found
}

func (p *parser) seesAttribute() bool {
	start := p.at
	seen := p.accept("[") && p.take(isTypePart) != "" && p.ahead(p.skipSpace, "(")
	p.at = start
	return seen
}

func (p *parser) skipClassAttributes() {
	if p.peek() == '[' {
		p.afterAttributes("class enum")
	}
}

// params reads parameters and the closing parenthesis.
func (p *parser) params() (params []Param) {
	p.list(func() Node {
		param := Param{Attributes: p.attributes()}
		if p.peek() != '$' {
			p.missing("a parameter")
		}
		v := p.variable()
		if param.Name = v.Name; p.ahead(p.skipLines, "=") {
			p.skipLines()
			param.Default = p.need(p.expression(), "a default value")
		}
		params = append(params, param)
		return v
	})
	return params
}

func (p *parser) attributes() (list []*Type) {
	for p.skipLines(); p.peek() == '['; p.skipLines() {
		list = append(list, p.typeName())
	}
	return list
}

func (p *parser) function(start int, keyword string) Node {
	p.skipLines()
	f := &Function{Name: p.take(func(r rune) bool { return !endsWord(r) })}
	if f.Name == "" {
		p.missing("the function's name")
	}
	var params []Param
	if p.ahead(p.skipLines, "(") {
		params = p.params()
	}
	f.Body = p.scriptBlock()
	f.Body.Params = append(params, f.Body.Params...)
	if keyword == "filter" && f.Body.Process == nil {
		f.Body.Process, f.Body.Finish = f.Body.Finish, nil
	}
	f.Span = p.from(start)
	return f
}

func (p *parser) class(start int, keyword string) Node {
	p.skipLines()
	c := &Class{Name: p.take(isNamePart)}
	if c.Name == "" {
		p.missing("the type's name")
	}
	if p.ahead(p.skipLines, ":") { // what it derives from
		p.take(func(r rune) bool { return isTypePart(r) || isOneOf("[], \t\r\n", r) })
	}
	p.expect("{")
	for p.skipSeparators(); !p.accept("}"); p.skipSeparators() {
		if keyword == "enum" {
			p.need(p.simpleName(), "a name or }")
			p.initialValue(c)
		} else {
			p.classMember(c)
		}
	}
	c.Span = p.from(start)
	return c
}

func (p *parser) initialValue(c *Class) {
	if p.ahead(p.skipSpace, "=") {
		p.skipLines()
		c.Values = append(c.Values, p.need(p.expression(), "a value"))
	}
}

func (p *parser) classMember(c *Class) {
	start := p.pos()
	for p.attributes(); p.keywordAhead("static") || p.keywordAhead("hidden"); {
		p.attributes()
	}
	if p.peek() == '$' {
		p.variable()
		p.initialValue(c)
		return
	}
	method := &Function{Name: p.take(isNamePart)}
	if method.Name == "" {
		p.missing("a member or }")
	}
	p.expect("(")
	params := p.params()
	if p.ahead(p.skipLines, ":") { // a call of the base class's constructor
		p.skipLines()
		p.take(isNamePart)
		p.expect("(")
		c.Values = append(c.Values, p.list(p.expression)...)
	}
	method.Body = p.scriptBlock()
	method.Body.Params, method.Span = params, p.from(start)
	c.Methods = append(c.Methods, method)
}
