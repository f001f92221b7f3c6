package powershell

import (
	"strings"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/words"
)

// programOptions are those of pwsh and powershell that take a value. A name may be cut short, and the first that fits counts.
const programOptions = "command commandwithargs|cwa file encodedcommand|ec executionpolicy|ep windowstyle workingdirectory|wd " +
	"inputformat|if outputformat|of configurationname settingsfile psconsolefile custompipename version"

// Program follows pwsh or powershell.
func Program(p *proc.Proc) {
	argv := make([]string, len(p.Args))
	for i, arg := range p.Args {
		argv[i] = value.Literal(arg)
	}
	// Without an option, powershell takes a command and pwsh a file.
	mode := "command"
	if p.Name != "powershell" {
		mode = "file"
	}
	for ; len(argv) > 0; argv = argv[1:] {
		name := strings.ToLower(strings.TrimLeft(argv[0], "-/"))
		if len(name) == len(argv[0]) || name == "" || strings.ContainsAny(name, "/.") {
			break
		}
		option, _ := findParam(parseParams(programOptions), name)
		switch full := append(option.names, "")[0]; {
		case words.Has("h help ?", name), len(argv) == 1 && full == "version":
			p.Print(value.Unknown)
			return
		case len(argv) == 1 || name == "i" || full == "" || !strings.Contains(programOptions, full):
		case words.Has("command commandwithargs file encodedcommand", full):
			follow(p, full, argv[1:])
			return
		default:
			if argv = argv[1:]; full == "workingdirectory" {
				p.Dir = p.Abs(slashes(argv[0]))
			}
		}
	}
	follow(p, mode, argv)
}

// RunFile follows a script that another shell starts, with p's arguments.
func RunFile(p *proc.Proc) { follow(p, "file", append([]string{p.Path}, p.Args...)) }

// Cmdlet follows a cmdlet that is typed into a shell which was not known to be PowerShell, such as one behind ssh.
func Cmdlet(p *proc.Proc) {
	session(p, func(in *interpreter) { in.dispatch(p.Name, invocation{args: fileArguments(p.Args)}) })
}

func follow(p *proc.Proc, mode string, argv []string) {
	session(p, func(in *interpreter) {
		switch {
		case (len(argv) == 0 || argv[0] == "-") && p.Piped:
			in.evaluate(p.Stdin)
		case len(argv) == 0 || argv[0] == "-":
			p.Does(effect.Unknown, effect.Interactive, "it starts a shell that waits for typed commands")
		case mode == "encodedcommand":
			in.evaluate(in.fromBase64(argv[0]))
		case strings.HasPrefix(argv[0], "{"): // a script block, from another PowerShell
			in.invokeAny(in.compile("& "+argv[0]+" @args", ""), invocation{args: splat(strs(argv[min(2, len(argv)):]))})
		case mode == "file":
			in.runScript(in.expandHome(slashes(argv[0])), invocation{args: fileArguments(argv[1:])})
		case mode == "commandwithargs":
			in.invokeAny(in.compile(argv[0], ""), invocation{args: positional(strs(argv[1:]))})
		default:
			in.evaluate(strings.Join(argv, " "))
		}
	})
}

// fileArguments reads the words after -File, in which only -Name, -Name:value, $true and $false are not plain text.
func fileArguments(argv []string) []argument {
	args := splat(strs(argv))
	for i, a := range args {
		if name, text, valued := strings.Cut(a.name, ":"); valued {
			args[i] = argument{name: name, value: str(text), valued: true}
			if text = strings.ToLower(strings.TrimPrefix(text, "$")); text == "true" || text == "false" {
				args[i].value = truthValue(surely(text == "true"))
			}
		}
	}
	return args
}
