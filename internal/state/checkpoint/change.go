package checkpoint

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/belay-hooks/belay/internal/base/paths"
)

// Change is one call, or one restore, with the checkpoints around it.
type Change struct {
	Version int       `json:"v"`
	ID      string    `json:"id"`
	Time    time.Time `json:"time"`
	Call    string    `json:"call"` // with secrets masked
	Host    string    `json:"host,omitempty"`
	Session string    `json:"session,omitempty"`
	Key     Key       `json:"key,omitzero"`

	Before Hash `json:"before,omitzero"`
	After  Hash `json:"after,omitzero"`
	// Extra lists, by absolute path, the named files that Before does not cover, such as those
	// outside the workspace. For a restore, the two lists are all that it changed.
	Extra      Hash  `json:"extra,omitzero"`
	ExtraAfter Hash  `json:"extra_after,omitzero"`
	Refs       []Ref `json:"refs,omitempty"`

	Claims []Claim `json:"claims,omitempty"`
	// Confined says that the tool changes only what it claims.
	Confined bool `json:"confined,omitempty"`
	// OnlyDiscards says that the call can delete files and revert them, but can neither add nor edit one.
	OnlyDiscards bool `json:"only_discards,omitempty"`
	// Held says that the call was held, and may never have run.
	Held bool `json:"held,omitempty"`

	// Ended is zero until the call's result comes, or the restore has done all that it meant to.
	Ended  time.Time `json:"ended,omitzero"`
	Others []Name    `json:"others,omitempty"` // paths that a parallel call changed meanwhile
	Lost   []Loss    `json:"lost,omitempty"`
	// Restores is the id of the change that this one undid or rewound.
	Restores string `json:"restores,omitempty"`

	// Root is the workspace.
	Root string `json:"-"`
	dir  string
	// released holds the entries of a snapshot that version 0.1 made.
	released *releasedSnapshot
}

// HasCheckpoint reports whether the workspace was saved before the change, and not only named files.
func (c *Change) HasCheckpoint() bool { return c.Before.isSet() }

// Key tells calls apart across the hooks that hear of them.
type Key struct {
	Call  string `json:"call,omitempty"` // of the host's id, if it gives one
	Input string `json:"input"`
}

// KeyOf names a call within its session, since some hosts number their calls, and some give no id.
func KeyOf(host, session, id, input string) Key {
	key := Key{Input: digest(host, session, "input", input)}
	if id != "" {
		key.Call = digest(host, session, "id", id)
	}
	return key
}

// Intent is what a call says that it does to a path.
type Intent string

// The intents.
const (
	Edits     Intent = "edit"
	Overwrite Intent = "overwrite"
	Discards  Intent = "discard" // deletes, empties or reverts
)

// Claim is a path that a call names, with all that lies below it.
type Claim struct {
	Path   Name   `json:"path"`
	Intent Intent `json:"intent"`
}

// Ref is a stash or branch. Belay only keeps its commit, and never changes a repository's refs.
type Ref struct {
	Repo   string `json:"repo"`
	Name   string `json:"name"`
	Commit string `json:"commit"`
}

func (r Ref) isStash() bool {
	return r.Name == "stash" || r.Name == "refs/stash" || strings.HasPrefix(r.Name, "stash@")
}

// WayBack gives the words of the git command that brings the ref back.
func (r Ref) WayBack() []string {
	if r.isStash() {
		return []string{"git", "-C", r.Repo, "stash", "store", "-m", "recovered", r.Commit}
	}
	return []string{"git", "-C", r.Repo, "branch", strings.TrimPrefix(r.Name, "refs/heads/"), r.Commit}
}

// pathMap has a value for some paths, which also holds for all that lies below them.
type pathMap[T any] map[string]T

func (m pathMap[T]) at(path string) (value T, found bool) {
	for len(m) > 0 {
		if value, found = m[path]; found || path == filepath.Dir(path) {
			break
		}
		path = filepath.Dir(path)
	}
	return value, found
}

func (m pathMap[T]) covers(path string) bool {
	_, found := m.at(path)
	return found
}

func (c *Change) claimed() pathMap[Intent] {
	claims := pathMap[Intent]{}
	for _, claim := range c.Claims {
		if path := filepath.Clean(string(claim.Path)); claims[path] == "" || claims[path] == Edits {
			claims[path] = claim.Intent
		}
	}
	return claims
}

func setOf(names []Name) pathMap[bool] {
	set := pathMap[bool]{}
	for _, name := range names {
		set[filepath.Clean(string(name))] = true
	}
	return set
}

// between compares two lists, and makes their paths absolute.
func (w *workspace) between(from, to Hash) ([]Delta, error) {
	deltas, err := w.pack.compareLists(from, to)
	for i := range deltas {
		path := w.absolute(deltas[i].Path())
		deltas[i].From.Path, deltas[i].To.Path = path, path
	}
	return deltas, err
}

// deltas gives what a change did, as far as its checkpoints show.
func (w *workspace) deltas(c *Change) ([]Delta, error) {
	extra, err := w.between(c.Extra, c.ExtraAfter)
	if err != nil || c.Restores != "" || !c.Before.isSet() || !c.After.isSet() {
		return extra, err
	}
	deltas, err := w.between(c.Before, c.After)
	others, named := setOf(c.Others), pathMap[bool]{}
	for _, d := range extra {
		named[d.Path()] = true
	}
	deltas = slices.DeleteFunc(w.visible(deltas), func(d Delta) bool {
		return others[d.Path()] || named[d.Path()] || c.Confined && !c.reaches(d)
	})
	deltas = append(deltas, extra...)
	if slices.SortFunc(deltas, byPath); !c.Ended.IsZero() {
		deltas = c.within(deltas, c.Lost)
	}
	return deltas, err
}

// within drops what a call that only discards cannot have done, since someone else did that meanwhile.
func (c *Change) within(deltas []Delta, lost []Loss) []Delta {
	if !c.OnlyDiscards {
		return deltas
	}
	claims, losses := c.claimed(), pathsOf(lost)
	return slices.DeleteFunc(deltas, func(d Delta) bool {
		return d.To.Kind != Absent && !claims.covers(d.Path()) && !losses[d.Path()]
	})
}

// reaches reports whether a path is one that the call claims, or a folder on the way to one.
func (c *Change) reaches(d Delta) bool {
	return slices.ContainsFunc(c.Claims, func(claim Claim) bool {
		return paths.Within(d.Path(), string(claim.Path)) || paths.Within(string(claim.Path), d.Path())
	})
}

// visible drops the differences between two checkpoints that are no change of work: those that
// only come of what one of them left out, and those within a nested repository's history, unless
// that came or went as a whole.
func (w *workspace) visible(deltas []Delta) []Delta {
	blind, whole := pathMap[bool]{}, pathMap[bool]{}
	return slices.DeleteFunc(deltas, func(d Delta) bool {
		from, to := d.From, d.To
		if blind.covers(d.Path()) {
			return true
		}
		if isHistory(filepath.Base(d.Path())) && (from.Kind == Absent || to.Kind == Absent) {
			whole[d.Path()] = true
		}
		if w.inHistory(d.Path()) && !whole.covers(d.Path()) {
			return true
		}
		if from.Kind == Folder && to.Kind == Folder && from.Skip != to.Skip {
			blind[d.Path()] = true
			return from.Mode == to.Mode || from.Skip == Rebuildable || to.Skip == Rebuildable
		}
		switch {
		case from.Skip == Rebuildable:
			blind[d.Path()] = true
			return true
		case to.Skip == Rebuildable:
			return from.Kind == Absent || from.Kind == to.Kind
		case to.Skip == History:
			return true
		case to.Kind == Special && to.Skip == Unreadable:
			blind[d.Path()] = true
			return true
		case from.Skip.missed() && from.Kind == File && to.Kind == File:
			st, err := look(d.Path()) // it may only have been saved late
			return err == nil && st.entry(from.Path).skipped(from.Skip, st.stamp) == from
		}
		return false
	})
}

func (w *workspace) inHistory(path string) bool {
	rel, _ := w.relative(path)
	for name := range strings.SplitSeq(rel, "/") {
		if isHistory(name) {
			return true
		}
	}
	return false
}
