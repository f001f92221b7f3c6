package cmdexe

import (
	"cmp"
	"path"
	"strings"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/secrets"
	"github.com/belay-hooks/belay/internal/base/words"
)

const (
	fileCommands  = "del erase rd rmdir md mkdir copy move ren rename mklink type dir"
	shellCommands = "echo set cd chdir pushd popd call start goto exit shift setlocal"
	inertCommands = "rem cls title color pause ver vol path prompt endlocal break verify date time"

	anyDepth = "/" + value.Star + value.Star + "/"
)

// dispatch follows a built-in command, whose name need not be followed by a space, or else a program.
func (sh *shell) dispatch(p *proc.Proc, text string, st state) result {
	end := strings.IndexAny(text+" ", delimiters+`/\.(:+[]"`)
	name, rest := strings.ToLower(text[:end]), text[end:]
	if word := splitWords(text); len(word) > 0 && strings.IndexAny(rest, `\.`) == 0 && name != "echo" && p.Exists(word[0]) {
		name = ""
	}
	switch {
	case strings.TrimSpace(text) == "", words.Has(inertCommands, name), name != "echo" && name != "" && strings.TrimSpace(rest) == "/?":
		return succeeds(st)
	case words.Has(shellCommands, name):
		return sh.builtin(p, name, rest, st)
	case words.Has(fileCommands, name):
		if listed, ok := p.Enter(append([]string{name}, splitWords(rest)...)...); ok {
			sh.print(fileCommand(listed, parseArguments(rest)))
		}
		return mayFail(st)
	case len(name) == 1 && strings.TrimSpace(rest) == ":":
		return sh.changeFolder(p, name+":/", st)
	}
	program, tail := cutProgram(text)
	if file := find(p, program); words.Has(".bat .cmd", strings.ToLower(path.Ext(file))) && IsScript(p, file) {
		return mayFail(sh.callFile(file, splitWords(tail), st))
	}
	sh.print(launch(p, program, tail))
	return mayFail(st)
}

func (sh *shell) builtin(p *proc.Proc, name, rest string, st state) result {
	switch name {
	case "echo":
		if rest = rest[min(1, len(rest)):]; !words.Has("on off", strings.ToLower(strings.TrimSpace(rest))) {
			sh.print(rest + "\n")
		}
	case "set":
		st = sh.set(p, strings.TrimLeft(rest, " \t"), st)
	case "setlocal":
		sh.delayed = sh.delayed || strings.Contains(strings.ToLower(rest), "enabledelayedexpansion")
	case "pushd":
		st.pushed = &folder{dir: st.dir, below: st.pushed}
		fallthrough
	case "cd", "chdir": // which takes spaces without quotes
		return sh.changeFolder(p, pathOf(strings.Join(parseArguments(rest).operands, " ")), st)
	case "popd":
		if top := st.pushed; top != nil {
			st.dir, st.pushed = top.dir, top.below
		}
	case "call":
		return sh.callCommand(strings.TrimSpace(rest), st)
	case "start":
		start(p, rest)
	case "goto":
		st = sh.goTo(rest, st)
	case "exit":
		st = sh.exit(st)
	case "shift":
		given, _ := st.vars.Find(parameters)
		st.vars = st.vars.With(parameters, proc.Var{Values: given.Values[min(1, len(given.Values)):]})
	}
	return succeeds(st)
}

// changeFolder may fail, unless the folder is known to exist.
func (sh *shell) changeFolder(p *proc.Proc, target string, st state) result {
	if target == "" {
		sh.print(st.dir + "\n")
		return succeeds(st)
	}
	moved := st
	if moved.dir = p.Abs(target); value.Known(moved.dir) {
		moved.dir = p.Clean(moved.dir)
	}
	if p.IsDir(target) || strings.TrimRight(target, "/") == st.tested {
		return succeeds(moved)
	}
	return result{ok: moved, fail: st}
}

func (sh *shell) set(p *proc.Proc, rest string, st state) state {
	option := strings.ToLower(rest[:min(2, len(rest))])
	if option == "/a" || option == "/p" {
		rest = strings.TrimLeft(rest[2:], " \t")
	}
	if inner, quoted := strings.CutPrefix(rest, `"`); quoted {
		rest = inner[:max(strings.LastIndexByte(inner, '"'), 0)]
	}
	name, text, assigns := strings.Cut(rest, "=")
	switch name = strings.ToUpper(name); {
	case !assigns && strings.TrimSpace(name) == "":
		sh.print(p.Secrets(proc.Environment))
	case !assigns: // it prints the variables whose names start so
		if name = strings.TrimSpace(name); secrets.Name(name) || words.Fits("AWS* AZURE* GITHUB* OPENAI* API*", name) {
			sh.print(p.Secrets(proc.Environment))
		}
	case option == "/a":
		st.vars = st.vars.Export(strings.TrimRight(name, "+-*/ "), value.Number)
	case option == "/p":
		st.vars = st.vars.Export(name, p.Derive(p.Stdin))
	case name != "":
		st.vars = st.vars.Export(name, text)
	}
	return st
}

func (sh *shell) callCommand(rest string, st state) result {
	if !strings.HasPrefix(rest, ":") || sh.batch == nil {
		if sh.calls++; sh.calls > maxCalls {
			sh.p.Stop("its batch files and labels call one another too deeply")
		}
		defer func() { sh.calls-- }()
		return sh.plain(sh.expand(rest, st), st)
	}
	if at, found := sh.batch.labels[labelIn(rest)]; found {
		st = sh.call(sh.batch.script, at, splitWords(rest), st)
	}
	return mayFail(st)
}

// start follows "start", whose first quoted word is the window's title.
func start(p *proc.Proc, rest string) {
	for titled := false; ; {
		rest = strings.TrimSpace(rest)
		word, tail := cutProgram(rest)
		switch {
		case strings.HasPrefix(rest, `"`) && !titled:
			titled = true
		case strings.EqualFold(word, "/d"):
			word, tail = cutProgram(tail)
			p.Dir = p.Abs(word)
		case !strings.HasPrefix(word, "/") || strings.Count(word, "/") > 1:
			if words.Has(fileCommands, strings.ToLower(word)) {
				rest = "cmd /c " + rest
			}
			Start(p, rest)
			return
		}
		rest = tail
	}
}

// arguments are those of a built-in command.
type arguments struct {
	switches string   // in lower case, each with its slash
	operands []string // with their quotes
}

func (a arguments) has(letter string) bool { return strings.Contains(a.switches+"/", "/"+letter+"/") }

func parseArguments(text string) (a arguments) {
	for _, word := range splitWords(text) {
		if isSwitch(word) {
			a.switches += "/" + strings.ToLower(strings.TrimLeft(word, "/"))
		} else {
			a.operands = append(a.operands, word)
		}
	}
	return a
}

// isSwitch tells /s, /s/q and /a:-h from a path that starts with a slash.
func isSwitch(word string) bool {
	for part := range strings.SplitSeq(strings.TrimLeft(word, "/"), "/") {
		if name, _, _ := strings.Cut(part, ":"); len(strings.Trim(name, "-")) > 2 && !strings.EqualFold(name, "a-d") {
			return false
		}
	}
	return len(word) > 1 && word[0] == '/'
}

func pathOf(word string) string { return strings.ReplaceAll(unquote(word), `\`, "/") }

// wildPath is pathOf with wildcards active. To cmd, *.* fits a name without a dot too, and brackets are plain.
func wildPath(word string) string {
	word = pathOf(word)
	if path.Base(word) == "*.*" {
		word = strings.TrimSuffix(word, ".*")
	}
	return strings.ReplaceAll(strings.ReplaceAll(word, "*", value.Star), "?", value.AnyChar)
}

func wildPaths(words []string) []string {
	all := make([]string, len(words))
	for i, word := range words {
		all[i] = wildPath(word)
	}
	return all
}

// entries gives what del and dir take a word for: a folder's files, and with /s, those of that name at any depth.
func entries(p *proc.Proc, word string, deep bool) string {
	if p.IsDir(word) || strings.HasSuffix(word, "/") {
		word = strings.TrimSuffix(word, "/") + "/" + value.Star
	}
	if dir, name := path.Split(word); deep && value.OnlyWildcards(name) {
		return strings.TrimSuffix(cmp.Or(dir, "."), "/") + anyDepth + name
	}
	return word
}

// fileCommand follows the built-in command that p names, and gives what it prints.
func fileCommand(p *proc.Proc, a arguments) string {
	files := wildPaths(a.operands)
	switch p.Name {
	case "type":
		return p.ReadAll(append(files, ""))
	case "dir":
		if a.has("b") {
			return entries(p, append(files, ".")[0], a.has("s")) + "\n"
		}
		return value.Unknown
	case "copy", "move":
		transfer(p, files)
		return ""
	}
	for i, file := range files {
		switch p.Name {
		case "del", "erase":
			p.Delete(entries(p, file, a.has("s")), a.has("s") && !value.OnlyWildcards(path.Base(file)))
		case "rd", "rmdir":
			if a.has("s") { // without which it removes only an empty folder or a link
				p.Delete(file, true)
			}
		case "md", "mkdir":
			p.Write(file, effect.MakeDir, "")
		case "ren", "rename":
			if i == 1 {
				p.Move(files[0], path.Join(path.Dir(files[0]), value.Literal(file)), effect.Create)
			}
		case "mklink":
			if i == 1 {
				p.Link(p.Abs(file), files[0], false)
			}
		}
	}
	return ""
}

// transfer is restated as the cp or mv that does the same.
func transfer(p *proc.Proc, files []string) {
	if len(files) == 1 {
		files = append(files, ".")
	}
	switch {
	case len(files) == 0:
	case strings.EqualFold(files[0], "nul"):
		p.Write(files[1], effect.Overwrite, "")
	case p.Name == "move":
		p.Run(append([]string{"mv", "--"}, files...)...)
	default:
		p.Run(append([]string{"cp", "--"}, files...)...)
	}
}
