package checkpoint

import (
	"bytes"
	"iter"
)

// Texts are compared by their words alone, in any letter case, so that no formatter makes a difference.

// word is the hash and the length of a run of letters and digits.
type word struct {
	hash   uint64
	length int
}

func wordsOf(text []byte) iter.Seq[word] {
	const offset, prime = 14695981039346656037, 1099511628211 // FNV-1a
	return func(yield func(word) bool) {
		w := word{hash: offset}
		for _, c := range text {
			switch {
			case c >= '0' && c <= '9', c|0x20 >= 'a' && c|0x20 <= 'z', c >= 0x80:
				w = word{(w.hash ^ uint64(c|0x20)) * prime, w.length + 1}
				// Scripts with no spaces have no words to speak of, so a long run counts as several.
				if w.length < 12 || c < 0x80 || w.hash>>20%8 != 0 {
					continue
				}
			case w.length == 0:
				continue
			}
			if !yield(w) {
				return
			}
			w = word{hash: offset}
		}
		if w.length > 0 {
			yield(w)
		}
	}
}

// phrasesOf gives each three words in a row as one word, of length 1.
func phrasesOf(text []byte) iter.Seq[word] {
	return func(yield func(word) bool) {
		var first, second uint64
		for w := range wordsOf(text) {
			if first != 0 && !yield(word{first*31*31 + second*31 + w.hash, 1}) {
				return
			}
			first, second = second, w.hash
		}
	}
}

// linesOf gives each line that has a word, as one word.
func linesOf(text []byte) iter.Seq[word] {
	return func(yield func(word) bool) {
		for line := range bytes.Lines(text) {
			var whole word
			for w := range wordsOf(line) {
				whole = word{whole.hash*31 + w.hash, whole.length + w.length}
			}
			if whole.length > 0 && !yield(whole) {
				return
			}
		}
	}
}

// distinct counts each of some words once.
func distinct(all iter.Seq[word]) bag {
	b := bag{}
	for w := range all {
		b[w.hash] = w.length
	}
	return b
}

// passage is the lines and phrases that one text has and another lacks.
type passage struct{ lines, phrases bag }

func onlyIn(text, other []byte) passage {
	return passage{
		lines:   distinct(linesOf(text)).without(distinct(linesOf(other))),
		phrases: counted(phrasesOf(text)).without(counted(phrasesOf(other))),
	}
}

// movedTo reports whether enough of a passage is in another to call it moved. Phrases outlast a
// formatter, but texts of one pattern share many, so they must be nearly all there.
func (p passage) movedTo(other passage) bool {
	return p.lines.shareIn(other.lines) >= 0.5 || p.phrases.shareIn(other.phrases) >= 0.85
}

// bag counts letters by the word that they stand in.
type bag map[uint64]int

func counted(all iter.Seq[word]) bag {
	b := bag{}
	for w := range all {
		b[w.hash] += w.length
	}
	return b
}

func (b bag) without(other bag) bag {
	rest := bag{}
	for hash, letters := range b {
		if letters > other[hash] {
			rest[hash] = letters - other[hash]
		}
	}
	return rest
}

func (b bag) letters() (total int) {
	for _, letters := range b {
		total += letters
	}
	return total
}

// shareIn is the part of a bag's letters that another has too.
func (b bag) shareIn(other bag) float64 {
	shared := 0
	for hash, letters := range b {
		shared += min(letters, other[hash])
	}
	return float64(shared) / float64(max(b.letters(), 1))
}

func isBlank(text []byte) bool { return len(bytes.TrimSpace(text)) == 0 }

func isBinary(content []byte) bool { return bytes.IndexByte(content[:min(len(content), 8000)], 0) >= 0 }

// isValue reports whether a text is too little to tell an edit from a replacement: a counter, say, or a version.
func isValue(old, now bag) bool {
	const few, veryFew = 8, 5
	return old.letters() < veryFew || old.letters() < few && (len(old) == len(now) || old.shareIn(now) > 0)
}

// isReplaced reports whether little of old lives on in now: next to none of its lines, or less than
// half of its words and a fifth of its phrases. Sorting and formatting keep the words, and a rename
// keeps some lines and most phrases.
func isReplaced(old, now []byte) bool {
	if isBinary(old) && isBinary(now) && bytes.HasPrefix(now, old[:min(len(old), 4)]) {
		return len(now) < len(old)/2 // an image or a database that its program wrote again
	}
	had, has := counted(wordsOf(old)), counted(wordsOf(now))
	kept := had.shareIn(has)
	if kept >= 0.9 || isValue(had, has) {
		return false
	}
	const severalLines = 4
	if lines := distinct(linesOf(old)); len(lines) >= severalLines && lines.shareIn(distinct(linesOf(now))) < 0.1 {
		return true
	}
	return kept < 0.5 && distinct(phrasesOf(old)).shareIn(distinct(phrasesOf(now))) < 0.2
}

// dropsWork reports whether now has next to nothing of some lines that old had added to a committed
// text, and little in their place. A revert looks so when something else has touched the file too.
func dropsWork(committed, old, now []byte) bool {
	const someLines = 12 // phrases
	base, had, has := distinct(phrasesOf(committed)), distinct(phrasesOf(old)), distinct(phrasesOf(now))
	work := had.without(base)
	return len(work) >= someLines && work.shareIn(has) <= 0.1 && len(has.without(had).without(base))*4 < len(work)
}

// sameButLayout reports whether two texts differ at most as a formatter would make them.
func sameButLayout(a, b []byte) bool {
	squeeze := func(text []byte) []byte {
		kept := make([]byte, 0, len(text))
		for _, c := range text {
			switch c {
			case ' ', '\t', '\r', '\n', ',', ';':
			case '\'':
				kept = append(kept, '"')
			default:
				kept = append(kept, c)
			}
		}
		return kept
	}
	return bytes.Equal(squeeze(a), squeeze(b))
}
