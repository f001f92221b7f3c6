package mask

import (
	"strings"

	"github.com/belay-hooks/belay/internal/base/words"
)

// needle is one form of a value. It is found by an anchor: a few of its letters and digits, which
// no escaping changes. From there the rest is read in whatever way it is spelled.
type needle struct {
	value  *value
	text   string
	anchor int    // where the anchor starts in text
	lead   string // the anchor itself

	encoded bool // text is base64
	// The characters before and after text may hold some bits of the value too.
	sharesFirst, sharesLast bool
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
	if n.sharesFirst && isCode(start-1) {
		start--
	}
	if n.sharesLast && isCode(end) {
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
