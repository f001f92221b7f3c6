package snapshot

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/base/places"
)

// Save keeps the files, links and folders at paths, within the store's budget of size and time.
// The caller describes the snapshot in about. With nothing to keep it returns nil and no error.
func (s *Store) Save(ctx context.Context, about Snapshot, paths []string) (*Snapshot, error) {
	snap, err := s.inTime(ctx, func(ctx context.Context) (*Snapshot, error) {
		var err error
		if about.Entries, err = s.survey(ctx, paths); err != nil || len(about.Entries)+len(about.Refs) == 0 {
			return nil, err
		}
		unlock, err := s.share()
		if err != nil {
			return nil, err
		}
		defer unlock()
		about.Parents = parents(about.Entries, files.Resolve(about.Project))
		return s.keep(ctx, &about)
	})
	// A full disk gets back at once what was copied in vain. What one hook has no time to prune, the next one does.
	if errors.Is(err, syscall.ENOSPC) || (snap != nil || err != nil) && s.dir != "" && s.overdue() {
		_, _ = s.inTime(ctx, func(context.Context) (*Snapshot, error) { return nil, s.prune() })
	}
	return snap, err
}

// Check gives the error that [Store.Save] would give for the size of paths. It writes nothing.
func (s *Store) Check(ctx context.Context, paths []string) error {
	_, err := s.inTime(ctx, func(ctx context.Context) (*Snapshot, error) {
		_, err := s.survey(ctx, paths)
		return nil, err
	})
	return err
}

// inTime stops waiting for work when the budget is spent, even if a disk or a lock hangs.
func (s *Store) inTime(ctx context.Context, work func(context.Context) (*Snapshot, error)) (*Snapshot, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, s.maxTime, fmt.Errorf("it would take longer than the budget of %v", s.maxTime))
	defer cancel()
	var snap *Snapshot
	done := make(chan error, 1)
	go func() {
		var err error
		snap, err = work(ctx)
		done <- err
	}()
	select {
	case err := <-done:
		return snap, err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

func (s *Store) survey(ctx context.Context, paths []string) ([]Entry, error) {
	if s.dir == "" {
		return nil, errors.New("there is no state folder, since HOME is not set")
	}
	return walk(ctx, paths, s.maxBytes)
}

// walk lists what lies at and below paths, without reading it. It follows no link.
func walk(ctx context.Context, paths []string, maxBytes int64) ([]Entry, error) {
	var entries []Entry
	seen := map[string]bool{}
	room := maxBytes
	for _, root := range paths {
		root = filepath.Join(files.Resolve(filepath.Dir(root)), filepath.Base(root))
		err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
			if seen[path] && err == nil || files.Missing(err) {
				return nil
			} else if err != nil {
				return err
			}
			seen[path] = true
			e, err := inspect(path)
			if room -= e.Size; room < 0 {
				return fmt.Errorf("it would be larger than the budget of %d MB", maxBytes>>20)
			}
			if e.Kind != Absent && e.Kind != "" {
				entries = append(entries, e)
			}
			return errors.Join(err, context.Cause(ctx))
		})
		if err != nil {
			return nil, err
		}
	}
	slices.SortFunc(entries, byPath)
	return entries, nil
}

// parents describes the folders between project and entries that are no entries themselves.
func parents(entries []Entry, project string) []Entry {
	var folders []Entry
	seen := map[string]bool{project: true}
	for _, e := range entries {
		seen[string(e.Path)] = true
		for dir := filepath.Dir(string(e.Path)); !seen[dir] && places.Within(dir, project); dir = filepath.Dir(dir) {
			seen[dir] = true
			if folder, _ := inspect(dir); folder.Kind == Folder { // without it, only its mode is lost
				folders = append(folders, folder)
			}
		}
	}
	return folders
}

func byPath(a, b Entry) int { return strings.Compare(string(a.Path), string(b.Path)) }

// inspect describes one path, but for its hash. A socket, FIFO or device has no kind.
func inspect(path string) (Entry, error) {
	e := Entry{Path: Name(path)}
	info, err := os.Lstat(path)
	switch {
	case files.Missing(err):
		e.Kind, err = Absent, nil
	case err != nil:
	case info.Mode().IsRegular():
		e.Kind, e.Mode, e.Size = File, info.Mode(), info.Size()
	case info.IsDir():
		e.Kind, e.Mode = Folder, info.Mode()&^fs.ModeDir
	case info.Mode()&fs.ModeSymlink != 0:
		var target string
		target, err = os.Readlink(path)
		e.Kind, e.Target = Link, Name(target)
	}
	return e, err
}

// share keeps pruning away, which would take content that no manifest names yet for garbage.
func (s *Store) share() (unlock func(), err error) {
	if err := os.MkdirAll(s.object(""), 0o700); err != nil {
		return nil, err
	}
	return s.lock(os.O_RDONLY)
}

// lock is shared when the file is opened for reading, and else exclusive. It ends with the process.
func (s *Store) lock(mode int) (unlock func(), err error) {
	take := files.Lock
	if mode == os.O_RDONLY {
		take = files.LockShared
	}
	f, err := take(filepath.Join(s.dir, "lock"), time.Minute)
	if err != nil {
		return nil, err
	}
	return func() { _ = f.Close() }, nil
}

// keep stores the content of snap's entries, then its manifest.
func (s *Store) keep(ctx context.Context, snap *Snapshot) (*Snapshot, error) {
	if err := s.charge(snap); err != nil {
		return nil, err
	}
	for i := range snap.Entries {
		if e := &snap.Entries[i]; e.Kind == File {
			if err := s.take(ctx, e); err != nil {
				return nil, err
			}
		}
	}
	snap.Project = files.Resolve(snap.Project)
	// A host may ask about one call twice, and an agent may repeat a call that was held.
	if names, _ := s.manifests(); len(names) > 0 {
		last, err := s.read(names[0])
		if err == nil && time.Since(last.Time) < time.Hour && last.Project == snap.Project && last.Before == snap.Before &&
			slices.Equal(last.Entries, snap.Entries) && slices.Equal(last.Refs, snap.Refs) {
			return last, nil
		}
	}
	snap.Version, snap.ID, snap.Time = formatVersion, fmt.Sprintf("%08x", rand.Uint32()), time.Now().UTC()
	if err := s.write(snap); err != nil {
		return nil, err
	}
	return snap, nil
}

// take copies a file into the store, and sets the entry's hash and size to those of the copy.
func (s *Store) take(ctx context.Context, e *Entry) error {
	tmp, err := os.CreateTemp(s.object(""), "partial-")
	if err != nil {
		return err
	}
	defer os.Remove(tmp.Name())
	e.Hash, e.Size, err = copyHashed(ctx, tmp, string(e.Path))
	if err = errors.Join(err, tmp.Close()); err != nil {
		return err
	}
	if info, err := os.Stat(s.object(e.Hash)); err == nil && info.Size() == e.Size {
		return nil
	}
	return os.Rename(tmp.Name(), s.object(e.Hash))
}

// copyHashed copies the file at path to w.
func copyHashed(ctx context.Context, w io.Writer, path string) (hash string, size int64, err error) {
	f, err := files.Open(path)
	if err != nil {
		return "", 0, err
	}
	defer f.Close()
	defer context.AfterFunc(ctx, func() { _ = f.Close() })()
	sum := sha256.New()
	if size, err = io.Copy(io.MultiWriter(w, sum), f); ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return hex.EncodeToString(sum.Sum(nil)), size, err
}
