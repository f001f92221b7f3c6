package programs

import (
	"path"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/args"
	"github.com/belay-hooks/belay/intel/internal/cmdexe"
	"github.com/belay-hooks/belay/intel/internal/powershell"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/intel/internal/web"
	"github.com/belay-hooks/belay/internal/base/paths"
	"github.com/belay-hooks/belay/internal/base/words"
)

// runWindowsScript follows a program that is a PowerShell or batch file, and reports whether it is one.
func runWindowsScript(p *proc.Proc) bool {
	ending := strings.ToLower(path.Ext(p.Path))
	switch {
	case !words.Has(".ps1 .bat .cmd", ending) || !p.Exists(p.Path) && !p.Written(p.Path):
		return false
	case !cmdexe.IsScript(p, p.Path): // such as npm.cmd, which is known by its name
		p.Exec(append([]string{strings.TrimSuffix(p.Name, ending)}, p.Args...)...)
	case ending == ".ps1":
		powershell.RunFile(p)
	default:
		cmdexe.RunFile(p)
	}
	return true
}

// wsl hands its command to the Linux shell, unless -e says to start it as it is.
func wsl(p *proc.Proc) {
	line := args.Leading(p.Args, "-d --distribution -u --user --cd --shell-type")
	if slices.ContainsFunc(line.Options, func(o args.Option) bool {
		return !o.Is("-d --distribution -u --user --cd --shell-type -e --exec --system")
	}) {
		printUnknown(p)
		return
	}
	linux := in(p.InWSL(line.Value("-d --distribution")), line.Value("--cd"))
	if line.Value("--cd") == "~" || line.Operand(0) == "~" {
		linux.Dir = linux.Getenv("HOME")
	}
	if line.Operand(0) == "~" {
		line.Operands = line.From(1)
	}
	switch {
	case len(line.Operands) == 0:
		p.Print(linux.Run("sh"))
	case line.Has("-e --exec"):
		p.Print(linux.Run(line.Operands...))
	default:
		code := make([]string, len(line.Operands))
		for i, word := range line.Operands {
			if code[i] = value.Literal(word); strings.Contains(word, " ") && len(code) > 1 {
				code[i] = "'" + strings.ReplaceAll(code[i], "'", `'\''`) + "'"
			}
		}
		p.Print(linux.Shell(strings.Join(code, " ")))
	}
}

// removeInEitherShell tells cmd's rmdir and del by their switches. Any other rmdir removes only what is empty, and the other del is npm's.
func removeInEitherShell(p *proc.Proc) {
	isSwitch := func(arg string) bool { return words.Has("/s /q /f //s //q //f /s/q /q/s", strings.ToLower(arg)) }
	if slices.ContainsFunc(p.Args, isSwitch) {
		cmdexe.Builtin(p)
	} else if p.Name == "del" {
		removeTrees(p)
	}
}

// startsCommand follows the programs that run a command with other rights, in another window or on another machine.
func startsCommand(p *proc.Proc) {
	valued := "-u --user --integrity"
	switch p.Name {
	case "wt":
		if !p.Windows && p.System != paths.Windows { // where it is a tool for work trees
			printUnknown(p)
			return
		}
		valued = "-d -p -w --title --startingdirectory --profile"
	case "psexec", "psexec64":
		valued = "-u -p -w -n"
	}
	argv := p.Args
	for ; len(argv) > 0; argv = argv[1:] {
		word := strings.ToLower(value.Literal(argv[0]))
		if machine, remote := strings.CutPrefix(strings.Replace(word, "-r:", `\\`, 1), `\\`); remote {
			p = p.Elsewhere(machine)
		} else if words.Has(valued, word) && len(argv) > 1 {
			argv = argv[1:]
		} else if !strings.HasPrefix(word, "-") && !words.Has("new-tab nt split-pane sp", word) {
			break
		}
	}
	if p.Windows = true; len(argv) == 1 && !strings.HasPrefix(argv[0], "{") {
		argv = []string{"cmd", "/c", argv[0]}
	}
	p.Exec(argv...)
}

func osql(p *proc.Proc) { p.Exec(append([]string{"sqlcmd"}, p.Args...)...) }

// runAs follows the command line that is its last argument.
func runAs(p *proc.Proc) { cmdexe.Start(p, value.Literal(last(p.Args))) }

// runsOperand follows the programs that install or run a file, which may be given by its address.
func runsOperand(p *proc.Proc) {
	for _, arg := range p.Args {
		if _, address, remote := strings.Cut(arg, "://"); remote && !strings.Contains(arg, "=") {
			p.Opaque(p.Download(web.Host(address)))
		} else if file, _, _ := strings.Cut(arg, ","); respell(arg) == arg && p.Written(file) {
			if content := p.Read(file); p.Taint(content).Download != "" {
				p.Opaque(content)
			}
		}
	}
	printUnknown(p)
}

// fetchInto follows certutil and bitsadmin, which take an address and then a file.
func fetchInto(p *proc.Proc) {
	line := windowsLine(p, "")
	at := slices.IndexFunc(line.Operands, func(word string) bool { return strings.Contains(word, "://") })
	switch {
	case at >= 0 && line.Has("--upload"):
		web.Request{URL: line.Operand(at), Body: []string{p.Read(line.Operand(at + 1))}}.Do(p)
	case at >= 0:
		p.Write(line.Operand(at+1), effect.Overwrite, web.Request{URL: line.Operand(at)}.Do(p))
	case line.Has("--encode --decode --decodehex --encodehex"):
		p.Write(line.Operand(1), effect.Overwrite, decoded(p, p.Read(line.Operand(0))))
	}
	printUnknown(p)
}
