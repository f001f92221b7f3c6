package dashclaw

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/internal/base/words"
)

// These lists give a program its intent where none of its effects is graver.
const (
	readingPrograms = "cat head tail less more wc file stat du df ls tree find fd locate which whereis type grep egrep fgrep rg" +
		" awk cut sort uniq diff cmp comm echo printf date uname whoami pwd hostname ps pgrep top htop free uptime env printenv" +
		" man help info sha256sum md5sum sha1sum cksum b2sum base64 od xxd hexdump id groups lsof readlink realpath basename" +
		" dirname test [ true false : seq yes xargs tr column fold expand unexpand sed cd pushd popd jq yq nl tac paste" +
		" strings sleep wait jobs read export set unset local exit return shift source . eval exec command builtin" +
		" time timeout nice ionice stdbuf sh bash zsh dash ksh rm rmdir unlink"
	packagePrograms = "npm yarn pnpm pip pip3 pipx uv poetry cargo go gem bundle brew apt apt-get dnf yum pacman snap flatpak" +
		" composer dotnet nuget make cmake ninja just mvn gradle gradlew bazel gcc g++ cc clang rustc javac tsc vite webpack" +
		" pytest tox jest vitest rspec eslint prettier ruff black mypy gofmt golangci-lint"
	writingPrograms = "cp mv mkdir mktemp touch chmod chown chgrp ln tee install patch rename tar zip unzip gzip gunzip"
	interpreters    = "node nodejs python ruby perl php deno bun tsx ts-node npx"
	networkPrograms = "curl wget ssh scp rsync ping traceroute dig nslookup host nc netcat telnet ftp sftp"
	processPrograms = "kill killall pkill nohup bg fg crontab disown"
	systemPrograms  = "systemctl service journalctl useradd userdel usermod groupadd groupdel iptables ip6tables ufw firewall-cmd" +
		" mount umount reboot shutdown poweroff halt init modprobe insmod rmmod sysctl ldconfig"
	wreckingPrograms = "shred fdisk dd truncate mkfs wipefs"
	readingGitVerbs  = "status log diff show branch tag remote stash describe rev-parse rev-list blame ls-files ls-tree config" +
		" reflog shortlog whatchanged name-rev verify-commit verify-tag grep cat-file merge-base"
)

func isInterpreter(name string) bool {
	return words.Has(interpreters, strings.TrimRight(name, "0123456789."))
}

func gradeProgram(c effect.Command, scripts []string) grade {
	family, _, _ := strings.Cut(c.Name, ".") // as in mkfs.ext4
	isScript := func(path string) bool { return filepath.Base(path) == c.Name }
	switch {
	case c.Name == "sudo", c.Name == "doas", words.Has(systemPrograms, c.Name):
		return gradeSystem
	case spends(c):
		return gradeSpend
	case c.Name == "git":
		return gradeGit(c.Args)
	case words.Has(readingPrograms, c.Name):
		return gradeRead
	case words.Has(packagePrograms, c.Name):
		return gradePackage
	case words.Has(writingPrograms, c.Name):
		return gradeWrite
	case isInterpreter(c.Name) && len(c.Args) > 0 && words.Has("-c -e -E -p -r -y --eval --print --yes --package eval", c.Args[0]):
		return gradeInline
	case isInterpreter(c.Name), slices.ContainsFunc(scripts, isScript):
		return gradeInterpreter
	case words.Has(networkPrograms, c.Name):
		return gradeNetwork
	case words.Has(processPrograms, c.Name):
		return gradeProcess
	case words.Has(wreckingPrograms, family):
		return gradeDestructive
	}
	return gradeUnknown
}

// spends knows the commands that DashClaw's spending policies count, in test mode too.
func spends(c effect.Command) bool {
	line := strings.Join(c.Args, "_")
	switch c.Name {
	case "stripe":
		return words.Fits("charges_create* payment_intents_create* subscriptions_create* checkout_sessions_create*", line)
	case "agentcash":
		return first(c.Args) == "pay"
	case "gcloud":
		return first(c.Args) == "billing"
	case "aws":
		return words.Glob("*_purchase-*", line)
	case "namecheap":
		return strings.Contains(line, "domains.create")
	}
	return words.Has(networkPrograms, c.Name) && slices.ContainsFunc(c.Args, isPaymentURL)
}

func isPaymentURL(arg string) bool {
	_, rest, isURL := strings.Cut(strings.ToLower(arg), "://")
	rest, _, _ = strings.Cut(rest, "?")
	host, path, _ := strings.Cut(rest, "/")
	path = "/" + strings.TrimSuffix(path, "/") + "/"
	if strings.Contains(path, "/registrar/") {
		return isURL && !words.Fits("*/availability/ */price/ */status/", path)
	}
	shop := words.Fits("api.* checkout.* pay.* payments.* billing.* commerce.* shop.* store.* secure.*", host) || words.Fits("*/api/* /v*/*", path)
	return isURL && (shop && words.Mentions(path, "/purchase/ /purchases/ /checkout/ /top-up/ /buy-credits/") ||
		words.Mentions(path, "/v1/charges/ /v1/payment_intents/ /v1/subscriptions/ /v1/setup_intents/") ||
		words.Fits("*/domains*/buy/ */domains*/transfer-in/ */domains*/renew/ */invoices/*/pay/", path))
}

func gradeGit(args []string) grade {
	for len(args) > 0 && strings.HasPrefix(args[0], "-") {
		if words.Has("-C -c --git-dir --work-tree --namespace --config-env", args[0]) && len(args) > 1 {
			args = args[1:]
		}
		args = args[1:]
	}
	if len(args) == 0 {
		return gradeRead
	}
	has := func(options string) bool {
		return slices.ContainsFunc(args[1:], func(arg string) bool { return words.Has(options, arg) })
	}
	switch verb := args[0]; {
	case verb == "config" && len(args) > 2 && !has("--get --get-all --get-regexp --list -l get list"),
		words.Has("branch tag remote stash", verb) && has("-d -D -m -M --delete add remove rm set-url push pop apply drop clear"):
		return gradeWrite
	case words.Has(readingGitVerbs, verb):
		return gradeRead
	}
	return gradeWrite
}

// gradePowerShell goes by the first word of each statement, since Belay does not analyse PowerShell.
func gradePowerShell(command string) shellFacts {
	worst := gradeRead
	for statement := range strings.FieldsFuncSeq(strings.ToLower(command), func(r rune) bool { return strings.ContainsRune(";|&\n{}()", r) }) {
		if args := strings.Fields(statement); len(args) > 0 {
			worst = worst.or(gradeCmdlet(args))
		}
	}
	return worst.facts()
}

func gradeCmdlet(args []string) grade {
	verb, _, isCmdlet := strings.Cut(args[0], "-")
	switch {
	case words.Has("rm rmdir del erase rd ri", args[0]):
		return gradeDestructive
	case !isCmdlet:
		return gradeProgram(effect.Command{Name: args[0], Args: args[1:]}, nil)
	case words.Has("invoke-webrequest invoke-restmethod test-connection test-netconnection", args[0]):
		return gradeNetwork
	case args[0] == "format-volume", args[0] == "invoke-expression", words.Has("remove clear uninstall reset revoke", verb):
		return gradeDestructive
	case args[0] == "start-sleep",
		words.Has("get select measure test compare format sort group resolve convertto convertfrom split join where show find search", verb):
		return gradeRead
	case words.Has("set new add copy move rename write out export import update register unregister publish", verb):
		return gradeWrite
	case words.Has("stop start restart suspend resume wait", verb):
		return gradeProcess
	case words.Has("enter enable disable", verb):
		return gradeSystem
	case verb == "install":
		return gradePackage
	case verb == "invoke":
		return gradeInterpreter
	}
	return gradeUnknown
}
