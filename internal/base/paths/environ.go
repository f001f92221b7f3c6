package paths

import (
	"slices"
	"strings"
)

// LookupEnv finds a variable in a list of NAME=value. The last value wins, as it does for a
// program that os/exec starts with the list. Windows ignores the letter case of the name.
func (s Style) LookupEnv(environ []string, name string) (value string, ok bool) {
	for _, pair := range slices.Backward(environ) {
		key, value, ok := strings.Cut(pair, "=")
		if ok && key != "" && (key == name || s == Windows && strings.EqualFold(key, name)) {
			return value, true
		}
	}
	return "", false
}

// Getenv gives the value of a variable in a list of NAME=value, as this machine reads it, or "".
func Getenv(environ []string, name string) string {
	value, _ := Host().LookupEnv(environ, name)
	return value
}
