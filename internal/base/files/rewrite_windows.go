package files

import (
	"io/fs"
	"os"
	"syscall"
)

// replaceable reports whether a new file in this one's place would pass for it.
func replaceable(path string, _ fs.FileInfo) bool {
	f, err := os.Open(path)
	if err != nil {
		return true
	}
	defer f.Close()
	var info syscall.ByHandleFileInformation
	return syscall.GetFileInformationByHandle(syscall.Handle(f.Fd()), &info) != nil || info.NumberOfLinks <= 1
}
