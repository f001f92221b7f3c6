package programs

import (
	"path"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/programs/archive"
	"github.com/belay-hooks/belay/intel/internal/value"
)

// committedFiles names the output of git archive.
const committedFiles = "the committed files"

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
	content := p.Read(u.archive)
	var about value.Hole
	for _, mark := range value.Marks(content) {
		about = p.Hole(mark)
	}
	switch names, listed := archive.Names(about.File); {
	case listed:
		u.replace(p, slices.DeleteFunc(names, func(name string) bool { return !u.wants(name) }))
	case len(u.members) > 0:
		u.replace(p, u.members)
	case about.Name == committedFiles:
		if g := newGitCall(in(p.Child(), u.into)); g.top == p.Clean(g.Dir) {
			g.discard(effect.Git{Unstaged: true}, nil)
		}
	case u.insists && about.Download == "":
		replaceAll(p, u.into)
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
