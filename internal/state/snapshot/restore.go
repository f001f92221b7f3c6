package snapshot

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/belay-hooks/belay/internal/base/files"
)

// Change is one step of a restore.
type Change struct {
	From, To Entry
}

// Plan lists what restoring snap would change, and changes nothing. Files that the snapshot does
// not name stay as they are.
func (s *Store) Plan(ctx context.Context, snap *Snapshot) ([]Change, error) {
	var changes []Change
	remade := map[string]bool{} // folders that the restore makes anew, and so finds empty
	wanted := slices.Clone(snap.Entries)
	for _, folder := range snap.Parents {
		if have, _ := inspect(string(folder.Path)); have.Kind == Absent {
			wanted = append(wanted, folder)
		}
	}
	slices.SortFunc(wanted, byPath)
	for _, want := range wanted {
		path := string(want.Path)
		have := Entry{Path: want.Path, Kind: Absent}
		if !remade[filepath.Dir(path)] {
			var err error
			if have, err = current(ctx, want); err != nil {
				return nil, err
			}
		}
		if have == want {
			continue
		}
		if want.Kind == File {
			if hash, _, _ := copyHashed(ctx, io.Discard, s.object(want.Hash)); hash != want.Hash {
				return nil, fmt.Errorf("the saved copy of %s is damaged or gone", path)
			}
		}
		remade[path] = want.Kind == Folder && have.Kind != Folder
		changes = append(changes, Change{have, want})
	}
	return changes, nil
}

// current describes what now lies where want belongs.
func current(ctx context.Context, want Entry) (Entry, error) {
	path := string(want.Path)
	if dir := filepath.Dir(path); files.Resolve(dir) != dir {
		return Entry{}, fmt.Errorf("%s now leads to %s: move that link away first", dir, files.Resolve(dir))
	}
	have, err := inspect(path)
	if err == nil && have.Kind == File && have.Size == want.Size {
		have.Hash, _, err = copyHashed(ctx, io.Discard, path)
	}
	return have, err
}

// Restore makes the changes of a plan for snap. It first saves all that they replace, whatever its
// size, and returns that snapshot, also with an error that came later.
func (s *Store) Restore(ctx context.Context, snap *Snapshot, changes []Change) (*Snapshot, error) {
	unlock, err := s.share()
	if err != nil {
		return nil, err
	}
	defer unlock()
	before := &Snapshot{Project: snap.Project, Before: "belay undo " + snap.ID}
	if before.Entries, err = replaced(ctx, changes); err == nil {
		before, err = s.keep(ctx, before)
	}
	if err != nil {
		return nil, fmt.Errorf("nothing was restored, because what it replaces cannot be saved: %w", err)
	}

	// Folders are opened up first and get their own mode last, since it may forbid writing.
	var failed []error
	for _, c := range changes {
		failed = append(failed, s.place(ctx, c))
	}
	for _, c := range slices.Backward(changes) {
		switch path := string(c.To.Path); {
		case c.To.Kind == Folder:
			failed = append(failed, os.Chmod(path, c.To.Mode))
		case c.To.Kind == Absent && c.From.Kind == Folder && os.Remove(path) != nil:
			failed = append(failed, os.Chmod(path, c.From.Mode)) // it stays for the newer files in it
		}
	}
	return before, errors.Join(failed...)
}

// replaced lists what changes would replace.
func replaced(ctx context.Context, changes []Change) ([]Entry, error) {
	var entries []Entry
	var whole []string
	covered := map[string]bool{} // below a file or link, whose return also takes these paths away
	for _, c := range changes {
		switch path := string(c.From.Path); {
		case c.From.Kind == "":
			return nil, fmt.Errorf("%s is now a device, socket or pipe", path)
		case c.From.Kind == Folder && (c.To.Kind == File || c.To.Kind == Link):
			whole = append(whole, path)
		case covered[filepath.Dir(path)]:
			covered[path] = true
		default:
			entries = append(entries, c.From)
			covered[path] = c.From.Kind == File || c.From.Kind == Link
		}
	}
	below, err := walk(ctx, whole, math.MaxInt64)
	entries = append(entries, below...)
	slices.SortFunc(entries, byPath)
	return entries, err
}

func (s *Store) place(ctx context.Context, c Change) error {
	path := string(c.To.Path)
	if c.From.Kind == Folder && (c.To.Kind == Folder || c.To.Kind == Absent) {
		return os.Chmod(path, c.From.Mode|0o700)
	}
	// One file replaces another in a single step; anything else has to make way.
	if c.From.Kind != File || c.To.Kind != File {
		if err := os.RemoveAll(path); err != nil || c.To.Kind == Absent {
			return err
		}
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	switch c.To.Kind {
	case Folder:
		return os.Mkdir(path, 0o700)
	case Link:
		return os.Symlink(string(c.To.Target), path)
	}
	tmp, err := os.CreateTemp(filepath.Dir(path), ".belay-*.tmp")
	if err != nil {
		return err
	}
	defer os.Remove(tmp.Name())
	_, _, err = copyHashed(ctx, tmp, s.object(c.To.Hash))
	if err := errors.Join(err, tmp.Chmod(c.To.Mode), tmp.Close()); err != nil {
		return err
	}
	return os.Rename(tmp.Name(), path)
}
