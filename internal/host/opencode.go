package host

import "github.com/belay-hooks/belay/internal/host/transcript"

// OpenCode is versions 1 and 2, which share a command and their folders.
var OpenCode = Facts{
	Name: "opencode", Title: "OpenCode", Programs: []string{"opencode", "opencode-ai", "opencode2"},
	Dir: ".config/opencode", ParentVar: "XDG_CONFIG_HOME", Data: ".local/share/opencode", DataVar: "XDG_DATA_HOME",
	UserFiles: []string{"plugins/belay.js", "config.json", "opencode.json", "opencode.jsonc"},
	ProjectFiles: []string{
		".opencode/plugins/belay.js", "opencode.json", "opencode.jsonc", ".opencode/opencode.json", ".opencode/opencode.jsonc",
	},
	OwnFile:  true,
	Logins:   []string{"auth.json", "mcp-auth.json"},
	Notes:    []string{"plans/*"},
	Settings: Settings{Comments: true, OffIfNegated: []string{"plugins", "plugin"}},
	Switches: Switches{
		Flags: []string{"--pure"}, Commands: [][]string{{"plugin", "remove", "*belay*"}},
		Variables: []string{
			"OPENCODE_PURE", "OPENCODE_CONFIG", "OPENCODE_CONFIG_CONTENT", "OPENCODE_CONFIG_DIR", "OPENCODE_DISABLE_PROJECT_CONFIG",
		},
	},
	Extensions: Extensions{
		Files:  []string{"*opencode/plugin/*", "*opencode/plugins/*"},
		Rivals: []string{"execute.before", `"belay"`, `'belay'`, "`belay`", "belay.taken"},
	},
	Transcript: transcript.Format{Parse: transcript.ParseUsage, Line: transcript.UsageLine},
}
