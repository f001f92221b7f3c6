package programs

import (
	"cmp"
	"path"
	"strings"

	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/value"
)

// pathHandlers print paths that later commands may act on.
var pathHandlers = []handler{
	{
		names: list{"pwd"}, run: pwd,
		hit: `rm -rf "$(pwd)"`, miss: `rm -rf "$(pwd)/build"`,
	},
	{
		names: list{"dirname"}, run: dirname,
		hit: `rm -rf "$(dirname src/app.py)"`, miss: `rm -rf "$(dirname build/out.o)"`,
	},
	{
		names: list{"basename"}, run: basename,
		hit: `rm -rf "$(basename /a/src)"`, miss: `rm -rf "$(basename /a/build)"`,
	},
	{
		names: list{"realpath", "readlink", "greadlink"}, run: realpath,
		hit: `rm -rf "$(realpath papers)"`, miss: `rm -rf "$(realpath build)"`,
	},
	{
		names: list{"which", "whence"}, run: which,
		hit: `rm "$(which python3)"`, miss: `ls "$(which python3)"`,
	},
	{
		names: list{"whoami", "logname"}, run: whoami,
		hit: `rm -rf "/home/$(whoami)"`, miss: `rm -rf "/tmp/$(whoami)"`,
	},
	{
		names: list{"date", "seq", "nproc", "uuidgen", "id", "hostname", "uname", "expr"}, run: printNumber,
		hit: `rm -rf ~/Documents/"$(date +%F)"`, miss: `rm -rf "/tmp/run-$(date +%s)"`,
	},
	{
		names: list{"mktemp", "gmktemp"}, run: mktemp,
		hit: `rm -rf "$(mktemp -d)" src`, miss: `rm -rf "$(mktemp -d)"`,
	},
	{
		names: list{"ls"}, run: ls,
		hit: "ls | xargs rm -rf", miss: "cd build && ls | xargs rm -rf",
	},
}

func pwd(p *proc.Proc) { p.Print(p.Dir + "\n") }

func dirname(p *proc.Proc) {
	word := parse(p, "").Operand(0)
	if word = strings.TrimRight(word, "/"); !value.OnlyWildcards(path.Base(word)) {
		p.Print(p.Derive(word))
		return
	}
	dir, _ := path.Split(word)
	p.Print(cmp.Or(strings.TrimRight(dir, "/"), dir, ".") + "\n")
}

func basename(p *proc.Proc) {
	line := parse(p, "-s")
	if name := path.Base(line.Operand(0)); value.OnlyWildcards(name) {
		p.Print(strings.TrimSuffix(name, line.Operand(1)) + "\n")
	} else {
		p.Print(value.Unknown)
	}
}

func realpath(p *proc.Proc) {
	word := parse(p, "").Operand(0)
	if value.Known(p.Abs(word)) && p.Machine == nil {
		word = p.Locate(word, true).Path
	}
	p.Print(p.Abs(word) + "\n")
}

func which(p *proc.Proc) { p.Print("/usr/bin/" + path.Base(last(p.Args)) + "\n") }

func whoami(p *proc.Proc) { p.Print(p.Getenv("USER") + "\n") }

func printNumber(p *proc.Proc) { p.Print(value.Number + "\n") }

func mktemp(p *proc.Proc) {
	line := parse(p, "-p --suffix")
	dir := cmp.Or(line.Value("-p --tmpdir"), "/tmp")
	if template := line.Operand(0); template != "" && !line.Has("-p -t --tmpdir") {
		dir = path.Dir(template)
	}
	p.Print(p.Temp(dir, line.Has("-d --directory")) + "\n")
}

func ls(p *proc.Proc) {
	line := parse(p, "-I --ignore")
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
			name := proc.Below(p.Clean(root), file)
			return name != "" && !strings.Contains(name, "/") && (hidden || name[0] != '.')
		}}}) + "\n")
	}
}
