//go:build unix

package files

// patiently has nothing to wait for, as an open file is in nobody's way here.
func patiently(try func() error) error { return try() }
