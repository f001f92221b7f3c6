package setup

import (
	"slices"
	"testing"
)

func TestEntriesForTheShellsOfWindows(t *testing.T) {
	argv := []string{"C:/Users/Ann O'Neil $/belay/bin/pretool.exe", "--host", "codex"}
	for s, want := range map[shell]string{
		powerShell: "$LASTEXITCODE = 2; & 'C:/Users/Ann O''Neil $/belay/bin/pretool.exe' --host codex; exit $LASTEXITCODE",
		cmdShell:   `"C:/Users/Ann O'Neil $/belay/bin/pretool.exe" --host codex`,
	} {
		line := s.join(argv, true)
		if read := Split(s.asPOSIX(line), nil); line != want || !read.Simple || !slices.Equal(read.Words, argv) {
			t.Errorf("%s reads as %q", line, read.Words)
		}
		if other := "guard.exe 'a' | more"; s.asPOSIX(other) != other && Split(s.asPOSIX(other), nil).Simple {
			t.Errorf("somebody else's line reads as %s", s.asPOSIX(other))
		}
	}
}
