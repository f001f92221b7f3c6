package programs

import (
	"strings"

	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/value"
)

var windowsHandlers = []handler{}

var windowsTools = []tool{}

// runWindowsScript follows a program that is a PowerShell or batch file, and reports whether it is one.
func runWindowsScript(*proc.Proc) bool { return false }

// slashOptions respells a command line for package args, all in lower case: /Name:value, Git Bash's
// //name and -name each become --name=value.
func slashOptions(argv []string) []string {
	respelled := make([]string, len(argv))
	for i, arg := range argv {
		respelled[i] = strings.ToLower(respell(arg))
	}
	return respelled
}

// respell is slashOptions for one argument. It keeps the case of an operand, which may be a path.
func respell(arg string) string {
	option := strings.TrimLeft(value.Literal(arg), "/-")
	name, text, valued := strings.Cut(option, ":")
	switch {
	case len(option) == len(value.Literal(arg)) || name == "" || strings.ContainsAny(name, `/\`):
		return arg
	case name == "?":
		return "--help"
	case valued:
		return "--" + strings.ToLower(name) + "=" + text
	}
	return "--" + strings.ToLower(name)
}
