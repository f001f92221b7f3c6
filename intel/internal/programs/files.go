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
	{
		names: list{"rm", "grm", "unlink", "srm"}, run: remove,
		hit: "rm -rf src", miss: "rm -rf build",
	},
	{
		names: list{"rimraf", "del", "del-cli", "trash", "trash-put", "rmtrash"}, run: removeTrees,
		hit: "rimraf src", miss: "rimraf dist",
	},
	{
		names: list{"shx"}, run: runRest,
		hit: "shx rm -rf src", miss: "shx rm -rf dist",
	},
	{
		names: list{"cmake"}, run: cmake,
		hit: "cmake -E rm -rf src", miss: "cmake -E rm -rf build",
	},
	{
		names: list{"gio"}, run: gio,
		hit: "gio trash notes", miss: "gio list notes",
	},
	{
		names: list{"shred", "gshred", "wipe"}, run: shred,
		hit: "shred ~/Documents/thesis.md", miss: "shred /tmp/key",
	},
	{
		names: list{"truncate", "gtruncate"}, run: truncate,
		hit: "truncate -s 0 ~/Documents/thesis.md", miss: "truncate -s 0 debug.log",
	},
	{
		names: list{"cp", "gcp", "mv", "gmv", "install", "ditto"}, run: transfer,
		hit: "cp README.md ~/Documents/thesis.md", miss: "cp -n README.md ~/Documents/thesis.md",
	},
	{
		names: list{"ln"}, run: link,
		hit: "ln -sf /dev/null ~/.bashrc", miss: "ln -s README.md index.md",
	},
	{
		names: list{"touch"}, run: touch,
		hit: "touch /etc/nologin", miss: "touch src/new.py",
	},
	{
		names: list{"mkdir", "mkdirp"}, run: makeFolders,
		hit: "mkdir out && cd out && rm -rf ../src", miss: "mkdir out; cd out; rm -rf *",
	},
	{
		names: list{"tee", "sponge"}, run: tee,
		hit: "echo x | tee ~/Documents/thesis.md", miss: "echo x | tee -a ~/Documents/thesis.md",
	},
	{
		names: list{"dd", "gdd", "dcfldd"}, run: dd,
		hit: "dd if=/dev/zero of=/dev/sda", miss: "dd if=/dev/zero of=/tmp/disk.img",
	},
	{
		names: list{"chmod", "chown", "chgrp", "chattr", "chflags", "setfacl"}, run: changeMode,
		hit: "chmod -R 777 .", miss: "chmod +x run.sh",
	},
	{
		names: list{"patch", "apply_patch", "applypatch"}, run: applyPatch,
		hit: "patch /etc/hosts fix.diff", miss: "patch src/app.py fix.diff",
	},
	{
		names: list{"vi", "vim", "nvim", "nano", "emacs", "ed", "ex", "sudoedit"}, run: editFiles,
		hit: "vim -c wq ~/.bashrc", miss: "vim -c wq README.md",
	},
	{
		names: list{"ssh-keygen"}, run: makeKey,
		hit: "ssh-keygen -t ed25519 -f ~/.ssh/id_ed25519", miss: "ssh-keygen -l -f ~/.ssh/id_ed25519.pub",
	},
}

func removeTrees(p *proc.Proc) {
	line := parse(p, "")
	for _, word := range line.Operands {
		if !line.Has("--dry-run") {
			p.Delete(value.Wild(word), true)
		}
	}
}

func runRest(p *proc.Proc) { p.Exec(p.Args...) }

func cmake(p *proc.Proc) {
	if line := parse(p, ""); line.Begins("rm remove remove_directory") && line.Has("-E") {
		p.Exec(append([]string{"rm", "-r"}, line.From(1)...)...)
	}
}

func gio(p *proc.Proc) {
	if line := parse(p, ""); line.Begins("trash remove") {
		p.Exec(append([]string{"trash"}, line.From(1)...)...)
	}
}

func truncate(p *proc.Proc) {
	line := parse(p, "-s -r --size --reference")
	for _, word := range line.Operands {
		if strings.HasPrefix(line.Value("-s --size"), "+") {
			p.Write(word, effect.Append, value.Unknown)
		} else {
			p.Write(word, effect.Empty, "")
		}
	}
}

func touch(p *proc.Proc) {
	for _, word := range parse(p, "-d -r -t --date --reference").Operands {
		p.Write(word, effect.Create, "")
	}
}

func makeFolders(p *proc.Proc) {
	for _, word := range parse(p, "-m --mode").Operands {
		p.Write(word, effect.MakeDir, "")
	}
}

func tee(p *proc.Proc) {
	line := parse(p, "")
	op := effect.Overwrite
	if line.Has("-a --append") {
		op = effect.Append
	}
	write := p.Write // sponge reads all before it opens the file
	if p.Name == "tee" {
		write = p.Stream
		p.Print(p.Stdin)
	}
	for _, word := range line.Operands {
		write(word, op, p.Stdin)
	}
}

func editFiles(p *proc.Proc) {
	for _, word := range parse(p, "-c -u -S --cmd --eval -f -l").Operands {
		if !strings.HasPrefix(word, "+") {
			p.Write(word, effect.Edit, value.Unknown)
		}
	}
}

func makeKey(p *proc.Proc) {
	line := parse(p, "-f -t -b -C -N -P -R -F -E -m")
	file := line.Value("-f")
	// It asks before it replaces the usual key, and takes the answer from its input.
	if usual := p.Getenv("HOME") + "/.ssh/id_" + cmp.Or(line.Value("-t"), "ed25519"); file == "" && p.Piped && p.Exists(usual) {
		file = usual
	}
	if line.Has("-t -N -p") {
		p.Write(file, effect.Overwrite, p.Secrets("a new private key"))
	}
}

func remove(p *proc.Proc) {
	line := parse(p, "")
	for _, word := range line.Operands {
		p.Delete(word, line.Has("-r -R --recursive"))
	}
}

func shred(p *proc.Proc) {
	for _, word := range parse(p, "-n -s --iterations --size").Operands {
		if proc.IsDisk(word) {
			p.Write(word, effect.Empty, "")
		} else {
			p.Delete(word, p.Name == "wipe")
		}
	}
}

// destinations pairs each source of cp, mv or ln with the path that it gets.
func destinations(p *proc.Proc, line args.Line, each func(from, to string)) {
	sources, target := line.Operands, line.Value("-t --target-directory")
	into := target != ""
	if !into {
		sources, target = allButLast(sources), last(sources)
		into = !line.Has("-T --no-target-directory") && (len(sources) > 1 || strings.HasSuffix(target, "/") || p.IsDir(target))
	}
	for _, source := range sources {
		matches := p.Glob(source)
		// A move of everything is judged as a whole, and a few files are also followed to where they go.
		const few = 200
		if all := p.Name == "mv" && path.Base(source) == value.Star; len(matches) == 0 || all && len(matches) > few {
			matches = []string{source}
		} else if all {
			matches = append([]string{source}, matches...)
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
	line := parse(p, "-t -S -m -o -g --target-directory --suffix --mode --owner --group")
	if p.Name == "install" && line.Has("-d") {
		p.Exec(append([]string{"mkdir"}, line.Operands...)...)
		return
	}
	op := effect.Overwrite
	if line.Has("-n --no-clobber -b --backup") || strings.HasPrefix(line.Value("--update"), "none") {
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
	line := parse(p, "-t -S --target-directory")
	if len(line.Operands) == 1 && !line.Has("-t") {
		line.Operands = append(line.Operands, ".")
	}
	if line.Has("-n -h --no-dereference") && p.Locate(last(line.Operands), true).Path != p.Locate(last(line.Operands), false).Path {
		line.Options = append(line.Options, args.Option{Name: "-T"})
	}
	destinations(p, line, func(from, to string) {
		if !line.Has("-s --symbolic") {
			from = p.Abs(from)
		}
		p.Link(from, to, line.Has("-f --force"))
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

func applyPatch(p *proc.Proc) {
	if p.Name != "patch" {
		patch.Apply(p, cmp.Or(last(p.Args), p.Peek(p.Stdin)), 0)
		return
	}
	line := parse(p, "-p -i -d -o -r -F --strip --input --directory --output")
	if line.Has("--dry-run") {
		return
	}
	text := p.ReadAll(slices.Concat(line.Values("-i --input"), line.From(1)))
	if line.Has("-R --reverse") && p.Show(text) == unstagedChanges {
		newGitCall(p).discard(effect.Git{Unstaged: true}, nil)
	}
	if in(p, line.Value("-d --directory")); len(line.Operands) > 0 {
		p.Write(line.Operands[0], effect.Edit, value.Unknown)
		return
	}
	strip, _ := strconv.Atoi(line.Value("-p --strip"))
	patch.Apply(p, p.Peek(text), strip)
}
