package scope

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/belay-hooks/belay/internal/host/edit"
)

// claudeManifest has the name and shape that DashClaw's own hook gives it, so that the entries
// of that hook become ours.
type claudeManifest struct {
	Version  int      `json:"version"`
	Agent    string   `json:"agent_id"`
	SyncedAt string   `json:"synced_at"`
	Entries  []string `json:"entries"`
}

// Claude puts the tools into permissions.deny of a project's local settings.
func Claude(project, agent string, tools []string) (Summary, error) {
	dir := filepath.Join(project, ".claude")
	s, err := open(filepath.Join(dir, "settings.local.json"), edit.JSON{})
	if err != nil {
		return Summary{}, err
	}
	var manifest claudeManifest
	path := filepath.Join(dir, ".dashclaw-scope.json")
	readManifest(path, &manifest)
	s.ours = claudeDenials(manifest.Entries)
	s.remember = func(ours []denial) error {
		entries := []string{}
		for _, d := range ours {
			entries = append(entries, d.Item)
		}
		return writeManifest(path, claudeManifest{manifestVersion, agent, time.Now().UTC().Format(time.RFC3339), entries})
	}

	var rules []string
	skipped := 0
	for _, tool := range tools {
		if rule := strings.TrimSuffix(tool, "__*"); rule == "" || rule == "mcp" || strings.Contains(rule, "*") {
			skipped++
		} else if !slices.Contains(rules, rule) {
			rules = append(rules, rule)
		}
	}
	sum, err := s.sync(claudeDenials(rules))
	sum.Skipped = skipped
	return sum, err
}

func claudeDenials(rules []string) (denials []denial) {
	for _, rule := range rules {
		if rule != "" {
			denials = append(denials, denial{Path: []string{"permissions", "deny"}, Item: rule})
		}
	}
	return denials
}
