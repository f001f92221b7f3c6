package checkpoint

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/base/paths"
)

// Foresee tells, and writes nothing, which of these named files a checkpoint would skip, and why
// [Store.Begin] would not save them at all.
func (s *Store) Foresee(ctx context.Context, named []string) (missed []Entry, err error) {
	ctx, cancel := s.budget(ctx)
	defer cancel()
	entries, err := s.survey(ctx, "", named)
	return slices.DeleteFunc(entries, func(e Entry) bool { return e.Size <= s.maxFile }), err
}

// survey lists what lies at and below the named paths, and the folders between root and them. It follows no link.
func (s *Store) survey(ctx context.Context, root string, named []string) ([]Entry, error) {
	if s.dir == "" {
		return nil, errNoState
	}
	found, room := map[string]Entry{}, s.maxNamed
	add := func(path string) error {
		if _, seen := found[path]; seen {
			return nil
		}
		st, err := look(path)
		if e := st.entry(path); err == nil && e.Kind != Special {
			found[path], room = e, room-e.Size
		}
		if room < 0 {
			return fmt.Errorf("it would be larger than the budget of %d MB", s.maxNamed>>20)
		}
		return errors.Join(unlessMissing(err), context.Cause(ctx))
	}
	var links files.Resolver
	for _, top := range named {
		top = filepath.Join(links.Resolve(filepath.Dir(top)), filepath.Base(top))
		err := filepath.WalkDir(top, func(path string, _ fs.DirEntry, err error) error {
			if err != nil {
				return unlessMissing(err)
			}
			return add(path)
		})
		for dir := filepath.Dir(top); err == nil && len(dir) > len(root) && paths.Within(dir, root); dir = filepath.Dir(dir) {
			err = add(dir)
		}
		if err != nil {
			return nil, err
		}
	}
	return sortedEntries(found), nil
}

func sortedEntries(byPath map[string]Entry) []Entry {
	return slices.SortedFunc(maps.Values(byPath), entriesByPath)
}

func unlessMissing(err error) error {
	if files.Missing(err) {
		return nil
	}
	return err
}

// saveNamed stores the files that a call is known to destroy, all or none, wherever they lie and
// whatever their names. Each is read, and so is its copy, since a verdict rests on it.
func (w *workspace) saveNamed(ctx context.Context, named []string) ([]Entry, error) {
	entries, err := w.survey(ctx, w.root, named)
	if err != nil {
		return nil, err
	}
	if err := w.mend(ctx); err != nil {
		return nil, err
	}
	var buffer bytes.Buffer
	for i := range entries {
		if e := &entries[i]; e.hasContent() {
			if err := w.store(ctx, e, e.Path, &buffer); err != nil {
				return nil, err
			}
		}
	}
	return entries, nil
}

// listExtra writes the list of those named entries that a checkpoint does not cover.
func (w *workspace) listExtra(named []Entry, checkpoint Hash) Hash {
	extra := slices.DeleteFunc(named, func(e Entry) bool {
		rel, inside := w.relative(e.Path)
		if !inside || !checkpoint.isSet() || w.inHistory(e.Path) {
			return false
		}
		n := w.index.find(rel)
		return n != nil && n.Skip == Saved && n.Hash == e.Hash
	})
	if len(extra) == 0 {
		return Hash{}
	}
	return w.pack.writeList(slices.Values(extra))
}

// lookAgain lists what now lies at the paths of a list.
func (w *workspace) lookAgain(ctx context.Context, list Hash) (Hash, error) {
	entries, err := w.pack.readList(list)
	if err != nil || !list.isSet() {
		return Hash{}, err
	}
	var buffer bytes.Buffer
	for i, e := range entries {
		entries[i] = w.current(ctx, e.Path, w.maxNamed, &buffer)
	}
	return w.pack.writeList(slices.Values(entries)), context.Cause(ctx)
}

// current describes what lies at a path, and saves it if it can.
func (w *workspace) current(ctx context.Context, path string, limit int64, buffer *bytes.Buffer) Entry {
	st, err := look(path)
	e := st.entry(path)
	switch {
	case unlessMissing(err) != nil:
		return Entry{Path: path, Kind: Special, Skip: Unreadable}
	case !e.hasContent():
		return e
	case e.Size > limit:
		return e.skipped(TooLarge, st.stamp)
	}
	if err := w.store(ctx, &e, path, buffer); errors.Is(err, errNoRoom) {
		return e.skipped(NoRoom, st.stamp)
	} else if err != nil {
		return e.skipped(Unreadable, st.stamp)
	}
	return e
}
