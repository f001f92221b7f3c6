// Package value represents text that is only partly known.
//
// An unknown piece is a hole: one private-use rune that indexes a [Table]. So a value is a plain
// string, and what is known about its pieces survives joining, option parsing, pipes and being
// parsed again as code.
package value

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// Marks that need no table: the wildcards of an unquoted word, and a piece of which nothing is known.
const (
	Star    = "\U000F0000"
	AnyChar = "\U000F0001"
	Bracket = "\U000F0002"
	Unknown = "\U000F0003"
	Number  = "\U000F0004" // never empty, and never a path

	firstMark = 0xF0000
	firstHole = 0xF0005
	markLen   = 4
	markStart = 0xF3 // the first byte of a mark is this one or the next
)

// maxReadings bounds the combinations of choices that are followed. The rest stay unknown.
const maxReadings = 256

// MaxBuilt bounds the bytes of text that one analysis builds, and textOverhead is what handling a text counts for.
const (
	MaxBuilt     = 96 << 20
	textOverhead = 64
)

// Taint is what matters about where text came from.
type Taint struct {
	Secret   string `json:"secret,omitempty"`   // the name of a secret that it holds
	Token    bool   `json:"token,omitempty"`    // that secret is one credential, not a store of them
	Download string `json:"download,omitempty"` // the host that it was fetched from
	Decoded  bool   `json:"decoded,omitempty"`  // it was decoded from something unreadable
}

// Or merges two taints.
func (t Taint) Or(u Taint) Taint {
	if t.Secret == "" || t.Token && u.Secret != "" && !u.Token {
		t.Secret, t.Token = u.Secret, u.Token
	}
	if t.Download == "" {
		t.Download = u.Download
	}
	t.Decoded = t.Decoded || u.Decoded
	return t
}

// Hole is what is known about an unknown piece.
type Hole struct {
	Taint
	Name  string // how it was written, such as "$OUT"
	Unset bool   // it is a variable that may well be empty
	File  string // it is this file's content, not read yet
	Part  bool   // it is only some lines of that
	Found *Found // it is each path that a search finds
}

// Found is a set of paths below a folder.
type Found struct {
	Root    string // absolute
	Shown   string // what the search prints in place of Root
	Pattern string // describes the set; "*" is everything
	Match   func(path string, dir bool) bool
}

// Table holds the holes of one analysis.
type Table struct {
	holes   []Hole
	choices map[rune][]string
	known   map[Hole]rune
	// Full is set once holes have run out, and what is known about new ones is being lost.
	Full bool
	// Built counts the bytes of text that were built. Past MaxBuilt, no choice is followed.
	Built int
}

// New gives the one-rune text that stands for h.
func (t *Table) New(h Hole) string {
	if h == (Hole{}) {
		return Unknown
	}
	r, ok := t.known[h]
	if !ok {
		if t.known == nil {
			t.known = map[Hole]rune{}
		}
		r = t.add(h)
		t.known[h] = r
	}
	return string(r)
}

func (t *Table) add(h Hole) rune {
	if firstHole+len(t.holes) > utf8.MaxRune {
		t.Full = true
		return []rune(Unknown)[0]
	}
	t.holes = append(t.holes, h)
	return rune(firstHole + len(t.holes) - 1)
}

// Hole gives what r stands for, which is nothing for an ordinary rune.
func (t *Table) Hole(r rune) Hole {
	if i := int(r - firstHole); i >= 0 && i < len(t.holes) {
		return t.holes[i]
	}
	return Hole{}
}

// Either gives a text that is one of options.
func (t *Table) Either(options ...string) string {
	options = slices.Compact(slices.Sorted(slices.Values(options)))
	if len(options) <= 1 {
		return strings.Join(options, "")
	}
	r := t.add(Hole{Taint: t.Taint(options...)})
	if t.choices == nil {
		t.choices = map[rune][]string{}
	}
	if !t.Full {
		t.choices[r] = options
	}
	return string(r)
}

// Readings gives each way in which the choices in texts can turn out, and whether that is all of them.
func (t *Table) Readings(texts []string) (readings [][]string, all bool) {
	for queue := [][]string{texts}; len(queue) > 0; {
		next := queue[0]
		queue = queue[1:]
		r, options := t.firstChoice(next)
		if options == nil {
			if !slices.ContainsFunc(readings, func(seen []string) bool { return slices.Equal(seen, next) }) {
				readings = append(readings, next)
			}
			continue
		}
		if len(readings)+len(queue)+len(options) > maxReadings {
			return append(append(readings, next), queue...), false
		}
		for _, option := range options {
			reading := make([]string, len(next))
			for i, text := range next {
				if t.Built += textOverhead + len(text) + strings.Count(text, string(r))*len(option); t.Built > MaxBuilt {
					return [][]string{texts}, false
				}
				reading[i] = strings.ReplaceAll(text, string(r), option)
			}
			queue = append(queue, reading)
		}
	}
	return readings, true
}

func (t *Table) firstChoice(texts []string) (rune, []string) {
	for _, text := range texts {
		for _, r := range Marks(text) {
			if options := t.choices[r]; options != nil {
				return r, options
			}
		}
	}
	return 0, nil
}

// Map applies change to each reading of text.
func (t *Table) Map(text string, change func(string) string) string {
	readings, _ := t.Readings([]string{text})
	changed := make([]string, len(readings))
	for i, reading := range readings {
		changed[i] = change(reading[0])
	}
	return t.Either(changed...)
}

// Taint merges the taints of all holes in texts.
func (t *Table) Taint(texts ...string) Taint {
	var taint Taint
	for _, text := range texts {
		for _, r := range Marks(text) {
			taint = taint.Or(t.Hole(r).Taint)
		}
	}
	return taint
}

// Derive gives an unknown text that was computed from texts.
func (t *Table) Derive(texts ...string) string { return t.New(Hole{Taint: t.Taint(texts...)}) }

// Replace gives text with each mark put through change.
func (t *Table) Replace(text string, change func(mark string, h Hole) string) string {
	if Known(text) {
		return text
	}
	var b strings.Builder
	done := 0
	for at, r := range Marks(text) {
		b.WriteString(text[done:at])
		done = at + markLen
		b.WriteString(change(text[at:done], t.Hole(r)))
	}
	return b.String() + text[done:]
}

// WithoutUnset gives text as it reads if each variable that may be empty is.
func (t *Table) WithoutUnset(text string) string {
	return t.Replace(text, func(mark string, h Hole) string {
		if h.Unset {
			return ""
		}
		return mark
	})
}

// Show spells text out for a person.
func (t *Table) Show(text string) string {
	return t.Replace(Literal(text), func(_ string, h Hole) string {
		switch {
		case h.Found != nil:
			return strings.TrimPrefix(h.Found.Shown+"/"+h.Found.Pattern, "/")
		case h.Name != "":
			return h.Name
		}
		return "$(...)"
	})
}
