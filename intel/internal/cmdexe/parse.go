package cmdexe

import (
	"errors"
	"strings"

	"github.com/belay-hooks/belay/internal/base/words"
)

// maxDepth bounds blocks, ifs and loops inside one another.
const maxDepth = 100

var errTooDeep = errors.New("nested too deeply")

// step is a command with the operator before it: "&", "&&", "||" or "|". The first has "&".
type step struct {
	op        string
	text      string // of a plain command, with its quotes and without its carets
	block     []step
	condition *condition
	loop      *loop
	redirects []redirect
}

type redirect struct {
	op, target string // op is "<", ">" or ">>"
	stream     byte
}

type condition struct {
	negated, anyCase bool
	left, op, right  string // op is "exist", "defined", "errorlevel", "==", "neq" and so on
	then, otherwise  []step
}

type loop struct {
	options  []string
	variable byte
	set      string
	body     []step
}

// parser reads one command at a time, since cmd puts variables into each line before it parses it.
type parser struct {
	text   string
	at     int    // where the next line starts
	rest   string // of the present line, expanded
	expand func(string) string
	depth  int
	blocks int // open parentheses
	err    error
}

func (p *parser) nextLine() bool {
	if p.at >= len(p.text) || p.err != nil {
		return false
	}
	line, _, _ := strings.Cut(p.text[p.at:], "\n")
	p.at += len(line) + 1
	p.rest = p.expand(strings.TrimSuffix(line, "\r"))
	return true
}

func (p *parser) fail(what string) {
	if p.rest = ""; p.err == nil {
		p.err = errors.New(what)
	}
}

// delimiters separate words as a space does.
const delimiters = " \t,;="

func (p *parser) accept(text string) bool {
	p.rest = strings.TrimLeft(p.rest, delimiters)
	rest, ok := strings.CutPrefix(p.rest, text)
	p.rest = rest
	return ok
}

// keyword consumes word if it comes next, in any letter case.
func (p *parser) keyword(word string) bool {
	p.accept("")
	if len(p.rest) < len(word) || !strings.EqualFold(p.rest[:len(word)], word) {
		return false
	}
	rest := p.rest[len(word):]
	if rest != "" && !strings.ContainsAny(rest[:1], delimiters+"(/") {
		return false
	}
	p.rest = rest
	return true
}

// until consumes text up to one of ends that is neither quoted nor after a caret.
func (p *parser) until(ends string) string {
	var b strings.Builder
	for quoted := false; p.rest != ""; p.rest = p.rest[1:] {
		c := p.rest[0]
		switch {
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '^':
			if p.rest = p.rest[1:]; p.rest == "" && (!p.nextLine() || p.rest == "") {
				return b.String()
			}
			c = p.rest[0]
		case strings.IndexByte(ends, c) >= 0, c == ')' && p.blocks > 0:
			return b.String()
		}
		b.WriteByte(c)
	}
	return b.String()
}

func (p *parser) word() string {
	p.accept("")
	return p.until(delimiters + "&|<>")
}

// steps reads to the end of the line or of the block.
func (p *parser) steps() (list []step) {
	if p.depth++; p.depth > maxDepth {
		p.rest, p.err = "", errTooDeep
	}
	defer func() { p.depth-- }()
	for op := "&"; op != "" && p.err == nil; op = p.operator() {
		s := p.command()
		s.op = op
		list = append(list, s)
	}
	return list
}

func (p *parser) operator() string {
	for _, op := range []string{"&&", "||", "&", "|"} {
		if p.accept(op) {
			return op
		}
	}
	return ""
}

func (p *parser) command() (s step) {
	p.rest = strings.TrimLeft(p.rest, delimiters+"@")
	switch {
	case p.accept(":"), p.keyword("rem"), p.blocks == 0 && p.accept(")"):
		p.rest = ""
	case p.keyword("if"):
		s.condition = p.condition()
	case p.keyword("for"):
		s.loop = p.loop()
	case p.accept("("):
		s.block = p.block()
		for p.accept(""); p.redirect(&s); {
			p.accept("")
		}
	default:
		p.plain(&s)
	}
	return s
}

func (p *parser) block() []step {
	list := []step{}
	for p.blocks++; p.err == nil; {
		if list = append(list, p.steps()...); p.accept(")") {
			break
		}
		if p.rest != "" || !p.nextLine() {
			p.fail("a ( is not closed")
		}
	}
	p.blocks--
	return list
}

func (p *parser) plain(s *step) {
	var text strings.Builder
	for {
		part := p.until("&|<>")
		stream := ""
		if end := len(part) - 1; p.rest != "" && p.rest[0] == '>' && end >= 0 && isDigit(part[end]) && (end == 0 || part[end-1] == ' ') {
			part, stream = part[:end], part[end:]
		}
		text.WriteString(part)
		if !p.redirect(s) {
			s.text = strings.TrimLeft(text.String(), delimiters)
			return
		}
		if last := len(s.redirects) - 1; stream != "" {
			s.redirects[last].stream = stream[0]
		}
	}
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

// redirect reads a redirection if one comes next. One into another stream has no target.
func (p *parser) redirect(s *step) bool {
	r := redirect{stream: '1'}
	if len(p.rest) > 1 && isDigit(p.rest[0]) && p.rest[1] == '>' {
		r.stream, p.rest = p.rest[0], p.rest[1:]
	}
	for _, op := range []string{">>", ">", "<"} {
		if rest, ok := strings.CutPrefix(p.rest, op); ok {
			r.op, p.rest = op, rest
			if merges := p.accept("&"); merges {
				p.word()
			} else if r.target = p.word(); r.target == "" {
				p.fail("a file is missing after " + op)
			}
			s.redirects = append(s.redirects, r)
			return true
		}
	}
	return false
}

func (p *parser) condition() *condition {
	c := &condition{anyCase: p.keyword("/i")}
	c.negated = p.keyword("not")
	c.anyCase = c.anyCase || p.keyword("/i")
	c.left = p.word()
	if op := strings.ToLower(c.left); words.Has("exist defined errorlevel cmdextversion", op) {
		c.op, c.left = op, p.word()
	} else if strings.HasPrefix(strings.TrimLeft(p.rest, " \t"), "==") {
		c.op, c.right = "equ", p.word()
	} else if c.op, c.right = strings.ToLower(p.word()), p.word(); !words.Has("equ neq lss leq gtr geq", c.op) {
		p.fail("an if has no comparison")
	}
	if c.then = p.steps(); p.keyword("else") {
		c.otherwise = p.steps()
	}
	return c
}

func (p *parser) loop() *loop {
	l := &loop{}
	for {
		word := p.word()
		if len(word) == len("%x") && word[0] == '%' || len(word) == len("%%x") && word[:2] == "%%" {
			l.variable = word[len(word)-1]
			break
		}
		if l.options = append(l.options, word); word == "" {
			p.fail("a for has no variable")
			return l
		}
	}
	if !p.keyword("in") || !p.accept("(") {
		p.fail("a for has no list")
	}
	var set []string
	for p.blocks++; p.err == nil; {
		if set = append(set, p.until("")); p.accept(")") {
			break
		}
		if !p.nextLine() {
			p.fail("a ( is not closed")
		}
	}
	p.blocks--
	if l.set = strings.TrimSpace(strings.Join(set, " ")); !p.keyword("do") {
		p.fail("a for has no do")
	}
	l.body = p.steps()
	return l
}
