package files

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/belay-hooks/belay/internal/base/paths"
)

// Resolve follows the links and junctions in path as far as it exists, a dangling last one
// included, and keeps the rest as written. Where letter case is ignored, it spells each name as
// the disk does, so that one file has one path.
func Resolve(path string) string { return new(Resolver).Resolve(path) }

// Resolver is [Resolve] for many paths at one moment. It asks about each name once.
type Resolver struct {
	// Style is that of the disk. Left at POSIX, it is the one that holds at each path.
	Style paths.Style

	folders  map[string]entry // by their path as written
	entries  map[string]entry
	listings map[string]listing
}

type entry struct {
	path    string // as the disk spells it
	target  string // of a link
	missing bool
}

// Resolve is like the function of that name.
func (r *Resolver) Resolve(path string) string {
	const longest = 1 << 15
	if len(path) > longest { // no system opens it
		return filepath.Clean(path)
	}
	// Many paths share their folder.
	dir, name := filepath.Split(path)
	folder, known := r.folders[dir]
	if !known {
		if r.folders == nil {
			r.folders = map[string]entry{}
		}
		root, rest := splitRoot(dir, ".")
		folder = r.follow(entry{path: root}, rest)
		r.folders[dir] = folder
	}
	return r.follow(folder, name).path
}

// follow goes from a resolved folder along the names in rest.
func (r *Resolver) follow(at entry, rest string) entry {
	const maxLinks = 40
	for links := 0; rest != ""; {
		// Nothing below a missing folder is a link, but a ".." may lead out of it.
		if at.missing && !strings.Contains(rest, "..") {
			return entry{path: filepath.Join(at.path, rest), missing: true}
		}
		var name string
		if name, rest, _ = strings.Cut(rest, "/"); name == "" || name == "." {
			continue
		}
		e := r.entry(at.path, name)
		if e.target == "" || links == maxLinks {
			at = e
			continue
		}
		links++
		at.path, rest = splitRoot(e.target+"/"+rest, at.path)
	}
	return at
}

// Entry gives the path of name in the resolved folder dir, as the disk spells it. It follows no link.
func (r *Resolver) Entry(dir, name string) string {
	if r.style(dir).IgnoresCase() {
		return r.entry(dir, name).path
	}
	return filepath.Join(dir, name)
}

func (r *Resolver) style(dir string) paths.Style { return max(r.Style, paths.Of(dir)) }

func (r *Resolver) entry(dir, name string) entry {
	// macOS shows the volume that holds all data both here and at the root.
	const macData = "/System/Volumes/Data"
	written := filepath.Join(dir, name)
	e, known := r.entries[written]
	if known {
		return e
	}
	e.path = written
	if style := r.style(dir); style == paths.Mac && style.Equal(written, macData) {
		e.target = "/"
	} else {
		if style.IgnoresCase() && name != ".." {
			e.path = filepath.Join(dir, r.spelling(dir, name))
		}
		target, err := os.Readlink(e.path)
		e.target, e.missing = target, errors.Is(err, fs.ErrNotExist)
	}
	if r.entries == nil {
		r.entries = map[string]entry{}
	}
	r.entries[written] = e
	return e
}

// splitRoot gives the folder that path starts from, which is dir unless it is absolute, and the names after that.
func splitRoot(path, dir string) (root, rest string) {
	volume := filepath.VolumeName(path)
	if rest = filepath.ToSlash(path[len(volume):]); !strings.HasPrefix(rest, "/") && len(volume) <= len("C:") {
		return dir, rest
	}
	if len(volume) == len("C:") {
		volume = strings.ToUpper(volume)
	}
	return filepath.FromSlash(volume + "/"), rest
}
