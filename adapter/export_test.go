package adapter

import "testing"

// RunOn has the adapters take this for their operating system until the test ends.
func RunOn(t *testing.T, goos string) {
	was := system
	system = goos
	t.Cleanup(func() { system = was })
}
