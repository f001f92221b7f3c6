package dotenv

import (
	"slices"
	"testing"
)

func TestParse(t *testing.T) {
	got, malformed := Parse([]byte("\xef\xbb\xbf# keys\r\nexport A=ab$CD12ef\r\nB = \"two words\" # note\r\nnonsense\r\n\tC='x'"))
	want := []Variable{{"A", "ab$CD12ef", 2}, {"B", "two words", 3}, {"C", "x", 5}}
	if !slices.Equal(got, want) || !slices.Equal(malformed, []int{4}) {
		t.Errorf("got %v, and malformed lines %v", got, malformed)
	}
}
