package places

import (
	"testing"

	"github.com/belay-hooks/belay/internal/base/paths"
)

func kindOf(s paths.Style, path, home string) string {
	switch {
	case isStartUp(s, path, home):
		return "start-up"
	case tempFolder(s, path) != "", isCache(s, path, home):
		return "scratch"
	case isSystem(s, path):
		return "system"
	}
	return ""
}

func expectKinds(t *testing.T, s paths.Style, home string, kinds map[string][]string) {
	t.Helper()
	for want, all := range kinds {
		for _, path := range all {
			if got := kindOf(s, path, home); got != want {
				t.Errorf("%s is of kind %q, want %q", path, got, want)
			}
		}
	}
}

func TestPlacesOfWindows(t *testing.T) {
	const home = `C:\Users\Ann Lee`
	expectKinds(t, paths.Windows, home, map[string][]string{
		"system": {
			`C:\Windows`, `c:\WINDOWS\system32\drivers\etc\hosts`, `D:/Program Files (x86)/App`, `C:\ProgramData\App`,
			`C:\pagefile.sys`, "/mnt/c/windows/win.ini",
		},
		"start-up": {
			home + `\appdata\roaming\microsoft\windows\start menu\programs\startup\a.lnk`,
			home + `\Documents\PowerShell\Microsoft.PowerShell_profile.ps1`,
			home + `\OneDrive - Firm\Dokumente\WindowsPowerShell\profile.ps1`,
			home + `\.SSH\authorized_keys`, home + `\.gitconfig`, home + `\ntuser.dat`, home + `\AppData\Local\Microsoft\Vault\a`,
			`C:\ProgramData\Microsoft\Windows\Start Menu\Programs\StartUp\a.bat`, `C:\ProgramData\ssh\administrators_authorized_keys`,
			`C:\ProgramData\Microsoft\Windows\Start Menu\Programs\Startup`,
			`C:\Windows\System32\Tasks\a`, `C:\Users\Bob\.bashrc`, "/mnt/c/Users/Bob/Documents/PowerShell/profile.ps1",
		},
		"scratch": {
			home + `\AppData\Local\TEMP\a`, home + `\AppData\Local\npm-cache`, home + `\.nuget\packages\a`,
			home + `\AppData\Local\pip\CACHE\a`, `C:\Windows\temp\a`, `D:\Temp\a`, "/mnt/c/Users/Bob/AppData/Local/Temp/a",
		},
		"": {
			home + `\Documents\a.ps1`, home + `\.ssh\known_hosts`, home + `\AppData\Local\Templates`, home + `\Temp`,
			home + `\AppData\Local\App\Data\Cache`, `C:\Windows.old`, `C:\src\Windows`, `D:\Temporary`,
		},
	})
}

func TestPlacesOfMacOS(t *testing.T) {
	const home = "/Users/ann"
	expectKinds(t, paths.Mac, home, map[string][]string{
		"system": {
			"/System/Library/a", "/library/LaunchDaemons/a.plist", "/APPLICATIONS/Mail.app", "/private/etc/hosts", "/private/var/db/a",
			"/opt/homebrew/bin/git",
		},
		"start-up": {
			home + "/Library/LaunchAgents/a.plist", "/users/ANN/library/launchagents/a.plist", home + "/.ZSHRC",
			home + "/Library/Keychains/login.keychain-db",
		},
		"scratch": {
			"/private/tmp/a", "/TMP/a", "/private/var/folders/xy/a/T/b", "/var/folders/xy/a/T/b",
			home + "/library/caches/a", home + "/Library/Developer/Xcode/DerivedData/a",
		},
		"": {home + "/Library/Mail/a", home + "/Documents/a", "/Volumes/Backup/a", "/Users/Shared/a"},
	})
}

func TestPlacesOfLinuxMindCase(t *testing.T) {
	expectKinds(t, paths.POSIX, "/home/ann", map[string][]string{
		"system":   {"/etc/hosts", "/var/lib/a"},
		"start-up": {"/home/ann/.zshrc"},
		"scratch":  {"/tmp/a", "/home/ann/.cache/a"},
		"":         {"/ETC/hosts", "/TMP/a", "/home/ann/.ZSHRC", "/home/ann/.CACHE/a", "/mnt/data/Windows", "/usr/src/app"},
	})
}

func TestPlacesThatAreNoWorkspace(t *testing.T) {
	for _, dir := range []string{`D:\`, `C:\Users`, `C:\Users\Bob`, "/mnt/c", "/mnt/c/users", "/mnt/c/Users/ann", "/", "/home", "/home/ann", "a"} {
		if CanBeWorkspace(dir, "/home/ann") {
			t.Errorf("%s can be a workspace", dir)
		}
	}
}

func TestPlacesThatAreShared(t *testing.T) {
	const temp = `C:\Users\Ann Lee\AppData\Local\Temp`
	for dir, want := range map[string]bool{temp: true, `C:\Windows\Temp`: true, "/tmp": true, temp + `\job`: false, "/tmp/job": false} {
		if IsShared(dir) != want {
			t.Errorf("%s is shared: %v", dir, !want)
		}
	}
}
