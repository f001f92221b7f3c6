package proc

import (
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/paths"
	"github.com/belay-hooks/belay/internal/base/places"
	"github.com/belay-hooks/belay/internal/base/words"
)

// IsAbs reports whether word starts at a root, on this system or in a POSIX shell.
func IsAbs(word string) bool { return strings.HasPrefix(word, "/") || filepath.IsAbs(word) }

// IsAbs reports whether word starts at a root or a drive, as p reads it.
func (p *Proc) IsAbs(word string) bool {
	if !p.readsWindowsPaths() {
		return IsAbs(word)
	}
	word = paths.Windows.Slashes(word)
	return IsAbs(word) || paths.Volume(word) != ""
}

// Clean is path.Clean for a result of Abs.
func (p *Proc) Clean(abs string) string { return paths.Host().Clean(abs) }

// Abs joins word to the working folder. On a POSIX system it settles no "..", which may follow a link.
func (p *Proc) Abs(word string) string {
	if p.readsWindowsPaths() {
		return p.absOnWindows(word)
	}
	if IsAbs(word) || p.startsUnknown(word) {
		return word
	}
	return strings.TrimSuffix(p.Dir, "/") + "/" + word
}

func (p *Proc) startsUnknown(word string) bool {
	for at, r := range value.Marks(word) {
		return at == 0 && !value.IsWildcard(string(r)) && string(r) != value.Number
	}
	return false
}

// Locate gives an effect with only its place filled in. A link at the end of word is followed if
// follow is set or word goes through it.
func (p *Proc) Locate(word string, follow bool) effect.Effect {
	abs := p.Abs(word)
	names := strings.Count(abs, "/") // each of which may be looked up
	if len(abs) > maxPath || names > maxFolders {
		p.Stop("it names a path that is too long")
	}
	if !p.Steps(1+names/8+names*len(abs)/scannedPerStep) || !p.Search(len(abs)) {
		return effect.Effect{Unresolved: true}
	}
	for at, r := range value.Marks(abs) {
		if found := p.Hole(r).Found; found != nil {
			return p.locateFound(found, abs[:at], abs[at+len(string(r)):])
		}
		break
	}
	if !IsAbs(abs) {
		return effect.Effect{Path: p.Show(abs), Unresolved: true, Machine: p.machineName()}
	}
	mark := value.Index(abs)
	if mark < 0 {
		return p.place(abs, follow)
	}
	cut := strings.LastIndexByte(abs[:mark], '/') + 1
	pattern := path.Clean(abs[cut:])
	if value.Known(pattern) || strings.HasPrefix(pattern, "../") {
		return p.Locate(abs[:cut]+pattern, follow)
	}
	if len(pattern) > maxPattern {
		p.Stop("it has a wildcard pattern of more than 1,024 bytes")
		return effect.Effect{Unresolved: true}
	}
	e := p.place(abs[:cut], true)
	root, onlyDirs, globbing := e.Path, strings.HasSuffix(abs, "/"), p.globbing(e.Path)
	e.Pattern = p.Show(strings.TrimPrefix(pattern, value.Star+value.Star+"/"))
	e.Match = func(file string, dir bool) bool {
		return file != root && (dir || !onlyDirs) && globbing.MatchPath(pattern, Below(root, file))
	}
	return e
}

// globbing tells how p's wildcards match the names in dir.
func (p *Proc) globbing(dir string) value.Globbing {
	return value.Globbing{
		Dots:    p.Globbing.Dots || p.Windows,
		AnyCase: p.Globbing.AnyCase || p.Windows || paths.Of(dir).IgnoresCase(),
	}
}

// locateFound places a path that is built around what a search finds.
func (p *Proc) locateFound(found *value.Found, before, after string) effect.Effect {
	if before != "" && found.Shown == "" { // a bare name, put into another folder
		return p.Locate(before+value.Unknown+after, false)
	}
	if after != "" && after != "/" {
		return p.Locate(found.Root+"/"+value.Star+value.Star+"/"+value.Unknown+after, false)
	}
	e := p.place(found.Root, true)
	root := e.Path
	e.Pattern = found.Pattern
	e.Match = func(file string, dir bool) bool {
		return found.Match(path.Join(found.Root, Below(root, file)), dir)
	}
	return e
}

// Below gives file relative to root, which it lies under.
func Below(root, file string) string {
	if rest, ok := paths.Of(root).Below(file, root); ok {
		return rest
	}
	return strings.TrimPrefix(filepath.ToSlash(strings.TrimPrefix(file, root)), "/")
}

func (p *Proc) machineName() string {
	if p.Machine == nil {
		return ""
	}
	return p.Machine.Name
}

func (p *Proc) place(abs string, follow bool) effect.Effect {
	if p.Machine != nil {
		return p.placeElsewhere(path.Clean(abs))
	}
	return effect.Effect{Path: p.placeHere(abs, follow)}
}

func (p *Proc) placeHere(abs string, follow bool) string {
	dir, name := path.Split(filepath.ToSlash(abs))
	if follow || name == "" || name == "." || name == ".." || !filepath.IsAbs(dir) {
		return p.resolve(abs)
	}
	return p.links.Entry(p.resolve(dir), name)
}

func (p *Proc) placeElsewhere(abs string) effect.Effect {
	if _, _, onDrive := paths.Drive(abs); onDrive && p.Machine.Drives {
		return effect.Effect{Path: p.resolve(paths.Local(abs))}
	}
	for _, m := range p.Machine.Mounts {
		if !places.Within(abs, m.Target) {
			continue
		}
		if m.Volume != "" {
			return effect.Effect{Path: abs, Machine: "volume " + m.Volume}
		}
		return effect.Effect{Path: p.resolve(m.Local + "/" + Below(m.Target, abs))}
	}
	return effect.Effect{Path: strings.Replace(abs, RemoteHome, "~", 1), Machine: p.Machine.Name}
}

// resolve follows links, those that the call has made so far included.
func (p *Proc) resolve(abs string) string {
	// The hook's streams are not the command's, and Git Bash's own folders are on no drive.
	if clean := path.Clean(abs); words.Fits("/dev/std* /dev/fd/* /proc/self/fd/*", clean) || !filepath.IsAbs(abs) {
		return clean
	}
	abs = p.links.Resolve(abs)
	for hops := 0; p.linked && hops < 8; hops++ {
		dir := abs
		for p.changed[dir].linkTarget() == "" && dir != filepath.Dir(dir) {
			dir = filepath.Dir(dir)
		}
		target := p.changed[dir].linkTarget()
		if target == "" {
			break
		}
		abs = p.links.Resolve(target + abs[len(dir):])
	}
	return abs
}

// Glob gives the files that word's wildcards match now, or word itself if it has none.
func (p *Proc) Glob(word string) []string {
	abs := p.Abs(word)
	if value.Known(abs) {
		return []string{word}
	}
	if p.Machine != nil || !value.OnlyWildcards(abs) {
		return nil
	}
	cut := strings.LastIndexByte(abs[:value.Index(abs)], '/') + 1
	matches := []string{strings.TrimSuffix(abs[:cut], "/")}
	for part := range strings.SplitSeq(abs[cut:], "/") {
		var next []string
		for _, dir := range matches {
			if !p.Step(len(dir)) {
				return nil
			}
			if value.Known(part) {
				next = append(next, dir+"/"+part)
				continue
			}
			for _, name := range p.List(dir + "/") {
				if p.Search(len(part)) && p.globbing(dir).MatchPath(part, name) {
					next = append(next, dir+"/"+name)
				}
			}
		}
		matches = next
	}
	return matches
}

// List names the entries of a folder, those that the call has written included.
func (p *Proc) List(word string) []string {
	at := p.Locate(word, true)
	if !onDisk(at) || p.stopped {
		return nil
	}
	var names []string
	// The slash makes a FIFO an error, not a wait.
	if dir, err := os.Open(at.Path + "/"); err == nil {
		names, _ = dir.Readdirnames(maxGlob + 1)
		_ = dir.Close()
	}
	names = append(names, p.inside[at.Path]...)
	if p.entries += len(names); p.entries > maxGlob {
		p.Stop("its wildcards look at more than 100,000 files")
		return nil
	}
	for i, name := range names {
		names[i] = value.Clean(name)
	}
	return names
}

// onDisk reports whether a place is one file on this machine.
func onDisk(at effect.Effect) bool { return !at.Unresolved && at.Pattern == "" && at.Machine == "" }
