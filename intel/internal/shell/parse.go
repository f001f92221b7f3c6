package shell

import (
	"errors"
	"io"
	"runtime"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

var errTooDeep = errors.New("nested too deeply")

// parse reads code as bash or, failing that, as zsh. The error is bash's.
func parse(code string) (*syntax.File, error) {
	file, err := parseAs(code, syntax.LangBash)
	if err == nil || errors.Is(err, errTooDeep) {
		return file, err
	}
	if file, zshErr := parseAs(code, syntax.LangZsh); zshErr == nil {
		return file, nil
	}
	// A shell ends an unclosed here-document at the end of its input, and runs the command.
	if _, rest, open := strings.Cut(err.Error(), "unclosed here-document "); open {
		if file, err := parseAs(code+"\n"+strings.Trim(rest, "`\"'")+"\n", syntax.LangBash); err == nil {
			return file, nil
		}
	}
	return nil, err
}

func parseAs(code string, lang syntax.LangVariant) (*syntax.File, error) {
	return syntax.NewParser(syntax.Variant(lang)).Parse(&shallowReader{text: strings.NewReader(code)}, "")
}

// shallowReader fails when it is called from too deep a stack. The parser recurses without bound
// and a stack overflow cannot be recovered from, but it reads as it goes.
type shallowReader struct {
	text  io.Reader
	reads int
}

func (r *shallowReader) Read(buf []byte) (int, error) {
	const maxFrames, every = 20_000, 8
	var pc [1]uintptr
	if r.reads++; r.reads%every == 0 && runtime.Callers(maxFrames, pc[:]) > 0 {
		return 0, errTooDeep
	}
	return r.text.Read(buf)
}
