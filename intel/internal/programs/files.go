package programs

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/args"
	"github.com/belay-hooks/belay/intel/internal/patch"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/words"
)

var fileHandlers = []handler{
	{"rm grm unlink srm", remove},
	{"rimraf del del-cli trash trash-put rmtrash", func(p *proc.Proc) {
		line := args.Parse(p.Args, "")
		for _, word := range line.Operands {
			if !line.Has("--dry-run") {
				p.Delete(value.Wild(word), true)
			}
		}
	}},
	{"shx", func(p *proc.Proc) { p.Exec(p.Args...) }},
	{"cmake", func(p *proc.Proc) {
		if line := args.Parse(p.Args, ""); line.Fits("-E rm|remove|remove_directory") {
			p.Exec(append([]string{"rm", "-r"}, line.From(1)...)...)
		}
	}},
	{"gio", func(p *proc.Proc) {
		if line := args.Parse(p.Args, ""); line.Fits("trash|remove") {
			p.Exec(append([]string{"trash"}, line.From(1)...)...)
		}
	}},
	{"shred gshred wipe", shred},
	{"truncate gtruncate", func(p *proc.Proc) {
		line := args.Parse(p.Args, "-s -r --s.ize --reference")
		for _, word := range line.Operands {
			if strings.HasPrefix(line.Value("-s --s.ize"), "+") {
				p.Write(word, effect.Append, value.Unknown)
			} else {
				p.Write(word, effect.Empty, "")
			}
		}
	}},
	{"cp gcp mv gmv install ditto", transfer},
	{"ln", link},
	{"touch", func(p *proc.Proc) {
		for _, word := range args.Parse(p.Args, "-d -r -t --date --reference").Operands {
			p.Write(word, effect.Create, "")
		}
	}},
	{"mkdir mkdirp", func(p *proc.Proc) {
		for _, word := range args.Parse(p.Args, "-m --mode").Operands {
			p.Write(word, effect.MakeDir, "")
		}
	}},
	{"tee sponge", func(p *proc.Proc) {
		line := args.Parse(p.Args, "")
		op := effect.Overwrite
		if line.Has("-a --a.ppend") {
			op = effect.Append
		}
		for _, word := range line.Operands {
			p.Write(word, op, p.Stdin)
		}
		if p.Name == "tee" {
			p.Print(p.Stdin)
		}
	}},
	{"dd gdd dcfldd", dd},
	{"chmod chown chgrp chattr chflags setfacl", changeMode},
	{"patch apply_patch applypatch", applyPatch},
	{"vi vim nvim nano emacs ed ex sudoedit", func(p *proc.Proc) {
		for _, word := range args.Parse(p.Args, "-c -u -S --cmd --eval -f -l").Operands {
			if !strings.HasPrefix(word, "+") {
				p.Write(word, effect.Edit, value.Unknown)
			}
		}
	}},
	{"ssh-keygen", func(p *proc.Proc) {
		if line := args.Parse(p.Args, "-f -t -b -C -N -P -R -F -E -m"); line.Has("-t -N -p") {
			p.Write(line.Value("-f"), effect.Overwrite, p.Secrets("a new private key"))
		}
	}},
}

func remove(p *proc.Proc) {
	line := args.Parse(p.Args, "")
	for _, word := range line.Operands {
		p.Delete(word, line.Has("-r -R --r.ecursive"))
	}
}

func shred(p *proc.Proc) {
	for _, word := range args.Parse(p.Args, "-n -s --iterations --size").Operands {
		if proc.IsDisk(word) {
			p.Write(word, effect.Empty, "")
		} else {
			p.Delete(word, p.Name == "wipe")
		}
	}
}

// destinations pairs each source of cp, mv or ln with the path that it gets.
func destinations(p *proc.Proc, line args.Line, each func(from, to string)) {
	sources, target := line.Operands, line.Value("-t --t.arget-directory")
	into := target != ""
	if !into {
		sources, target = allButLast(sources), last(sources)
		into = !line.Has("-T --no-t.arget-directory") && (len(sources) > 1 || strings.HasSuffix(target, "/") || p.IsDir(target))
	}
	for _, source := range sources {
		matches := p.Glob(source)
		if len(matches) == 0 || p.Name == "mv" && path.Base(source) == value.Star {
			matches = []string{source}
		}
		for _, from := range matches {
			switch {
			case !into:
				each(from, target)
			case value.Known(path.Base(from)):
				each(from, target+"/"+path.Base(from))
			default:
				each(from, target+"/"+value.Unknown)
			}
		}
	}
}

func transfer(p *proc.Proc) {
	line := args.Parse(p.Args, "-t -S -m -o -g --t.arget-directory --suffix --mode --owner --group")
	if p.Name == "install" && line.Has("-d") {
		p.Exec(append([]string{"mkdir"}, line.Operands...)...)
		return
	}
	op := effect.Overwrite
	if line.Has("-n --no-c.lobber -b --backup") || strings.HasPrefix(line.Value("--update"), "none") {
		op = effect.Create
	}
	destinations(p, line, func(from, to string) {
		switch {
		case strings.HasSuffix(p.Name, "mv"):
			p.Move(from, to, op)
		case line.Has("-s --symbolic-link"):
			p.Link(from, to, line.Has("-f"))
		default:
			p.Copy(from, to, op)
		}
	})
}

func link(p *proc.Proc) {
	line := args.Parse(p.Args, "-t -S --t.arget-directory")
	if len(line.Operands) == 1 && !line.Has("-t") {
		line.Operands = append(line.Operands, ".")
	}
	if line.Has("-n -h --no-d.ereference") && p.Locate(last(line.Operands), true).Path != p.Locate(last(line.Operands), false).Path {
		line.Options = append(line.Options, args.Option{Name: "-T"})
	}
	destinations(p, line, func(from, to string) {
		if !line.Has("-s --s.ymbolic") {
			from = p.Abs(from)
		}
		p.Link(from, to, line.Has("-f --f.orce"))
	})
}

func dd(p *proc.Proc) {
	content, target, op := p.Stdin, "", effect.Overwrite
	for _, arg := range p.Args {
		switch key, text, _ := strings.Cut(arg, "="); {
		case key == "if" && words.Has("/dev/zero /dev/random /dev/urandom", text):
			content, op = value.Unknown, effect.Empty
		case key == "if":
			content = p.Read(text)
		case key == "of":
			target = text
		}
	}
	if target == "" {
		p.Print(content)
	}
	p.Write(target, op, content)
}

func changeMode(p *proc.Proc) {
	// A mode such as -x or -i looks like an option.
	var mode string
	argv := slices.DeleteFunc(slices.Clone(p.Args), func(arg string) bool {
		isMode := mode == "" && len(arg) > 1 && arg[0] == '-' && strings.Trim(arg[1:], "rwxsti") == "" && p.Name != "setfacl"
		if isMode {
			mode = arg
		}
		return isMode
	})
	line := args.Parse(argv, "-m -x --reference --modify")
	targets := line.Operands
	if mode == "" && !line.Has("--reference") && p.Name != "setfacl" {
		mode, targets = line.Operand(0), line.From(1)
	}
	var op effect.Op
	if p.Name == "chmod" {
		op = modeOp(mode)
	}
	for _, word := range targets {
		p.ChangeMode(word, op, line.Has("-R --rec.ursive"))
	}
}

func modeOp(mode string) effect.Op {
	if bits, err := strconv.ParseUint(mode, 8, 16); err == nil {
		switch {
		case bits&0o4002 != 0 && bits&0o1000 == 0:
			return effect.OpenUp
		case bits&0o400 == 0:
			return effect.LockOut
		case bits&0o077 == 0:
			return effect.Tighten
		}
		return ""
	}
	var op effect.Op
	for clause := range strings.SplitSeq(mode, ",") {
		at := strings.IndexAny(clause, "+-=")
		if at < 0 {
			continue
		}
		who, grants, bits := clause[:at], clause[at] != '-', clause[at+1:]
		owner := who == "" || strings.ContainsAny(who, "ua")
		switch {
		case grants && (strings.Contains(bits, "w") && strings.ContainsAny(who, "oa") || strings.Contains(bits, "s") && owner):
			return effect.OpenUp
		case owner && (!grants && strings.Contains(bits, "r") || grants && bits == ""):
			return effect.LockOut
		case !grants && !owner:
			op = effect.Tighten
		}
	}
	return op
}

func applyPatch(p *proc.Proc) {
	if p.Name != "patch" {
		patch.Apply(p, cmp.Or(last(p.Args), p.Peek(p.Stdin)), 0)
		return
	}
	line := args.Parse(p.Args, "-p -i -d -o -r -F --strip --input --directory --output")
	if line.Has("--dry-run") {
		return
	}
	text := p.ReadAll(slices.Concat(line.Values("-i --input"), line.From(1)))
	if in(p, line.Value("-d --directory")); len(line.Operands) > 0 {
		p.Write(line.Operands[0], effect.Edit, value.Unknown)
		return
	}
	strip, _ := strconv.Atoi(line.Value("-p --strip"))
	patch.Apply(p, p.Peek(text), strip)
}
