package powershell

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/value"
)

// listing says which entries of a folder are wanted. The patterns are as written.
type listing struct {
	filters, includes, excludes []string
	recurse, files, folders     bool
	names                       bool // only their names are put out
	leaf                        string
}

// items gives what Get-Item does.
func (in *interpreter) items(paths []string) (v objects) {
	for _, word := range paths {
		drive, rest := in.drive(word)
		if drive != "" && drive != "env" {
			v = append(v, object{kind: file, text: drive + ":/" + rest})
			continue
		}
		if drive != "" || !value.Known(path.Base(word)) && value.OnlyWildcards(path.Base(word)) {
			v = append(v, in.list([]string{word}, listing{})...)
			continue
		}
		o := object{kind: file}
		var places []string
		in.each(nil, func(p *proc.Proc, _ []string) {
			if places = append(places, absolute(p, word)); p.IsDir(word) {
				o.kind = folder
			}
		})
		o.text = in.p.Either(places...)
		v = append(v, o)
	}
	return v
}

func absolute(p *proc.Proc, word string) string {
	abs := p.Abs(word)
	if value.Known(abs) {
		return p.Clean(abs)
	}
	return abs
}

// list gives what Get-ChildItem does. The disk is not walked: one object stands for all that is found in a folder.
func (in *interpreter) list(paths []string, l listing) (v objects) {
	for _, word := range paths {
		switch drive, rest := in.drive(word); drive {
		case "":
			in.each(nil, func(p *proc.Proc, _ []string) { v = append(v, l.in(p, absolute(p, word))) })
		case "env":
			v = append(v, in.environment(cmp.Or(rest, value.Star))...)
		default:
			v = append(v, object{kind: file, text: drive + ":/" + rest + "/" + value.Star, inList: true})
		}
	}
	return v
}

func (l listing) in(p *proc.Proc, root string) object {
	dir, name := path.Split(root)
	switch {
	case !value.Known(name) && value.OnlyWildcards(name):
		root, l.leaf = dir, value.Literal(name)
	case value.Known(root) && !p.IsDir(root) && (p.Exists(root) || strings.Contains(name, ".")):
		return object{kind: file, text: root}
	}
	wanted := slices.DeleteFunc(slices.Concat([]string{l.leaf}, l.filters, l.includes), func(pattern string) bool {
		return pattern == "" || pattern == "*"
	})
	if !value.Known(root) {
		if l.recurse {
			root += "/" + value.Star + value.Star
		}
		return object{kind: file, text: root + "/" + value.Wild(append(wanted, "*")[0]), inList: true}
	}
	root = p.Clean(root)
	found := &value.Found{Root: root, Shown: root, Pattern: cmp.Or(strings.Join(wanted, " or "), "*")}
	if l.names {
		found.Shown = ""
	}
	if found.Pattern == "*" && l.excludes != nil {
		found.Pattern = someFiles
	}
	found.Match = func(file string, dir bool) bool { return l.matches(proc.Below(root, file), dir) }
	return object{kind: file, text: p.New(value.Hole{Found: found}), inList: true}
}

// matches tells an entry by its path below the folder that is listed.
func (l listing) matches(entry string, dir bool) bool {
	name := strings.ToLower(path.Base(entry))
	fits := func(pattern string) bool {
		return pattern == "*.*" || value.Match(value.Wild(strings.ToLower(pattern)), name)
	}
	admits := func(patterns []string) bool { return len(patterns) == 0 || slices.ContainsFunc(patterns, fits) }
	switch {
	case entry == "", !l.recurse && strings.Contains(entry, "/"), dir && l.files, !dir && l.folders:
		return false
	case slices.ContainsFunc(l.excludes, func(pattern string) bool { return value.Known(pattern) && fits(pattern) }):
		return false
	}
	return (l.leaf == "" || fits(l.leaf)) && admits(l.filters) && admits(l.includes)
}

// secretsAmong gives the content of the secret files in a listing of one folder. A listing of a
// whole tree is a search, which is not after them.
func secretsAmong(p *proc.Proc, found *value.Found) (text string) {
	if found == nil || found.Match(found.Root+"/src/.env", false) {
		return ""
	}
	for _, name := range p.List(found.Root) {
		if file := found.Root + "/" + name; p.Step(0) && p.SecretFile(file) != "" && found.Match(file, p.IsDir(file)) {
			text += p.Read(file)
		}
	}
	return text
}

// listingIn gives what is found if v is a whole listing, and not one round of a loop over it.
func (in *interpreter) listingIn(v objects) *value.Found {
	if !v.is(file) || !v.isList() {
		return nil
	}
	return in.hole(v[0].text).Found
}

// textOrNone is text for a part of a string. A listing in which nothing is found leaves that part empty.
func (in *interpreter) textOrNone(v objects) string {
	found := in.listingIn(v)
	if found == nil || v[0].assured || in.filtering {
		return in.text(v)
	}
	for _, name := range in.p.List(found.Root) {
		if file := found.Root + "/" + name; in.step(0) && found.Match(file, in.p.IsDir(file)) {
			return v[0].text
		}
	}
	return in.p.Either(v[0].text, "")
}

// belowListing makes one listing of a path that goes on after each folder of another.
func (in *interpreter) belowListing(word string) string {
	first, rest, _ := strings.Cut(word, "/")
	parents := in.hole(first).Found
	if parents == nil || parents.Shown == "" || rest == "" || !value.OnlyWildcards(rest) || !fs.ValidPath(rest) {
		return word
	}
	below := *parents
	below.Pattern, below.Match = someFiles+"/"+value.Literal(rest), func(file string, _ bool) bool {
		parent := file
		for range strings.Count(rest, "/") + 1 {
			parent = path.Dir(parent)
		}
		fits := value.Globbing{Dots: true, AnyCase: true}.MatchPath(rest, proc.Below(parent, file))
		return fits && len(parent) > len(parents.Root) && parents.Match(parent, true)
	}
	return in.p.New(value.Hole{Found: &below})
}
