// Package args reads a command line as programs do: options bundled, long, abbreviated or
// after operands, up to "--".
//
// Options are named in space-separated lists such as "-r -R --r.ecursive". A dot marks how far
// a long option may be abbreviated.
package args

import (
	"cmp"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/words"
)

// Line is a parsed command line.
type Line struct {
	Options  []Option
	Operands []string
	// Dashes is the number of operands before "--", or -1 without one.
	Dashes int
	// Loose marks the operands that follow an option of unknown arity, and so may be its value.
	Loose []bool
}

// Option is one option as given.
type Option struct {
	Name, Value string
	Word        string // the whole argument up to any "=", for one-dash options such as -destroy
}

// Parse reads options anywhere in argv. The options in valued take a value.
func Parse(argv []string, valued string) Line { return parse(argv, valued, false) }

// Leading reads options up to the first operand, as a wrapper does.
func Leading(argv []string, valued string) Line { return parse(argv, valued, true) }

func parse(argv []string, valued string, leading bool) Line {
	line := Line{Dashes: -1}
	var loose, done bool
	for i := 0; i < len(argv); i++ {
		switch arg := argv[i]; {
		case arg == "--" && !done:
			line.Dashes, done, loose = len(line.Operands), true, false
		case done || len(arg) < 2 || arg[0] != '-':
			line.Operands, line.Loose = append(line.Operands, arg), append(line.Loose, loose)
			loose, done = false, done || leading
		default:
			wants := line.addOptions(arg, valued)
			loose = !wants && line.Options[len(line.Options)-1].Value == "" && !strings.HasSuffix(arg, "=")
			if wants && i+1 < len(argv) {
				i++
				line.Options[len(line.Options)-1].Value = argv[i]
			}
		}
	}
	return line
}

// addOptions reports whether the last option in arg takes the next argument as its value.
func (l *Line) addOptions(arg, valued string) bool {
	word, text, attached := strings.Cut(arg, "=")
	if arg[1] == '-' || len(word) > 2 && words.Has(valued, word) {
		l.Options = append(l.Options, Option{word, text, word})
		return !attached && names(valued, word)
	}
	for at, r := range arg[1:] {
		name, rest := "-"+string(r), arg[1+at+len(string(r)):]
		takes := words.Has(valued, name)
		if takes || strings.HasPrefix(rest, "=") {
			l.Options = append(l.Options, Option{name, cmp.Or(strings.TrimPrefix(rest, "="), rest), word})
			return takes && rest == ""
		}
		l.Options = append(l.Options, Option{name, "", word})
	}
	return false
}

func names(list, given string) bool {
	for name := range strings.FieldsSeq(list) {
		short, rest, _ := strings.Cut(name, ".")
		if more, ok := strings.CutPrefix(given, short); ok && strings.HasPrefix(rest, more) {
			return true
		}
	}
	return false
}

// Is reports whether the option is one of list.
func (o Option) Is(list string) bool {
	return names(list, o.Name) || len(o.Word) > 2 && words.Has(list, o.Word)
}

// Has reports whether an option of list is given, and not switched off as in --dry-run=false.
func (l Line) Has(list string) bool {
	on := false
	for _, o := range l.Options {
		if o.Is(list) {
			on = !words.Has("false False none", o.Value)
		}
	}
	return on
}

// Values gives the values of the options of list, in order.
func (l Line) Values(list string) []string {
	var values []string
	for _, o := range l.Options {
		if o.Is(list) {
			values = append(values, o.Value)
		}
	}
	return values
}

// Value gives the value of the last option of list, or "".
func (l Line) Value(list string) string {
	if values := l.Values(list); len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

// Operand gives the operand at i, or "".
func (l Line) Operand(i int) string {
	if i < 0 || i >= len(l.Operands) {
		return ""
	}
	return l.Operands[i]
}

// From gives the operands from i on.
func (l Line) From(i int) []string { return l.Operands[min(i, len(l.Operands)):] }

// Begins reports whether the first operands are, in order, one of each list. In a word, * is any text.
func (l Line) Begins(lists ...string) bool {
	first := make([][]string, len(lists))
	for i, list := range lists {
		first[i] = strings.Fields(list)
	}
	return l.Find(Pattern{First: first}) >= 0
}

// Pattern describes operands. Each step lists the words that may stand there, in which * is any text.
type Pattern struct {
	First [][]string // the first operands
	Later [][]string // operands that follow one another somewhere after those
}

// Find gives the number of operands up to the end of the pattern, or -1 if the line does not fit it.
// An operand that may be an option's value may be skipped.
func (l Line) Find(p Pattern) int {
	steps := len(p.First) + len(p.Later)
	reached := uint(1) // bit n says that n steps may have been taken
	for at, operand := range l.Operands {
		if reached>>steps == 1 {
			return at
		}
		var next uint
		for step := range steps {
			if reached&(1<<step) == 0 {
				continue
			}
			if l.Loose[at] || step == len(p.First) {
				next |= 1 << step
			}
			if p.takes(step, value.Literal(operand)) {
				next |= 2 << step
			}
		}
		if reached = next; reached == 0 {
			return -1
		}
	}
	if reached>>steps == 1 {
		return len(l.Operands)
	}
	return -1
}

func (p Pattern) takes(step int, operand string) bool {
	fits := func(word string) bool { return words.Glob(word, operand) }
	if step < len(p.First) {
		return slices.ContainsFunc(p.First[step], fits)
	}
	return slices.ContainsFunc(p.Later[step-len(p.First)], fits)
}
