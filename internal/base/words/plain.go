package words

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Plain gives text as one line, with control and invisible characters spelled out as escapes.
func Plain(text string) string {
	var b strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return b.String()
}

// Cut shortens text to at most limit bytes, ending in "..." if anything was dropped.
func Cut(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	end := max(limit-len("..."), 0)
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end] + "..."
}
