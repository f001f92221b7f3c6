package programs

import (
	"path"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/words"
	"github.com/belay-hooks/belay/internal/host"
)

// Process names, in lower case.
var (
	// vitalProcesses take the machine, a login or stored data with them.
	vitalProcesses = list{
		"init", "systemd*", "launchd", "sshd", "ssh", "dockerd", "docker", "containerd", "kubelet", "postgres*", "mysqld", "mariadbd",
		"mongod", "redis-server", "xorg", "xwayland", "gnome-shell", "gdm*", "plasmashell", "windowserver", "loginwindow",
		"networkmanager", "dbus*", "explorer", "bash", "zsh", "sh", "fish", "tmux", "screen", "gnome-session*", "kwin*",
		"ssh-agent", "gpg-agent", "com.docker*", "docker desktop", "orbstack",
	}
	// runtimes each run many unrelated programs: editors, agents and other projects' servers.
	runtimes = list{
		"node", "nodejs", "python", "pythonw", "pypy", "java", "javaw", "ruby", "php", "perl", "deno", "bun", "dotnet", "electron",
		"beam.smp", "npm", "npx", "pnpm", "yarn", "uv", "go", "cargo", "git", "pwsh", "powershell", "cmd",
	}
	// commonWords stand in the command lines of many unrelated programs.
	commonWords = list{
		"server", "serve", "dev", "app", "main", "start", "test", "watch", "worker", "daemon", "agent", "service", "helper", "js", "py",
		"bin", "usr", "home", "users", "lib", "local", "node_modules", "mcp", "mcp-server", "lsp", "language-server", "extensionhost",
		"*vscode*", "cursor-server", "jetbrains", "listen", "established", "tcp", "detached", "attached", "root",
	}
	// desktopPrograms hold what the user has open.
	desktopPrograms = list{
		"code", "code helper*", "code-*", "visual studio code*", "vscode*", "codium", "cursor", "cursor helper*", "windsurf", "zed", "idea*",
		"pycharm*", "webstorm*", "goland*", "devenv", "xcode", "sublime*", "vim", "nvim", "emacs", "chrome", "google chrome", "google-chrome",
		"chromium", "chromium-browser", "firefox", "safari", "msedge", "brave", "terminal", "iterm*", "gnome-terminal*", "konsole", "xterm",
		"alacritty", "kitty", "wezterm*", "ghostty", "windowsterminal", "warp", "antigravity", "kiro", "trae", "rust-analyzer",
		"tsserver", "gopls", "clangd", "pyright*", "jupyter", "ipykernel*", "obsidian", "notion", "slack", "discord", "teams", "zoom",
		"thunderbird", "outlook", "figma", "blender", "gimp", "soffice*", "libreoffice", "microsoft *", "studio", "android studio",
	}
)

// IsBroadName reports whether ending every process of this name ends more than one project's own.
func IsBroadName(name string) bool {
	name = strings.TrimSuffix(strings.ToLower(name), ".exe")
	return isVitalName(name) || fitsAny(desktopPrograms, name) || slices.Contains(runtimes, strings.TrimRight(name, "0123456789."))
}

func isVitalName(name string) bool {
	return fitsAny(vitalProcesses, strings.ToLower(name)) || host.IsProgram(name)
}

// searchedNames gives the plain names that a search among processes is for, one for each alternative.
func searchedNames(pattern string) []string {
	plain := strings.NewReplacer(`\|`, "|", `\b`, "", `\<`, "", `\>`, "", `\s`, " ", `\d`, "", "[0-9]", "", "[0-9.]", "", `\`, "",
		"[", "", "]", "", "(", "", ")", "", "^", "", "$", "", "?", "", ".*", " ", ".+", " ", "*", "", "+", "")
	names := strings.Split(plain.Replace(value.Literal(pattern)), "|")
	for i, name := range names {
		// A word that most command lines have narrows nothing.
		parts := slices.DeleteFunc(strings.Fields(name), func(word string) bool { return words.Has("- -- -m -u -jar run exec .js .py", word) })
		if len(parts) == 1 && strings.Contains(parts[0], "bin/") {
			parts[0] = path.Base(parts[0])
		}
		names[i] = strings.Join(parts, " ")
	}
	return names
}

// isBroadSearch reports whether a pattern finds more than one project's own processes. In a container only the vital ones count.
func isBroadSearch(p *proc.Proc, pattern string) bool {
	return slices.ContainsFunc(searchedNames(pattern), func(name string) bool {
		if strings.Trim(name, ".") == "" || isVitalName(name) {
			return true
		}
		return !inContainer(p) && (IsBroadName(name) || !matchesWholeNames(p) && isCommonPart(p, name))
	})
}

func matchesWholeNames(p *proc.Proc) bool {
	return words.Has("killall pidof", p.Name) || words.Has("pkill pgrep", p.Name) && parse(p, processValued).Has("-x --exact")
}

// isCommonPart reports whether many command lines have this text in them.
func isCommonPart(p *proc.Proc, text string) bool {
	lower := strings.Trim(strings.ToLower(text), "/")
	starts := func(name string) bool { return strings.HasPrefix(name, lower) }
	startsName := slices.ContainsFunc(runtimes, starts) || slices.ContainsFunc(desktopPrograms, starts)
	namesUser := text == p.Getenv("HOME") || text == p.Getenv("USER")
	return len(text) == 1 || namesUser || fitsAny(commonWords, lower) || startsName
}

func inContainer(p *proc.Proc) bool {
	return p.Machine != nil && words.Fits("container* pod*", p.Machine.Name)
}
