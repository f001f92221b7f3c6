package scope

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/guard/judge"
	"github.com/belay-hooks/belay/internal/host/edit"
)

type codexManifest struct {
	Version int      `json:"version"`
	Entries []denial `json:"entries"`
}

// Codex switches the tools off in the config.toml in Codex's home, and forbids commands in a
// rules file of Belay's own.
func Codex(home string, tools []string) (Summary, error) {
	s, err := open(filepath.Join(home, "config.toml"), edit.TOML{})
	if err != nil {
		return Summary{}, err
	}
	var manifest codexManifest
	path := filepath.Join(home, ".belay-scope.json")
	readManifest(path, &manifest)
	s.ours = manifest.Entries
	s.remember = func(ours []denial) error { return writeManifest(path, codexManifest{manifestVersion, ours}) }

	var wanted []denial
	var rules []string
	skipped := 0
	for _, tool := range tools {
		denials := codexDenials(tool, s.doc)
		if rule, ok := codexRule(tool); ok {
			rules = append(rules, rule)
		} else if len(denials) == 0 {
			skipped++
		}
		for _, d := range denials {
			if !slices.ContainsFunc(wanted, d.same) {
				wanted = append(wanted, d)
			}
		}
	}
	sum, err := s.sync(wanted)
	if err != nil {
		return sum, err
	}
	added, removed, err := writeRules(filepath.Join(home, "rules", "belay.rules"), rules)
	return Summary{sum.Denied + len(rules), sum.Added + added, sum.Removed + removed, skipped}, err
}

func codexDenials(tool string, config *edit.Doc) []denial {
	switch tool {
	case "Bash":
		return []denial{{Path: []string{"features", "shell_tool"}, Value: false}}
	case "view_image":
		return []denial{{Path: []string{"features", "view_image"}, Value: false}}
	case "WebSearch", "web_search":
		return []denial{{Path: []string{"web_search"}, Value: "disabled"}}
	case "Agent", "Task", "spawn_agent":
		return []denial{{Path: []string{"agents", "enabled"}, Value: false}}
	}
	// Codex does not start with a server that has no command, so only those it has are touched.
	servers, _ := config.Get("mcp_servers").(map[string]any)
	var denials []denial
	for _, server := range slices.Sorted(maps.Keys(servers)) {
		name := "mcp__" + server
		if !strings.HasPrefix(judge.MCPSpelling(tool)+"__", judge.MCPSpelling(name)+"__") {
			continue
		}
		switch method := strings.TrimPrefix(tool[len(name):], "__"); {
		case method == "" || method == "*":
			denials = append(denials, denial{Path: []string{"mcp_servers", server, "enabled"}, Value: false})
		case !strings.ContainsAny(method, "*?["):
			// The list takes the server's own spelling, whose hyphens a hook sees as underscores.
			for _, spelling := range []string{method, strings.ReplaceAll(method, "_", "-")} {
				denials = append(denials, denial{Path: []string{"mcp_servers", server, "disabled_tools"}, Item: spelling})
			}
		}
	}
	return denials
}

// codexRule only ever forbids: a rule that allows would take a command out of the sandbox.
func codexRule(tool string) (string, bool) {
	words, exact, ok := judge.BlockedCommand(tool)
	unsafe := func(r rune) bool { return r < ' ' || r > '~' || strings.ContainsRune(`*?["'\`, r) }
	if !ok || exact || strings.ContainsFunc(strings.Join(words, ""), unsafe) {
		return "", false
	}
	for i, word := range words {
		words[i] = strconv.Quote(word)
	}
	const form = `prefix_rule(pattern=[%s], decision="forbidden", justification="blocked by Belay's scope")` + "\n"
	return fmt.Sprintf(form, strings.Join(words, ", ")), true
}

const rulesHeader = "# Written by Belay's scope-sync, which replaces this file. Format 1.\n"

func writeRules(path string, rules []string) (added, removed int, _ error) {
	data, err := read(path)
	text, ours := strings.CutPrefix(string(data), rulesHeader)
	old := slices.Collect(strings.Lines(text))
	switch foreign := !ours && len(data) > 0; {
	case err != nil || slices.Equal(old, rules) || foreign && len(rules) == 0:
		return 0, 0, err
	case foreign:
		return 0, 0, fmt.Errorf("%s was not written by Belay: give it another name", path)
	case len(rules) == 0:
		return 0, len(old), os.Remove(path)
	}
	kept := len(slices.DeleteFunc(slices.Clone(rules), func(rule string) bool { return !slices.Contains(old, rule) }))
	return len(rules) - kept, len(old) - kept, files.Write(path, []byte(rulesHeader+strings.Join(rules, "")), 0o600)
}
