package programs

import (
	"cmp"
	"strings"

	"github.com/belay-hooks/belay/intel/internal/code"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/internal/base/words"
)

// runTaskCode follows a runner whose tasks are Ruby or Python. It reads the file without the tasks
// that neither the command line nor a task that runs names.
func runTaskCode(p *proc.Proc) {
	defer printUnknown(p)
	line := parse(p, "")
	if isDryRun(line) || line.Has("-n -T -l --list --tasks --dry") {
		return
	}
	lang, file := code.Python, map[string]string{"rake": "Rakefile", "nox": "noxfile.py", "fab": "fabfile.py"}[p.Name]
	if p.Name == "rake" {
		lang = code.Ruby
	}
	text, inside := openNearest(p, cmp.Or(file, "tasks.py"))
	source, tasks := splitTasks(text)
	wanted := []string{cmp.Or(strings.Join(line.Operands, " "), "default")}
	for i := 0; i < len(wanted); i++ {
		for name := range strings.FieldsFuncSeq(strings.ReplaceAll(wanted[i], "-", "_"), separates) {
			if task, ok := tasks[name]; ok {
				delete(tasks, name)
				head, _, _ := strings.Cut(strings.Replace(task, "\ndef ", " ", 1), "\n")
				wanted, source = append(wanted, head+invocations(task)), source+task
			}
		}
	}
	code.Run(inside, lang, source)
	p.Print(inside.Out)
}

func separates(r rune) bool { return strings.ContainsRune(" \t\r\n:,.()[]=>'\"", r) }

// invocations gives the lines of a task that start other tasks.
func invocations(task string) (lines string) {
	for line := range strings.Lines(task) {
		if words.Mentions(line, "Rake::Task .notify( (c) (ctx) (session)") {
			lines += " " + line
		}
	}
	return lines
}

// splitTasks takes the tasks out of a file, by name, and leaves the rest.
func splitTasks(text string) (rest string, tasks map[string]string) {
	tasks = map[string]string{}
	var kept strings.Builder
	lines := strings.SplitAfter(text, "\n")
	for i := 0; i < len(lines); i++ {
		if !words.Fits("task @task* @nox.session* @invoke.task* @session*", cmp.Or(append(strings.Fields(lines[i]), "")...)) {
			kept.WriteString(lines[i])
			continue
		}
		start := i
		for i+1 < len(lines) && words.Fits("@* )*", cmp.Or(append(strings.Fields(lines[i]), "")...)) {
			i++
		}
		names := strings.FieldsFunc(lines[i], separates)
		for i+1 < len(lines) && (strings.TrimSpace(lines[i+1]) == "" || indent(lines[i+1]) > indent(lines[start])) {
			i++
		}
		if len(names) > 1 {
			tasks[names[1]] += strings.Join(lines[start:i+1], "") + "\n"
		}
	}
	return kept.String(), tasks
}
