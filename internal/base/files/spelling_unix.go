//go:build unix

package files

import (
	"os"
	"strings"
)

// listing holds the names in a folder by their lower case. Where a disk tells case apart after
// all and has two such names, it holds "".
type listing map[string]string

// spelling gives name as the folder dir has it.
func (r *Resolver) spelling(dir, name string) string {
	names, known := r.listings[dir]
	if !known {
		if r.listings == nil {
			r.listings = map[string]listing{}
		}
		names = list(dir)
		r.listings[dir] = names
	}
	if spelled := names[strings.ToLower(name)]; spelled != "" {
		return spelled
	}
	return name
}

func list(dir string) listing {
	const most = 100_000
	f, err := os.Open(dir + "/") // the slash makes a FIFO an error, not a wait
	if err != nil {
		return nil
	}
	defer f.Close()
	all, _ := f.Readdirnames(most)
	names := make(listing, len(all))
	for _, name := range all {
		lower := strings.ToLower(name)
		if _, twice := names[lower]; twice {
			name = ""
		}
		names[lower] = name
	}
	return names
}
