package syntax

import (
	"strings"

	"github.com/belay-hooks/belay/internal/base/words"
)

// statements reads up to a closing bracket or the end.
func (p *parser) statements() (list []Node) {
	defer p.withCommas(false)()
	for p.skipSeparators(); p.peek() != end && !isOneOf(")}", p.peek()); p.skipSeparators() {
		s := p.need(p.statement(), "a statement")
		list = append(list, s)
		if p.skipSpace(); needsSeparator(s) && p.peek() != end && !isOneOf(";)}\r\n", p.peek()) {
			p.fail("unexpected %q", p.peek())
		}
	}
	return list
}

// needsSeparator reports whether another statement cannot follow s on its line without a semicolon.
func needsSeparator(s Node) bool {
	switch s := s.(type) {
	case *If, *Switch, *Loop, *ForEach, *Try, *Function, *Class, *Jump:
		return false
	case *Pipeline:
		return !s.Background
	case *Chain:
		return needsSeparator(s.Right)
	case *Assign:
		return needsSeparator(s.Value)
	}
	return true
}

// block reads statements in braces.
func (p *parser) block() []Node {
	p.expect("{")
	body := p.statements()
	p.expect("}")
	return body
}

// statement gives nil if none starts here.
func (p *parser) statement() Node {
	p.enter()
	defer p.leave()
	start, label := p.pos(), p.label()
	p.skipClassAttributes()
	keyword := p.keyword()
	p.at += len(keyword)
	switch keyword {
	case "if":
		return p.ifStatement(start)
	case "switch":
		return p.switchStatement(start, label)
	case "foreach":
		return p.forEach(start, label)
	case "for", "while", "do":
		return p.loop(start, label, keyword)
	case "try", "trap", "data":
		return p.try(start, keyword)
	case "function", "filter":
		return p.function(start, keyword)
	case "class", "enum":
		return p.class(start, keyword)
	case "using":
		return p.using(start)
	case "return", "exit", "throw", "break", "continue":
		return p.jump(start, keyword)
	case "from", "define", "var":
		p.fail("%s is a reserved word", keyword)
	}
	p.at -= len(keyword)
	return p.pipelineChain()
}

// label reads the :name before a loop.
func (p *parser) label() string {
	start := p.at
	if p.accept(":") {
		name := p.take(isNamePart)
		if p.skipLines(); name != "" && words.Has("for foreach while do switch", p.keyword()) {
			return strings.ToLower(name)
		}
	}
	p.at = start
	return ""
}

func (p *parser) ifStatement(start int) Node {
	s := &If{}
	for more := true; more; more = p.keywordAhead("elseif") {
		test := p.condition()
		s.Clauses = append(s.Clauses, Clause{Test: test, Body: p.block()})
	}
	if p.keywordAhead("else") {
		s.Clauses = append(s.Clauses, Clause{Body: p.block()})
	}
	s.Span = p.from(start)
	return s
}

func (p *parser) switchStatement(start int, label string) Node {
	s := &Switch{Label: label, Mode: "exact"}
	for p.skipLines(); isDash(p.peek()); p.skipLines() {
		switch option := strings.TrimPrefix(p.operator(), "-"); {
		case option == "":
			p.missing("an option")
		case abbreviates(option, "regex"):
			s.Mode = "regex"
		case abbreviates(option, "wildcard"):
			s.Mode = "wildcard"
		case abbreviates(option, "file"):
			p.skipLines()
			s.File, s.Value = true, p.need(p.singleArgument(), "a file")
		}
	}
	if !s.File {
		s.Value = p.condition()
	}
	p.expect("{")
	for p.skipSeparators(); !p.accept("}"); p.skipSeparators() {
		test := p.need(p.singleArgument(), "a case or }")
		if word, ok := test.(*String); ok && word.Bare && strings.EqualFold(word.Value, "default") {
			test = nil
		}
		s.Clauses = append(s.Clauses, Clause{Test: test, Body: p.block()})
	}
	s.Span = p.from(start)
	return s
}

func abbreviates(short, full string) bool { return strings.HasPrefix(full, short) }

func (p *parser) forEach(start int, label string) Node {
	s := &ForEach{Label: label}
	p.expect("(")
	if p.skipLines(); p.peek() != '$' {
		p.missing("the loop's variable")
	}
	s.Variable = p.variable()
	if p.skipLines(); !strings.EqualFold(p.take(isNamePart), "in") {
		p.missing("in")
	}
	p.skipLines()
	s.In = p.need(p.pipelineChain(), "what the loop goes through")
	p.expect(")")
	s.Body = p.block()
	s.Span = p.from(start)
	return s
}

func (p *parser) loop(start int, label, keyword string) Node {
	s := &Loop{Label: label}
	switch keyword {
	case "while":
		s.Test = p.condition()
		s.Body = p.block()
	case "do":
		s.Body, s.TestsLast = p.block(), true
		if s.Until = p.keywordAhead("until"); !s.Until && !p.keywordAhead("while") {
			p.missing("while or until")
		}
		s.Test = p.condition()
	default:
		p.expect("(")
		for _, part := range []*Node{&s.Init, &s.Test, &s.Step} {
			p.skipLines()
			if *part = p.pipelineChain(); part != &s.Step {
				p.ahead(p.skipSpace, ";")
			}
		}
		p.expect(")")
		s.Body = p.block()
	}
	s.Span = p.from(start)
	return s
}

func (p *parser) try(start int, keyword string) Node {
	s := &Try{}
	switch keyword {
	case "trap":
		s.Catches = [][]Node{p.catch()}
	case "data":
		for p.skipLines(); p.peek() != '{'; p.skipLines() {
			p.need(p.commandElement(false), "{")
		}
		s.Body = p.block()
	default:
		s.Body = p.block()
		for p.keywordAhead("catch") {
			s.Catches = append(s.Catches, p.catch())
		}
		if p.keywordAhead("finally") {
			s.Finally = p.block()
		} else if s.Catches == nil {
			p.missing("catch or finally")
		}
	}
	s.Span = p.from(start)
	return s
}

// catch reads the types that are caught, and the block.
func (p *parser) catch() []Node {
	for p.skipLines(); p.peek() == '['; p.skipLines() {
		if p.typeName(); !p.ahead(p.skipLines, ",") {
			break
		}
	}
	return p.block()
}

func (p *parser) jump(start int, keyword string) Node {
	s, before := &Jump{Keyword: keyword}, p.at
	if p.skipSpace(); keyword != "break" && keyword != "continue" {
		p.pipeAhead() // PowerShell lets a pipe on the next line bring the value
		s.Value = p.pipelineChain()
	} else if s.Value = p.simpleName(); s.Value == nil {
		s.Value = p.unary()
	}
	if s.Value == nil {
		p.at = before
	}
	s.Span = p.from(start)
	return s
}

func (p *parser) using(start int) Node {
	p.skipSpace()
	kind := p.keyword()
	if !words.Has("namespace module assembly", kind) {
		p.missing("namespace, module or assembly")
	}
	p.at += len(kind)
	p.skipSpace()
	name := p.need(p.singleArgument(), "a name")
	return &Using{Span: p.from(start), Kind: kind, Name: name}
}
