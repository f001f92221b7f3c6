package programs

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/intel/internal/args"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/words"
)

var taskHandlers = []handler{
	{"npm pnpm yarn bun", packageManager},
	{"npm-run-all run-s run-p", func(p *proc.Proc) {
		for _, name := range args.Parse(p.Args, "").Operands {
			runScript(p, packageScripts, name, nil)
		}
	}},
	{"composer", func(p *proc.Proc) { runScript(p, "composer.json:scripts", last(args.Parse(p.Args, "").Operands), nil) }},
	{"poe", namedTask("pyproject.toml:tool.poe.tasks poe_tasks.toml:tasks")},
	{"mise", namedTask("mise.toml:tasks .mise.toml:tasks")},
	{"makers cargo-make", namedTask(cargoMakeTasks)},
	{"cargo", func(p *proc.Proc) {
		if line := args.Parse(p.Args, ""); line.Fits("make") {
			runScript(p, cargoMakeTasks, line.Operand(1), nil)
		}
		printUnknown(p)
	}},
	{"task go-task", runTaskfile},
	{"tox", runTox},
	{"rake invoke inv fab nox", runTaskCode},
	{"make gmake just", runMake},
}

const (
	packageScripts = "package.json:scripts"
	cargoMakeTasks = "Makefile.toml:tasks"
)

func packageManager(p *proc.Proc) {
	const valued = "-C -w -F --prefix --cwd --dir --workspace --filter -e"
	defer printUnknown(p)
	line := args.Leading(p.Args, valued)
	all := args.Parse(p.Args, valued)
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
	case p.Name == "npm" && words.Has("t tst", name):
		name = "test"
	case p.Name == "npm" && !words.Has("test start stop restart", name):
		return
	}
	switch {
	case runScript(p, packageScripts, name, rest) || p.Name == "npm":
	case p.Name == "bun" && (line.Has("-e") || strings.Contains(name, ".")):
		p.Exec(slices.Concat([]string{"node"}, slices.DeleteFunc(slices.Clone(p.Args), func(arg string) bool { return arg == "run" }))...)
	case !words.Has("rm remove unlink link patch env init create why set node test", name): // any other word names an installed program
		p.Exec(append([]string{name}, rest...)...)
	}
}

// namedTask follows a runner whose first operand, after any "run", is a task in one of tables.
func namedTask(tables string) func(*proc.Proc) {
	return func(p *proc.Proc) {
		line := args.Parse(p.Args, "-C --cd --directory")
		if line.Fits("run|r *") {
			line.Operands = line.From(1)
		}
		if !line.Fits(dryRuns + "; -n|-d") {
			runScript(in(p, line.Value("-C --cd --directory")), tables, cmp.Or(line.Operand(0), "default"), line.From(1))
		}
		printUnknown(p)
	}
}

// nearest gives the working folder, or the closest one above it, that holds name.
func nearest(p *proc.Proc, name string) string {
	if !value.Known(p.Dir) || p.Machine != nil {
		return ""
	}
	for dir := path.Clean(p.Dir); dir != path.Dir(dir); dir = path.Dir(dir) {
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
