package programs

import "github.com/belay-hooks/belay/intel/internal/proc"

var windowsHandlers = []handler{}

var windowsTools = []tool{}

// runWindowsScript follows a program that is a PowerShell or batch file, and reports whether it is one.
func runWindowsScript(*proc.Proc) bool { return false }
