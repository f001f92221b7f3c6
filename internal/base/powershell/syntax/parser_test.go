package syntax

import (
	"errors"
	"slices"
	"strings"
	"testing"
)

// The comparison with PowerShell's own parser is in intel/internal/powershell. These tests need no PowerShell.

func TestArguments(t *testing.T) {
	for source, want := range map[string][]string{
		`a "b \"c d\""`:               {`"b \"`, `c`, `d\""`},
		`a $HOME\b $c.d\e -f:g, h`:    {`$HOME\b`, `$c.d`, `\e`, `-f:g, h`},
		"a b>c d#e 2>&1 `\n f # g":    {`b>c`, `d#e`, `f`},
		`a -b.c –d @e @f/g (h)i`:      {`-b`, `.c`, `–d`, `@e`, `@f/g`, `(h)`, `i`},
		`a --% "b | c" $d; e | f`:     {`--% "b | c" $d; e `},
		"\uFEFFa @'\r\n'b'\r\n'@ ‘c’": {"@'\r\n'b'\r\n'@", "‘c’"},
	} {
		script, err := Parse(source)
		if err != nil {
			t.Fatalf("%s: %v", source, err)
		}
		var got []string
		for _, arg := range script.Finish[0].(*Pipeline).Stages[0].Node.(*Command).Args {
			got = append(got, source[arg.Pos().Start:arg.Pos().End])
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", source, got, want)
		}
	}
}

func TestErrors(t *testing.T) {
	for source, want := range map[string]string{
		"a\n'b":        "line 2: a string is not closed",
		"@'\na\n '@":   "line 3: a here-string is not closed at the start of a line",
		"if ($a) { b":  "line 1: } is missing at the end",
		"a | 1":        "line 1: only the first part of a pipeline can be an expression",
		"a < b":        "line 1: PowerShell has no < operator",
		`"$drive: a"`:  "line 1: $drive: is not a variable's name",
		`"a b.exe" -c`: "line 1: unexpected '-'",
	} {
		if _, err := Parse(source); err == nil || err.Error() != want {
			t.Errorf("%s: got %v, want %s", source, err, want)
		}
	}
}

func TestLimits(t *testing.T) {
	for _, opening := range []string{"(", "{", "@{a=", "$(", "!", "[a]", "$a=", "$a.b(", "$a[", "1 ? ", "if (1) {", "return (", "a {"} {
		if _, err := Parse(strings.Repeat(opening, 100_000)); !errors.Is(err, ErrTooDeep) {
			t.Errorf("%s: got %v", opening, err)
		}
	}
	if _, err := Parse(strings.Repeat(" ", MaxSize+1)); !errors.Is(err, ErrTooLarge) {
		t.Errorf("got %v", err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add("using module a\n[A(b=1)]param([int[]]$c = 0x1L)\nclass D : E { static [int] F($g) : base(1) { } }; enum H { I = 1 }")
	f.Add(":a foreach ($b in 1..2) { switch -file c { d { \"$e $(f \"g\") `u{41}\" } } }; @\"\n${h}\n\"@ | & $i.j[0] -k:l, @{m=1} *>n --% o")
	f.Fuzz(func(t *testing.T, source string) {
		script, err := Parse(source)
		if err != nil {
			return
		}
		for _, n := range script.Finish {
			if span := n.Pos(); span.Start >= span.End || span.End > len(source) {
				t.Errorf("a statement spans %v", span)
			}
		}
	})
}
