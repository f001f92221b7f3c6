// Package args reads a command line as programs do: options bundled, long, abbreviated or
// after operands, up to "--".
//
// Options are named in space-separated lists such as "-r -R --recursive".
package args

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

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

	abbreviated bool   // Name also stands for the options that start with it
	next        string // the argument that follows
}

// Style is how one program reads its options.
type Style struct {
	// Abbreviates says that the start of a long option will do, as with getopt_long and argparse.
	Abbreviates bool
	// Whole lists its options that are also the start of another, such as git's --force.
	Whole []string
	// Switches lists options that are known to take no value.
	Switches []string
}

// Parse is [Style.Parse] for a program that takes long options only in full.
func Parse(argv []string, valued string) Line { return Style{}.Parse(argv, valued) }

// Leading is [Style.Leading] for such a program.
func Leading(argv []string, valued string) Line { return Style{}.Leading(argv, valued) }

// Parse reads options anywhere in argv. The options in valued take a value.
func (s Style) Parse(argv []string, valued string) Line { return s.parse(argv, valued, false) }

// Leading reads options up to the first operand, as a wrapper does.
func (s Style) Leading(argv []string, valued string) Line { return s.parse(argv, valued, true) }

func (s Style) parse(argv []string, valued string, leading bool) Line {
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
			wants := s.addOptions(&line, arg, valued)
			last := &line.Options[len(line.Options)-1]
			settled := last.Value != "" || strings.HasSuffix(arg, "=") || slices.ContainsFunc(s.Switches, last.Is)
			loose = !wants && !settled
			switch {
			case i+1 == len(argv):
			case wants:
				i++
				last.Value = argv[i]
			default:
				last.next = argv[i+1]
			}
		}
	}
	return line
}

// addOptions reports whether the last option in arg takes the next argument as its value.
func (s Style) addOptions(l *Line, arg, valued string) bool {
	word, text, attached := strings.Cut(arg, "=")
	if long := arg[1] == '-'; long || len(word) > 2 && words.Has(valued, word) {
		o := Option{Name: word, Value: text, Word: word}
		o.abbreviated = s.Abbreviates && long && len(word) > 2 && !slices.Contains(s.Whole, word) && !words.Has(valued, word)
		l.Options = append(l.Options, o)
		return !attached && o.Is(valued)
	}
	const longBundle = 64 // from here on, only a letter that is new can change anything
	var seen [utf8.RuneSelf]bool
	for at, r := range arg[1:] {
		letter := min(r, utf8.RuneSelf-1)
		if at >= longBundle && seen[letter] {
			continue
		}
		seen[letter] = true
		name, rest := "-"+string(r), arg[1+at+len(string(r)):]
		takes := words.Has(valued, name)
		if takes || strings.HasPrefix(rest, "=") {
			l.Options = append(l.Options, Option{Name: name, Value: cmp.Or(strings.TrimPrefix(rest, "="), rest), Word: word})
			return takes && rest == ""
		}
		l.Options = append(l.Options, Option{Name: name, Word: word})
	}
	return false
}

// Is reports whether the option is one of list. Help and version count only in full: git reads --h as --hard.
func (o Option) Is(list string) bool {
	if words.Has(list, o.Name) || len(o.Word) > 2 && words.Has(list, o.Word) {
		return true
	}
	if o.abbreviated {
		for name := range strings.FieldsSeq(list) {
			if strings.HasPrefix(name, o.Name) && name != "--help" && name != "--version" {
				return true
			}
		}
	}
	return false
}

// negates reports whether the option is one of list with "no-" before it.
func (o Option) negates(list string) bool {
	name, ok := strings.CutPrefix(o.Name, "--no-")
	return ok && name != "" && Option{Name: "--" + name, abbreviated: o.abbreviated}.Is(list)
}

// Has reports whether an option of list is given, and not switched off as by --dry-run=false or --no-dry-run.
func (l Line) Has(list string) bool {
	return l.isOn(list, func(o Option) bool { return words.Has("false False none", o.Value) })
}

// Surely is Has for an option that excuses the line, which must be on however the program reads it:
// npm takes the false in "--dry-run false" for a value.
func (l Line) Surely(list string) bool {
	return l.isOn(list, func(o Option) bool {
		text := strings.ToLower(cmp.Or(o.Value, o.next))
		return words.Has("false f no n off none null 0", text) || !value.OnlyWildcards(o.Value)
	})
}

func (l Line) isOn(list string, isOff func(Option) bool) bool {
	on := false
	for _, o := range l.Options {
		if o.Is(list) {
			on = !isOff(o)
		} else if on && o.negates(list) {
			on = false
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
