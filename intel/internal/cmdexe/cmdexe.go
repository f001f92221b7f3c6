// Package cmdexe walks the commands and batch files of Windows' cmd as a cautious interpreter
// would, and knows how Windows joins and splits a command line. It runs nothing.
package cmdexe

import (
	"errors"
	"path"
	"strings"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/paths"
	"github.com/belay-hooks/belay/internal/base/words"
)

// Limits of one cmd process.
const (
	maxSize     = 1 << 20 // bytes of code
	maxCommands = 10_000  // loops unrolled
	maxCalls    = 16      // labels and batch files that call one another
)

// shell is one cmd process.
type shell struct {
	p        *proc.Proc
	batch    *batch // nil on a command line
	loops    []loopVariable
	delayed  bool // !name! is expanded
	commands int
	calls    int
	out      *strings.Builder
}

// state is all that one path through the code has changed.
type state struct {
	dead   bool // the path has left by a jump, or is never taken
	dir    string
	vars   *proc.Vars
	pushed *folder
	tested string // a path that a test on this path found to exist
}

type folder struct {
	dir   string
	below *folder
}

// result holds the state after a command if it succeeds, and if it fails.
type result struct{ ok, fail state }

func mayFail(st state) result { return result{st, st} }

func succeeds(st state) result { return result{st, st.ended()} }

func (st state) ended() state {
	st.dead = true
	return st
}

func (sh *shell) join(a, b state) state {
	switch {
	case b.dead || a == b:
		return a
	case a.dead:
		return b
	}
	return state{dir: sh.p.Either(a.dir, b.dir), vars: sh.p.JoinVars(a.vars, b.vars), pushed: a.pushed}
}

func (sh *shell) either(r result) state { return sh.join(r.ok, r.fail) }

// Program follows cmd. Its caller has put quotes around each argument with a space in it, and
// escaped none inside: so PowerShell does for cmd, and cmd knows no escape for a quote anyway.
func Program(p *proc.Proc) {
	quoted := make([]string, len(p.Args))
	for i, arg := range p.Args {
		quoted[i] = Quote(value.Literal(arg))
	}
	withCommandLine(p, strings.Join(quoted, " "))
}

// withCommandLine follows cmd, given what comes after its name.
func withCommandLine(p *proc.Proc, tail string) {
	session(p, func(sh *shell, st state) {
		alwaysStrips := false
		for tail = strings.TrimSpace(tail); strings.HasPrefix(tail, "/"); tail = strings.TrimSpace(tail) {
			tail = strings.TrimLeft(tail, "/") // Git Bash makes / of //
			end := strings.IndexAny(tail+" ", ` /"`)
			option := strings.ToLower(tail[:end])
			if strings.IndexAny(option, "ckr") == 0 {
				sh.run(unwrap(p, strings.TrimSpace(tail[1:]), alwaysStrips), st)
				return
			}
			if option == "?" {
				return
			}
			tail, alwaysStrips, sh.delayed = tail[end:], alwaysStrips || option == "s", sh.delayed || option == "v:on" || option == "v"
		}
		if p.Piped {
			sh.run(p.Load(p.Stdin), st)
		} else {
			p.Does(effect.Unknown, effect.Interactive, "it starts a shell that waits for typed commands")
		}
	})
}

// unwrap takes the first and the last quote off what follows /c, unless they are around a program's name.
func unwrap(p *proc.Proc, line string, always bool) string {
	rest, quoted := strings.CutPrefix(line, `"`)
	last := strings.LastIndexByte(rest, '"')
	if !quoted || last < 0 {
		return rest
	}
	inside := rest[:last]
	isProgram := words.Has(programEndings, strings.ToLower(path.Ext(inside))) && (p.IsAbs(inside) || p.Exists(inside))
	if isProgram && !always && !strings.ContainsAny(inside, `"&<>@^|`) {
		return line
	}
	return inside + rest[last+1:]
}

// SystemShell follows code that a program hands to the system's shell, as npm does a script, and gives what it prints.
// On Windows that is cmd, though some programs bring a POSIX shell of their own: so both readings count.
func SystemShell(p *proc.Proc, code string, params ...string) string {
	if !p.Windows && (p.System != paths.Windows || p.Machine != nil) {
		return p.Shell(code, params...)
	}
	cmd, posix := p.Child(), p.Child()
	line := strings.Replace(code, `"$@"`, strings.Join(params[min(1, len(params)):], " "), 1)
	if isValid(line) {
		session(cmd, func(sh *shell, st state) { sh.run(line, st) })
	}
	// The hole marks the code as not wholly known, so that it cannot count as a syntax error.
	posix.Lenient = true
	return cmd.Out + posix.Shell(code+"\n#"+value.Unknown, params...)
}

func isValid(line string) bool {
	p := &parser{text: line, expand: func(line string) string { return line }}
	for p.rest == "" && p.nextLine() {
		p.steps()
	}
	return p.err == nil && p.rest == ""
}

// Builtin follows one of cmd's own commands that is typed into a shell which was not known to be cmd, such as one behind ssh.
func Builtin(p *proc.Proc) {
	p.Args = append([]string{"/c", p.Name}, p.Args...)
	Program(p)
}

// RunFile follows a batch file that another shell starts, with p's arguments.
func RunFile(p *proc.Proc) {
	arguments := make([]string, len(p.Args))
	for i, arg := range p.Args {
		arguments[i] = Quote(value.Literal(arg))
	}
	session(p, func(sh *shell, st state) { sh.callFile(p.Path, arguments, st) })
}

func session(p *proc.Proc, body func(*shell, state)) {
	p.Windows = true
	child, ok := p.Deeper()
	if !ok {
		return
	}
	sh := &shell{p: child, out: &strings.Builder{}}
	body(sh, state{dir: p.Dir, vars: p.Vars.Inherited()})
	p.Print(sh.out.String())
}

// run follows code that is not a batch file.
func (sh *shell) run(code string, st state) {
	if !sh.admits(code) {
		return
	}
	for p := (&parser{text: code}); !st.dead; {
		var more bool
		if st, more = sh.next(p, st); !more {
			return
		}
	}
}

// admits reports whether code is within the limits.
func (sh *shell) admits(code string) bool {
	if len(code) > maxSize {
		sh.p.Stop("its batch code is too large")
	}
	if taint := sh.p.Taint(code); taint.Download != "" || taint.Decoded {
		sh.p.Opaque(code)
	}
	return sh.p.Parse(code)
}

// next follows the next command, and reports whether there was one.
func (sh *shell) next(p *parser, st state) (state, bool) {
	start := p.at
	p.expand = func(line string) string { return sh.expand(line, st) }
	if !p.nextLine() {
		return st, false
	}
	list := p.steps()
	if p.rest != "" {
		p.fail("text follows a closing )")
	}
	if sh.batch != nil && sh.batch.file != "" {
		sh.p.Source, sh.p.Line = strings.TrimSpace(p.text[start:min(p.at, len(p.text))]), sh.batch.lineAt(start)
	}
	switch {
	case errors.Is(p.err, errTooDeep):
		sh.p.Stop("it is nested too deeply")
	case p.err != nil:
		sh.p.Does(effect.Unknown, effect.Unparsed, "it is not valid for cmd: "+p.err.Error())
	default:
		st = sh.either(sh.steps(list, st))
	}
	return st, p.err == nil && !sh.p.Stopped()
}

// steps follows commands. | binds most tightly, then &&, then ||, then &.
func (sh *shell) steps(list []step, st state) result {
	r, skipped := succeeds(st), st.ended() // skipped has succeeded before a ||
	for len(list) > 0 {
		end := 1
		for end < len(list) && list[end].op == "|" {
			end++
		}
		switch list[0].op {
		case "&&":
			failed := r.fail
			r = sh.pipeline(list[:end], r.ok)
			r.fail = sh.join(r.fail, failed)
		case "||":
			skipped, r = sh.join(skipped, r.ok), sh.pipeline(list[:end], r.fail)
		default:
			r, skipped = sh.pipeline(list[:end], sh.join(sh.either(r), skipped)), st.ended()
		}
		list = list[end:]
	}
	return result{sh.join(r.ok, skipped), r.fail}
}

func (sh *shell) pipeline(stages []step, st state) result {
	if len(stages) == 1 {
		return sh.redirected(stages[0], st)
	}
	stdin, piped := sh.p.Stdin, sh.p.Piped
	for _, stage := range stages {
		sh.p.Stdin = sh.capture(func() { sh.redirected(stage, st) })
		sh.p.Piped = true
	}
	sh.print(sh.p.Stdin)
	sh.p.Stdin, sh.p.Piped = stdin, piped
	return mayFail(st)
}

func (sh *shell) print(text string) {
	if sh.p.Charge(len(text)) {
		sh.out.WriteString(text)
	}
}

func (sh *shell) capture(body func()) string {
	outer, own := sh.out, &strings.Builder{}
	sh.out = own
	body()
	sh.out = outer
	return own.String()
}

func (sh *shell) redirected(s step, st state) (r result) {
	if sh.commands++; sh.commands > maxCommands {
		sh.p.Stop("it takes too many steps to follow")
	}
	if st.dead || !sh.p.Step(len(s.text)) {
		return mayFail(st.ended())
	}
	stdin, piped := sh.p.Stdin, sh.p.Piped
	for _, in := range s.redirects {
		if in.op == "<" {
			sh.each(st, sh.substitute(in.target, st), func(p *proc.Proc, file string) { sh.p.Stdin, sh.p.Piped = p.Read(unquote(file)), true })
		}
	}
	out := sh.capture(func() { r = sh.command(s, st) })
	sh.p.Stdin, sh.p.Piped = stdin, piped
	for _, to := range s.redirects {
		if to.op == "<" || to.target == "" {
			continue
		}
		content, op := value.Unknown, effect.Overwrite
		if to.stream == '1' {
			content, out = out, ""
		}
		if to.op == ">>" {
			op = effect.Append
		} else if strings.TrimSpace(content) == "" {
			content = ""
		}
		sh.each(st, sh.substitute(to.target, st), func(p *proc.Proc, file string) { p.Write(unquote(file), op, content) })
	}
	sh.print(out)
	return r
}

func (sh *shell) command(s step, st state) result {
	switch {
	case s.block != nil:
		return sh.steps(s.block, st)
	case s.condition != nil:
		return sh.ifCommand(s.condition, st)
	case s.loop != nil:
		return mayFail(sh.forCommand(s.loop, st))
	}
	return sh.plain(sh.substitute(s.text, st), st)
}

// plain follows each reading of a command.
func (sh *shell) plain(text string, st state) result {
	all := mayFail(st.ended())
	sh.each(st, text, func(p *proc.Proc, text string) {
		here := st
		here.dir = p.Dir
		r := sh.dispatch(p, text, here)
		all = result{sh.join(r.ok, all.ok), sh.join(r.fail, all.fail)}
	})
	return all
}

// each calls do for every reading of text and the working folder, with a process set up there.
func (sh *shell) each(st state, text string, do func(p *proc.Proc, text string)) {
	readings, _ := sh.p.Readings([]string{st.dir, text})
	for _, reading := range readings {
		if p := sh.p.Child(); sh.p.Step(0) {
			p.Dir, p.Vars = reading[0], st.vars
			do(p, reading[1])
		}
	}
}
