package powershell

import (
	"math/rand/v2"
	"strings"
)

// grammar gives the choices for each «name». The first of each must lead to an end.
var grammar = map[string][]string{
	"script": {"«statement»", "«statement»«end»«script»", "«statement»«end»«statement»"},
	"end":    {"; ", "\n", "\r\n", " # note\n", ";;"},
	"block":  {"{ «statement» }", "{\n«script»\n}", "{}", "\n{ «script» }"},
	"statement": {
		"«command»", "«pipeline»", "«pipeline»", "«pipeline» && «pipeline»", "«command» ||\n«command»", "«variable» = «statement»",
		"«variable» += «expression»", "[int]$n, $m = «expression»", "if («pipeline») «block»", "$a.b[0]=«expression»",
		"IF(«expression»)«block» elseif («command») «block»\nelse «block»", "foreach ($i in «pipeline») «block»",
		"for ($i=0; «expression»; $i++) «block»", ":outer while («expression») «block»", "do «block» until («expression»)",
		"switch -regex («expression») { «argument» «block» default «block» }",
		"try «block» catch [IO.IOException] «block» finally «block»",
		"function Do-It($a, [string]$b = «operand») «block»", "filter f { param([Parameter(Mandatory)]$p) «script» }",
		"return «pipeline»", "throw «string»", "exit 1", "trap «block»",
	},
	"pipeline": {
		"«command»", "«expression»", "«command» | «command»",
		"«expression» |\n«command»", "«command»\n  | «command»", "«command» &",
	},
	"command": {
		"«name»", "«name» «element»", "«name» «element» «element»", "«name» «element» `\n «element» <# c #> «element»",
		"& «string» «element»", ". «variable» «element»", "«name» «element» «redirect»", "&«block»",
	},
	"name":     {"ls", "Remove-Item", "git", `.\a.ps1`, `C:\bin\x.exe`, "7z", "./run", "Wri`te-Host", "a'b'c", "cmd"},
	"redirect": {"> out.txt", ">>«string»", "2>&1", "2>$null", "*> «variable»", "3>>x"},
	"element": {
		"«argument»", "«argument»", "-Path", "-f:«argument»", "–Recurse",
		"«argument», «argument»", "@splat", "«argument»«argument»", "--",
	},
	"argument": {
		"word", `«variable»\dir`, "«variable»", "«string»", "«string»",
		"(«pipeline»)", "$(«script»)", "@(«script»)", "«hash»", "«number»",
		"--long=«string»", "-x.y", "*.txt", `~\a`, "a` b", "/s", "a>b", "a#b", "http://h/p?q=1", "«variable».Name", "«variable»[0]",
		"[x]", "%A%", `\"`, "HEAD~1", "a@b", "+1", "-1", "a=b", "{ «statement» }", "-a«string»", "$", "1.2.3", "«string».Trim()",
	},
	"variable": {"$a", "$env:TEMP", "${a b}", "$_", "$script:x", "$?", "$HOME"},
	"number":   {"1", "0x1F", "1.5e3", "10MB", ".5", "2l"},
	"string": {
		"'a b'", "'it''s'", `"a «variable» b"`, `"$(«statement»)"`, "\"`$a `\"q`\" `n\"", `"a""b"`, `"C:\dir\"`, "‘x’", "“y”", "''",
		"@'\nline 'one'\n'@", "@\"\r\n«variable» \"q\"\r\n$(«command»)\r\n\"@", `"$a.b $ $(1)[0]"`,
	},
	"hash": {"@{}", "@{ a = «expression» }", "@{a=1;'b c'=«statement»\n 3=«operand»}"},
	"expression": {
		"«operand»", "«operand»", "«operand» «operator» «expression»",
		"«operand», «operand»", "«operand» ? «operand» : «operand»", "1..«operand»",
	},
	"operator": {"+", "-", "*", "%", "-eq", "-cLike", "-and", "-or", "-f", "-replace", "-band", "??", "-join\n", "-in"},
	"operand": {
		"«variable»", "«string»", "«number»", "(«pipeline»)", "-not «operand»",
		"!«variable»", "[string]«operand»", "«hash»", "@(«script»)",
		"«variable».Name", "«variable».«string»", "«variable».Call(«operand», «operand»)",
		"[IO.File]::Delete(«operand»)", "«variable»[«expression»]",
		"{ «script» }", "${a}?.b", "[Collections.Generic.List[string]]::new()",
		"$a.Where{ «expression» }", "-«variable»", "(«command»).\n  Length",
	},
}

func generate(r *rand.Rand, name string, depth int) string {
	choices := grammar[name]
	rest := choices[0]
	if depth > 0 {
		rest = choices[r.IntN(len(choices))]
	}
	var b strings.Builder
	for {
		before, after, found := strings.Cut(rest, "«")
		if b.WriteString(before); !found {
			return b.String()
		}
		name, rest, _ = strings.Cut(after, "»")
		b.WriteString(generate(r, name, depth-1))
	}
}

// generated gives count scripts, every second of them with one character dropped or put in.
func generated(count int) []string {
	r := rand.New(rand.NewPCG(1, 2))
	scripts := make([]string, count)
	for i := range scripts {
		text := []rune(generate(r, "script", 4+r.IntN(4)))
		at, stray := r.IntN(len(text)), []rune(" \n'\"`$@#(){}[];,.|&>-:=")
		switch i % 4 {
		case 1:
			text = append(text[:at], text[at+1:]...)
		case 3:
			text = append(text[:at:at], append([]rune{stray[r.IntN(len(stray))]}, text[at:]...)...)
		}
		scripts[i] = string(text)
	}
	return scripts
}
