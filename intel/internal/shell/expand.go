package shell

import (
	"os"
	"path"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/value"
)

// expander turns words into fields. Wildcards are marked, and matched only where they are used.
type expander struct {
	sh     *shell
	st     *state
	single bool // no splitting into fields
	tame   bool // no wildcards

	done    []string
	current strings.Builder
	started bool
}

// fields expands the words of a command.
func (sh *shell) fields(words []*syntax.Word, st *state) []string {
	e := expander{sh: sh, st: st}
	for _, word := range words {
		eachBraced(sh.p, word, func(word *syntax.Word) {
			e.word(word)
			e.end()
		})
		if sh.p.Stopped() {
			return nil
		}
	}
	return e.done
}

// word expands a word to one text, as in an assignment.
func (sh *shell) word(word *syntax.Word, st *state) string {
	e := expander{sh: sh, st: st, single: true, tame: true}
	e.word(word)
	return e.text()
}

// pattern is word with wildcards.
func (sh *shell) pattern(word *syntax.Word, st *state) string {
	e := expander{sh: sh, st: st, single: true}
	e.word(word)
	return e.text()
}

func (e *expander) text() string { return e.current.String() }

func (e *expander) add(text string) {
	if e.current.Len()+len(text) > proc.MaxText {
		e.sh.p.Charge(e.current.Len() + len(text))
	}
	if e.started = true; e.sh.p.Charge(len(text)) {
		e.current.WriteString(text)
	}
}

func (e *expander) end() {
	if e.single {
		e.add(" ")
		return
	}
	if e.started && e.sh.p.Step(0) {
		e.done = append(e.done, e.current.String())
	}
	e.current.Reset()
	e.started = false
}

func (e *expander) wild(text string) string {
	if e.tame {
		return text
	}
	return value.Wild(text)
}

func (e *expander) word(word *syntax.Word) {
	if word == nil {
		return
	}
	for i, part := range word.Parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text := part.Value
			if i == 0 {
				text = e.tilde(text, len(word.Parts) == 1)
			}
			e.literal(text)
		case *syntax.SglQuoted:
			text := part.Value
			if part.Dollar {
				text = value.Unquote(text)
			}
			e.add(text)
		case *syntax.DblQuoted:
			if len(part.Parts) == 0 {
				e.add("")
			}
			e.quoted(part.Parts, "$`\\\"")
		case *syntax.ExtGlob:
			e.add(e.wild("*"))
		default:
			for i, text := range e.substitute(part, false) {
				if i > 0 {
					e.end()
				}
				e.split(text)
			}
		}
	}
}

// literal adds unquoted text, in which a backslash protects the next character.
func (e *expander) literal(text string) {
	for text != "" {
		before, after, _ := strings.Cut(text, `\`)
		e.add(e.wild(before) + after[:min(1, len(after))])
		text = after[min(1, len(after)):]
	}
}

// tilde expands a leading ~, also after the = of an argument such as of=~/x, and gives the rest.
func (e *expander) tilde(text string, whole bool) string {
	key, rest, ok := strings.Cut(text, "~")
	if !ok || key != "" && (!strings.HasSuffix(key, "=") || !syntax.ValidName(key[:len(key)-1])) {
		return text
	}
	user, _, slash := strings.Cut(strings.Replace(rest, ":", "/", 1), "/")
	if !slash && !whole && user+key != "" {
		return text
	}
	home := item(e.sh.values(e.st, "HOME"), 0)
	switch user {
	case "":
	case "+":
		home = e.st.dir
	case "-":
		home = item(e.sh.values(e.st, "OLDPWD"), 0)
	case "root":
		home = "/root"
	default:
		// Other people's homes lie beside the user's own.
		home = path.Join(path.Dir(e.sh.p.Home), user)
		if _, err := os.Stat(home); err != nil {
			if !syntax.ValidName(user) {
				return text
			}
			home = "/home/" + user
		}
	}
	e.add(key + home)
	return rest[len(user):]
}

// quoted adds parts that stand in double quotes or a here-document, where a backslash protects only escapable.
func (e *expander) quoted(parts []syntax.WordPart, escapable string) {
	for _, part := range parts {
		lit, ok := part.(*syntax.Lit)
		if !ok {
			for i, text := range e.substitute(part, true) {
				if i > 0 {
					e.end()
				}
				e.add(text)
			}
			continue
		}
		for text := lit.Value; text != ""; {
			before, after, found := strings.Cut(text, `\`)
			if found && (after == "" || strings.IndexByte(escapable, after[0]) < 0) {
				before, text = text[:len(before)+1], after
			} else {
				before, text = before+after[:min(1, len(after))], after[min(1, len(after)):]
			}
			e.add(before)
		}
	}
}

// split adds the result of an unquoted expansion.
func (e *expander) split(text string) {
	if e.single {
		e.add(text)
		return
	}
	separators := item(e.sh.values(e.st, "IFS"), 0)
	for text != "" && !e.sh.p.Stopped() {
		at := strings.IndexAny(text, separators)
		if at < 0 {
			e.add(e.wild(text))
			return
		}
		if at > 0 {
			e.add(e.wild(text[:at]))
		}
		e.end()
		text = text[at+1:]
	}
}

// substitute gives the values of an expansion: one, or an array's.
func (e *expander) substitute(part syntax.WordPart, quoted bool) []string {
	sh := e.sh
	if sh.nesting++; sh.nesting > maxNesting {
		sh.p.Stop("it is nested too deeply")
	}
	defer func() { sh.nesting-- }()
	if !sh.p.Step(0) {
		return nil
	}
	switch part := part.(type) {
	case *syntax.ParamExp:
		return sh.param(part, e.st, quoted)
	case *syntax.CmdSubst:
		out := sh.output(part.Stmts, e.st)
		if len(part.Stmts) == 1 && part.Stmts[0].Cmd == nil && len(part.Stmts[0].Redirs) == 1 { // $(< file)
			out = sh.input(sh.word(part.Stmts[0].Redirs[0].Word, e.st), e.st)
		}
		return []string{sh.p.Map(sh.p.Peek(out), func(text string) string { return strings.TrimRight(text, "\n") })}
	case *syntax.ProcSubst:
		return []string{sh.p.Pipe(sh.output(part.Stmts, e.st))}
	case *syntax.ArithmExp:
		sh.scan(part.X, e.st)
		return []string{value.Number}
	}
	return []string{value.Unknown}
}
