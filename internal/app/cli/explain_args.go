package cli

import (
	"slices"
	"strings"

	"github.com/belay-hooks/belay/internal/base/words"
)

// endOfFlags marks where the command after explain begins, so that its flags are not taken for belay's.
// Belay's own may still follow a command that is given in quotes, or stand at the very end as --json.
func endOfFlags(args []string) []string {
	takesValue := []string{"--config", "--env-file", "--event", "--host"}
	inExplain := false
	for i, arg := range args {
		switch {
		case arg == "--":
			return args
		case strings.HasPrefix(arg, "-"), i > 0 && slices.Contains(takesValue, args[i-1]):
		case !inExplain && arg == "explain":
			inExplain = true
		case !inExplain || hasSpace(arg) || onlyOwnFlags(args[i+1:], takesValue):
			return args
		case args[len(args)-1] == "--json":
			return slices.Concat(args[:i], []string{"--json", "--"}, args[i:len(args)-1])
		default:
			return slices.Concat(args[:i], []string{"--"}, args[i:])
		}
	}
	return args
}

// onlyOwnFlags reports whether every flag among args is belay's, and no word follows them.
func onlyOwnFlags(args, takesValue []string) bool {
	begun := false
	for i, arg := range args {
		name, _, _ := strings.Cut(arg, "=")
		switch {
		case i > 0 && slices.Contains(takesValue, args[i-1]):
		case arg == "--json" || slices.Contains(takesValue, name):
			begun = true
		case begun || strings.HasPrefix(arg, "-"):
			return false
		}
	}
	return true
}

// shellLine gives one word as it is. Of several, it quotes again those that the user's shell has kept together.
func shellLine(args []string) string {
	line := slices.Clone(args)
	for i, arg := range args {
		if !hasSpace(args[0]) && (arg == "" && i > 0 || hasSpace(arg)) {
			line[i] = words.Quote(arg)
		}
	}
	return strings.Join(line, " ")
}

func hasSpace(arg string) bool { return strings.ContainsAny(arg, " \t\n") }
