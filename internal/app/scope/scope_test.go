package scope

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/dev/guardtest"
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

func TestAFailedFetchChangesNothing(t *testing.T) {
	role := guardtest.Object{"policy_type": "role_constraint", "active": 1, "rules": `{"blocked_tools":["Bash"]}`}
	server := guardtest.NewDashClaw(t, guardtest.Script{Policies: guardtest.Object{"policies": []any{role}}})
	home := t.TempDir()
	for _, name := range []string{"HOME", "XDG_STATE_HOME", "CLAUDE_PROJECT_DIR"} {
		t.Setenv(name, home)
	}
	guard := "[dashclaw]\nurl = '" + server.URL + "'\napi_key = '" + guardtest.Key + "'\n"
	settings := put(t, filepath.Join(home, "config.toml"), "blocked_tools = ['Write']\n"+guard)
	for _, c := range []struct {
		fault guardtest.Fault
		says  string
	}{{guardtest.Healthy, "denied=2 added=2"}, {guardtest.Garbage, "nothing was changed"}, {guardtest.Unauthorized, "401"}} {
		var out strings.Builder
		server.Fail(c.fault)
		Main([]string{"--config", settings}, strings.NewReader(""), &out, &out)
		got := text(filepath.Join(home, ".claude", "settings.local.json"))
		if !strings.Contains(out.String(), c.says) || !strings.Contains(got, "Bash") {
			t.Errorf("%q: said %s, and left %s", c.fault, &out, got)
		}
	}
}
