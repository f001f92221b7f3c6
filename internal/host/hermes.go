package host

import "github.com/belay-hooks/belay/internal/host/transcript"

// Hermes is Hermes Agent.
var Hermes = Facts{
	Name: "hermes", Title: "Hermes", Programs: []string{"hermes"},
	Dir: ".hermes", DirVar: "HERMES_HOME", Profiles: "profiles",
	UserFiles: []string{"config.yaml"}, Gates: []string{"shell-hooks-allowlist.json", ".env"},
	Logins: []string{"auth.json", ".anthropic_oauth.json", "mcp-tokens/*"},
	Notes:  []string{"memories/*"},
	Switches: Switches{
		Flags: []string{"--safe-mode", "--ignore-user-config"},
		Commands: [][]string{
			{"hooks", "disable*"}, {"hooks", "revoke"}, {"hooks", "remove"}, {"hooks", "rm"},
			{"config", "set", "hooks*"}, {"config", "unset", "hooks*"},
		},
		Variables: []string{"HERMES_SAFE_MODE"},
	},
	Transcript: transcript.Format{Parse: transcript.ParseUsage, Line: transcript.UsageLine},
	Guards:     Guards{Harness: true, OwnAgentID: true},
}
