package dashclaw

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/intel/effect"
)

// These lists give a program its intent where none of its effects is graver. Each name has a space
// on either side, so that no table is built when a hook starts.
const (
	readingPrograms = " cat head tail less more wc file stat du df ls tree find fd locate which whereis type grep egrep fgrep rg" +
		" awk cut sort uniq diff cmp comm echo printf date uname whoami pwd hostname ps pgrep top htop free uptime env printenv" +
		" man help info sha256sum md5sum sha1sum cksum b2sum base64 od xxd hexdump id groups lsof readlink realpath basename" +
		" dirname test [ true false : seq yes xargs tr column fold expand unexpand sed cd pushd popd jq yq nl tac paste" +
		" strings sleep wait jobs read export set unset local exit return shift source . eval exec command builtin" +
		" time timeout nice ionice stdbuf sh bash zsh dash ksh rm rmdir unlink "
	packagePrograms = " npm yarn pnpm pip pip3 pipx uv poetry cargo go gem bundle brew apt apt-get dnf yum pacman snap flatpak" +
		" composer dotnet nuget make cmake ninja just mvn gradle gradlew bazel gcc g++ cc clang rustc javac tsc vite webpack" +
		" pytest tox jest vitest rspec eslint prettier ruff black mypy gofmt golangci-lint "
	writingPrograms = " cp mv mkdir mktemp touch chmod chown chgrp ln tee install patch rename tar zip unzip gzip gunzip "
	interpreters    = " node nodejs python python2 python3 ruby perl php deno bun tsx ts-node npx "
	networkPrograms = " curl wget ssh scp rsync ping traceroute dig nslookup host nc netcat telnet ftp sftp "
	processPrograms = " kill killall pkill nohup bg fg crontab disown "
	systemPrograms  = " systemctl service journalctl useradd userdel usermod groupadd groupdel iptables ip6tables ufw firewall-cmd" +
		" mount umount reboot shutdown poweroff halt init modprobe insmod rmmod sysctl ldconfig "
	wreckingPrograms = " shred fdisk dd truncate mkfs wipefs "
	readingGitVerbs  = " status log diff show branch tag remote stash describe rev-parse rev-list blame ls-files ls-tree config" +
		" reflog shortlog whatchanged name-rev verify-commit verify-tag grep cat-file merge-base "
)

func listed(name, list string) bool { return name != "" && strings.Contains(list, " "+name+" ") }

func gradeProgram(c effect.Command, scripts []string) grade {
	family, _, _ := strings.Cut(c.Name, ".") // mkfs.ext4, python3.12
	isScript := func(path string) bool { return filepath.Base(path) == c.Name }
	switch {
	case c.Name == "sudo", c.Name == "doas", listed(c.Name, systemPrograms):
		return gradeSystem
	case c.Name == "git":
		return gradeGit(c.Args)
	case listed(c.Name, readingPrograms):
		return gradeRead
	case listed(c.Name, packagePrograms):
		return gradePackage
	case listed(c.Name, writingPrograms):
		return gradeWrite
	case listed(family, interpreters), slices.ContainsFunc(scripts, isScript):
		return gradeInterpreter
	case listed(c.Name, networkPrograms):
		return gradeNetwork
	case listed(c.Name, processPrograms):
		return gradeProcess
	case listed(family, wreckingPrograms):
		return gradeDestructive
	}
	return gradeUnknown
}

func gradeGit(args []string) grade {
	for len(args) > 0 && strings.HasPrefix(args[0], "-") {
		if listed(args[0], " -C -c --git-dir --work-tree --namespace --config-env ") && len(args) > 1 {
			args = args[1:]
		}
		args = args[1:]
	}
	if len(args) == 0 {
		return gradeRead
	}
	has := func(words string) bool {
		return slices.ContainsFunc(args[1:], func(arg string) bool { return listed(arg, words) })
	}
	switch verb := args[0]; {
	case verb == "config" && len(args) > 2 && !has(" --get --get-all --get-regexp --list -l get list "),
		listed(verb, " branch tag remote stash ") && has(" -d -D -m -M --delete add remove rm set-url push pop apply drop clear "):
		return gradeWrite
	case listed(verb, readingGitVerbs):
		return gradeRead
	}
	return gradeWrite
}

// gradePowerShell goes by the first word of each statement, since Belay does not analyse PowerShell.
func gradePowerShell(command string) shellFacts {
	worst := gradeRead
	for statement := range strings.FieldsFuncSeq(strings.ToLower(command), func(r rune) bool { return strings.ContainsRune(";|&\n{}()", r) }) {
		if words := strings.Fields(statement); len(words) > 0 {
			worst = worst.or(gradeCmdlet(words))
		}
	}
	return worst.facts()
}

func gradeCmdlet(words []string) grade {
	verb, _, isCmdlet := strings.Cut(words[0], "-")
	switch {
	case listed(words[0], " rm rmdir del erase rd ri "):
		return gradeDestructive
	case !isCmdlet:
		return gradeProgram(effect.Command{Name: words[0], Args: words[1:]}, nil)
	case listed(words[0], " invoke-webrequest invoke-restmethod test-connection test-netconnection "):
		return gradeNetwork
	case words[0] == "format-volume", words[0] == "invoke-expression", listed(verb, " remove clear uninstall reset revoke "):
		return gradeDestructive
	case words[0] == "start-sleep",
		listed(verb, " get select measure test compare format sort group resolve convertto convertfrom split join where show find search "):
		return gradeRead
	case listed(verb, " set new add copy move rename write out export import update register unregister publish "):
		return gradeWrite
	case listed(verb, " stop start restart suspend resume wait "):
		return gradeProcess
	case listed(verb, " enter enable disable "):
		return gradeSystem
	case verb == "install":
		return gradePackage
	case verb == "invoke":
		return gradeInterpreter
	}
	return gradeUnknown
}
