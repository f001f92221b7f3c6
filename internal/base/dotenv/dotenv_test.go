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

func TestQuotes(t *testing.T) {
	got, malformed := Parse([]byte("A=\"one\r\ntwo=2\" # note\r\nB=\"say \\\"x\\\"\"\nC=\"C:\\dir\\\"\nD=\"open\nE=\"e\"\nF='open"))
	want := []Variable{{"A", "one\ntwo=2", 1}, {"B", `say "x"`, 3}, {"C", `C:\dir\`, 4}, {"E", "e", 6}}
	if !slices.Equal(got, want) || !slices.Equal(malformed, []int{5, 7}) {
		t.Errorf("got %v, and malformed lines %v", got, malformed)
	}
}
