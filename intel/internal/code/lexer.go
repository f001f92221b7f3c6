package code

import (
	"strings"

	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/words"
)

type tokenKind int

const (
	tEnd tokenKind = iota
	tName
	tString
	tCommand // a string that is run by a shell, as in backticks
	tOther   // a number or a regular expression
	tPunct
	tNewline
)

type token struct {
	kind   tokenKind
	text   string
	column int
	// inserts is set on a string whose text may hold expressions.
	inserts bool
}

type lexer struct {
	lang     Language
	src      string
	at, line int // line is the offset at which the current line starts
	brackets int // that are open
	tokens   []token
	heredocs []heredoc
}

type heredoc struct {
	token int
	end   string
}

// lex never fails: what it cannot make sense of becomes punctuation.
func lex(lang Language, src string) []token {
	l := &lexer{lang: lang, src: src}
	for l.at < len(src) {
		l.next()
	}
	return l.tokens
}

func (l *lexer) rest() string { return l.src[min(l.at, len(l.src)):] }

func (l *lexer) emit(kind tokenKind, text string, start int, inserts bool) {
	l.tokens = append(l.tokens, token{kind, text, start - l.line, inserts})
}

func (l *lexer) skipPast(end string) string {
	before, _, _ := strings.Cut(l.rest(), end)
	l.at += len(before) + len(end)
	return before
}

func (l *lexer) next() {
	rest, start := l.rest(), l.at
	slashes := l.lang == JavaScript || l.lang == Mongo || l.lang == PHP
	switch c := rest[0]; {
	case c == '\n' && l.lang == Python && l.brackets > 0:
		l.at++
	case c == '\n':
		l.emit(tNewline, "\n", start, false)
		l.at++
		l.readHeredocs()
		l.line = l.at
	case c == ' ' || c == '\t' || c == '\r':
		l.at++
	case strings.HasPrefix(rest, "\\\n"):
		l.at += 2
	case c == '#' && (!slashes || l.lang == PHP || start == 0),
		slashes && strings.HasPrefix(rest, "//"),
		l.lang == Lua && strings.HasPrefix(rest, "--"):
		l.skipPast("\n")
		l.at--
	case slashes && strings.HasPrefix(rest, "/*"):
		l.skipPast("*/")
	case l.lang == Lua && strings.HasPrefix(rest, "[["):
		l.at += 2
		l.emit(tString, l.skipPast("]]"), start, false)
	case c == '"' || c == '\'' || c == '`':
		l.quoted(start, "")
	case c == '/' && l.lang != Python && l.lang != PHP && l.expectsOperand():
		l.delimited()
		l.emit(tOther, "", start, false)
	case c == '%' && l.lang == Ruby && l.expectsOperand() && len(rest) > 2 && strings.IndexByte("qQwxr({[", rest[1]) >= 0:
		l.at++
		l.quoteLike(start, l.word())
	case strings.HasPrefix(rest, "<<") && (l.lang == Ruby || l.lang == Perl) && l.openHeredoc(start):
	case isNameByte(c):
		l.name(start)
	default:
		l.punctuation(start)
	}
}

func isNameByte(c byte) bool {
	return c == '_' || c == '$' || c >= 0x80 || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z'
}

func (l *lexer) word() string {
	start := l.at
	for l.at < len(l.src) && isNameByte(l.src[l.at]) {
		l.at++
	}
	return l.src[start:l.at]
}

func (l *lexer) name(start int) {
	name := l.word()
	next := l.rest()[:min(1, len(l.rest()))]
	switch {
	case name[0] >= '0' && name[0] <= '9':
		l.emit(tOther, name, start, false)
	case l.lang == Python && (next == `"` || next == "'") && words.Has("r b f u rb br rf fr", strings.ToLower(name)):
		l.quoted(start, strings.ToLower(name))
	case l.lang == Perl && words.Has("q qq qx qw qr m s tr y", name) && strings.ContainsAny(next, "/({[|!#<"):
		l.quoteLike(start, name)
	default:
		l.emit(tName, name, start, false)
	}
}

func (l *lexer) punctuation(start int) {
	size := 1
	for op := range strings.FieldsSeq("=== !== == != <= >= => -> :: ?. ?? || && += := >> =~ ... ..") {
		if strings.HasPrefix(l.rest(), op) {
			size = len(op)
			break
		}
	}
	if c := l.src[start]; strings.IndexByte("([{", c) >= 0 {
		l.brackets++
	} else if strings.IndexByte(")]}", c) >= 0 {
		l.brackets = max(l.brackets-1, 0)
	}
	l.at += size
	l.emit(tPunct, l.src[start:l.at], start, false)
}

// expectsOperand tells a regular expression from a division.
func (l *lexer) expectsOperand() bool {
	if len(l.tokens) == 0 {
		return true
	}
	last := l.tokens[len(l.tokens)-1]
	return last.kind == tNewline || last.kind == tPunct && !words.Has(") ] <", last.text) ||
		last.kind == tName && words.Has("return if unless when while and or not split grep system puts", last.text)
}

// delimited reads from an opening delimiter to its partner, and gives what is between.
func (l *lexer) delimited() string {
	if l.at >= len(l.src) {
		return ""
	}
	open := l.src[l.at]
	closer := open
	if i := strings.IndexByte("({[<", open); i >= 0 {
		closer = ")}]>"[i]
	}
	// Only a backtick or a bracket may stay open at a line's end, so that one stray quote hides little.
	multiline := open != closer || open == '`' || open != '/' && l.lang != Python && l.lang != JavaScript
	start, depth := l.at+1, 1
	for l.at = start; l.at < len(l.src); l.at++ {
		switch c := l.src[l.at]; {
		case c == '\\':
			l.at++
		case c == '\n' && !multiline:
			return l.src[start:l.at]
		case c == closer:
			if depth--; depth == 0 {
				l.at++
				return l.src[start : l.at-1]
			}
		case c == open:
			depth++
		}
	}
	return l.src[start:]
}

func (l *lexer) quoted(start int, prefix string) {
	quote := l.src[l.at]
	var text string
	if triple := strings.Repeat(string(quote), 3); l.lang == Python && strings.HasPrefix(l.rest(), triple) {
		l.at += len(triple)
		for text = l.skipPast(triple); strings.HasSuffix(text, `\`) && !strings.HasSuffix(text, `\\`) && l.at < len(l.src); {
			l.at -= len(triple) - 1
			text = l.skipPast(triple)
		}
	} else {
		text = l.delimited()
	}
	if !strings.Contains(prefix, "r") {
		text = value.Unescape(text)
	}
	kind, inserts := tString, quote != '\'' && l.lang != Awk && l.lang != Lua
	switch l.lang {
	case Python:
		inserts = strings.Contains(prefix, "f")
	case JavaScript, Mongo:
		inserts = quote == '`'
	default:
		if quote == '`' {
			kind = tCommand
		}
	}
	l.emit(kind, text, start, inserts)
}

// quoteLike reads Ruby's %x(...) and Perl's qx(...), s/.../.../ and their kin.
func (l *lexer) quoteLike(start int, kind string) {
	text := l.delimited()
	switch kind {
	case "x", "qx":
		l.emit(tCommand, text, start, true)
	case "w", "qw":
		brackets := map[string]string{"w": "[]", "qw": "()"}[kind]
		l.emit(tPunct, brackets[:1], start, false)
		for word := range strings.FieldsSeq(text) {
			l.emit(tString, word, start, false)
			l.emit(tPunct, ",", start, false)
		}
		l.emit(tPunct, brackets[1:], start, false)
	case "s", "tr", "y":
		if l.at <= len(l.src) && strings.IndexByte(")}]>", l.src[l.at-1]) < 0 {
			l.at--
		}
		l.delimited()
		fallthrough
	case "r", "qr", "m":
		l.emit(tOther, "", start, false)
	default:
		l.emit(tString, text, start, kind != "q")
	}
}

func (l *lexer) openHeredoc(start int) bool {
	rest := strings.TrimLeft(l.rest()[2:], `~-"'`)
	if rest == "" || rest[0] < 'A' || rest[0] > 'Z' {
		return false
	}
	l.at = len(l.src) - len(rest)
	l.heredocs = append(l.heredocs, heredoc{len(l.tokens), l.word()})
	l.at = len(l.src) - len(strings.TrimLeft(l.rest(), `"'`))
	l.emit(tString, "", start, true)
	return true
}

func (l *lexer) readHeredocs() {
	for _, h := range l.heredocs {
		start := min(l.at, len(l.src))
		for l.at < len(l.src) {
			end := l.at
			if strings.TrimSpace(l.skipPast("\n")) == h.end {
				l.tokens[h.token].text = l.src[start:end]
				break
			}
		}
	}
	l.heredocs = nil
}
