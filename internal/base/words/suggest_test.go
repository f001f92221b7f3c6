package words

import "testing"

func TestHint(t *testing.T) {
	for word, want := range map[string]string{
		"prest": ` (did you mean "preset"?)`, "MDOE": ` (did you mean "mode"?)`, "colour": "", "": "",
	} {
		if got := Hint(word, []string{"mode", "preset", "posture"}); got != want {
			t.Errorf("Hint(%q) = %q, want %q", word, got, want)
		}
	}
}
