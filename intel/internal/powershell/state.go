package powershell

import (
	"slices"

	"github.com/belay-hooks/belay/intel/internal/proc"
)

// state is all that one path through the code has changed. Its parts are never changed in place,
// so a copy of it is a snapshot.
type state struct {
	dead bool // the path has left by a jump
	vars *variables
	env  *proc.Vars
	out  *output

	dir    string
	drive  string    // the location, if it is on a drive that holds no files, such as HKLM:
	pushed *location // by Push-Location
	tested string    // a path that a test on this path found to exist
	// lastMove is set if the last command was a change of folder that may have failed.
	lastMove *move
}

type location struct {
	dir   string
	below *location
}

type move struct{ from, to string }

// output lists what has been put out, newest first.
type output struct {
	value objects
	older *output
	count int
}

func (o *output) len() int {
	if o == nil {
		return 0
	}
	return o.count
}

// since gives what was put out after start.
func (o *output) since(start *output) objects {
	var batches []objects
	for ; o.len() > start.len(); o = o.older {
		batches = append(batches, o.value)
	}
	slices.Reverse(batches)
	if all := slices.Concat(batches...); len(all) > 0 {
		return all
	}
	return nil
}

func (o *output) with(v objects) *output {
	if len(v) == 0 {
		return o
	}
	return &output{value: v, older: o, count: o.len() + 1}
}

// emit sends v to wherever the output of the current statement goes.
func (in *interpreter) emit(v objects) {
	switch {
	case in.st.dead || !in.charge(v.size()):
	case in.shown:
		in.p.Display(in.lines(v))
	default:
		in.st.out = in.st.out.with(v)
	}
}

// capture gives what body puts out.
func (in *interpreter) capture(body func()) objects {
	start, shown := in.st.out, in.shown
	in.shown = false
	body()
	v := in.st.out.since(start)
	in.st.out, in.shown = start, shown
	return v
}

// scope is that of a function, a script or the session.
type scope struct {
	parent *scope
	script bool
	names  []string // assigned in it
}

// variables is a hash table in two levels. An assignment copies one row of each, so neither
// look-ups nor joins slow down as a script goes on.
type (
	variables [fanOut]*row
	row       [fanOut][]binding
)

const fanOut = 16

// binding holds a variable or, with "function:" or "alias:" before its name, one of those.
type binding struct {
	scope *scope
	name  string
	value objects
}

func slot(name string) (outer, inner uint) {
	var hash uint
	for _, c := range []byte(name) {
		hash = hash*31 + uint(c)
	}
	return hash / fanOut % fanOut, hash % fanOut
}

func (t *variables) row(i uint) *row {
	if t == nil {
		return nil
	}
	return t[i]
}

func (r *row) bucket(i uint) []binding {
	if r == nil {
		return nil
	}
	return r[i]
}

// find looks name up in s and the scopes around it.
func (t *variables) find(s *scope, name string) (objects, bool) {
	outer, inner := slot(name)
	for bucket := t.row(outer).bucket(inner); s != nil; s = s.parent {
		for _, b := range bucket {
			if b.scope == s && b.name == name {
				return b.value, true
			}
		}
	}
	return nil, false
}

// replace gives the table with the binding of name in s taken out, and added put in.
func (t *variables) replace(s *scope, name string, added ...binding) *variables {
	outer, inner := slot(name)
	var next variables
	var nextRow row
	if t != nil {
		next = *t
	}
	if old := t.row(outer); old != nil {
		nextRow = *old
	}
	kept := slices.DeleteFunc(slices.Clone(nextRow[inner]), func(b binding) bool { return b.scope == s && b.name == name })
	nextRow[inner], next[outer] = append(kept, added...), &nextRow
	return &next
}

// bind sets a name in a scope.
func (in *interpreter) bind(s *scope, name string, v objects) {
	outer, inner := slot(name)
	if in.charge(v.size() + 48*len(in.st.vars.row(outer).bucket(inner))) {
		in.st.vars = in.st.vars.replace(s, name, binding{s, name, v})
		if s.parent != nil && !in.filtering {
			s.names = append(s.names, name)
		}
	}
}

// join merges two paths. What differs between them becomes a choice.
func (in *interpreter) join(a, b state) state {
	switch {
	case b.dead || a == b:
		return a
	case a.dead:
		return b
	}
	joined := a
	joined.dir, joined.lastMove = in.p.Either(a.dir, b.dir), nil
	joined.env, joined.vars = in.p.JoinVars(a.env, b.env), in.joinVariables(a.vars, b.vars)
	if a.tested != b.tested {
		joined.tested = ""
	}
	shared, other := a.out, b.out
	for shared != other {
		if shared.len() < other.len() {
			shared, other = other, shared
		}
		shared = shared.older
	}
	joined.out = shared.with(in.either(a.out.since(shared), b.out.since(shared)))
	return joined
}

func (in *interpreter) joinVariables(a, b *variables) *variables {
	joined := a
	for outer := range uint(fanOut) {
		if a.row(outer) == b.row(outer) {
			continue
		}
		for inner := range uint(fanOut) {
			left, right := a.row(outer).bucket(inner), b.row(outer).bucket(inner)
			if len(left) == len(right) && (len(left) == 0 || &left[0] == &right[0]) || !in.charge(16*len(left)*len(right)) {
				continue
			}
			for _, v := range slices.Concat(left, right) {
				v.value = in.either(in.valueIn(a, v.scope, v.name), in.valueIn(b, v.scope, v.name))
				if now, found := joined.find(v.scope, v.name); !found || len(now) != len(v.value) || len(now) > 0 && &now[0] != &v.value[0] {
					joined = joined.replace(v.scope, v.name, v)
				}
			}
		}
	}
	return joined
}

// branches follows each way from the present state, and goes on from where any of them ends.
func (in *interpreter) branches(ways ...func()) {
	before, after := in.st, in.st
	for i, way := range ways {
		in.st = before
		if way(); i == 0 {
			after = in.st
		} else {
			after = in.join(after, in.st)
		}
	}
	in.st = after
}

// perhaps follows a body that may not run at all.
func (in *interpreter) perhaps(body func()) { in.branches(func() {}, body) }

func (st state) ended() state {
	st.dead = true
	return st
}
