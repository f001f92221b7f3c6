package shell

import (
	"errors"
	"io"
	"reflect"
	"runtime"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/belay-hooks/belay/intel/internal/proc"
)

var errStopped = errors.New("past a limit")

// parse reads code as bash or, failing that, as zsh. The error is bash's.
func parse(p *proc.Proc, code string) (*syntax.File, error) {
	file, err := parseAs(p, code, syntax.LangBash)
	if err == nil || p.Stopped() {
		return file, err
	}
	if file, zshErr := parseAs(p, code, syntax.LangZsh); zshErr == nil {
		return file, nil
	}
	// A shell ends an unclosed here-document at the end of its input, and runs the command.
	if _, rest, open := strings.Cut(err.Error(), "unclosed here-document "); open {
		if file, err := parseAs(p, code+"\n"+strings.Trim(rest, "`\"'")+"\n", syntax.LangBash); err == nil {
			return file, nil
		}
	}
	return nil, err
}

func parseAs(p *proc.Proc, code string, lang syntax.LangVariant) (*syntax.File, error) {
	parser := syntax.NewParser(syntax.Variant(lang))
	return parser.Parse(&meter{p: p, parser: parser, rest: code}, "")
}

// meter hands code to the parser, and fails once that is past a limit. The parser has none of its
// own and a stack overflow cannot be recovered from, but it reads as it goes.
type meter struct {
	p          *proc.Proc
	parser     *syntax.Parser
	last, rest string
	reads      int
}

func (m *meter) Read(buf []byte) (int, error) {
	const maxFrames, every = 20_000, 2
	var pc [1]uintptr
	if m.reads++; m.reads%every == 0 && m.rest != "" && runtime.Callers(maxFrames, pc[:]) > 0 {
		m.p.Stop("it is nested too deeply")
	}
	// A long quoted text or here-document makes one node, however many words it has.
	if m.rest == "" || m.last == "" || m.literalSoFar() < len(m.last) {
		m.p.Parse(m.last)
	}
	n := copy(buf, m.rest)
	m.last, m.rest = m.rest[:n], m.rest[n:]
	switch {
	case m.p.Stopped():
		return 0, errStopped
	case n == 0:
		return 0, io.EOF
	}
	return n, nil
}

// literalSoFar gives the length of the literal text that the parser is in. It has no method for
// that. Should a later version drop the field, all text counts as code, and TestLimits fails.
func (m *meter) literalSoFar() int {
	if literal := reflect.ValueOf(m.parser).Elem().FieldByName("litBs"); literal.Kind() == reflect.Slice {
		return literal.Len()
	}
	return 0
}
