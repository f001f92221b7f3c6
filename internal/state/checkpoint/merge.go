package checkpoint

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
)

// Unified gives the hunks of a unified diff between two texts, or false if either is no text.
func Unified(from, to []byte) (hunks string, ok bool) {
	if isBinary(from) || isBinary(to) {
		return "", false
	}
	text := string(diff.Diff("", from, "", to))
	return text[strings.Index(text, "\n@@ ")+1:], true
}

// edit replaces the lines of a text from start up to end.
type edit struct {
	start, end int
	text       []byte
}

func editsOf(hunks string) []edit {
	var edits []edit
	at, inEdit, previous := 0, false, byte(0)
	for line := range strings.Lines(hunks) {
		mark := line[0]
		if (mark == '-' || mark == '+') && !inEdit {
			edits, inEdit = append(edits, edit{start: at, end: at}), true
		}
		switch mark {
		case '@':
			first, _, _ := strings.Cut(strings.TrimPrefix(line, "@@ -"), ",")
			at, _ = strconv.Atoi(first)
			at, inEdit = max(at-1, 0), false
		case ' ':
			at, inEdit = at+1, false
		case '-':
			at++
			edits[len(edits)-1].end = at
		case '+':
			edits[len(edits)-1].text = append(edits[len(edits)-1].text, line[1:]...)
		case '\\': // the line before has no line break
			if previous == '+' {
				edits[len(edits)-1].text = bytes.TrimSuffix(edits[len(edits)-1].text, []byte("\n"))
			}
		}
		previous = mark
	}
	return edits
}

// merge applies to base what each of two texts changed in it. It reports false if they changed
// the same lines, or put different lines in one place.
func merge(base, one, other []byte) ([]byte, bool) {
	first, isText := Unified(base, one)
	second, alsoText := Unified(base, other)
	if !isText || !alsoText {
		return nil, false
	}
	edits := slices.Concat(editsOf(first), editsOf(second))
	slices.SortStableFunc(edits, func(a, b edit) int { return a.start - b.start })
	edits = slices.CompactFunc(edits, func(a, b edit) bool { return a.start == b.start && a.end == b.end && bytes.Equal(a.text, b.text) })

	lines := slices.Collect(bytes.Lines(base))
	var merged []byte
	done := 0
	for i, e := range edits {
		if i > 0 && (e.start < done || e.start == done && (e.start == e.end || edits[i-1].start == done)) {
			return nil, false
		}
		merged, done = append(append(merged, bytes.Join(lines[done:e.start], nil)...), e.text...), e.end
	}
	return append(merged, bytes.Join(lines[done:], nil)...), true
}
