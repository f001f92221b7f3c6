package dashclaw

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/intel/effect"
)

// family is a set of names that share a grade, where none of their effects is graver.
type family struct {
	grade   *grade
	example string // a command that gets this grade by its name alone
	names   []string
}

func gradeIn(families []family, name string) (grade, bool) {
	for _, f := range families {
		if slices.Contains(f.names, name) {
			return *f.grade, true
		}
	}
	return gradeUnknown, false
}

var programs = []family{
	{
		grade: &gradeSystem, example: "journalctl -u web",
		names: []string{
			"sudo", "doas", "systemctl", "service", "journalctl", "useradd", "userdel", "usermod", "groupadd",
			"groupdel", "iptables", "ip6tables", "ufw", "firewall-cmd", "mount", "umount", "reboot", "shutdown",
			"poweroff", "halt", "init", "modprobe", "insmod", "rmmod", "sysctl", "ldconfig",
		},
	},
	{
		grade: &gradeRead, example: "wc -l notes.txt",
		names: []string{
			"cat", "head", "tail", "less", "more", "wc", "file", "stat", "du", "df", "ls", "tree", "find", "fd",
			"locate", "which", "whereis", "type", "grep", "egrep", "fgrep", "rg", "awk", "cut", "sort", "uniq",
			"diff", "cmp", "comm", "echo", "printf", "date", "uname", "whoami", "pwd", "hostname", "ps", "pgrep",
			"top", "htop", "free", "uptime", "env", "printenv", "man", "help", "info", "sha256sum", "md5sum",
			"sha1sum", "cksum", "b2sum", "base64", "od", "xxd", "hexdump", "id", "groups", "lsof", "readlink",
			"realpath", "basename", "dirname", "test", "[", "true", "false", ":", "seq", "yes", "xargs", "tr",
			"column", "fold", "expand", "unexpand", "sed", "cd", "pushd", "popd", "jq", "yq", "nl", "tac", "paste",
			"strings", "sleep", "wait", "jobs", "read", "export", "set", "unset", "local", "exit", "return", "shift",
			"source", ".", "eval", "exec", "command", "builtin", "time", "timeout", "nice", "ionice", "stdbuf", "sh",
			"bash", "zsh", "dash", "ksh", "rm", "rmdir", "unlink",
		},
	},
	{grade: &gradePackage, example: "cargo build", names: packagePrograms},
	{
		grade: &gradeWrite, example: "mkdir out",
		names: []string{
			"cp", "mv", "mkdir", "mktemp", "touch", "chmod", "chown", "chgrp", "ln", "tee", "install", "patch",
			"rename", "tar", "zip", "unzip", "gzip", "gunzip",
		},
	},
	{grade: &gradeNetwork, example: "dig example.com", names: networkPrograms},
	{
		grade: &gradeProcess, example: "disown",
		names: []string{
			"kill", "killall", "pkill", "nohup", "bg", "fg", "crontab", "disown",
		},
	},
	{
		grade: &gradeDestructive, example: "mkfs.ext4 --help",
		names: []string{
			"shred", "fdisk", "dd", "truncate", "mkfs", "wipefs",
		},
	},
}

var packagePrograms = []string{
	"npm", "yarn", "pnpm", "pip", "pip3", "pipx", "uv", "poetry", "cargo", "go", "gem", "bundle", "brew", "apt",
	"apt-get", "dnf", "yum", "pacman", "snap", "flatpak", "composer", "dotnet", "nuget", "make", "cmake", "ninja",
	"just", "mvn", "gradle", "gradlew", "bazel", "gcc", "g++", "cc", "clang", "rustc", "javac", "tsc", "vite",
	"webpack", "pytest", "tox", "jest", "vitest", "rspec", "eslint", "prettier", "ruff", "black", "mypy", "gofmt",
	"golangci-lint",
}

var networkPrograms = []string{
	"curl", "wget", "ssh", "scp", "rsync", "ping", "traceroute", "dig", "nslookup", "host", "nc", "netcat", "telnet",
	"ftp", "sftp",
}

var interpreters = []string{
	"node", "nodejs", "python", "ruby", "perl", "php", "deno", "bun", "tsx", "ts-node", "npx",
}

var readingGitVerbs = []string{
	"status", "log", "diff", "show", "branch", "tag", "remote", "stash", "describe", "rev-parse", "rev-list", "blame",
	"ls-files", "ls-tree", "config", "reflog", "shortlog", "whatchanged", "name-rev", "verify-commit", "verify-tag",
	"grep", "cat-file", "merge-base",
}

func isInterpreter(name string) bool {
	return slices.Contains(interpreters, strings.TrimRight(name, "0123456789."))
}

func gradeProgram(c effect.Command, scripts []string) grade {
	name := c.Name
	if strings.HasPrefix(name, "mkfs.") {
		name = "mkfs"
	}
	listed, isListed := gradeIn(programs, name)
	isScript := slices.ContainsFunc(scripts, func(path string) bool { return filepath.Base(path) == name })
	inline := isAny(first(c.Args), "-c", "-e", "-E", "-p", "-r", "-y", "--eval", "--print", "--yes", "--package", "eval")
	switch {
	case spends(c):
		return gradeSpend
	case name == "git":
		return gradeGit(c.Args)
	case isListed:
		return listed
	case isInterpreter(name) && inline:
		return gradeInline
	case isInterpreter(name), isScript:
		return gradeInterpreter
	}
	return gradeUnknown
}

func gradeGit(args []string) grade {
	for strings.HasPrefix(first(args), "-") {
		takesValue := isAny(args[0], "-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env")
		if takesValue && len(args) > 1 {
			args = args[1:]
		}
		args = args[1:]
	}
	if len(args) == 0 || slices.Contains(readingGitVerbs, args[0]) && !gitChanges(args[0], args[1:]) {
		return gradeRead
	}
	return gradeWrite
}

// gitChanges knows the forms in which a verb that lists things changes them.
func gitChanges(verb string, args []string) bool {
	has := func(options ...string) bool {
		return slices.ContainsFunc(args, func(arg string) bool { return slices.Contains(options, arg) })
	}
	switch verb {
	case "config":
		return len(args) > 1 && !has("--get", "--get-all", "--get-regexp", "--list", "-l", "get", "list")
	case "branch", "tag", "remote", "stash":
		return has("-d", "-D", "-m", "-M", "--delete", "add", "remove", "rm", "set-url", "push", "pop", "apply", "drop", "clear")
	}
	return false
}
