package programs

import (
	"cmp"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/value"
)

// entry is a line with all that is indented below it. That is as much of YAML and INI as finding
// a task's commands takes, and spares the hooks their parsers.
type entry struct{ head, body string }

func indent(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// outline splits text at its least indented lines. YAML lets a key's list items stand level with it.
func outline(text string) (entries []entry) {
	level, start, at := 0, 0, 0
	for line := range strings.Lines(text) {
		at += len(line)
		head := strings.TrimSpace(line)
		switch open := len(entries) - 1; {
		case head == "" || head[0] == '#':
		case open < 0 || indent(line) <= level && (head[0] != '-' || entries[open].head[0] == '-'):
			entries, level, start = append(entries, entry{head: head}), indent(line), at
		default:
			entries[open].body = text[start:at]
		}
	}
	return entries
}

// below gives the value of a YAML key.
func below(text, key string) string {
	for _, e := range outline(text) {
		if rest, ok := strings.CutPrefix(strings.ReplaceAll(e.head, `"`+key+`"`, key)+" ", key+": "); ok {
			return strings.TrimLeft(rest, "|>-+ ") + "\n" + e.body
		}
	}
	return ""
}

// items gives the entries of a YAML list in either style, or else the one value.
func items(text string) (list []string) {
	if inner, ok := strings.CutPrefix(strings.TrimSpace(text), "["); ok {
		return strings.Split(strings.TrimSuffix(inner, "]"), ",")
	}
	if !strings.HasPrefix(strings.TrimSpace(text), "- ") {
		return []string{text}
	}
	for _, e := range outline(text) {
		list = append(list, strings.TrimLeft(e.head, "-|> ")+"\n"+e.body)
	}
	return list
}

func scalar(text string) string {
	if text = strings.TrimSpace(text); len(text) > 1 && text[0] == text[len(text)-1] && strings.ContainsAny(text[:1], `"'`) {
		return text[1 : len(text)-1]
	}
	return text
}

// runTaskfile follows Task, or else taskipy, which has the same name.
func runTaskfile(p *proc.Proc) {
	defer printUnknown(p)
	line := parse(p, "-d -t --dir --taskfile")
	if line.Has("-n -l -a --dry --list --list-all --summary --status --help --version") {
		return
	}
	names := append(line.Values("-t --taskfile"), "Taskfile.yml", "Taskfile.yaml", "taskfile.yml")
	text, inside := openNearest(in(p, line.Value("-d --dir")), names...)
	if text == "" {
		runScript(p, taskipyTasks, line.Operand(0), line.From(1))
		return
	}
	tasks, shared := below(text, "tasks"), below(text, "vars")
	wanted := append([]string{cmp.Or(line.Operand(0), "default")}, line.From(1)...)
	for i := 0; i < len(wanted) && p.Step(len(tasks)); i++ {
		if slices.Index(wanted, wanted[i]) < i {
			continue
		}
		task := below(tasks, wanted[i])
		steps := below(task, "cmds") + below(task, "cmd")
		if steps == "" && !strings.Contains(task, ":") {
			steps = task
		}
		for _, dep := range items(below(task, "deps")) {
			wanted = append(wanted, scalar(cmp.Or(below(dep, "task"), dep)))
		}
		for _, step := range items(steps) {
			if other := below(step, "task"); other != "" {
				wanted = append(wanted, scalar(other))
				continue
			}
			command := within(scalar(below(task, "dir")), scalar(cmp.Or(below(step, "cmd"), below(step, "defer"), step)))
			runLoosely(inside, fillBraces(p, command, func(name string) string {
				name = strings.TrimPrefix(name, ".")
				if text := scalar(cmp.Or(below(below(task, "vars"), name), below(shared, name))); !strings.HasPrefix(text, "sh:") {
					return text
				}
				return ""
			}))
		}
	}
}

// fillBraces replaces each {{name}} of a template with its value, or with an unknown if that is "".
func fillBraces(p *proc.Proc, text string, lookup func(name string) string) string {
	for {
		before, rest, found := strings.Cut(text, "{{")
		name, after, closed := strings.Cut(rest, "}}")
		if !found || !closed || !p.Step(len(text)) {
			return text
		}
		text = before + cmp.Or(lookup(strings.TrimSpace(name)), value.Unknown) + after
	}
}

func runTox(p *proc.Proc) {
	defer printUnknown(p)
	line := parse(p, "-e -c -m")
	if isDryRun(line) || (line.Has("-l -a --notest") || line.Begins("list l config c")) {
		return
	}
	text, inside := openNearest(p, append(line.Values("-c"), "tox.ini")...)
	commands, dirs, section := map[string]string{}, map[string]string{}, ""
	for _, e := range outline(text) {
		if key, first, _ := strings.Cut(e.head, "="); key != "" && key[0] == '[' {
			section = key
		} else if strings.HasPrefix(key, "commands") {
			commands[section] += first + "\n" + e.body
		} else if strings.HasPrefix(key, "change") { // changedir or change_dir
			dirs[section] = strings.TrimPrefix(strings.TrimSpace(first), "{toxinidir}/")
		}
	}
	for name := range strings.SplitSeq(line.Value("-e"), ",") {
		own, shared := "[testenv:"+name+"]", "[testenv]"
		command := within(cmp.Or(dirs[own], dirs[shared]), cmp.Or(commands[own], commands[shared]))
		runLoosely(inside, strings.ReplaceAll(command, "{toxinidir}", inside.Dir))
	}
}
