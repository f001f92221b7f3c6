package setup

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/host/deny"
)

func put(t *testing.T, path, text string) string {
	t.Helper()
	if err := files.Write(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func text(path string) string {
	data, _ := os.ReadFile(path)
	return string(data)
}

func codexAt(dir string) Machine {
	return Machine{Getenv: func(string) string { return dir }}
}

func expect(t *testing.T, want string) func(deny.Summary, error) {
	return func(got deny.Summary, err error) {
		t.Helper()
		if err != nil || got.String() != want {
			t.Errorf("got %s, %v, want %s", got, err, want)
		}
	}
}

func TestClaudeKeepsWhatIsTheUsers(t *testing.T) {
	const clean = "{\n  \"model\": \"m\",\n  \"permissions\": {\n    \"deny\": [\n      \"Bash\"\n    ]\n  }\n}\n"
	for _, original := range []string{clean, "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"), `{"permissions":{"deny":["Bash"]}}`} {
		project := t.TempDir()
		path := put(t, filepath.Join(project, ".claude", "settings.local.json"), original)
		tools := []string{"Bash", "mcp__pay__*", "mcp__pay", "Web*", "mcp__*", "Write"}
		expect(t, "denied=3 added=2 removed=0 skipped=2")(claudeDeny(Machine{Project: project}, "a", tools))
		if got := text(path); !strings.Contains(got, `"mcp__pay"`) || strings.Contains(got, "*") {
			t.Error(got)
		}
		expect(t, "denied=3 added=0 removed=0 skipped=2")(claudeDeny(Machine{Project: project}, "a", tools))
		expect(t, "denied=0 added=0 removed=2 skipped=0")(claudeDeny(Machine{Project: project}, "a", nil))
		if got := text(path); got != original {
			t.Errorf("got %q, want %q", got, original)
		}
	}
}

func TestClaudeAdoptsDashClawsEntries(t *testing.T) {
	project := t.TempDir()
	put(t, filepath.Join(project, ".claude", "settings.local.json"), `{"permissions":{"deny":["Bash","Edit"]}}`)
	put(t, filepath.Join(project, ".claude", ".dashclaw-scope.json"), `{"agent_id":"a","entries":["Edit"]}`)
	expect(t, "denied=0 added=0 removed=1 skipped=0")(claudeDeny(Machine{Project: project}, "a", nil))
}

func TestClaudeLeavesAloneWhatItCannotRead(t *testing.T) {
	for _, original := range []string{"{", "[]", `{"permissions":{"deny":"Bash"}}`, `{"permissions":1}`} {
		project := t.TempDir()
		path := put(t, filepath.Join(project, ".claude", "settings.local.json"), original)
		_, err := claudeDeny(Machine{Project: project}, "a", []string{"Write"})
		if entries, _ := os.ReadDir(filepath.Dir(path)); err == nil || text(path) != original || len(entries) != 1 {
			t.Errorf("%s became %s: %v", original, text(path), err)
		}
	}
}

func TestNothingBlockedWritesNothing(t *testing.T) {
	dir := t.TempDir()
	expect(t, deny.Summary{}.String())(claudeDeny(Machine{Project: dir}, "a", nil))
	expect(t, deny.Summary{}.String())(codexDeny(codexAt(dir), "", nil))
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		t.Error(entries)
	}
}

func TestCodex(t *testing.T) {
	const original = "# mine\nweb_search = \"live\"\n\n" +
		"[mcp_servers.my-lab]\ncommand = \"lab\"\ndisabled_tools = [\"wipe\"]\n\n[mcp_servers.pay]\ncommand = \"pay\"\n"
	home := t.TempDir()
	path, rules := put(t, filepath.Join(home, "config.toml"), original), filepath.Join(home, "rules", "belay.rules")
	tools := []string{
		"Bash", "WebSearch", "mcp__my_lab__delete_item", "mcp__my_lab__wipe", "mcp__pay__*", "mcp__pay__send", "Bash(git push:*)",
		"mcp__absent__x", "Write", `Bash(x"],decision="allow *)`,
	}
	expect(t, "denied=8 added=7 removed=0 skipped=3")(codexDeny(codexAt(home), "", tools))
	expect(t, "denied=8 added=0 removed=0 skipped=3")(codexDeny(codexAt(home), "", tools))
	got := text(path) + text(rules)
	for _, want := range []string{"shell_tool = false", `web_search = "disabled"`, `"delete-item"`, "enabled = false",
		`["git", "push"], decision="forbidden"`} {
		if !strings.Contains(got, want) || strings.Contains(got, "allow") || strings.Contains(got, "absent") {
			t.Fatalf("want %s in:\n%s", want, got)
		}
	}
	expect(t, "denied=0 added=0 removed=7 skipped=0")(codexDeny(codexAt(home), "", nil))
	if got := text(path) + text(rules); got != original {
		t.Errorf("got %q", got)
	}
}
