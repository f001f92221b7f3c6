package programs

var firewallTools = []tool{
	{
		names: list{"iptables", "ip6tables", "iptables-nft", "iptables-legacy", "ebtables"},
		verbs: []verb{{
			when: forms{
				{with: list{
					"-F", "-X", "-P", "-A", "-I", "-D", "-R", "--flush", "--delete-chain", "--policy", "--append", "--insert",
					"--delete",
				}},
			},
			does: changesNetwork, detail: firewall,
			hit: "iptables -F", miss: "iptables -L",
		}},
	},
	{
		names: list{"iptables-restore", "ip6tables-restore"}, harmless: forms{{with: list{"-t", "--test"}}},
		verbs: []verb{{
			does: changesNetwork, detail: firewall,
			hit: "iptables-restore rules.v4", miss: "iptables-restore --test rules.v4",
		}},
	},
	{
		names: list{"nft"}, harmless: forms{{with: list{"-c", "--check"}}},
		verbs: []verb{{
			when: forms{{words: steps{{"flush*", "delete*", "add*", "insert*", "destroy*"}}}, {with: list{"-f"}}},
			does: changesNetwork, detail: firewall,
			hit: "nft flush ruleset", miss: "nft list ruleset",
		}},
	},
	{
		names: list{"ufw"},
		verbs: []verb{{
			when: forms{{words: steps{{"disable", "enable", "reset", "default", "allow", "deny", "reject", "delete"}}}},
			does: changesNetwork, detail: firewall,
			hit: "ufw disable", miss: "ufw status",
		}},
	},
	{
		names: list{"firewall-cmd"},
		verbs: []verb{{
			when: forms{
				{with: list{
					"--panic-on", "--add-port", "--add-service", "--remove-port", "--remove-service", "--set-default-zone",
					"--set-target",
				}},
			},
			does: changesNetwork, detail: firewall,
			hit: "firewall-cmd --panic-on", miss: "firewall-cmd --list-all",
		}},
	},
	{
		names: list{"pfctl"}, harmless: forms{{with: list{"-n"}}},
		verbs: []verb{{
			when: forms{{with: list{"-d", "-F", "-f"}}},
			does: changesNetwork, detail: firewall,
			hit: "pfctl -d", miss: "pfctl -s rules",
		}},
	},
	{
		names: list{"socketfilterfw"},
		verbs: []verb{{
			when: forms{{with: list{"--setglobalstate"}}},
			does: changesNetwork, detail: firewall,
			hit: "socketfilterfw --setglobalstate off", miss: "socketfilterfw --getglobalstate",
		}},
	},
	{
		names: list{"ip"},
		verbs: []verb{{
			when: forms{
				{words: steps{{"l", "li*"}, {"s", "se", "set"}}, later: steps{{"down"}}},
				{words: steps{{"l", "li*"}, {"d", "del*"}}},
				{words: steps{{"a", "ad*", "r", "ro*"}, {"f", "fl*", "d", "del*"}}},
			},
			does: changesNetwork, detail: "take a network interface or route away",
			hit: "ip link set eth0 down", miss: "ip link show",
		}},
	},
	{
		names: list{"ifconfig", "nmcli", "route", "networksetup"},
		verbs: []verb{{
			when: forms{
				{later: steps{{"down", "off", "del", "delete", "flush", "disconnect"}}},
				{with: list{"-setdnsservers", "-setwebproxy"}},
			},
			does: changesNetwork, detail: "change the network's settings",
			hit: "ifconfig eth0 down", miss: "ifconfig eth0",
		}},
	},
	{
		names: list{"ifdown"},
		verbs: []verb{{
			does: changesNetwork, detail: "take a network interface down",
			hit: "ifdown eth0", miss: "ifdown --no-act eth0",
		}},
	},
}
