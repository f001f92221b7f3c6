package shell

import (
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/belay-hooks/belay/intel/internal/proc"
)

// maxBraceWords bounds the words that one word's braces expand to.
const maxBraceWords = 16 << 10

// eachBraced calls use with each word that the braces in word expand to, or with word if it has none.
// The library's package for this compiles patterns at start-up, which every call would pay for.
func eachBraced(p *proc.Proc, word *syntax.Word, use func(*syntax.Word)) {
	open := countUnquoted(word, "{")
	if open > maxNesting { // the time to find them grows with their square
		p.Stop("its braces are nested too deeply")
		return
	}
	if open > 0 && !p.Steps(countUnquoted(word, ",")+countUnquoted(word, "..")) { // each may become a node
		return
	}
	braced := *word // SplitBraces changes its word, and a loop comes by again
	if !syntax.SplitBraces(&braced) {
		use(word)
		return
	}
	walk := braceWalk{p: p, use: use}
	walk.from(nil, &partsLeft{parts: braced.Parts})
}

func countUnquoted(word *syntax.Word, sign string) (n int) {
	for _, part := range word.Parts {
		if unquoted, ok := part.(*syntax.Lit); ok {
			n += strings.Count(unquoted.Value, sign)
		}
	}
	return n
}

// braceWalk goes through the choices in a word, depth first.
type braceWalk struct {
	p     *proc.Proc
	use   func(*syntax.Word)
	words int
}

// partsLeft is the rest of a choice, and then that of the choices around it.
type partsLeft struct {
	parts []syntax.WordPart
	outer *partsLeft
}

// from gives every word that starts with head, and reports whether the analysis goes on.
func (w *braceWalk) from(head []syntax.WordPart, left *partsLeft) bool {
	const partsPerStep = 16
	for ; left != nil; left = left.outer {
		for i, part := range left.parts {
			if braces, ok := part.(*syntax.BraceExp); ok {
				return w.choose(head, braces, &partsLeft{left.parts[i+1:], left.outer})
			}
			head = append(head, part)
		}
	}
	if w.words++; w.words > maxBraceWords {
		w.p.Stop("its braces expand to more than 16,384 words")
	}
	if w.p.Steps(1 + len(head)/partsPerStep) {
		w.use(&syntax.Word{Parts: head})
	}
	return !w.p.Stopped()
}

func (w *braceWalk) choose(head []syntax.WordPart, braces *syntax.BraceExp, left *partsLeft) bool {
	if !braces.Sequence {
		for _, choice := range braces.Elems {
			if !w.from(head, &partsLeft{choice.Parts, left}) {
				return false
			}
		}
		return true
	}
	s := readSequence(braces.Elems)
	for i := uint64(0); w.from(append(head, &syntax.Lit{Value: s.item(i)}), left); i++ {
		if i == s.last {
			return true
		}
	}
	return false
}

// sequence is {1..9}, {09..01..2} or {a..z}. It counts items, so that no number can overflow past its end.
type sequence struct {
	first, step int64
	last        uint64 // the index of the last item
	letters     bool
	width       int // to which numbers are filled with zeros
}

// readSequence takes the two ends and the step, which SplitBraces has checked.
func readSequence(fields []*syntax.Word) sequence {
	s := sequence{step: 1}
	var ends [2]int64
	filled := false
	for i := range ends {
		text := fields[i].Lit()
		var err error
		if ends[i], err = strconv.ParseInt(text, 10, 64); err != nil {
			ends[i], s.letters = int64(text[0]), true
		}
		digits := strings.TrimPrefix(text, "-")
		filled, s.width = filled || len(digits) > 1 && digits[0] == '0', max(s.width, len(text))
	}
	if !filled {
		s.width = 0
	}
	if len(fields) > len(ends) {
		if step, _ := strconv.ParseInt(fields[len(ends)].Lit(), 10, 64); step != 0 {
			s.step = max(step, -step) // its sign means nothing
		}
	}
	s.first, s.last = ends[0], uint64(max(ends[0], ends[1])-min(ends[0], ends[1]))/uint64(s.step)
	if ends[1] < ends[0] {
		s.step = -s.step
	}
	return s
}

func (s sequence) item(i uint64) string {
	n := s.first + int64(i)*s.step
	if s.letters {
		return string(rune(n))
	}
	text := strconv.FormatInt(n, 10)
	digits := strings.TrimPrefix(text, "-")
	return text[:len(text)-len(digits)] + strings.Repeat("0", max(0, s.width-len(text))) + digits
}
