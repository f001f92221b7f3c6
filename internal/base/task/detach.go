// Package task runs work apart: under a deadline, or in a process that outlives its hook.
package task

import (
	"os"
	"os/exec"
)

// Detach starts this program again with other arguments. The new process has no input or output,
// which a host would wait on, and is outside the process group that a host may end.
func Detach(args ...string) (*exec.Cmd, error) {
	path, err := os.Executable()
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(path, args...)
	cmd.SysProcAttr = apart()
	return cmd, cmd.Start()
}
