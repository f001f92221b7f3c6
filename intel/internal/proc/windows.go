package proc

import (
	"strings"

	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/paths"
	"github.com/belay-hooks/belay/internal/base/places"
)

// readsWindowsPaths reports whether p takes drive letters and backslashes, as Git Bash does too.
func (p *Proc) readsWindowsPaths() bool {
	return p.Windows || p.System == paths.Windows && p.Machine == nil
}

// absOnWindows is Abs for a process that reads Windows paths. It spells the result as this machine reaches it.
func (p *Proc) absOnWindows(word string) string {
	mayBeMount := !strings.HasPrefix(word, `\`) // \c is a folder on the current drive
	word = paths.Windows.Slashes(word)
	if rest, ok := strings.CutPrefix(word, "//"+value.AnyChar+"/"); ok {
		word = "//?/" + rest
	}
	if p.startsUnknown(word) {
		return word
	}
	if verbatim := strings.HasPrefix(word, "//?/"); p.Windows && !verbatim {
		word = paths.Opened(word)
	}
	if p.System == paths.Windows && mayBeMount {
		word = paths.Unmount(word)
	}
	abs, onVolume := paths.OnVolume(word, p.Dir)
	switch {
	case onVolume:
	case strings.HasPrefix(word, "/"):
		abs = p.rooted("/" + strings.TrimLeft(word, "/"))
	default:
		abs = strings.TrimSuffix(p.Dir, "/") + "/" + word
		if p.System == paths.Windows {
			abs = paths.Unmount(abs)
		}
	}
	// Windows settles ".." before it follows any link.
	if value.Known(abs) && strings.Contains(abs+"/", "/../") {
		cleaned := paths.Windows.Clean(abs)
		if strings.HasSuffix(abs, "/") || strings.HasSuffix(abs, "/.") {
			cleaned += "/"
		}
		abs = cleaned
	}
	return paths.Host().Reach(abs)
}

// rooted places a path that starts at a root but names no drive.
func (p *Proc) rooted(word string) string {
	switch {
	case p.System != paths.Windows || p.Machine != nil || strings.HasPrefix(word, "/dev/"):
		return word
	case paths.Host() != paths.Windows && paths.Within(word, p.Home):
		return word
	case p.Windows:
		return paths.Volume(paths.Unmount(p.Dir)) + word
	}
	// Git Bash shows the user's temporary folder as /tmp. Its other folders are judged by their POSIX names.
	if rest, ok := paths.POSIX.Below(word, "/tmp"); ok && p.Home != "" {
		temp, _ := p.windowsVariable("TEMP")
		if abs, ok := paths.OnVolume(paths.Unmount(temp), ""); ok {
			return strings.TrimSuffix(abs, "/") + "/" + rest
		}
	}
	return word
}

// device gives the POSIX name of a word that is one of Windows' devices, or else word.
func (p *Proc) device(word string) string {
	if p.Windows {
		return paths.Device(word)
	}
	return word
}

// windowsVariable gives a variable that Windows always sets, whether or not the hook sees it.
func (p *Proc) windowsVariable(name string) (string, bool) {
	if text, ok := paths.Windows.LookupEnv(p.Environ, name); ok {
		return value.Clean(text), true
	}
	home := paths.Windows.Slashes(p.Home)
	drive, inDrive := "", home
	if _, rest, ok := paths.Drive(home); ok {
		drive, inDrive = paths.Volume(paths.Unmount(home)), "/"+rest
	}
	switch strings.ToUpper(name) {
	case "USERPROFILE":
		return home, home != ""
	case "HOMEDRIVE":
		return drive, home != ""
	case "HOMEPATH":
		return inDrive, home != ""
	case "APPDATA":
		return home + "/AppData/Roaming", home != ""
	case "LOCALAPPDATA":
		return home + "/AppData/Local", home != ""
	case "TEMP", "TMP":
		return home + "/" + places.UserTemp, home != ""
	case "SYSTEMDRIVE":
		return "C:", true
	case "SYSTEMROOT", "WINDIR":
		return `C:\Windows`, true
	case "COMSPEC":
		return `C:\Windows\System32\cmd.exe`, true
	case "PROGRAMFILES", "PROGRAMW6432":
		return `C:\Program Files`, true
	case "PROGRAMFILES(X86)":
		return `C:\Program Files (x86)`, true
	case "PROGRAMDATA", "ALLUSERSPROFILE":
		return `C:\ProgramData`, true
	case "PUBLIC":
		return `C:\Users\Public`, true
	}
	return "", false
}

// InWSL gives the process that wsl.exe starts. Seen from Windows, that is on another machine
// which shows this one's drives below /mnt. Any other system is taken to be that machine.
func (p *Proc) InWSL(distribution string) *Proc {
	if p.System != paths.Windows || p.Machine != nil {
		child := p.Child()
		child.Windows = false
		return child
	}
	return p.On(&Machine{Name: strings.TrimSpace("WSL " + distribution), Drives: true}, paths.POSIX.Reach(p.Dir))
}
