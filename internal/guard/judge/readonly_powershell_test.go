package judge

import (
	"testing"

	"github.com/belay-hooks/belay/event"
)

func TestPowerShellThatOnlyReads(t *testing.T) {
	for command, want := range map[string]bool{
		`Get-ChildItem -Recurse src | ? { $_.Length -gt 1kb } | sort Length -Descending | select -First 5`: true,
		`$lines = gc a.txt; for ($i = 0; $i -lt 9; $i++) { '{0}: {1}' -f $i, $lines[$i].Trim() }`:          true,
		`[Console]::OutputEncoding = [System.Text.Encoding]::UTF8; git.exe log -5 --oneline 2>$null`:       true,
		`if (Test-Path a) { rg -n TODO src 2>&1 | % { "$_" } }`:                                            true,

		`gci | % { ri $_ }`:                       false,
		`gci | % Delete`:                          false,
		`gci | ? { $_.Delete() }`:                 false,
		`gci | select @{ e = { $_.Replace(1) } }`: false,
		`echo "$(npm test)"`:                      false,
		`gc a > b`:                                false,
		`gc a 2>> b`:                              false,
		`${C:\a.txt} = 1`:                         false,
		`foreach ($env:PATH in 'a') { git log }`:  false,
		`(gi a).IsReadOnly = $true`:               false,
		`[IO.StreamWriter]'a.txt'`:                false,
		`'a.txt' -as 'IO.StreamWriter'`:           false,
		`& $tool`:                                 false,
		`.\ls`:                                    false,
		`function ls { }; ls`:                     false,
		`git diff --output=a`:                     false,
		`git diff $option`:                        false,
		`git checkout .`:                          false,
		`sort.exe a /o b`:                         false,
		`try { gc a } catch { ni a }`:             false,
		`gc 'a`:                                   false,
	} {
		c := Case{Call: event.Call{Tool: event.Tool{Kind: event.PowerShell, Command: command}}}
		if got := c.ReadOnly(); got != want {
			t.Errorf("%s: got %v", command, got)
		}
	}
}
