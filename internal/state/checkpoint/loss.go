package checkpoint

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/belay-hooks/belay/internal/base/words"
)

// Fate is how a file's work was lost.
type Fate string

// The fates.
const (
	Deleted  Fate = "deleted"
	Emptied  Fate = "emptied"
	Reverted Fate = "reverted"
	Replaced Fate = "replaced"
)

// Loss is content that a change took away, and that no other file, commit or stash holds.
type Loss struct {
	Path Name `json:"path"`
	Fate Fate `json:"fate"`
	// Skip says why the checkpoint cannot bring it back, if it cannot.
	Skip Skip `json:"skip,omitempty"`
}

// suspect is a file whose content is gone from the workspace, until something shows that it was no loss.
type suspect struct {
	*Delta
	fate    Fate
	setBack bool // it is now an older version of git's, or close to the committed one
	cleared bool
}

// losses finds what a change lost. When time runs out, a file that is gone or empty counts as
// lost, and one that only differs as edited.
func (w *workspace) losses(ctx context.Context, c *Change, deltas []Delta) []Loss {
	sieve := w.newSieve(ctx)
	losses, suspects := lostHistories(deltas, sieve), w.suspects(c, deltas)
	repos := w.repositories(ctx, suspects, deltas)
	for _, repo := range repos {
		defer repo.close()
		repo.clearInBulk("HEAD")
	}
	for _, s := range suspects {
		s.cleared = s.cleared || ctx.Err() == nil && !sieve.isWork(s.Path())
	}
	for _, repo := range repos {
		repo.compareWithHead(c.Time)
		repo.findOlderVersions(c.Time)
	}
	for _, s := range suspects {
		if !s.cleared && s.fate == "" {
			s.fate = w.fateOfContent(ctx, s)
			s.cleared = s.fate == ""
		}
	}
	for _, repo := range repos {
		repo.searchHistory()
	}
	gained := sync.OnceValue(func() passage { return w.gained(ctx, deltas) })
	for _, s := range suspects {
		if !s.cleared && w.heldWork(ctx, s, gained) {
			losses = append(losses, Loss{Name(s.Path()), s.fate, s.From.Skip})
		}
	}
	return losses
}

// lostHistories names the repositories whose history was deleted. A nested one has only moved if another has come.
func lostHistories(deltas []Delta, sieve *sieve) (losses []Loss) {
	isStore := func(e Entry) bool { return isHistory(filepath.Base(e.Path)) && (e.Kind == Folder || e.Skip == History) }
	moved := slices.ContainsFunc(deltas, func(d Delta) bool { return d.From.Kind == Absent && isStore(d.To) })
	for _, d := range deltas {
		if isStore(d.From) && d.To.Kind == Absent && (d.From.Skip == History || !moved && sieve.isWork(filepath.Dir(d.Path()))) {
			losses = append(losses, Loss{Name(d.Path()), Deleted, d.From.Skip})
		}
	}
	return losses
}

// heldWork reports whether a file had something worth a word, which the change did not move into other files.
func (w *workspace) heldWork(ctx context.Context, s *suspect, gained func() passage) bool {
	old, ok := w.readForComparing(ctx, s.From)
	switch {
	case !ok:
		return true
	case isCompiled(old), isBlank(old):
		return false
	case len(gained().lines) == 0:
		return true
	}
	now, _ := w.readForComparing(ctx, s.To)
	return !onlyIn(old, now).movedTo(gained())
}

// suspects picks the files whose content no file has any more.
func (w *workspace) suspects(c *Change, deltas []Delta) []*suspect {
	var suspects []*suspect
	claims, gone := c.claimed(), map[Hash]bool{}
	for i, d := range deltas {
		var fate Fate
		switch intent, _ := claims.at(d.Path()); {
		case d.From.Kind == Link && d.To.Kind == Absent:
			fate = Deleted
		case d.From.Kind != File || d.From.Size == 0 || d.From.Hash == d.To.Hash:
			continue
		case d.To.Kind != File:
			fate = Deleted
		case d.To.Size == 0:
			fate = Emptied
		case intent == Edits, d.From.Skip != Saved, d.To.Skip != Saved:
			continue
		}
		suspects, gone[d.From.Hash] = append(suspects, &suspect{Delta: &deltas[i], fate: fate}), true
	}
	if len(suspects) == 0 {
		return nil
	}
	if w.index != nil {
		w.index.top.strike(gone)
	}
	packed := map[string]bool{}
	for _, d := range deltas {
		if ending := filepath.Ext(d.Path()); d.To.Kind == File && words.Has(".gz .bz2 .xz .zst .lz4 .br .zip .gpg .age", ending) {
			packed[strings.TrimSuffix(d.Path(), ending)] = true
		}
	}
	return slices.DeleteFunc(suspects, func(s *suspect) bool {
		return !gone[s.From.Hash] || packed[s.Path()]
	})
}

// strike takes the contents that lie below n out of a set. For a skipped file that goes by its
// modification time, which a move keeps.
func (n *node) strike(contents map[Hash]bool) {
	for i := range n.children {
		child := &n.children[i]
		if child.Kind == File || child.Kind == Link {
			delete(contents, child.Hash)
		}
		child.strike(contents)
	}
}

// maxCompared is the largest file whose words are compared.
const maxCompared = 8 << 20

func (w *workspace) readForComparing(ctx context.Context, e Entry) ([]byte, bool) {
	if e.Kind != File || e.Skip != Saved || e.Size > maxCompared || ctx.Err() != nil {
		return nil, false
	}
	content, err := w.pack.read(e.Hash)
	return content, err == nil
}

// fateOfContent tells a file that was edited, which has no fate, from one that was emptied, replaced or set back.
func (w *workspace) fateOfContent(ctx context.Context, s *suspect) Fate {
	old, haveOld := w.readForComparing(ctx, s.From)
	now, haveNow := w.readForComparing(ctx, s.To)
	switch {
	case haveNow && isBlank(now):
		return Emptied
	case haveOld && haveNow && isReplaced(old, now), (!haveOld || !haveNow) && s.To.Size < s.From.Size/10:
		return Replaced
	case s.setBack && !sameButLayout(old, now):
		return Reverted
	}
	return ""
}

// gained gathers the text that a change added to any file, where moved code turns up.
func (w *workspace) gained(ctx context.Context, deltas []Delta) passage {
	all, room := passage{bag{}, bag{}}, int64(maxCompared)
	for _, d := range deltas {
		if d.To.Size > room || d.To.Hash == d.From.Hash {
			continue
		}
		if now, ok := w.readForComparing(ctx, d.To); ok && !isBinary(now) {
			old, _ := w.readForComparing(ctx, d.From)
			added := onlyIn(now, old)
			maps.Copy(all.lines, added.lines)
			maps.Copy(all.phrases, added.phrases)
			room -= d.To.Size
		}
	}
	return all
}
