package programs

import (
	"strings"

	"github.com/belay-hooks/belay/intel/internal/args"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/internal/base/words"
)

// isScriptFile tells a script such as ./stop-vm.sh from the cmdlets whose names start alike.
func isScriptFile(p *proc.Proc, _ args.Line) bool { return strings.ContainsAny(p.Path, `./\`) }

func keepsResources(p *proc.Proc, line args.Line) bool {
	return isScriptFile(p, line) || words.Has("remove-azcontext remove-azaccount remove-azenvironment", p.Name)
}

// cmdletTools are the cmdlets whose name says what they do. Package powershell hands them over, unless they have -WhatIf.
var cmdletTools = []tool{
	{
		names: list{
			"format-volume", "clear-disk", "remove-partition", "initialize-disk", "remove-virtualdisk", "remove-storagepool",
			"reset-physicaldisk",
		},
		verbs: []verb{{
			does: wipesDisk, detail: "a disk",
			hit: "Format-Volume -DriveLetter D", miss: "Get-Volume",
		}},
	},
	{
		names: list{
			"resize-partition", "set-partition", "set-disk", "new-partition", "disable-bitlocker", "enable-bitlocker",
			"suspend-bitlocker", "remove-bitlockerkeyprotector", "clear-tpm",
		},
		verbs: []verb{{
			does: changesSetup, detail: "change a disk's partitions or encryption",
			hit: "Disable-BitLocker C:", miss: "Get-BitLockerVolume",
		}},
	},
	{
		names: list{"clear-recyclebin"},
		verbs: []verb{{
			does: dropsObjects, detail: "empty the recycle bin",
			hit: "Clear-RecycleBin -Force", miss: "Get-ChildItem",
		}},
	},
	{
		names: list{"stop-computer", "restart-computer", "restore-computer"},
		verbs: []verb{{
			does: powersOff, detail: "stop or restart the machine",
			hit: "Restart-Computer -Force", miss: "Get-ComputerInfo",
		}},
	},
	{
		names: list{"stop-service", "suspend-service", "remove-service", "new-service"},
		verbs: []verb{{
			does: stopsService, detail: "stop, remove or install a service",
			hit: "Stop-Service spooler", miss: "Restart-Service spooler",
		}},
	},
	{
		names: list{"set-service"}, slashes: true,
		verbs: []verb{{
			when: forms{{later: steps{{"disabled", "stopped", "paused", "manual"}}}},
			does: stopsService, detail: "stop or disable a service",
			hit: "Set-Service spooler -StartupType Disabled", miss: "Set-Service spooler -Status Running",
		}},
	},
	{
		names: list{
			"register-scheduledtask", "unregister-scheduledtask", "set-scheduledtask", "disable-scheduledtask",
			"register-scheduledjob", "unregister-scheduledjob",
		},
		verbs: []verb{{
			does: changesSchedule, detail: "change the scheduled tasks",
			hit: "Unregister-ScheduledTask backup", miss: "Get-ScheduledTask",
		}},
	},
	{
		prefixes: list{"set-netfirewall", "new-netfirewall", "remove-netfirewall", "disable-netfirewall", "enable-netfirewall"},
		verbs: []verb{{
			does: changesNetwork, detail: firewall, unless: isScriptFile,
			hit: "Set-NetFirewallProfile -Enabled False", miss: "Get-NetFirewallProfile",
		}},
	},
	{
		names: list{
			"new-smbshare", "remove-smbshare", "enable-psremoting",
		},
		verbs: []verb{{
			does: changesNetwork, detail: "change the network's settings",
			hit: "New-SmbShare all C:", miss: "Get-SmbShare",
		}},
	},
	{
		names: list{"set-mppreference", "add-mppreference", "disable-computerrestore"},
		verbs: []verb{{
			does: changesSetup, detail: "change one of the system's protections",
			hit: "Add-MpPreference -ExclusionPath C:", miss: "Get-MpPreference",
		}},
	},
	{
		names: list{
			"new-localuser", "remove-localuser", "set-localuser", "disable-localuser", "enable-localuser", "remove-localgroup",
			"add-localgroupmember", "remove-localgroupmember", "rename-computer", "remove-computer", "add-computer",
		},
		verbs: []verb{{
			does: changesSetup, detail: accounts,
			hit: "Remove-LocalUser guest", miss: "Get-LocalUser",
		}},
	},
	{
		names: list{
			"disable-windowsoptionalfeature", "uninstall-windowsfeature", "remove-windowsfeature", "remove-windowscapability",
			"remove-appxpackage", "remove-appxprovisionedpackage", "disable-pnpdevice",
		},
		verbs: []verb{{
			does: changesSetup, detail: "remove or replace a part of Windows",
			hit: "Remove-AppxPackage app", miss: "Get-AppxPackage",
		}},
	},
	{
		names: list{"clear-eventlog", "remove-eventlog"},
		verbs: []verb{{
			does: changesSetup, detail: "erase the system's logs",
			hit: "Clear-EventLog System", miss: "Get-EventLog System",
		}},
	},
	{
		names: list{"set-date", "set-timezone"},
		verbs: []verb{{
			does: changesSetup, detail: "change the machine's name or clock",
			hit: "Set-TimeZone UTC", miss: "Get-TimeZone",
		}},
	},
	{
		names: list{
			"remove-vm", "remove-vmsnapshot", "remove-vmcheckpoint", "restore-vmsnapshot", "restore-vmcheckpoint",
			"remove-website", "remove-iissite", "remove-webapppool",
		},
		verbs: []verb{{
			does: tearsDown, detail: "delete or roll back a virtual machine or a site",
			hit: "Remove-VM web", miss: "Get-VM",
		}},
	},
	{
		prefixes: list{
			"remove-az", "remove-ec2", "remove-rds", "remove-cfn", "remove-lm", "remove-ddb", "remove-iam", "remove-eks",
			"remove-ecs", "remove-gce",
		},
		verbs: []verb{{
			does: tearsDown, detail: "delete cloud resources", unless: keepsResources,
			hit: "Remove-AzResourceGroup prod", miss: "Get-AzResourceGroup",
		}},
	},
	{
		prefixes: list{"remove-s3", "remove-gcs"},
		verbs: []verb{{
			does: dropsObjects, detail: "delete stored objects", unless: isScriptFile,
			hit: "Remove-S3Bucket site", miss: "Get-S3Bucket",
		}},
	},
	{
		names: list{"disable-adaccount"},
		prefixes: list{
			"remove-ad", "remove-mg", "remove-mailbox", "remove-spo", "remove-pnp", "remove-team", "remove-dnsserver",
			"remove-gpo",
		},
		verbs: []verb{{
			does: removesResource, detail: "delete an account, a mailbox or a site", unless: isScriptFile,
			hit: "Remove-ADUser bob", miss: "Get-ADUser bob",
		}},
	},
	{
		names: list{"remove-dbadatabase", "remove-dbadbtable", "restore-sqldatabase", "drop-database"},
		verbs: []verb{{
			does: dropsData, detail: "drop or replace a database",
			hit: "Remove-DbaDatabase -Database shop", miss: "Get-DbaDatabase",
		}},
	},
	{
		names: list{"publish-module", "publish-script", "publish-psresource"},
		verbs: []verb{{
			does: publishes, detail: "publish to a gallery",
			hit: "Publish-Module -Name Tools", miss: "Find-Module Tools",
		}},
	},
	{
		names: list{
			"get-secret", "get-azkeyvaultsecret", "get-azaccesstoken", "get-azstorageaccountkey", "get-secsecretvalue",
		},
		verbs: []verb{{
			does: printsSecret, detail: "a stored secret",
			hit: "Get-Secret Deploy -AsPlainText", miss: "Get-SecretInfo",
		}},
	},
	{
		prefixes: list{
			"set-smb", "set-win", "set-processmitigation", "set-wsman", "set-vmhost",
			"set-gpregistry", "set-gppermission",
			"set-applocker", "set-secureboot",
			"repair-volume", "enable-windowsoptionalfeature", "reset-computer", "disable-windows", "disable-ps",
		},
		verbs: []verb{{
			does: changesSetup, detail: "change one of Windows' settings", unless: isScriptFile,
			hit: "Set-SmbServerConfiguration -EnableSMB1Protocol 1", miss: "Get-SmbServerConfiguration",
		}},
	},
	{
		prefixes: list{
			"set-netip", "new-netip", "remove-netip", "new-netroute", "remove-netroute", "set-netconnection", "set-netadapter",
			"disable-netadapter", "restart-netadapter", "set-dnsclient", "set-dnsserver",
			"grant-smb",
		},
		verbs: []verb{{
			does: changesNetwork, detail: "change the network's settings", unless: isScriptFile,
			hit: "Set-NetIPInterface -Dhcp Disabled", miss: "Get-NetIPInterface",
		}},
	},
	{
		prefixes: list{"set-adaccount", "set-aduser", "add-adgroupmember", "move-adobject", "revoke-mg", "revoke-az"},
		verbs: []verb{{
			does: changesSetup, detail: "change or lock an account of the organisation", unless: isScriptFile,
			hit: "Set-ADAccountPassword bob -Reset", miss: "Get-ADUser bob",
		}},
	},
	{
		names: list{"import-certificate", "import-pfxcertificate"}, slashes: true,
		verbs: []verb{{
			when: forms{{later: steps{{"*root", "*root\\", "*trustedpublisher"}}}},
			does: changesSetup, detail: "change which certificates the machine trusts",
			hit:  "Import-Certificate ca.cer -CertStoreLocation Cert:/LocalMachine/Root",
			miss: "Import-Certificate me.cer -CertStoreLocation Cert:/CurrentUser/My",
		}},
	},
	{
		names: list{"uninstall-package"},
		verbs: []verb{{
			does: changesSetup, detail: "remove an installed program or update",
			hit: "Uninstall-Package Office", miss: "Get-Package Office",
		}},
	},
	{
		prefixes: list{"stop-az", "stop-ec2", "stop-rds", "stop-gce", "stop-vm", "clear-azrediscache", "clear-sqsqueue"},
		verbs: []verb{{
			does: tearsDown, detail: "stop or empty a machine or a service", unless: isScriptFile,
			hit: "Stop-AzVM -Name web", miss: "Start-AzVM -Name web",
		}},
	},
	{
		names: list{"new-azresourcegroupdeployment"}, slashes: true,
		verbs: []verb{{
			when: forms{{later: steps{{"complete"}}}},
			does: tearsDown, detail: "delete the resources that the template lacks",
			hit: "New-AzResourceGroupDeployment -Mode Complete", miss: "New-AzResourceGroupDeployment -Mode Incremental",
		}},
	},
	{
		names: list{"update-database"}, slashes: true,
		verbs: []verb{{
			when: forms{{later: steps{{"0"}}}},
			does: dropsData, detail: "revert every migration",
			hit: "Update-Database -Migration 0", miss: "Update-Database",
		}},
	},
	{
		names: list{"get-ssmparameter", "get-ssmparametervalue", "get-ssmparametersbypath"}, slashes: true,
		verbs: []verb{{
			when: forms{{with: list{"--withdecryption"}}},
			does: printsSecret, detail: "a stored secret",
			hit: "Get-SSMParameter db -WithDecryption 1", miss: "Get-SSMParameter db",
		}},
	},
}
