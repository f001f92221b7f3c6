// Package syntax parses PowerShell 7, and so Windows PowerShell too.
//
// How text is cut into tokens depends on where it stands: 2+2 is a sum at the start of a statement
// and one word among a command's arguments. So there is no separate lexer. Only the grammar is
// checked: what PowerShell refuses for its meaning, such as a key given twice, is accepted.
package syntax

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Limits of one source.
const (
	MaxSize  = 4 << 20 // bytes
	MaxDepth = 400     // statements and expressions inside one another
)

// The errors for a source that is past a limit.
var (
	ErrTooLarge = errors.New("too large")
	ErrTooDeep  = errors.New("nested too deeply")
)

// Parse reads a script. Time and memory are linear in its size.
func Parse(source string) (script *Script, err error) {
	if len(source) > MaxSize {
		return nil, ErrTooLarge
	}
	defer func() {
		if r := recover(); r != nil {
			f, ok := r.(failure)
			if !ok {
				panic(r)
			}
			err = f.err
		}
	}()
	p := &parser{source: source, text: source}
	p.accept("\uFEFF")
	script = p.scriptBody()
	p.expectEnd()
	script.Span = Span{0, len(source)}
	return script, nil
}

// failure unwinds the parser at the first error.
type failure struct{ err error }

type parser struct {
	source string
	text   string // the source, or a subexpression cut from a string in it
	base   int    // where text starts in the source
	at     int
	depth  int
	// commaEnds is set in a list of arguments or parameters, where a comma makes no array.
	commaEnds bool
}

// end is what peek gives after the last character.
const end = -1

func (p *parser) fail(format string, args ...any) {
	line := 1 + strings.Count(p.source[:min(p.pos(), len(p.source))], "\n")
	panic(failure{fmt.Errorf("line %d: %s", line, fmt.Sprintf(format, args...))})
}

func (p *parser) missing(what string) {
	if p.peek() == end {
		p.fail("%s is missing at the end", what)
	}
	p.fail("%s is missing before %q", what, p.peek())
}

// enter counts one level of nesting, which leave gives back.
func (p *parser) enter() {
	if p.depth++; p.depth > MaxDepth {
		panic(failure{ErrTooDeep})
	}
}

func (p *parser) leave() { p.depth-- }

func (p *parser) pos() int { return p.base + p.at }

func (p *parser) from(start int) Span { return Span{start, p.pos()} }

func (p *parser) rest() string { return p.text[p.at:] }

func first(text string) rune {
	if text == "" {
		return end
	}
	r, _ := utf8.DecodeRuneInString(text)
	return r
}

func (p *parser) peek() rune { return first(p.rest()) }

// second gives the character after the next one.
func (p *parser) second() rune {
	_, size := utf8.DecodeRuneInString(p.rest())
	return first(p.text[p.at+size:])
}

func (p *parser) next() rune {
	r, size := utf8.DecodeRuneInString(p.rest())
	if p.at += size; size == 0 {
		return end
	}
	return r
}

func (p *parser) sees(text string) bool { return strings.HasPrefix(p.rest(), text) }

func (p *parser) accept(text string) bool {
	seen := p.sees(text)
	if seen {
		p.at += len(text)
	}
	return seen
}

// take consumes the characters that fit.
func (p *parser) take(fits func(rune) bool) string {
	start := p.at
	for p.peek() != end && fits(p.peek()) {
		p.next()
	}
	return p.text[start:p.at]
}

// ahead consumes text if it comes next after what skip passes over. Otherwise it consumes nothing.
func (p *parser) ahead(skip func(), text string) bool {
	start := p.at
	if skip(); p.accept(text) {
		return true
	}
	p.at = start
	return false
}

// expect consumes text, which may stand on a later line.
func (p *parser) expect(text string) {
	if p.skipLines(); !p.accept(text) {
		p.missing(text)
	}
}

func (p *parser) expectEnd() {
	if p.peek() != end {
		p.fail("unexpected %q", p.peek())
	}
}

// skipSpace passes over blanks, comments and continued lines.
func (p *parser) skipSpace() {
	for {
		switch r := p.peek(); {
		case isSpace(r):
			p.next()
		case r == '`' && (isSpace(p.second()) || isNewline(p.second())):
			if p.next(); !p.accept("\r\n") {
				p.next()
			}
		case r == '#':
			p.take(func(r rune) bool { return !isNewline(r) })
		case p.accept("<#"):
			length := strings.Index(p.rest(), "#>")
			if length < 0 {
				p.fail("a comment is not closed")
			}
			p.at += length + len("#>")
		default:
			return
		}
	}
}

func (p *parser) skipLines() {
	for p.skipSpace(); isNewline(p.peek()); p.skipSpace() {
		p.next()
	}
}

func (p *parser) skipSeparators() {
	for p.skipLines(); p.accept(";"); {
		p.skipLines()
	}
}

// keyword gives the next word in lower case if it could be a keyword, without consuming it.
func (p *parser) keyword() string {
	start := p.at
	word := p.take(isASCIILetter)
	whole := endsWord(p.peek())
	if p.at = start; !whole {
		return ""
	}
	return strings.ToLower(word)
}

// keywordAhead consumes word if it comes next, on this line or a later one.
func (p *parser) keywordAhead(word string) bool {
	start := p.at
	if p.skipLines(); p.keyword() == word {
		p.at += len(word)
		return true
	}
	p.at = start
	return false
}

func isNewline(r rune) bool { return r == '\n' || r == '\r' }

func isSpace(r rune) bool { return !isNewline(r) && unicode.IsSpace(r) }

func isASCIILetter(r rune) bool { return r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' }

func isDigit(r rune) bool { return r >= '0' && r <= '9' }

// isNamePart also takes the private-use characters with which a caller may stand in for unknown text.
func isNamePart(r rune) bool {
	return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || r >= 0xF0000
}

// PowerShell takes the dashes and quotes of word processors for the plain ones.
func isDash(r rune) bool { return r == '-' || r >= '–' && r <= '―' }

func isSingleQuote(r rune) bool { return r == '\'' || r >= '‘' && r <= '‛' }

func isDoubleQuote(r rune) bool { return r == '"' || r >= '“' && r <= '„' }

func isQuote(r rune) bool { return isSingleQuote(r) || isDoubleQuote(r) }

func isOneOf(set string, r rune) bool { return r != end && strings.ContainsRune(set, r) }

// endsWord reports whether r ends a bare word. Neither > nor # does.
func endsWord(r rune) bool { return r == end || unicode.IsSpace(r) || isOneOf("&(),;{|}\x00", r) }
