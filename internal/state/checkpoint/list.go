package checkpoint

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/belay-hooks/belay/internal/base/files"
)

// Damage is a record of the store that cannot be read.
type Damage struct {
	File string
	// Since is a moment after which nothing is missing.
	Since time.Time
}

func (d Damage) Error() string {
	return "a record in " + d.File + " is damaged, or was written by a later version of Belay"
}

// List gives the changes in the workspaces that are wanted, newest first. It writes nothing.
func (s *Store) List(wanted func(root string) bool) (changes []*Change, damage []Damage) {
	if s.dir == "" {
		return nil, nil
	}
	changes, unread := s.readReleased()
	changes = slices.DeleteFunc(changes, func(c *Change) bool { return !wanted(c.Root) })
	for _, file := range unread {
		stamp, _, _ := strings.Cut(filepath.Base(file), "-")
		nanoseconds, _ := strconv.ParseInt(stamp, 10, 64)
		damage = append(damage, Damage{file, time.Unix(0, nanoseconds)})
	}
	for _, dir := range s.workspaceFolders() {
		// Where no line can be read, there is no telling whose the damage is.
		if c := latestIn(dir); c != nil && !wanted(c.Root) {
			continue
		}
		h, err := readHistory(dir)
		if changes = append(changes, h.changes...); err != nil || h.damaged > 0 {
			damage = append(damage, Damage{filepath.Join(dir, logName), h.soundSince()})
		}
	}
	slices.Reverse(changes)
	slices.SortStableFunc(changes, func(a, b *Change) int { return b.Time.Compare(a.Time) })
	return changes, damage
}

// soundSince is when the first change began that no damaged line can have followed.
func (h history) soundSince() time.Time {
	for _, c := range h.changes {
		if h.sound[c.ID] {
			return c.Time
		}
	}
	return time.Now()
}

// Viewer looks into changes, and restores. It holds the lock of one workspace at a time, for
// which hooks wait, so it must be closed before anything is printed.
type Viewer struct {
	ctx    context.Context
	store  *Store
	w      *workspace
	now    Hash // the checkpoint of the present, once there is one
	buffer bytes.Buffer
}

// View gives a viewer, which has no lock yet.
func (s *Store) View(ctx context.Context) *Viewer { return &Viewer{ctx: ctx, store: s} }

// Close releases the lock.
func (v *Viewer) Close() {
	if v.w != nil {
		v.w.leave()
		v.w, v.now = nil, Hash{}
	}
}

func (v *Viewer) turnTo(c *Change) (err error) {
	if v.w == nil || v.w.dir != c.dir {
		v.Close()
		v.w, err = v.store.visit(v.ctx, c.Root, c.dir)
	}
	return err
}

func (v *Viewer) present() (_ Hash, err error) {
	if !v.now.isSet() {
		v.now, err = v.w.save(v.ctx)
	}
	return v.now, err
}

func (v *Viewer) current(path string) Entry {
	return v.w.current(v.ctx, path, math.MaxInt64, &v.buffer)
}

// Details is what a change did.
type Details struct {
	Deltas []Delta
	Lost   []Loss
	// Gone are the change's refs that it really dropped.
	Gone []Ref
	// Named is what was saved of the files that the call named, whatever became of them.
	Named []Entry
}

// Details closes a change that is still open with the present state of the workspace.
func (v *Viewer) Details(c *Change) (d Details, err error) {
	if err := v.turnTo(c); err != nil {
		return d, err
	}
	w := v.w
	d.Gone = slices.DeleteFunc(slices.Clone(c.Refs), func(ref Ref) bool { return !w.isGone(v.ctx, ref) })
	if c.released != nil {
		if err := w.mend(v.ctx); err != nil {
			return d, err
		}
		for _, e := range c.released.Entries {
			d.Named = append(d.Named, e.entry())
		}
		d.Deltas = w.releasedDeltas(c.released, v.current)
		return d, nil
	}
	if d.Named, err = w.pack.readList(c.Extra); err != nil {
		return d, err
	}
	if d.Named = append(d.Named, w.claimedEntries(c)...); !c.Ended.IsZero() || c.Restores != "" {
		d.Lost = c.Lost
		d.Deltas, err = w.deltas(c)
		return d, err
	}
	d.Deltas, d.Lost, err = v.unanswered(c)
	return d, err
}

// claimedEntries gives what a change's first checkpoint holds of the files that the call was to destroy.
func (w *workspace) claimedEntries(c *Change) (entries []Entry) {
	claims := c.claimed()
	if !c.Ended.IsZero() || !slices.ContainsFunc(c.Claims, func(c Claim) bool { return c.Intent == Discards }) {
		return nil
	}
	all, _ := w.pack.readList(c.Before) // its deltas will name the damage
	for _, e := range all {
		if e.Path = w.absolute(e.Path); claims[e.Path] == Discards && e.hasContent() {
			entries = append(entries, e)
		}
	}
	return entries
}

// unanswered gives what followed a call whose result never came.
func (v *Viewer) unanswered(c *Change) (deltas []Delta, lost []Loss, err error) {
	w, closed := v.w, *c
	if !closed.ExtraAfter.isSet() {
		err = w.mend(v.ctx)
		if err == nil {
			closed.ExtraAfter, err = w.lookAgain(v.ctx, c.Extra)
		}
	}
	if err == nil && closed.Before.isSet() && !closed.After.isSet() {
		closed.After, err = v.present()
	}
	if err == nil {
		deltas, err = w.deltas(&closed)
	}
	if err != nil || len(deltas) == 0 {
		return nil, nil, err
	}
	if _, err := w.trustedIndex(v.ctx); err != nil {
		return nil, nil, err
	}
	if lost = w.losses(v.ctx, &closed, deltas); c.Held && !ran(c, deltas, lost) {
		return nil, nil, nil
	}
	if closed.After != c.After || closed.ExtraAfter != c.ExtraAfter {
		if latest, _ := w.opening(c.ID); latest != nil && latest.Ended.IsZero() {
			_ = w.note(&closed) // or else a later checkpoint closes it
		}
		*c = closed
	}
	claims := c.claimed()
	lost = slices.DeleteFunc(lost, func(l Loss) bool { return c.OnlyDiscards && l.Fate == Replaced && !claims.covers(string(l.Path)) })
	return c.within(deltas, lost), lost, nil
}

// Aftermath gives, as a change, what happened between the end of a call and the next one, or the
// present if next is nil. A program that was left running works there, and no hook sees it. It
// gives nil where there are no checkpoints to compare.
func (v *Viewer) Aftermath(c, next *Change) *Change {
	if c.Ended.IsZero() || !c.After.isSet() || v.turnTo(c) != nil {
		return nil
	}
	gap := &Change{ID: c.ID, Time: c.Ended, Ended: c.Ended, Call: "what followed " + c.Call, Before: c.After, Root: c.Root, dir: c.dir}
	if next != nil {
		gap.After = next.Before
	} else {
		gap.After, _ = v.present() // without it, the gap shows nothing
	}
	return gap
}

// ran reports whether a held call can have run: if it was held for a loss, that loss came about.
func ran(c *Change, deltas []Delta, lost []Loss) bool {
	claims, destructive := c.claimed(), false
	for _, intent := range claims {
		destructive = destructive || intent == Discards
	}
	return !destructive || slices.ContainsFunc(deltas, func(d Delta) bool { return d.To.Kind == Absent && claims.covers(d.Path()) }) ||
		slices.ContainsFunc(lost, func(l Loss) bool {
			intent, claimed := claims.at(string(l.Path))
			return claimed && (l.Fate != Replaced || intent == Overwrite)
		})
}

// MayHaveLost reports whether a change can be the one that a bare undo means, before a look at its details.
func (c *Change) MayHaveLost() bool {
	if c.Restores != "" {
		return !c.Ended.IsZero()
	}
	return c.Ended.IsZero() || len(c.Lost)+len(c.Refs) > 0 || c.released != nil
}

// Released reports whether the change is a snapshot of version 0.1, which holds only named files.
func (c *Change) Released() bool { return c.released != nil }

// Content gives what an entry of the change last looked at held.
func (v *Viewer) Content(e Entry) ([]byte, error) {
	if !e.hasContent() {
		return nil, nil
	}
	var content bytes.Buffer
	err := v.w.copyTo(v.ctx, &content, e.Hash)
	return content.Bytes(), err
}

// copyTo also finds the contents of version 0.1.
func (w *workspace) copyTo(ctx context.Context, to io.Writer, hash Hash) error {
	if r, ok := w.pack.open(hash); ok {
		return copyChecked(ctx, to, r, hash)
	}
	f, err := files.Open(w.releasedObject(hash))
	if files.Missing(err) {
		return errDamaged
	} else if err != nil {
		return fmt.Errorf("%w: %w", errDamaged, errors.Unwrap(err))
	}
	defer f.Close()
	return copyChecked(ctx, to, f, hash)
}
