package programs

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/intel/internal/args"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/words"
)

var taskHandlers = []handler{
	{"npm pnpm yarn bun", packageManager},
	{"npm-run-all run-s run-p", func(p *proc.Proc) {
		for _, name := range args.Parse(p.Args, "").Operands {
			runScript(p, "package.json", name, nil)
		}
	}},
	{"composer", func(p *proc.Proc) { runScript(p, "composer.json", last(args.Parse(p.Args, "").Operands), nil) }},
	{"make gmake just", runMake},
}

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
			runScript(p, "package.json", "install", nil)
			runScript(p, "package.json", "prepare", nil)
		}
		return
	case p.Name == "npm" && !words.Has("test start stop restart", name):
		return
	}
	switch {
	case runScript(p, "package.json", name, rest) || p.Name == "npm":
	case p.Name == "bun" && (line.Has("-e") || strings.Contains(name, ".")):
		p.Exec(slices.Concat([]string{"node"}, slices.DeleteFunc(slices.Clone(p.Args), func(arg string) bool { return arg == "run" }))...)
	case !words.Has("rm remove unlink link patch env init create why set node test", name): // any other word names an installed program
		p.Exec(append([]string{name}, rest...)...)
	}
}

// manifest holds the scripts of package.json, composer.json or deno.json.
type manifest struct {
	Scripts map[string]json.RawMessage `json:"scripts"`
	Tasks   map[string]json.RawMessage `json:"tasks"`
}

func (m manifest) commands(name string) []string {
	raw := m.Scripts[name]
	if raw == nil {
		raw = m.Tasks[name]
	}
	var one string
	var many []string
	if json.Unmarshal(raw, &one) == nil {
		return []string{one}
	}
	_ = json.Unmarshal(raw, &many) // anything else holds no command
	return many
}

// runScript follows a named script of the nearest manifest, and reports whether there is one.
func runScript(p *proc.Proc, file, name string, extra []string) bool {
	dir := nearest(p, file)
	if dir == "" {
		return false
	}
	inside := p.Child()
	inside.Dir, inside.Script = dir, dir+"/"+file
	var m manifest
	if json.Unmarshal([]byte(inside.Peek(inside.Read(file))), &m) != nil {
		return false
	}
	for _, step := range []string{"pre" + name, name, "post" + name} {
		for _, command := range m.commands(step) {
			if step == name && len(extra) > 0 {
				command += ` "$@"`
			}
			p.Print(inside.Shell(command, append([]string{"sh"}, extra...)...))
		}
	}
	return len(m.commands(name)) > 0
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
