package files

import (
	"path/filepath"
	"strings"
	"syscall"
)

// listing is of no use here, as Windows answers for one name.
type listing struct{}

// spelling gives name as the folder dir has it, which is also the long form of a short name such as PROGRA~1.
func (*Resolver) spelling(dir, name string) string {
	path, err := syscall.UTF16PtrFromString(filepath.Join(dir, name))
	if err != nil || strings.ContainsAny(name, `*?<>"`) { // these would make a search of it
		return name
	}
	var found syscall.Win32finddata
	search, err := syscall.FindFirstFile(path, &found)
	if err != nil {
		return name
	}
	_ = syscall.FindClose(search)
	return syscall.UTF16ToString(found.FileName[:])
}
