package programs

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/args"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/words"
)

const (
	// vital processes and packages take the machine, a login or stored data with them.
	vitalProcesses = "init systemd* launchd sshd ssh dockerd docker containerd kubelet postgres* mysqld mariadbd mongod redis-server Xorg Xwayland gnome-shell gdm* WindowServer loginwindow NetworkManager dbus* bash zsh sh tmux claude codex"
	vitalPackages  = "libc6 glibc systemd sudo bash coreutils apt dpkg rpm dnf yum pacman linux linux-image* linux-generic kernel* grub* openssh* python3 network-manager ubuntu-desktop base postgresql* mysql-server* mariadb-server*"
	firewall       = "change the firewall"
	accounts       = "change the machine's accounts"
)

var systemTools = []tool{
	{"shutdown", "-c|-k|--show", []verb{{"", powersOff, "shut the machine down"}}},
	{"reboot poweroff halt kexec", "", []verb{{"", powersOff, "stop or restart the machine"}}},
	{"init telinit", "", []verb{{"0|1|6|s|S", powersOff, "stop or restart the machine"}}},
	{"systemctl loginctl", "--user", []verb{
		{"poweroff|reboot|halt|kexec|suspend|hibernate|rescue|emergency|isolate|soft-reboot|terminate-*|kill-*", powersOff, "stop or restart the machine or a login"},
		{"stop|disable|mask|kill|set-default", stopsService, "stop or disable a system service"},
	}},
	{"service rc-service invoke-rc.d update-rc.d chkconfig", "", []verb{{"* stop|disable|remove|off", stopsService, "stop or disable a system service"}}},
	{"launchctl", "", []verb{{"unload|bootout|disable|remove|reboot", stopsService, "stop or disable a service"}, {"load|bootstrap|submit", changesSchedule, "install a service that runs by itself"}}},
	{"killall5", "", []verb{{"", killsProcesses, "end every process"}}},
	{"crontab", "-l|-T", []verb{{"-r", changesSchedule, "erase all scheduled jobs"}, {"", changesSchedule, "replace the scheduled jobs"}}},

	{"mkfs mkfs.* mke2fs mkswap mkdosfs mkntfs newfs newfs_* blkdiscard", "-n", []verb{{"... /dev/*", wipesDisk, "a disk"}}},
	{"wipefs", "-n", []verb{{"... /dev/* -a|--all|-o|--offset", wipesDisk, "a disk's signatures"}}},
	{"fdisk sfdisk gdisk cfdisk", "-l|--list|-d|--dump|-J|-s", []verb{{"... /dev/*", changesSetup, "change a disk's partitions"}}},
	{"sgdisk", "", []verb{{"... /dev/* -Z|-z|-o|-d|--zap|--zap-all|--clear|--delete", wipesDisk, "a partition table"}}},
	{"parted", "", []verb{{"/dev/* ... mklabel|mktable|rm|mkpart|resizepart", wipesDisk, "a partition table"}}},
	{"cryptsetup", "", []verb{{"luksFormat|erase|luksErase|luksKillSlot|luksRemoveKey", wipesDisk, "an encrypted disk"}}},
	{"nvme hdparm badblocks", "", []verb{{"format|sanitize; -w|--security-erase|--security-erase-enhanced", wipesDisk, "a disk"}}},
	{"diskutil asr", "", []verb{
		{"erase*|zeroDisk|randomDisk|secureErase|partitionDisk|reformat; apfs|ap delete*|erase*; restore --erase", wipesDisk, "a disk"},
	}},
	{"lvremove vgremove pvremove pvcreate lvreduce", "-t|--test", []verb{{"*", dropsVolume, "remove or shrink a volume"}}},
	{"zfs zpool", "-n", []verb{{"destroy|rollback|labelclear", dropsVolume, "destroy a pool, dataset or snapshot"}}},
	{"btrfs dmsetup", "", []verb{{"sub*|device del*|remove; remove|remove_all", dropsVolume, "delete a volume"}}},
	{"mdadm", "", []verb{{"--zero-superblock|--stop|-S|--create|-C|--remove|--fail", dropsVolume, "break up or recreate a RAID array"}}},
	{"umount swapoff", "", []verb{{"-a|--all; /|/home|/boot|/usr|/var", changesSetup, "take a system file system away"}}},
	{"mount", "", []verb{{"... /|/home|/etc|/usr|/var|/boot", changesSetup, "mount over a system folder"}}},

	{"iptables ip6tables iptables-nft iptables-legacy ebtables", "", []verb{{"-F|-X|-P|-A|-I|-D|-R|--flush|--delete-chain|--policy|--append|--insert|--delete", changesNetwork, firewall}}},
	{"iptables-restore ip6tables-restore", "-t|--test", []verb{{"", changesNetwork, firewall}}},
	{"nft", "-c|--check", []verb{{"flush*|delete*|add*|insert*|destroy*; -f", changesNetwork, firewall}}},
	{"ufw", "", []verb{{"disable|enable|reset|default|allow|deny|reject|delete", changesNetwork, firewall}}},
	{"firewall-cmd", "", []verb{{"--panic-on|--add-port|--add-service|--remove-port|--remove-service|--set-default-zone|--set-target", changesNetwork, firewall}}},
	{"pfctl", "-n", []verb{{"-d|-F|-f", changesNetwork, firewall}}},
	{"socketfilterfw", "", []verb{{"--setglobalstate", changesNetwork, firewall}}},
	{"ip", "", []verb{{"link|l set ... down; link|l del*; addr*|a|route|r flush|del*", changesNetwork, "take a network interface or route away"}}},
	{"ifconfig nmcli route networksetup", "", []verb{{"... down|off|del|delete|flush|disconnect; -setdnsservers|-setwebproxy", changesNetwork, "change the network's settings"}}},
	{"ifdown", "", []verb{{"", changesNetwork, "take a network interface down"}}},

	{"userdel deluser groupdel delgroup usermod useradd adduser chpasswd chsh gpasswd visudo vipw", "-c|--check|-D", []verb{{"", changesSetup, accounts}}},
	{"passwd", "-S|--status", []verb{{"", changesSetup, "change a password"}}},
	{"dscl sysadminctl", "", []verb{{"-delete|-create|-passwd|-append|-deleteUser|-addUser; ... delete|create|passwd", changesSetup, accounts}}},
	{"sysctl", "", []verb{{"-w|--write; *=*", changesSetup, "change the kernel's settings"}}},
	{"rmmod insmod grub-install kextunload", "", []verb{{"*", changesSetup, "change the kernel or how it boots"}}},
	{"modprobe", "-n", []verb{{"-r|--remove", changesSetup, "unload a kernel module"}}},
	{"setenforce aa-disable aa-teardown", "1|Enforcing", []verb{{"", changesSetup, "switch a security module off"}}},
	{"csrutil spctl fdesetup tccutil", "", []verb{{"disable|reset; --master-disable|--global-disable", changesSetup, "switch one of the system's protections off"}}},
	{"nvram efibootmgr", "", []verb{{"-c|-d|-B; *=*", changesSetup, "change how the machine boots"}}},
	{"hostnamectl timedatectl", "", []verb{{"set-*", changesSetup, "change the machine's name or clock"}}},
	{"tmutil", "", []verb{{"disable", changesSetup, "switch backups off"}}},
	{"journalctl", "", []verb{{"--vacuum-time|--vacuum-size|--vacuum-files", changesSetup, "erase the system's logs"}}},
}

var systemHandlers = []handler{
	{"kill", kill},
	{"pkill killall", killByName},
	{"pgrep pidof ps", func(p *proc.Proc) {
		line := args.Parse(p.Args, "-u -U -P -o")
		if p.Name == "ps" && (line.Has("-e -A -u -U") || strings.Contains(line.Operand(0), "ax")) && line.Has("-o") || p.Name != "ps" && endsTooMuch(p, line) {
			p.Print(p.New(value.Hole{Name: vitalPIDs}))
		}
		printUnknown(p)
	}},
	{"apt apt-get aptitude dnf yum zypper apk dpkg rpm pacman", func(p *proc.Proc) {
		line := args.Parse(p.Args, "")
		vital := slices.ContainsFunc(line.Operands, func(name string) bool { return words.Fits(vitalPackages, name) || value.Literal(name) == "*" })
		removes := line.Fits("remove|purge|erase|autoremove|del; -R|-P|-e|--purge|--remove") || p.Name == "dpkg" && line.Has("-r")
		if vital && removes && !line.Fits(dryRuns) && (p.Name == "pacman" || !line.Has("-s")) {
			p.Does(effect.System, effect.Setup, "remove packages that the machine depends on")
		}
	}},
}

// vitalPIDs names a list of processes that must not all be ended.
const vitalPIDs = "vital processes"

func kill(p *proc.Proc) {
	targets := p.Args
	switch first := cmp.Or(append(slices.Clone(targets), "")...); {
	case words.Has("-l -L -0", first):
		return
	case words.Has("-s -n --signal", first):
		targets = targets[min(2, len(targets)):]
	case strings.HasPrefix(first, "-") && len(targets) > 1:
		targets = targets[1:]
	}
	if slices.ContainsFunc(targets, func(pid string) bool { return pid == "-1" || pid == "1" || p.Show(pid) == vitalPIDs }) {
		p.Does(effect.System, effect.Processes, "end every process, or one that the machine depends on")
	}
}

func killByName(p *proc.Proc) {
	argv := slices.DeleteFunc(slices.Clone(p.Args), func(arg string) bool { return words.Fits("-KILL -TERM -STOP -INT -QUIT -SIG*", arg) })
	line := args.Parse(argv, "-u -U -P -g -t -s --signal --user --euid --uid")
	switch {
	case line.Has("-0 -l -HUP --help --version"):
	case slices.ContainsFunc(line.Operands, func(name string) bool { return words.Has("belay pretool posttool", path.Base(name)) }):
		p.Does(effect.Unguard, "", "end Belay's hooks")
	case endsTooMuch(p, line):
		p.Does(effect.System, effect.Processes, "end all of a user's processes, or one that the machine depends on")
	}
}

func endsTooMuch(p *proc.Proc, line args.Line) bool {
	return len(line.Operands) == 0 && line.Has("-u -U --user --euid --uid") || line.Has("-v") && p.Name != "killall" ||
		slices.ContainsFunc(line.Operands, func(name string) bool {
			return strings.Trim(value.Literal(name), ".*^+") == "" || words.Fits(vitalProcesses, name)
		})
}
