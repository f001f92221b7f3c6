package judge

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/base/words"
)

// ReadOnly reports whether the call is known to change no file, and so needs no checkpoint. Effects
// cannot show that, since an unknown program has none: every part of the call must be on a list.
func (c *Case) ReadOnly() bool {
	switch tool := c.Call.Tool; tool.Kind {
	case event.Read, event.Grep, event.Glob, event.Fetch, event.WebSearch:
		return true
	case event.Agent: // its own calls reach the hooks
		return true
	case event.Other:
		return words.Has("search system interactive", c.Report.Tool.Category) || words.Has(bookkeepers, tool.Name)
	case event.Shell:
		return shellOnlyReads(tool.Command)
	case event.PowerShell:
		return powerShellOnlyReads(tool.Command)
	}
	return false
}

const (
	// bookkeepers are the hosts' tools for their lists of tasks, which lie outside the workspace.
	bookkeepers = "TodoWrite todowrite todoread write_todos update_plan SetTodoList TodoList TaskCreate TaskUpdate TaskList TaskGet"
	// readers write no file and start no program, whatever their arguments.
	readers = ": [ test true false cd pwd pushd popd echo ls cat head tail wc grep egrep fgrep cut tr nl tac rev paste column fold comm cmp diff " +
		"stat du df basename dirname realpath readlink which type whoami id uname hostname date printenv ps sleep seq jq od hexdump strings " +
		"md5sum sha1sum sha256sum shasum cksum nproc uptime free exit"
	gitReaders = "status log diff show blame shortlog describe rev-parse rev-list ls-files ls-tree cat-file grep merge-base branch remote " +
		"check-ignore for-each-ref show-ref --version"
)

func shellOnlyReads(command string) bool { return shellOnlyRuns(command, programOnlyReads) }

// shellOnlyRuns reports whether the shell itself writes nothing, and each program that it starts is accepted.
func shellOnlyRuns(command string, accepted func(argv []*syntax.Word) bool) bool {
	// A longer command is seldom one that reads, and may nest too deep to parse.
	const longest = 2 << 10
	if len(command) > longest {
		return false
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		return false
	}
	reads := true
	syntax.Walk(file, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.CallExpr:
			reads = reads && len(n.Assigns) == 0 && len(n.Args) > 0 && accepted(n.Args)
		case *syntax.Redirect:
			reads = reads && redirectOnlyReads(n)
		case *syntax.WordIter: // a loop could set PATH
			reads = reads && n.Name.Value != strings.ToUpper(n.Name.Value) && n.Name.Value != "path"
		case *syntax.ParamExp:
			reads = reads && n.Exp == nil && n.Index == nil && n.Slice == nil
		case *syntax.FuncDecl, *syntax.DeclClause, *syntax.CoprocClause, *syntax.LetClause, *syntax.ArithmCmd, *syntax.ArithmExp:
			reads = false
		}
		return reads
	})
	return reads
}

func redirectOnlyReads(r *syntax.Redirect) bool {
	switch target := r.Word.Lit(); r.Op {
	case syntax.RdrIn, syntax.DplIn, syntax.Hdoc, syntax.DashHdoc, syntax.WordHdoc:
		return true
	case syntax.DplOut:
		return words.Has("1 2 -", target)
	default:
		return target == "/dev/null"
	}
}

func programOnlyReads(argv []*syntax.Word) bool {
	name := argv[0].Lit()
	if words.Has(readers, name) {
		return true
	}
	args, known := literals(argv[1:])
	return known && optionsOnlyRead(name, args)
}

// optionsOnlyRead knows the programs that only read unless an argument says otherwise.
func optionsOnlyRead(name string, args []string) bool {
	none := func(patterns string) bool {
		return !slices.ContainsFunc(args, func(arg string) bool { return words.Fits(patterns, arg) })
	}
	switch name {
	case "git":
		return gitOnlyReads(args) && none("--ou* --op* --ext* --textc* --filters -O*")
	case "sed":
		return sedOnlyPrints(args)
	case "find":
		return none("-delete -exec* -ok* -fprint* -fls")
	case "rg":
		return none("--pre* --hostname-bin*")
	case "sort", "tree":
		return none("-*o* -R --c*")
	case "uniq":
		return !slices.ContainsFunc(args, func(arg string) bool { return len(arg) < 2 || arg[0] != '-' || arg == "--" })
	case "printf":
		return none("-v*")
	case "file":
		return none("-*C* --co*")
	case "command":
		return len(args) > 0 && args[0] == "-v"
	}
	return name == "belay" && len(args) > 0 && words.Has("changes diff log status explain", args[0])
}

func gitOnlyReads(args []string) bool {
	switch {
	case len(args) > 2 && args[0] == "-C":
		return gitOnlyReads(args[2:])
	case len(args) > 1 && args[0] == "--no-pager":
		return gitOnlyReads(args[1:])
	case len(args) > 1 && words.Has("stash worktree", args[0]):
		return words.Has("list show", args[1])
	case len(args) > 1 && words.Has("branch remote", args[0]):
		return !slices.ContainsFunc(args[1:], func(arg string) bool { return !words.Has("-a -r -v -vv --all --list --show-current", arg) })
	}
	return len(args) > 0 && words.Has(gitReaders, args[0])
}

// sedOnlyPrints knows `sed -n 10,20p FILE`, which is how some agents read.
func sedOnlyPrints(args []string) bool {
	isFlag := func(arg string) bool { return strings.HasPrefix(arg, "-") }
	return len(args) > 1 && args[0] == "-n" && strings.Trim(args[1], "0123456789,;$p ") == "" && !slices.ContainsFunc(args[2:], isFlag)
}

// literals gives words that no expansion, glob or escape can turn into an option.
func literals(argv []*syntax.Word) (args []string, known bool) {
	for _, word := range argv {
		var text string
		for _, part := range word.Parts {
			switch p := part.(type) {
			case *syntax.Lit:
				if mayBeOption := text == "" && strings.IndexAny(p.Value, "*?[") == 0; mayBeOption || strings.ContainsAny(p.Value, `\{`) {
					return nil, false
				}
				text += p.Value
			case *syntax.SglQuoted:
				if text += p.Value; p.Dollar {
					return nil, false
				}
			case *syntax.DblQuoted:
				for _, inner := range p.Parts {
					lit, isLiteral := inner.(*syntax.Lit)
					if !isLiteral {
						return nil, false
					}
					text += lit.Value
				}
			default:
				return nil, false
			}
		}
		args = append(args, text)
	}
	return args, true
}
