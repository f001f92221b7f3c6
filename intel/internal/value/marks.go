package value

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"
)

// Marks yields the offset and rune of each hole and wildcard in text.
func Marks(text string) iter.Seq2[int, rune] {
	return func(yield func(int, rune) bool) {
		if strings.IndexByte(text, markStart) < 0 && strings.IndexByte(text, markStart+1) < 0 {
			return
		}
		for at, r := range text {
			if r >= firstMark && !yield(at, r) {
				return
			}
		}
	}
}

// Index gives the offset of the first mark in text, or -1.
func Index(text string) int {
	for at := range Marks(text) {
		return at
	}
	return -1
}

// Known reports whether text has neither holes nor wildcards.
func Known(text string) bool { return Index(text) < 0 }

// IsWildcard reports whether mark is one of the three wildcards.
func IsWildcard(mark string) bool { return mark == Star || mark == AnyChar || mark == Bracket }

// OnlyWildcards reports whether text has no holes.
func OnlyWildcards(text string) bool { return Known(Literal(text)) }

// Clean makes outside text safe to use as a value: valid UTF-8 that cannot pose as a hole.
func Clean(text string) string {
	if utf8.ValidString(text) && Known(text) {
		return text
	}
	return strings.Map(func(r rune) rune {
		if r >= firstMark {
			return utf8.RuneError
		}
		return r
	}, text)
}

// Wild makes the wildcards of an unquoted text active.
func Wild(text string) string {
	if !strings.ContainsAny(text, "*?[") {
		return text
	}
	text = strings.ReplaceAll(strings.ReplaceAll(text, "*", Star), "?", AnyChar)
	if open := strings.IndexByte(text, '['); open >= 0 && strings.LastIndexByte(text, ']') > open+1 {
		text = strings.ReplaceAll(text, "[", Bracket)
	}
	return text
}

// Literal is the text that a program gets when its wildcards match no file.
func Literal(text string) string {
	if Known(text) {
		return text
	}
	return strings.ReplaceAll(strings.ReplaceAll(strings.ReplaceAll(text, Star, "*"), AnyChar, "?"), Bracket, "[")
}

// Match reports whether name fits pattern, taking each hole for any text. A slash is not special.
func Match(pattern, name string) bool {
	var b strings.Builder
	for _, r := range pattern {
		switch mark := string(r); {
		case IsWildcard(mark):
			b.WriteString(Literal(mark))
		case r >= firstMark:
			b.WriteByte('*')
		case strings.ContainsRune(`*?[{}\`, r):
			b.WriteString(`\` + mark)
		default:
			b.WriteRune(r)
		}
	}
	const slash = "\x00"
	ok, _ := doublestar.Match(strings.ReplaceAll(b.String(), "/", slash), strings.ReplaceAll(name, "/", slash))
	return ok
}

// Globbing holds the options with which a shell matches wildcards.
type Globbing struct {
	Dots    bool // a wildcard matches a leading dot
	AnyCase bool
}

// MatchPath matches as a shell does: folder by folder.
func (g Globbing) MatchPath(pattern, path string) bool {
	if g.AnyCase {
		pattern, path = strings.ToLower(pattern), strings.ToLower(path)
	}
	names := strings.Split(path, "/")
	// reached[i] says that the parts of the pattern so far can match the first i names.
	reached := make([]bool, len(names)+1)
	reached[0] = true
	for more := true; more; {
		var part string
		part, pattern, more = strings.Cut(pattern, "/")
		if part == Star+Star && more {
			for i := range names {
				reached[i+1] = reached[i+1] || reached[i]
			}
			continue
		}
		for i, name := range slices.Backward(names) {
			reached[i+1] = reached[i] && g.matchName(part, name)
		}
		if reached[0] = false; !slices.Contains(reached, true) {
			return false
		}
	}
	return reached[len(names)]
}

func (g Globbing) matchName(pattern, name string) bool {
	hidden := !g.Dots && strings.HasPrefix(name, ".") && len(pattern) >= markLen && IsWildcard(pattern[:markLen])
	return !hidden && Match(pattern, name)
}
