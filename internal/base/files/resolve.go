package files

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Resolve follows the links in path as far as it exists, a dangling last one included, and keeps
// the rest as written.
func Resolve(path string) string { return Resolver{}.Resolve(path) }

// Resolver is [Resolve] for many paths at one moment. It asks about each name once.
type Resolver map[string]entry

type entry struct {
	target  string // of a link
	missing bool
}

// Resolve is like the function of that name.
func (r Resolver) Resolve(path string) string {
	const maxLinks, longest = 40, 1 << 15
	if len(path) > longest { // no system opens it
		return filepath.Clean(path)
	}
	done, rest := splitRoot(path, ".")
	for links := 0; rest != ""; {
		var name string
		name, rest, _ = strings.Cut(rest, "/")
		next := filepath.Join(done, name)
		e, known := r[next]
		if !known {
			if e.missing = r[done].missing && name != ".."; !e.missing {
				target, err := os.Readlink(next)
				e = entry{target, errors.Is(err, fs.ErrNotExist)}
			}
			r[next] = e
		}
		if e.target == "" || links == maxLinks {
			done = next
			continue
		}
		links++
		done, rest = splitRoot(e.target+"/"+rest, done)
	}
	return done
}

// splitRoot gives the folder that path starts from, which is dir unless it is absolute, and the names after that.
func splitRoot(path, dir string) (root, rest string) {
	volume := filepath.VolumeName(path)
	if rest = filepath.ToSlash(path[len(volume):]); strings.HasPrefix(rest, "/") {
		return volume + string(filepath.Separator), rest
	}
	return dir, rest
}
