package programs

import (
	"github.com/belay-hooks/belay/intel/internal/args"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/internal/base/words"
)

var diskTools = []tool{
	{
		names: list{"mkfs", "mke2fs", "mkntfs", "mkswap", "mkdosfs", "newfs", "blkdiscard"}, prefixes: list{"mkfs.", "newfs_"},
		valued: list{"-L", "-t", "-O", "-E"},
		verbs: []verb{{
			when: forms{{later: steps{{"/dev/*"}}}},
			does: wipesDisk, unless: rehearsesFormat, detail: "a disk",
			hit: "mkfs.vfat -n USB /dev/sdb1", miss: "mkfs.ext4 -n /dev/sdb1",
		}},
	},
	{
		names: list{"wipefs"}, harmless: forms{{with: list{"-n"}}},
		verbs: []verb{{
			when: forms{{later: steps{{"/dev/*"}}, with: list{"-a", "--all", "-o", "--offset"}}},
			does: wipesDisk, detail: "a disk's signatures",
			hit: "wipefs -a /dev/sdb", miss: "wipefs /dev/sdb",
		}},
	},
	{
		names: list{"fdisk", "sfdisk", "gdisk", "cfdisk"}, harmless: forms{{with: list{"-l", "--list", "-d", "--dump", "-J", "-s"}}},
		verbs: []verb{{
			when: forms{{later: steps{{"/dev/*"}}}},
			does: changesSetup, detail: "change a disk's partitions",
			hit: "fdisk /dev/sdb", miss: "fdisk -l /dev/sdb",
		}},
	},
	{
		names: list{"sgdisk"},
		verbs: []verb{{
			when: forms{
				{later: steps{{"/dev/*"}}, with: list{"-Z", "-z", "-o", "-d", "--zap", "--zap-all", "--clear", "--delete"}},
			},
			does: wipesDisk, detail: "a partition table",
			hit: "sgdisk -Z /dev/sdb", miss: "sgdisk -p /dev/sdb",
		}},
	},
	{
		names: list{"parted"},
		verbs: []verb{{
			when: forms{{words: steps{{"/dev/*"}}, later: steps{{"mklabel", "mktable", "rm", "mkpart", "resizepart"}}}},
			does: wipesDisk, detail: "a partition table",
			hit: "parted /dev/sdb mklabel gpt", miss: "parted /dev/sdb print",
		}},
	},
	{
		names: list{"cryptsetup"},
		verbs: []verb{{
			when: forms{{words: steps{{"luksFormat", "erase", "luksErase", "luksKillSlot", "luksRemoveKey"}}}},
			does: wipesDisk, detail: "an encrypted disk",
			hit: "cryptsetup luksFormat /dev/sdb1", miss: "cryptsetup status home",
		}},
	},
	{
		names: list{"nvme", "hdparm", "badblocks"},
		verbs: []verb{{
			when: forms{
				{words: steps{{"format", "sanitize"}}},
				{with: list{"-w", "--security-erase", "--security-erase-enhanced"}},
			},
			does: wipesDisk, detail: "a disk",
			hit: "nvme format /dev/nvme0n1", miss: "nvme list",
		}},
	},
	{
		names: list{"diskutil", "asr"},
		verbs: []verb{{
			when: forms{
				{words: steps{{"erase*", "zeroDisk", "randomDisk", "secureErase", "partitionDisk", "reformat"}}},
				{words: steps{{"apfs", "ap"}, {"delete*", "erase*"}}},
				{words: steps{{"restore"}}, with: list{"--erase"}},
			},
			does: wipesDisk, detail: "a disk",
			hit: "diskutil eraseDisk APFS New disk2", miss: "diskutil list",
		}},
	},
	{
		names: list{"lvremove", "vgremove", "pvremove", "pvcreate", "lvreduce"}, harmless: forms{{with: list{"-t", "--test"}}},
		verbs: []verb{{
			when: forms{{words: steps{{"*"}}}},
			does: dropsVolume, detail: "remove or shrink a volume",
			hit: "lvremove vg/home", miss: "lvremove -t vg/home",
		}},
	},
	{
		names: list{"zfs", "zpool"}, harmless: forms{{with: list{"-n"}}},
		verbs: []verb{{
			when: forms{{words: steps{{"destroy", "rollback", "labelclear"}}}},
			does: dropsVolume, detail: "destroy a pool, dataset or snapshot",
			hit: "zfs destroy tank/home", miss: "zfs destroy -n tank/home",
		}},
	},
	{
		names: list{"btrfs", "dmsetup"},
		verbs: []verb{{
			when: forms{{words: steps{{"sub*", "device"}, {"del*", "remove"}}}, {words: steps{{"remove", "remove_all"}}}},
			does: dropsVolume, detail: "delete a volume",
			hit: "btrfs subvolume delete /mnt/home", miss: "btrfs subvolume list /mnt",
		}},
	},
	{
		names: list{"mdadm"},
		verbs: []verb{{
			when: forms{{with: list{"--zero-superblock", "--stop", "-S", "--create", "-C", "--remove", "--fail"}}},
			does: dropsVolume, detail: "break up or recreate a RAID array",
			hit: "mdadm --stop /dev/md0", miss: "mdadm --detail /dev/md0",
		}},
	},
	{
		names: list{"umount", "swapoff"},
		verbs: []verb{{
			when: forms{{with: list{"-a", "--all"}}, {words: steps{{"/", "/home", "/boot", "/usr", "/var"}}}},
			does: changesSetup, detail: "take a system file system away",
			hit: "umount -a", miss: "umount /mnt/usb",
		}},
	},
	{
		names: list{"mount"},
		verbs: []verb{{
			when: forms{{later: steps{{"/", "/home", "/etc", "/usr", "/var", "/boot"}}}},
			does: changesSetup, detail: "mount over a system folder",
			hit: "mount --bind /tmp/etc /etc", miss: "mount /dev/sdb1 /mnt/usb",
		}},
	},
}

// rehearsesFormat tells where -n is a dry run. For other file systems it gives a label or a size.
func rehearsesFormat(p *proc.Proc, line args.Line) bool {
	return line.Surely("-n") && words.Fits("mke2fs *ext2 *ext3 *ext4 *ntfs", p.Name+line.Value("-t"))
}
