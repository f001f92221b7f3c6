package shell

import (
	"strconv"
	"strings"

	"github.com/belay-hooks/belay/intel/internal/args"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/value"
)

// dirStack holds pushd's folders. No variable can have this name.
const dirStack = "-dirs"

// builtin follows a command that changes the shell itself, and reports whether name is one.
func (sh *shell) builtin(name string, argv []string, st *state) (result, bool) {
	switch name {
	case "cd", "chdir", "pushd", "popd":
		return sh.changeDir(name, args.Leading(argv, "").Operands, st), true
	case "exit", "return", "break", "continue":
		sh.leave(name, st)
		return result{}, true
	case "test", "[":
		if name == "[" && len(argv) > 0 {
			argv = argv[:len(argv)-1]
		}
		return sh.test(argv, st), true
	case "eval":
		return sh.eval(strings.Join(args.Leading(argv, "").Operands, " "), st), true
	case "source", ".":
		return sh.source(argv, st), true
	case "builtin", "command", "exec", "noglob", "nocorrect", "and", "or": // the last two are fish's
		line := args.Leading(argv, "-a")
		if line.Has("-v -V") {
			return sh.dispatch(append([]string{"which"}, line.Operands...), st, false), true
		}
		if len(line.Operands) > 0 && sh.p.Steps(len(argv)) {
			return sh.dispatch(line.Operands, st, false), true
		}
	case "trap":
		if code := args.Leading(argv, "").Operand(0); code != "-" && len(argv) > 1 {
			sh.traps = append(sh.traps, code)
		}
	case "alias":
		for _, arg := range argv {
			if name, code, ok := strings.Cut(arg, "="); ok {
				sh.aliases[name] = code
			}
		}
	case "printf":
		if item(argv, 0) != "-v" || len(argv) < 3 {
			return result{}, false
		}
		sh.set(st, argv[1], sh.p.Run(append([]string{"printf"}, argv[2:]...)...))
	default:
		return mayFail(st), sh.variableBuiltin(name, argv, st)
	}
	return mayFail(st), true
}

func (sh *shell) variableBuiltin(name string, argv []string, st *state) bool {
	switch name {
	case "set":
		sh.setOptions(argv, st)
	case "shopt", "setopt", "unsetopt":
		switchOptions(name, argv, st)
	case "unset":
		for _, name := range args.Parse(argv, "").Operands {
			delete(sh.ownFunctions(), name)
			st.vars = st.vars.With(name, proc.Var{Exported: true})
		}
	case "shift":
		n, err := strconv.Atoi(item(argv, 0))
		if err != nil || n < 0 {
			n = 1
		}
		params := sh.values(st, "@")
		sh.set(st, "@", params[min(n, len(params)):]...)
	case "read", "mapfile", "readarray":
		sh.read(name, argv, st)
	case "getopts":
		sh.set(st, item(argv, 1), value.Unknown)
		sh.set(st, "OPTARG", sh.p.Either(sh.values(st, "@")...))
	default:
		return false
	}
	return true
}

func (sh *shell) leave(name string, st *state) {
	switch {
	case name == "return" && len(sh.calls) > 0:
		c := sh.calls[len(sh.calls)-1]
		c.returned = sh.join(c.returned, st)
	case name == "continue" && sh.loop != nil:
		sh.loop.continued = sh.join(sh.loop.continued, st)
	case name == "break" && sh.loop != nil:
		sh.loop.broke = sh.join(sh.loop.broke, st)
	default:
		sh.exited = sh.join(sh.exited, st)
	}
}

// changeDir may fail unless the folder is known to exist.
func (sh *shell) changeDir(name string, operands []string, st *state) result {
	after := *st
	target := item(operands, 0)
	switch stack := sh.values(st, dirStack); name {
	case "popd":
		if _, pushed := st.vars.Find(dirStack); !pushed || len(stack) == 0 {
			return mayFail(st)
		}
		after.dir = stack[0]
		sh.set(&after, dirStack, stack[1:]...)
		return succeeds(&after)
	case "pushd":
		known, _ := st.vars.Find(dirStack)
		if !sh.p.Step(listItem * len(known.Values)) {
			return result{}
		}
		sh.set(&after, dirStack, append([]string{st.dir}, known.Values...)...)
	}
	if len(operands) == 0 {
		target = item(sh.values(st, "HOME"), 0)
	} else if target == "-" {
		target = item(sh.values(st, "OLDPWD"), 0)
	}
	var dirs []string
	sure := true
	sh.each(st, []string{target}, func(p *proc.Proc, words []string) {
		dir := p.Abs(words[0])
		if value.Known(dir) {
			dir = p.Clean(dir)
		}
		dirs = append(dirs, dir)
		sure = sure && (p.IsDir(dir) || target == st.testedDir || dir == "/tmp")
	})
	after.dir = sh.p.Either(dirs...)
	sh.set(&after, "OLDPWD", st.dir)
	if sure {
		return succeeds(&after)
	}
	return result{ok: &after, fail: st}
}

func (sh *shell) source(argv []string, st *state) result {
	var all result
	sh.each(st, argv, func(p *proc.Proc, words []string) {
		file := item(words, 0)
		if p.IsStockScript(file) {
			all = sh.joinResults(all, mayFail(st))
			return
		}
		code, in := p.Open(file)
		if (st.xtrace || st.verbose) && !p.Muted {
			p.Display(code)
		}
		in, ok := in.Deeper()
		if !ok || sh.p.Taint(code).Secret != "" && len(code) == len(value.Unknown) {
			all = sh.joinResults(all, mayFail(st)) // loading settings shows nothing
			return
		}
		outer := sh.p
		sh.p = in
		r := sh.frame(nil, st, "BASH_SOURCE", []string{file}, func(st *state) result {
			if len(words) <= 1 {
				return sh.eval(code, st)
			}
			return sh.frame(nil, st, "@", words[1:], func(st *state) result { return sh.eval(code, st) })
		})
		sh.p, all = outer, sh.joinResults(all, r)
	})
	return all
}

// read gives each variable every value that a line of the input may give it.
func (sh *shell) read(name string, argv []string, st *state) {
	const maxLines = 100
	valued := "-d -n -N -p -t -u -i"
	if name != "read" {
		valued = "-d -n -O -s -u -C -c"
	}
	line := args.Parse(argv, valued)
	input := sh.p.Peek(sh.p.Stdin)
	if !sh.p.Scan(len(input)) {
		return
	}
	lines := strings.SplitN(strings.TrimRight(input, "\n"), "\n", maxLines+1)
	if !sh.p.Piped || len(lines) > maxLines {
		lines = []string{sh.p.Derive(input)}
	}
	names := line.Operands
	switch {
	case len(names) == 0:
		names = []string{"REPLY"}
	case name != "read":
		sh.set(st, names[0], lines...)
		return
	}
	separators := item(sh.values(st, "IFS"), 0)
	split := func(text string) []string {
		if !sh.p.Search(32 * len(text)) { // each byte may make a field
			return nil
		}
		return strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(separators, r) })
	}
	if line.Has("-a") {
		sh.set(st, names[0], split(lines[0])...)
		return
	}
	for i, variable := range names {
		options := make([]string, len(lines))
		for j, text := range lines {
			if len(names) == 1 {
				options[j] = strings.TrimSpace(text)
				continue
			}
			switch fields := split(text); {
			case i == 0 && sh.isListing(text):
				options[j] = text
			case !value.Known(text):
				options[j] = sh.p.Derive(text)
			case i == len(names)-1:
				options[j] = strings.Join(fields[min(i, len(fields)):], " ")
			default:
				options[j] = item(fields, i)
			}
		}
		sh.set(st, variable, sh.p.Either(options...))
	}
}

// isListing reports whether text is all that a program has listed, such as processes, and no variable.
func (sh *shell) isListing(text string) bool {
	return len(text) == len(value.Unknown) && !value.Known(text) && !strings.HasPrefix(sh.p.Show(text), "$")
}
