package mask

import (
	"encoding/base64"
	"math"
	"strings"

	"github.com/belay-hooks/belay/internal/base/secrets"
	"github.com/belay-hooks/belay/internal/base/words"
)

// needle is one form of a value. It is found by an anchor: a few of its letters and digits, which
// no escaping changes. From there the rest is read in whatever way it is spelled.
type needle struct {
	value  *value
	text   string
	anchor int // where the anchor starts in text
	// For base64: the characters before and after text that hold some bits of the value.
	encoded       bool
	before, after int
}

const anchorSize = 3

// index finds many values in one pass over a text.
type index struct {
	sieve   *secrets.Sieve // marks an anchor with its bucket
	buckets [][]needle
	added   int
	loose   []needle // with too few letters in a row; each takes a pass of its own
}

func newIndex(values []value) (x index) {
	if len(values) == 0 {
		return x
	}
	x.sieve, x.buckets = new(secrets.Sieve), make([][]needle, min(8*len(values), math.MaxUint8))
	for i := range values {
		v := &values[i]
		x.add(needle{value: v, text: v.text})
		if v.strength == weak || v.strength == keyLine || len(v.text) < 6 {
			continue
		}
		// Base64 has three forms of a value, by the count of bytes before it.
		for lead := range 3 {
			code := base64.RawStdEncoding.EncodeToString([]byte("  "[:lead] + v.text))
			from, to := (lead*8+5)/6, (lead+len(v.text))*8/6
			x.add(needle{value: v, text: code[from:to], encoded: true, before: min(lead, 1), after: len(code) - to})
		}
	}
	return x
}

// add gives a needle two anchors, since a line end or a colour code may split one.
func (x *index) add(n needle) {
	anchors, run := 0, 0
	for i := 0; i < len(n.text) && anchors < 2; i++ {
		if run++; !isAlnum(n.text[i]) {
			run = 0
		}
		if run == anchorSize {
			n.anchor, anchors, run = i+1-anchorSize, anchors+1, 0
			bucket := x.sieve.Mark(n.text[n.anchor:])
			if *bucket == 0 {
				*bucket, x.added = uint8(x.added%len(x.buckets)+1), x.added+1
			}
			x.buckets[*bucket-1] = append(x.buckets[*bucket-1], n)
		}
	}
	if anchors == 0 {
		x.loose = append(x.loose, n)
	}
}

func (x *index) search(text string) (hits []hit) {
	if x.sieve == nil {
		return nil
	}
	try := func(n *needle, at int) {
		if h, ok := n.around(text, at); ok && (len(hits) == 0 || hits[len(hits)-1] != h) {
			hits = append(hits, h)
		}
	}
	for at, bucket := x.sieve.Next(text, 0); bucket != 0; at, bucket = x.sieve.Next(text, at+1) {
		for i := range x.buckets[bucket-1] {
			if n := &x.buckets[bucket-1][i]; text[at] == n.text[n.anchor] && text[at+1] == n.text[n.anchor+1] {
				try(n, at)
			}
		}
	}
	for _, n := range x.loose {
		for _, lead := range n.leads() {
			for at := 0; ; at++ {
				skipped := strings.Index(text[at:], lead)
				if skipped < 0 {
					break
				}
				at += skipped
				try(&n, at)
			}
		}
	}
	return hits
}

// leads anchors a loose needle at its first letters or, with none, at each way to spell its start.
func (n *needle) leads() []string {
	n.anchor = strings.IndexFunc(n.text, func(r rune) bool { return r < 128 && isAlnum(byte(r)) })
	if n.anchor < 0 {
		n.anchor = 0
		return []string{n.text[:1], "%", `\`}
	}
	if end := n.anchor + 2; end <= len(n.text) && isAlnum(n.text[end-1]) {
		return []string{n.text[n.anchor:end]}
	}
	return []string{n.text[n.anchor : n.anchor+1]}
}

// around finds the needle's value around a place that holds its anchor.
func (n *needle) around(text string, at int) (hit, bool) {
	end, ok := n.read(text, at, n.text[n.anchor:])
	if !ok {
		return hit{}, false
	}
	const longestSpelling, longestNoise = 7, 32
	start := at - n.anchor
	for ; n.anchor > 0; start-- {
		if start < max(at-n.anchor*longestSpelling-longestNoise, 0) {
			return hit{}, false
		}
		if reached, ok := n.read(text[:at+1], start, n.text[:n.anchor+1]); ok && reached == at+1 {
			break
		}
	}
	if n.encoded {
		return n.widened(text, start, end), true
	}
	if !isAlnum(n.text[0]) && n.text[0] != '\\' && start > 0 && text[start-1] == '\\' {
		start-- // the escape of its first character
	}
	return hit{start: start, end: end, value: n.value}, n.value.countsAt(text, start, end)
}

// read reads want from text at a place, and gives where it ends.
func (n *needle) read(text string, at int, want string) (end int, ok bool) {
	for start := at; want != ""; {
		if at == len(text) {
			return 0, false
		}
		read, matched := 1, 1
		if c := want[0]; text[at] != c || c == '%' || c == '\\' || c == '\'' || c == '&' {
			if read, matched = spelled(text[at:], want, n.encoded); read == 0 && at > start {
				read = noise(text[at:], n.encoded)
			}
			if read == 0 {
				return 0, false
			}
		}
		at, want = at+read, want[matched:]
	}
	return at, true
}

// widened takes in the characters that base64 shares between the value and its neighbours, and the padding.
func (n *needle) widened(text string, start, end int) hit {
	isCode := func(at int) bool {
		return at >= 0 && at < len(text) && (isAlnum(text[at]) || strings.IndexByte("+/-_", text[at]) >= 0)
	}
	if n.before > 0 && isCode(start-1) {
		start--
	}
	if n.after > 0 && isCode(end) {
		end++
		for padding := 0; padding < 2 && strings.HasPrefix(text[end:], "="); padding++ {
			end++
		}
	}
	return hit{start: start, end: end, value: n.value}
}

// countsAt keeps a value that ordinary text could hold from being found inside a word or, if it
// is weak, anywhere but in a password's place.
func (v *value) countsAt(text string, start, end int) bool {
	if v.strength >= strong {
		return true
	}
	before, after := text[max(start-80, 0):start], text[end:]
	if after != "" && isAlnum(after[0]) || endsInWord(before) {
		return false
	}
	if v.strength == plain || strings.HasSuffix(before, ":") && strings.HasPrefix(after, "@") {
		return true
	}
	name := strings.TrimRight(before, " \t\\\"'")
	assigned := strings.HasSuffix(name, "=") || strings.HasSuffix(name, ":")
	name = strings.TrimRight(name, " \t\\\"'=:")
	name = name[strings.LastIndexFunc(name, func(r rune) bool { return r < 128 && !isAlnum(byte(r)) && r != '_' && r != '-' })+1:]
	return (assigned || strings.HasPrefix(name, "--") || name == "password") && (name == v.name || secrecyOf(words.Split(name)) == sure)
}

// endsInWord is false after an escape or a colour code, although those end in a letter or digit.
func endsInWord(text string) bool {
	last := len(text) - 1
	switch {
	case last < 0 || !isAlnum(text[last]):
		return false
	case last >= 1 && text[last-1] == '\\', last >= 2 && text[last-2] == '%':
		return false
	}
	colour := strings.LastIndexByte(text, '\x1b')
	return colour < 0 || noise(text[colour:], false) != len(text)-colour
}
