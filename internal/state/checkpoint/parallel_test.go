package checkpoint

import "testing"

func TestParallelCallsKeepTheirOwnChanges(t *testing.T) {
	b := newBench(t)
	b.write("a", prose("a", 5))
	b.write("b", prose("b", 5))
	first, second := b.begin(b.about()).Change, b.begin(b.about()).Change
	b.remove("a")
	b.write("added", "by the first")
	b.says(b.end(first), "a:deleted")
	b.remove("b")
	if lost := b.end(second); lost != "b:deleted" {
		t.Errorf("the second call is said to have lost %q", lost)
	}
	b.undo(second.ID)
	b.holds("b", prose("b", 5))
	b.holds("added", "by the first")
}

func TestAFileToolIsNotBlamedForWhatTheUserDoesMeanwhile(t *testing.T) {
	b := newBench(t)
	b.write("mine", prose("mine", 5))
	about := b.about()
	about.Confined, about.Claims = true, []Claim{{Name(b.path("d/tool")), Overwrite}}
	c := b.begin(about).Change
	b.write("d/tool", "written")
	b.remove("mine")
	b.says(b.end(c), "")
	b.undo(c.ID)
	b.looksLike("", map[string]string{b.root: b.picture("")[b.root]})
}

func TestAFileToolTakesBackItsFileFromACallThatEndedFirst(t *testing.T) {
	b := newBench(t)
	b.write("a", prose("a", 5))
	about := b.about()
	about.Confined, about.Claims = true, []Claim{{Name(b.path("written")), Overwrite}}
	tool, program := b.begin(about).Change, b.begin(b.about()).Change
	b.write("written", "by the tool")
	b.remove("a")
	b.says(b.end(program), "a:deleted")
	b.says(b.end(tool), "")
	b.undo(program.ID)
	b.holds("a", prose("a", 5))
	b.holds("written", "by the tool")
	b.undo(tool.ID)
	b.holds("written", "(missing)")
}

func TestADeleteIsNotBlamedForWhatTheUserTypes(t *testing.T) {
	for _, answered := range []bool{true, false} {
		b := newBench(t)
		b.write("a", prose("a", 5))
		b.write("edited", prose("edited", 5))
		about := b.about()
		about.OnlyDiscards, about.Claims = true, []Claim{{Name(b.path("a")), Discards}}
		c := b.begin(about).Change
		b.remove("a")
		b.write("edited", prose("edited", 6))
		if b.write("added", "typed"); answered {
			b.end(c)
		}
		b.undo(c.ID)
		b.holds("a", prose("a", 5))
		b.holds("edited", prose("edited", 6))
		b.holds("added", "typed")
	}
}

func TestAnAgentsSecondDraftIsNoAlarm(t *testing.T) {
	b := newBench(t)
	write := func(session, topic string) string {
		about := b.about()
		about.Session, about.Confined, about.Claims = session, true, []Claim{{Name(b.path("a")), Overwrite}}
		c := b.begin(about).Change
		b.write("a", prose(topic, 5))
		return b.end(c)
	}
	b.write("a", prose("users", 5))
	b.says(write("one", "first"), "a:replaced")
	b.says(write("one", "second"), "")
	b.says(write("two", "third"), "a:replaced")
	b.write("a", prose("third", 5)+"typed by the user")
	b.says(write("two", "fourth"), "a:replaced")
}

func TestTheSameEventTwiceIsOneChange(t *testing.T) {
	b := newBench(t)
	b.write("a", prose("a", 5))
	about := b.about()
	c := b.begin(about).Change
	if again := b.begin(about).Change; again.ID != c.ID {
		t.Errorf("ids %s and %s", c.ID, again.ID)
	}
	b.remove("a")
	b.says(b.end(c), "a:deleted")
	if _, ok := b.store().Redeem(c.Key); ok {
		t.Error("the result was compared twice")
	}
	if KeyOf("h", "one", "0", "ls") == KeyOf("h", "two", "0", "ls") || KeyOf("h", "one", "", "ls") == KeyOf("h", "two", "", "ls") {
		t.Error("two sessions share a key")
	}
}

func TestTheNextCheckpointClosesACallWithNoResult(t *testing.T) {
	b := newBench(t)
	b.write("a", prose("a", 5))
	c := b.begin(b.about()).Change
	b.remove("a")
	b.call(func() { b.write("later", "stays") })
	b.undo(c.ID)
	b.holds("a", prose("a", 5))
	b.holds("later", "stays")
}
