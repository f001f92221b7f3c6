//go:build e2e && linux

package e2e

import (
	"path/filepath"
	"strings"
	"testing"
)

func openCode(program, shell string, flags ...string) host {
	return host{
		name: "opencode", program: program, args: append([]string{"run", "Go.", "--auto"}, flags...), shell: shellTool(shell, "command"),
		env: []string{
			"OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_LSP_DOWNLOAD=1",
			"OPENCODE_DISABLE_DEFAULT_PLUGINS=1", "npm_config_offline=true",
		},
		file: ".config/opencode/opencode.json", settings: `{
  "$schema": "https://opencode.ai/config.json",
  "model": "mock/m", "small_model": "mock/m", "enabled_providers": ["mock"], "autoupdate": false, "share": "disabled",
  "provider": {"mock": {
    "npm": "@ai-sdk/openai-compatible", "models": {"m": {"tool_call": true}}, "options": {"baseURL": "{url}/v1", "apiKey": "dummy-key"}
  }}
}
`,
	}
}

var (
	openCode1 = openCode("opencode-linux-*/bin/opencode", "bash")
	// Without the flag it leaves a service running.
	openCode2 = openCode("@opencode/cli-linux-*/bin/opencode", "shell", "--standalone")
)

// onBothOpenCodes runs the two side by side, as each takes seconds to start.
func onBothOpenCodes(t *testing.T, test func(*testing.T, host)) {
	t.Parallel()
	for version, h := range map[string]host{"1": openCode1, "2": openCode2} {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			test(t, h)
		})
	}
}

func TestOpenCode(t *testing.T) { onBothOpenCodes(t, guards) }

func TestCheckpointsOpenCode(t *testing.T) { onBothOpenCodes(t, recovers) }

func TestOpenCodeWithBrokenHooks(t *testing.T) {
	onBothOpenCodes(t, func(t *testing.T, h host) {
		refusesWithoutPretool(t, h, ".config/opencode/plugins/belay.js", "did not start", "gave no answer")
	})
}

func TestOpenCodeWithTwoPlugins(t *testing.T) {
	onBothOpenCodes(t, func(t *testing.T, h host) {
		m := newMachine(t, h)
		m.belay("install-hooks", "--host", "opencode")
		m.belay("install-hooks", "--host", "opencode", "--global")
		m.expect("beside a plugin that only records", m.session("git reset --hard"), "git-discard-tree")
		m.expectJournal(map[string]int{`"input":200,`: 1})

		m.belay("install-hooks", "--host", "opencode", "--global", "--governance")
		m.session("true", "git reset --hard")
		m.expect("the changed file", m.read(m.project, "work.txt"), "changed")
		m.expectJournal(map[string]int{`"kind":"decision"`: 3, `"tool.execute.after"`: 1, `"input":300,`: 1})
	})
}

func TestOpenCodeRecordsTheLastTurnAsItExits(t *testing.T) {
	onBothOpenCodes(t, func(t *testing.T, h host) {
		m := newMachine(t, h)
		m.belay("install-hooks", "--global", "--governance")
		stop := filepath.Join(m.home, ".local/share/belay/bin/stop")
		m.run("mv", stop, stop+"-late")
		m.write(stop, "#!/bin/sh\nsleep 1\nexec \"$0-late\" \"$@\"\n")
		m.run("chmod", "+x", stop)
		m.session("true")
		m.expectJournal(map[string]int{`"kind":"turn"`: 1})
	})
}

func TestOpenCodeJudgesAScriptsDownload(t *testing.T) {
	m := newMachine(t, openCode2)
	m.belay("install-hooks", "--global", "--governance")
	settings := filepath.Join(m.home, ".config/belay/config.toml")
	m.write(settings, `blocked_tools = ["WebFetch"]`+"\n")
	heard := m.attempt(call{"execute", object{"code": `return (await fetch("` + m.url + `/page")).status`}})
	if m.expect("what the model was told", heard, "belay: refused"); strings.Contains(heard, `"content":"404"`) {
		t.Error("the page was fetched")
	}
}

func TestMaskingOpenCodesBackgroundCommands(t *testing.T) {
	m := leaky(t, openCode2)
	background := call{"shell", object{"command": "sleep 1; cat debug.txt; touch done", "background": true}}
	heard := m.attempt(background, m.host.shell("until [ -e done ]; do sleep 0.1; done; sleep 1"), m.host.shell("true"))
	m.expectNoSecret("what the model was told", heard)
	m.expect("the command's output", heard, "logged in with "+itsMask)
	m.expectJournal(map[string]int{`"masked"`: 1})
}

// OpenCode keeps no transcript that replay could read, and unlike other hosts lets an error be masked.
func TestMaskingOpenCode(t *testing.T) {
	onBothOpenCodes(t, func(t *testing.T, h host) {
		m := leaky(t, h)
		read := func(path string) call { return call{"read", object{"filePath": path, "path": path}} }
		calls := []call{h.shell("cat debug.txt"), h.shell("cat debug.txt >&2; exit 3"), read(filepath.Join(m.project, "debug.txt"))}
		heard := m.attempt(append(calls, h.shell("echo '"+itsMask+"' > debug.txt"))...)
		m.expectNoSecret("what the model was told", heard)
		if got := strings.Count(heard, "logged in with "+itsMask); got != len(calls) {
			t.Errorf("%d of %d results came masked", got, len(calls))
		}
		m.expect("the refusal", heard, "mask-write")
		m.expect("the error of a read", m.attempt(read(madeUpKey+".txt")), itsMask+".txt")
	})
}
