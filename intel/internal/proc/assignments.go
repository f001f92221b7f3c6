package proc

import (
	"hash/fnv"
	"slices"
)

// Vars is a list of assignments, newest first. It is never changed, so branches share their past.
type Vars struct {
	Var
	name    string // "" marks the start of a new process, which sees only exported variables
	older   *Vars
	count   int
	started int // the count at the latest such mark
	latest  *index
}

// Var is a variable's state. A scalar has one value, and an unset variable none.
type Var struct {
	Values   []string
	Exported bool
}

// With gives the list with one more assignment.
func (v *Vars) With(name string, state Var) *Vars {
	next := &Vars{Var: state, name: name, older: v, count: v.len() + 1}
	if v != nil {
		next.started, next.latest = v.started, v.latest
	}
	if name == "" {
		next.started = next.count
	} else {
		next.latest = next.latest.with(hash(name), next)
	}
	return next
}

// Export gives the list with name set for the programs that are started.
func (v *Vars) Export(name, text string) *Vars {
	return v.With(name, Var{Values: []string{text}, Exported: true})
}

// Inherited gives the list as a new process sees it.
func (v *Vars) Inherited() *Vars { return v.With("", Var{}) }

// Find gives the state of a variable that the call has assigned.
func (v *Vars) Find(name string) (Var, bool) {
	if v == nil {
		return Var{}, false
	}
	for at, key := v.latest, hash(name); at != nil; at, key = at.below[key%fanOut], key/fanOut {
		if found := at.assignment; found.name == name {
			return found.Var, found.count > v.started || found.Exported
		}
	}
	return Var{}, false
}

func (v *Vars) len() int {
	if v == nil {
		return 0
	}
	return v.count
}

// Diverged gives the past that two lists share, and the names that either has assigned since.
func Diverged(a, b *Vars) (shared *Vars, names []string) {
	for a != b {
		if a.len() < b.len() {
			a, b = b, a
		}
		names, a = append(names, a.name), a.older
	}
	return a, names
}

// JoinVars merges the assignments of two paths through the code. What differs becomes a choice.
func (p *Proc) JoinVars(a, b *Vars) *Vars {
	joined, names := Diverged(a, b)
	p.Steps(len(names) / 8)
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		left, _ := p.Lookup(a, name)
		right, _ := p.Lookup(b, name)
		values := make([]string, max(len(left.Values), len(right.Values)))
		if !p.Steps(1 + len(values)) {
			break
		}
		for i := range values {
			values[i] = p.Either(left.value(i), right.value(i))
		}
		joined = joined.With(name, Var{Values: values, Exported: left.Exported || right.Exported})
	}
	return joined
}

func (v Var) value(i int) string {
	if i < len(v.Values) {
		return v.Values[i]
	}
	return ""
}

// index finds each name's latest assignment: a tree in which the digits of the name's hash lead
// the way. Adding to it copies only that way, so that each list can keep its own.
type index struct {
	assignment *Vars
	below      [fanOut]*index
}

const fanOut = 4

func (x *index) with(key uint64, assignment *Vars) *index {
	if x == nil {
		return &index{assignment: assignment}
	}
	changed := *x
	if x.assignment.name == assignment.name {
		changed.assignment = assignment
	} else {
		changed.below[key%fanOut] = x.below[key%fanOut].with(key/fanOut, assignment)
	}
	return &changed
}

// hash is FNV-1a, with its well mixed upper half folded into the lower, which is used first.
func hash(name string) uint64 {
	h := fnv.New64a()
	_, _ = h.Write([]byte(name))
	return h.Sum64() ^ h.Sum64()>>32
}
