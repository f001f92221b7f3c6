package checkpoint

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/belay-hooks/belay/internal/base/files"
)

// maxChanges is how many changes a workspace keeps.
const maxChanges = 5000

// charge is the room that one change takes beside all that is newer in its workspace.
type charge struct {
	time time.Time
	size int64
}

// Prune drops what is past the age limit, and then the oldest changes of all workspaces until half
// of the room for them is free. In the workspace at root it keeps the present state, the latest
// change and the latest loss. Hooks go on meanwhile: they only wait while a workspace's files are switched.
func (s *Store) Prune(ctx context.Context, root string) error {
	lock, err := files.Lock(filepath.Join(s.dir, "prune.lock"), 0)
	if err != nil {
		return err
	}
	defer lock.Close()
	files.Sweep(filepath.Join(s.dir, ticketFolder), "*", 24*time.Hour)

	cutoff := s.cutoff(root)
	s.pruneReleased(cutoff)
	var errs []error
	for _, dir := range s.workspaceFolders() {
		errs = append(errs, s.pruneWorkspace(ctx, dir, cutoff, dir == s.folderOf(root)))
	}
	return errors.Join(append(errs, files.Write(filepath.Join(s.dir, prunedName), appendFixed(nil, s.used()), 0o600))...)
}

// cutoff is the moment before which changes go.
func (s *Store) cutoff(root string) time.Time {
	oldest := time.Now().Add(-s.maxAge)
	var charges []charge
	var fixed int64
	released, _ := s.readReleased()
	for _, c := range released {
		for _, e := range c.released.Entries {
			charges = append(charges, charge{c.Time, e.Size})
		}
	}
	for _, dir := range s.workspaceFolders() {
		p, _ := openPack(dir)
		h, _ := readHistory(dir) // pruneWorkspace reports on it
		needed := map[Hash]bool{}
		index, _ := look(filepath.Join(dir, indexName))
		if present := (charge{lastUse(dir), p.mark(readIndex(dir).list, needed) + index.size}); dir == s.folderOf(root) {
			fixed = present.size
		} else {
			charges = append(charges, present)
		}
		for _, c := range slices.Backward(h.changes) {
			const inLog = 1 << 10
			charges = append(charges, charge{c.Time, p.markChange(c, needed) + inLog})
		}
		p.close()
	}
	slices.SortStableFunc(charges, func(a, b charge) int { return b.time.Compare(a.time) })
	room := (s.capacity - fixed) / 2
	for _, c := range charges {
		if room -= c.size; room < 0 && c.time.After(oldest) {
			return c.time.Add(1)
		}
	}
	return oldest
}

func lastUse(dir string) time.Time {
	index, _ := look(filepath.Join(dir, indexName))
	latest := time.Unix(0, index.modified)
	if c := latestIn(dir); c != nil && c.Time.After(latest) {
		return c.Time
	}
	return latest
}

func (p *pack) markChange(c *Change, needed map[Hash]bool) (size int64) {
	for _, list := range [...]Hash{c.Before, c.After, c.Extra, c.ExtraAfter} {
		size += p.mark(list, needed)
	}
	return size
}

// kept picks the changes that stay. In the workspace in use, the latest change and the latest loss outlast a lack of room.
func (s *Store) kept(changes []*Change, cutoff time.Time, inUse bool) []*Change {
	var kept []*Change
	lossKept := false
	for i, c := range slices.Backward(changes) {
		young := time.Since(c.Time) < s.maxAge
		spared := inUse && (i == len(changes)-1 || young && !lossKept && len(c.Lost) > 0)
		if spared || !c.Time.Before(cutoff) && len(kept) < maxChanges {
			kept, lossKept = append(kept, c), lossKept || len(c.Lost) > 0
		}
	}
	slices.Reverse(kept)
	return kept
}

// pruneWorkspace writes the pack's next generation: most of it with no lock, since a pack only
// grows, and the rest under the lock.
func (s *Store) pruneWorkspace(ctx context.Context, dir string, cutoff time.Time, inUse bool) error {
	old, _ := openPack(dir)
	defer old.close()
	next := &pack{dir: filepath.Join(s.dir, "pruning"), generation: old.generation + 1}
	if err := errors.Join(os.RemoveAll(next.dir), os.Mkdir(next.dir, 0o700)); err != nil {
		return err
	}
	defer os.RemoveAll(next.dir)
	defer next.close()

	h, err := readHistory(dir)
	if err != nil || h.foreign { // there is no telling which contents a later version needs
		return err
	}
	abandoned := !inUse && lastUse(dir).Before(cutoff)
	needed, size := old.needs(s.kept(h.changes, cutoff, inUse))
	worthCopying := !abandoned && size < old.written/10*9
	if worthCopying {
		err = old.carry(ctx, next, needed)
	} else if !abandoned {
		err = old.scrub(ctx)
	}
	if old.close(); err != nil {
		return err
	}

	w, err := s.enter(ctx, "", dir)
	if err != nil {
		return err
	}
	defer w.leave()
	if abandoned && lastUse(dir).Before(cutoff) {
		w.pack.close()
		return os.RemoveAll(dir)
	}
	return w.switchTo(ctx, next, worthCopying, cutoff, inUse)
}

// needs gives the contents of these changes and of the present state, and their size.
func (p *pack) needs(changes []*Change) (needed map[Hash]bool, size int64) {
	needed = map[Hash]bool{}
	size = p.mark(readIndex(p.dir).list, needed)
	for _, c := range changes {
		size += p.markChange(c, needed)
	}
	return needed, size - int64(len(needed)*catalogRecord)
}

// scrub breaks the seal of a pack that has decayed with no write to show for it.
func (p *pack) scrub(ctx context.Context) error {
	bad, err := p.damaged(ctx)
	if len(bad) > 0 {
		return os.Remove(filepath.Join(p.dir, sealName))
	}
	return err
}

// carry copies to next the needed contents that it lacks. A damaged one gets there under another name, or not at all.
func (p *pack) carry(ctx context.Context, next *pack, needed map[Hash]bool) error {
	for _, hash := range p.inOrder() {
		if !needed[hash] || next.has(hash) {
			continue
		}
		if p.places[hash].size <= small {
			if content, err := p.read(hash); err == nil {
				next.put(hash, content)
			}
			continue
		}
		r, _ := p.open(hash)
		if _, _, err := next.putStream(ctx, r); err != nil {
			return err
		}
	}
	return next.commit()
}

// switchTo rewrites the log, and then puts the next generation in place. Its catalog comes last, and makes it count.
func (w *workspace) switchTo(ctx context.Context, next *pack, copying bool, cutoff time.Time, inUse bool) error {
	h, err := readHistory(w.dir)
	if err != nil || h.foreign {
		return err
	}
	kept := w.kept(h.changes, cutoff, inUse)
	if len(kept) < len(h.changes) {
		if err := w.rewriteLog(kept); err != nil {
			return err
		}
	}
	if copying {
		needed, _ := w.pack.needs(kept)
		if err := w.pack.carry(ctx, next, needed); err != nil {
			return err
		}
		intact := w.sealed
		for hash := range needed {
			intact = intact && next.has(hash)
		}
		next.load()
		// The old files are about to go, so the new ones must outlast a power cut.
		if err := errors.Join(files.Append(next.file("catalog"), nil), next.data.Sync()); err != nil {
			return err
		}
		next.close()
		w.pack.close()
		w.pack = &pack{dir: w.dir, generation: next.generation}
		for _, kind := range [...]string{"pack", "catalog"} {
			if err := files.Rename(next.file(kind), w.pack.file(kind)); err != nil {
				return err
			}
		}
		if err := w.resealOrBreak(intact); err != nil {
			return err
		}
	}
	w.removeStale()
	return nil
}

func (w *workspace) resealOrBreak(intact bool) error {
	if intact {
		return w.pack.seal()
	}
	return unlessMissing(os.Remove(filepath.Join(w.dir, sealName)))
}

func (w *workspace) rewriteLog(changes []*Change) error {
	var log []byte
	for _, c := range changes {
		line, err := encodeLine(c)
		if err != nil {
			return err
		}
		log = append(log, line...)
	}
	return files.Write(filepath.Join(w.dir, logName), log, 0o600)
}

// removeStale removes other generations, and what killed processes left. The next pruning tries again.
func (w *workspace) removeStale() {
	all, _ := os.ReadDir(w.dir)
	for _, e := range all {
		path := filepath.Join(w.dir, e.Name())
		kind, _, _ := strings.Cut(e.Name(), "-")
		if (kind == "pack" || kind == "catalog") && path != w.pack.file(kind) || kind == ".belay" {
			_ = os.Remove(path)
		}
	}
}
