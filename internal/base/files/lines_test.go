package files

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestBothWaysGiveEveryLine(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		var text string
		for range random.IntN(8) {
			text += strings.Repeat("x", []int{0, 1, chunk - 1, chunk, 5 * chunk}[random.IntN(5)]) + []string{"\n", "\n", ""}[random.IntN(3)]
		}
		path := filepath.Join(t.TempDir(), "new", "file")
		if err := Append(path, []byte(text)); err != nil {
			t.Fatal(err)
		}
		f, err := os.Open(path)
		if err != nil {
			t.Fatal(err)
		}
		var forward, backward []string
		for line, end := range Lines(f, 0) {
			forward = append(forward, text[int(end)-len(line):end])
		}
		for line, start := range LinesBackward(f) {
			if backward = slices.Insert(backward, 0, string(line)); !strings.HasPrefix(text[start:], string(line)) {
				t.Errorf("no such line at %d", start)
			}
		}
		if want := slices.Collect(strings.Lines(text)); f.Close() != nil || !slices.Equal(forward, want) || !slices.Equal(backward, want) {
			t.Errorf("%d lines forward and %d backward, want %d", len(forward), len(backward), len(want))
		}
	}
}
