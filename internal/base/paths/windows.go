package paths

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/belay-hooks/belay/internal/base/words"
)

// wslDrives is the folder in which WSL shows each drive, by its letter.
const wslDrives = "/mnt/"

// Drive splits a clean path on a Windows drive, written C:\rest, C:/rest or /mnt/c/rest. The root
// is spelled as in path, and the rest has slashes.
func Drive(path string) (root, rest string, ok bool) {
	if hasDrive(path) && len(path) > 2 && Windows.isSeparator(path[2]) {
		return path[:3], Windows.Slashes(path[3:]), true
	}
	if letter, rest, ok := cutMount(path, wslDrives); ok && letter == strings.ToLower(letter) {
		return wslDrives + letter, rest, true
	}
	return "", "", false
}

func hasDrive(word string) bool { return len(word) >= 2 && isLetter(word[0]) && word[1] == ':' }

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

// cutMount reads a path that has a drive's letter as the first name below the folder mounts.
func cutMount(word, mounts string) (letter, rest string, ok bool) {
	below, ok := strings.CutPrefix(word, mounts)
	letter, rest, _ = strings.Cut(below, "/")
	return letter, rest, ok && len(letter) == 1 && isLetter(letter[0])
}

// Unmount gives the Windows path that a POSIX shell on Windows means by word: Git Bash's /c/rest,
// Cygwin's /cygdrive/c/rest and WSL's /mnt/c/rest are all C:/rest, and so is a file URL's /c:/rest.
// Any other word stays as it is.
func Unmount(word string) string {
	if rest, rooted := strings.CutPrefix(word, "/"); rooted && hasDrive(rest) && IsWindows(rest) {
		return strings.ToUpper(rest[:1]) + rest[1:]
	}
	for _, mounts := range [...]string{"/", wslDrives, "/cygdrive/", "/proc/cygdrive/"} {
		if letter, rest, ok := cutMount(word, mounts); ok {
			return strings.ToUpper(letter) + ":/" + rest
		}
	}
	return word
}

// OnVolume reads a word that names its own drive or share, as C:\x, c:x, \\server\share\x and
// \\?\C:\x do, in a process whose working folder is dir. It gives C:/x or //server/share/x. A raw
// disk, such as \\.\PhysicalDrive0, is given below /dev.
func OnVolume(word, dir string) (abs string, ok bool) {
	word = Windows.Slashes(word)
	if prefix := word[:min(4, len(word))]; prefix == "//?/" || prefix == "//./" || prefix == "/??/" {
		word = word[4:]
		switch share, isShare := Windows.Below(word, "UNC"); {
		case isShare:
			word = "//" + share
		case !hasDrive(word) || len(word) == 2:
			return device(word), true
		}
	}
	if strings.HasPrefix(word, "//") {
		return onShare(word[2:])
	}
	if !hasDrive(word) {
		return "", false
	}
	root, rest := strings.ToUpper(word[:2])+"/", word[2:]
	// Each drive has a working folder of its own. That of another drive is taken to be its root.
	if dir = Unmount(Windows.Slashes(dir)); !strings.HasPrefix(rest, "/") && Windows.Fits(dir, root+"*") {
		return strings.TrimSuffix(dir, "/") + "/" + rest, true
	}
	return root + strings.TrimLeft(rest, "/"), true
}

// device gives a name in Windows' folder of devices the place that it would have on a POSIX system.
func device(name string) string {
	if hasDrive(name) || Windows.Fits(name, "PhysicalDrive*", "Harddisk*", "Volume{*", "GLOBALROOT/*") {
		return "/dev/disk/" + name
	}
	return "/dev/" + name
}

func onShare(word string) (abs string, ok bool) {
	server, below, _ := strings.Cut(word, "/")
	share, rest, _ := strings.Cut(below, "/")
	switch {
	case server == "" || share == "":
		return "", false
	case len(share) == 2 && isLetter(share[0]) && share[1] == '$' && Windows.Fits(server, "localhost", "127.0.0.1"):
		return strings.ToUpper(share[:1]) + ":/" + rest, true // every drive is shared under such a name
	}
	return "//" + server + "/" + share + "/" + rest, true
}

// Volume gives the C: or //server/share at the start of a path with slashes, or "".
func Volume(path string) string {
	if hasDrive(path) {
		return path[:2]
	}
	if names := strings.SplitN(path, "/", 5); len(names) >= 4 && names[0]+names[1] == "" && names[2] != "" && names[3] != "" {
		return "//" + names[2] + "/" + names[3]
	}
	return ""
}

// Clean is path.Clean, in which no ".." climbs out of a drive or a share.
func (s Style) Clean(name string) string {
	if volume := Volume(name); s == Windows && volume != "" {
		return volume + path.Clean("/"+name[len(volume):])
	}
	return path.Clean(name)
}

// Opened gives the file that Windows opens for a word with slashes. It drops the dots and spaces
// that end a name, and reads name::$DATA as name.
func Opened(word string) string {
	names := strings.Split(word, "/")
	for i, name := range names {
		if file, stream, ok := strings.Cut(name, "::"); ok && file != "" && strings.HasPrefix(stream, "$") {
			name = file
		}
		if trimmed := strings.TrimRight(name, ". "); trimmed != "" {
			names[i] = trimmed
		}
	}
	return strings.Join(names, "/")
}

// Device gives the POSIX name for NUL and CON, which Windows knows in every folder. Any other word stays as it is.
func Device(word string) string {
	switch name := strings.ToLower(word[strings.LastIndexAny(word, `/\`)+1:]); {
	case words.Has("nul nul:", name):
		return "/dev/null"
	case words.Has("con con: conout$", name):
		return "/dev/tty"
	}
	return word
}

// Reach gives the path, with slashes, by which a system of this style reaches a result of
// [OnVolume]. Other systems than Windows are taken to be WSL, which shows C:/ as /mnt/c. A share
// is put where an automounter would show it.
func (s Style) Reach(abs string) string {
	volume := Volume(abs)
	switch rest := abs[len(volume):]; {
	case s == Windows || volume == "":
		return abs
	case hasDrive(volume):
		return wslDrives + strings.ToLower(volume[:1]) + rest
	case Windows.Fits(volume, "//wsl$/*", "//wsl.localhost/*"):
		return "/" + strings.TrimPrefix(rest, "/")
	}
	return "/net" + abs[1:]
}

// Local gives a folder that a host or a variable names as this machine's own calls take it.
func Local(dir string) string {
	if Host() == Windows {
		dir = Unmount(dir)
	} else if !IsWindows(dir) {
		return dir
	}
	if abs, ok := OnVolume(dir, ""); ok {
		return filepath.FromSlash(Host().Reach(Windows.Clean(abs)))
	}
	return dir
}

// IsWindows reports whether dir is an absolute path that only Windows would write.
func IsWindows(dir string) bool {
	return hasDrive(dir) && len(dir) > 2 && Windows.isSeparator(dir[2]) || strings.HasPrefix(dir, `\\`)
}
