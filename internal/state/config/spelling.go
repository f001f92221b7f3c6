package config

import (
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/belay-hooks/belay/event"
)

// This file reads patterns as people mean them, and names those that can never match. Such a flaw is
// no error, since a hook refuses every call while its settings have one.

// Wildcards are the characters that have a meaning in a pattern.
const Wildcards = `*?[]{}\`

// Escape gives the pattern that matches only text.
func Escape(text string) string {
	var b strings.Builder
	for i := range len(text) {
		if strings.IndexByte(Wildcards, text[i]) >= 0 {
			b.WriteByte('\\')
		}
		b.WriteByte(text[i])
	}
	return b.String()
}

// LiteralPath gives the pattern that matches only this path.
func LiteralPath(name string) string {
	pattern := Escape(filepath.ToSlash(name))
	if rest, padded := strings.CutSuffix(pattern, " "); padded {
		return rest + "[ ]" // a bare one would be trimmed
	}
	return pattern
}

// each changes every item of a list as it is read.
func each(f field[[]string], change func(string) string) field[[]string] {
	parse := f.parse
	f.parse = func(raw any) ([]string, error) {
		items, err := parse(raw)
		for i, item := range items {
			if meant := change(strings.TrimSpace(item)); meant != "" {
				items[i] = meant
			}
		}
		return items, err
	}
	return f
}

func pathList(f field[[]string]) field[[]string] {
	return each(f, func(p string) string {
		for _, here := range [...]string{"$PWD/", "${PWD}/"} {
			p = strings.TrimPrefix(p, here)
		}
		if filepath.VolumeName(p) != "" && !strings.Contains(p, "/") {
			p = filepath.ToSlash(p) // as Windows shows it
		}
		return withTilde(p)
	}).doubted(pathFlaw)
}

func hostList(f field[[]string]) field[[]string] { return each(f, bareHost).doubted(hostFlaw) }

func branchList(f field[[]string]) field[[]string] {
	return each(f, func(b string) string { return strings.TrimPrefix(b, "refs/heads/") }).doubted(branchFlaw)
}

// withTilde spells the home folder in the one way that patterns know.
func withTilde(path string) string {
	for _, home := range [...]string{"$HOME", "${HOME}", "%USERPROFILE%", "$env:USERPROFILE"} {
		if rest, ok := strings.CutPrefix(path, home); ok && (rest == "" || rest[0] == '/') {
			return "~/" + strings.TrimPrefix(rest, "/")
		}
	}
	return path
}

// bareHost takes the host out of a URL that has no path, or out of user@host:port.
func bareHost(host string) string {
	address := host
	if !strings.Contains(host, "://") {
		address = "//" + host
	}
	if u, err := url.Parse(address); err == nil && strings.Trim(u.Path, "/*") == "" && !strings.Contains(host, "?") {
		if name := u.Hostname(); name != "" && (u.Scheme != "" || !strings.Contains(name, ":") && strings.Trim(u.Port(), "0123456789") == "") {
			return name
		}
	}
	return host
}

func firstFlaw(items []string, flaw func(string) string) error {
	for _, item := range items {
		why := flaw(item)
		switch {
		case strings.Contains(item, ", "):
			why = "give each its own quotes"
		case strings.HasPrefix(item, "!"):
			why = "a pattern cannot be negated; add a rule that allows it"
		case strings.HasPrefix(item, "^"):
			why = "it is a pattern with * and ?, not a regular expression"
		}
		if why != "" {
			return fmt.Errorf("has %q, which can never match: %s", item, why)
		}
	}
	return nil
}

func pathFlaw(patterns []string) error {
	return firstFlaw(patterns, func(p string) string {
		first, _, _ := strings.Cut(p, "/")
		switch {
		case hasVariable(p) || len(first) > 2 && first[0] == '%' && first[len(first)-1] == '%':
			return "of the variables only a leading $HOME is expanded; write the path out"
		case len(first) > 1 && first[0] == '~' && first != p:
			return "only ~/ stands for a home folder; write the path out"
		case escapesLetter(p):
			return "a backslash makes the next character literal; put / between folders"
		}
		return ""
	})
}

// hasVariable knows $NAME and ${NAME} at the start of a name. Elsewhere, and before a small letter, a $ is common in files' names.
func hasVariable(pattern string) bool {
	return slices.ContainsFunc(strings.Split(pattern, "/"), func(name string) bool {
		return len(name) > 1 && name[0] == '$' && (name[1] == '{' || name[1] >= 'A' && name[1] <= 'Z')
	})
}

func escapesLetter(pattern string) bool {
	parts := strings.Split(strings.ReplaceAll(pattern, `\\`, ""), `\`)
	return slices.ContainsFunc(parts[1:], func(rest string) bool { return rest != "" && unicode.IsLetter(rune(rest[0])) })
}

func hostFlaw(hosts []string) error {
	return firstFlaw(hosts, func(host string) string {
		switch {
		case host == "" || strings.Contains(host, "://") || strings.Contains(host, ".") && strings.Contains(host, "/"):
			return "give only the host's name"
		case strings.HasPrefix(host, "."):
			return "write *" + host
		}
		return ""
	})
}

func branchFlaw(branches []string) error {
	return firstFlaw(branches, func(branch string) string {
		if strings.HasPrefix(branch, "origin/") || strings.HasPrefix(branch, "refs/remotes/") || strings.ContainsAny(branch, " :~") {
			return "give only the branch's name"
		}
		return ""
	})
}

// splitProgram reads program = "make deploy" as make with an argument. A path may have spaces in its folders.
func (r *Rule) splitProgram() {
	r.Program = strings.TrimSpace(r.Program)
	words := strings.Fields(r.Program)
	if len(words) < 2 || isAnchored(r.Program) && strings.Contains(words[len(words)-1], "/") {
		return
	}
	// An exception that `belay allow` wrote names its program exactly.
	if written := r.Verdict == event.Allow && r.Overrides != "" && len(r.Projects) > 0 && r.Args != nil; !written {
		r.Program, r.Args = words[0], append(words[1:], r.Args...)
	}
}

// flaw says which of the rule's keys keeps it from ever matching, and why.
func (r Rule) flaw() (key string, _ error) {
	isOperator := func(arg string) bool { return slices.Contains([]string{"|", "||", "&&", ">", ">>", "<"}, arg) }
	onBranches := func(kind string) bool { return kind == "push" || strings.HasPrefix(kind, "git-") }
	switch {
	case strings.ContainsAny(r.Program, "=|;&,(") || strings.HasPrefix(r.Program, "^"):
		return "program", errors.New("can never match: give one program's name, without variables; each program takes a rule of its own")
	case slices.ContainsFunc(r.Args, isOperator):
		return "program", errors.New("can never match: a pipe or redirection is no argument; give the whole line as command")
	case strings.ContainsAny(r.Tool, "(|, "):
		return "tool", errors.New(`can never match: give one tool's name; a shell command takes program and args`)
	case r.Program+r.Command != "" && r.Tool != "" && (strings.HasPrefix(r.Tool, "mcp__") || runsNothing(r.Tool)):
		return "tool", errors.New("can never match: that tool runs no program or command")
	case len(r.Branches) > 0 && len(r.Effects) > 0 && !slices.ContainsFunc(r.Effects, onBranches):
		return "branches", errors.New("can never match: only the effects push, git-rewrite and git-discard have a branch")
	}
	return "", nil
}

func runsNothing(tool string) bool {
	return slices.ContainsFunc(ToolKinds(tool), func(kind event.ToolKind) bool { return kind != event.Shell && kind != event.PowerShell })
}

// ToolKinds lets the usual name of a tool, in any case, stand for the same tool on every host.
func ToolKinds(name string) []event.ToolKind {
	switch name = strings.ToLower(name); name {
	case "bash", "shell":
		return []event.ToolKind{event.Shell}
	case "edit", "write":
		return []event.ToolKind{event.ToolKind(name), event.Patch}
	case "read", "grep", "glob", "agent", "patch", "powershell":
		return []event.ToolKind{event.ToolKind(name)}
	case "task":
		return []event.ToolKind{event.Agent}
	case "webfetch", "fetch":
		return []event.ToolKind{event.Fetch}
	case "websearch":
		return []event.ToolKind{event.WebSearch}
	}
	return nil
}
