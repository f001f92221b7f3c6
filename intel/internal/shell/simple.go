package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/words"
)

// listItem is the memory that one more value of a list is charged for, in bytes.
const listItem = 24

// stepsToAssign is for the index of variables, of which each assignment keeps its own version.
const stepsToAssign = 2

// simple follows a command that is a list of words. It may change st.
func (sh *shell) simple(cmd *syntax.CallExpr, st *state) result {
	redirection := sh.pending
	sh.pending = nil
	argv := sh.fields(cmd.Args, st)
	before := st.vars
	for _, a := range cmd.Assigns {
		sh.assign(a, st, len(argv) > 0)
	}
	if len(argv) == 0 || sh.p.Stopped() {
		return mayFail(st)
	}
	// A command is expanded and traced before its redirections apply.
	sh.trace(st, argv...)
	if redirection != nil {
		sh.p.Muted = redirection.muted
		redirection.emptyOperands(argv)
	}
	if sh.readsLast {
		sh.set(st, "_", argv[len(argv)-1])
	}
	if len(cmd.Assigns) == 0 {
		return sh.dispatch(argv, st, true)
	}
	// The assignments were for this command only.
	r := sh.dispatch(argv, st, true)
	if !sh.p.Steps(2 * stepsToAssign * len(cmd.Assigns)) {
		return r
	}
	for _, end := range []**state{&r.ok, &r.fail} {
		if *end == nil {
			continue
		}
		restored := **end
		for _, a := range cmd.Assigns {
			old, _ := sh.p.Lookup(before, a.Name.Value)
			restored.vars = restored.vars.With(a.Name.Value, old)
		}
		*end = &restored
	}
	return r
}

// dispatch follows an alias, a function, a builtin or a program.
func (sh *shell) dispatch(argv []string, st *state, ownNames bool) result {
	name, args := argv[0], argv[1:]
	if alias, ok := sh.aliases[name]; ok && ownNames {
		delete(sh.aliases, name)
		defer func() { sh.aliases[name] = alias }()
		// A script ignores its aliases, and a terminal does not.
		expanded := sh.frame(nil, st, "@", args, func(st *state) result { return sh.eval(alias+` "$@"`, st) })
		return sh.joinResults(expanded, sh.dispatch(argv, st, true))
	}
	if f, ok := sh.functions[name]; ok && ownNames {
		return sh.call(f, args, st)
	}
	if r, ok := sh.builtin(name, args, st); ok {
		return r
	}
	if sh.loop != nil && words.Has("sleep wait inotifywait", name) {
		sh.loop.pauses = true
	}
	var outs []string
	listed := len(sh.p.Commands)
	sh.each(st, argv, func(p *proc.Proc, words []string) {
		if words[0] != name { // a choice, which the shell would have split
			words = append(strings.Fields(words[0]), words[1:]...)
		}
		outs = append(outs, p.Run(words...))
	})
	outer := sh.p
	sh.p = outer.Child()
	sh.p.Latest(listed)
	sh.print(st, sh.p.Either(outs...))
	if sh.p = outer; !sh.displayed && words.Has("echo printf", name) { // so $(test && echo a || echo b) gives one of the two
		return succeeds(st)
	}
	return mayFail(st)
}

func (sh *shell) assign(a *syntax.Assign, st *state, export bool) {
	if !sh.p.Steps(stepsToAssign) {
		return
	}
	name := a.Name.Value
	old, known := sh.p.Lookup(st.vars, name)
	var values []string
	if known && (a.Append || a.Index != nil) || a.Naked {
		values = slices.Clone(old.Values)
	}
	switch {
	case a.Naked:
	case a.Array != nil:
		for _, elem := range a.Array.Elems {
			if elem.Value != nil {
				values = append(values, sh.fields([]*syntax.Word{elem.Value}, st)...)
			}
		}
	case a.Index != nil:
		if at, err := strconv.Atoi(sh.arithmetic(a.Index, st)); err == nil && at >= 0 && at < len(values) {
			values[at] = sh.word(a.Value, st)
		} else {
			values = append(values, sh.word(a.Value, st))
		}
	default:
		values = []string{sh.p.Append(item(values, 0), sh.word(a.Value, st))}
	}
	if !a.Naked {
		sh.trace(st, values...)
	}
	if name == "GLOBIGNORE" && item(values, 0) != "" { // which turns dotglob on
		st.globbing.Dots = true
	}
	if sh.p.Step(listItem * len(values)) {
		st.vars = st.vars.With(name, proc.Var{Values: values, Exported: export || old.Exported})
	}
}

// declare follows export, local and their kin.
func (sh *shell) declare(cmd *syntax.DeclClause, st *state) {
	var flags string
	var names []string
	for _, a := range cmd.Args {
		if a.Name != nil {
			names = append(names, a.Name.Value)
			sh.assign(a, st, cmd.Variant.Value == "export" || strings.Contains(flags, "x"))
			continue
		}
		for _, word := range sh.fields([]*syntax.Word{a.Value}, st) {
			sh.trace(st, word)
			name, text, assigns := strings.Cut(word, "=")
			if strings.HasPrefix(word, "-") {
				flags += word
				continue
			}
			if names = append(names, name); assigns && syntax.ValidName(name) {
				st.vars = st.vars.With(name, proc.Var{Values: []string{text}, Exported: cmd.Variant.Value == "export"})
			}
		}
	}
	switch {
	case strings.Contains(flags, "f") && (cmd.Variant.Value == "export" || strings.Contains(flags, "x")):
		sh.exportFunctions(names, st)
	case strings.ContainsAny(flags, "fF"):
	case len(names) == 0 && cmd.Variant.Value != "local":
		sh.print(st, sh.p.Secrets(proc.Environment))
	case strings.Contains(flags, "p"):
		for _, name := range names {
			sh.print(st, sh.p.Derive(sh.values(st, name)...))
		}
	case len(sh.calls) > 0 && words.Has("local declare typeset", cmd.Variant.Value) && !strings.Contains(flags, "g"):
		c := sh.calls[len(sh.calls)-1]
		c.locals = append(c.locals, names...)
	}
	if strings.Contains(flags, "n") && cmd.Variant.Value != "export" {
		for _, name := range names {
			sh.refer(name, st)
		}
	}
}

// refer makes name stand for the variable that it names. It takes that one's value now, and
// gives its own back when the function returns.
func (sh *shell) refer(name string, st *state) {
	target := item(sh.values(st, name), 0)
	if !syntax.ValidName(target) {
		sh.set(st, name, value.Unknown)
		return
	}
	sh.set(st, name, sh.values(st, target)...)
	if len(sh.calls) > 0 {
		c := sh.calls[len(sh.calls)-1]
		c.references = append(c.references, reference{name, target})
	} else {
		sh.set(st, target, sh.p.Either(item(sh.values(st, target), 0), value.Unknown))
	}
}
