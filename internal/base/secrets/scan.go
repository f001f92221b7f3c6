package secrets

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/belay-hooks/belay/internal/base/words"
)

// Span is the place of one secret in a text.
type Span struct {
	Start, End int
	// Kind names its format, such as "GitHub token", or the variable or header that it follows.
	Kind string

	prefix   int     // the length of the issuer's mark
	format   *format // nil for what is known by its surroundings
	doubtful bool
}

// IsToken reports whether the secret is known by its own form, and not by what stands around it.
func (s Span) IsToken() bool { return s.format != nil }

// Leaks gives the places of what are surely secrets, in order. In doubt it gives nothing, so
// placeholders, examples, hashes and code that names a secret are left out.
func Leaks(text string) []Span {
	return joinLines(text, slices.DeleteFunc(shapes(text), func(s Span) bool {
		return s.doubtful || s.format != nil && !s.format.isLive(text[s.Start:s.End], s.prefix)
	}))
}

// Find names the formats of the providers' tokens and private keys in text, leaving out
// placeholders and documented examples.
func Find(text string) []string {
	var names []string
	for _, s := range shapes(text) {
		// Web tokens and test keys are too common in tests to count.
		issued := s.format != nil && s.Kind != jwt && s.Kind != stripeTest || s.Kind == KeyBlock
		if issued && !slices.Contains(names, s.Kind) && !isMadeUp(text[s.Start+s.prefix:s.End]) {
			names = append(names, s.Kind)
		}
	}
	return names
}

// cue is text at which a secret may start, or which announces one.
type cue struct {
	text   string
	format *format
	// read looks around a cue that is no format's prefix. It also says how far no cue of its own
	// kind need be read again, which keeps the scan linear.
	read func(text string, at int) (found []Span, end int)
	next uint8 // another cue in the same cell of the sieve
}

// cues are indexed on first use. The first in the list is left empty, to mean none.
var cues struct {
	asked atomic.Int64 // how many texts have come
	once  sync.Once
	list  []cue
	sieve sieve // marks a word with its place in the list
}

const urlMark, pemBegin, puttyBegin = "://", "-----BEGIN ", "PuTTY-User-Key-File-"

func hasCue(text string) bool {
	return words.Mentions(text, urlMark+" "+pemBegin+" "+encodedBegin+" "+puttyBegin) || words.Mentions(strings.ToLower(text), announcers) ||
		slices.ContainsFunc(formats, func(f format) bool { return words.Mentions(text, f.prefixes) })
}

func indexCues() {
	list := append(make([]cue, 1, 160), cue{text: urlMark, read: readURL}, cue{text: pemBegin, read: readKeyBlock},
		cue{text: encodedBegin, read: readEncodedKey}, cue{text: puttyBegin, read: readKeyBlock})
	for word := range strings.FieldsSeq(announcers) {
		list = append(list, cue{text: word, read: readAnnounced})
	}
	for i := range formats {
		for prefix := range strings.FieldsSeq(formats[i].prefixes) {
			list = append(list, cue{text: prefix, format: &formats[i]})
		}
	}
	for i := len(list) - 1; i > 0; i-- {
		first := cues.sieve.mark(list[i].text)
		list[i].next, *first = *first, uint8(i)
	}
	cues.list = list
}

// shapes reads the text once, and gives spans in order that do not overlap. A token or a key counts
// by its form alone, and all else only if it looks real.
func shapes(text string) []Span {
	// Most hooks see a few short texts with no cue, and are spared the index.
	const short, few = 1 << 10, 8
	if len(text) < shortestToken || len(text) < short && cues.asked.Add(1) <= few && !hasCue(text) {
		return nil
	}
	cues.once.Do(indexCues)
	var spans []Span
	var read [256]int // how far each cue has got
	for at, i := cues.sieve.next(text, 0); i != 0; at, i = cues.sieve.next(text, at+1) {
		for ; i != 0; i = cues.list[i].next {
			c := &cues.list[i]
			switch {
			case at < read[i] || len(text)-at < len(c.text) || text[at+len(c.text)-1]|0x20 != c.text[len(c.text)-1]|0x20:
			case c.format == nil:
				if strings.EqualFold(text[at:at+len(c.text)], c.text) {
					var found []Span
					found, read[i] = c.read(text, at)
					spans = append(spans, found...)
				}
			case strings.HasPrefix(text[at:], c.text) && startsToken(text, at, c.text):
				var s Span
				if s, read[i] = c.format.token(text, at, c.text); s.End > 0 {
					spans = append(spans, s)
				}
			}
		}
	}
	return disjoint(spans)
}

// disjoint sorts spans and joins those that overlap. Of two with one start, a format names both.
func disjoint(spans []Span) []Span {
	slices.SortStableFunc(spans, func(a, b Span) int {
		if a.Start != b.Start {
			return a.Start - b.Start
		}
		return b.prefix - a.prefix
	})
	kept := spans[:0]
	for _, s := range spans {
		if last := len(kept) - 1; last >= 0 && s.Start < kept[last].End {
			kept[last].End, kept[last].doubtful = max(kept[last].End, s.End), kept[last].doubtful && s.doubtful
		} else {
			kept = append(kept, s)
		}
	}
	return kept
}
