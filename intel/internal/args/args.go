// Package args reads a command line as programs do: options bundled, long, abbreviated or
// after operands, up to "--".
//
// Options are named in space-separated lists such as "-r -R --r.ecursive". A dot marks how far
// a long option may be abbreviated.
package args

import (
	"cmp"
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

// Fits reports whether the line fits one of the patterns, which are separated by ";".
//
// A pattern lists the first operands in order. "a|b" is either word, "*" in a word is any text,
// and "..." is any number of operands. "-x|--y" demands one of those options anywhere, and "!-x"
// forbids it.
func (l Line) Fits(patterns string) bool {
	for pattern := range strings.SplitSeq(patterns, ";") {
		var wanted []string
		ok := true
		for part := range strings.FieldsSeq(pattern) {
			switch list := strings.ReplaceAll(part, "|", " "); part[0] {
			case '-':
				ok = ok && l.Has(list)
			case '!':
				ok = ok && !l.Has(list[1:])
			default:
				wanted = append(wanted, list)
			}
		}
		if ok && l.fitsFrom(wanted, 0) {
			return true
		}
	}
	return false
}

func (l Line) fitsFrom(wanted []string, at int) bool {
	if len(wanted) == 0 {
		return true
	}
	free := wanted[0] == "..."
	if free {
		wanted = wanted[1:]
	}
	for ; at < len(l.Operands); at++ {
		if words.Fits(wanted[0], value.Literal(l.Operands[at])) && l.fitsFrom(wanted[1:], at+1) {
			return true
		}
		if !free && !l.Loose[at] {
			break
		}
	}
	return false
}
