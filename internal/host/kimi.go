package host

import (
	"slices"

	"github.com/belay-hooks/belay/internal/base/fields"
)

// KimiCLI is the older of Kimi's two products, which share one adapter.
var KimiCLI = Facts{
	Name: "kimi-cli", Title: "Kimi CLI", Programs: []string{"kimi"},
	Dir: ".kimi", DirVar: "KIMI_SHARE_DIR", UserFiles: []string{"config.toml"},
	Logins:   []string{"credentials/*", "mcp-oauth/*"},
	Notes:    []string{"plans/*"},
	Settings: Settings{Spoils: kimiSpoils},
	Guards:   Guards{GatewayRule: "kimi-native-hook-direct-map"},
}

// KimiCode is its successor.
var KimiCode = Facts{
	Name: "kimi-code", Dialect: "kimi-cli", Title: "Kimi Code", Programs: []string{"kimi"},
	Dir: ".kimi-code", DirVar: "KIMI_CODE_HOME", UserFiles: []string{"config.toml"},
	Logins:   []string{"credentials/*", "mcp-oauth/*"},
	Notes:    []string{"plans/*"},
	Settings: Settings{Spoils: kimiSpoils},
}

// kimiSpoils looks for an unknown key, as one bad entry loses them all.
func kimiSpoils(_ string, entry fields.Object) bool {
	for key := range entry.All() {
		if !slices.Contains([]string{"event", "command", "matcher", "timeout"}, key) {
			return true
		}
	}
	return false
}
