// Package words looks names up in space-separated lists. Belay's tables are such string
// constants because, unlike maps, they cost a hook nothing at start-up.
package words

import "strings"

// Has reports whether list holds word.
func Has(list, word string) bool {
	if word == "" || strings.Contains(word, " ") {
		return false
	}
	for from := 0; ; {
		i := strings.Index(list[from:], word)
		if i < 0 {
			return false
		}
		start, end := from+i, from+i+len(word)
		if (start == 0 || list[start-1] == ' ') && (end == len(list) || list[end] == ' ') {
			return true
		}
		from = start + 1
	}
}

// Fits reports whether word fits an entry of list, in which * stands for any text.
func Fits(list, word string) bool {
	for list != "" {
		end := strings.IndexByte(list, ' ')
		if end < 0 {
			end = len(list)
		}
		if pattern := list[:end]; pattern != "" && Glob(pattern, word) {
			return true
		}
		list = list[min(end+1, len(list)):]
	}
	return false
}

// Glob reports whether word fits pattern, in which * stands for any text.
func Glob(pattern, word string) bool {
	// Most patterns of a list fail at their first or last byte.
	if pattern != "" && word != "" {
		first, last := pattern[0], pattern[len(pattern)-1]
		if first != '*' && first != word[0] || last != '*' && last != word[len(word)-1] {
			return false
		}
	}
	head, pattern, wild := strings.Cut(pattern, "*")
	word, ok := strings.CutPrefix(word, head)
	if !ok || !wild {
		return ok && word == ""
	}
	for {
		if head, pattern, wild = strings.Cut(pattern, "*"); !wild {
			return strings.HasSuffix(word, head)
		}
		if _, word, ok = strings.Cut(word, head); !ok {
			return false
		}
	}
}

// Mentions reports whether text contains an entry of list.
func Mentions(text, list string) bool {
	for word := range strings.FieldsSeq(list) {
		if strings.Contains(text, word) {
			return true
		}
	}
	return false
}

// Split breaks a name such as deleteRepo, DELETE_REPO or delete-repo into lower-case words.
func Split(name string) []string {
	var b strings.Builder
	var last byte
	for _, c := range []byte(name) {
		switch {
		case c >= 'A' && c <= 'Z':
			if last >= 'a' && last <= 'z' {
				b.WriteByte(' ')
			}
			b.WriteByte(c - 'A' + 'a')
		case c >= 'a' && c <= 'z', c >= '0' && c <= '9':
			b.WriteByte(c)
		default:
			b.WriteByte(' ')
		}
		last = c
	}
	return strings.Fields(b.String())
}
