package programs

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"

	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/secrets"
	"github.com/belay-hooks/belay/internal/base/words"
)

// makefile is what can be read of a Makefile or justfile without evaluating it.
type makefile struct {
	p         *proc.Proc
	variables map[string]string
	needs     map[string][]string
	recipes   map[string][]string
	first     string
	followed  map[string]bool
	silent    bool // it does not print its commands
	dotenv    bool // it takes variables from an env file
	whole     bool // it takes no variables from other files
}

func runMake(p *proc.Proc) {
	defer printUnknown(p)
	line := parse(p, "-C -f -I -o -W --directory --file --makefile --justfile")
	if p.Name != "just" && line.Has("-p --print-data-base") {
		printEnvironment(p)
	}
	if line.Has("-n -q -t -l --dry-run --just-print --question --list --help --version --show") {
		return
	}
	in(p, line.Value("-C --directory"))
	names := []string{"GNUmakefile", "makefile", "Makefile"}
	if p.Name == "just" {
		names = []string{"justfile", "Justfile", ".justfile"}
	}
	names = append(line.Values("-f --file --makefile --justfile"), names...)
	at := slices.IndexFunc(names, p.Exists)
	if at < 0 {
		return
	}
	inside := p.Child()
	inside.Script = p.Locate(names[at], true).Path
	m := &makefile{
		p: inside, variables: map[string]string{"MAKE": "make", "RM": "rm -f", "CURDIR": p.Dir},
		needs: map[string][]string{}, recipes: map[string][]string{}, followed: map[string]bool{},
	}
	m.parse(p.LoadMakefile(p.Read(names[at])))
	m.silent = m.silent || p.Name == "just" || line.Has("-s --silent --quiet")
	var goals []string
	for _, operand := range line.Operands {
		if name, text, ok := strings.Cut(operand, "="); ok {
			if m.variables[name] = text; p.Name == "just" {
				m.variables[name] = `"` + text + `"`
			}
		} else {
			goals = append(goals, operand)
		}
	}
	if len(goals) == 0 {
		goals = []string{cmp.Or(m.variables[".DEFAULT_GOAL"], m.first)}
	}
	for _, goal := range goals {
		m.follow(goal)
	}
}

func (m *makefile) parse(text string) {
	m.whole = !words.Mentions(text, "include define eval")
	m.silent, m.dotenv = strings.Contains(text, ".SILENT"), strings.Contains(text, "include .env")
	var targets []string
	for line := range strings.Lines(strings.ReplaceAll(text, "\\\n", " ")) {
		if !m.p.Steps(1+len(targets)/8) || !m.p.Search(len(line)) {
			return
		}
		if line[0] == '\t' || line[0] == ' ' && m.p.Name == "just" {
			for _, target := range targets {
				m.recipes[target] = append(m.recipes[target], strings.TrimLeft(line, "\t -+"))
			}
			continue
		}
		line, _, _ = strings.Cut(line, "#")
		colon, equals := strings.IndexByte(line, ':'), strings.IndexByte(line, '=')
		switch {
		case equals > 0 && (colon < 0 || colon >= equals-2):
			m.assign(line[:equals], strings.TrimSpace(line[equals+1:]))
		case colon > 0:
			needs, recipe, _ := strings.Cut(strings.TrimLeft(line[colon:], ":"), ";")
			targets = strings.Fields(m.expand(line[:colon], "", 0))
			for _, target := range targets {
				if !m.p.Step(len(needs)) {
					return
				}
				m.needs[target] = append(m.needs[target], strings.Fields(m.expand(needs, target, 0))...)
				m.recipes[target] = append(m.recipes[target], recipe)
				if m.first == "" && !strings.HasPrefix(target, ".") {
					m.first = target
				}
			}
		}
	}
}

func (m *makefile) assign(left, text string) {
	name := last(strings.Fields(strings.TrimRight(left, ":?+! \t")))
	switch _, set := m.variables[name]; {
	case strings.HasSuffix(left, "+"):
		m.variables[name] = m.p.Append(m.variables[name], " "+text)
	case strings.HasSuffix(left, "!"):
		m.variables[name] = value.Unknown
	case !set || !strings.HasSuffix(left, "?"):
		m.variables[name] = text
	}
}

// expand fills in plain variables. Functions, and variables that are set elsewhere, stay unknown.
func (m *makefile) expand(text, target string, depth int) string {
	if m.p.Name == "just" {
		return fillBraces(m.p, text, func(expression string) string { return m.justValue(expression, 0) })
	}
	var b strings.Builder
	for {
		before, rest, found := strings.Cut(text, "$")
		if b.WriteString(before); !found || rest == "" || !m.p.Step(len(before)) {
			return b.String()
		}
		name, after := reference(rest)
		switch own, ok := m.variables[name]; {
		case name == "$":
			b.WriteByte('$')
		case name == "@":
			b.WriteString(target)
		case ok && depth < 16:
			b.WriteString(m.expand(own, target, depth+1))
		case name == "HOME" || name == "PWD":
			b.WriteString("${" + name + "}")
		case secrets.Name(name) && syntax.ValidName(name) && (m.dotenv || variable(m.p, name) != ""):
			b.WriteString(m.p.Credential("$" + name))
		case m.whole && syntax.ValidName(name) && strings.HasPrefix(after, "/*") && !value.Known(m.p.Getenv(name)):
			// A misspelt name is empty, which leaves a wildcard at the root.
		default:
			b.WriteString(value.Unknown)
		}
		text = after
	}
}

// justValue works out an expression of just that joins strings, variables and the home folder.
func (m *makefile) justValue(expression string, depth int) string {
	var b strings.Builder
	for term := range strings.SplitSeq(strings.ReplaceAll(expression, " / ", ` + "/" + `), " + ") {
		switch term = strings.TrimSpace(term); {
		case scalar(term) != term:
			b.WriteString(scalar(term))
		case words.Fits(`home_dir*() env*("HOME") env*('HOME')`, term):
			b.WriteString(m.p.Getenv("HOME"))
		case words.Fits("justfile_dir*() invocation_dir*()", term):
			b.WriteString(m.p.Dir)
		case m.variables[term] != "" && depth < 8 && m.p.Step(0):
			b.WriteString(m.justValue(m.variables[term], depth+1))
		default:
			b.WriteString(value.Unknown)
		}
	}
	return b.String()
}

// reference splits what follows a $ into the name referred to and the rest.
func reference(text string) (name, rest string) {
	depth := 0
	for at, r := range text {
		switch r {
		case '(', '{':
			depth++
		case ')', '}':
			depth--
		}
		if depth <= 0 {
			end := at + utf8.RuneLen(r)
			return strings.Trim(text[:end], "(){}"), text[end:]
		}
	}
	return "", ""
}

func (m *makefile) follow(target string) {
	if m.followed[target] || !m.p.Step(0) {
		return
	}
	m.followed[target] = true
	for _, need := range m.needs[target] {
		m.follow(need)
	}
	for _, recipe := range m.recipes[target] {
		expanded := m.expand(recipe, target, 0)
		if !m.silent && !strings.HasPrefix(strings.TrimSpace(expanded), "@") && !strings.HasPrefix(recipe, "$") {
			m.p.Display(expanded)
		}
		if recipe = strings.TrimLeft(expanded, "\t @-+"); strings.TrimSpace(recipe) != "" {
			runLoosely(m.p, recipe)
		}
	}
}
