//go:build !linux

package checkpoint

// datesFolders is only known on Linux. Elsewhere every folder is listed each time.
func datesFolders(string) bool { return false }
