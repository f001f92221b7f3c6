package files

import (
	"errors"
	"io"
	"os"
	"syscall"
)

// tryLock opens the file for nobody else to share, or for readers alone.
func tryLock(path string, shared bool) (io.Closer, error) {
	name, err := syscall.UTF16PtrFromString(path)
	if err != nil {
		return nil, err
	}
	var access, sharing uint32 = syscall.GENERIC_WRITE, 0
	if shared {
		access, sharing = syscall.GENERIC_READ, syscall.FILE_SHARE_READ
	}
	handle, err := syscall.CreateFile(name, access, sharing, nil, syscall.OPEN_ALWAYS, syscall.FILE_ATTRIBUTE_NORMAL, 0)
	if errors.Is(err, sharingViolation) {
		return nil, ErrBusy
	} else if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(handle), path), nil
}
