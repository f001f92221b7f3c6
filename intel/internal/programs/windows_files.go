package programs

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/args"
	"github.com/belay-hooks/belay/intel/internal/cmdexe"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/words"
)

// robocopy takes a source, a destination, patterns of files, and then options, some with lists after them.
func robocopy(p *proc.Proc) {
	line := windowsLine(p, "")
	var operands, spared []string
	list := &operands
	for _, arg := range p.Args {
		switch option := respell(arg); {
		case option == "--xd" || option == "--xf":
			list = &spared
		case option != arg:
			list = &operands
		default:
			*list = append(*list, strings.ReplaceAll(value.Literal(arg), `\`, "/"))
		}
	}
	if len(operands) < 2 || line.Has("--l --help") {
		return
	}
	from, to, patterns := operands[0], operands[1], operands[2:]
	switch {
	case !line.Has("--mir --purge"):
	case p.IsDir(to) && (p.IsDir(from) || spared != nil || len(patterns) > 0):
		p.Delete(surplus(p, from, to, patterns, spared), true)
	default:
		p.Delete(to+"/"+value.Star, true)
	}
	if len(patterns) == 0 {
		p.Copy(from, to, effect.Overwrite)
		patterns = []string{"*"}
	} else {
		copyEach(p, from, patterns, to)
	}
	for _, pattern := range patterns {
		if line.Has("--mov --move") {
			p.Move(from+"/"+value.Wild(pattern), to+"/"+value.Unknown, effect.Create)
		}
	}
}

// surplus stands for what a mirror removes: the entries of to that from does not have.
func surplus(p *proc.Proc, from, to string, patterns, spared []string) string {
	kept, root := p.List(from), p.Abs(to)
	if len(kept)+len(spared)+len(patterns) == 0 {
		return to + "/" + value.Star
	}
	named := func(list []string, name string) bool {
		return slices.ContainsFunc(list, func(pattern string) bool {
			return value.Match(value.Wild(strings.ToLower(path.Base(pattern))), strings.ToLower(name))
		})
	}
	source := p.Child()
	match := func(file string, dir bool) bool {
		entry := proc.Below(p.Clean(root), file)
		isSpared := slices.ContainsFunc(strings.Split(entry, "/"), func(name string) bool { return named(spared, name) })
		return entry != "" && !isSpared && (len(patterns) == 0 || !dir && named(patterns, path.Base(entry))) && !source.Exists(from+"/"+entry)
	}
	return p.New(value.Hole{Found: &value.Found{Root: root, Shown: to, Pattern: "what the source lacks", Match: match}})
}

func copyEach(p *proc.Proc, from string, patterns []string, to string) {
	for _, pattern := range patterns {
		for _, file := range p.Glob(from + "/" + value.Wild(pattern)) {
			p.Copy(file, to+"/"+path.Base(file), effect.Overwrite)
		}
	}
}

func xcopy(p *proc.Proc) {
	line := windowsLine(p, "")
	from, to := value.Wild(line.Operand(0)), cmp.Or(line.Operand(1), ".")
	switch {
	case from == "" || line.Has("--l"):
	case p.IsDir(from): // its entries are copied, not the folder
		p.Copy(from, to, effect.Overwrite)
	default:
		p.Exec("cp", "--", strings.ReplaceAll(from, `\`, "/"), strings.ReplaceAll(to, `\`, "/"))
	}
}

func forfiles(p *proc.Proc) {
	line := windowsLine(p, "--p --m --c --d")
	pattern := value.Wild(strings.Replace(cmp.Or(line.Value("--m"), "*"), "*.*", "*", 1))
	if line.Has("--s") {
		pattern = value.Star + value.Star + "/" + pattern
	}
	file := `"` + in(p, line.Value("--p")).Abs(pattern) + `"`
	command := line.Value("--c")
	for _, name := range []string{"@path", "@file", "@relpath", "@PATH", "@FILE", "@RELPATH"} {
		command = strings.ReplaceAll(command, name, file)
	}
	p.Print(cmdexe.Start(p, command))
}

// changeAccess follows takeown, icacls and cacls.
func changeAccess(p *proc.Proc) {
	line := windowsLine(p, "--f --d")
	target, rights := cmp.Or(line.Value("--f"), line.Operand(0)), strings.ToLower(strings.Join(line.From(1), " "))
	var op effect.Op
	switch {
	case p.Name == "takeown":
	case line.Has("--grant --g --p") && words.Mentions(rights, "everyone users s-1-1-0") && words.Mentions(rights, ":f :m :w (f) (m) )f )m"):
		op = effect.OpenUp
	case line.Has("--deny --d"):
		op = effect.LockOut
	case line.Has("--inheritance --remove"), line.Has("--grant") && !line.Has("--t"): // as is done for a private key
		op = effect.Tighten
	case !line.Has("--grant --g --p --reset --setowner --restore --substitute"):
		return
	}
	p.ChangeMode(value.Wild(target), op, line.Has("--r --t"))
}

func secureDelete(p *proc.Proc) {
	line := windowsLine(p, "--p")
	for _, word := range line.Operands {
		p.Delete(value.Wild(word), line.Has("--s --r"))
	}
}

// findstr is restated as the grep that does the same.
func findstr(p *proc.Proc) {
	line := windowsLine(p, "")
	patterns, files := line.Values("--c"), line.Operands
	if len(patterns) == 0 {
		patterns, files = strings.Fields(line.Operand(0)), line.From(1)
	}
	argv := []string{"-i"}
	for _, pattern := range patterns {
		argv = append(argv, "-e", pattern)
	}
	if line.Has("--v") {
		argv = append(argv, "-v")
	}
	if line.Has("--m") {
		argv = append(argv, "-l")
	}
	for _, file := range files {
		argv = append(argv, value.Wild(file))
	}
	p.Args = argv
	searchOnWindows(p)
}

// searchOnWindows is grep where * fits .env too. A search of every file is judged like one of their
// folder, unless it is after secrets.
func searchOnWindows(p *proc.Proc) {
	p.Name, p.Args = "grep", slices.Clone(p.Args)
	patterns := spaced(args.Parse(p.Args, "-e").Values("-e"))
	for i, arg := range p.Args {
		dir, name := path.Split(strings.ReplaceAll(arg, `\`, "/"))
		if (name == value.Star || name == value.Star+"."+value.Star) && !afterSecrets(patterns) {
			p.Args[i] = dir + "."
		}
	}
	search(p)
}

// compareFiles prints the lines in which two files differ. In a POSIX shell, fc is about the history.
func compareFiles(p *proc.Proc) {
	if line := windowsLine(p, ""); len(line.Operands) == 2 {
		p.Print(p.Derive(p.ReadAll(line.Operands)))
	}
}

// attrib matters where it hides or locks a whole tree.
func attrib(p *proc.Proc) {
	line := windowsLine(p, "")
	isFlag := func(word string) bool { return strings.HasPrefix(word, "+") }
	if slices.ContainsFunc(line.Operands, isFlag) && line.Has("--s") {
		for _, word := range slices.DeleteFunc(line.Operands, isFlag) {
			p.ChangeMode(value.Wild(word), "", true)
		}
	}
}

func resizeFile(p *proc.Proc) {
	line := windowsLine(p, "")
	switch strings.ToLower(line.Operand(1)) {
	case "createnew":
		p.Write(line.Operand(2), effect.Create, "")
	case "seteof":
		p.Write(line.Operand(2), effect.Empty, "")
	}
	printUnknown(p)
}
