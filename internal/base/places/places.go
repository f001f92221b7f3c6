// Package places names the folders and files that Belay keeps on a machine, and tells what
// kind of place a path is.
package places

import (
	"path/filepath"
	"runtime"
	"strings"

	"github.com/belay-hooks/belay/internal/base/paths"
)

// Programs is the folder that hook entries name. No variable moves it, so that an entry stays
// valid in every environment.
func Programs(home string) string { return filepath.Join(home, ".local", "share", "belay", "bin") }

// Config is the user's settings file.
func Config(home string, getenv func(string) string) string {
	return filepath.Join(xdg(getenv("XDG_CONFIG_HOME"), home, ".config"), "belay", "config.toml")
}

// State is the folder of the journal, session records, spool and snapshots.
func State(home string, getenv func(string) string) string {
	return filepath.Join(xdg(getenv("XDG_STATE_HOME"), home, ".local/state"), "belay")
}

// Managed is the administrator's settings file.
func Managed() string {
	switch runtime.GOOS {
	case "darwin":
		return "/Library/Application Support/Belay/config.toml"
	case "windows":
		return `C:\ProgramData\Belay\config.toml`
	}
	return "/etc/belay/config.toml"
}

// ProjectFile is the name of a project's own settings, in its top folder.
const ProjectFile = ".belay.toml"

// xdg ignores a relative value, as the XDG specification demands.
func xdg(value, home, fallback string) string {
	if filepath.IsAbs(value) {
		return value
	}
	return filepath.Join(home, filepath.FromSlash(fallback))
}

// Within reports whether path is dir or lies below it. Both must be clean.
func Within(path, dir string) bool { return paths.Within(path, dir) }

// IsLoopback reports whether host names this machine.
func IsLoopback(host string) bool {
	host = strings.ToLower(host)
	if rest, ok := strings.CutPrefix(host, "127."); ok {
		return strings.Trim(rest, "0123456789.") == ""
	}
	return host == "localhost" || host == "::1" || host == "0.0.0.0" || strings.HasSuffix(host, ".localhost")
}
