package checkpoint

import (
	"context"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/base/task"
)

// maxEntries bounds a hook's memory.
const maxEntries = 500_000

// walk brings an index up to date with the disk, but for the content of files. Belay walks by
// itself, as git would run a repository's filters and overlook the files that it was told to skip.
type walk struct {
	ctx   context.Context
	fail  context.CancelCauseFunc
	sieve *sieve
	own   string // Belay's state folder, which may lie in the workspace
	start time.Time
	// datingDevice is the workspace's disk, if a folder on it that keeps its stamp is known to keep its names.
	datingDevice *int64

	idle    chan struct{}
	running sync.WaitGroup
	count   atomic.Int64
	// changed says that the list of entries differs, and restamped that the index has news all the same.
	changed, restamped atomic.Bool

	mu     sync.Mutex
	unread []unread
	missed []Entry
}

// unread is a file or link whose content is not known.
type unread struct {
	*node
	in    *scope
	retry bool // it is unchanged, but was skipped
}

func workers() int { return min(runtime.GOMAXPROCS(0), 16) }

func (w *walk) run(ctx context.Context, root string, top *node) error {
	w.ctx, w.fail = context.WithCancelCause(ctx)
	defer w.fail(nil)
	w.idle = make(chan struct{}, workers()*2)
	if st, err := look(root); err == nil && datesFolders(root) {
		w.datingDevice = &st.device
	}
	err := w.folder(top, scope{path: root, root: true}, stamp{})
	w.running.Wait()
	if err != nil && !files.Missing(err) {
		return fmt.Errorf("%s: %w", root, err)
	}
	return context.Cause(w.ctx)
}

// folder brings the node of a folder up to date. If it has the stamp given, its names are known.
func (w *walk) folder(n *node, s scope, at stamp) error {
	if w.ctx.Err() != nil {
		return nil
	}
	dir, err := openFolderAt(s.path)
	if err != nil {
		w.reshape(n, nil)
		return err
	}
	defer dir.close()
	if at != n.stamp || at == (stamp{}) {
		names, err := dir.names()
		if err != nil {
			w.reshape(n, nil)
			return err
		}
		slices.Sort(names)
		w.reshape(n, names)
	}
	if w.count.Add(int64(len(n.children))) > maxEntries {
		w.fail(fmt.Errorf("it holds more than %d files", maxEntries))
	}
	w.sieve.enter(&s, n)
	const part = 512 // a wide folder is shared out too
	var parts sync.WaitGroup
	for children := range slices.Chunk(n.children, part) {
		if len(children) < part {
			w.entries(dir, &s, children)
		} else {
			w.spread(&parts, func() { w.entries(dir, &s, children) })
		}
	}
	parts.Wait()
	return nil
}

func (w *walk) entries(dir openFolder, s *scope, children []node) {
	if w.ctx.Err() != nil {
		return
	}
	for i := range children {
		child := &children[i]
		st, err := dir.look(child.Path)
		if w.update(child, s, st, err); child.Kind == Folder && (child.Skip == Saved || child.Skip == Unreadable) {
			below := s.below(child.Path)
			w.spread(&w.running, func() { w.descend(child, below, st) })
		}
	}
}

func (w *walk) descend(n *node, s scope, st status) {
	now, at := st.entry(n.Path), st.stamp
	if w.datingDevice == nil || st.device != *w.datingDevice || !at.settled(w.start) {
		at = stamp{}
	}
	if err := w.folder(n, s, at); files.Missing(err) {
		now, at = Entry{Path: n.Path}, stamp{}
	} else if err != nil {
		now.Skip, at = Unreadable, stamp{}
		w.miss(now, s.path)
	}
	if w.set(n, now); n.stamp != at {
		n.stamp = at
		w.restamped.Store(true)
	}
}

// spread has work done on another goroutine if one is free, and else does it.
func (w *walk) spread(group *sync.WaitGroup, work func()) {
	select {
	case w.idle <- struct{}{}:
		group.Go(func() {
			if err := task.Safely(func() error { work(); return nil }); err != nil {
				w.fail(err)
			}
			<-w.idle
		})
	default:
		work()
	}
}

// reshape gives a folder's node one child for each name, and keeps those that it had.
func (w *walk) reshape(n *node, names []string) {
	same := len(names) == len(n.children)
	for i := 0; same && i < len(names); i++ {
		same = n.children[i].Path == names[i]
	}
	if same {
		return
	}
	children := make([]node, len(names))
	for i, name := range names {
		if old := n.child(name); old != nil {
			children[i] = *old
		} else {
			children[i].Path = name
		}
	}
	n.children = children
	w.changed.Store(true)
}

func (w *walk) set(n *node, e Entry) {
	if n.Entry != e {
		n.Entry, n.stamp = e, stamp{}
		if e.Kind != Folder || e.Skip != Saved {
			n.children = nil
		}
		w.changed.Store(true)
	}
}

func (w *walk) miss(e Entry, path string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	e.Path = path
	w.missed = append(w.missed, e)
}

// update compares one entry of a folder with its node.
func (w *walk) update(n *node, s *scope, st status, err error) {
	now := st.entry(n.Path)
	if err != nil {
		if !files.Missing(err) {
			now.Kind, now.Skip = Special, Unreadable
			w.miss(now, s.join(n.Path))
		}
		w.set(n, now)
		return
	}
	switch skip := w.sieve.skip(s, n.Path, st.kind); {
	case skip != Saved:
		w.set(n, now.skipped(skip, st.stamp))
	case st.kind == Folder && s.join(n.Path) == w.own:
		w.set(n, now.skipped(Rebuildable, st.stamp))
	case st.kind == Folder && n.Kind == Folder && n.Skip == Unreadable: // entering it will tell
		w.set(n, now.skipped(Unreadable, st.stamp))
	case st.kind == Folder, st.kind == Special:
		w.set(n, now)
	case n.unchanged(st) && !n.Skip.missed():
	default:
		w.queue(n, s, st)
	}
}

func (n *node) unchanged(st status) bool {
	sameSize := n.Size == st.size && n.Mode == st.mode || st.kind == Link || n.Skip == Rebuildable
	return n.stamp == st.stamp && n.Kind == st.kind && sameSize
}

func (w *walk) queue(n *node, s *scope, st status) {
	retry := n.unchanged(st)
	if !retry {
		// A file that looks as it did keeps its entry until it is read: it may only have been saved within its clock tick.
		if now := st.entry(n.Path); n.Skip != Saved || n.Kind != File || now.Kind != File || n.Size != now.Size || n.Mode != now.Mode {
			w.set(n, now.skipped(NoTime, st.stamp))
		}
		n.stamp = st.stamp
		w.restamped.Store(true)
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.unread = append(w.unread, unread{n, s, retry})
}

func (s *scope) join(name string) string { return s.path + string(filepath.Separator) + name }
