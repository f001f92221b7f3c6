package adapter_test

import (
	"testing"

	"github.com/belay-hooks/belay/adapter"
	"github.com/belay-hooks/belay/event"
)

func TestTheShellToolOnWindows(t *testing.T) {
	adapter.RunOn(t, "windows")
	t.Setenv("SHELL", "")
	for name, want := range map[string]event.ToolKind{
		"claude-code/PreToolUse.Bash.subagent":             event.Shell, // Git Bash
		"copilot-cli/pascal.PreToolUse.Bash":               event.PowerShell,
		"opencode/tool.execute.before.bash.workdir":        event.PowerShell,
		"cursor/preToolUse.Shell.working_directory":        event.PowerShell,
		"codex/PreToolUse.Bash":                            event.PowerShell,
		"gemini-cli/BeforeTool.run_shell_command.dir_path": event.PowerShell,
	} {
		call := fixture(t, name)
		next, ok := open(t, call.Host).(adapter.Rewriter).Rewrite(call, event.Rewrite{Command: "dir"})
		equal(t, name, []any{call.Tool.Kind, ok, next.Tool.Kind, next.Tool.Command, next.Cwd}, []any{want, true, want, "dir", call.Cwd})
	}
	equal(t, "working folder", fixture(t, "gemini-cli/BeforeTool.run_shell_command.dir_path").Cwd, project+"/sub")
	equal(t, "exit code", fixture(t, "gemini-cli/AfterTool.run_shell_command.failed").Result.ExitCode, new(3))
	equal(t, "unseen input", fixture(t, "codex/PreToolUse.Bash").UnseenInput, true)
	TestCodexExitCodeComesFromItsTranscript(t)
}
