package programs

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/belay-hooks/belay/intel/internal/cmdexe"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/words"
)

// taskTables are the JSON or TOML files in which a runner looks for scripts, each with the dotted key that holds them.
type taskTables []struct{ file, place string }

// runScript follows a named script, and reports whether there is one.
func runScript(p *proc.Proc, tables taskTables, name string, extra []string) bool {
	for _, table := range tables {
		text, inside := openNearest(p, table.file)
		s := scripts{p: inside, steps: readScripts(table.file, text, table.place), started: map[string]bool{}}
		for _, match := range slices.Sorted(maps.Keys(s.steps)) {
			if words.Glob(strings.ReplaceAll(value.Literal(name), "**", "*"), match) {
				s.follow(match, extra)
			}
		}
		if p.Print(inside.Out); len(s.started) > 0 {
			return true
		}
	}
	return false
}

// scripts holds the steps of each script. A step is a command, or starts with another script's name.
type scripts struct {
	p       *proc.Proc
	steps   map[string][]string
	started map[string]bool
}

func (s scripts) follow(name string, extra []string) {
	if s.started[name] {
		return
	}
	s.started[name] = true
	for _, stage := range []string{"pre" + name, "pre_" + name, name, "post" + name, "post_" + name} {
		for _, step := range s.steps[stage] {
			first, _, _ := strings.Cut(step, " ")
			if other := strings.TrimPrefix(first, "@"); s.steps[other] != nil && !strings.HasSuffix(s.p.Script, "/package.json") {
				s.follow(other, nil)
			}
			if stage == name && len(extra) > 0 {
				step += ` "$@"`
			}
			s.p.Print(cmdexe.SystemShell(s.p, strings.TrimPrefix(step, "@"), append([]string{"sh"}, extra...)...))
		}
	}
}

func readScripts(file, text, place string) map[string][]string {
	var table map[string]any
	if strings.HasSuffix(file, ".toml") {
		_, _ = toml.Decode(text, &table) // the runner starts nothing from a broken file
	} else {
		_ = json.Unmarshal([]byte(text), &table)
	}
	for key := range strings.SplitSeq(place, ".") {
		table, _ = table[key].(map[string]any)
	}
	steps := map[string][]string{}
	for name, script := range table {
		steps[name] = stepsOf(script)
	}
	return steps
}

// stepsOf reads a script in any runner's form: a command, a list of them, or a table that holds them.
func stepsOf(script any) (steps []string) {
	switch script := script.(type) {
	case string:
		return []string{script}
	case []any:
		for _, step := range script {
			steps = append(steps, stepsOf(step)...)
		}
	case map[string]any:
		under := func(keys string) (found []string) {
			for key := range strings.FieldsSeq(keys) {
				found = append(found, stepsOf(script[key])...)
			}
			return found
		}
		own := under("shell script run")
		if argv := under("cmd command args"); len(argv) > 0 { // here a list is the words of one command
			own = append(own, strings.TrimSpace(argv[0]+" "+words.Quote(argv[1:]...)))
		}
		steps = under("deps depends depends-on depends_on dependencies composite sequence chain ref task")
		for _, step := range own {
			steps = append(steps, within(last(under("dir cwd working_dir")), step))
		}
	}
	return steps
}

// within gives a command that runs in dir, if one is named.
func within(dir, command string) string {
	if dir == "" || strings.Contains(dir, "{") {
		return command
	}
	return "cd " + words.Quote(dir) + " || exit\n" + command
}
