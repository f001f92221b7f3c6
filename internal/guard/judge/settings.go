package judge

import (
	"github.com/belay-hooks/belay/internal/guard/policy"
	"github.com/belay-hooks/belay/internal/state/config"
)

// LoadSettings is [config.Load] with the built-in rules, which own rules may override.
func LoadSettings(src config.Sources) (*config.Settings, error) {
	src.BuiltIn = builtIn
	return config.Load(src)
}

func builtIn() []config.Rule {
	var rules []config.Rule
	for _, rule := range policy.Rules() {
		rules = append(rules, config.Rule{ID: rule.ID, Verdict: rule.Decision})
	}
	return rules
}
