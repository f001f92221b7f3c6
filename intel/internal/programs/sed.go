package programs

import (
	"strings"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/args"
	"github.com/belay-hooks/belay/intel/internal/code"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/words"
)

func sed(p *proc.Proc) {
	// The suffix after -i is optional in GNU sed, and a separate word in BSD's.
	inPlace := false
	var argv []string
	for i, arg := range p.Args {
		switch letters, _, _ := strings.Cut(arg, "."); {
		case strings.HasPrefix(arg, "--in") || len(letters) > 1 && letters[0] == '-' && strings.Contains(letters, "i") && strings.Trim(letters[1:], "inErsz") == "":
			inPlace = true
		case arg != "" || i == 0:
			argv = append(argv, arg)
		}
	}
	line := args.Parse(argv, "-e -f --expression --file")
	scripts, files := line.Values("-e --expression"), line.Operands
	if len(scripts) == 0 && !line.Has("-f --file") {
		scripts, files = []string{line.Operand(0)}, line.From(1)
	}
	script := strings.Join(scripts, "\n")
	if inPlace {
		for _, file := range files {
			p.Write(file, effect.Edit, edited(p, file, script))
		}
		return
	}
	switch text := p.ReadAll(files); {
	case runsLines(script):
		p.Opaque(decoded(p, text))
	case hidesValues(script):
		p.Print(value.Unknown)
	case strings.Trim(script, "0123456789,$pdq") == "":
		p.Print(someLines(p, text))
	default:
		p.Print(decoded(p, text))
	}
}

// edited gives a file after sed has worked on it. Only a plain substitution is carried out.
func edited(p *proc.Proc, file, script string) string {
	before := p.Read(file)
	if len(script) > 1 && script[0] == 's' {
		parts := strings.Split(script[2:], script[1:2])
		if len(parts) == 3 && parts[2] == "g" && parts[0] != "" && !strings.ContainsAny(parts[0]+parts[1], `\.*[^$&+?(|{`) {
			if text := p.Peek(before); value.Known(text) && len(text)*len(parts[1]) < 1<<24 {
				return strings.ReplaceAll(text, parts[0], parts[1])
			}
		}
	}
	// If the file is run later, it is judged as it was.
	return someLines(p, before) + "\n#" + value.Unknown + "\n"
}

// runsLines reports whether a sed script is a substitution with the flag e, which runs each result.
func runsLines(script string) bool {
	if len(script) < 2 || script[0] != 's' {
		return false
	}
	parts := strings.Split(script[2:], script[1:2])
	return len(parts) > 2 && strings.Trim(last(parts), "gpiI") == "e"
}

// hidesValues reports whether a sed script blanks what follows the = of each line.
func hidesValues(script string) bool {
	return words.Mentions(script, `=.* =.+ =.\+ =\).* =).* =).+`) && !words.Mentions(script, `=.*\) =.*) &`)
}

func awk(p *proc.Proc) {
	line := args.Parse(p.Args, "-F -v -f -i")
	program, files := line.Operand(0), line.From(1)
	if file := line.Value("-f"); file != "" {
		program, files = p.Load(p.Read(file)), line.Operands
	}
	text := p.ReadAll(files)
	if line.Value("-i") == "inplace" {
		for _, file := range files {
			p.Write(file, effect.Edit, value.Unknown)
		}
		return
	}
	if line.Value("-F") == "=" && strings.Contains(program, "$1") && !words.Mentions(program, "$0 $2 $NF") {
		text = value.Unknown
	}
	p.Stdin = decoded(p, text)
	code.Run(p, code.Awk, program)
	p.Print(p.Stdin)
}
