package places

// The places of POSIX systems. macOS keeps /etc, /tmp and /var below /private.
var (
	systemTrees = []string{
		"/bin", "/boot", "/dev", "/etc", "/lib", "/lib32", "/lib64", "/nix", "/opt", "/proc", "/run", "/sbin", "/snap", "/srv", "/sys",
		"/usr", "/var", "/Applications", "/Library", "/System", "/private/etc", "/private/var",
	}
	// Inside those trees, these hold people's own projects and files.
	workFolders = []string{"/usr/src/*", "/var/home/*", "/var/www/*/*", "/opt/*/*/src/*", "/run/media/*", "/run/user/*"}

	systemTops = []string{
		"/", "/bin", "/boot", "/dev", "/etc", "/lib", "/lib64", "/nix", "/opt", "/sbin", "/srv", "/usr", "/var", "/home", "/root",
		"/usr/bin", "/usr/sbin", "/usr/lib", "/usr/local", "/usr/share", "/var/lib",
		"/Users", "/Applications", "/Library", "/System", "/System/Volumes/Data", "/Volumes", "/private/etc", "/private/var",
	}
	tempFolders = []string{
		"/tmp", "/var/tmp", "/dev/shm", "/var/cache", "/var/lib/apt/lists",
		"/private/tmp", "/private/var/tmp", "/var/folders", "/private/var/folders",
	}
)

// The places of Windows, by their path on a drive.
var (
	windowsTrees = []string{
		"Windows", "Program Files", "Program Files (x86)", "Program Files (Arm)", "ProgramData", "Boot", "EFI", "Recovery",
		"System Volume Information", "bootmgr", "pagefile.sys", "hiberfil.sys", "Users/Default",
	}
	windowsTops = []string{
		"Windows", "Windows/System32", "Windows/SysWOW64", "Windows/WinSxS", "Program Files", "Program Files (x86)", "ProgramData", "Users",
	}
	windowsTemp          = []string{"Windows/Temp", "Temp", "tmp"}
	windowsStartUpForAll = []string{
		"ProgramData/Microsoft/Windows/Start Menu/Programs/Startup*", "ProgramData/ssh/*", "Windows/System32/Tasks/*",
		"Windows/System32/WindowsPowerShell/v1.0/*profile.ps1", "Program Files/PowerShell/*profile.ps1",
	}
)

// UserTemp is a Windows user's temporary folder, by its path in the home folder.
const UserTemp = "AppData/Local/Temp"

// The places of a user, by their path in the home folder.
var (
	// startUp lists what runs, or grants access, without being asked to.
	startUp = []string{
		".bashrc", ".bash_profile", ".bash_login", ".bash_logout", ".bash_aliases", ".bashrc.d/*", ".profile",
		".zshrc", ".zshenv", ".zprofile", ".zlogin", ".zlogout", ".kshrc", ".cshrc", ".tcshrc", ".login",
		".config/fish/config.fish", ".config/fish/conf.d/*", ".config/powershell/*profile.ps1",
		".xinitrc", ".xprofile", ".xsession", ".pam_environment", ".config/environment.d/*", ".config/autostart/*",
		".config/systemd/*", ".local/share/systemd/*",
		"Library/LaunchAgents/*", "Library/Preferences/com.apple.loginitems.plist", "Library/Preferences/com.apple.loginwindow.plist",
		"Library/Application Support/com.apple.backgroundtaskmanagementagent/*", "Library/Keychains/*",
		".gitconfig", ".config/git/config", ".git-templates/*",
		".ssh/*", ".aws/*", ".kube/config", ".gnupg/*", ".docker/config.json",
	}
	// OneDrive may hold the Documents folder.
	windowsStartUp = []string{
		"AppData/Roaming/Microsoft/Windows/Start Menu/Programs/Startup*",
		"Documents/PowerShell/*profile.ps1", "Documents/WindowsPowerShell/*profile.ps1",
		"OneDrive*/PowerShell/*profile.ps1", "OneDrive*/WindowsPowerShell/*profile.ps1",
		"AppData/Roaming/Microsoft/Credentials/*", "AppData/Local/Microsoft/Credentials/*", "AppData/Local/Microsoft/Vault/*",
		"AppData/Roaming/Microsoft/Protect/*", "AppData/Roaming/gnupg/*", "NTUSER.DAT",
	}
	caches = []string{
		".cache", ".ccache", ".npm", ".pnpm-store", ".local/share/pnpm/store", ".yarn/cache", ".yarn/berry/cache", ".bun/install/cache",
		".node-gyp", ".gradle/caches", ".gradle/daemon", ".m2/repository", ".ivy2/cache", ".cargo/registry", ".cargo/git", "go/pkg/mod",
		".nuget/packages", ".composer/cache", ".pub-cache", ".cocoapods/repos",
		"Library/Caches", "Library/Developer/Xcode/DerivedData", "Library/pnpm/store",
	}
	// In these, * stands for one name.
	windowsCaches = []string{
		UserTemp, "AppData/Local/*/Cache", "AppData/Local/npm-cache", "AppData/Roaming/npm-cache", "AppData/Local/pnpm/store",
		"AppData/Local/pnpm-cache", "AppData/Local/go-build", "AppData/Local/NuGet/v3-cache", "AppData/Local/NuGet/plugins-cache",
		"AppData/Local/node-gyp", "AppData/Local/ms-playwright", "AppData/Local/deno", "AppData/Local/Microsoft/TypeScript",
		"AppData/Local/CrashDumps", "scoop/cache",
	}
)
