package judge

import (
	"testing"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/intel/effect"
)

func TestMatch(t *testing.T) {
	pay := event.Tool{Kind: event.MCP, Name: "mcp_pay-pal_send", Server: "pay-pal", Method: "send"}
	shell := event.Tool{Kind: event.Shell, Name: "run_shell_command"}
	commands := []effect.Command{{Name: "sudo", Args: []string{"git"}}, {Name: "git", Args: []string{"push", "a/b"}}}
	for _, c := range []struct {
		tool          event.Tool
		holds, passes []string
	}{
		{pay, []string{"mcp__pay-pal", "mcp__pay_pal__*", "mcp__pay-pal__send", "mcp__*__se*", "*"}, []string{"mcp__pay", "mcp__pay-pal__list", "Bash", "[", ""}},
		{
			shell, []string{"Bash", "bash", "run_*", "Bash(git push:*)", "Bash(git *)", "Bash(git push a/b)", "Bash(git push a*)"},
			[]string{"bas", "Write", "Bash(git push)", "Bash(git pull *)", "Bash()"},
		},
	} {
		for want, rules := range map[bool][]string{true: c.holds, false: c.passes} {
			for _, rule := range rules {
				if _, got := Blocked([]string{rule}, c.tool, commands); got != want {
					t.Errorf("%q on %s: %v", rule, c.tool.Name, got)
				}
			}
		}
	}
}
