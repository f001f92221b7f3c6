package host

import (
	"strings"
	"testing"
)

func TestLogins(t *testing.T) {
	variables := map[string]string{"CODEX_HOME": "/opt/cx", "XDG_DATA_HOME": "/opt/data"}
	m := Machine{Home: "/home/dev", Getenv: func(name string) string { return variables[name] }}
	for path, secret := range map[string]bool{
		"/home/dev/.claude/.credentials.json": true, "/home/other/.codex/auth.json": true, "/opt/cx/auth.json": true,
		"/home/dev/.gemini/oauth_creds.json": true, "/home/dev/.kimi/credentials/kimi-code.json": true,
		"/home/dev/.hermes/auth.json": true, "/home/dev/.hermes/profiles/work/auth.json": true, "/home/dev/shop/.env": true,
		"/home/dev/.local/share/opencode/auth.json": true, "/opt/data/opencode/auth.json": true, "/home/dev/.config/cursor/auth.json": true,
		"/home/dev/.copilot/config.json": true, "/home/dev/.config/opencode/config.json": false,
		"/home/dev/.claude/settings.json": false, "/home/dev/shop/auth.json": false, "/opt/cx/config.toml": false,
	} {
		if got := SecretFile(path, m) != ""; got != secret {
			t.Errorf("%s: secret is %t", path, got)
		}
	}
}

func TestUnhooks(t *testing.T) {
	for line, want := range map[string]bool{
		"claude --bare -p hi": true, "claude --settings off.json": true, "claude --setting-sources=project": true,
		"CODEX_HOME codex exec": true, "codex -c features.hooks=false": true, "codex -cfeatures.hooks=false": true,
		"codex features disable hooks": true, "gemini hooks disable-all": true, "hermes config set hooks.x 1": true,
		"claude -p hi": false, "claude --bare --help": false, "claude --setting-sources user,project": false,
		"CODEX_HOME claude": false, "codex -c model=m": false, "gemini hooks list": false, "ls --bare": false,
	} {
		argv, variable := strings.Fields(line), ""
		if argv[0] == strings.ToUpper(argv[0]) {
			variable, argv = argv[0], argv[1:]
		}
		launch := Launch{
			Args: argv[1:],
			Sets: func(name string) bool { return name == variable },
			Read: func(string) string { return `{"disableAllHooks": true}` },
		}
		if got := Unhooks(argv[0], launch); got != want {
			t.Errorf("%s: got %t", line, got)
		}
	}
}
