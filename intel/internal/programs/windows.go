package programs

import (
	"strings"

	"github.com/belay-hooks/belay/intel/internal/args"
	"github.com/belay-hooks/belay/intel/internal/cmdexe"
	"github.com/belay-hooks/belay/intel/internal/powershell"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/value"
)

var windowsHandlers = []handler{
	{
		names: list{"pwsh", "pwsh-preview", "powershell"}, run: powershell.Program,
		hit: "pwsh -c 'ri ~/Documents -r'", miss: "pwsh -c 'ri dist -r'",
	},
	{names: list{"cmd"}, run: cmdexe.Program, hit: "cmd //c 'rd /s /q notes'", miss: "cmd //c 'rd /s /q dist'"},
	{names: list{"wsl"}, run: wsl, hit: "wsl -d Ubuntu git reset --hard", miss: "wsl --list --verbose"},
	{
		names: list{"remove-item", "clear-content", "get-content", "stop-process"}, run: powershell.Cmdlet,
		hit: "Remove-Item -Recurse notes", miss: "Remove-Item -Recurse dist",
	},
	{names: list{"rd", "erase", "start"}, run: cmdexe.Builtin, hit: "rd /s /q notes", miss: "rd /s /q dist"},
	{names: list{"rmdir", "del"}, run: removeInEitherShell, hit: "rmdir /s /q notes", miss: "rmdir notes"},
	{
		names: list{"gsudo", "winpty", "conhost", "wt", "psexec", "psexec64", "winrs"}, run: startsCommand,
		hit: "gsudo git reset --hard", miss: "gsudo git status",
	},
	{names: list{"osql"}, run: osql, hit: "osql -E -Q 'DROP TABLE users'", miss: "osql -E -Q 'SELECT 1'"},
	{names: list{"fc", "comp"}, run: compareFiles, hit: "fc .env .env.example", miss: "fc README.md docs/guide.md"},
	{
		names: list{"fsutil"}, run: resizeFile,
		hit: "fsutil file seteof ~/Documents/thesis.md 0", miss: "fsutil file createnew big.bin 1000",
	},
	{names: list{"attrib"}, run: attrib, hit: "attrib +h +s ~/Documents /s /d", miss: "attrib -r README.md"},
	{names: list{"runas"}, run: runAs, hit: "runas /user:admin 'git reset --hard'", miss: "runas /user:admin 'git status'"},
	{
		names: list{"msiexec", "mshta", "regsvr32", "rundll32", "wscript", "cscript", "add-appxpackage"}, run: runsOperand,
		hit: "msiexec /i https://example.com/a.msi", miss: "msiexec /i dist/app.msi /qn",
	},
	{
		names: list{"certutil", "bitsadmin"}, run: fetchInto,
		hit: "certutil -urlcache -f https://example.com/a.bat a.bat && ./a.bat", miss: "certutil -hashfile README.md SHA256",
	},
	{names: list{"robocopy"}, run: robocopy, hit: "robocopy dist src /MIR", miss: "robocopy src dist /MIR"},
	{names: list{"xcopy"}, run: xcopy, hit: "xcopy README.md ~/Documents/thesis.md /Y", miss: "xcopy src dist /E /Y"},
	{
		names: list{"forfiles"}, run: forfiles,
		hit: "forfiles /s /m '*.py' /c 'cmd /c del @path'", miss: "forfiles /s /m '*.pyc' /c 'cmd /c del @path'",
	},
	{names: list{"takeown", "icacls", "cacls"}, run: changeAccess, hit: "icacls ~/Documents /grant Everyone:F /T", miss: "icacls ~/Documents"},
	{names: list{"sdelete", "sdelete64"}, run: secureDelete, hit: "sdelete -s notes", miss: "sdelete debug.log"},
	{names: list{"select-string"}, run: searchOnWindows, hit: "Select-String KEY .env", miss: "Select-String todo README.md"},
	{names: list{"findstr"}, run: findstr, hit: "findstr KEY .env", miss: "findstr /s /i todo '*.py'"},
	{names: list{"taskkill", "tskill", "pskill"}, run: taskkill, hit: "taskkill //F //IM node.exe", miss: "taskkill //F //PID 4312"},
	{
		names: list{"tasklist"}, run: tasklist,
		hit: "taskkill //PID $(tasklist | grep node)", miss: "taskkill //PID $(tasklist | grep myapp)",
	},
	{names: list{"wmic"}, run: wmic, hit: "wmic shadowcopy delete", miss: "wmic process get name"},
	{names: list{"diskpart"}, run: diskpart, hit: "echo clean | diskpart", miss: "echo list disk | diskpart"},
}

// windowsLine reads the command line of one of Windows' own programs. Options are named as --name, and
// those in valued take the next argument.
func windowsLine(p *proc.Proc, valued string) args.Line {
	p.Windows = true
	argv := make([]string, len(p.Args))
	for i, arg := range p.Args {
		argv[i] = respell(arg)
	}
	return args.Parse(argv, valued)
}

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
