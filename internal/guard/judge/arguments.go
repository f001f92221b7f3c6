package judge

import (
	"path"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/internal/base/words"
	"github.com/belay-hooks/belay/internal/state/config"
)

// This file matches a rule's program and args against one command.

// anyArguments stands for any number of arguments, in a rule's args.
const anyArguments = "..."

func (m matcher) named(c effect.Command) bool {
	// Case is ignored, as the file systems of macOS and Windows do.
	name := m.Program[strings.LastIndexByte(m.Program, '/')+1:]
	return matchName(name, c.Name) || matchName(name, c.Name+".exe")
}

// runsWith reports whether a command, or the script that it interprets, has each of the rule's arguments, in any order.
func (m matcher) runsWith(c effect.Command) bool {
	if !m.named(c) {
		script, interprets := scriptOf(c)
		if c = script; !interprets || !m.named(c) {
			return false
		}
	}
	given := func(want string) bool {
		return hasArgument(c.Args, want) || hasArgument(c.Args, m.Settings.InHome(want))
	}
	return all(m.Args, func(want string) bool {
		shared := strings.Fields(want) // several arguments are often written in one pair of quotes
		return given(want) || len(shared) > 0 && all(shared, given)
	})
}

// scriptOf reads `bash deploy.sh prod` as deploy.sh with an argument.
func scriptOf(c effect.Command) (effect.Command, bool) {
	const interpreters = "sh bash dash ksh zsh source . python python2* python3* node ruby perl php"
	at := slices.IndexFunc(c.Args, func(arg string) bool { return !strings.HasPrefix(arg, "-") })
	if at < 0 || !words.Fits(interpreters, c.Name) || slices.Contains(c.Args[:at], "-c") {
		return c, false
	}
	return effect.Command{Name: path.Base(c.Args[at]), Args: c.Args[at+1:]}, true
}

func all[T any](items []T, test func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !test(item) })
}

func hasArgument(args []string, want string) bool {
	return want == anyArguments || slices.ContainsFunc(args, func(arg string) bool { return spells(want, arg) }) || givenApart(want, args)
}

// spells reports whether arg is want, or holds it: -f in -rf, --force in --force=yes, prod in --env=prod.
func spells(want, arg string) bool {
	if matchWord(want, arg) {
		return true
	}
	if name, value, found := strings.Cut(arg, "="); found && strings.HasPrefix(name, "-") {
		return matchWord(want, name) || matchWord(want, value)
	}
	return len(want) == 2 && isBundle(want) && isBundle(arg) && strings.Contains(arg[1:], want[1:])
}

// givenApart finds -rf in "-r -f" or "-fr", and --env=prod in "--env prod".
func givenApart(want string, args []string) bool {
	if name, value, found := strings.Cut(want, "="); found {
		i := slices.Index(args, name)
		return i >= 0 && i+1 < len(args) && matchWord(value, args[i+1])
	}
	return isBundle(want) && all([]rune(want[1:]), func(letter rune) bool {
		return slices.ContainsFunc(args, func(arg string) bool { return isBundle(arg) && strings.ContainsRune(arg[1:], letter) })
	})
}

// isBundle knows short options. Anything longer is more likely one option, as in -auto-approve.
func isBundle(arg string) bool {
	return len(arg) >= 2 && len(arg) <= 5 && arg[0] == '-' && !strings.ContainsAny(arg[1:], "-=")
}

// runsExactly reports whether a command has the rule's arguments, in order, and no others.
func (m matcher) runsExactly(c effect.Command) bool {
	switch {
	case !m.named(c):
		return false
	case m.Args == nil:
		return true
	case c.Unresolved: // an argument that is only known when it runs could be any
		return false
	case m.sameArguments(m.Args, c.Args):
		return true
	}
	// Several arguments may share a pair of quotes, but not where a space may be part of a file's name.
	mayBeShared := len(m.Paths) == 0 && !slices.Contains(m.Args, "")
	return mayBeShared && m.sameArguments(strings.Fields(strings.Join(m.Args, " ")), c.Args)
}

func (m matcher) sameArguments(want, args []string) bool {
	// After a mismatch it is enough to let the latest "..." take one more argument.
	w, a, resumeW, resumeA := 0, 0, -1, 0
	for a < len(args) {
		switch {
		case w < len(want) && want[w] == anyArguments:
			w++
			resumeW, resumeA = w, a
		case w < len(want) && (matchWord(want[w], args[a]) || matchWord(m.Settings.InHome(want[w]), args[a])):
			w, a = w+1, a+1
		case resumeW >= 0:
			resumeA++
			w, a = resumeW, resumeA
		default:
			return false
		}
	}
	return all(want[w:], func(rest string) bool { return rest == anyArguments })
}

// literalArguments gives the args that match only these arguments.
func literalArguments(args []string) []string {
	patterns := []string{}
	for _, arg := range args {
		if arg = config.Escape(arg); arg == anyArguments || config.StartsAtHome(arg) {
			arg = `\` + arg
		}
		patterns = append(patterns, arg)
	}
	return patterns
}
