package judge

import (
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/base/paths"
	"github.com/belay-hooks/belay/internal/base/places"
	"github.com/belay-hooks/belay/internal/state/config"
)

// matchWord matches a name or an argument, in which a slash is a character like any other.
func matchWord(pattern, word string) bool {
	matched, err := path.Match(strings.ReplaceAll(pattern, "/", "\x00"), strings.ReplaceAll(word, "/", "\x00"))
	return matched || err != nil && pattern == word
}

// matchName is matchWord for the name of a program, a tool or a host, whose case means nothing.
func matchName(pattern, name string) bool {
	return name != "" && matchWord(strings.ToLower(pattern), strings.ToLower(name))
}

// pathSet is the paths that match one of its absolute patterns, and all below those.
type pathSet []string

// paths anchors patterns at the home folder or at dir. Effects have their links resolved, so
// each pattern has them resolved too, as far as it is literal.
func (j Judge) paths(patterns []string, dir string) pathSet {
	var set pathSet
	for _, p := range patterns {
		if config.StartsAtHome(p) {
			p = j.Settings.InHome(p)
		} else if !filepath.IsAbs(p) {
			p = config.LiteralPath(dir) + "/" + p
		}
		base, rest := doublestar.SplitPattern(path.Clean(p))
		set = append(set, path.Join(config.LiteralPath(files.Resolve(base)), rest))
		if !strings.ContainsAny(rest, config.Wildcards) {
			set = append(set, config.LiteralPath(files.Resolve(filepath.Join(base, rest))))
		}
	}
	return slices.Compact(set)
}

// inProject anchors patterns at the project folder, and at the top of the repository that holds it,
// so that they mean the same wherever in it the agent was started.
func (j Judge) inProject(patterns []string) pathSet {
	set := j.paths(patterns, j.project)
	if len(patterns) > 0 && j.Top() != files.Resolve(j.project) {
		set = append(set, j.paths(patterns, j.Top())...)
	}
	return set
}

func (s pathSet) has(name string) bool {
	fold := func(text string) string { return text }
	if paths.Of(name).IgnoresCase() {
		fold = strings.ToLower
	}
	name = fold(filepath.ToSlash(name))
	return slices.ContainsFunc(s, func(p string) bool {
		return doublestar.MatchUnvalidated(fold(p), name) || doublestar.MatchUnvalidated(path.Join(fold(p), "**"), name)
	})
}

// covers reports whether an effect stays within the set.
func (s pathSet) covers(e effect.Effect) bool {
	return e.Path != "" && !e.Unresolved && !slices.ContainsFunc(targets(e), func(t string) bool { return !s.has(t) })
}

// targets gives the paths that an effect names. Git's own path is only where it runs.
func targets(e effect.Effect) []string {
	if e.Git == nil || len(e.Git.Pathspecs) == 0 {
		return []string{e.Path}
	}
	var all []string
	for _, spec := range e.Git.Pathspecs {
		if !filepath.IsAbs(spec) {
			spec = filepath.Join(e.Path, spec)
		}
		all = append(all, spec)
	}
	return all
}

// touches reports whether an effect reaches anything in the set.
func (s pathSet) touches(e effect.Effect) bool {
	if e.Path == "" || e.Machine != "" {
		return false
	}
	if slices.ContainsFunc(targets(e), s.has) {
		return true
	}
	if e.Unresolved || e.Git != nil || !e.Recursive && e.Pattern == "" && e.Op != effect.Move {
		return false
	}
	return slices.ContainsFunc(s, func(pattern string) bool { return foundBelow(e, pattern) })
}

// foundBelow looks for a match of pattern among what an effect on a folder affects. A folder that
// is too large to search counts as holding one.
func foundBelow(e effect.Effect, pattern string) bool {
	const maxEntries = 100_000
	base, rest := doublestar.SplitPattern(pattern)
	start, depth := filepath.FromSlash(base), strings.Count(pattern, "/")
	if places.Within(e.Path, start) {
		start = e.Path
	} else if !places.Within(start, e.Path) {
		return false
	}
	found, seen := false, 0
	_ = filepath.WalkDir(start, func(name string, d fs.DirEntry, err error) error {
		if err != nil {
			return fs.SkipDir
		}
		slashed := filepath.ToSlash(name)
		matches := pathSet{pattern}.has(name)
		if seen++; seen > maxEntries || matches && affects(e, name, d.IsDir()) {
			found = true
			return fs.SkipAll
		}
		if d.IsDir() && !matches && !strings.Contains(rest, "**") && strings.Count(slashed, "/") >= depth {
			return fs.SkipDir
		}
		return nil
	})
	return found
}

// affects reports whether an effect that picks entries picks this one, or a folder above it.
func affects(e effect.Effect, name string, isDir bool) bool {
	if e.Match == nil {
		return true
	}
	for ; places.Within(name, e.Path) && name != e.Path; name, isDir = filepath.Dir(name), true {
		if e.Match(name, isDir) {
			return true
		}
	}
	return false
}
