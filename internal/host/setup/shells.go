package setup

import (
	"fmt"
	"runtime"
	"strings"
)

// shell is what reads an entry's command line.
type shell int

const (
	posixShell shell = iota
	powerShell
	cmdShell
)

// shell gives the shell of this host's entries on this system.
func (h *Host) shell() shell {
	if runtime.GOOS == "windows" {
		return h.windowsShell
	}
	return posixShell
}

// PowerShell ends with 1 for any status but 0, and with 0 if the program is missing. So its line
// sets the status for a missing program first, and passes the program's own on.
const (
	powerShellStart = "$LASTEXITCODE = %d; & "
	powerShellEnd   = "; exit $LASTEXITCODE"
)

// join spells a command line. If it guards, a program that is missing refuses the call.
func (s shell) join(argv []string, guards bool) string {
	switch s {
	case powerShell:
		ifMissing := 1
		if guards {
			ifMissing = 2
		}
		return fmt.Sprintf(powerShellStart, ifMissing) + joinQuoted(argv, "'") + powerShellEnd
	case cmdShell:
		return joinQuoted(argv, `"`)
	}
	return Join(argv)
}

// asPOSIX gives a line that join spelled as a POSIX shell would be given it, and any other as it is.
func (s shell) asPOSIX(line string) string {
	switch s {
	case powerShell:
		_, inner, _ := strings.Cut(strings.TrimSuffix(line, powerShellEnd), "; & ")
		if argv := splitQuoted(inner, '\''); s.join(argv, true) == line || s.join(argv, false) == line {
			return Join(argv)
		}
	case cmdShell:
		if argv := splitQuoted(line, '"'); s.join(argv, false) == line {
			return Join(argv)
		}
	}
	return line
}

// joinQuoted quotes as both shells of Windows do, where a quote inside is doubled.
func joinQuoted(argv []string, quote string) string {
	quoted := make([]string, len(argv))
	for i, word := range argv {
		if quoted[i] = word; NeedsQuotes(word) || strings.ContainsAny(word, ",=@%") {
			quoted[i] = quote + strings.ReplaceAll(word, quote, quote+quote) + quote
		}
	}
	return strings.Join(quoted, " ")
}

func splitQuoted(line string, quote byte) (argv []string) {
	var word []byte
	inside := false
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case c == quote && inside && i+1 < len(line) && line[i+1] == quote:
			word, i = append(word, c), i+1
		case c == quote:
			inside = !inside
		case c == ' ' && !inside:
			argv, word = append(argv, string(word)), nil
		default:
			word = append(word, c)
		}
	}
	return append(argv, string(word))
}
