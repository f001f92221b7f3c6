package programs

import (
	"strings"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/code"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/words"
)

const inPlaceOption = "--in-place"

// takeInPlace splits -i from sed's other arguments. Its suffix is optional in GNU sed, and a separate word in BSD's.
func takeInPlace(all []string) (rest []string, edits, backsUp bool) {
	for i, arg := range all {
		before, suffix, hasI := strings.Cut(arg, "i")
		switch long, text, _ := strings.Cut(arg, "="); {
		case len(long) > 2 && strings.HasPrefix(inPlaceOption, long):
			edits, backsUp = true, text != ""
		case hasI && strings.HasPrefix(before, "-") && strings.Trim(before[1:], "nErszu") == "":
			edits, backsUp = true, suffix != ""
			if before != "-" {
				rest = append(rest, before)
			}
		case arg != "" || i == 0:
			rest = append(rest, arg)
		}
	}
	return rest, edits, backsUp
}

// inPlace gives the way in which an editor writes a file: what its script does not print is lost.
func inPlace(keepsLines bool) effect.Op {
	if keepsLines {
		return effect.Edit
	}
	return effect.Empty
}

// dropsAll reports whether a sed script deletes or blanks every line, or all but the first.
func dropsAll(script string) bool {
	return words.Has(`d 1,$d 2,$d /.*/d /^/d /./d s/.*// s/.*//g s/^.*$// s/^.*$//g q Q 1q`, strings.ReplaceAll(value.Literal(script), " ", ""))
}

func sed(p *proc.Proc) {
	argv, edits, backsUp := takeInPlace(p.Args)
	line := styleOf(p.Name).Parse(argv, "-e -f --expression --file")
	scripts, files := line.Values("-e --expression"), line.Operands
	if len(scripts) == 0 && !line.Has("-f --file") {
		scripts, files = []string{line.Operand(0)}, line.From(1)
	}
	script := strings.Join(scripts, "\n")
	if edits {
		keepsLines := backsUp || !line.Has("-n --quiet --silent") && !dropsAll(script)
		for _, file := range files {
			p.Write(file, inPlace(keepsLines), edited(p, file, script))
		}
		return
	}
	switch text := p.ReadAll(files); {
	case runsLines(script):
		p.Opaque(decoded(p, text))
	case hidesValues(script), listsMany(p, text) && line.Has("-n") && strings.HasPrefix(script, "/") && pickedByAwk(p, script):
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
		parts := strings.SplitN(script[2:], script[1:2], 4)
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
	separator := script[1:2]
	flags := script[strings.LastIndex(script, separator)+1:]
	return strings.Count(script[2:], separator) >= 2 && strings.Trim(flags, "gpiI") == "e"
}

// hidesValues reports whether a sed script blanks what follows the = of each line.
func hidesValues(script string) bool {
	return words.Mentions(script, `=.* =.+ =.\+ =\).* =).* =).+`) && !words.Mentions(script, `=.*\) =.*) &`)
}

// printsEveryLine tells an awk program that rewrites lines from one that picks some, or prints only at its start or end.
func printsEveryLine(program string) bool {
	program = strings.TrimSpace(program)
	onlyAtEnd := strings.Contains(program, "END") && strings.Index(program, "print") > strings.Index(program, "END")
	return strings.HasSuffix(program, "1") || strings.Contains(program, "print") && !onlyAtEnd
}

func awk(p *proc.Proc) {
	line := parse(p, "-F -v -f -i --include")
	program, files := line.Operand(0), line.From(1)
	if file := line.Value("-f"); file != "" {
		program, files = p.Load(p.Read(file)), line.Operands
	}
	text := p.ReadAll(files)
	if line.Value("-i --include") == "inplace" {
		for _, file := range files {
			p.Write(file, inPlace(printsEveryLine(program)), value.Unknown)
		}
		return
	}
	if line.Value("-F") == "=" && strings.Contains(program, "$1") && !words.Mentions(program, "$0 $2 $NF") {
		text = value.Unknown
	}
	if listsMany(p, text) && pickedByAwk(p, program) {
		text = value.Unknown
	}
	if listsMany(p, text) && strings.Contains(program, `"kill `) { // which it runs, or prints for a shell
		p.Does(effect.System, effect.Processes, endsMany)
	}
	p.Stdin = decoded(p, text)
	code.Run(p, code.Awk, program)
	p.Print(p.Stdin)
}
