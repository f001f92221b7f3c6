package task

import "syscall"

func apart() *syscall.SysProcAttr {
	// With no console at all, each git that it starts would open a window.
	const hiddenConsole = 0x08000000
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP | hiddenConsole}
}
