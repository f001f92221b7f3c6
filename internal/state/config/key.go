package config

import (
	"fmt"
	"slices"
	"strings"
)

// key is one setting.
type key struct {
	name  string // as in the file, with a dot after its table
	field binding
	vars  []string // the variables that set it beside BELAY_NAME, which beats them
	help  string
	// credential marks a secret: it is never shown, and the environment may always supply it.
	credential bool
	// fileOnly marks a setting that names a program or a route: only the user's and the managed file can give it.
	fileOnly bool
	// shareable marks a setting that a project's file may relax, once the user has trusted that file.
	shareable bool
}

func (k key) variables() []string {
	if k.fileOnly {
		return []string{}
	}
	return append([]string{"BELAY_" + strings.ToUpper(strings.ReplaceAll(k.name, ".", "_"))}, k.vars...)
}

// add is set, except that a list keeps the items that it has.
func (k key) add(raw any) error {
	f, isList := k.field.(field[[]string])
	if !isList {
		return k.field.set(raw)
	}
	if f.merge == nil {
		f.merge = func(old, added []string) []string { return slices.Concat(old, added) }
	}
	return f.set(raw)
}

// binding stores a raw value in a field. A raw value is a [word] or what the TOML decoder gives.
type binding interface {
	set(raw any) error
	// tighten stores raw only if it is no milder than the value in place.
	tighten(raw any) (outcome, error)
	get() any
	// flaw says why raw, which is valid, cannot be what was meant.
	flaw(raw any) error
}

// word is the text of a variable or flag, which unlike a TOML string may stand for any type.
type word string

// advice is a flaw in what most likely works as it was meant.
type advice struct{ error }

type outcome int

const (
	unchanged outcome = iota
	tightened
	refused
)

type field[T any] struct {
	value *T
	parse func(raw any) (T, error)
	// stricter is nil where no value is stricter than another.
	stricter func(a, than T) bool
	// merge, where set, joins the values of all layers.
	merge func(old, added T) T
	// doubt, where set, finds a flaw in a value that was parsed from raw.
	doubt func(raw any, v T) error
}

func (f field[T]) flaw(raw any) error {
	if f.doubt == nil {
		return nil
	}
	v, _ := f.parse(raw) // it is valid
	return f.doubt(raw, v)
}

// doubted adds a search for flaws in the parsed value.
func (f field[T]) doubted(flaw func(T) error) field[T] {
	f.doubt = func(_ any, v T) error { return flaw(v) }
	return f
}

func (f field[T]) get() any { return *f.value }

func (f field[T]) set(raw any) error {
	v, err := f.parse(raw)
	if err != nil {
		return err
	}
	if f.merge != nil {
		v = f.merge(*f.value, v)
	}
	*f.value = v
	return nil
}

func (f field[T]) tighten(raw any) (outcome, error) {
	v, err := f.parse(raw)
	switch {
	case err != nil:
		return refused, err
	case f.merge != nil, f.stricter != nil && f.stricter(v, *f.value):
		return tightened, f.set(raw)
	case fmt.Sprint(v) == fmt.Sprint(*f.value):
		return unchanged, nil
	}
	return refused, nil
}

// checked adds a test of the parsed value.
func (f field[T]) checked(check func(T) error) field[T] {
	parse := f.parse
	f.parse = func(raw any) (T, error) {
		v, err := parse(raw)
		if err == nil {
			err = check(v)
		}
		return v, err
	}
	return f
}
