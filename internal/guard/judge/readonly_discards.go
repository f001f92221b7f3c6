package judge

import (
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/base/words"
)

// OnlyDiscards reports whether the call names work that it would destroy, and can do nothing but
// read, delete and set files back to what is committed. Any other change during it is someone else's.
func (c *Case) OnlyDiscards() bool {
	return c.Call.Tool.Kind == event.Shell && len(c.Files) > 0 && shellOnlyDiscards(c.Call.Tool.Command, c.Files)
}

func shellOnlyDiscards(command string, files []string) bool {
	return shellOnlyRuns(command, func(argv []*syntax.Word) bool {
		name := argv[0].Lit()
		args, known := literals(argv[1:])
		return words.Has("rm rmdir unlink", name) || name == "git" && known && gitOnlyDiscards(args, files) || programOnlyReads(argv)
	})
}

// gitOnlyDiscards is false for the forms that take files from another commit.
func gitOnlyDiscards(args, files []string) bool {
	args = slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return words.Has("-q --quiet HEAD", arg) })
	if len(args) == 0 {
		return false
	}
	isFlag := func(arg string) bool { return strings.HasPrefix(arg, "-") && arg != "--" }
	switch verb, rest := args[0], args[1:]; verb {
	case "clean", "rm":
		return true
	case "reset":
		return slices.Equal(rest, []string{"--hard"})
	case "restore":
		return !slices.ContainsFunc(rest, isFlag)
	case "checkout":
		return len(rest) > 0 && (rest[0] == "--" || rest[0] == "." || isAmong(rest[0], files))
	}
	return false
}

// isAmong tells the name of one of these files from that of a branch.
func isAmong(name string, files []string) bool {
	return slices.ContainsFunc(files, func(file string) bool { return strings.HasSuffix(filepath.ToSlash(file), "/"+name) })
}
