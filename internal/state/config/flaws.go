package config

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/base/words"
)

// This file names the patterns that can never match. Such a flaw is no error, since a hook refuses
// every call while its settings have one.

const (
	noRegexp = "it is a pattern with * and ?, not a regular expression"
	noQuotes = "leave out the quotes that only a shell needs"
)

func firstFlaw(items []string, flaw func(string) string) error {
	for _, item := range items {
		why := flaw(item)
		switch {
		case strings.TrimSpace(item) == "":
			why = "it is blank"
		case isQuoted(item):
			why = noQuotes
		case strings.Contains(item, ",") && !strings.ContainsAny(item, `{[\`) && !isAnchored(item), strings.Contains(item, ", "):
			why = "give each its own quotes"
		case strings.HasPrefix(item, "!"):
			why = "a pattern cannot be negated; add a rule that allows it"
		case strings.HasPrefix(item, "^"):
			why = noRegexp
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

// hasVariable knows ${NAME} and $(command), and $NAME at the start of a name. Elsewhere, and before
// a small letter, a $ is common in files' names.
func hasVariable(pattern string) bool {
	if strings.Contains(pattern, "${") || strings.Contains(pattern, "$(") || strings.HasPrefix(pattern, "$home/") {
		return true
	}
	return slices.ContainsFunc(strings.Split(pattern, "/"), func(name string) bool {
		return len(name) > 1 && name[0] == '$' && name[1] >= 'A' && name[1] <= 'Z'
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

// argumentFlaw knows what people write for a shell or as a regular expression. A program may really be
// given such text, which a backslash before its first character then says.
func argumentFlaw(arg string) string {
	_, value, _ := strings.Cut(arg, "=")
	switch {
	case strings.HasPrefix(arg, `\`):
	case words.Has("| || && ; > >> <", arg):
		return "a pipe or redirection is no argument; give the whole line as command"
	case isQuoted(arg) || isQuoted(value):
		return noQuotes
	case strings.HasPrefix(arg, "^"):
		return noRegexp
	case isAlternatives(arg):
		return "each alternative takes a rule of its own"
	}
	return ""
}

func isQuoted(text string) bool {
	return len(text) > 1 && (text[0] == '"' || text[0] == '\'') && text[len(text)-1] == text[0]
}

// isAlternatives knows a|b, (a|b) and {a,b}.
func isAlternatives(arg string) bool {
	inBraces := strings.HasPrefix(arg, "{") && strings.HasSuffix(arg, "}") && strings.Contains(arg, ",")
	return (inBraces || strings.Contains(arg, "|")) && !strings.ContainsAny(arg, ` ":`)
}

// flaw says which of the rule's keys keeps it from ever matching, and why.
func (r Rule) flaw() (key string, _ error) {
	if r.isExact() {
		return "", nil
	}
	for _, check := range [...]struct{ key, why string }{
		{"program", r.programFlaw()}, {"args", r.argsFlaw()}, {"tool", r.toolFlaw()}, {"branches", r.branchesFlaw()},
	} {
		if check.why != "" {
			return check.key, errors.New("can never match: " + check.why)
		}
	}
	return "", nil
}

func (r Rule) programFlaw() string {
	if strings.ContainsAny(r.Program, "=|;&,(") || strings.HasPrefix(r.Program, "^") {
		return "give one program's name, without variables; each program takes a rule of its own"
	}
	return ""
}

func (r Rule) argsFlaw() string {
	if len(r.Args) > 0 && r.Program != "*" && r.Args[0] == path.Base(r.Program) {
		return "the program's name is not among its arguments"
	}
	// Splitting program at its spaces leaves quoted text in pieces, so the whole is looked at too.
	for i, arg := range r.Args {
		if why := argumentFlaw(arg); why != "" {
			return fmt.Sprintf("in %q, %s", arg, why)
		}
		if isQuoted(strings.Join(r.Args[i:], " ")) {
			return noQuotes
		}
	}
	return ""
}

func (r Rule) toolFlaw() string {
	runsCommands := func(kind event.ToolKind) bool { return kind == event.Shell || kind == event.PowerShell }
	kinds := ToolKinds(r.Tool)
	runsNothing := strings.HasPrefix(r.Tool, "mcp__") || len(kinds) > 0 && !slices.ContainsFunc(kinds, runsCommands)
	switch {
	case strings.ContainsAny(r.Tool, "(|, "):
		return "give one tool's name; a shell command takes program and args"
	case runsNothing && (r.Program+r.Command != "" || len(r.Branches)+len(r.Context) > 0):
		return "that tool runs no program or command"
	}
	return ""
}

func (r Rule) branchesFlaw() string {
	hasBranch := func(kind string) bool { return kind == "push" || strings.HasPrefix(kind, "git-") }
	if len(r.Branches) > 0 && len(r.Effects) > 0 && !slices.ContainsFunc(r.Effects, hasBranch) {
		return "only the effects push, git-rewrite and git-discard have a branch"
	}
	return ""
}
