package programs

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/programs/archive"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/words"
)

// committedFiles names the output of git archive.
const committedFiles = "the committed files"

// packed starts the name of an archive whose members are known. They follow it, with commas between them.
const packed = "an archive of "

func archiveOf(p *proc.Proc, members []string, content string) string {
	names := strings.Join(members, ", ")
	if names == "" || !value.Known(names) {
		return content
	}
	return p.New(value.Hole{Name: packed + names, Taint: p.Taint(content)})
}

// unpacking is the extraction of an archive, which replaces the files that have its members' names.
type unpacking struct {
	archive, into string
	members       []string // those that are asked for; none means all
	strip         int      // leading folders that are cut from each name
	keeps         bool     // it leaves existing files alone
	insists       bool     // it is told in so many words to replace them
}

func (u unpacking) follow(p *proc.Proc) {
	if u.keeps || !p.IsDir(u.into) {
		return
	}
	readings, _ := p.Readings([]string{p.Read(u.archive)})
	for _, reading := range readings {
		u.extract(p, reading[0])
	}
}

func (u unpacking) extract(p *proc.Proc, content string) {
	var about value.Hole
	for _, mark := range value.Marks(content) {
		about = p.Hole(mark)
	}
	switch names, listed := archive.Names(about.File); {
	case listed:
		u.replace(p, slices.DeleteFunc(names, func(name string) bool { return !u.wants(name) }))
	case len(u.members) > 0:
		u.replace(p, u.members)
	case strings.HasPrefix(about.Name, packed):
		u.replace(p, strings.Split(about.Name[len(packed):], ", "))
	case about.Name == committedFiles:
		if g := newGitCall(in(p.Child(), u.into)); g.top == p.Clean(g.Dir) {
			g.discard(effect.Git{Unstaged: true}, nil)
		}
	case (u.insists || isBackupName(u.archive)) && about.Download == "":
		replaceAll(p, u.into)
	}
}

// isBackupName reports whether an archive is called an earlier copy, which has the same names as the present files.
func isBackupName(archive string) bool {
	return slices.ContainsFunc(words.Split(path.Base(archive)), func(word string) bool { return words.Has("backup bak snapshot old", word) })
}

func isArchiveName(file string) bool {
	return words.Mentions(path.Base(file), ".tar .tgz .tbz .txz .tzst .gz .bz2 .xz .zst .zip .bak .box .bundle")
}

// copyIn follows cpio and pax, which take the archive from their input unless an option names it.
func copyIn(p *proc.Proc) {
	line := parse(p, "-F -I -D -f -s --file --directory")
	u := unpacking{archive: cmp.Or(line.Value("-F -I -f --file"), "-"), into: cmp.Or(line.Value("-D --directory"), "."), members: line.Operands}
	switch {
	case p.Name == "pax" && line.Has("-r") && !line.Has("-w"):
		u.keeps = line.Has("-k -u")
		u.follow(p)
	case p.Name == "cpio" && line.Has("-i --extract") && !line.Has("-t --list"):
		u.keeps, u.insists = !line.Has("-u --unconditional"), true
		u.follow(p)
	}
	printUnknown(p)
}

func unrar(p *proc.Proc) {
	line := parse(p, "")
	u := unpacking{archive: line.Operand(1), into: ".", members: line.From(2), keeps: !line.Has("-o+ -y"), insists: true}
	if strings.HasSuffix(last(u.members), "/") {
		u.into, u.members = last(u.members), allButLast(u.members)
	}
	if line.Begins("x e") {
		u.follow(p)
	}
}

func unpackWithPython(p *proc.Proc) {
	if line := parse(p, ""); line.Has("-e --extract") {
		unpacking{archive: line.Operand(0), into: cmp.Or(line.Operand(1), ".")}.follow(p)
	}
}

func (u unpacking) wants(name string) bool {
	return len(u.members) == 0 || slices.ContainsFunc(u.members, func(member string) bool {
		member = value.Wild(path.Clean(member))
		return value.Match(member, path.Clean(name)) || value.Match(member+"/"+value.Star, path.Clean(name))
	})
}

func (u unpacking) replace(p *proc.Proc, names []string) {
	missing := "" // the latest top folder that is not there, whose members replace nothing
	for _, name := range names {
		parts := strings.Split(value.Clean(strings.Trim(name, "/")), "/")
		if u.strip < 0 || len(parts) <= u.strip {
			continue
		}
		name = path.Join(parts[u.strip:]...)
		if strings.Contains(path.Base(name), "*") {
			name = path.Dir(name)
		}
		top, _, _ := strings.Cut(name, "/")
		switch file := u.into + "/" + name; {
		case top == missing || !p.Step(0):
		case !p.Exists(u.into + "/" + top):
			missing = top
		case p.IsDir(file):
			replaceAll(p, file)
		case p.Exists(file):
			p.Write(file, effect.Empty, value.Unknown)
		}
	}
}
