package places

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/internal/base/paths"
)

// IsSystem reports whether path belongs to the operating system or its installed software.
func IsSystem(path string) bool { return isSystem(paths.Host(), path) }

func isSystem(s paths.Style, path string) bool {
	if _, rest, ok := paths.Drive(path); ok {
		return within(paths.Windows, rest, windowsTrees)
	}
	return within(s, path, systemTrees) && !s.Fits(path, workFolders...)
}

// IsStartUp reports whether path is run at a login, or says who and what may act as the user.
func IsStartUp(path, home string) bool { return isStartUp(paths.Of(path), path, home) }

func isStartUp(s paths.Style, path, home string) bool {
	if _, rest, ok := paths.Drive(path); ok && s.Fits(rest, windowsStartUpForAll...) {
		return true
	}
	rest, ok := s.Below(path, home)
	if !ok {
		rest, ok = s.Below(path, WindowsHome(path))
	}
	// PowerShell runs on every system, and finds these in any letter case.
	return ok && (s.Fits(rest, startUp...) && !s.Fits(rest, ".ssh/known_hosts*") || paths.Windows.Fits(rest, windowsStartUp...))
}

// WindowsHome gives the folder below a drive's Users that path lies in, or "".
func WindowsHome(path string) string {
	_, rest, _ := paths.Drive(path)
	below, ok := paths.Windows.Below(rest, "Users")
	if !ok || below == "" {
		return ""
	}
	user, _, _ := strings.Cut(below, "/")
	return path[:len(path)-len(below)+len(user)]
}

// TempFolder gives the machine's temporary folder that path is or lies in, or "".
func TempFolder(path string) string { return tempFolder(paths.Host(), path) }

func tempFolder(s paths.Style, path string) string {
	rest, folders := path, tempFolders
	if _, onDrive, ok := paths.Drive(path); ok {
		s, rest, folders = paths.Windows, onDrive, windowsTemp
	}
	for _, dir := range folders {
		if _, ok := s.Below(rest, dir); ok {
			return path[:len(path)-len(rest)+len(dir)]
		}
	}
	return ""
}

// IsCache reports whether path is, or lies in, a folder of the user's that tools fill again.
func IsCache(path, home string) bool { return isCache(paths.Of(path), path, home) }

func isCache(s paths.Style, path, home string) bool {
	rest, ok := s.Below(path, home)
	if !ok {
		rest, ok = s.Below(path, WindowsHome(path))
	}
	return ok && (within(s, rest, caches) || inWindowsCache(rest))
}

func inWindowsCache(rest string) bool {
	return slices.ContainsFunc(windowsCaches, func(cache string) bool {
		above, below, anyName := strings.Cut(cache, "/*/")
		inside, ok := paths.Windows.Below(rest, above)
		if ok && anyName {
			_, inside, _ = strings.Cut(inside, "/")
			_, ok = paths.Windows.Below(inside, below)
		}
		return ok
	})
}

// Tops lists the trees on path's drive without which a machine does not work, or in which all its users live.
func Tops(path string) []string {
	root, _, ok := paths.Drive(path)
	if !ok {
		return systemTops
	}
	tops := []string{root}
	for _, top := range windowsTops {
		tops = append(tops, filepath.Join(root, top))
	}
	return tops
}

// CanBeWorkspace reports whether dir is absolute, and neither a root, the home folder nor above it.
func CanBeWorkspace(dir, home string) bool {
	if _, rest, ok := paths.Drive(dir); ok && (rest == "" || strings.EqualFold(rest, "Users") || dir == WindowsHome(dir)) {
		return false
	}
	return filepath.IsAbs(dir) && dir != filepath.Dir(dir) && !paths.Within(home, dir)
}

// IsShared reports whether dir is a folder that every user and program of a machine has a stake in.
// Some are kept in git, as etckeeper does, and that does not make them one project.
func IsShared(dir string) bool {
	usersTemp := WindowsHome(dir) != "" && paths.Windows.Equal(dir, WindowsHome(dir)+"/"+UserTemp)
	return usersTemp || TempFolder(dir) == dir || slices.ContainsFunc(Tops(dir), func(top string) bool { return paths.Equal(dir, top) })
}

func within(s paths.Style, path string, dirs []string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool {
		_, ok := s.Below(path, dir)
		return ok
	})
}
