package programs

import (
	"slices"
	"strings"

	"github.com/belay-hooks/belay/intel/internal/args"
)

type (
	list  = []string
	steps = [][]string // for each operand in turn, the words that may stand there; * is any text
	forms []form
)

// form describes command lines. All of its parts must hold.
type form struct {
	words   steps // the first operands
	later   steps // operands that follow one another somewhere after those
	with    list  // one of these options is given
	and     list  // and one of these
	without list  // none of these is
}

func (f *form) fits(line args.Line) bool {
	given := func(options list) bool { return slices.ContainsFunc(options, line.Has) }
	if f.with != nil && !given(f.with) || f.and != nil && !given(f.and) || given(f.without) {
		return false
	}
	return line.Find(args.Pattern{First: f.words, Later: f.later}) >= 0
}

// fit reports whether line has one of the forms.
func (all forms) fit(line args.Line) bool {
	for i := range all {
		if all[i].fits(line) {
			return true
		}
	}
	return false
}

// admit is fit for a condition, which holds for every line if it names no form.
func (all forms) admit(line args.Line) bool { return len(all) == 0 || all.fit(line) }

func isNamed(names, prefixes list, name string) bool {
	starts := func(prefix string) bool { return strings.HasPrefix(name, prefix) }
	return slices.Contains(names, name) || slices.ContainsFunc(prefixes, starts)
}

// spaced joins lists of options as package args takes them.
func spaced(lists ...list) string { return strings.Join(slices.Concat(lists...), " ") }
