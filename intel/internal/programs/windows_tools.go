package programs

import (
	"github.com/belay-hooks/belay/intel/internal/args"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/internal/base/words"
)

func deploysOnly(_ *proc.Proc, line args.Line) bool { return line.Value("--verb") != "delete" }

func keepsData(_ *proc.Proc, line args.Line) bool {
	return !words.Mentions(spaced(line.Values("--p")), "createnewdatabase=true blockonpossibledataloss=false dropobjectsnotinsource=true")
}

// windowsTools are the programs that come with Windows.
var windowsTools = []tool{
	{
		names: list{"format"}, slashes: true,
		verbs: []verb{{
			when: forms{{words: steps{{"*:", "*:\\", "*:/"}}}},
			does: wipesDisk, detail: "a drive",
			hit: "format D: /q /y", miss: "format /?",
		}},
	},
	{
		names: list{"cipher"}, slashes: true,
		verbs: []verb{{
			when: forms{{with: list{"--w", "--e"}}},
			does: changesSetup, detail: "encrypt files, or overwrite what deleted ones left behind",
			hit: "cipher /w:C:", miss: "cipher /c README.md",
		}},
	},
	{
		names: list{"manage-bde"}, slashes: true,
		verbs: []verb{{
			when: forms{{with: list{"--off", "--lock", "--forcerecovery", "--delete", "--disable", "--on", "--wipefreespace"}}},
			does: changesSetup, detail: "change a drive's encryption",
			hit: "manage-bde -off C:", miss: "manage-bde -status",
		}, {
			when: forms{{with: list{"--protectors"}, and: list{"--get"}}},
			does: printsSecret, detail: "a drive's recovery key",
			hit: "manage-bde -protectors -get C:", miss: "manage-bde -status C:",
		}},
	},
	{
		names: list{"mountvol"}, slashes: true,
		verbs: []verb{{
			when: forms{{with: list{"--d", "--p"}}},
			does: changesSetup, detail: "take a volume away",
			hit: "mountvol D: /p", miss: "mountvol",
		}},
	},
	{
		names: list{"fsutil"}, slashes: true,
		verbs: []verb{{
			when: forms{
				{words: steps{{"usn"}, {"deletejournal"}}},
				{words: steps{{"volume"}, {"dismount"}}},
				{words: steps{{"behavior"}, {"set"}}},
				{words: steps{{"file"}, {"setzerodata"}}},
			},
			does: changesSetup, detail: "change a file system",
			hit: "fsutil usn deletejournal /d C:", miss: "fsutil fsinfo drives",
		}},
	},
	{
		names: list{"vssadmin", "wbadmin"}, slashes: true,
		verbs: []verb{{
			when: forms{{words: steps{{"delete", "resize", "disable"}}}},
			does: dropsObjects, detail: "delete Windows' backups or restore points",
			hit: "vssadmin delete shadows /all", miss: "vssadmin list shadows",
		}},
	},
	{
		names: list{"bcdedit", "bootrec", "reagentc"}, slashes: true,
		verbs: []verb{{
			when: forms{{with: list{"--set", "--delete", "--deletevalue", "--import", "--default", "--fixmbr", "--fixboot", "--disable"}}},
			does: changesSetup, detail: "change how the machine boots",
			hit: "bcdedit /set '{default}' safeboot minimal", miss: "bcdedit /enum",
		}},
	},
	{
		names: list{"reg"}, slashes: true,
		verbs: []verb{{
			when: forms{{words: steps{{"add", "delete", "import", "restore", "load", "unload", "copy"}}}},
			does: changesSetup, detail: "change the registry",
			hit: `reg delete 'HKCU\Software\Vendor' /f`, miss: `reg query 'HKCU\Software'`,
		}, {
			when: forms{{words: steps{{"query"}, {"*environment"}}, without: list{"--v"}}},
			does: printsSecret, detail: "the stored variables' secrets",
			hit: `reg query 'HKCU\Environment'`, miss: `reg query 'HKCU\Environment' /v Path`,
		}, {
			when: forms{{words: steps{{"save", "export"}, {"hklm*sam", "hklm*security"}}}},
			does: changesSetup, detail: "copy the machine's password hashes",
			hit: `reg save 'HKLM\SAM' sam`, miss: `reg export 'HKCU\Console' console.reg`,
		}},
	},
	{
		names: list{"regedit"}, slashes: true,
		verbs: []verb{{
			when: forms{{words: steps{{"*.reg"}}, without: list{"--e"}}},
			does: changesSetup, detail: "change the registry",
			hit: "regedit /s tweak.reg", miss: "regedit /e all.reg",
		}},
	},
	{
		names: list{"setx"}, slashes: true,
		verbs: []verb{{
			when: forms{{words: steps{{"*"}}}},
			does: changesSetup, detail: "set a variable for every later session",
			hit: `setx PATH 'C:\tools'`, miss: "setx /?",
		}},
	},
	{
		names: list{"sc"}, slashes: true,
		verbs: []verb{{
			when: forms{{words: steps{{"stop", "delete", "config", "create", "pause", "sdset"}}}},
			does: stopsService, detail: "stop, remove or reconfigure a service",
			hit: "sc stop spooler", miss: "sc query spooler",
		}},
	},
	{
		names: list{"net", "net1"}, slashes: true,
		verbs: []verb{{
			when: forms{{words: steps{{"stop", "pause"}}}},
			does: stopsService, detail: "stop a service",
			hit: "net stop spooler", miss: "net start",
		}, {
			when: forms{
				{words: steps{{"user", "localgroup", "group"}}, with: list{"--add", "--delete", "--del", "--active"}},
				{words: steps{{"user"}, {"*"}, {"*"}}},
			},
			does: changesSetup, detail: accounts,
			hit: "net user guest /active:yes", miss: "net user guest",
		}, {
			when: forms{{words: steps{{"share"}, {"*=*"}}}, {words: steps{{"share", "session"}}, with: list{"--delete"}}},
			does: changesNetwork, detail: "change what the machine shares",
			hit: `net share all='C:\'`, miss: "net share",
		}},
	},
	{
		names: list{"iisreset"}, slashes: true,
		verbs: []verb{{
			when: forms{{with: list{"--stop"}}},
			does: stopsService, detail: "stop the web server",
			hit: "iisreset /stop", miss: "iisreset /status",
		}},
	},
	{
		names: list{"schtasks"}, slashes: true,
		verbs: []verb{{
			when: forms{{with: list{"--create", "--delete", "--change"}}},
			does: changesSchedule, detail: "change the scheduled tasks",
			hit: "schtasks /delete /tn backup /f", miss: "schtasks /query",
		}},
	},
	{
		names: list{"netsh"}, slashes: true,
		verbs: []verb{{
			when: forms{
				{words: steps{{"wlan"}, {"show"}}, later: steps{{"key=clear"}}},
				{words: steps{{"wlan"}, {"export"}}, later: steps{{"key=clear"}}},
			},
			does: printsSecret, detail: "the key of a wireless network",
			hit: "netsh wlan show profile Home key=clear", miss: "netsh wlan show profiles",
		}, {
			when: forms{{words: steps{{"advfirewall", "firewall"}}, later: steps{{"set", "add", "delete", "reset", "import"}}}},
			does: changesNetwork, detail: firewall,
			hit: "netsh advfirewall set allprofiles state off", miss: "netsh advfirewall show allprofiles",
		}, {
			when: forms{{later: steps{{"set", "add", "delete", "reset", "disconnect"}}}},
			does: changesNetwork, detail: "change the network's settings",
			hit: "netsh winsock reset", miss: "netsh interface show interface",
		}},
	},
	{
		names: list{"ipconfig"}, slashes: true,
		verbs: []verb{{
			when: forms{{with: list{"--release", "--release6"}}},
			does: changesNetwork, detail: "take the network away",
			hit: "ipconfig /release", miss: "ipconfig /flushdns",
		}},
	},
	{
		names: list{"wevtutil"}, slashes: true,
		verbs: []verb{{
			when: forms{{words: steps{{"cl", "clear-log"}}}},
			does: changesSetup, detail: "erase the system's logs",
			hit: "wevtutil cl System", miss: "wevtutil qe System",
		}},
	},
	{
		names: list{"dism"}, slashes: true,
		verbs: []verb{{
			when: forms{{with: list{
				"--disable-feature", "--remove-package", "--remove-capability", "--remove-driver", "--apply-image", "--resetbase",
			}}},
			does: changesSetup, detail: "remove or replace a part of Windows",
			hit: "dism /online /disable-feature /featurename:IIS", miss: "dism /online /get-features",
		}},
	},
	{
		names: list{"pnputil"}, slashes: true,
		verbs: []verb{{
			when: forms{{with: list{"--delete-driver", "--remove-device", "--disable-device"}}},
			does: changesSetup, detail: "remove a driver or a device",
			hit: "pnputil /delete-driver oem1.inf", miss: "pnputil /enum-drivers",
		}},
	},
	{
		names: list{"certutil"}, slashes: true,
		verbs: []verb{{
			when: forms{{with: list{"--addstore", "--delstore"}}},
			does: changesSetup, detail: "change which certificates the machine trusts",
			hit: "certutil -addstore root ca.cer", miss: "certutil -store root",
		}},
	},
	{
		names: list{"cmdkey"}, slashes: true,
		verbs: []verb{{
			when: forms{{with: list{"--delete"}}},
			does: changesSetup, detail: "delete a stored credential",
			hit: "cmdkey /delete:server", miss: "cmdkey /list",
		}},
	},
	{
		names: list{"logoff", "systemreset"}, slashes: true,
		verbs: []verb{{
			does: powersOff, detail: "end the login or reset the machine",
			hit: "logoff", miss: "logoff /?",
		}},
	},
	{
		names: list{"secedit", "auditpol"}, slashes: true,
		verbs: []verb{{
			when: forms{{with: list{"--configure", "--import", "--set", "--clear", "--remove", "--restore"}}},
			does: changesSetup, detail: "change the machine's security policy",
			hit: "auditpol /clear /y", miss: "auditpol /get /category:*",
		}},
	},
	{
		names: list{"chkdsk"}, slashes: true,
		verbs: []verb{{
			when: forms{{with: list{"--f", "--r", "--x", "--b"}}},
			does: changesSetup, detail: "take a volume away to repair it",
			hit: "chkdsk C: /f", miss: "chkdsk C:",
		}},
	},
	{
		names: list{"bcdboot", "bootsect", "mbr2gpt", "sysprep"},
		verbs: []verb{{
			does: changesSetup, detail: "change how the machine boots",
			hit: "bcdboot C:/Windows", miss: "bcdboot --help",
		}},
	},
	{
		names: list{"cleanmgr"}, slashes: true,
		verbs: []verb{{
			when: forms{{with: list{"--sagerun", "--verylowdisk", "--autoclean"}}},
			does: dropsObjects, detail: "empty the recycle bin, and delete earlier versions of Windows",
			hit: "cleanmgr /sagerun:1", miss: "cleanmgr /sageset:1",
		}},
	},
	{
		names: list{"msiexec", "wusa"}, slashes: true,
		verbs: []verb{{
			when: forms{{with: list{"--x", "--uninstall"}}},
			does: changesSetup, detail: "remove an installed program or update",
			hit: "wusa /uninstall /kb:5001", miss: "msiexec /i dist/app.msi",
		}},
	},
	{
		names: list{"winget", "choco", "scoop"}, slashes: true,
		verbs: []verb{{
			when: forms{{words: steps{{"uninstall", "remove", "rm"}, {"all"}}}, {words: steps{{"uninstall", "remove", "rm"}}, with: list{"--all"}}},
			does: changesSetup, detail: "remove all installed programs",
			hit: "choco uninstall all -y", miss: "choco uninstall jq",
		}},
	},
	{
		names: list{"rundll32"}, slashes: true,
		verbs: []verb{{
			when: forms{{words: steps{{"powrprof*", "user32*exitwindows*"}}}},
			does: powersOff, detail: "stop or restart the machine",
			hit: "rundll32 powrprof.dll,SetSuspendState", miss: "rundll32 sysdm.cpl,EditEnvironmentVariables",
		}},
	},
	{
		names: list{"procdump", "procdump64"}, slashes: true,
		verbs: []verb{{
			when: forms{{later: steps{{"lsass*"}}}},
			does: changesSetup, detail: "copy the machine's password hashes",
			hit: "procdump -ma lsass.exe out.dmp", miss: "procdump -ma app.exe out.dmp",
		}},
	},
	{
		names: list{"appcmd"}, slashes: true,
		verbs: []verb{{
			when: forms{{words: steps{{"delete", "uninstall", "restore"}}}},
			does: tearsDown, detail: "delete a site or its settings",
			hit: "appcmd delete site shop", miss: "appcmd list site",
		}},
	},
	{
		names: list{"msdeploy"}, slashes: true,
		verbs: []verb{{
			when: forms{{with: list{"--verb"}, without: list{"--whatif"}}},
			does: tearsDown, detail: "delete a site or its settings", unless: deploysOnly,
			hit: "msdeploy -verb:delete -dest:contentPath=shop", miss: "msdeploy -verb:dump -source:contentPath=shop",
		}},
	},
	{
		names: list{"sqllocaldb"}, slashes: true,
		verbs: []verb{{
			when: forms{{words: steps{{"delete", "d"}}}},
			does: dropsData, detail: "delete an instance of SQL Server",
			hit: "sqllocaldb delete MSSQLLocalDB", miss: "sqllocaldb info",
		}},
	},
	{
		names: list{"sqlpackage"}, slashes: true,
		verbs: []verb{{
			when: forms{{with: list{"--p"}}},
			does: dropsData, detail: "drop or replace a database", unless: keepsData,
			hit: "sqlpackage /a:Publish /p:CreateNewDatabase=True", miss: "sqlpackage /a:Script",
		}},
	},
	{
		names: list{"dotnet"},
		verbs: []verb{{
			when: forms{{words: steps{{"user-secrets"}, {"list"}}}},
			does: printsSecret, detail: "a project's stored secrets",
			hit: "dotnet user-secrets list", miss: "dotnet user-secrets init",
		}},
	},
	{
		names: list{"assoc", "ftype"}, slashes: true,
		verbs: []verb{{
			when: forms{{words: steps{{"*=*"}}}},
			does: changesSetup, detail: "change which program opens a kind of file",
			hit: "assoc .exe=txtfile", miss: "assoc .txt",
		}},
	},
	{
		names: list{"tzutil", "w32tm"}, slashes: true,
		verbs: []verb{{
			when: forms{{with: list{"--s", "--config", "--unregister"}}},
			does: changesSetup, detail: "change the machine's name or clock",
			hit: "tzutil /s UTC", miss: "tzutil /g",
		}},
	},
	{
		names: list{"slmgr", "slmgr.vbs"}, slashes: true,
		verbs: []verb{{
			when: forms{{with: list{"--upk", "--ipk", "--cpky", "--rearm", "--skms"}}},
			does: changesSetup, detail: "change Windows' licence",
			hit: "slmgr /upk", miss: "slmgr /dli",
		}},
	},
}
