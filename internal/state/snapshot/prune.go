package snapshot

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/belay-hooks/belay/internal/base/files"
)

const (
	maxSnapshots = 2000
	entryCost    = 256 // about what an entry takes in a manifest
	usageName    = "usage"
)

// charge adds to the running estimate of the store's size, which spares each save a walk of the
// store. It comes before the copying, so that what a killed hook leaves behind is counted too.
func (s *Store) charge(snap *Snapshot) error {
	return files.Append(filepath.Join(s.dir, usageName), fmt.Appendln(nil, snap.Size()+int64(len(snap.Entries)+1)*entryCost))
}

// overdue reports whether the store may be past one of its limits.
func (s *Store) overdue() bool {
	usage, _ := files.Read(filepath.Join(s.dir, usageName), 1<<30)
	var total, saves int64
	for line := range strings.FieldsSeq(string(usage)) {
		n, _ := strconv.ParseInt(line, 10, 64)
		total, saves = total+n, saves+1
	}
	names, _ := s.manifests()
	if total > s.capacity || max(int(saves), len(names)) > maxSnapshots {
		return true
	}
	if len(names) < 2 {
		return false
	}
	stamp, _, _ := strings.Cut(names[len(names)-1], "-")
	oldest, _ := strconv.ParseInt(stamp, 10, 64)
	return time.Since(time.Unix(0, oldest)) > s.maxAge
}

// prune drops the oldest snapshots, never the newest, and then the content that none names.
// It goes a tenth below each limit, so that it is not due again at the next save.
func (s *Store) prune() error {
	unlock, err := s.lock(os.O_RDWR)
	if err != nil {
		return err
	}
	defer unlock()
	names, err := s.manifests()
	if err != nil {
		return err
	}

	needed, used, full := map[string]bool{}, int64(0), false
	for i, name := range names {
		snap, err := s.read(name)
		cost := int64(0)
		if err == nil {
			cost = added(snap, needed)
			full = full || i > 0 && (used+cost > s.capacity/10*9 || i >= maxSnapshots/10*9 || time.Since(snap.Time) > s.maxAge/10*9)
		}
		if err != nil || full {
			if err := os.Remove(filepath.Join(s.dir, name)); err != nil {
				return err
			}
			continue
		}
		used += cost
		for _, e := range snap.Entries {
			needed[e.Hash] = true
		}
	}
	objects, _ := os.ReadDir(s.object(""))
	for _, o := range objects {
		if !needed[o.Name()] {
			_ = os.Remove(s.object(o.Name())) // the next pruning tries again
		}
	}
	return files.Write(filepath.Join(s.dir, usageName), fmt.Appendln(nil, used), 0o600)
}

// added is the room that a snapshot takes beside the content in needed.
func added(snap *Snapshot, needed map[string]bool) int64 {
	cost := int64(len(snap.Entries)+1) * entryCost
	for _, e := range snap.Entries {
		if !needed[e.Hash] {
			cost += e.Size
		}
	}
	return cost
}
