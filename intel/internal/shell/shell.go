// Package shell walks shell code as a cautious interpreter would. It follows every branch that
// may be taken, and runs nothing.
package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/words"
)

// maxNesting bounds compound commands, substitutions and calls inside one another.
const maxNesting = 200

// longestSource bounds the text by which a statement is named.
const longestSource = 8192

// shell is one shell process. A subshell is a copy.
type shell struct {
	p         *proc.Proc
	code      string // the text that the current nodes were parsed from
	functions map[string]function
	borrowed  bool // functions is still the map of the shell around this one
	aliases   map[string]string
	traps     []string
	calls     []*call

	displayed bool // output goes straight to the transcript
	tested    bool // in a condition, where "set -e" does not apply
	readsLast bool // the code uses $_, which is otherwise not worth keeping
	async     int  // pipelines and background jobs around the current command
	nesting   int

	stage   *syntax.Stmt // the statement that this subshell runs in a pipeline
	pending *redirection // of the simple command that is about to be expanded

	exited *state
	loop   *loop
}

// Call follows the command of a tool call, whose output reaches the transcript.
func Call(p *proc.Proc, code string) {
	sh, st := start(p)
	sh.displayed = true
	sh.finish(sh.eval(code, st))
}

// Run follows code in a new shell whose $0, $1 and so on are p.Args.
func Run(p *proc.Proc, code string) {
	sh, st := start(p)
	if definitions := p.Assigned(exportedFunctions); definitions != "" {
		sh.eval(definitions, st)
	}
	if end := sh.finish(sh.eval(code, st)); end != nil {
		p.Out = end.out
	}
}

func start(p *proc.Proc) (*shell, *state) {
	// The wildcards in its arguments are those of the shell that started it.
	st := &state{dir: p.Dir, vars: p.Vars.Inherited(), options: options{globbing: p.Globbing}}
	params := append([]string{}, p.Args...)
	if len(params) == 0 {
		params = []string{"bash"}
	}
	st.vars = st.vars.With("0", proc.Var{Values: params[:1]}).With("@", proc.Var{Values: params[1:]})
	st.vars = st.vars.With("BASH_SOURCE", proc.Var{Values: params[:1]}).With("IFS", proc.Var{Values: []string{" \t\n"}})
	p = p.Child()
	p.Windows = false
	return &shell{p: p, functions: map[string]function{}, aliases: map[string]string{}}, st
}

// finish runs the traps, and gives the state in which the shell ends.
func (sh *shell) finish(r result) *state {
	end := sh.join(sh.either(r), sh.exited)
	for i := 0; i < len(sh.traps) && end != nil && !sh.p.Stopped(); i++ { // a trap may set another
		sh.exited = nil
		trapped := sh.either(sh.eval(sh.traps[i], end))
		end = sh.join(end, sh.join(trapped, sh.exited)) // its signal may never come
	}
	return end
}

// eval parses code and follows it in this shell.
func (sh *shell) eval(code string, st *state) result {
	readings, _ := sh.p.Readings([]string{code})
	var all result
	for _, reading := range readings {
		all = sh.joinResults(all, sh.evalOne(sh.p.Load(reading[0]), st))
	}
	return all
}

func (sh *shell) evalOne(code string, st *state) result {
	const newParser = 2 // steps
	if !sh.p.Step(len(code)) || !sh.p.Steps(newParser) {
		return result{}
	}
	if sh.p.Source == "" {
		sh.p.Source = words.Cut(code, longestSource)
	}
	file, err := parse(sh.p, code)
	switch {
	case sh.p.Stopped():
		return result{}
	case err != nil:
		if sh.p.Taint(code).Download != "" {
			sh.p.Opaque(code)
		} else if !sh.p.Lenient || value.Known(code) {
			sh.p.Does(effect.Unknown, effect.Unparsed, "it is not valid shell: "+err.Error())
		}
		return mayFail(st)
	}
	outer := sh.code
	sh.code, sh.readsLast = code, sh.readsLast || words.Mentions(code, "$_ ${_}")
	defer func() { sh.code = outer }()
	return sh.list(file.Stmts, st)
}

// list follows statements in order.
func (sh *shell) list(stmts []*syntax.Stmt, st *state) result {
	r := succeeds(st)
	for _, stmt := range stmts {
		if st = sh.either(r); st == nil || sh.p.Stopped() {
			break
		}
		r = sh.stmt(stmt, st)
		if r.fail != nil && r.fail.errexit && !sh.tested && !r.guarded && r.ok != nil {
			r.fail = nil
		}
	}
	return r
}

func (sh *shell) stmt(stmt *syntax.Stmt, st *state) result {
	if sh.nesting >= maxNesting {
		sh.p.Stop("it is nested too deeply")
	}
	if st == nil || !sh.p.Step(0) {
		return result{}
	}
	source, line, reads := sh.p.Source, sh.p.Line, sh.p.Reads
	sh.nesting++
	defer func() { sh.nesting, sh.p.Source, sh.p.Line, sh.p.Reads = sh.nesting-1, source, line, reads }()
	if stmt != sh.stage {
		sh.p.Reads = reads.FromNow()
	}
	// A command that is nothing but a hole says less than the command that produced it.
	if text := sh.text(stmt); len(text) > len(value.Unknown) || value.Known(text) {
		sh.p.Source, sh.p.Line = text, int(stmt.Pos().Line())
	}

	if stmt.Background || stmt.Disown || stmt.Coprocess {
		if sh.loop != nil {
			sh.loop.spawns = true
		}
		return succeeds(sh.subshell(st, true, func(sub *shell, st *state) result { return sub.redirected(stmt, st) }))
	}
	r := sh.redirected(stmt, st)
	if stmt.Negated {
		return result{ok: r.fail, fail: r.ok, guarded: true}
	}
	return r
}

// text gives a statement as written, without the body of a here-document.
func (sh *shell) text(stmt *syntax.Stmt) string {
	from, to := stmt.Pos().Offset(), stmt.Pos().Offset()
	if _, chain := stmt.Cmd.(*syntax.BinaryCmd); chain || len(stmt.Redirs) == 0 {
		to = stmt.End().Offset()
	} else if stmt.Cmd != nil {
		to = stmt.Cmd.End().Offset()
	}
	for _, r := range stmt.Redirs {
		to = max(to, r.Word.End().Offset())
	}
	if to = min(to, from+longestSource, uint(len(sh.code))); from > to {
		return ""
	}
	return strings.TrimRight(sh.code[from:to], "; ")
}

// subshell follows body in a copy of the shell, of which only the output comes back.
func (sh *shell) subshell(st *state, async bool, body func(*shell, *state) result) *state {
	sub := *sh
	sub.p, sub.borrowed = sh.p.Child(), true
	sub.traps, sub.exited = nil, nil
	if async {
		sub.async++
	}
	after := *st
	if end := sub.finish(body(&sub, st)); end != nil {
		after.out = end.out
	}
	return &after
}

// capture gives what body prints in a subshell.
func (sh *shell) capture(st *state, async bool, body func(*shell, *state) result) string {
	silent := *st
	silent.out = ""
	return sh.subshell(&silent, async, func(sub *shell, st *state) result {
		sub.displayed = false
		return body(sub, st)
	}).out
}

func (sh *shell) output(stmts []*syntax.Stmt, st *state) string {
	return sh.capture(st, false, func(sub *shell, st *state) result {
		sub.p.Reads = proc.Reads{} // it has ended before the command around it opens a file
		return sub.list(stmts, st)
	})
}
