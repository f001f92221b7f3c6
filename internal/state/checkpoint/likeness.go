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

// phrasesOf gives a hash for each three words in a row.
func phrasesOf(text []byte) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		var first, second uint64
		for w := range wordsOf(text) {
			if first != 0 && !yield(first*31*31+second*31+w.hash) {
				return
			}
			first, second = second, w.hash
		}
	}
}

// likeness is a set of phrases.
type likeness struct{ phrases map[uint64]bool }

// addNew adds the phrases of now that old lacks.
func (l *likeness) addNew(old, now []byte) {
	if l.phrases == nil {
		l.phrases = map[uint64]bool{}
	}
	had := map[uint64]bool{}
	for phrase := range phrasesOf(old) {
		had[phrase] = true
	}
	for phrase := range phrasesOf(now) {
		if !had[phrase] {
			l.phrases[phrase] = true
		}
	}
}

// share is the part of a text's distinct phrases that the set has.
func (l *likeness) share(text []byte) float64 {
	found, seen := 0, map[uint64]bool{}
	for phrase := range phrasesOf(text) {
		if !seen[phrase] && l.phrases[phrase] {
			found++
		}
		seen[phrase] = true
	}
	return float64(found) / float64(max(len(seen), 1))
}

// holds reports whether enough of a text is in the set to call it moved.
func (l *likeness) holds(text []byte) bool { return len(l.phrases) > 0 && l.share(text) >= 0.5 }

// bag counts letters by the word that they stand in.
type bag map[uint64]int

func bagOf(text []byte) bag {
	b := bag{}
	for w := range wordsOf(text) {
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

func isBlank(text []byte) bool { return len(bytes.TrimSpace(text)) == 0 }

func isBinary(content []byte) bool { return bytes.IndexByte(content[:min(len(content), 8000)], 0) >= 0 }

// fewLetters is too little text to tell an edit from a replacement: a counter, say, or a version.
const fewLetters = 8

// isReplaced reports whether little of old lives on in now: less than half of its words, and less
// than a fifth of its phrases. Sorting keeps the words, and a rename most of the phrases.
func isReplaced(old, now []byte) bool {
	if isBinary(old) && isBinary(now) && bytes.HasPrefix(now, old[:min(len(old), 4)]) {
		return len(now) < len(old)/2 // an image or a database that its program wrote again
	}
	had := bagOf(old)
	if total := had.letters(); total < fewLetters || had.without(bagOf(now)).letters()*2 <= total {
		return false
	}
	var kept likeness
	kept.addNew(nil, now)
	return kept.share(old) < 0.2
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
