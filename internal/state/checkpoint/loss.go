package checkpoint

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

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
	Delta
	fate    Fate
	cleared bool
}

// losses finds what a change lost. When time runs out, a file that is gone or empty counts as
// lost, and one that only differs as edited.
func (w *workspace) losses(ctx context.Context, c *Change, deltas []Delta) []Loss {
	var losses []Loss
	if i := slices.IndexFunc(deltas, func(d Delta) bool { return d.From.Skip == History && d.To.Kind == Absent }); i >= 0 {
		losses = append(losses, Loss{Name(deltas[i].Path()), Deleted, History})
	}
	suspects := w.suspects(ctx, c, deltas)
	repos := w.repositories(ctx, suspects)
	for _, repo := range repos {
		defer repo.close()
		repo.compareWithHead(c.Time)
	}
	for _, s := range suspects {
		if !s.cleared && s.fate == "" {
			s.fate = w.fateOfContent(ctx, s.Delta)
			s.cleared = s.fate == ""
		}
	}
	for _, repo := range repos {
		repo.searchHistory()
	}
	var gained *likeness
	for _, s := range suspects {
		if s.cleared {
			continue
		}
		if gained == nil {
			gained = w.gained(ctx, deltas)
		}
		if old, ok := w.readForComparing(ctx, s.From); !ok || !isCompiled(old) && !isBlank(old) && (s.fate == Reverted || !gained.holds(old)) {
			losses = append(losses, Loss{Name(s.Path()), s.fate, s.From.Skip})
		}
	}
	return losses
}

// suspects picks the files of work whose content no file has any more.
func (w *workspace) suspects(ctx context.Context, c *Change, deltas []Delta) []*suspect {
	var suspects []*suspect
	claims, gone := c.claimed(), map[Hash]bool{}
	for _, d := range deltas {
		s := &suspect{Delta: d}
		switch intent, _ := claims.at(d.Path()); {
		case d.From.Kind != File || d.From.Size == 0 || d.From.Hash == d.To.Hash:
			continue
		case d.To.Kind != File:
			s.fate = Deleted
		case d.To.Size == 0:
			s.fate = Emptied
		case intent == Edits, d.From.Skip != Saved, d.To.Skip != Saved:
			continue
		}
		suspects, gone[d.From.Hash] = append(suspects, s), true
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
	sieve := w.newSieve(ctx)
	return slices.DeleteFunc(suspects, func(s *suspect) bool {
		return !gone[s.From.Hash] || packed[s.Path()] || ctx.Err() == nil && !sieve.isWork(s.Path())
	})
}

// strike takes the contents that lie below n out of a set. For a skipped file that goes by its
// modification time, which a move keeps.
func (n *node) strike(contents map[Hash]bool) {
	for i := range n.children {
		child := &n.children[i]
		if child.Kind == File {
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

// fateOfContent tells a file that was edited, which has no fate, from one that was emptied or replaced.
func (w *workspace) fateOfContent(ctx context.Context, d Delta) Fate {
	old, haveOld := w.readForComparing(ctx, d.From)
	now, haveNow := w.readForComparing(ctx, d.To)
	switch {
	case haveNow && isBlank(now):
		return Emptied
	case haveOld && haveNow && isReplaced(old, now), (!haveOld || !haveNow) && d.To.Size < d.From.Size/10:
		return Replaced
	}
	return ""
}

// gained gathers the text that a change added to any file, where moved code turns up.
func (w *workspace) gained(ctx context.Context, deltas []Delta) *likeness {
	all, room := &likeness{}, int64(maxCompared)
	for _, d := range deltas {
		if d.To.Size > room || d.To.Hash == d.From.Hash {
			continue
		}
		if now, ok := w.readForComparing(ctx, d.To); ok {
			old, _ := w.readForComparing(ctx, d.From)
			all.addNew(old, now)
			room -= d.To.Size
		}
	}
	return all
}
