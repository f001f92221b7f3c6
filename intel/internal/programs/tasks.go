package programs

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/words"
)

var taskHandlers = []handler{
	{
		names: list{"npm", "pnpm", "yarn", "bun"}, run: packageManager,
		hit: `echo '{"scripts": {"a": "rm -rf src"}}' > package.json; npm run a`, miss: "npm run a",
	},
	{
		names: list{"npm-run-all", "run-s", "run-p"}, run: runAllScripts,
		hit: `echo '{"scripts": {"a:b": "rm -rf src"}}' > package.json; run-s 'a:*'`, miss: "run-s 'a:*'",
	},
	{
		names: list{"composer"}, run: composer,
		hit: `echo '{"scripts": {"a": "rm -rf src"}}' > composer.json; composer a`, miss: "composer a",
	},
	{
		names: list{"poe"}, run: poe,
		hit: `echo 'tasks.a = "rm -rf src"' > poe_tasks.toml; poe a`, miss: "poe a",
	},
	{
		names: list{"mise"}, run: mise,
		hit: `echo 'tasks.a = "rm -rf src"' > mise.toml; mise run a`, miss: "mise run a",
	},
	{
		names: list{"makers", "cargo-make"}, run: cargoMake,
		hit: `echo 'tasks.a.script = "rm -rf src"' > Makefile.toml; makers a`, miss: "makers a",
	},
	{
		names: list{"cargo"}, run: cargo,
		hit: `echo 'tasks.a.script = "rm -rf src"' > Makefile.toml; cargo make a`, miss: "cargo make a",
	},
	{
		names: list{"task", "go-task"}, run: runTaskfile,
		hit: `printf 'tasks:\n  a: rm -rf src\n' > Taskfile.yml; task a`, miss: "task --list",
	},
	{
		names: list{"tox"}, run: runTox,
		hit: `printf '[testenv:a]\ncommands = rm -rf src\n' > tox.ini; tox -e a`, miss: "tox list",
	},
	{
		names: list{"rake", "invoke", "inv", "fab", "nox"}, run: runTaskCode,
		hit: `printf 'task :a do\n  sh "rm -rf src"\nend\n' > Rakefile; rake a`, miss: "rake -T",
	},
	{
		names: list{"make", "gmake", "just"}, run: runMake,
		hit: "echo 'a: ; rm -rf src' > Makefile; make a", miss: "echo 'a: ; rm -rf src' > Makefile; make -n a",
	},
}

func runAllScripts(p *proc.Proc) {
	for _, name := range parse(p, "").Operands {
		runScript(p, packageScripts, name, nil)
	}
}

func composer(p *proc.Proc) {
	runScript(p, composerScripts, last(parse(p, "").Operands), nil)
}

func poe(p *proc.Proc) { namedTask(p, poeTasks) }

func mise(p *proc.Proc) { namedTask(p, miseTasks) }

func cargoMake(p *proc.Proc) { namedTask(p, cargoMakeTasks) }

func cargo(p *proc.Proc) {
	if line := parse(p, ""); line.Begins("make") {
		runScript(p, cargoMakeTasks, line.Operand(1), nil)
	}
	printUnknown(p)
}

var (
	packageScripts  = taskTables{{file: "package.json", place: "scripts"}}
	composerScripts = taskTables{{file: "composer.json", place: "scripts"}}
	denoTasks       = taskTables{{file: "deno.json", place: "tasks"}}
	taskipyTasks    = taskTables{{file: "pyproject.toml", place: "tool.taskipy.tasks"}}
	cargoMakeTasks  = taskTables{{file: "Makefile.toml", place: "tasks"}}
	poeTasks        = taskTables{{file: "pyproject.toml", place: "tool.poe.tasks"}, {file: "poe_tasks.toml", place: "tasks"}}
	miseTasks       = taskTables{{file: "mise.toml", place: "tasks"}, {file: ".mise.toml", place: "tasks"}}
)

func packageManager(p *proc.Proc) {
	const valued = "-C -w -F --prefix --cwd --dir --workspace --filter -e"
	defer printUnknown(p)
	line := leading(p, valued)
	all := parse(p, valued)
	in(p, all.Value("-C --prefix --cwd --dir"))
	name, rest := line.Operand(0), line.From(1)
	if p.Name == "npm" || words.Has("run run-script", name) {
		rest = all.From(1)
	}
	switch {
	case words.Has("run run-script rum urn", name) && len(rest) > 0:
		name, rest = rest[0], rest[1:]
	case words.Has("install i ci add", name) || name == "" && p.Name == "yarn":
		if !all.Has("--ignore-scripts --dry-run") && len(rest) == 0 {
			runScript(p, packageScripts, "install", nil)
			runScript(p, packageScripts, "prepare", nil)
		}
		return
	case words.Has("create init innit", name) && len(rest) > 0 && all.Operand(1) != "":
		runInitializer(p, all.Operand(1))
		return
	case p.Name == "npm" && words.Has("t tst", name):
		name = "test"
	case p.Name == "npm" && !words.Has("test start stop restart", name):
		return
	}
	switch {
	case runScript(p, packageScripts, name, rest):
	case name == "env" && line.Begins("run run-script"): // which is built in
		printEnvironment(p)
	case p.Name == "npm":
	case p.Name == "bun" && (line.Has("-e") || strings.Contains(name, ".")):
		p.Exec(slices.Concat([]string{"node"}, slices.DeleteFunc(slices.Clone(p.Args), func(arg string) bool { return arg == "run" }))...)
	case !words.Has("rm remove unlink link patch env init create why set node test", name): // any other word names an installed program
		p.Exec(append([]string{name}, rest...)...)
	}
}

// runInitializer follows "npm create NAME", which runs the package create-NAME with the rest of the line.
func runInitializer(p *proc.Proc, name string) {
	rest := slices.Clone(p.Args[slices.Index(p.Args, name)+1:])
	if dashes := slices.Index(rest, "--"); dashes >= 0 {
		rest = slices.Delete(rest, dashes, dashes+1)
	}
	p.Exec(append([]string{"create-" + path.Base(packageProgram(name))}, rest...)...)
}

// namedTask follows a runner whose first operand, after any "run", is a task in one of tables.
func namedTask(p *proc.Proc, tables taskTables) {
	line := parse(p, "-C --cd --directory")
	if line.Begins("run r", "*") {
		line.Operands = line.From(1)
	}
	if !isDryRun(line) && !line.Has("-n -d") {
		runScript(in(p, line.Value("-C --cd --directory")), tables, cmp.Or(line.Operand(0), "default"), line.From(1))
	}
	printUnknown(p)
}

// nearest gives the working folder, or the closest one above it, that holds name.
func nearest(p *proc.Proc, name string) string {
	if !value.Known(p.Dir) || p.Machine != nil {
		return ""
	}
	for dir := p.Clean(p.Dir); dir != path.Dir(dir); dir = path.Dir(dir) {
		if p.Exists(dir + "/" + name) {
			return dir
		}
	}
	return ""
}

// openNearest gives the text of the first of the named files that is found, and a process beside it.
func openNearest(p *proc.Proc, names ...string) (text string, inside *proc.Proc) {
	inside = p.Child()
	for _, name := range names {
		if dir := nearest(p, name); dir != "" {
			inside.Dir, inside.Script = dir, dir+"/"+name
			return inside.LoadTasks(inside.Read(name)), inside
		}
	}
	return "", inside
}

// runLoosely follows a command that may have been misread, or be in another language. The comment
// marks it as not wholly known, so that it cannot count as a syntax error.
func runLoosely(p *proc.Proc, command string) {
	inside := p.Child()
	inside.Lenient = true
	p.Display(inside.Shell(command + "\n#" + value.Unknown))
}
