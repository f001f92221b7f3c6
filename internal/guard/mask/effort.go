package mask

import (
	"slices"
	"strings"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/base/secrets"
	"github.com/belay-hooks/belay/internal/base/words"
)

// effort is how far the search for known values goes. It is 0 before the first.
type effort int

const (
	// quick is for text with no long key in it. It passes over the files that are known to hold nothing else.
	quick effort = iota + 1
	// usual reads the environment, and the small files that were there a moment ago.
	usual
	// thorough looks for new files, and also reads large ones and private keys.
	thorough
)

// effortFor spares most small results the thorough search, which is for a call that speaks of
// secrets, or text with a word that could be a key or a password.
func effortFor(tool event.Tool, text string) effort {
	const large = 16 << 10
	if len(text) > large || speaksOfSecrets(tool.Command) || slices.ContainsFunc(tool.Paths, speaksOfSecrets) {
		return thorough
	}
	needed := quick
	for at := 0; at < len(text); at++ {
		start := at
		for at < len(text) && text[at] > ' ' {
			at++
		}
		if !mayBeKey(text[start:at]) {
			continue
		}
		if needed = usual; !strings.HasSuffix(text[:start], "commit ") {
			return thorough
		}
	}
	return needed
}

func speaksOfSecrets(text string) bool {
	return words.Mentions(words.Cut(text, 4<<10), ".env secret cred .key")
}

// longKey is how many letters and digits in a row stay so in any encoding.
const longKey = 16

// hasLongKey reports whether any text with this value in it takes more than the quick effort.
func hasLongKey(value string) bool {
	for run := range strings.FieldsFuncSeq(value, func(r rune) bool { return r >= 128 || !isAlnum(byte(r)) }) {
		if len(run) >= longKey && strings.ContainsAny(run, "0123456789") {
			return true
		}
	}
	return false
}

// mayBeKey is true of a word that mixes letters with digits or is long, unless it is a time, a
// commit's short name or a name made of words.
func mayBeKey(word string) bool {
	const mixed, shortHash = 8, 12
	if len(word) < mixed {
		return false
	}
	mixedRuns := 0
	for at := 0; at < len(word); at++ {
		start := at
		var letters, digits, capitals, hexLetters int
		for ; at < len(word) && isAlnum(word[at]); at++ {
			switch c := word[at]; {
			case isDigit(c):
				digits++
			case c < 'a':
				letters, capitals = letters+1, capitals+1
			case c <= 'f':
				letters, hexLetters = letters+1, hexLetters+1
			default:
				letters++
			}
		}
		switch run := word[start:at]; {
		case len(run) >= longKey && (digits > 0 || capitals == 0 || secrets.Random(run)):
			return true
		case letters == 0 || digits == 0, letters == 1 && strings.ContainsAny(run, "TZv"):
		case letters == hexLetters && len(run) >= 7 && len(run) <= shortHash:
			mixedRuns++ // a UUID has several
		case len(run) >= mixed:
			return true
		case len(run) >= 3:
			mixedRuns++
		}
	}
	return mixedRuns > 1
}

func isAlnum(c byte) bool { return c|0x20-'a' < 26 || isDigit(c) }
func isDigit(c byte) bool { return c-'0' < 10 }
