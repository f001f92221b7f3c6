// Package paths knows how each system spells paths and the names of variables. The style is a
// value, and nothing here looks at a disk, so the rules of every system are tested on any.
package paths

import (
	"runtime"
	"strings"

	"github.com/belay-hooks/belay/internal/base/words"
)

// Style is one system's way with names.
type Style uint8

// The styles. Mac is POSIX with no regard for letter case.
const (
	POSIX Style = iota
	Mac
	Windows
)

// Host is the style of the system that this program runs on.
func Host() Style {
	switch runtime.GOOS {
	case "windows":
		return Windows
	case "darwin":
		return Mac
	}
	return POSIX
}

// Of gives the style that holds at path on this machine: its own or, on a Windows drive, that of Windows.
func Of(path string) Style {
	if _, _, ok := Drive(path); ok {
		return Windows
	}
	return Host()
}

// IgnoresCase reports whether two names that differ only in letter case name one file.
func (s Style) IgnoresCase() bool { return s != POSIX }

// Slashes gives path with every separator a forward slash.
func (s Style) Slashes(path string) string {
	if s == Windows {
		return strings.ReplaceAll(path, `\`, "/")
	}
	return path
}

// Equal reports whether two clean paths are one.
func (s Style) Equal(a, b string) bool {
	return a == b || s.IgnoresCase() && len(a) == len(b) && strings.EqualFold(s.Slashes(a), s.Slashes(b))
}

// Below gives path relative to dir, with slashes, if it is dir or lies below it. Both must be clean.
func (s Style) Below(path, dir string) (rest string, ok bool) {
	if dir == "" || len(path) < len(dir) || !s.Equal(path[:len(dir)], dir) {
		return "", false
	}
	switch rest = path[len(dir):]; {
	case rest == "" || s.isSeparator(dir[len(dir)-1]):
		return s.Slashes(rest), true
	case s.isSeparator(rest[0]):
		return s.Slashes(rest[1:]), true
	}
	return "", false
}

func (s Style) isSeparator(c byte) bool { return c == '/' || c == '\\' && s == Windows }

// Fits reports whether path fits one of patterns, which have slashes, and in which * stands for any text.
func (s Style) Fits(path string, patterns ...string) bool {
	path = s.fold(s.Slashes(path))
	for _, pattern := range patterns {
		if words.Glob(s.fold(pattern), path) {
			return true
		}
	}
	return false
}

func (s Style) fold(text string) string {
	if s.IgnoresCase() {
		return strings.ToLower(text)
	}
	return text
}

// Within reports whether path is dir or lies below it on this machine. Both must be clean.
func Within(path, dir string) bool {
	_, ok := Of(dir).Below(path, dir)
	return ok
}

// Equal reports whether two clean paths are one on this machine.
func Equal(a, b string) bool { return Of(a).Equal(a, b) }
