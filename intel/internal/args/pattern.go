package args

import (
	"slices"
	"strings"

	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/words"
)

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
	// Except lists words that fit no step.
	Except []string
	// Sure keeps an operand that may be an option's value from fitting a step.
	Sure bool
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
			if doubtful := p.Sure && l.Loose[at]; !doubtful && p.takes(step, value.Literal(operand)) {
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
	if slices.ContainsFunc(p.Except, fits) {
		return false
	}
	if step < len(p.First) {
		return slices.ContainsFunc(p.First[step], fits)
	}
	return slices.ContainsFunc(p.Later[step-len(p.First)], fits)
}
