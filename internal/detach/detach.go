// Package detach starts work that outlives the hook which asked for it.
package detach

import (
	"os"
	"os/exec"
)

// Self starts this program again with other arguments. The new process has no input or output,
// which a host would wait on, and is outside the process group that a host may end.
func Self(args ...string) (*exec.Cmd, error) {
	path, err := os.Executable()
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(path, args...)
	cmd.SysProcAttr = apart()
	return cmd, cmd.Start()
}
