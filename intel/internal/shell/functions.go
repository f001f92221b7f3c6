package shell

import (
	"maps"
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/proc"
)

// maxRecursion is how often a function that may stop calling itself is followed into itself.
const maxRecursion = 3

type function struct {
	body         *syntax.Stmt
	code, script string
}

// call is a running function or sourced file.
type call struct {
	body     *syntax.Stmt
	async    int
	locals   []string
	returned *state

	references []reference
}

// reference is a local name for another variable.
type reference struct{ name, target string }

// exportedFunctions holds the definitions that a new shell inherits. No variable can have this name.
const exportedFunctions = "-functions"

func (sh *shell) exportFunctions(names []string, st *state) {
	for _, name := range names {
		if f, ok := sh.functions[name]; ok && sh.p.Step(len(f.code)) {
			known, _ := st.vars.Find(exportedFunctions)
			body := f.code[f.body.Pos().Offset():min(f.body.End().Offset(), uint(len(f.code)))]
			st.vars = st.vars.Export(exportedFunctions, item(known.Values, 0)+name+"() "+body+"\n")
		}
	}
}

// ownFunctions gives the map of functions, which a subshell copies before its first change.
func (sh *shell) ownFunctions() map[string]function {
	if sh.borrowed {
		sh.p.Steps(len(sh.functions) / 32)
		sh.functions, sh.borrowed = maps.Clone(sh.functions), false
	}
	return sh.functions
}

func (sh *shell) define(cmd *syntax.FuncDecl, st *state) result {
	f := function{cmd.Body, sh.code, sh.p.Script}
	names := cmd.Names
	if cmd.Name != nil {
		names = append(names, cmd.Name)
	}
	if len(names) == 0 { // zsh runs a function without a name at once
		return sh.call(f, nil, st)
	}
	for _, name := range names {
		sh.ownFunctions()[name.Value] = f
	}
	return succeeds(st)
}

func (sh *shell) call(f function, args []string, st *state) result {
	running := 0
	for _, c := range sh.calls {
		if c.body != f.body {
			continue
		}
		if running++; sh.async > c.async && !sh.branches(f.body, true) {
			sh.p.Does(effect.System, effect.Fork, "a function starts copies of itself without end")
			return mayFail(st)
		}
	}
	if running >= maxRecursion {
		if !sh.branches(f.body, false) {
			sh.p.Limit("a function calls itself without end")
		}
		return mayFail(st)
	}
	code, script := sh.code, sh.p.Script
	sh.code, sh.p.Script = f.code, f.script
	defer func() { sh.code, sh.p.Script = code, script }()
	return sh.frame(f.body, st, "@", args, func(st *state) result { return sh.stmt(f.body, st) })
}

// frame follows run with one variable set locally, and lets it return and declare more locals.
func (sh *shell) frame(body *syntax.Stmt, st *state, name string, values []string, run func(*state) result) result {
	c := &call{body: body, async: sh.async, locals: []string{name}}
	outer := sh.calls
	sh.calls = append(slices.Clone(outer), c)
	entry := *st
	entry.vars = st.vars.With(name, proc.Var{Values: values})
	r := sh.joinResults(run(&entry), mayFail(c.returned))
	sh.calls = outer

	restore := func(end *state) *state {
		if end == nil {
			return nil
		}
		after := *end
		for _, r := range c.references {
			sh.set(&after, r.target, sh.values(end, r.name)...)
		}
		for _, local := range c.locals {
			old, _ := sh.p.Lookup(st.vars, local)
			after.vars = after.vars.With(local, old)
		}
		return &after
	}
	if r.ok == r.fail {
		return mayFail(restore(r.ok))
	}
	return result{ok: restore(r.ok), fail: restore(r.fail)}
}

// branches reports whether a body holds a choice that could end a recursion. With testsOnly, a
// bare && or || does not count.
func (sh *shell) branches(body *syntax.Stmt, testsOnly bool) bool {
	found, nodes := false, 0
	syntax.Walk(body, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.IfClause, *syntax.CaseClause, *syntax.ForClause, *syntax.TestClause, *syntax.ArithmCmd:
			found = true
		case *syntax.BinaryCmd:
			found = found || !testsOnly && (node.Op == syntax.AndStmt || node.Op == syntax.OrStmt)
		case *syntax.Lit:
			found = found || node.Value == "[" || node.Value == "test"
		}
		nodes++
		return !found && nodes < 50*maxNesting
	})
	sh.p.Steps(nodes / 32)
	return found
}
