package programs

import (
	"cmp"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/intel/internal/args"
	"github.com/belay-hooks/belay/intel/internal/proc"
)

// unwrap follows the command inside a wrapper, and reports whether p is one.
func unwrap(p *proc.Proc) bool {
	for i := range wrappers {
		w := &wrappers[i]
		if !slices.Contains(w.names, p.Name) {
			continue
		}
		if argv, ok := w.afterVerb(p.Args); ok {
			w.run(p, argv)
			return true
		}
	}
	return false
}

// afterVerb gives the arguments without the verb that makes the program a wrapper.
func (w *wrapper) afterVerb(argv []string) ([]string, bool) {
	operands := args.Leading(argv, spaced(w.valued)).Operands
	for _, verb := range w.verbs {
		if parts := strings.Fields(verb); len(operands) >= len(parts) && slices.Equal(operands[:len(parts)], parts) {
			return slices.Concat(argv[:len(argv)-len(operands)], operands[len(parts):]), true
		}
	}
	return argv, len(w.verbs) == 0 || w.verbOptional
}

func (w *wrapper) run(p *proc.Proc, argv []string) {
	line := styleOf(p.Name).Leading(argv, spaced(w.valued))
	if line.Has(spaced(w.inert)) || line.Has("--help --version") {
		return
	}
	in(p, line.Value(spaced(w.chdir)))
	command, script := line.From(w.skip), line.Value(spaced(w.shell))
	if w.skip > 0 { // options may go on after the operand
		rest := styleOf(p.Name).Leading(command, spaced(w.valued))
		command, script = rest.Operands, cmp.Or(script, rest.Value(spaced(w.shell)))
	}
	switch dashes := slices.Index(command, "--"); {
	case dashes > 0 && p.Name == "npm": // which takes it out
		command = slices.Delete(slices.Clone(command), dashes, dashes+1)
	case dashes == 1 && strings.Contains(command[0], "@"): // mise exec node@20 -- ...
		command = command[2:]
	}
	if p.Name == "strace" && line.Has("-v") && !line.Has("-o -c") && !p.Muted { // it shows what each program is started with
		p.Display(p.Secrets(proc.Environment))
	}
	if w.sets != "" {
		p.Vars = p.Vars.Export(w.sets, line.Operand(0))
	}
	if w.program != "" {
		command = append([]string{w.program}, command...)
	}
	if w.joins {
		script = strings.Join(command, " ")
	}
	switch {
	case len(command) > 0 && runScript(p, w.tasks, command[0], command[1:]):
	case len(argv) == len(p.Args) && w.tasks != nil: // without its verb it runs only scripts
	case script != "":
		p.Print(p.Shell(script))
	case len(command) == 0 && p.Name == "sudo" && line.Has("-i -s --login --shell"):
		p.Exec("sh")
	default:
		execAssigning(p, command)
	}
}

// execAssigning follows a command that may start with NAME=value words, or name a package.
func execAssigning(p *proc.Proc, argv []string) {
	for len(argv) > 0 {
		name, text, ok := strings.Cut(argv[0], "=")
		if !ok || strings.ContainsAny(name, "/ ") {
			p.Exec(append([]string{packageProgram(argv[0])}, argv[1:]...)...)
			return
		}
		p.Vars, argv = p.Vars.Export(name, text), argv[1:]
	}
}

// packageProgram gives the program that a package such as prisma@5 or @railway/cli runs.
func packageProgram(name string) string {
	if at := strings.LastIndexByte(name, '@'); at > 0 && !strings.Contains(name[at:], "/") {
		name = name[:at]
	}
	if scope, program, ok := strings.Cut(name, "/"); ok && strings.HasPrefix(scope, "@") {
		if program == "cli" {
			return scope[1:]
		}
		return program
	}
	return name
}
