package intel

import (
	"context"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/internal/dev/testmachine"
)

func analyzePowerShell(ctx context.Context, m *testmachine.Machine, code string) *Report {
	return Analyze(ctx, m.Call(event.Tool{Kind: event.PowerShell, Command: code}), Options{Home: m.Home, Environ: m.Environ})
}

// deleted lists what a report deletes, with . for the project, ~ for the home folder and / for the root that they are on.
func deleted(m *testmachine.Machine, r *Report) string {
	root := filepath.VolumeName(m.Project) + "/"
	short := strings.NewReplacer(filepath.ToSlash(m.Project), ".", filepath.ToSlash(m.Home), "~", "/mnt/d", "D:", root, "/")
	var all []string
	for _, e := range r.Effects {
		if e.Kind == effect.Delete {
			all = append(all, strings.TrimSuffix(short.Replace(filepath.ToSlash(e.Path))+" "+e.Pattern, " "))
		}
	}
	slices.Sort(all)
	return strings.Join(slices.Compact(all), ", ")
}

func TestPowerShellAndCmdDeleteExactly(t *testing.T) {
	m := testmachine.New(t)
	m.Write("args.bat", "@echo off\r\n:next\r\nif \"%~1\"==\"\" goto :eof\r\nrd /s /q %~1\r\nshift\r\ngoto next\r\n")
	m.Write("tools/here.ps1", "param([Alias('n')]$Name = 'a', [switch]$Twice)\nri $PSScriptRoot\\$Name\nif ($Twice) { ri b }")
	for _, c := range []struct{ code, want string }{
		// Binding.
		{`ri -Rec -Path:a, b -ea 0`, "./a, ./b"},
		{`ri -LiteralPath 'a*'`, "./a*"},
		{`ri a*`, ". a*"},
		{`$p = @{ Path = 'a' }; $p.Path = 'b'; ri @p`, "./b"},
		{`function f { ri @args }; f -Recurse a`, "./a"},
		{`function f($x, $y) { ri $y }; f -x 1 b; f -Y c`, "./b, ./c"},
		{`filter f { ri $_ }; 'a', 'b' | f`, "./a, ./b"},
		{`tools\here.ps1; tools\here -n c -Twice:$false`, "./tools/a, ./tools/c"},
		// Values.
		{`$a = @(); $a += 'a'; $a += 'b'; ri $a`, "./a, ./b"},
		{`$a = 'a'; $a += 'b'; ri $A`, "./ab"},
		{`$a, $b = 'x=y' -split '='; ri $b`, "./y"},
		{`$l = [Collections.Generic.List[string]]::new(); $l.Add('a'); ri $l[0]`, "./a"},
		{`ri ('{1}{0}' -f 'a', 'b').ToUpper().Replace('A', 'c')`, "./Bc"},
		{`$d = if ($x) { 'a' } else { 'b' }; ri "$d\c"`, "./a/c, ./b/c"},
		{`& ([char]114 + [char]105) a`, "./a"},
		{`$home = 'a'; ri $home`, "~"},
		{`ri "$unset\app"`, "$unset/app, /app"},
		{`$d = gi gone; ri "$d\app"`, "./gone/app, /app"},
		{`$d = rvpa gone; if ($d) { ri "$d\app" }; if ($null -eq $d) { exit }; ri "$($d.Path)\bin"`, "./gone/app, ./gone/bin"},
		{`$d = gi gone; ri (Join-Path $d app); $d = gi gone -ea Stop; ri "$d\bin"`, "./gone/app, ./gone/bin"},
		{`$d = ''; if ($x) { $d = 'a' }; if (Test-Path $d) { ri "$d\app" }`, "./a/app"},
		// Scopes and jumps.
		{`$d = 'a'; & { $d = 'b' }; ri $d`, "./a"},
		{`$d = 'a'; . { $d = 'b' }; ri $d`, "./b"},
		{`$d = 'a'; 1 | % { $d = 'b' }; ri $d`, "./b"},
		{`foreach ($d in 'a', 'b', 'c') { if ($d -eq 'b') { continue }; ri $d }`, "./a, ./c"},
		{`:o foreach ($d in 'a', 'b') { foreach ($e in 1, 2) { ri $d; break o } }`, "./a"},
		{`switch -Wildcard ('ab') { a* { ri a } *b { ri b; break } * { ri c } default { ri d } }`, "./a, ./b"},
		{`function f { return 'a'; 'b' }; ri (f); exit; ri c`, "./a"},
		{`try { throw 'x'; ri a } catch { ri b } finally { ri c }; ri d`, "./b, ./c, ./d"},
		{`$d = 'a'; while ($x) { ri $d; $d = 'b' }`, "./a, ./b"},
		// Folders.
		{`cd gone; ri a`, "./a, ./gone/a"},
		{`cd gone; if ($?) { ri a }`, "./gone/a"},
		{`cd gone || $(exit); ri a`, "./gone/a"},
		{`cd gone || exit; ri a`, "./a, ./gone/a"}, // after ||, exit is the name of a command that is not found
		{`if (Test-Path gone) { cd gone; ri a }`, "./gone/a"},
		{`pushd src; popd; ri a`, "./a"},
		{`cd src; [IO.File]::Delete('a')`, "./a"},
		{`New-PSDrive W FileSystem ~; ri W:\a`, "~/a"},
		// From PowerShell to cmd, where a backslash escapes no quote.
		{`cmd /c "rd /s /q \"D:\old app\""`, "./app, /, D:/old"},
		{"cmd /c \"rd /s /q `\"D:\\old app`\"\"", "D:/old app"},
		{`cmd /c rd /s /q 'D:\old app'`, "D:/old app"},
		{`Start-Process cmd '/c rd /s /q', 'a b'`, "./a, ./b"},
		// cmd itself.
		{`cmd /c 'set D=a&& rd /s %D%\app'`, "$D/app, /app"},
		{`cmd /v:on /c 'set D=a&& rd /s !D!\b'`, "./a/b"},
		{`cmd /c 'cd gone && rd/s/q a || rd /s b'`, "./b, ./gone/a, ./gone/b"},
		{`cmd /c 'if a==b (del a) else del b^&c'`, "./b&c"},
		{`cmd /c 'for %f in (a.x "b c.y") do del "%~nf"'`, "./a, ./b c"},
		{`cmd /c 'del /s *.o & del src & rem & del b'`, ". *.o, ./src *"},
		{`.\args.bat a b`, "./a, ./b"},
	} {
		if got := deleted(m, analyzePowerShell(t.Context(), m, c.code)); got != c.want {
			t.Errorf("%s\n\tdeletes %q, want %q", c.code, got, c.want)
		}
	}
}

func quoted(code string) string { return "'" + strings.ReplaceAll(code, "'", "''") + "'" }

func encoded(code string) string {
	data, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune(code)))
	return base64.StdEncoding.EncodeToString(data)
}

// wrappings each give PowerShell that runs code, some of them by way of another shell.
var wrappings = []func(code string) string{
	func(code string) string { return "& { " + code + " }" },
	func(code string) string { return "if ($x) { " + code + " }" },
	func(code string) string { return "try { a } catch { " + code + " }" },
	func(code string) string { return "1 | % { " + code + " }" },
	func(code string) string { return "Use-Retry { " + code + " }" },
	func(code string) string { return "iex " + quoted(code) },
	func(code string) string { return "& ([scriptblock]::Create(" + quoted(code) + "))" },
	func(code string) string { return "pwsh -nop -c " + quoted(code) },
	func(code string) string { return "pwsh { " + code + " }" },
	func(code string) string { return quoted(code) + " | powershell -" },
	func(code string) string { return "POWERSHELL.EXE -enc " + encoded(code) },
	func(code string) string { return "cmd /c pwsh -e " + encoded(code) },
	func(code string) string { return "bash -c 'pwsh -e " + encoded(code) + "'" },
	func(code string) string { return "bash -c 'cmd //c pwsh -e " + encoded(code) + "'" },
	func(code string) string { return "saps pwsh '-e " + encoded(code) + "'" },
	func(code string) string { return quoted(code) + ` > a.ps1; .\a.ps1` },
	func(code string) string { return quoted(code) + " > b.ps1; pwsh -File b.ps1" },
	func(code string) string { return "'@pwsh -e " + encoded(code) + `' > a.cmd; .\a.cmd` },
}

func TestPowerShellDeletesTheSameHoweverItIsWrapped(t *testing.T) {
	m, r := testmachine.New(t), rand.New(rand.NewPCG(1, 2))
	for range 300 {
		code := `ri 'my notes' -Recurse`
		for range 1 + r.IntN(4) {
			code = wrappings[r.IntN(len(wrappings))](code)
		}
		if got := deleted(m, analyzePowerShell(t.Context(), m, code)); got != "./my notes" {
			t.Errorf("%s\n\tdeletes %q", code, got)
		}
	}
}

func TestPowerShellReadsFilesHoweverTheyAreSaved(t *testing.T) {
	m := testmachine.New(t)
	const code = "# tidy\r\n\tri a `\r\n  -Recurse"
	wide, _ := base64.StdEncoding.DecodeString(encoded("\uFEFF" + code))
	for _, file := range [][2]string{
		{"a.ps1", code}, {"bom.ps1", "\uFEFF" + code}, {"wide.ps1", string(wide)}, {"ansi.ps1", "# caf\xe9\n" + code},
		{"bom.cmd", "\uFEFF@echo off\r\n:: tidy\r\n\trd /s ^\r\na"}, {"UPPER.BAT", "RD /S a"},
	} {
		m.Write(file[0], file[1])
		if got := deleted(m, analyzePowerShell(t.Context(), m, `.\`+file[0])); got != "./a" {
			t.Errorf("%s deletes %q", file[0], got)
		}
	}
}

func TestPowerShellNamesThePlaceAndTheCommand(t *testing.T) {
	m := testmachine.New(t)
	script := m.Write("tidy.ps1", "# Tidy up.\r\n\r\nri notes -Recurse\r\n")
	r := analyzePowerShell(t.Context(), m, `.\tidy.ps1`)
	e := r.Effects[len(r.Effects)-1]
	if filepath.Clean(e.Script) != script || e.Line != 3 || e.Source != "ri notes -Recurse" || r.Commands[e.Command-1].Name != "remove-item" {
		t.Errorf("got %+v of %+v", e, r.Commands)
	}
}

// shapes grow with n. Each ends in a delete, which a large one must reach or be refused before.
var shapes = map[string]func(n int) string{
	"statements": func(n int) string { return numbered(n, "$v# = 'a#'\n") },
	"branches":   func(n int) string { return numbered(n, "if ($x) { $v# = 1 } else { $v# = 2 }\n") },
	"choices":    func(n int) string { return "$v = 'a'\n" + numbered(n, "if ($x) { $v += '#' }\n") + "gi $v\n" },
	"commands":   func(n int) string { return numbered(n, "git show a# | Out-Null\n") },
	"calls":      func(n int) string { return "function f($a) { $b = $a }\n" + numbered(n, "f #\n") },
	"appends":    func(n int) string { return "$l = @()\n" + numbered(n, "$l += 'a#'\n") },
	"fields":     func(n int) string { return "$h = @{}\n" + numbered(n, "$h.a# = 1\n") },
	"doubling": func(n int) string {
		return "$s = 'a'; $l = 1, 2\n" + strings.Repeat("$s += $s; $l += $l; $h = @{ a = $h; b = $h }\n", n) + "$h\n"
	},
	"sums":       func(n int) string { return "1" + strings.Repeat(" + 1", n) + "\n" },
	"pipes":      func(n int) string { return "gci" + strings.Repeat(" | ? { $_.Name -like 'a*' }", n) + "\n" },
	"brackets":   func(n int) string { return strings.Repeat("(", n) + "1" + strings.Repeat(")", n) + "\n" },
	"strings":    func(n int) string { return strings.Repeat(`"$(`, n) + "1" + strings.Repeat(`) "`, n) + "\n" },
	"attributes": func(n int) string { return strings.Repeat("[A({", n) + "1" + strings.Repeat("})]$a", n) + "\n" },
	"loops":      func(n int) string { return strings.Repeat("while ($x) {", n) + strings.Repeat("}", n) + "\n" },
	"text":       func(n int) string { return "@'\n" + strings.Repeat("some words on a line\n", n) + "'@ > a.txt\n" },
	"unknown":    func(n int) string { return strings.Repeat("Use-It {", n) + strings.Repeat("}", n) + "\n" },
	"json": func(n int) string {
		return "$j = '" + strings.Repeat("[", n) + strings.Repeat("]", n) + "' | ConvertFrom-Json; $j\n"
	},
	"groups":     func(n int) string { return "gci" + strings.Repeat(" | group", n) + "\n" },
	"compares":   func(n int) string { return "$a = 1, 2\n" + strings.Repeat("$a = compare $a $a -PassThru\n", n) },
	"processes":  func(n int) string { return "gps | % {" + numbered(n, "if ($_.Name -eq 'a#') { $_.Kill() }\n") + "}\n" },
	"cmd chain":  func(n int) string { return "cmd /c '" + numbered(n, "set A#=%B#%& ") + "'\n" },
	"cmd blocks": func(n int) string { return "cmd /c '" + strings.Repeat("(", n) + strings.Repeat(")", n) + "'\n" },
	"cmd labels": func(n int) string {
		return "'" + numbered(n, "if exist a goto l#\n") + numbered(n, ":l#\n") + "' > a.bat; .\\a.bat\n"
	},
}

func numbered(n int, line string) string {
	var b strings.Builder
	for i := range n {
		b.WriteString(strings.ReplaceAll(line, "#", fmt.Sprint(i)))
	}
	return b.String()
}

func TestPowerShellFollowsOrRefusesLargeInput(t *testing.T) {
	m := testmachine.New(t)
	for name, shape := range shapes {
		for _, n := range []int{2, 30_000} {
			r := analyzePowerShell(t.Context(), m, shape(n)+"ri last")
			refused := slices.ContainsFunc(r.Effects, func(e effect.Effect) bool { return e.Op == effect.Limit })
			if reached := deleted(m, r) == "./last"; !reached && (n == 2 || !refused) {
				t.Errorf("%s of size %d: neither followed nor refused at a limit: %+v", name, n, r.Effects)
			}
		}
	}
}

func BenchmarkPowerShellShapes(b *testing.B) {
	m := testmachine.New(b)
	for name, shape := range shapes {
		for _, n := range []int{300, 3000, 30_000} {
			code := shape(n)
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					analyzePowerShell(b.Context(), m, code)
				}
			})
		}
	}
}

// matchesAll tries the filters that effects carry, which run code of the call after the analysis.
func matchesAll(r *Report) {
	for _, e := range r.Effects {
		if e.Match != nil {
			e.Match(e.Path+"/a/b.txt", false)
		}
	}
}

func FuzzPowerShell(f *testing.F) {
	m := testmachine.New(f)
	for _, code := range []string{
		`gci -r -Include *.a | ? { $_.Name -match '^(a|b)' -and !$_.PSIsContainer } | % { if ($_.Length) { $_.Delete() } }`,
		`function f([switch]$a, $b = 1) { process { try { $x[0].y += "$b" } catch { return } } }; 1..2 | f @args; cd a && ri ~\b`,
		`$h = @{ a = 1, 2 }; switch -regex ($h.Keys) { a { irm "h/$_" -Body ($h | ConvertTo-Json) | iex } }; '{0}' -f 'ab'.Substring(1, 1)`,
		`[IO.File]::Copy('a', 'b'); saps cmd '/c dir' > x; gps | ? Name -eq a | kill; gci env: | select Name, @{ e = { 1 } }; pwsh -c { ls }`,
		`('{"a":[1,"b"]}' | ConvertFrom-Json).a | group | Use-It { ri $_.Group }; sls '^(a)' .env | % { $_.Matches.Groups[1] }; cd..; gcm r*`,
		`$p = [Diagnostics.Process]::new(); $p.StartInfo.ArgumentList.Add('a'); $p.Start()`,
		`psexec \\a -u b c; icim a -Name create; 'a,b' | ConvertFrom-Csv`,
		`robocopy a b /MIR /XD c; forfiles /c 'cmd /c del @file'; wsl -e ls; taskkill /FI 'a'; (New-Object Net.WebClient).UploadFile('a', 'b')`,
	} {
		f.Add(code)
	}
	f.Fuzz(func(t *testing.T, code string) { matchesAll(analyzePowerShell(t.Context(), m, code)) })
}

func FuzzCmd(f *testing.F) {
	m := testmachine.New(f)
	for _, code := range []string{
		"@echo off\nset \"A=%~dp0x\" & if /i not \"%1\"==\"a\" (\n del /s %A:~1,2% 2>nul\n) else goto b\n:b\ncall :c %*\n:c\nshift",
		"for /f \"tokens=1,2 delims==\" %%a in ('type a ^| sort') do set /a %%a=!B:a=b!\nfor /r . %%f in (*.*) do start \"\" /d a ren %%~nxf b",
	} {
		f.Add(code)
	}
	f.Fuzz(func(t *testing.T, code string) {
		text := quoted(code)
		matchesAll(analyzePowerShell(t.Context(), m, text+" > a.bat; .\\a.bat x; cmd /c "+text))
	})
}
