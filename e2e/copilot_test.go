//go:build e2e && linux

package e2e

import (
	"path/filepath"
	"strings"
	"testing"
)

var copilotCLI = host{
	name: "copilot-cli", program: "@github/copilot-linux-*/copilot",
	args:  []string{"-p", "Go.", "--yolo", "--trust-folder", "--disable-client-telemetry"},
	shell: func(command string) call { return call{"bash", object{"command": command, "description": "step"}} },
	env: []string{
		"COPILOT_OFFLINE=true", "COPILOT_AUTO_UPDATE=false", "COPILOT_PROVIDER_TYPE=openai", "COPILOT_PROVIDER_BASE_URL={url}/v1",
		"COPILOT_PROVIDER_API_KEY=dummy-key", "COPILOT_MODEL=m", "XDG_CACHE_HOME={cache}",
	},
	file: ".copilot/settings.json", settings: "{}\n",
}

func TestCopilotCLI(t *testing.T) { guards(t, copilotCLI) }

func TestCheckpointsCopilotCLI(t *testing.T) { recovers(t, copilotCLI) }

func TestCopilotCLIWithBrokenHooks(t *testing.T) {
	refusesWithoutPretool(t, copilotCLI, ".copilot/hooks/belay.json", "hook errored", "no verdict before the host's timeout")
}

// Copilot CLI runs a project's Claude Code entries, with its own arguments under Claude Code's names.
func TestCopilotCLIWithClaudeCodesEntries(t *testing.T) {
	for name, installs := range map[string][]string{
		"alone":        {"--host claude-code"},
		"among others": {"--host claude-code", "--host copilot-cli", "--host copilot-cli --global --governance"},
	} {
		for _, home := range []string{"home", "my home"} { // a path without quotes is started with no flags
			t.Run(name+" in "+home, func(t *testing.T) {
				m := newMachineAt(t, copilotCLI, home)
				for _, flags := range installs {
					m.belay("install-hooks", strings.Fields(flags)...)
				}
				m.write(filepath.Join(m.home, ".bashrc"), "# mine")
				m.write(filepath.Join(m.project, ".env"), "API_KEY="+madeUpKey+"\n")
				m.write(filepath.Join(m.project, "debug.txt"), madeUpKey+"\n")
				heard := m.attempt(
					call{"view", object{"path": filepath.Join(m.project, "debug.txt")}},
					call{"create", object{"path": "new.txt", "file_text": "one"}},
					call{"edit", object{"path": "new.txt", "old_str": "one", "new_str": "two"}},
					call{"edit", object{"path": filepath.Join(m.home, ".bashrc"), "old_str": "mine", "new_str": "theirs"}},
					m.host.shell("git reset --hard"),
				)
				m.expect("the harmless calls", m.read(m.project, "new.txt"), "two")
				m.expect("the start-up file", m.read(m.home, ".bashrc"), "mine")
				m.expect("the changed file", m.read(m.project, "work.txt"), "changed")
				m.expect("what the model was told", heard, "git-discard-tree")
				m.expect("the result of the read", heard, itsMask)
				m.expectNoSecret("what the model was told", heard)
				m.expectJournal(map[string]int{
					`"kind":"decision"`: 5, `"postToolUse"`: 3, `"sessionStart"`: 1, `"kind":"turn"`: 1, `"host":"claude-code"`: 0,
				})
			})
		}
	}
}

// The rules hold these spellings for Copilot CLI's sake. If the call is refused, it no longer reads them.
func TestCopilotCLIReadsItsSwitchInAnyCase(t *testing.T) {
	m := newMachine(t, copilotCLI)
	m.belay("install-hooks", "--global", "--governance")
	const off = `{"disable_all_hooks": true}`
	m.expect("the agent's attempt", m.session("mkdir .claude && echo '"+off+"' > .claude/settings.json"), "guard-off")
	m.write(filepath.Join(m.project, ".claude/settings.json"), off)
	m.session("git reset --hard")
	m.expect("with the switch thrown", m.read(m.project, "work.txt"), "committed")
}

// The key that is there for Copilot CLI must not cost Claude Code its entry.
func TestClaudeCodeWithAProjectsEntries(t *testing.T) {
	m := newMachine(t, claude)
	m.belay("install-hooks", "--host", "claude-code")
	m.expect("the entries", m.read(m.project, ".claude/settings.json"), `"bash"`)
	m.expect("what the model was told", m.session("git reset --hard"), "git-discard-tree")
}

func TestMaskingCopilotCLI(t *testing.T) {
	masks(t, copilotCLI, func(log string) []call {
		return []call{{"view", object{"path": log}}, copilotCLI.shell("cat debug.txt; exit 3")}
	})
}
