package checkpoint

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/belay-hooks/belay/internal/base/files"
)

// A hook that ran out of time leaves this mark beside the workspace's folder. While the keeper
// catches up, later hooks do not wait for it. If even an unchanged tree takes longer than the
// budget, the keeper writes that time into the mark, and hooks leave the tree alone for a while.
const (
	behindSuffix = ".behind"
	keeperSuffix = ".keeper"
	slowPause    = 20 // times as long as the tree takes
)

func (s *Store) fallBehind(dir string) {
	_ = files.Write(dir+behindSuffix, nil, 0o600) // or else the next hook waits too
}

// behind says why a hook should not try a checkpoint now, if it should not.
func (s *Store) behind(dir string) error {
	st, err := look(dir + behindSuffix)
	if err != nil {
		return nil
	}
	mark, _ := files.Read(dir+behindSuffix, 100)
	if took, _ := time.ParseDuration(string(mark)); took > s.maxTime && time.Since(time.Unix(0, st.modified)) < slowPause*took {
		return s.late()
	}
	keeper, err := files.LockShared(dir+keeperSuffix, 0)
	if errors.Is(err, files.ErrBusy) {
		return fmt.Errorf("%w, and goes on in the background", s.late())
	} else if err == nil {
		_ = keeper.Close()
	}
	return nil
}

// Keep does the slow work, for a process that nobody waits for: it saves the workspace at root,
// if there is one, however long that takes, and prunes the store.
func (s *Store) Keep(ctx context.Context, root string) error {
	if s.dir == "" {
		return errNoState
	}
	var err error
	if root != "" {
		err = s.catchUp(ctx, root)
	}
	if s.pruningIsDue(s.used()) {
		err = errors.Join(err, s.Prune(ctx, root))
	}
	return err
}

func (s *Store) catchUp(ctx context.Context, root string) error {
	dir := s.folderOf(root)
	keeper, err := files.Lock(dir+keeperSuffix, 100*time.Millisecond)
	if err != nil {
		return err
	}
	defer keeper.Close()
	once := func() (time.Duration, error) {
		w, err := s.enter(ctx, root, dir)
		if err != nil {
			return 0, err
		}
		defer w.leave()
		start := time.Now()
		_, err = w.save(ctx)
		return time.Since(start), err
	}
	took, err := once()
	if took > s.maxTime && err == nil {
		took, err = once()
	}
	if took > s.maxTime {
		return errors.Join(err, files.Write(dir+behindSuffix, []byte(took.String()), 0o600))
	}
	return errors.Join(err, unlessMissing(os.Remove(dir+behindSuffix)))
}

// prunedName holds the size of the store after the last pruning, and dates it.
const prunedName = "pruned"

// pruningIsDue is true once a day, and when the store has used up half of the room that the last pruning left.
func (s *Store) pruningIsDue(used int64) bool {
	file := filepath.Join(s.dir, prunedName)
	st, err := look(file)
	if err != nil {
		_ = files.Write(file, appendFixed(nil, 0), 0o600) // a new store has nothing to prune
		st.modified = time.Now().UnixNano()
	}
	if time.Since(time.Unix(0, st.modified)) > min(24*time.Hour, s.maxAge) {
		return true
	}
	if used < s.capacity/4*3 {
		return false
	}
	mark, _ := files.Read(file, 100)
	left := (&decoder{rest: string(mark)}).fixed()
	return used > left+max((s.capacity-left)/2, s.capacity/50)
}

// pruningIsDue measures the store only if this hook added to it.
func (w *workspace) pruningIsDue() bool {
	used := w.full
	if used > 0 {
		used = max(used, w.used())
	}
	// Files that found no room may find some once older changes are gone.
	for _, e := range w.missed {
		if st, _ := look(filepath.Join(w.Store.dir, prunedName)); e.Skip == NoRoom {
			return w.Store.pruningIsDue(used) || time.Since(time.Unix(0, st.modified)) > time.Minute
		}
	}
	return w.Store.pruningIsDue(used)
}
