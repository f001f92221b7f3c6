package checkpoint

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/belay-hooks/belay/internal/base/files"
)

// Version 0.1 kept a manifest for each snapshot, named by its time and id, and each content in a
// file named by its SHA-256. They are read where they lie until their age removes them.

type releasedSnapshot struct {
	Version int             `json:"v"`
	ID      string          `json:"id"`
	Time    time.Time       `json:"time"`
	Project string          `json:"project"`
	Before  string          `json:"before"`
	Entries []releasedEntry `json:"entries"`
	Parents []releasedEntry `json:"parents"` // folders above the entries, in case those went too
	Refs    []Ref           `json:"refs"`

	file string
}

type releasedEntry struct {
	Path   Name        `json:"path"`
	Kind   string      `json:"kind"`
	Mode   fs.FileMode `json:"mode"`
	Size   int64       `json:"size"`
	Hash   Hash        `json:"sha256"`
	Target Name        `json:"target"`
}

func (r releasedEntry) entry() Entry {
	e := Entry{Path: string(r.Path), Mode: r.Mode, Size: r.Size, Hash: r.Hash}
	switch r.Kind {
	case "file":
		e.Kind = File
	case "folder":
		e.Kind = Folder
	case "link":
		e.Kind, e.Hash, e.Size = Link, sha256.Sum256([]byte(r.Target)), int64(len(r.Target))
	}
	return e
}

func (s *Store) releasedFolder() string { return Folders(s.settings.StateDir)[1] }

func (s *Store) releasedObject(hash Hash) string {
	return filepath.Join(s.releasedFolder(), "objects", hex.EncodeToString(hash[:]))
}

// readReleased gives the snapshots, oldest first, and the manifests that are damaged or of an unknown version.
func (s *Store) readReleased() (changes []*Change, unread []string) {
	names, _ := os.ReadDir(s.releasedFolder()) // no folder, no snapshots
	for _, name := range names {
		if !strings.HasSuffix(name.Name(), ".json") {
			continue
		}
		snap := &releasedSnapshot{file: filepath.Join(s.releasedFolder(), name.Name())}
		data, err := files.Read(snap.file, 1<<30)
		if err != nil || json.Unmarshal(data, snap) != nil || snap.Version != 1 {
			unread = append(unread, snap.file)
			continue
		}
		changes = append(changes, &Change{
			ID: snap.ID, Time: snap.Time, Ended: snap.Time, Call: snap.Before, Refs: snap.Refs,
			Root: snap.Project, dir: s.folderOf(snap.Project), released: snap,
		})
	}
	return changes, unread
}

// releasedDeltas compares a snapshot with the present, as it has no second checkpoint.
func (w *workspace) releasedDeltas(snap *releasedSnapshot, current func(path string) Entry) []Delta {
	var deltas []Delta
	for i, r := range slices.Concat(snap.Entries, snap.Parents) {
		d := Delta{r.entry(), current(string(r.Path))}
		if d.From.Kind == Link {
			w.pack.hold(d.From.Hash, []byte(r.Target))
		}
		if isParent := i >= len(snap.Entries); d.From != d.To && (!isParent || d.To.Kind == Absent) {
			deltas = append(deltas, d)
		}
	}
	slices.SortFunc(deltas, byPath)
	return deltas
}

// pruneReleased removes the snapshots from before a moment, and then the contents that none names.
func (s *Store) pruneReleased(before time.Time) {
	changes, unread := s.readReleased()
	needed := map[string]bool{}
	for _, c := range changes {
		if !c.Time.Before(before) || os.Remove(c.released.file) != nil {
			for _, e := range c.released.Entries {
				needed[s.releasedObject(e.Hash)] = true
			}
		}
	}
	if len(unread) > 0 {
		return // there is no telling which contents those need
	}
	objects, _ := filepath.Glob(filepath.Join(s.releasedFolder(), "objects", "*"))
	for _, object := range objects {
		if !needed[object] {
			_ = os.Remove(object) // the next pruning tries again
		}
	}
}
