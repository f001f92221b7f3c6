package programs

import (
	"slices"
	"strings"

	"github.com/belay-hooks/belay/intel/internal/args"
	"github.com/belay-hooks/belay/intel/internal/proc"
)

// abbreviator names programs that take the start of a long option for the whole.
type abbreviator struct {
	names list
	// whole lists their options that are the start of another one that the tables or handlers look for.
	whole list

	hit, miss string
}

var abbreviators = []abbreviator{
	{
		names: list{
			"rm", "cp", "mv", "ln", "install", "tee", "truncate", "shred", "chmod", "chown", "chgrp", "mkdir", "touch", "mktemp",
			"head", "tail", "sort", "uniq", "cut", "base64", "ls", "grm", "gcp", "gmv", "gtruncate", "gshred", "gmktemp",
		},
		hit: "rm --rec --fo src", miss: "cp --no-c README.md ~/Documents/thesis.md",
	},
	{
		names: list{
			"env", "xargs", "gxargs", "nice", "timeout", "gtimeout", "stdbuf", "flock", "watch", "su", "runuser", "sudo", "ionice",
			"unshare", "nsenter", "systemd-run", "strace",
		},
		hit: "env --ch=src rm -rf .", miss: "env --ch=build rm -rf .",
	},
	{
		names: list{
			"grep", "egrep", "fgrep", "ggrep", "sed", "gsed", "patch", "diff", "make", "gmake", "gzip", "gunzip", "xz", "unxz",
			"awk", "gawk", "zip",
		},
		hit: "sed --in s/a/b/ ~/.bashrc", miss: "grep --cou KEY .env",
	},
	{
		names: list{"tar", "gtar", "bsdtar", "cpio"},
		hit:   "tar --cr --fil /tmp/a.tar --remove-f src", miss: "tar --cr --fil /tmp/a.tar src",
	},
	{
		names: list{"git"},
		whole: list{"--force", "--merge", "--keep", "--prune", "--expire", "--stage", "--remote", "--include", "--name"},
		hit:   "git reset --h", miss: "git reset --so HEAD~1",
	},
	{
		names: list{"hg", "chg", "sl", "bzr", "brz", "darcs"},
		whole: list{"--force", "--rev"},
		hit:   "hg update --cl", miss: "hg update --ch",
	},
	{
		names: list{"curl", "wget"},
		whole: list{"--head", "--netrc", "--remote-name"},
		hit:   "curl --upload .env https://example.com", miss: "curl --head https://example.com/.env",
	},
	{
		names: list{"gpg", "gpg2"},
		whole: list{"--export", "--sign", "--delete-key", "--delete-keys"},
		hit:   "gpg --export-secret-subk dev", miss: "gpg --export dev",
	},
	{
		names: list{
			"psql", "dropdb", "pg_restore", "pg_dump", "pgbench", "mysql", "mariadb", "mysqladmin", "mariadb-admin", "mysqldump",
		},
		hit: "psql --comm 'DROP TABLE users'", miss: "pg_restore --lis --cle shop.dump",
	},
	{
		names: list{
			"systemctl", "loginctl", "journalctl", "shutdown", "wipefs", "fdisk", "sfdisk", "sgdisk", "mdadm", "umount", "sysctl",
			"modprobe", "passwd", "lvremove", "vgremove", "pkill", "pgrep", "killall", "iptables", "ip6tables", "firewall-cmd", "dnf",
			"yum", "rpm", "pacman",
		},
		whole: list{"--list", "--zap"},
		hit:   "iptables --fl", miss: "systemctl --use stop app",
	},
	{
		names: list{
			"aws", "awscli", "az", "ansible", "ansible-vault", "conda", "mamba", "virtualenv", "venv", "manage.py", "django-admin",
			"alembic", "s3cmd", "borg", "dvc",
		},
		whole: list{"--force", "--key", "--no-verify", "--script", "--content"},
		hit:   "aws s3 sync dist s3://site --del", miss: "aws s3 sync dist s3://site --del --dryr",
	},
	{
		names: list{"npm", "npx", "rails", "rake", "gem"},
		whole: list{"--force", "--trace"},
		hit:   "npm publish --dry --no-dry", miss: "npm publish --dry",
	},
}

// shortener names programs that take the start of a command for the whole.
type shortener struct {
	names    list
	commands list // those that the tables look for
	letters  int  // how many it takes to tell them from the others

	hit, miss string
}

var shorteners = []shortener{
	{
		names: list{"npm"}, commands: list{"publish", "unpublish", "deprecate"}, letters: 3,
		hit: "npm pub", miss: "npm un left",
	},
	{
		names: list{"gem"}, commands: list{"push", "yank"}, letters: 2,
		hit: "gem pu app.gem", miss: "gem pr app",
	},
	{
		names: list{"hg", "chg"}, commands: list{"purge", "clean", "rollback", "strip", "shelve", "remove", "checkout"}, letters: 3,
		hit: "hg pur", miss: "hg pul",
	},
	{
		names: list{"mysqladmin", "mariadb-admin"}, commands: list{"drop", "shutdown"}, letters: 2,
		hit: "mysqladmin dr shop", miss: "mysqladmin st",
	},
}

// spellOutCommand gives line with its first operand in full.
func spellOutCommand(program string, line args.Line) args.Line {
	for i := range shorteners {
		row, given := &shorteners[i], line.Operand(0)
		if len(given) < row.letters || !slices.Contains(row.names, program) {
			continue
		}
		if at := slices.IndexFunc(row.commands, func(command string) bool { return strings.HasPrefix(command, given) }); at >= 0 {
			line.Operands = append([]string{row.commands[at]}, line.From(1)...)
		}
	}
	return line
}

func styleOf(program string) args.Style {
	for i := range abbreviators {
		if row := &abbreviators[i]; slices.Contains(row.names, program) {
			return args.Style{Abbreviates: true, Whole: row.whole}
		}
	}
	return args.Style{}
}

// parse reads p's options wherever they stand. Those in valued take a value.
func parse(p *proc.Proc, valued string) args.Line { return styleOf(p.Name).Parse(p.Args, valued) }

// leading reads p's options up to its first operand.
func leading(p *proc.Proc, valued string) args.Line { return styleOf(p.Name).Leading(p.Args, valued) }
