package hold

import (
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"

	"github.com/belay-hooks/belay/event"
)

func TestWording(t *testing.T) {
	ask := event.Verdict{
		Decision: event.Ask, Subject: "git reset --hard", Reason: "would discard a.py",
		Rule: "git-discard-tree", Instead: "git stash", Source: "local",
	}
	const asked = "belay: needs approval: git reset --hard\n  would discard a.py\n  rule: git-discard-tree\n" +
		"  instead: git stash. Do not reach the same effect another way."
	coded := ask
	coded.Code = "K7Q2"
	for _, c := range []struct{ got, want string }{
		{Text(event.Verdict{Reason: "fine"}), ""},
		{Text(ask), asked},
		{Refusal(ask), asked + "\n  To go ahead, ask your user to do this themselves."},
		{Refusal(coded), asked + "\n  To go ahead, ask your user to run `belay allow K7Q2` in their own terminal, then repeat this exact call."},
		{Refusal(event.Verdict{Decision: event.Deny, Reason: "the input is empty.", Instead: "send JSON"}),
			"belay: refused: the input is empty; send JSON"},
		{Text(event.Verdict{Decision: event.Warn, Subject: "x", Reason: "y", Source: "ahp"}), "belay: warning: x\n  y\n  guard: ahp"},
		{Text(event.Verdict{Decision: event.Deny, Reason: "no", Rule: "r"}), "belay: refused: no\n  rule: r\n  " + noDetour},
	} {
		if c.got != c.want {
			t.Errorf("got:\n%s\nwant:\n%s", c.got, c.want)
		}
	}
}

func TestNoFieldAddsLinesOrControls(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := strings.Repeat("x"+rapid.String().Draw(t, "text")+"\x1b[2J\r\n\u202e", rapid.IntRange(1, 500).Draw(t, "times"))
		got := Refusal(event.Verdict{Decision: event.Deny, Subject: s, Reason: s, Rule: s, Instead: s, Source: s, Code: s})
		if strings.Count(got, "\n") != 5 || len(got) > 4000 ||
			strings.ContainsFunc(got, func(r rune) bool { return r != '\n' && !unicode.IsGraphic(r) }) {
			t.Fatalf("%q", got)
		}
	})
}
