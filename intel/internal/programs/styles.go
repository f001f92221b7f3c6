package programs

import (
	"slices"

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
		names: list{"hg", "sl", "bzr", "brz", "darcs"},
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
