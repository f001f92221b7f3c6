package programs

import (
	"slices"
	"strings"

	"github.com/belay-hooks/belay/intel/internal/args"
	"github.com/belay-hooks/belay/internal/base/words"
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
	except  list  // words that do not count, though they fit
	with    list  // one of these options is given
	and     list  // and one of these
	without list  // none of these is
}

// find gives the number of operands up to the form's last word, or -1 if line does not fit.
// To excuse a line, a word or an option must be what it seems: no value of another option, and not switched off.
func (f *form) find(line args.Line, excuses bool) int {
	given, absent := line.Has, line.Surely
	if excuses {
		given, absent = absent, given
	}
	lacks := func(options list) bool { return options != nil && !given(spaced(options)) }
	if lacks(f.with) || lacks(f.and) || absent(spaced(f.without)) {
		return -1
	}
	return line.Find(args.Pattern{First: f.words, Later: f.later, Except: f.except, Sure: excuses})
}

// find is that of the first form that fits. An empty list is no condition, and fits every line.
func (all forms) find(line args.Line, excuses bool) int {
	if len(all) == 0 {
		return 0
	}
	for i := range all {
		if end := all[i].find(line, excuses); end >= 0 {
			return end
		}
	}
	return -1
}

func (all forms) admit(line args.Line) bool { return all.find(line, false) >= 0 }

// excuse reports whether line has one of these harmless forms. Its words must end before those of
// the verb, which end at verbEnd: what follows a verb is the name of what it works on.
func (all forms) excuse(line args.Line, verbEnd int) bool {
	for i := range all {
		if end := all[i].find(line, true); end >= 0 && (end < verbEnd || verbEnd == 0 || all[i].with != nil) {
			return true
		}
	}
	return false
}

func isNamed(names, prefixes list, name string) bool {
	starts := func(prefix string) bool { return strings.HasPrefix(name, prefix) }
	return slices.Contains(names, name) || slices.ContainsFunc(prefixes, starts)
}

// spaced joins lists of options as package args takes them.
func spaced(lists ...list) string { return strings.Join(slices.Concat(lists...), " ") }

// fitsAny reports whether word fits one of patterns, in which * is any text.
func fitsAny(patterns list, word string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return words.Glob(pattern, word) })
}
