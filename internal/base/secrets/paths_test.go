package secrets

import (
	"slices"
	"strings"
	"testing"
)

func TestEveryPathRowAgainstItsExamples(t *testing.T) {
	for _, row := range slices.Concat(stores, namedFiles) {
		ownHit := endsIn(row.hit, row.tails) || endsIn(row.hit, row.names)
		if got := File(row.hit, "/h"); got != row.class || !ownHit {
			t.Errorf("File(%s) = %q, want %q by its own row", row.hit, got, row.class)
		}
		if got := File(row.miss, "/h"); got != "" || row.miss == "" {
			t.Errorf("File(%s) = %q, want no secret", row.miss, got)
		}
		for _, pattern := range slices.Concat(row.tails, row.names) {
			if file := "/h/" + strings.ReplaceAll(pattern, "*", "x"); File(file, "/h") != row.class {
				t.Errorf("the pattern %s does not find %s", pattern, file)
			}
		}
	}
}

func BenchmarkFile(b *testing.B) {
	for b.Loop() {
		File("/home/dev/project/src/server/handlers.txt", "/home/dev")
	}
}
