package hook

import (
	"errors"
	"runtime/debug"
	"strings"
	"testing"
)

func TestAdmit(t *testing.T) {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(-1))
	for name, c := range map[string]struct {
		call string
		want error
	}{
		"signs in a text": {`{"a":"` + strings.Repeat(`\",[{\\`, maxValues) + `"}`, nil},
		"many values":     {"[" + strings.Repeat("1,", maxValues-1) + "1]", nil},
		"too many":        {"[" + strings.Repeat("1,", maxValues) + "1]", errTooManyValues},
		"too deep":        {strings.Repeat("[", maxValues+1), errTooManyValues},
		"too large":       {`"` + strings.Repeat("a", maxCall) + `"`, errCallTooLarge},
	} {
		if err := admit([]byte(c.call)); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
}
