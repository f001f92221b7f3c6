package syntax

import (
	"strconv"
	"strings"
	"unicode"
)

// pieces gathers a string that may have variables and subexpressions in it.
type pieces struct {
	literal strings.Builder
	parts   []Node
}

func (s *pieces) add(part Node) {
	s.flush()
	s.parts = append(s.parts, part)
}

func (s *pieces) flush() {
	if s.literal.Len() > 0 {
		s.parts = append(s.parts, &String{Value: s.literal.String()})
		s.literal.Reset()
	}
}

func (s *pieces) node(span Span, bare bool) Node {
	if s.parts == nil {
		return &String{Span: span, Value: s.literal.String(), Bare: bare}
	}
	s.flush()
	return &Expandable{Span: span, Parts: s.parts}
}

// quoted reads a string in either kind of quotes.
func (p *parser) quoted() Node {
	var s pieces
	start := p.pos()
	p.quotedInto(&s)
	return s.node(p.from(start), false)
}

func (p *parser) quotedInto(s *pieces) {
	closes, expands := isSingleQuote, isDoubleQuote(p.next())
	if expands {
		closes = isDoubleQuote
	}
	for {
		switch r := p.peek(); {
		case r == end:
			p.fail("a string is not closed")
		case closes(r):
			if p.next(); !closes(p.peek()) {
				return
			}
			s.literal.WriteRune(p.next())
		case expands:
			p.expandInto(s, false)
		default:
			s.literal.WriteRune(p.next())
		}
	}
}

// word reads a bare word, which may have quoted parts.
func (p *parser) word() Node {
	var s pieces
	start := p.pos()
	for !endsWord(p.peek()) {
		if isQuote(p.peek()) {
			p.quotedInto(&s)
		} else {
			p.expandInto(&s, false)
		}
	}
	return s.node(p.from(start), true)
}

// hereString reads @'...'@ or @"..."@.
func (p *parser) hereString() Node {
	var s pieces
	start := p.pos()
	p.next()
	closes, expands := isSingleQuote, isDoubleQuote(p.next())
	if expands {
		closes = isDoubleQuote
	}
	if p.take(isSpace); !isNewline(p.peek()) {
		p.fail("text follows the start of a here-string on its line")
	}
	for opening := true; ; opening = false {
		lineEnd := "\r\n"
		if !p.accept(lineEnd) {
			lineEnd = string(p.next())
		}
		if closes(p.peek()) && p.second() == '@' {
			p.next()
			p.next()
			return s.node(p.from(start), false)
		}
		if !opening {
			s.literal.WriteString(lineEnd)
		}
		for !isNewline(p.peek()) {
			switch {
			case p.peek() == end:
				p.fail("a here-string is not closed at the start of a line")
			case expands:
				p.expandInto(&s, true)
			default:
				s.literal.WriteRune(p.next())
			}
		}
	}
}

// expandInto reads one character, escape, variable or subexpression.
func (p *parser) expandInto(s *pieces, here bool) {
	switch r, after := p.peek(), p.second(); {
	case r == '`' && after != end:
		p.next()
		s.literal.WriteRune(p.escaped())
	case r == '$' && after == '(':
		s.add(p.embedded(here))
	case r == '$' && startsVariable(after):
		s.add(p.variable())
	default:
		s.literal.WriteRune(p.next())
	}
}

// escaped reads what follows a backtick.
func (p *parser) escaped() rune {
	r := p.next()
	if at := strings.IndexRune("0abefnrtv", r); at >= 0 {
		return rune("\x00\a\b\x1b\f\n\r\t\v"[at])
	}
	if r != 'u' || !p.accept("{") { // Windows PowerShell has no `u
		return r
	}
	code, err := strconv.ParseUint(p.take(isNamePart), 16, 32)
	if err != nil || code > unicode.MaxRune || !p.accept("}") {
		p.fail("a `u{...} escape is not valid")
	}
	if code >= 0xF0000 { // it must not pose as the caller's stand-in
		return unicode.ReplacementChar
	}
	return rune(code)
}

// embedded reads $( ) in a string as PowerShell does: it first finds the end by counting
// parentheses, even those in quotes, and then parses what lies between.
func (p *parser) embedded(here bool) Node {
	const cost = 20 // each level reads its text again, so few are allowed
	start := p.pos()
	p.at += len("$(")
	var code strings.Builder
	for open := 1; ; {
		r := p.next()
		switch {
		case r == end:
			p.fail("a $( in a string is not closed")
		case r == '(':
			open++
		case r == ')':
			open--
		case !here && (r == '`' || isDoubleQuote(r)) && isDoubleQuote(p.peek()):
			r = p.next()
		}
		if open == 0 {
			break
		}
		code.WriteRune(r)
	}
	inner := &parser{source: p.source, text: code.String(), base: start + len("$("), depth: p.depth + cost}
	inner.enter()
	body := inner.statements()
	inner.expectEnd()
	return &Subexpression{Span: p.from(start), Body: body}
}

func startsVariable(r rune) bool { return isNamePart(r) || isOneOf("{$?^:", r) }

// variable reads $name, ${any name} or @name.
func (p *parser) variable() *Variable {
	start := p.pos()
	v := &Variable{Splat: p.next() == '@'}
	switch {
	case p.accept("{"):
		v.Name = p.bracedName()
	case isOneOf("$^?", p.peek()):
		v.Name = string(p.next())
	default:
		from := p.at
		for r := p.peek(); isNamePart(r) || r == '?' || r == ':' && p.second() != ':'; r = p.peek() {
			p.next()
		}
		v.Name = p.text[from:p.at]
	}
	if v.Name == "" || strings.Index(v.Name, ":") == len(v.Name)-1 {
		p.fail("$%s is not a variable's name", v.Name)
	}
	v.Span = p.from(start)
	return v
}

func (p *parser) bracedName() string {
	var name strings.Builder
	for {
		switch r := p.next(); {
		case r == '}':
			return name.String()
		case r == end || r == '{':
			p.fail("a ${ is not closed")
		case r == '`' && p.peek() != end:
			name.WriteRune(p.escaped())
		default:
			name.WriteRune(r)
		}
	}
}

// numeralLength gives the length of the numeral that text starts with, or 0.
func numeralLength(text string) int {
	at := 0
	run := func(set string) bool {
		from := at
		for at < len(text) && strings.IndexByte(set, text[at]) >= 0 {
			at++
		}
		return at > from
	}
	suffix := func(list string) bool {
		for option := range strings.FieldsSeq(list) {
			if len(text)-at >= len(option) && strings.EqualFold(text[at:at+len(option)], option) {
				at += len(option)
				return true
			}
		}
		return false
	}
	const digits = "0123456789"
	var valid bool
	switch {
	case suffix("0x"):
		valid = run(digits + "abcdefABCDEF")
	case suffix("0b"):
		valid = run("01")
	default:
		valid = run(digits)
		if !strings.HasPrefix(text[at:], "..") && suffix(".") {
			valid = run(digits) || valid
		}
		if suffix("e+ e- e") {
			valid = valid && run(digits)
		}
	}
	if !valid {
		return 0
	}
	suffix("ul us uy u l d y s n")
	suffix("kb mb gb tb pb")
	return at
}

// number reads a numeral after which ends holds, or gives nil.
func (p *parser) number(ends func(rune) bool) Node {
	if r := p.peek(); !isDigit(r) && r != '.' {
		return nil
	}
	length := numeralLength(p.rest())
	if length == 0 || !ends(first(p.rest()[length:])) {
		return nil
	}
	start, text := p.pos(), p.rest()[:length]
	p.at += length
	return &Number{Span: p.from(start), Text: text}
}
