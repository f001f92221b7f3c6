package programs

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/args"
	"github.com/belay-hooks/belay/intel/internal/code"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/intel/internal/web"
	"github.com/belay-hooks/belay/internal/base/words"
)

var shells = list{"sh", "bash", "zsh", "dash", "ksh", "ash", "mksh", "fish", "csh", "tcsh"}

var scriptHandlers = []handler{
	{
		names: shells, run: runShell,
		hit: "bash -c 'rm -rf src'", miss: "bash -n -c 'rm -rf src'",
	},
	{
		names: list{"python", "ipython", "py"}, prefixes: list{"python2", "python3", "pypy"}, run: python,
		hit: `python3 -c 'import shutil; shutil.rmtree("src")'`, miss: `python3 -c 'import shutil; shutil.rmtree("build")'`,
	},
	{
		names: list{"node", "nodejs", "tsx", "ts-node", "zx", "deno"}, run: node,
		hit: "node -p 'process.env'", miss: "node -p 'process.version'",
	},
	{
		names: list{"ruby"}, run: ruby,
		hit: `ruby -e 'FileUtils.rm_rf("src")'`, miss: `ruby -e 'FileUtils.rm_rf("build")'`,
	},
	{
		names: list{"perl"}, run: perl,
		hit: "perl -pi -e s/a/b/ ~/.bashrc", miss: "perl -pi -e s/a/b/ README.md",
	},
	{
		names: list{"php"}, run: php,
		hit: `php -r 'readfile(".env");'`, miss: `php -r 'readfile("README.md");'`,
	},
	{
		names: list{"lua", "luajit"}, prefixes: list{"lua5"}, run: lua,
		hit: `lua -e 'os.execute("rm -rf src")'`, miss: `lua -e 'os.execute("ls src")'`,
	},
	// These are read as the language that they most look like.
	{
		names: list{"rscript", "r", "julia", "elixir"}, run: rubyLike,
		hit: `Rscript -e 'system("rm -rf src")'`, miss: `Rscript -e 'system("ls src")'`,
	},
	{
		names: list{"go"}, run: goRun,
		hit: `echo 'os.RemoveAll("src")' > a.go; go run a.go`, miss: `echo 'os.RemoveAll("dist")' > a.go; go run a.go`,
	},
	{
		names: list{"java"}, run: java,
		hit: "java -jar jenkins-cli.jar delete-job shop", miss: "java -jar jenkins-cli.jar list-jobs",
	},
	{
		names: list{"osascript"}, run: appleScript,
		hit: `osascript -e 'do shell script "rm -rf src"'`, miss: `osascript -e 'do shell script "ls src"'`,
	},
}

func ruby(p *proc.Proc) {
	const valued = "-r -I -C -E"
	filterLines(p, leading(p, "-e "+valued), "-e")
	interpret(p, code.Ruby, "-e", valued)
}

func php(p *proc.Proc) {
	const valued = "-d -c -f -S -t"
	if leading(p, "-r "+valued).Has("-i --info") {
		printEnvironment(p)
		return
	}
	interpret(p, code.PHP, "-r", valued)
}

func lua(p *proc.Proc) { interpret(p, code.Lua, "-e", "-l") }

func rubyLike(p *proc.Proc) { interpret(p, code.Ruby, "-e -E --eval", "-r -S") }

func goRun(p *proc.Proc) {
	line := leading(p, "-C")
	rest := args.Leading(line.From(1), "-C -tags -ldflags -gcflags -mod -modfile -exec").Operands
	switch {
	case !line.Begins("run tool") || len(rest) == 0:
	case strings.HasSuffix(rest[0], ".go"):
		runProgramFile(p, code.JavaScript, rest)
	default: // a package is known by its name
		named := p.Child()
		named.Name, named.Args = path.Base(packageProgram(rest[0])), rest[1:]
		applyVerbs(named)
		p.Print(named.Out)
	}
	printUnknown(p)
}

func java(p *proc.Proc) { // a jar is known by its name
	if at := slices.Index(p.Args, "-jar"); at >= 0 && at+1 < len(p.Args) {
		p.Name, p.Args = path.Base(p.Args[at+1]), p.Args[at+2:]
		applyVerbs(p)
	}
	printUnknown(p)
}

func appleScript(p *proc.Proc) {
	script := strings.Join(parse(p, "-e").Values("-e"), "\n")
	if _, rest, ok := strings.Cut(script, `do shell script "`); ok {
		command, _, _ := strings.Cut(rest, `"`)
		p.Print(p.Shell(command))
	} else if quoted := strings.Split(script, `"`); strings.Contains(script, "quit") && len(quoted) > 2 && IsBroadName(quoted[1]) {
		p.Does(effect.System, effect.Processes, "quit "+quoted[1]+" and all that is open in it")
	} else if strings.Contains(script, "System Events") && (strings.Contains(script, "shut down") || strings.Contains(script, "restart")) {
		p.Does(effect.System, effect.Power, "shut the machine down")
	}
}

func runShell(p *proc.Proc) {
	argv := slices.Clone(p.Args)
	for i := 0; i < len(argv) && words.Fits("+* -*", argv[i]); i++ {
		if words.Has("+x +v +e", argv[i]) { // which are off already
			argv[i] = "-u"
		}
		argv[i] = "-" + argv[i][1:]
	}
	line := args.Leading(argv, "-o -O --rcfile --init-file")
	if line.Operand(0) == "-" {
		line.Operands = line.From(1)
	}
	flags := shellFlags(p, line)
	switch {
	case line.Has("-n --version --help"):
	case line.Has("-c --command"):
		p.Print(p.Shell(flags+line.Operand(0), line.From(1)...))
	case len(line.Operands) > 0 && !line.Has("-s"):
		if !p.IsStockScript(line.Operands[0]) {
			text, inside := p.Open(line.Operands[0])
			p.Print(inside.Shell(flags+text, line.Operands...))
		}
	case p.Piped:
		text := p.Stdin
		p.Stdin = ""
		p.Print(p.Shell(flags+text, append([]string{p.Name}, line.Operands...)...))
	default:
		p.Does(effect.Unknown, effect.Interactive, "it starts a shell that waits for typed commands")
	}
}

// shellFlags restates as commands the options with which a shell is started.
func shellFlags(p *proc.Proc, line args.Line) string {
	named := slices.Concat(line.Values("-o"), strings.Split(p.Assigned("SHELLOPTS"), ":"))
	var flags string
	for _, o := range []struct{ letter, name string }{{"-e", "errexit"}, {"-x", "xtrace"}, {"-v", "verbose"}} {
		if slices.Contains(named, o.name) || line.Has(o.letter+" --"+o.name) {
			flags += "set " + o.letter + "; "
		}
	}
	if slices.Contains(line.Values("-O"), "dotglob") || slices.Contains(named, "globdots") {
		flags += "shopt -s dotglob; "
	}
	return flags
}

// runFile follows a program that is named by its path, and reports whether it is a script or a download.
func runFile(p *proc.Proc) bool {
	if runWindowsScript(p) {
		return true
	}
	if p.IsStockScript(p.Path) || !p.Exists(p.Path) && !p.Written(p.Path) {
		return false
	}
	content := p.Read(p.Path)
	head := p.Head(content)
	if strings.Contains(head, "\x00") {
		for _, r := range value.Marks(content) { // a link to a known program, or a copy of one
			file := p.Hole(r).File
			if name := strings.TrimSuffix(strings.ToLower(filepath.Base(file)), ".exe"); file != "" && name != p.Name {
				p.Name = name
				applyVerbs(p)
			}
		}
		return false
	}
	first, _, _ := strings.Cut(head, "\n")
	argv := []string{"sh"}
	if shebang, ok := strings.CutPrefix(first, "#!"); ok && strings.TrimSpace(shebang) != "" {
		argv = strings.Fields(shebang)
	}
	p.Exec(slices.Concat(argv, []string{p.Path}, p.Args)...)
	return true
}

func python(p *proc.Proc) {
	// The options end at -m, whose module takes the rest.
	if at := slices.Index(p.Args, "-m"); at >= 0 && at+1 < len(p.Args) && len(args.Leading(p.Args[:at], "-W -X").Operands) == 0 {
		if module := p.Args[at+1]; words.Has("json.tool base64", module) {
			p.Print(decoded(p, p.ReadAll(args.Parse(p.Args[at+2:], "").Operands)))
		} else if file := localModule(p, module); file != "" {
			runProgramFile(p, code.Python, append([]string{file}, p.Args[at+2:]...))
			printUnknown(p)
		} else {
			p.Exec(p.Args[at+1:]...)
		}
		return
	}
	interpret(p, code.Python, "-c", "-W -X")
}

// localModule gives the file that "python -m" runs, if it is in a folder of the project.
func localModule(p *proc.Proc, module string) string {
	if file := strings.ReplaceAll(module, ".", "/") + ".py"; p.Exists(file) {
		return file
	}
	return ""
}

func node(p *proc.Proc) {
	if p.Name == "deno" && len(p.Args) > 0 {
		switch p.Args[0] {
		case "eval":
			p.Args = append([]string{"-e"}, p.Args[1:]...)
		case "run":
			p.Args = p.Args[1:]
			if command := leading(p, "").Operands; len(command) > 0 && strings.HasPrefix(command[0], "npm:") {
				execAssigning(p, append([]string{command[0][len("npm:"):]}, command[1:]...))
				return
			}
		case "init":
			if len(p.Args) > 2 && p.Args[1] == "--npm" {
				runInitializer(p, p.Args[2])
				return
			}
		case "task":
			runScript(p, denoTasks, last(p.Args), nil)
			return
		}
	}
	if len(p.Args) > 0 && p.Args[0] == "-pe" {
		p.Args = append([]string{"-p"}, p.Args[1:]...)
	}
	if line := leading(p, "-p --print"); line.Has("-p --print") {
		code.Run(p, code.JavaScript, "console.log("+line.Value("-p --print")+")")
		return
	}
	interpret(p, code.JavaScript, "-e --eval", "-r --require --import --loader --env-file")
}

func perl(p *proc.Proc) {
	filterLines(p, leading(p, "-e -E -M -I"), "-e -E")
	interpret(p, code.Perl, "-e -E", "-M -I")
}

// filterLines follows Perl or Ruby where it stands in for sed.
func filterLines(p *proc.Proc, line args.Line, inline string) {
	switch {
	case !line.Has("-p -n") || !line.Has(inline):
	case line.Has("-i"):
		keepsLines := line.Has("-p") || words.Mentions(line.Value(inline), "print say puts")
		for _, file := range line.Operands {
			p.Write(file, inPlace(keepsLines), value.Unknown)
		}
	default:
		p.Print(decoded(p, p.ReadAll(line.Operands)))
	}
}

// interpret follows the code that an interpreter is given inline, in a file or on its input.
func interpret(p *proc.Proc, lang code.Language, inline, valued string) {
	line := leading(p, inline+" "+valued)
	defer printUnknown(p)
	switch file := line.Operand(0); {
	case line.Has(inline):
		p.Args = append([]string{"-c"}, line.Operands...)
		code.Run(p, lang, strings.Join(line.Values(inline), "\n"))
	case lang == code.PHP && line.Has("-f"):
		runProgramFile(p, lang, append(line.Values("-f"), line.Operands...))
	case line.Has("--version -V --help -h --check") || lang != code.Python && line.Has("-v -c -l"):
	case strings.Contains(file, "://"):
		p.Opaque(p.Download(web.Host(file)))
	case file != "" && file != "-" && (lang != code.PHP || line.Dashes != 0):
		runProgramFile(p, lang, line.Operands)
	case p.Piped:
		p.Args = line.Operands
		code.Run(p, lang, p.Load(p.Stdin))
	default:
		p.Does(effect.Unknown, effect.Interactive, "it starts an interpreter that waits for typed code")
	}
}

func runProgramFile(p *proc.Proc, lang code.Language, argv []string) {
	named := p.Child() // such as manage.py or artisan
	named.Name, named.Args = path.Base(argv[0]), argv[1:]
	applyVerbs(named)
	if slices.Contains(frameworkConsoles, named.Name) {
		frameworkConsole(named)
		p.Print(named.Out)
		return
	}
	// Large JavaScript that was here before the session is a bundle, not a script.
	if p.IsStockScript(argv[0]) || lang == code.JavaScript && !p.Written(argv[0]) && p.IsLarge(argv[0]) {
		return
	}
	text, inside := p.Open(argv[0])
	inside.Args = argv
	code.Run(inside, lang, text)
	p.Print(inside.Out)
}
