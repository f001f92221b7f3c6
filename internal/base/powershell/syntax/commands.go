package syntax

import "strings"

// pipelineChain reads an assignment, or pipelines joined by && and ||. It gives nil if none starts here.
func (p *parser) pipelineChain() Node {
	p.enter()
	defer p.leave()
	p.skipSpace()
	start := p.pos()
	head := p.expression()
	if head != nil {
		if op := p.assignmentOperator(); op != "" {
			return p.assignment(head, op)
		}
	}
	left := p.pipeline(head)
	for left != nil {
		and := p.ahead(p.skipSpace, "&&")
		if !and && !p.ahead(p.skipSpace, "||") {
			break
		}
		p.skipLines()
		right := p.need(p.pipeline(p.expression()), "a command")
		left = &Chain{Span: p.from(start), Left: left, Right: right, And: and}
	}
	return left
}

func (p *parser) need(n Node, what string) Node {
	if n == nil {
		p.missing(what)
	}
	return n
}

func (p *parser) assignmentOperator() string {
	start := p.at
	p.skipSpace()
	switch r := p.next(); {
	case r == '=':
		return "="
	case isDash(r) && p.accept("="):
		return "-="
	case isOneOf("+*/%", r) && p.accept("="):
		return string(r) + "="
	case r == '?' && p.accept("?="):
		return "??="
	}
	p.at = start
	return ""
}

func (p *parser) assignment(target Node, op string) Node {
	switch target.(type) {
	case *Variable, *Member, *Index, *Array, *Cast, *Paren:
	default:
		p.fail("what stands before %s cannot be assigned to", op)
	}
	p.skipLines()
	assigned := p.need(p.statement(), "a value")
	return &Assign{Span: p.from(target.Pos().Start), Target: target, Op: op, Value: assigned}
}

// pipeline reads the rest of a pipeline that starts with the expression head or, if that is nil, with a command.
func (p *parser) pipeline(head Node) Node {
	stage := Stage{Node: head}
	if head == nil {
		if stage = p.command(); stage.Node == nil {
			return nil
		}
	}
	for head != nil && p.redirectAhead() {
		stage.Redirects = append(stage.Redirects, p.redirect())
	}
	stages := []Stage{stage}
	for p.pipeAhead() {
		if p.skipLines(); p.expression() != nil {
			p.fail("only the first part of a pipeline can be an expression")
		}
		stage = p.command()
		p.need(stage.Node, "a command")
		stages = append(stages, stage)
	}
	span := p.from(stages[0].Node.Pos().Start)
	background := p.singleAhead(p.skipSpace, "&")
	if head != nil && len(stages) == 1 && stage.Redirects == nil && !background {
		return head
	}
	return &Pipeline{Span: span, Stages: stages, Background: background}
}

// singleAhead is ahead for an operator that means something else when doubled.
func (p *parser) singleAhead(skip func(), op string) bool {
	start := p.at
	if p.ahead(skip, op) && !p.sees(op) {
		return true
	}
	p.at = start
	return false
}

// pipeAhead consumes a |, which may start the next line that is not a comment.
func (p *parser) pipeAhead() bool {
	return p.singleAhead(func() {
		for p.skipSpace(); p.accept("\r\n") || p.accept("\n") || p.accept("\r"); p.skipSpace() {
			if p.take(isSpace); isNewline(p.peek()) {
				return
			}
		}
	}, "|")
}

func (p *parser) command() Stage {
	p.skipSpace()
	c := &Command{Span: Span{Start: p.pos()}}
	if r, after := p.peek(), p.second(); r == '&' && after != '&' || r == '.' && (endsWord(after) || isOneOf(`$"'`, after)) {
		c.Operator = byte(p.next())
		p.skipSpace()
		c.Name = p.need(p.commandName(true), "a command")
	} else if c.Name = p.commandName(false); c.Name == nil {
		return Stage{}
	}
	stage := Stage{Node: c}
	for dashes := false; ; {
		if p.redirectAhead() {
			stage.Redirects = append(stage.Redirects, p.redirect())
			continue
		}
		before := p.at
		p.skipSpace()
		arg := p.commandElement(dashes)
		if arg == nil {
			p.at, c.End = before, p.base+before
			return stage
		}
		if param, ok := arg.(*Parameter); ok && param.Name == "-" {
			dashes = true
		}
		c.Args = append(c.Args, arg)
	}
}

// commandName reads a command's first word. Its variables count only after an operator.
func (p *parser) commandName(afterOperator bool) Node {
	start := p.pos()
	if p.seesRedirect() {
		text := p.take(func(r rune) bool { return isOneOf("123456*", r) }) + p.take(func(r rune) bool { return r == '>' })
		return &String{Span: p.from(start), Value: text, Bare: true}
	}
	name := p.singleArgument()
	word, expands := name.(*Expandable)
	if !expands || afterOperator {
		return name
	}
	var text strings.Builder
	for _, part := range word.Parts {
		if literal, ok := part.(*String); ok {
			text.WriteString(literal.Value)
		} else {
			text.WriteString(p.written(part))
		}
	}
	return &String{Span: word.Span, Value: text.String(), Bare: true}
}

func (p *parser) written(n Node) string { return p.text[n.Pos().Start-p.base : n.Pos().End-p.base] }

// commandElement reads a parameter or an argument. After --, there are only arguments.
func (p *parser) commandElement(dashes bool) Node {
	if p.sees("--%") && endsWord(first(p.rest()[len("--%"):])) {
		return p.verbatim()
	}
	if param := p.parameter(); param != nil {
		if dashes {
			return &String{Span: param.Span, Value: p.written(param), Bare: true}
		}
		if p.text[p.at-1] == ':' {
			p.skipSpace()
			param.Value = p.need(p.argument(), "the value of -"+param.Name)
			param.End = p.pos()
		}
		return param
	}
	if p.peek() == ',' {
		p.missing("an argument")
	}
	return p.argument()
}

// parameter reads -Name, -Name: or --, or gives nil.
func (p *parser) parameter() *Parameter {
	start := p.at
	if p.sees("--") && endsWord(first(p.rest()[len("--"):])) {
		p.accept("--")
		return &Parameter{Span: p.from(p.base + start), Name: "-"}
	}
	if after := p.second(); !isDash(p.peek()) || isDigit(after) || !isNamePart(after) && after != '?' {
		return nil
	}
	p.next()
	name := p.take(func(r rune) bool { return !endsWord(r) && !isQuote(r) && !isOneOf(".[:", r) })
	if isQuote(p.peek()) {
		p.at = start
		return nil
	}
	p.accept(":")
	return &Parameter{Span: p.from(p.base + start), Name: name}
}

// verbatim reads --% and what it protects: the rest of the line, up to a | or && outside quotes.
func (p *parser) verbatim() Node {
	start := p.pos()
	p.at += len("--%")
	quoted := false
	text := p.take(func(r rune) bool {
		quoted = quoted != isDoubleQuote(r)
		return !isNewline(r) && (quoted || r != '|' && !p.sees("&&"))
	})
	return &Verbatim{Span: p.from(start), Text: strings.TrimSpace(text)}
}

// argument reads one argument, or several joined by commas.
func (p *parser) argument() Node {
	item := p.singleArgument()
	if item == nil || !p.ahead(p.skipSpace, ",") {
		return item
	}
	items := []Node{item}
	for more := true; more; more = p.ahead(p.skipSpace, ",") {
		p.skipLines()
		items = append(items, p.need(p.singleArgument(), "an argument"))
	}
	return &Array{Span: p.from(item.Pos().Start), Items: items}
}

func (p *parser) singleArgument() Node {
	start := p.at
	switch r, after := p.peek(), p.second(); {
	case isQuote(r), r == '(', r == '{', r == '$' && after == '(', r == '@' && (isQuote(after) || isOneOf("({", after)):
		return p.postfix(p.primary(), true)
	case endsWord(r), p.seesRedirect():
		return nil
	case r == '<':
		p.fail("PowerShell has no < operator")
	case (r == '$' || r == '@') && startsVariable(after):
		v := p.variable()
		if hasMember := isOneOf(".[", p.peek()) || p.sees("::"); endsWord(p.peek()) || hasMember && !isOneOf("$^?", after) {
			return p.postfix(v, true)
		}
		p.at = start // as in $HOME\Documents
	case r == '@':
		p.fail("unexpected '@'")
	case p.accept("]"), p.parameter() != nil: // each is a token, which is only text here
		return &String{Span: p.from(p.base + start), Value: p.text[start:p.at], Bare: true}
	}
	if n := p.number(endsWord); n != nil {
		return n
	}
	return p.word()
}

func (p *parser) seesRedirect() bool {
	return p.peek() == '>' || isOneOf("123456*", p.peek()) && p.second() == '>'
}

// redirectAhead moves to a redirection if one comes next.
func (p *parser) redirectAhead() bool {
	start := p.at
	if p.skipSpace(); p.seesRedirect() {
		return true
	}
	p.at = start
	return false
}

func (p *parser) redirect() Redirect {
	r := Redirect{Stream: '1'}
	if p.peek() != '>' {
		r.Stream = byte(p.next())
	}
	if r.Stream != '1' && p.accept(">&1") {
		return r
	}
	p.next()
	r.Append = p.accept(">")
	p.skipSpace()
	r.Target = p.need(p.argument(), "a file to redirect to")
	return r
}
