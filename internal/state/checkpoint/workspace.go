package checkpoint

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/base/places"
)

var errNoState = errors.New("there is no state folder, since HOME is not set")

// workspace is one workspace's part of the store, for as long as its lock is held.
type workspace struct {
	*Store
	root, dir string
	lock      io.Closer
	pack      *pack
	sealed    bool
	index     *index  // nil until it is needed
	missed    []Entry // the work that the last checkpoint lacks

	// room is how many more bytes may be stored. It is measured when the first are about to be.
	room func() *atomic.Int64
	full int64 // the bytes that the store held then
}

// enter waits for its turn at the part of the store in dir, which belongs to the workspace at root.
func (s *Store) enter(ctx context.Context, root, dir string) (*workspace, error) {
	if s.dir == "" {
		return nil, errNoState
	}
	patience := 10 * time.Minute
	if deadline, set := ctx.Deadline(); set {
		patience = time.Until(deadline)
	}
	// The lock lies beside the folder, which pruning may remove.
	lock, err := files.Lock(dir+".lock", patience)
	if errors.Is(err, files.ErrBusy) {
		return nil, fmt.Errorf("%w: %w", s.late(), err)
	} else if err != nil {
		return nil, err
	}
	w := s.unlocked(root, dir)
	if w.lock = lock; !w.sealed {
		w.pack.err = os.MkdirAll(dir, 0o700)
	}
	w.removeTemporaries()
	return w, nil
}

// visit is enter for a person, who can still look and restore where nothing can be written.
func (s *Store) visit(ctx context.Context, root, dir string) (*workspace, error) {
	w, err := s.enter(ctx, root, dir)
	if err != nil && !errors.Is(err, files.ErrBusy) {
		w = s.unlocked(root, dir)
		w.pack.err, err = err, nil
	}
	return w, err
}

func (s *Store) unlocked(root, dir string) *workspace {
	w := &workspace{Store: s, root: root, dir: dir}
	w.pack, w.sealed = openPack(dir)
	w.room = sync.OnceValue(w.measureRoom)
	return w
}

func (w *workspace) leave() {
	_ = w.pack.commit() // of what nothing names yet, so that it need not be copied again
	if w.pack.close(); w.lock != nil {
		_ = w.lock.Close()
	}
}

// measureRoom keeps the store within its capacity, and leaves the disk a twentieth of its size, up to 1 GB.
func (w *workspace) measureRoom() *atomic.Int64 {
	w.full = w.used()
	room := w.capacity - w.full
	if free, total, err := diskSpace(w.Store.dir); err == nil && total > 0 {
		room = min(room, free-min(total/20, 1<<30))
	}
	var counter atomic.Int64
	counter.Store(room)
	return &counter
}

// unlimited is lent to a restore, so that it can save all that it replaces, whatever its size.
const unlimited = math.MaxInt64 / 2

// mend checks a pack whose seal is broken. The index goes first, as it vouches for what the pack holds.
func (w *workspace) mend(ctx context.Context) error {
	if w.sealed {
		return nil
	}
	if err := os.Remove(filepath.Join(w.dir, indexName)); err != nil && !files.Missing(err) {
		w.pack.err = err
	}
	if err := w.pack.mend(ctx); err != nil {
		return err
	}
	w.sealed, w.index = true, &index{}
	return nil
}

func (w *workspace) trustedIndex(ctx context.Context) (*index, error) {
	if err := w.mend(ctx); err != nil {
		return nil, err
	}
	if w.index == nil {
		w.index = readIndex(w.dir)
	}
	return w.index, nil
}

// relative gives a path as the index and the lists of a workspace write it.
func (w *workspace) relative(path string) (rel string, inside bool) {
	if path == w.root || !places.Within(path, w.root) {
		return "", false
	}
	return strings.TrimPrefix(filepath.ToSlash(path[len(w.root):]), "/"), true
}

func (w *workspace) absolute(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(w.root, filepath.FromSlash(path))
}

// ErrLate is the cause of an error where time ran out.
var ErrLate = errors.New("it would take longer than the budget")

func (s *Store) late() error { return fmt.Errorf("%w of %v", ErrLate, s.maxTime) }

// budget bounds one step of a hook's work.
func (s *Store) budget(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, s.maxTime, s.late())
}
