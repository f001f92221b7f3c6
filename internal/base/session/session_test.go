package session

import (
	"errors"
	"os"
	"testing"
	"time"
)

func TestAFactBelongsToItsSession(t *testing.T) {
	root := t.TempDir()
	mine, other := Open(root, "host", "1"), Open(root, "host", "2")
	if err := mine.Save(mine.File("count", "a"), 3); err != nil {
		t.Fatal(err)
	}
	if got, ok := Load[int](mine.File("count", "a")); !ok || got != 3 {
		t.Errorf("got %d, %t", got, ok)
	}
	if _, ok := Load[int](other.File("count", "a")); ok {
		t.Error("another session sees the fact")
	}
}

func TestOnce(t *testing.T) {
	f := Open(t.TempDir(), "host", "1")
	if first, again, other := f.Once("a"), f.Once("a"), f.Once("b"); !first || again || !other {
		t.Errorf("got %t, %t, %t", first, again, other)
	}
}

func TestASessionThatIsNotKeptRepeatsItsNotices(t *testing.T) {
	var f Folder
	if first, again := f.Once("a"), f.Once("a"); !first || !again {
		t.Error("a notice was lost")
	}
	if err := f.Save(f.File("count"), 1); !errors.Is(err, ErrNone) {
		t.Errorf("got %v", err)
	}
}

func TestANewSessionSweepsOnlyOldOnes(t *testing.T) {
	root := t.TempDir()
	old, recent := Open(root, "host", "old"), Open(root, "host", "recent")
	longAgo := time.Now().Add(-life - time.Hour)
	if err := errors.Join(old.Make(), recent.Make(), os.Chtimes(old.dir, longAgo, longAgo), Open(root, "host", "new").Make()); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(old.dir); err == nil {
		t.Error("the old session stayed")
	}
	if _, err := os.Stat(recent.dir); err != nil {
		t.Error(err)
	}
}
