package dashclaw

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/belay-hooks/belay/internal/base/secrets"
	"github.com/belay-hooks/belay/internal/base/wire"
	"github.com/belay-hooks/belay/internal/base/words"
)

// The server's caps count UTF-16 code units, and it refuses a request that exceeds one.

func units(text string) (n int) {
	for _, r := range text {
		n += utf16.RuneLen(r)
	}
	return n
}

// cut keeps the start of text, and never half a character.
func cut(text string, limit int) string {
	for i, r := range text {
		limit -= utf16.RuneLen(r)
		if limit < 0 {
			return text[:i]
		}
	}
	return text
}

// clip masks text and then cuts it, so that no part of a secret is left.
func clip(text string, limit int) string { return cut(secrets.Mask(wire.Start(text, 3*limit)), limit) }

// abridge drops the middle of text that is too long, so that the server sees how it ends too. A
// digest stands in the gap, lest one approval cover texts that differ only there.
func abridge(text string, limit int) string {
	if len(cut(text, limit)) == len(text) {
		return text
	}
	sum := sha256.Sum256([]byte(text))
	gap := fmt.Sprintf("\n# ... cut, sha256 %x ...\n", sum[:8])
	room := max(limit-len(gap), 0)
	tail := len(text)
	for left := room / 2; ; {
		r, size := utf8.DecodeLastRuneInString(text[:tail])
		left -= utf16.RuneLen(r)
		if left < 0 {
			return cut(text, room-room/2) + gap + text[tail:]
		}
		tail -= size
	}
}

func isAny[T comparable](value T, choices ...T) bool { return slices.Contains(choices, value) }

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// fitsAny reports whether text fits one of the patterns, in which * stands for any text.
func fitsAny(text string, patterns ...string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return words.Glob(pattern, text) })
}
