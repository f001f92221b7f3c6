package code

import (
	"slices"
	"strings"

	"github.com/belay-hooks/belay/internal/base/words"
)

// forksForever reports whether src forks in an endless loop with nothing that waits, tests or leaves.
func forksForever(lang Language, src string) bool {
	if !strings.Contains(src, "fork") {
		return false
	}
	var forks, endless bool
	tokens := lex(lang, src)
	for i, t := range tokens {
		if t.kind != tName {
			continue
		}
		if words.Fits("if unless break last return *exit wait* sleep exec*", t.text) {
			return false
		}
		forks = forks || words.Has("fork pcntl_fork", t.text)
		condition := tokens[i+1 : min(i+3, len(tokens))]
		alwaysTrue := func(c token) bool { return words.Has("True true 1 fork", c.text) }
		endless = endless || t.text == "loop" || t.text == "while" && slices.ContainsFunc(condition, alwaysTrue)
	}
	return forks && endless
}
