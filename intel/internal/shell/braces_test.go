package shell

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/belay-hooks/belay/intel/internal/proc"
)

func literal(text string) *syntax.Word {
	return &syntax.Word{Parts: []syntax.WordPart{&syntax.Lit{Value: text}}}
}

func braced(t *testing.T, text string) (all []string, stopped bool) {
	p := proc.Start(t.Context(), &proc.World{}, proc.Runner{}, "/")
	eachBraced(p, literal(text), func(word *syntax.Word) { all = append(all, word.Lit()) })
	return all, p.Stopped()
}

func TestBraces(t *testing.T) {
	for text, want := range map[string]string{
		"a{b,c{d,},e}f":    "abf acdf acf aef",
		"{1..2}{b..a}":     "1b 1a 2b 2a",
		"{-02..3..-2}":     "-02 000 002",
		"{9..1..3}{x}{a..": "9{x}{a.. 6{x}{a.. 3{x}{a..",
		"{9223372036854775806..9223372036854775807}": "9223372036854775806 9223372036854775807",
		"{1..2..-9223372036854775808}":               "1",
	} {
		if got, stopped := braced(t, text); strings.Join(got, " ") != want || stopped {
			t.Errorf("%s: got %q, want %s", text, got, want)
		}
	}
	for text, past := range map[string]bool{
		"{1..16384}": false, "{0..16384}": true, "{-9223372036854775808..9223372036854775807}": true, strings.Repeat("{a,b}", 15): true,
	} {
		if _, stopped := braced(t, text); stopped != past {
			t.Errorf("%s: stopped at a limit: %v", text, stopped)
		}
	}
}

func TestBracesAgreeWithTheLibrary(t *testing.T) {
	pieces := strings.Fields(`{ { } } , , .. a e 0 3 -2 01 \ {1..3} {a,b} {c..a..2} {08..11}`)
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		var text strings.Builder
		for range 1 + random.IntN(8) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		word := literal(text.String())
		syntax.SplitBraces(word)
		var want []string
		for expanded, err := range expand.BracesSeq(nil, word) {
			if err == nil {
				want = append(want, expanded.Lit())
			}
		}
		if got, _ := braced(t, text.String()); !slices.Equal(got, want) {
			t.Fatalf("%s: got %q, want %q", &text, got, want)
		}
	}
}
