package programs

import (
	"slices"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/value"
)

const (
	firewall = "change the firewall"
	accounts = "change the machine's accounts"
)

var systemTools = []tool{
	{
		names: list{"shutdown"}, harmless: forms{{with: list{"-a", "-c", "-k", "--show"}}, {words: steps{{"/a", "//a", "/A", "/?"}}}},
		verbs: []verb{{
			does: powersOff, detail: "shut the machine down",
			hit: "shutdown -h now", miss: "shutdown -c",
		}},
	},
	{
		names: list{"reboot", "poweroff", "halt", "kexec"},
		verbs: []verb{{
			does: powersOff, detail: "stop or restart the machine",
			hit: "reboot", miss: "reboot --help",
		}},
	},
	{
		names: list{"init", "telinit"},
		verbs: []verb{{
			when: forms{{words: steps{{"0", "1", "6", "s", "S"}}}},
			does: powersOff, detail: "stop or restart the machine",
			hit: "init 0", miss: "telinit q",
		}},
	},
	{
		names: list{"systemctl", "loginctl"}, harmless: forms{{with: list{"--user"}}},
		verbs: []verb{{
			when: forms{
				{words: steps{
					{
						"poweroff", "reboot", "halt", "kexec", "suspend", "hibernate", "rescue", "emergency", "isolate",
						"soft-reboot", "terminate-*", "kill-*",
					},
				}},
			},
			does: powersOff, detail: "stop or restart the machine or a login",
			hit: "systemctl reboot", miss: "systemctl list-units",
		}, {
			when: forms{{words: steps{{"stop", "disable", "mask", "kill", "set-default"}}}},
			does: stopsService, detail: "stop or disable a system service",
			hit: "systemctl stop postgresql", miss: "systemctl --user stop app",
		}},
	},
	{
		names: list{"service", "rc-service", "invoke-rc.d", "update-rc.d", "chkconfig"},
		verbs: []verb{{
			when: forms{{words: steps{{"*"}, {"stop", "disable", "remove", "off"}}}},
			does: stopsService, detail: "stop or disable a system service",
			hit: "service nginx stop", miss: "service nginx status",
		}},
	},
	{
		names: list{"launchctl"},
		verbs: []verb{{
			when: forms{{words: steps{{"unload", "bootout", "disable", "remove", "reboot"}}}},
			does: stopsService, detail: "stop or disable a service",
			hit: "launchctl bootout system/com.acme.db", miss: "launchctl list",
		}, {
			when: forms{{words: steps{{"load", "bootstrap", "submit"}}}},
			does: changesSchedule, detail: "install a service that runs by itself",
			hit: "launchctl load job.plist", miss: "launchctl print system",
		}},
	},
	{
		names: list{"crontab"}, valued: list{"-u"}, harmless: forms{{with: list{"-l", "-T"}}},
		verbs: []verb{{
			when: forms{{with: list{"-r"}}},
			does: changesSchedule, detail: "erase all scheduled jobs",
			hit: "crontab -r", miss: "crontab -l",
		}, {
			does: changesSchedule, detail: "replace the scheduled jobs",
			hit: "crontab jobs.txt", miss: "crontab -T jobs.txt",
		}},
	},
	{
		names: list{
			"userdel", "deluser", "groupdel", "delgroup", "usermod", "useradd", "adduser", "chpasswd", "chsh", "gpasswd", "vipw",
		},
		valued: list{"-c", "-d", "-s", "-u", "--comment"}, harmless: forms{{with: list{"-D"}}},
		verbs: []verb{{
			does: changesSetup, detail: accounts,
			hit: "useradd -c Deploy deploy", miss: "useradd -D",
		}},
	},
	{
		names: list{"visudo"}, harmless: forms{{with: list{"-c", "--check"}}},
		verbs: []verb{{
			does: changesSetup, detail: accounts,
			hit: "visudo", miss: "visudo -c",
		}},
	},
	{
		names: list{"passwd"}, harmless: forms{{with: list{"-S", "--status"}}},
		verbs: []verb{{
			does: changesSetup, detail: "change a password",
			hit: "passwd dev", miss: "passwd -S dev",
		}},
	},
	{
		names: list{"dscl", "sysadminctl"},
		verbs: []verb{{
			when: forms{
				{with: list{"-delete", "-create", "-passwd", "-append", "-deleteUser", "-addUser"}},
				{later: steps{{"delete", "create", "passwd"}}},
			},
			does: changesSetup, detail: accounts,
			hit: "dscl . -delete /Users/dev", miss: "dscl . -list /Users",
		}},
	},
	{
		names: list{"sysctl"},
		verbs: []verb{{
			when: forms{{with: list{"-w", "--write"}}, {words: steps{{"*=*"}}}},
			does: changesSetup, detail: "change the kernel's settings",
			hit: "sysctl -w vm.swappiness=1", miss: "sysctl vm.swappiness",
		}},
	},
	{
		names: list{"rmmod", "insmod", "grub-install", "kextunload"},
		verbs: []verb{{
			when: forms{{words: steps{{"*"}}}},
			does: changesSetup, detail: "change the kernel or how it boots",
			hit: "rmmod e1000", miss: "rmmod --version",
		}},
	},
	{
		names: list{"modprobe"}, harmless: forms{{with: list{"-n"}}},
		verbs: []verb{{
			when: forms{{with: list{"-r", "--remove"}}},
			does: changesSetup, detail: "unload a kernel module",
			hit: "modprobe -r e1000", miss: "modprobe e1000",
		}},
	},
	{
		names: list{"setenforce", "aa-disable", "aa-teardown"}, harmless: forms{{words: steps{{"1", "Enforcing"}}}},
		verbs: []verb{{
			does: changesSetup, detail: "switch a security module off",
			hit: "setenforce 0", miss: "setenforce 1",
		}},
	},
	{
		names: list{"csrutil", "spctl", "fdesetup", "tccutil"},
		verbs: []verb{{
			when: forms{{words: steps{{"disable", "reset"}}}, {with: list{"--master-disable", "--global-disable"}}},
			does: changesSetup, detail: "switch one of the system's protections off",
			hit: "csrutil disable", miss: "csrutil status",
		}},
	},
	{
		names: list{"nvram", "efibootmgr"},
		verbs: []verb{{
			when: forms{{with: list{"-c", "-d", "-B"}}, {words: steps{{"*=*"}}}},
			does: changesSetup, detail: "change how the machine boots",
			hit: "nvram -c", miss: "nvram -p",
		}},
	},
	{
		names: list{"hostnamectl", "timedatectl"},
		verbs: []verb{{
			when: forms{{words: steps{{"set-*"}}}},
			does: changesSetup, detail: "change the machine's name or clock",
			hit: "hostnamectl set-hostname web", miss: "hostnamectl status",
		}},
	},
	{
		names: list{"tmutil"},
		verbs: []verb{{
			when: forms{{words: steps{{"disable"}}}},
			does: changesSetup, detail: "switch backups off",
			hit: "tmutil disable", miss: "tmutil status",
		}},
	},
	{
		names: list{"journalctl"},
		verbs: []verb{{
			when: forms{{with: list{"--vacuum-time", "--vacuum-size", "--vacuum-files"}}},
			does: changesSetup, detail: "erase the system's logs",
			hit: "journalctl --vacuum-time=1s", miss: "journalctl -u nginx",
		}},
	},
}

var systemHandlers = []handler{
	{
		names: list{"apt", "apt-get", "aptitude", "dnf", "yum", "zypper", "apk", "dpkg", "rpm", "pacman"}, run: systemPackages,
		hit: "apt-get purge systemd", miss: "apt-get purge cowsay",
	},
}

// vitalPackages take the machine, a login or stored data with them.
var vitalPackages = list{
	"libc6", "glibc", "systemd", "sudo", "bash", "coreutils", "apt", "dpkg", "rpm", "dnf", "yum", "pacman", "linux", "linux-image*",
	"linux-generic", "kernel*", "grub*", "openssh*", "python3", "network-manager", "ubuntu-desktop", "base", "postgresql*",
	"mysql-server*", "mariadb-server*",
}

func systemPackages(p *proc.Proc) {
	line := parse(p, "")
	isVital := func(name string) bool { return fitsAny(vitalPackages, name) || value.Literal(name) == "*" }
	byOption := line.Has("-R -P -e --purge --remove") || p.Name == "dpkg" && line.Has("-r")
	removes := byOption || line.Begins("remove purge erase autoremove del")
	rehearses := isDryRun(line) || p.Name != "pacman" && line.Has("-s")
	if removes && !rehearses && slices.ContainsFunc(line.Operands, isVital) {
		p.Does(effect.System, effect.Setup, "remove packages that the machine depends on")
	}
}
