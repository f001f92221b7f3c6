//go:build unix

package files

import (
	"io/fs"
	"os"
	"syscall"
)

// replaceable reports whether a new file in this one's place would pass for it.
func replaceable(_ string, info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return !ok || stat.Nlink == 1 && int(stat.Uid) == os.Geteuid()
}
