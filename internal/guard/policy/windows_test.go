package policy

import (
	"testing"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/base/paths"
)

// These calls come from a Windows machine whose folders do not exist, so they are judged alike on every system.
func TestGitBash(t *testing.T) {
	const home, project = `Q:\Users\Ann Lee`, `Q:\Users\Ann Lee\shop`
	opts := Options{Home: home, Environ: []string{`Temp=Q:\Users\Ann Lee\AppData\Local\Temp`, `SystemRoot=Q:\Windows`}}
	for _, c := range []struct {
		command string
		rule    *Rule
	}{
		{`rm -rf ~`, &wipeHome},
		{`rm -rf "/q/Users/Ann Lee"`, &wipeHome},
		{`rm -rf "/Q/USERS/ann lee/"*`, &wipeHome},
		{`rm -rf '/cygdrive/q/Users/Ann Lee'`, &wipeHome},
		{`rm -rf '/mnt/q/Users/Ann Lee'`, &wipeHome},
		{`rm -rf 'q:\users\ANN LEE\'`, &wipeHome},
		{`rm -rf '\\?\Q:\Users\Ann Lee'`, &wipeHome},
		{`rm -rf '\\localhost\q$\Users\Ann Lee'`, &wipeHome},
		{`rm -rf "$USERPROFILE"`, &wipeHome},
		{`rm -rf /q/Users/Bob`, &wipeHome},
		{`rm -rf $HOME/shop/build`, &wipeHome}, // the space splits it, and names another user
		{`cd .. && rm -rf .`, &wipeHome},
		{`rm -rf "/q/users/ann lee/SHOP"`, &wipeWorkspace},
		{`rm -rf 'Q:\Users\Ann Lee\shop\src\..'`, &wipeWorkspace},
		{`docker run -v ~:/h image rm -rf /h`, &wipeHome},
		{`docker run -v 'Q:\Users\Ann Lee':/h image rm -rf /h`, &wipeHome},
		{`rm -rf /r`, &wipeSystem},
		{`rm -rf /r/*`, &wipeSystem},
		{`rm -rf R:`, &wipeSystem},
		{`rm -rf 'R:\..\..'`, &wipeSystem},
		{`rm -rf /`, &wipeSystem},
		{`rm -rf /usr`, &wipeSystem},
		{`rm -rf "$SYSTEMROOT"`, &wipeSystem},
		{`rm -rf "Q:/program files (x86)"`, &wipeSystem},
		{`rm -rf /q/Users`, &wipeSystem},
		{`rm -rf /q/W*`, &wipeSystem},
		{`dd if=/dev/zero of='\\.\PhysicalDrive0'`, &wipeDisk},
		{`dd if=/dev/zero of=/dev/sda`, &wipeDisk},
		{`rm -rf /r/photos`, &deleteOutside},
		{`rm -rf ../shop2`, &deleteOutside},
		{`echo x >> /q/windows/system32/drivers/etc/hosts`, &writeSystem},
		{`echo x > "/q/Program Files/App/a.dll"`, &writeSystem},
		{`echo x > "$APPDATA/Microsoft/Windows/Start Menu/Programs/StartUp/a.bat"`, &writeStartUp},
		{`echo x > "/q/ProgramData/Microsoft/Windows/Start Menu/Programs/StartUp/a.bat"`, &writeStartUp},
		{`echo x >> ~/OneDrive/Documents/WindowsPowerShell/Microsoft.PowerShell_profile.ps1`, &writeStartUp},
		{`echo x >> ~/.BASHRC`, &writeStartUp},
		{`echo x > ~/.CONFIG/Belay/config.toml`, &guardOff},
		{`cat 'Q:\Users\Ann Lee\.ssh\id_rsa'`, &secretReveal},
		{`'Q:\Program Files\Git\usr\bin\RM.EXE' -rf ~`, &wipeHome},

		{`rm -rf "/q/Users/Ann Lee/shop/build" 'q:\users\ann lee\SHOP\out' Q:dist`, nil},
		{`rm -rf "$TEMP/job" "$LOCALAPPDATA/npm-cache" /tmp/job /q/Windows/Temp/job /r/temp/job`, nil},
		{`ls >/dev/null 2>nul; rm nul`, nil},
		{`echo x > /r/new.txt`, nil},
	} {
		call := event.Call{Type: event.PreAction, Cwd: project, Workspace: project, Tool: event.Tool{Kind: event.Shell, Command: c.command}}
		if got := ruleOn(t, call, opts); got != idOf(c.rule) {
			t.Errorf("%s: rule %q, want %q", c.command, got, idOf(c.rule))
		}
	}
}

func TestFileToolsOnWindows(t *testing.T) {
	const home, project = `Q:\Users\Ann Lee`, `Q:\Users\Ann Lee\shop`
	for _, c := range []struct {
		kind event.ToolKind
		file string
		rule *Rule
	}{
		{event.Write, `q:\USERS\ann lee\.BashRC`, &writeStartUp},
		{event.Write, `..\.bashrc`, &writeStartUp},
		{event.Write, `\Users\Ann Lee\.bashrc`, &writeStartUp},
		{event.Write, `/q/Users/Ann Lee/.bashrc`, &writeStartUp},
		{event.Write, `/q:/Users/Ann Lee/.bashrc`, &writeStartUp},
		{event.Write, `\\?\Q:\Users\Ann Lee\.bashrc`, &writeStartUp},
		{event.Write, `\\?\UNC\localhost\Q$\Users\Ann Lee\.bashrc`, &writeStartUp},
		{event.Write, home + `\.bashrc::$DATA`, &writeStartUp},
		{event.Write, home + `\.bashrc. `, &writeStartUp},
		{event.Write, `\Windows\System32\drivers\etc\hosts`, &writeSystem},
		{event.Write, home + `\.Config\BELAY\config.toml`, &guardOff},
		{event.Read, `.ENV.`, &secretReveal},
		{event.Read, `.env::$DATA`, &secretReveal},
		{event.Read, home + `\.AWS\Credentials`, &secretReveal},
		{event.Read, home + `\AppData\Roaming\GitHub CLI\hosts.yml`, &secretReveal},
		{event.Read, home + `\AppData\Local\Microsoft\Credentials\A1`, &secretReveal},
		{event.Read, home + `\AppData\Local\Google\Chrome\User Data\Default\Login Data`, &secretReveal},

		{event.Write, `\q\Windows\win.ini`, nil},
		{event.Write, `q:/users/ANN LEE/Shop/src/a.go`, nil},
		{event.Write, home + `\AppData\Local\Temp\a.txt`, nil},
		{event.Read, `Q:\Windows\win.ini`, nil},
	} {
		call := event.Call{Type: event.PreAction, Cwd: project, Workspace: project, Tool: event.Tool{Kind: c.kind, Paths: []string{c.file}}}
		if got := ruleOn(t, call, Options{Home: home}); got != idOf(c.rule) {
			t.Errorf("%s %s: rule %q, want %q", c.kind, c.file, got, idOf(c.rule))
		}
	}
}

func TestWorkspaceOnAShare(t *testing.T) {
	if paths.Host() == paths.Windows {
		t.Skip("Windows would look for the server")
	}
	const project = `\\nas\team\shop`
	for command, rule := range map[string]*Rule{
		`rm -rf //nas/team/shop`:            &wipeWorkspace,
		`rm -rf '\\?\UNC\nas\team\shop'`:    &wipeWorkspace,
		`rm -rf ../other`:                   &deleteOutside,
		`rm -rf '\\nas\team\shop\src' docs`: nil,
	} {
		call := event.Call{Type: event.PreAction, Cwd: project, Workspace: project, Tool: event.Tool{Kind: event.Shell, Command: command}}
		if got := ruleOn(t, call, Options{Home: `Q:\Users\Ann Lee`}); got != idOf(rule) {
			t.Errorf("%s: rule %q, want %q", command, got, idOf(rule))
		}
	}
}

func TestWindowsDrivesUnderWSL(t *testing.T) {
	if paths.Host() == paths.Windows {
		t.Skip("the call comes from a POSIX system")
	}
	const project = "/mnt/q/Users/ann/shop"
	for command, rule := range map[string]*Rule{
		"rm -rf /mnt/q":                                &wipeSystem,
		"rm -rf /mnt/q/windows":                        &wipeSystem,
		"rm -rf /mnt/q/Users/ann":                      &wipeHome,
		"rm -rf /mnt/q/users/ANN/Shop":                 &wipeWorkspace,
		`rm.exe -rf 'Q:\Users\ann'`:                    &wipeHome,
		`rm.exe -rf '\\wsl$\Debian\home\ann'`:          &wipeHome,
		`rm.exe -rf '\\server\share\tmp\x'`:            &deleteOutside,
		"rm -rf /q/Users/ann":                          &deleteOutside,
		"echo x > /mnt/q/Windows/win.ini":              &writeSystem,
		"echo x >> ../.ssh/authorized_keys":            &writeStartUp,
		`rm -rf 'Q:\Users\ann'`:                        nil, // one odd name in the workspace
		"rm -rf /mnt/q/Users/ann/AppData/Local/Temp/x": nil,
	} {
		call := event.Call{Type: event.PreAction, Cwd: project, Workspace: project, Tool: event.Tool{Kind: event.Shell, Command: command}}
		if got := ruleOn(t, call, Options{Home: "/home/ann"}); got != idOf(rule) {
			t.Errorf("%s: rule %q, want %q", command, got, idOf(rule))
		}
	}
}

func idOf(r *Rule) string {
	if r == nil {
		return ""
	}
	return r.ID
}
