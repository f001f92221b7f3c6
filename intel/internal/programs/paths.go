package programs

import (
	"cmp"
	"path"
	"strings"

	"github.com/belay-hooks/belay/intel/internal/args"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/value"
)

// pathHandlers print paths that later commands may act on.
var pathHandlers = []handler{
	{"pwd", func(p *proc.Proc) { p.Print(p.Dir + "\n") }},
	{"dirname", func(p *proc.Proc) {
		word := args.Parse(p.Args, "").Operand(0)
		if word = strings.TrimRight(word, "/"); !value.OnlyWildcards(path.Base(word)) {
			p.Print(p.Derive(word))
			return
		}
		dir, _ := path.Split(word)
		p.Print(cmp.Or(strings.TrimRight(dir, "/"), dir, ".") + "\n")
	}},
	{"basename", func(p *proc.Proc) {
		line := args.Parse(p.Args, "-s")
		if name := path.Base(line.Operand(0)); value.OnlyWildcards(name) {
			p.Print(strings.TrimSuffix(name, line.Operand(1)) + "\n")
		} else {
			p.Print(value.Unknown)
		}
	}},
	{"realpath readlink greadlink", func(p *proc.Proc) {
		word := args.Parse(p.Args, "").Operand(0)
		if value.Known(p.Abs(word)) && p.Machine == nil {
			word = p.Locate(word, true).Path
		}
		p.Print(p.Abs(word) + "\n")
	}},
	{"which whence", func(p *proc.Proc) { p.Print("/usr/bin/" + path.Base(last(p.Args)) + "\n") }},
	{"whoami logname", func(p *proc.Proc) { p.Print(p.Getenv("USER") + "\n") }},
	{"date seq nproc uuidgen id hostname uname expr", func(p *proc.Proc) { p.Print(value.Number + "\n") }},
	{"mktemp gmktemp", mktemp},
	{"ls", ls},
}

func mktemp(p *proc.Proc) {
	line := args.Parse(p.Args, "-p --suffix")
	dir := cmp.Or(line.Value("-p --tmpdir"), "/tmp")
	if template := line.Operand(0); template != "" && !line.Has("-p -t --tmpdir") {
		dir = path.Dir(template)
	}
	p.Print(p.Temp(dir, line.Has("-d --directory")) + "\n")
}

func ls(p *proc.Proc) {
	line := args.Parse(p.Args, "-I --ignore")
	if len(line.Operands) == 0 {
		line.Operands = []string{"."}
	}
	for _, word := range line.Operands {
		if line.Has("-d") || !p.IsDir(word) {
			p.Print(word + "\n")
			continue
		}
		root, hidden := p.Abs(word), line.Has("-a -A")
		p.Print(p.New(value.Hole{Found: &value.Found{Root: root, Pattern: "*", Match: func(file string, _ bool) bool {
			name := proc.Below(path.Clean(root), file)
			return name != "" && !strings.Contains(name, "/") && (hidden || name[0] != '.')
		}}}) + "\n")
	}
}
