package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/words"
)

// outlet is a file that a statement's output is sent to.
type outlet struct {
	word   string
	op     effect.Op
	stdout bool
	reader *syntax.ProcSubst // for > >(command)
}

// redirection is where a statement's output goes.
type redirection struct {
	outlets  []outlet
	diverted bool // the standard output has an outlet
	muted    bool // errors go to a file
}

func (r *redirection) add(o outlet, op syntax.RedirOperator, fd string) {
	r.outlets, r.diverted = append(r.outlets, o), r.diverted || o.stdout
	if fd == "2" || op == syntax.RdrAll || op == syntax.AppAll {
		r.muted = o.isFile()
	}
}

// joinErrors follows 2>&1.
func (r *redirection) joinErrors() {
	for _, o := range r.outlets {
		if o.stdout {
			r.muted = o.isFile()
		}
	}
}

func (o outlet) isFile() bool {
	return o.reader == nil && (o.word == "/dev/null" || !strings.HasPrefix(o.word, "/dev/"))
}

// emptyOperands marks each outlet that the command also names. The shell empties that file before
// the program reads it, whether or not the program is known.
func (r *redirection) emptyOperands(argv []string) {
	if words.Has("echo printf", argv[0]) {
		return
	}
	for i, o := range r.outlets {
		file := path.Clean(o.word)
		if o.op == effect.Overwrite && slices.ContainsFunc(argv[1:], func(arg string) bool { return path.Clean(arg) == file }) {
			r.outlets[i].op = effect.Empty
		}
	}
}

// redirected follows a statement's command with its input and output in place.
func (sh *shell) redirected(stmt *syntax.Stmt, in *state) result {
	const maxRedirections = 100
	if len(stmt.Redirs) == 0 {
		return sh.command(stmt.Cmd, in)
	}
	if len(stmt.Redirs) > maxRedirections {
		sh.p.Stop("one of its commands has more than 100 redirections")
		return result{}
	}
	st := *in
	stdin, piped, muted, displayed := sh.p.Stdin, sh.p.Piped, sh.p.Muted, sh.displayed
	to := &redirection{muted: muted}
	for _, r := range stmt.Redirs {
		if o, ok := sh.redirect(r, &st, to.outlets); ok {
			to.add(o, r.Op, descriptor(r))
		} else if r.Op == syntax.DplOut && descriptor(r) == "2" && r.Word.Lit() == "1" {
			to.joinErrors()
		}
	}
	if to.diverted {
		st.out, sh.displayed = "", false
	}
	if _, simple := stmt.Cmd.(*syntax.CallExpr); simple {
		sh.pending = to
	} else {
		sh.p.Muted = to.muted
	}
	r := sh.command(stmt.Cmd, &st)
	if !isBareExec(stmt) { // which redirects the shell itself
		sh.p.Stdin, sh.p.Piped, sh.p.Muted = stdin, piped, muted
	}
	sh.displayed = displayed

	out := value.Unknown
	if end := sh.either(r); end != nil && to.diverted {
		out = end.out
		r = result{withOutput(r.ok, in.out), withOutput(end, in.out), r.guarded}
	}
	for _, o := range to.outlets {
		sh.write(o, out, &st)
	}
	return r
}

// descriptor gives the number before a redirection's operator, or "".
func descriptor(r *syntax.Redirect) string {
	if r.N == nil {
		return ""
	}
	return r.N.Value
}

func isBareExec(stmt *syntax.Stmt) bool {
	cmd, ok := stmt.Cmd.(*syntax.CallExpr)
	return ok && len(cmd.Args) == 1 && cmd.Args[0].Lit() == "exec"
}

func withOutput(st *state, out string) *state {
	if st == nil {
		return nil
	}
	changed := *st
	changed.out = out
	return &changed
}

func (sh *shell) write(o outlet, out string, st *state) {
	if !o.stdout {
		out = value.Unknown
	}
	if o.reader != nil {
		sh.p.Display(sh.capture(st, true, func(sub *shell, st *state) result {
			sub.p.Stdin, sub.p.Piped = out, true
			return sub.list(o.reader.Stmts, st)
		}))
		return
	}
	sh.each(st, []string{o.word}, func(p *proc.Proc, words []string) {
		p.Stream(words[0], o.op, out)
	})
}

// redirect applies a redirection of input, or gives the outlet of one of output.
func (sh *shell) redirect(r *syntax.Redirect, st *state, earlier []outlet) (outlet, bool) {
	fd := descriptor(r)
	o := outlet{op: effect.Overwrite, stdout: fd == "" || fd == "1"}
	if r.Op == syntax.Hdoc || r.Op == syntax.DashHdoc {
		sh.p.Stdin, sh.p.Piped = sh.heredoc(r, st), true
		return o, false
	}
	if sub, ok := r.Word.Parts[0].(*syntax.ProcSubst); ok && sub.Op == syntax.CmdOut {
		o.reader = sub
		return o, true
	}
	o.word = sh.pattern(r.Word, st)
	switch op := r.Op.String(); {
	case r.Op == syntax.WordHdoc:
		sh.p.Stdin, sh.p.Piped = value.Literal(o.word)+"\n", true
	case r.Op == syntax.RdrIn || r.Op == syntax.RdrInOut:
		sh.p.Stdin, sh.p.Piped = sh.input(o.word, st), true
	case (r.Op == syntax.DplIn || r.Op == syntax.DplOut) && strings.Trim(o.word, "0123456789-") == "":
		if fd == "0" && len(earlier) > 0 && strings.HasPrefix(earlier[0].word, "/dev/tcp/") {
			sh.p.Stdin, sh.p.Piped = sh.input(earlier[0].word, st), true
		}
		toStderr := r.Op == syntax.DplOut && o.stdout && o.word == "2"
		o.word = "/dev/stderr"
		return o, toStderr
	case strings.Contains(op, ">>"):
		o.op = effect.Append
		return o, true
	default:
		return o, r.Op != syntax.DplIn
	}
	return o, false
}

func (sh *shell) input(word string, st *state) string {
	if rest, ok := strings.CutPrefix(word, "/dev/tcp/"); ok {
		host, _, _ := strings.Cut(rest, "/")
		return sh.p.Download(host)
	}
	var texts []string
	sh.each(st, []string{word}, func(p *proc.Proc, words []string) { texts = append(texts, p.Read(words[0])) })
	return sh.p.Either(texts...)
}

func (sh *shell) heredoc(r *syntax.Redirect, st *state) string {
	if r.Hdoc == nil {
		return ""
	}
	var body string
	if end := r.Word.Lit(); end == "" || strings.Contains(end, `\`) {
		body = r.Hdoc.Lit()
	} else {
		e := expander{sh: sh, st: st, single: true}
		e.quoted(r.Hdoc.Parts, "$`\\")
		body = e.text()
	}
	if r.Op != syntax.DashHdoc {
		return body
	}
	var b strings.Builder
	for line := range strings.Lines(body) {
		b.WriteString(strings.TrimLeft(line, "\t"))
	}
	return b.String()
}
