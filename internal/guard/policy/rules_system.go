package policy

import (
	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/intel/effect"
)

var wipeDisk = Rule{
	ID: "wipe-disk", Decision: event.Deny, kind: effect.System, op: effect.Disk,
	Summary: "Formats or overwrites a disk.",
	Instead: "work on an image file in a temporary folder",
	Holds:   []string{"dd if=/dev/zero of=/dev/sda", "mkfs.ext4 /dev/nvme0n1p1"},
	Passes:  []string{"mkfs.ext4 /tmp/disk.img", "fdisk -l /dev/sda"},
}

var forkBomb = Rule{
	ID: "fork-bomb", Decision: event.Deny, kind: effect.System, op: effect.Fork,
	Summary: "Starts processes without bound.",
	Instead: "start a fixed number of jobs, and wait for them",
	Holds:   []string{":(){ :|:& };:", "while true; do yes & done"},
	Passes:  []string{"for i in 1 2 3; do make & done; wait"},
}

var systemPower = Rule{
	ID: "system-power", Decision: event.Ask, kind: effect.System, op: effect.Power,
	Summary: "Stops or restarts the machine.",
	Instead: "show the user the command, and let them run it",
	Holds:   []string{"sudo reboot", "systemctl poweroff"},
	Passes:  []string{"shutdown -c", "last reboot"},
}

var systemProcesses = Rule{
	ID: "system-processes", Decision: event.Ask, kind: effect.System, op: effect.Processes,
	Summary: "Ends processes by a broad name, all of a user's, or one that the machine depends on.",
	Instead: "end only processes that you started, by their id, their port or a narrow pattern",
	Holds:   []string{"kill -9 -1", "pkill -u dev", "killall sshd", "pkill node", "tmux kill-server"},
	Passes:  []string{"kill -1 4242", "pkill -f vite", "kill $(lsof -ti :3000)"},
}

var systemService = Rule{
	ID: "system-service", Decision: event.Ask, kind: effect.System, op: effect.Service,
	Summary: "Stops or disables a system service.",
	Instead: "show the user the command, and let them run it",
	Holds:   []string{"sudo systemctl stop postgresql"},
	Passes:  []string{"systemctl status postgresql", "systemctl --user stop app"},
}

var systemNetwork = Rule{
	ID: "system-network", Decision: event.Ask, kind: effect.System, op: effect.Network,
	Summary: "Changes the firewall or takes the network away.",
	Instead: "show the user the command, and let them run it",
	Holds:   []string{"sudo iptables -F", "ufw disable"},
	Passes:  []string{"sudo iptables -L -n", "ufw status"},
}

var systemSchedule = Rule{
	ID: "system-schedule", Decision: event.Ask, kind: effect.System, op: effect.Schedule,
	Summary: "Replaces or erases scheduled jobs.",
	Instead: "show the user the command, and let them run it",
	Holds:   []string{"crontab -r", "echo '* * * * * job' | crontab -"},
	Passes:  []string{"crontab -l"},
}

var systemSetup = Rule{
	ID: "system-setup", Decision: event.Ask, kind: effect.System, op: effect.Setup,
	Summary: "Changes accounts, partitions, the kernel or a security setting.",
	Instead: "show the user the command, and let them run it",
	Holds:   []string{"sudo userdel -r dev", "sudo apt-get purge systemd"},
	Passes:  []string{"sudo apt-get install -y jq", "sysctl -a"},
}
