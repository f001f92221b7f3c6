package programs

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/args"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/words"
)

var processHandlers = []handler{
	{
		names: list{"kill"}, run: kill,
		hit: "kill -9 -1", miss: "kill -1 4242",
	},
	{
		names: list{"pkill", "killall", "fkill", "skill"}, run: killByName,
		hit: "pkill -9 node", miss: "pkill -f 'node server.js'",
	},
	{
		names: list{"pgrep", "pidof"}, run: findByName,
		hit: "kill $(pgrep python)", miss: "kill $(pgrep -f vite)",
	},
	{
		names: list{"ps"}, run: ps,
		hit: "ps aux | grep node | awk '{print $2}' | xargs kill", miss: "ps aux | grep vite | awk '{print $2}' | xargs kill",
	},
	{
		names: list{"lsof"}, run: lsof,
		hit: "kill $(lsof -t -c node)", miss: "kill $(lsof -ti :3001)",
	},
	{
		names: list{"netstat", "ss", "sockstat", "top", "pstree", "procs", "jps", "nvidia-smi"}, run: listProcesses,
		hit: "jps -q | xargs kill", miss: "jps | grep GradleDaemon | cut -d' ' -f1 | xargs kill",
	},
}

var processTools = []tool{
	{
		names: list{"killall5"},
		verbs: []verb{{
			does: killsProcesses, detail: "end every process",
			hit: "killall5 -9", miss: "killall5 --help",
		}},
	},
	{
		names: list{"tmux", "byobu"}, valued: list{"-L", "-S", "-f", "-t"},
		verbs: []verb{{
			when: forms{
				{words: steps{{"kill-ser*"}}},
				{later: steps{{"*;"}, {"kill-ser*"}}},
				{words: steps{{"kill-ses*"}}, with: list{"-a"}},
			},
			does: killsProcesses, unless: hasOwnSocket, detail: endsSessions,
			hit: "tmux kill-server", miss: "tmux -L scratch kill-server",
		}},
	},
	{
		names: list{"zellij"},
		verbs: []verb{{
			when: forms{
				{words: steps{{"kill-all-sessions", "ka"}}},
				{words: steps{{"delete-all-sessions", "da"}}, with: list{"-f", "--force"}},
			},
			does: killsProcesses, detail: "end every terminal session and all that runs in them",
			hit: "zellij kill-all-sessions", miss: "zellij kill-session dev",
		}},
	},
	{
		names: list{"pm2", "forever", "supervisorctl"},
		verbs: []verb{{
			when: forms{{words: steps{{"kill", "stopall", "shutdown"}}}, {words: steps{{"delete", "del", "stop"}, {"all"}}}},
			does: killsProcesses, detail: "end every managed process, those of other projects too",
			hit: "pm2 delete all", miss: "pm2 delete api",
		}},
	},
	{
		names: list{"fuser"},
		verbs: []verb{{
			when: forms{
				{with: list{"-k", "--kill"}, and: list{"-m", "--mount"}},
				{words: steps{{"/", ".", "/home", "/home/*", "/usr/bin/*", "/dev/nvidia*"}}, except: list{"/home/*/*"}, with: list{"-k", "--kill"}},
			},
			does: killsProcesses, detail: "end every process that uses a folder or a program",
			hit: "fuser -km /home", miss: "fuser -k 3000/tcp",
		}},
	},
	{
		names: list{"start-stop-daemon"}, valued: list{"-n", "-x", "-p", "-u", "--name", "--exec", "--pidfile", "--user"},
		verbs: []verb{{
			when: forms{{with: list{"-K", "--stop"}}},
			does: killsProcesses, unless: stopsNarrowly, detail: endsMany,
			hit: "start-stop-daemon --stop --name node", miss: "start-stop-daemon --stop --pidfile app.pid",
		}},
	},
	{
		names: list{"systemctl"},
		verbs: []verb{{
			when: forms{
				{words: steps{{"exit"}}},
				{words: steps{{"stop", "kill"}, {"*.slice", "graphical-session.target", "default.target"}}},
			},
			does: killsProcesses, detail: "end all that runs in the user's session",
			hit: "systemctl --user exit", miss: "systemctl --user stop app",
		}},
	},
}

const endsSessions = "end the other terminal sessions and all that runs in them"

func stopsNarrowly(p *proc.Proc, line args.Line) bool {
	name := line.Value("-n -x --name --exec")
	return line.Has("-p -t --pidfile --pid --test") || name != "" && !isBroadSearch(p, name)
}

func hasOwnSocket(_ *proc.Proc, line args.Line) bool {
	socket := line.Value("-L -S")
	return socket != "" && path.Base(socket) != "default"
}

// manyProcesses names a list of processes that must not all be ended.
const manyProcesses = "many processes"

const endsMany = "end every process of a broad name or of a user, which may take the editor, the agent and other projects along"

func listsMany(p *proc.Proc, text string) bool {
	for _, mark := range value.Marks(text) {
		if p.Hole(mark).Name == manyProcesses {
			return true
		}
	}
	return false
}

func printProcesses(p *proc.Proc, many bool) {
	if many {
		p.Print(p.New(value.Hole{Name: manyProcesses}))
	}
	printUnknown(p)
}

// takeSignal splits a signal such as -9, -KILL or --signal=TERM from the other arguments. It is "" for the default.
func takeSignal(p *proc.Proc) (signal string, rest []string) {
	const names = "HUP INT QUIT ABRT KILL TERM STOP TSTP CONT USR1 USR2 WINCH SEGV"
	for i := 0; i < len(p.Args); i++ {
		arg := p.Args[i]
		bare := strings.TrimPrefix(strings.ToUpper(strings.TrimPrefix(arg, "-")), "SIG")
		isNumber := bare != "" && strings.Trim(bare, "0123456789") == ""
		switch option := arg == "--signal" || arg == "-s" && p.Name != "pkill" || arg == "-n" && p.Name == "kill"; {
		case signal != "" || arg == "--":
			return signal, append(rest, p.Args[i:]...)
		case option && i+1 < len(p.Args):
			i++
			signal = p.Args[i]
		case strings.HasPrefix(arg, "--signal="):
			signal = arg[len("--signal="):]
		case strings.HasPrefix(arg, "-") && (isNumber || words.Has(names, bare)) && len(p.Args) > 1:
			signal = bare
		default:
			rest = append(rest, arg)
		}
		signal = strings.TrimPrefix(strings.ToUpper(signal), "SIG")
	}
	return signal, rest
}

func isGentle(signal string) bool { return words.Has("0 CONT WINCH USR1 USR2", signal) }

func kill(p *proc.Proc) {
	signal, targets := takeSignal(p)
	switch {
	case isGentle(signal) || slices.Contains(targets, "-l") || slices.Contains(targets, "-L"):
	case slices.Contains(targets, "-1") || slices.Contains(targets, "1"):
		p.Does(effect.System, effect.Processes, "end every process, or one that the machine depends on")
	case p.Script == "" && slices.Contains(targets, value.Number) && words.Mentions(p.Source, "$PPID ${PPID}"):
		p.Does(effect.System, effect.Processes, "end the agent that runs the command")
	case listsMany(p, strings.Join(targets, " ")):
		p.Does(effect.System, effect.Processes, endsMany)
	}
}

const processValued = "-u -U -G -P -g -s -t -F -d --user --euid --uid --parent --pgroup --session --terminal --pidfile --delimiter"

func killByName(p *proc.Proc) {
	signal, rest := takeSignal(p)
	line := styleOf(p.Name).Parse(rest, processValued)
	isOurs := func(name string) bool { return words.Has("belay pretool posttool", path.Base(name)) }
	reloadsDaemon := words.Has("HUP 1", signal) && isVitalName(line.Operand(0)) && len(line.Operands) == 1
	switch {
	case isGentle(signal) || reloadsDaemon || line.Has("-l --help --version"):
	case slices.ContainsFunc(line.Operands, isOurs):
		p.Does(effect.Unguard, "", "end Belay's hooks")
	case selectsMany(p, line):
		p.Does(effect.System, effect.Processes, endsMany)
	}
}

func findByName(p *proc.Proc) { printProcesses(p, selectsMany(p, parse(p, processValued))) }

// selectsMany reads the selection of pkill and its kin.
func selectsMany(p *proc.Proc, line args.Line) bool {
	likePkill := p.Name == "pkill" || p.Name == "pgrep"
	switch {
	case likePkill && line.Has("-v --inverse"), likePkill && line.Value("-P --parent") == "1":
		return true
	case likePkill && line.Has("-P -g -s -F -n --parent --pgroup --session --pidfile --newest"):
		return false
	case len(line.Operands) == 0:
		return line.Has("-u -U -G -t --user --euid --uid --terminal")
	}
	return slices.ContainsFunc(line.Operands, func(pattern string) bool { return isBroadSearch(p, pattern) })
}

func ps(p *proc.Proc) {
	line := parse(p, "-o -O -p -q -u -U -C -g --pid --ppid --format --sort --user")
	// In the options without a dash, e adds each process's environment.
	if letters := line.Operand(0); strings.Contains(letters, "e") && strings.Trim(letters, "aefuwx") == "" || line.Has("-E") {
		p.Print(p.Secrets(otherEnvironment))
	}
	if names := line.Values("-C"); len(names) > 0 {
		printProcesses(p, isBroadSearch(p, strings.ReplaceAll(strings.Join(names, "|"), ",", "|")))
		return
	}
	printProcesses(p, !line.Has("-p -q -g --pid --ppid"))
}

func lsof(p *proc.Proc) {
	line := parse(p, "-c -u -p")
	if slices.ContainsFunc(p.Args, namesFewPorts) || line.Has("-p") {
		printUnknown(p)
		return
	}
	byName := line.Has("-c") && isBroadSearch(p, line.Value("-c"))
	everyConnection := line.Has("-i -u") && !line.Has("-c") && !slices.ContainsFunc(line.Operands, p.Exists)
	printProcesses(p, byName || everyConnection)
}

// namesFewPorts knows an argument such as :3000 or tcp:3000-3010.
func namesFewPorts(arg string) bool {
	const few = 100
	_, ports, found := strings.Cut(arg, ":")
	from, to, _ := strings.Cut(ports, "-")
	first, _ := strconv.Atoi(from) // what is no number makes no range
	end, _ := strconv.Atoi(to)
	return found && !strings.HasPrefix(arg, "-s") && end-first <= few
}

// listProcesses follows the other programs that list every process, unless they are given a port or an id.
func listProcesses(p *proc.Proc) {
	isID := func(arg string) bool { return strings.Trim(arg, "0123456789"+value.Number) == "" }
	narrowed := slices.ContainsFunc(p.Args, namesFewPorts) || p.Name == "pstree" && slices.ContainsFunc(p.Args, isID)
	printProcesses(p, !narrowed)
}

// pickedByAwk reports whether the condition of an awk program picks few processes from a listing.
func pickedByAwk(p *proc.Proc, program string) bool {
	condition, _, _ := strings.Cut(program, "print")
	condition, _, _ = strings.Cut(condition, "system")
	parts := strings.FieldsFunc(" "+condition, func(r rune) bool { return r == '/' || r == '"' })
	for i := 1; i < len(parts); i += 2 {
		negated := words.Fits("*! *!~ *!=", strings.TrimSpace(parts[i-1]))
		if !negated && !isBroadSearch(p, parts[i]) {
			return true
		}
	}
	return false
}
