package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/value"
)

// outlet is a file that a statement's output is sent to.
type outlet struct {
	word   string
	op     effect.Op
	stdout bool
	reader *syntax.ProcSubst // for > >(command)
}

// redirected follows a statement's command with its input and output in place.
func (sh *shell) redirected(stmt *syntax.Stmt, in *state) result {
	if len(stmt.Redirs) == 0 {
		return sh.command(stmt.Cmd, in)
	}
	st := *in
	stdin, piped, displayed := sh.p.Stdin, sh.p.Piped, sh.displayed
	var outlets []outlet
	diverted := false
	for _, r := range stmt.Redirs {
		if o, ok := sh.redirect(r, &st, outlets); ok {
			outlets, diverted = append(outlets, o), diverted || o.stdout
		}
	}
	if diverted {
		st.out, sh.displayed = "", false
	}
	r := sh.command(stmt.Cmd, &st)
	if !isBareExec(stmt) { // which redirects the shell itself
		sh.p.Stdin, sh.p.Piped = stdin, piped
	}
	sh.displayed = displayed

	out := value.Unknown
	if end := sh.either(r); end != nil && diverted {
		out = end.out
		r = result{withOutput(r.ok, in.out), withOutput(end, in.out), r.guarded}
	}
	for _, o := range outlets {
		sh.write(o, out, &st)
	}
	return r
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
		p.Write(words[0], o.op, out)
	})
}

// redirect applies a redirection of input, or gives the outlet of one of output.
func (sh *shell) redirect(r *syntax.Redirect, st *state, earlier []outlet) (outlet, bool) {
	fd := ""
	if r.N != nil {
		fd = r.N.Value
	}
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
