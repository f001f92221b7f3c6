//go:build unix

package ahp

import (
	"fmt"
	"os"
	"syscall"
)

// checkOwner refuses a socket, or a link to one, that neither this user nor root made. The usual
// one lies in a folder where anyone may create it first.
func checkOwner(socket string) error {
	for _, stat := range [...]func(string) (os.FileInfo, error){os.Lstat, os.Stat} {
		info, err := stat(socket)
		if err != nil {
			return err
		}
		if owner := int(info.Sys().(*syscall.Stat_t).Uid); owner != 0 && owner != os.Geteuid() {
			return fmt.Errorf("%s: %w (its owner is uid %d)", socket, errForeignSocket, owner)
		}
	}
	return nil
}
