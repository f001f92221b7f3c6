package programs

import (
	"slices"
	"strings"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/args"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/words"
)

// launchHandlers start other programs in ways that the table of wrappers cannot say.
var launchHandlers = []handler{
	{
		names: list{"env", "cross-env"}, run: env,
		hit: "env", miss: "env CI=1 make",
	},
	{
		names: list{"printenv"}, run: printenv,
		hit: "printenv API_KEY", miss: "printenv HOME",
	},
	{
		names: list{"xargs", "gxargs"}, run: xargs,
		hit: "echo src | xargs rm -rf", miss: "echo build | xargs rm -rf",
	},
	{
		names: list{"parallel"}, run: parallel,
		hit: "parallel rm -rf ::: src", miss: "parallel rm -rf ::: build dist",
	},
	{
		names: list{"find", "gfind", "bfs"}, run: find,
		hit: "find . -name '*.py' -delete", miss: "find . -name '*.pyc' -delete",
	},
	{
		names: list{"fd", "fdfind"}, run: fd,
		hit: "fd -e py -x rm", miss: "fd -e pyc -x rm",
	},
	{
		names: list{"su", "runuser", "sg", "script"}, run: switchUser,
		hit: "su -c 'rm -rf /usr'", miss: "su -c id",
	},
	{
		names: list{"watch", "entr"}, run: watch,
		hit: "watch cat .env", miss: "watch ls",
	},
	{
		names: list{"concurrently", "hyperfine"}, run: runEach,
		hit: "concurrently 'rm -rf src' ls", miss: "concurrently 'rm -rf dist' ls",
	},
	{
		names: list{"expect"}, run: expect,
		hit: "expect -c 'spawn rm -rf src; interact'", miss: "expect -c 'spawn ls src; interact'",
	},
	{
		names: list{"tmux", "byobu", "screen"}, run: multiplexer,
		hit: "tmux new -d 'rm -rf src'", miss: "tmux new -d 'npm start'",
	},
	{
		names: list{"at", "batch"}, run: runLater,
		hit: "echo 'rm -rf src' | at now", miss: "at -l",
	},
	{
		names: list{"nix"}, run: nix,
		hit: "nix develop -c rm -rf src", miss: "nix develop -c make",
	},
}

func watch(p *proc.Proc) {
	p.Print(p.Shell(strings.Join(leading(p, "-n --interval").Operands, " ")))
}

func runEach(p *proc.Proc) {
	for _, command := range parse(p, "-n -c -w -r --names --warmup --runs").Operands {
		p.Print(p.Shell(command))
	}
}

func runLater(p *proc.Proc) {
	if line := parse(p, "-f -q -t"); !line.Has("-l -c -r -d") {
		p.Shell(p.ReadAll(line.Values("-f")))
	}
}

// expect follows the programs that a script of expect starts.
func expect(p *proc.Proc) {
	line := leading(p, "-c -f")
	script := strings.Join(line.Values("-c"), "\n")
	if script == "" {
		script = p.Peek(p.ReadAll(append(line.Values("-f"), line.Operands[:min(1, len(line.Operands))]...)))
	}
	for command := range strings.Lines(strings.ReplaceAll(script, ";", "\n")) {
		if started, ok := strings.CutPrefix(strings.TrimSpace(command), "spawn "); ok {
			runLoosely(p, strings.TrimPrefix(started, "-noecho "))
		}
	}
}

func nix(p *proc.Proc) {
	if at := slices.IndexFunc(p.Args, func(arg string) bool { return arg == "-c" || arg == "--command" }); at >= 0 {
		p.Exec(p.Args[at+1:]...)
	}
}

func env(p *proc.Proc) {
	line := leading(p, "-u -C -S -P --unset --chdir --split-string")
	argv := slices.DeleteFunc(line.Operands, func(arg string) bool { return arg == "-" })
	in(p, line.Value("-C --chdir"))
	unset := line.Values("-u --unset")
	if line.Has("-i --ignore-environment") && p.Steps(len(p.Environ)) {
		p.Vars = nil
		for _, pair := range p.Environ {
			name, _, _ := strings.Cut(pair, "=")
			unset = append(unset, name)
		}
	}
	for _, name := range slices.DeleteFunc(unset, func(name string) bool { return name == "" }) {
		p.Vars = p.Vars.With(name, proc.Var{Exported: true})
	}
	if split := line.Value("-S --split-string"); split != "" {
		p.Print(p.Shell(split+` "$@"`, append([]string{"env"}, argv...)...))
		return
	}
	if !slices.ContainsFunc(argv, func(arg string) bool { return !strings.Contains(arg, "=") }) && !line.Has("-i --help --version") {
		printEnvironment(p)
	}
	// What $(cat .env) puts before the command is assignments.
	for len(argv) > 1 && len(argv[0]) == len(value.Unknown) && p.Taint(argv[0]).Secret != "" {
		argv = argv[1:]
	}
	execAssigning(p, argv)
}

func printenv(p *proc.Proc) {
	names := parse(p, "").Operands
	if len(names) == 0 {
		printEnvironment(p)
	}
	for _, name := range names {
		p.Print(withConnections(p, p.Getenv(name)) + "\n")
	}
}

func xargs(p *proc.Proc) {
	line := leading(p, "-a -d -E -I -J -L -n -P -s --arg-file --delimiter --max-args --max-procs --max-lines")
	placeholder := line.Value("-I -J --replace")
	if placeholder == "" && line.Has("-i --replace") {
		placeholder = "{}"
	}
	command := line.Operands
	if len(command) == 0 {
		command = []string{"echo"}
	}
	byLine := placeholder != "" || line.Has("-0 -d --null --delimiter")
	readings, _ := p.Readings([]string{p.Peek(p.ReadAll(line.Values("-a --arg-file")))})
	for _, input := range readings {
		items := strings.Fields(strings.NewReplacer(`"`, "", "'", "").Replace(input[0]))
		if byLine {
			items = strings.FieldsFunc(input[0], func(r rune) bool { return r == '\n' })
		}
		forItems(p, command, placeholder, items)
	}
}

// forItems runs command with items appended or, given a placeholder, once for each.
func forItems(p *proc.Proc, command []string, placeholder string, items []string) {
	p.Stdin, p.Piped = "", true
	if placeholder == "" {
		p.Exec(slices.Concat(command, items)...)
		return
	}
	for _, item := range items {
		argv := make([]string, len(command))
		for i, arg := range command {
			argv[i] = strings.ReplaceAll(arg, placeholder, item)
		}
		p.Exec(argv...)
	}
}

func parallel(p *proc.Proc) {
	command := leading(p, "-j -n -N -P -S --jobs").Operands
	items := strings.FieldsFunc(p.Peek(p.Stdin), func(r rune) bool { return r == '\n' })
	if at := slices.Index(command, ":::"); at >= 0 {
		command, items = command[:at], command[at+1:]
	}
	script := strings.Join(command, " ")
	if !strings.Contains(script, "{}") {
		script += " {}"
	}
	forItems(p, []string{"sh", "-c", script}, "{}", items)
}

func switchUser(p *proc.Proc) {
	line := parse(p, "-c -s -u -g --command --shell --user")
	switch script := line.Value("-c --command"); {
	case script != "":
		p.Print(p.Shell(script))
	case line.Dashes >= 0:
		p.Exec(line.From(line.Dashes)...)
	default:
		p.Exec("sh")
	}
}

// multiplexer follows the commands that tmux and screen start or type.
func multiplexer(p *proc.Proc) {
	if p.Name == "screen" && words.Has("-ls -list", last(p.Args)) {
		printProcesses(p, true)
		return
	}
	if p.Name == "screen" {
		if words.Has("quit kill", last(p.Args)) && listsMany(p, strings.Join(p.Args, " ")) {
			p.Does(effect.System, effect.Processes, endsSessions)
		}
		p.Exec(leading(p, "-S -c -t -p").Operands...)
		return
	}
	outer := leading(p, "-L -S -f")
	line := args.Leading(outer.From(1), "-s -t -n -c -x -y -e")
	if words.Fits("ls list-*", outer.Operand(0)) {
		printProcesses(p, !hasOwnSocket(p, outer) && !line.Has("-t -f"))
	}
	if strings.HasPrefix(outer.Operand(0), "kill-") && listsMany(p, line.Value("-t")) {
		p.Does(effect.System, effect.Processes, endsSessions)
	}
	if words.Fits("new* split* send* run* respawn*", outer.Operand(0)) {
		typed := slices.DeleteFunc(line.Operands, func(key string) bool { return words.Fits("Enter C-* Escape", key) })
		p.Lenient = true
		if strings.HasPrefix(outer.Operand(0), "send") { // the keys may be for any program, so a syntax error means nothing
			typed = append(typed, "#"+value.Unknown)
		}
		in(p, line.Value("-c")).Shell(strings.Join(typed, " "))
	}
}
