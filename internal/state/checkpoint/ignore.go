package checkpoint

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/belay-hooks/belay/internal/base/files"
)

// rule is one line of a .gitignore.
type rule struct {
	pattern             string // for doublestar, from the file's folder
	negated, onlyFolder bool
}

func parseRules(text []byte) []rule {
	var rules []rule
	for line := range strings.Lines(string(files.TrimBOM(text))) {
		line = strings.TrimRight(line, "\r\n")
		if !strings.HasSuffix(line, `\ `) {
			line = strings.TrimRight(line, " ")
		}
		if line == "" || line[0] == '#' {
			continue
		}
		var r rule
		line, r.negated = strings.CutPrefix(line, "!")
		if line, r.onlyFolder = strings.CutSuffix(line, "/"); !strings.Contains(line, "/") {
			line = "**/" + line
		}
		if strings.HasSuffix(line, "/**") { // which to git is only what lies inside
			line += "/*"
		}
		r.pattern = strings.ReplaceAll(strings.TrimPrefix(line, "/"), "{", `\{`)
		rules = append(rules, r)
	}
	return rules
}

func (v *sieve) rulesIn(file string) []rule {
	v.mu.Lock()
	defer v.mu.Unlock()
	rules, known := v.rules[file]
	if !known {
		text, _ := files.Read(file, small) // no file, no rules
		rules = parseRules(text)
		v.rules[file] = rules
	}
	return rules
}

// ignores reports whether git's ignore files name an entry of a folder, or a folder above it.
// They count in a workspace with no git too.
func (v *sieve) ignores(s *scope, name string, isFolder bool) bool {
	top := cmp.Or(s.repo, v.w.root)
	for path := s.join(name); len(path) > len(top); path, isFolder = filepath.Dir(path), true {
		if v.names(top, path, isFolder) {
			return true
		}
	}
	return false
}

// names gives the word of the last rule that fits path, in the nearest file that has one.
func (v *sieve) names(top, path string, isFolder bool) bool {
	ask := func(file, dir string) (ignored, found bool) {
		for _, r := range slices.Backward(v.rulesIn(file)) {
			if (isFolder || !r.onlyFolder) && doublestar.MatchUnvalidated(r.pattern, filepath.ToSlash(path[len(dir)+1:])) {
				return !r.negated, true
			}
		}
		return false, false
	}
	for dir := filepath.Dir(path); len(dir) >= len(top) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if ignored, found := ask(filepath.Join(dir, ".gitignore"), dir); found {
			return ignored
		}
	}
	if ignored, found := ask(filepath.Join(top, ".git", "info", "exclude"), top); found {
		return ignored
	}
	ignored, _ := ask(filepath.Join(v.w.settings.Home, ".config", "git", "ignore"), top)
	return ignored
}
