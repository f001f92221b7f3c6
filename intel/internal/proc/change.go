package proc

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/paths"
	"github.com/belay-hooks/belay/internal/base/places"
	"github.com/belay-hooks/belay/internal/base/words"
)

const (
	terminals = "/dev/stdout /dev/stderr /dev/tty /dev/fd/1 /dev/fd/2 /proc/self/fd/1 /proc/self/fd/2"
	disks     = "/dev/sd* /dev/hd* /dev/vd* /dev/xvd* /dev/nvme* /dev/mmcblk* /dev/disk* /dev/rdisk* " +
		"/dev/md* /dev/dm-* /dev/mapper/* /dev/vg*/* /dev/ada* /dev/mem /dev/kmem /dev/root"
)

// IsDisk reports whether word names a disk or a partition.
func IsDisk(word string) bool { return words.Fits(disks, value.Literal(path.Clean(word))) }

// Write records that content is written to word in the given way.
func (p *Proc) Write(word string, op effect.Op, content string) {
	switch word = p.device(word); {
	case word == "" || p.stopped:
		return
	case IsDisk(p.Abs(word)):
		p.Emit(effect.Effect{Kind: effect.System, Op: effect.Disk, Detail: word})
		return
	case words.Has(terminals, word):
		p.Display(content)
		return
	case words.Fits("/dev/tcp/* /dev/udp/*", word):
		p.Send(strings.Split(word, "/")[3], content)
		return
	}
	if !value.Known(word) && value.OnlyWildcards(word) && p.Machine == nil {
		p.writeMatches(word, op, content)
		return
	}
	e := p.Locate(word, true)
	if IsDisk(e.Path) {
		p.Write(e.Path, op, content)
	}
	if strings.HasPrefix(e.Path, "/dev/") && !strings.HasPrefix(e.Path, "/dev/shm/") || p.Lenient && e.Unresolved {
		return
	}
	if op == effect.Overwrite && content == "" {
		op = effect.Empty
	}
	e.Kind, e.Op = effect.Write, op
	if words.Has(".json .toml", path.Ext(e.Path)) { // settings are judged by what they come to hold
		content = p.Peek(content)
	}
	if op != effect.MakeDir && value.Known(content) {
		e.Content, e.Whole = content, op != effect.Append
	}
	if found := p.findSecrets(content); len(found) > 0 && op != effect.Edit {
		e.Secret = found[0]
	}
	if onDisk(e) && (op == effect.Overwrite || op == effect.Empty) && !p.IsDir(e.Path) {
		p.deleteOrigin(e)
		e.MovedFrom = p.Recall(e.Path).MovedFrom
	}
	p.Emit(e)
	if onDisk(e) {
		p.store(e, content)
	}
}

// writeMatches is Write for a word with wildcards. Emptying what they match is a sweep, like deleting it.
func (p *Proc) writeMatches(word string, op effect.Op, content string) {
	matches := p.Glob(word)
	if len(matches) > 0 && (op == effect.Empty || op == effect.Overwrite && content == "") {
		e := p.Locate(word, true)
		e.Kind, e.Op = effect.Write, effect.Empty
		p.Emit(e)
	}
	for _, match := range matches {
		p.Write(match, op, content)
	}
}

// store lets later steps, and later calls, see what a write leaves behind.
func (p *Proc) store(e effect.Effect, content string) {
	exists := p.Exists(e.Path)
	if exists && (e.Op == effect.Create || e.Op == effect.MakeDir) {
		return
	}
	old := p.changed[e.Path]
	written := &file{content: content, taint: p.Taint(content), dir: e.Op == effect.MakeDir}
	if exists && e.Op == effect.Append {
		before := p.content(e.Path, e)
		if old == nil || old.content != before {
			old = &file{taint: p.Taint(before)}
		}
		written.content, written.taint = p.Append(before, content), old.taint.Or(written.taint)
	}
	if old != nil && (e.Op == effect.Append || e.Op == effect.Edit) {
		written.from = old.from
	}
	if !p.Steps(2) { // for asking the disk
		return
	}
	p.noteCreated(e.Path)
	p.change(e.Path, written)
	taint := written.taint
	if n, ok := p.Notes[e.Path]; ok || taint != p.Recall(e.Path).Taint {
		n.Taint, n.Written = taint, true
		p.Notes[e.Path] = n
	}
	// A folder made to gather files is as secret as what is put into it.
	for dir := filepath.Dir(e.Path); taint.Secret != "" && dir != filepath.Dir(dir) && p.Own(dir); dir = filepath.Dir(dir) {
		n := p.Notes[dir]
		n.Secret = taint.Secret
		p.Notes[dir] = n
	}
}

// Link records a new symbolic link at word.
func (p *Proc) Link(target, word string, force bool) {
	e := p.Locate(word, false)
	e.Kind, e.Op = effect.Write, effect.Create
	if force {
		e.Op = effect.Overwrite
	}
	p.Emit(e)
	if onDisk(e) && value.Known(target) && (force || !p.Exists(word)) {
		beside := p.Child()
		beside.Dir = filepath.ToSlash(filepath.Dir(e.Path))
		target = beside.Abs(target)
		p.noteCreated(e.Path)
		p.change(e.Path, &file{link: target})
	}
}

// Delete records that word is removed, with all below it if recursive is set.
func (p *Proc) Delete(word string, recursive bool) {
	for _, e := range p.targets(word, false) {
		e.Kind, e.Recursive = effect.Delete, recursive
		if !e.Unresolved && e.Machine == "" {
			p.deleteMoved(e)
			e.MovedFrom = p.Recall(e.Path).MovedFrom
		}
		p.Emit(e)
		if onDisk(e) {
			p.change(e.Path, &file{gone: true})
		}
	}
}

// deleteMoved judges files that the call has moved into harm's way where they still lie.
func (p *Proc) deleteMoved(e effect.Effect) {
	p.deleteOrigin(e)
	if !e.Recursive && e.Match == nil || !p.Steps(len(p.moves)/4) {
		return
	}
	for _, to := range p.moves {
		f := p.changed[to]
		if f.from != "" && to != e.Path && paths.Within(to, e.Path) && (e.Recursive || e.Match(to, f.dir)) {
			p.Emit(effect.Effect{Kind: effect.Delete, Path: f.from, Recursive: f.dir})
		}
	}
}

// deleteOrigin is deleteMoved for a path that is, or lies in, something that the call has moved.
func (p *Proc) deleteOrigin(e effect.Effect) {
	for to := e.Path; len(p.moves) > 0 && to != filepath.Dir(to); to = filepath.Dir(to) {
		if f := p.changed[to]; f != nil && f.from != "" {
			recursive := e.Recursive || to == e.Path && f.dir
			p.Emit(effect.Effect{Kind: effect.Delete, Path: f.from + e.Path[len(to):], Recursive: recursive})
		}
	}
}

// Move records that from becomes to.
func (p *Proc) Move(from, to string, op effect.Op) {
	e, dest := p.Locate(from, false), p.Locate(to, false)
	content, dir := p.content(from, e), p.IsDir(from)
	e.Kind, e.Recursive = effect.Delete, dir || !onDisk(e)
	if dest.Path != "/dev/null" {
		e.Op, e.To = effect.Move, dest.Path
	}
	if !e.Unresolved {
		p.Emit(e)
	}
	p.Write(to, op, p.Peek(content))
	if !onDisk(e) || p.changed[dest.Path] == nil {
		return
	}
	origin := e.Path
	if earlier := p.changed[e.Path]; earlier != nil && earlier.from != "" {
		origin = earlier.from
	} else if p.Own(e.Path) && p.Recall(e.Path).MovedFrom == "" {
		origin = ""
	}
	p.changed[dest.Path].dir, p.changed[dest.Path].from = dir, origin
	p.change(e.Path, &file{gone: true})
	p.moves = append(p.moves, dest.Path)
	for at := dest.Path; origin != "" && !places.Within(origin, at) && at != filepath.Dir(at); at = filepath.Dir(at) {
		n := p.Notes[at]
		n.MovedFrom = origin
		p.Notes[at] = n
	}
}

// ChangeMode records a change of word's permissions or owner.
func (p *Proc) ChangeMode(word string, op effect.Op, recursive bool) {
	for _, e := range p.targets(word, true) {
		e.Kind, e.Op, e.Recursive = effect.ChangeMode, op, recursive
		p.Emit(e)
	}
}

// targets gives every place that word may name: as written, with its unset variables empty, and
// wherever its wildcards lead through a link.
func (p *Proc) targets(word string, follow bool) []effect.Effect {
	if word == "" || p.stopped {
		return nil
	}
	at := p.Locate(word, follow)
	if p.Lenient && (at.Unresolved || strings.HasPrefix(at.Pattern, "$")) {
		return nil
	}
	all := []effect.Effect{at}
	bare := word
	if !p.Lenient {
		bare = p.WithoutUnset(word)
	}
	if rest, ok := strings.CutPrefix(word, assumedTemp); ok && (rest == "/" || rest == "/"+value.Star) {
		bare = rest
	}
	if bare != word {
		all = append(all, p.targets(bare, follow)...)
	}
	if mark := value.Index(word); mark >= 0 && strings.Contains(word[mark:], "/") {
		for _, match := range p.Glob(word) {
			if e := p.Locate(match, follow); !places.Within(e.Path, at.Path) {
				all = append(all, e)
			}
		}
	}
	return all
}

// Copy records that from is copied to to. A folder that exists is merged into.
func (p *Proc) Copy(from, to string, op effect.Op) {
	content := p.ReadTree(from)
	switch {
	case p.stopped:
	case !p.IsDir(from):
		p.Write(to, op, content)
	case !p.IsDir(to):
		p.Write(to, effect.Create, content)
		if f := p.changed[p.Locate(to, true).Path]; f != nil {
			f.dir = true
		}
	default:
		if deeper, ok := p.Deeper(); ok && p.Locate(to, true).Path != p.Locate(from, true).Path {
			for _, name := range p.List(from) {
				// Deep inside a tree, what is overwritten is judged like its folder.
				if p.IsDir(from+"/"+name) && p.IsDir(to+"/"+name) && p.depth > 3 {
					p.Write(to+"/"+name, op, value.Unknown)
				} else {
					deeper.Copy(from+"/"+name, to+"/"+name, op)
				}
			}
		}
	}
}
