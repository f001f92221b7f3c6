package files

import (
	"errors"
	"os"
	"syscall"
	"time"
)

const sharingViolation = syscall.Errno(32)

// patiently tries again for a moment while a file is in use, as it is when another hook or a virus scanner reads it.
func patiently(try func() error) error {
	const longestPause = 256 * time.Millisecond
	err := try()
	for pause := time.Millisecond; pause <= longestPause && isInUse(err); pause *= 2 {
		time.Sleep(pause)
		err = try()
	}
	return err
}

// isInUse knows that a rename onto an open file is refused as if for want of rights.
func isInUse(err error) bool {
	_, renaming := errors.AsType[*os.LinkError](err)
	return errors.Is(err, sharingViolation) || renaming && errors.Is(err, syscall.ERROR_ACCESS_DENIED)
}
