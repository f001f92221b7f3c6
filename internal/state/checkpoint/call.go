package checkpoint

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/base/paths"
)

// Begun is how saving went before a call.
type Begun struct {
	// Change is nil if nothing at all was saved.
	Change *Change
	// NamedErr says why the named files were not saved, and Err why the workspace was not.
	NamedErr, Err error
	// Missed is the work that the checkpoint lacks, by absolute path.
	Missed []Entry
	// NeedsKeeping asks the caller to run [Store.Keep] in the background.
	NeedsKeeping bool
}

// Begin opens a change, of which about gives the root, the call and its claims, and an id to
// begin the same change anew. It saves the named files and, if whole is set, the workspace.
func (s *Store) Begin(ctx context.Context, about Change, named []string, whole bool) Begun {
	var b Begun
	dir := s.folderOf(about.Root)
	if whole {
		b.Err = s.behind(dir)
	}
	if b.Err == nil {
		if b = s.begin(ctx, dir, about, named, whole); b.Change != nil || !errors.Is(b.Err, ErrLate) {
			return b
		}
		s.fallBehind(dir)
		b.NeedsKeeping = true
	}
	// While the workspace's own part of the store is busy, named files go to a second one.
	if len(named)+len(about.Refs) > 0 {
		aside := s.begin(ctx, dir+"-named", about, named, false)
		b.Change, b.NamedErr = aside.Change, aside.NamedErr
	}
	return b
}

func (s *Store) begin(ctx context.Context, dir string, c Change, named []string, whole bool) (b Begun) {
	ctx, cancel := s.budget(ctx)
	defer cancel()
	w, err := s.enter(ctx, c.Root, dir)
	if err != nil {
		return Begun{NamedErr: err, Err: err}
	}
	defer w.leave()

	var entries []Entry
	if len(named) > 0 {
		entries, b.NamedErr = w.saveNamed(ctx, named)
	}
	if whole {
		c.Before, b.Err = w.save(ctx)
		b.Missed = w.missed
	}
	if b.NeedsKeeping = w.pruningIsDue(); ctx.Err() != nil && whole {
		s.fallBehind(dir)
		b.NeedsKeeping = true
	}
	if c.Extra = w.listExtra(entries, c.Before); !c.Before.isSet() && !c.Extra.isSet() && len(c.Refs) == 0 {
		return b
	}
	c.ID, c.Time = cmp.Or(c.ID, w.repeated(&c), newID()), time.Now().UTC()
	if err := w.note(&c); err != nil {
		return Begun{NamedErr: err, Err: err, NeedsKeeping: b.NeedsKeeping}
	}
	b.Change = &c
	return b
}

// repeated gives the id of an open change that is this one again. A host may ask about one call
// twice, and an agent may repeat a call that was held.
func (w *workspace) repeated(c *Change) string {
	const lookBack = 8
	closed := map[string]bool{}
	for earlier := range recent(w.dir) {
		same := earlier.Key.Input == c.Key.Input && earlier.Before == c.Before && earlier.Extra == c.Extra && slices.Equal(earlier.Refs, c.Refs)
		sameCall := earlier.Key.Call == c.Key.Call || earlier.Key.Call == "" || c.Key.Call == "" || earlier.Held
		if same && sameCall && !closed[earlier.ID] && earlier.Ended.IsZero() && !earlier.After.isSet() {
			return earlier.ID
		}
		if closed[earlier.ID] = true; len(closed) >= lookBack {
			break
		}
	}
	return ""
}

// Ticket leads from a call's result to its change. A read-only call has none, which one failed open shows.
type Ticket struct {
	Root   Name   `json:"root"`
	Folder string `json:"folder"`
	ID     string `json:"id"`
	// Agreed are the paths whose loss needs no word: a person approved it, or the agent dropped a file of its own.
	Agreed []Name `json:"agreed,omitempty"`
	Moves  []Move `json:"moves,omitempty"`
}

// Move is a file or folder that a call says it moves, perhaps to where no checkpoint looks.
type Move struct {
	From Name `json:"from"`
	To   Name `json:"to"`
}

// arrived reports whether a file of the same size now lies where a move was to take this one.
func (t Ticket) arrived(e Entry) bool {
	return slices.ContainsFunc(t.Moves, func(m Move) bool {
		if !paths.Within(e.Path, string(m.From)) {
			return false
		}
		st, err := look(string(m.To) + e.Path[len(m.From):])
		return err == nil && st.kind == e.Kind && (st.size == e.Size || e.Kind != File)
	})
}

const ticketFolder = "open"

func (s *Store) ticketFile(key Key) string {
	return filepath.Join(s.dir, ticketFolder, cmp.Or(key.Call, key.Input))
}

// Await notes that the call of a change may now run.
func (s *Store) Await(c *Change, agreed []Name, moves ...Move) error {
	data, err := json.Marshal(Ticket{Root: Name(c.Root), Folder: filepath.Base(c.dir), ID: c.ID, Agreed: agreed, Moves: moves})
	if err != nil {
		return err
	}
	file := s.ticketFile(c.Key)
	if err = os.WriteFile(file, data, 0o600); files.Missing(err) {
		return files.Write(file, data, 0o600)
	}
	return err
}

// Redeem gives the ticket of a call to just one of the hooks that are given its result.
func (s *Store) Redeem(key Key) (t Ticket, ok bool) {
	if s.dir == "" {
		return t, false
	}
	data, err := files.Read(s.ticketFile(key), 1<<28)
	return t, err == nil && os.Remove(s.ticketFile(key)) == nil && json.Unmarshal(data, &t) == nil
}

// Reissue hands the ticket of a call over to another key.
func (s *Store) Reissue(from, to Key) {
	if s.dir != "" {
		_ = os.Rename(s.ticketFile(from), s.ticketFile(to)) // a read-only call has none
	}
}

// Outcome is what a call came to.
type Outcome struct {
	Call string // as the change words it
	// Losses are those to speak of.
	Losses []Loss
	// Beside says that another call ran meanwhile, which may be the one that lost them.
	Beside       bool
	NeedsKeeping bool
}

// End closes a change with a second checkpoint, and looks for lost work between the two. It takes
// at most twice the budget of time.
func (s *Store) End(ctx context.Context, t Ticket) (Outcome, error) {
	dir := filepath.Join(s.dir, filepath.Base(t.Folder))
	saving, cancel := s.budget(ctx)
	defer cancel()
	w, err := s.enter(saving, string(t.Root), dir)
	if err != nil {
		return Outcome{}, err
	}
	defer w.leave()
	c, parallel := w.opening(t.ID)
	if c == nil {
		return Outcome{}, errors.New("its checkpoint is no longer in the store")
	}
	err = w.close(saving, c)
	out := Outcome{Call: c.Call, NeedsKeeping: saving.Err() != nil || w.pruningIsDue()}
	if err != nil {
		return out, err
	}
	deltas, err := w.deltas(c)
	if err != nil {
		return out, err
	}

	weighing, cancel := s.budget(ctx)
	defer cancel()
	c.Ended, c.Lost = time.Now().UTC(), w.losses(weighing, c, deltas)
	amended := w.share(c, deltas, parallel)
	told, agreed := toldOf(c.Session, parallel), setOf(t.Agreed)
	out.Losses = slices.DeleteFunc(slices.Clone(c.Lost), func(l Loss) bool {
		i, _ := slices.BinarySearchFunc(deltas, Delta{From: Entry{Path: string(l.Path)}}, byPath)
		was := deltas[i].From
		return told[was.Path] || agreed.covers(was.Path) || t.arrived(was) || l.Fate == Replaced && w.redrafts(c, was)
	})
	out.Beside = len(out.Losses) > 0 && (len(parallel) > 0 || w.othersAreRunning(c))
	for _, change := range append([]*Change{c}, amended...) {
		_ = w.note(change) // without its end, the next checkpoint closes a change
	}
	return out, nil
}

// redrafts reports whether a file tool replaced a text that the same session had written whole.
// That is an agent's second draft, and the first is in its transcript.
func (w *workspace) redrafts(c *Change, draft Entry) bool {
	if !c.Confined {
		return false
	}
	lookBack := 500
	for earlier := range recent(w.dir) {
		if earlier.Confined && earlier.Session == c.Session && !earlier.Ended.IsZero() && earlier.claimed()[draft.Path] == Overwrite {
			wrote, _ := w.deltas(earlier) // what cannot be read is no draft
			return slices.ContainsFunc(wrote, func(d Delta) bool { return d.To == draft })
		}
		if lookBack--; lookBack == 0 {
			break
		}
	}
	return false
}

// close sets a change's second checkpoint to the present.
func (w *workspace) close(ctx context.Context, c *Change) (err error) {
	if c.ExtraAfter, err = w.lookAgain(ctx, c.Extra); err == nil && c.Before.isSet() {
		c.After, err = w.save(ctx)
	}
	return err
}
