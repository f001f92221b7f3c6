package shell

import (
	"strings"

	"github.com/belay-hooks/belay/intel/internal/proc"
)

// state is all that one path through the code has changed. A nil state is a path never taken.
type state struct {
	dir  string
	vars *proc.Vars
	out  string // printed so far, unless it goes straight to the transcript

	testedDir string // a folder that a test on this path found to exist
	options
}

// result holds the state after a command if it succeeds, and if it fails.
type result struct {
	ok, fail *state
	// guarded is set where a failure does not end a shell under "set -e".
	guarded bool
}

func succeeds(st *state) result { return result{ok: st} }

func mayFail(st *state) result { return result{ok: st, fail: st} }

// either gives the state after a command, however it ended.
func (sh *shell) either(r result) *state { return sh.join(r.ok, r.fail) }

func (sh *shell) joinResults(a, b result) result {
	return result{sh.join(a.ok, b.ok), sh.join(a.fail, b.fail), a.guarded || b.guarded}
}

// join merges two paths. What differs between them becomes a choice.
func (sh *shell) join(a, b *state) *state {
	switch {
	case a == nil:
		return b
	case b == nil || *a == *b:
		return a
	}
	return &state{
		dir:     sh.p.Either(a.dir, b.dir),
		vars:    sh.p.JoinVars(a.vars, b.vars),
		out:     sh.joinOutput(a.out, b.out),
		options: a.or(b.options),
	}
}

// joinOutput keeps the lines that two outputs start with, and makes a choice of the rest.
func (sh *shell) joinOutput(a, b string) string {
	if a == b {
		return a
	}
	shared := min(len(a), len(b))
	if a[:shared] != b[:shared] {
		for shared = 0; a[shared] == b[shared]; {
			shared++
		}
	}
	shared = strings.LastIndexByte(a[:shared], '\n') + 1 // never part a rune
	sh.p.Step(shared)
	sh.p.Scan(len(a) + len(b))
	return a[:shared] + sh.p.Either(a[shared:], b[shared:])
}

func item(list []string, i int) string {
	if i < 0 || i >= len(list) {
		return ""
	}
	return list[i]
}

// set assigns a variable, which stays exported if it was.
func (sh *shell) set(st *state, name string, values ...string) {
	old, _ := sh.p.Lookup(st.vars, name)
	st.vars = st.vars.With(name, proc.Var{Values: values, Exported: old.Exported})
}

func (sh *shell) values(st *state, name string) []string {
	v, _ := sh.p.Lookup(st.vars, name)
	return v.Values
}

// print sends text to wherever the output of the current command goes.
func (sh *shell) print(st *state, text string) {
	if sh.displayed {
		sh.p.Display(text)
	} else {
		st.out = sh.p.Append(st.out, text)
	}
}

// each calls do for every reading of words and the working folder, with a process set up there.
func (sh *shell) each(st *state, words []string, do func(p *proc.Proc, words []string)) {
	readings, all := sh.p.Readings(append([]string{st.dir}, words...))
	if !all {
		// The program and its folder matter most; the choices left in its arguments are unknowns.
		readings = nil
		heads, _ := sh.p.Readings([]string{st.dir, item(words, 0)})
		for _, head := range heads {
			readings = append(readings, append(head, words[min(1, len(words)):]...))
		}
	}
	for _, reading := range readings {
		if sh.p.Stopped() {
			return
		}
		p := sh.p.Child()
		p.Dir, p.Vars, p.Globbing = reading[0], st.vars, st.globbing
		do(p, reading[1:])
	}
}
