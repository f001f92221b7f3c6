package judge

import (
	"github.com/belay-hooks/belay/internal/guard/policy"
	"github.com/belay-hooks/belay/internal/state/config"
)

// LoadSettings is [config.Load] with the ids of the built-in rules, which own rules may override.
func LoadSettings(src config.Sources) (*config.Settings, error) {
	src.RuleIDs = ruleIDs
	return config.Load(src)
}

func ruleIDs() []string {
	var ids []string
	for _, rule := range policy.Rules() {
		ids = append(ids, rule.ID)
	}
	return ids
}
