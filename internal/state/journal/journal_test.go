package journal

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/belay-hooks/belay/internal/base/files"
)

func add(t *testing.T, dir, input string) {
	t.Helper()
	if err := Append(dir, Entry{Kind: Decision, Input: input}); err != nil {
		t.Error(err)
	}
}

func inputs(t *testing.T, r *Reader) (all []string) {
	t.Helper()
	if err := r.Each(func(e Entry) { all = append(all, e.Input) }); err != nil {
		t.Fatal(err)
	}
	return all
}

// fill brings the current file to the size at which it is retired.
func fill(t *testing.T, dir string) {
	t.Helper()
	if err := os.Truncate(filepath.Join(dir, currentName), rotateAt); err != nil {
		t.Fatal(err)
	}
}

func TestTornLineLosesOnlyItself(t *testing.T) {
	const line = `{"v":1,"input":"torn"}`
	for cut := range len(line) {
		dir := t.TempDir()
		add(t, dir, "before")
		if err := files.Append(filepath.Join(dir, currentName), []byte(line[:cut])); err != nil {
			t.Fatal(err)
		}
		add(t, dir, "after")
		if got := inputs(t, NewReader(dir)); !slices.Equal(got, []string{"before", "after"}) {
			t.Errorf("cut at %d: %q", cut, got)
		}
	}
}

func TestParallelWritersAcrossARotation(t *testing.T) {
	dir := t.TempDir()
	add(t, dir, "first")
	fill(t, dir)
	var writers sync.WaitGroup
	for i := range 64 {
		writers.Go(func() { add(t, dir, strconv.Itoa(i)) })
	}
	writers.Wait()
	got := inputs(t, NewReader(dir))
	if slices.Sort(got); len(got) != 65 || len(slices.Compact(got)) != 65 {
		t.Errorf("got %q", got)
	}
}

func TestFollowingAcrossARotation(t *testing.T) {
	dir := t.TempDir()
	reader := NewReader(dir)
	add(t, dir, "a")
	got := inputs(t, reader)
	fill(t, dir)
	add(t, dir, "b")
	add(t, dir, "c")
	if got = slices.Concat(got, inputs(t, reader), inputs(t, reader)); !slices.Equal(got, []string{"a", "b", "c"}) {
		t.Errorf("got %q", got)
	}
}

func TestBounded(t *testing.T) {
	dir := t.TempDir()
	for range 12 {
		add(t, dir, "a")
		fill(t, dir)
		add(t, dir, "b")
	}
	if n := len(rotated(dir)); n*rotateAt > keepRotated || n < 5 {
		t.Errorf("%d files are kept", n)
	}
}

func TestSecretAtTheCutIsMasked(t *testing.T) {
	token := "ghp_" + strings.Repeat("aB3dE6", 6)
	for padding := 2000; padding < 2060; padding++ {
		if got := Masked(strings.Repeat("x", padding) + " " + token + " tail"); strings.Contains(got, token[:10]) || len(got) > 2048 {
			t.Fatalf("after %d bytes: %q", padding, got[1990:])
		}
	}
}
