package checkpoint

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"io"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/base/task"
)

// save makes a checkpoint of the workspace, and notes in w.missed the work that it lacks. Once the
// walk is done, a lack of time or room only leaves files out. If the store cannot be written, the
// checkpoint is still good in this process, and [pack.broken] says so.
func (w *workspace) save(ctx context.Context) (Hash, error) {
	x, err := w.trustedIndex(ctx)
	if err != nil {
		return Hash{}, err
	}
	walk := &walk{sieve: w.newSieve(ctx), own: files.Resolve(w.settings.StateDir), start: time.Now()}
	if err := walk.run(ctx, w.root, &x.top); err != nil {
		w.index = nil
		return Hash{}, err
	}
	if err := w.readAll(ctx, walk); err != nil {
		w.index = nil
		return Hash{}, err
	}
	w.missed, walk.unread = walk.missed, nil
	relist := walk.changed.Load() || !x.list.isSet()
	if relist {
		x.list = w.pack.writeList(x.entries())
	}
	if (relist || walk.restamped.Load()) && w.pack.commit() == nil {
		_ = x.write(w.dir, int(walk.count.Load())) // the old index is still true of the files that it names
	}
	return x.list, nil
}

// readAll stores the content of the files that a walk found changed. Small files go first and
// nested histories last, so that a lack of time or room leaves out as little work as it can.
func (w *workspace) readAll(ctx context.Context, walk *walk) error {
	if len(walk.unread) == 0 {
		return nil
	}
	rank := func(u unread) int64 {
		if u.in.history {
			return u.Size + w.capacity
		}
		return u.Size / (64 << 10)
	}
	slices.SortStableFunc(walk.unread, func(a, b unread) int { return cmp.Compare(rank(a), rank(b)) })
	var next atomic.Int64
	var running sync.WaitGroup
	errs := make([]error, min(workers(), len(walk.unread)))
	for i := range errs {
		running.Go(func() {
			errs[i] = task.Safely(func() error {
				var buffer bytes.Buffer
				for n := next.Add(1); n <= int64(len(walk.unread)); n = next.Add(1) {
					w.readOne(ctx, walk, walk.unread[n-1], &buffer)
				}
				return nil
			})
		})
	}
	running.Wait()
	return errors.Join(errs...)
}

func (w *workspace) readOne(ctx context.Context, walk *walk, u unread, buffer *bytes.Buffer) {
	e, at, path := u.Entry, u.stamp, u.in.join(u.Path)
	e.Skip = Saved
	switch {
	case e.Kind == File && e.Mode&0o100 != 0 && isBuiltProgram(walk.sieve, u):
		e = e.skipped(Rebuildable, at)
	case e.Size > w.maxFile:
		e = e.skipped(TooLarge, at)
	case u.retry && u.Skip == NoRoom && e.Size > w.room().Load():
		e = u.Entry
	default:
		switch err := w.store(ctx, &e, path, buffer); {
		case err == nil:
		case files.Missing(err):
			e = Entry{Path: e.Path}
		case ctx.Err() != nil:
			e = e.skipped(NoTime, at)
		case errors.Is(err, errNoRoom):
			e = e.skipped(NoRoom, at)
		default:
			e = e.skipped(Unreadable, at)
		}
	}
	if walk.set(u.node, e); at.settled(walk.start) {
		u.stamp = at
	} else {
		u.stamp = stamp{}
	}
	if e.Skip.missed() {
		walk.miss(e, path)
	}
}

// settled reports whether a file that was read after start could not change again and keep its
// stamp. It could within one tick of the file system's clock; such a file is read again next time.
func (s stamp) settled(start time.Time) bool {
	tick := 50 * time.Millisecond
	if s.changed%int64(time.Second) == 0 || s.modified == s.changed && s.changed%int64(10*time.Millisecond) == 0 {
		tick = 3 * time.Second // a clock of whole seconds, or FAT's two
	}
	return s.changed < start.Add(-tick).UnixNano()
}

// isBuiltProgram knows the program that a build leaves beside its source, under a name of its own.
func isBuiltProgram(v *sieve, u unread) bool {
	f, err := files.Open(u.in.join(u.Path))
	if err != nil {
		return false
	}
	defer f.Close()
	head := make([]byte, 4)
	_, err = io.ReadFull(f, head)
	return err == nil && isCompiled(head) && !u.in.history && v.ignores(u.in, u.Path, false) && !v.gitTracks(u.in.repo, f.Name())
}

// store puts the content of a file or link into the pack, and sets the entry's hash and size to
// those of what it read. A copy that is there already is checked before it is trusted.
func (w *workspace) store(ctx context.Context, e *Entry, path string, buffer *bytes.Buffer) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	content, err := openContent(e.Kind, path)
	if err != nil {
		return err
	}
	defer content.Close()
	buffer.Reset()
	size, err := buffer.ReadFrom(io.LimitReader(content, small+1))
	hash := Hash(sha256.Sum256(buffer.Bytes()))
	if size > small && err == nil {
		hash, size, err = copyHashed(ctx, io.Discard, io.MultiReader(buffer, content))
	}
	if err != nil {
		return err
	}
	if w.pack.copyTo(ctx, io.Discard, hash) != nil {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if hash, size, err = w.add(ctx, hash, size, buffer.Bytes(), content); err != nil {
			return err
		}
	}
	e.Hash, e.Size = hash, size
	return nil
}

// add stores a content that the pack lacks: a small one from memory, a large one by reading it again.
func (w *workspace) add(ctx context.Context, hash Hash, size int64, read []byte, content io.ReadSeeker) (Hash, int64, error) {
	const bookkeeping = 200 // in the catalog, the list and the index
	if cost := size + bookkeeping; w.room().Add(-cost) < 0 || w.pack.broken() != nil {
		w.room().Add(cost)
		return hash, size, errors.Join(errNoRoom, w.pack.broken())
	}
	if w.pack.has(hash) && w.pack.copyTo(ctx, io.Discard, hash) != nil {
		w.pack.forget(hash)
	}
	if size <= small {
		w.pack.put(hash, read)
		return hash, size, nil
	}
	if _, err := content.Seek(0, io.SeekStart); err != nil {
		return hash, size, err
	}
	return w.pack.putStream(ctx, io.LimitReader(content, size))
}

// linkContent is a link's target, as a content.
type linkContent struct{ *bytes.Reader }

func (linkContent) Close() error { return nil }

func openContent(kind Kind, path string) (io.ReadSeekCloser, error) {
	if kind == Link {
		target, err := os.Readlink(path)
		return linkContent{bytes.NewReader([]byte(target))}, err
	}
	return files.Open(path)
}
