// Package snapshot saves what a call is about to destroy, and puts it back.
//
// The store holds each content once, under its SHA-256, and one manifest for each snapshot. The
// manifest is written last and in one step, so a snapshot that is listed is whole.
package snapshot

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/state/config"
)

const formatVersion = 1

// Snapshot is the state of some files, and of some of git's refs, before one call.
type Snapshot struct {
	Version int       `json:"v"`
	ID      string    `json:"id"`
	Time    time.Time `json:"time"`
	Project string    `json:"project"`
	Before  string    `json:"before"`            // the call, with secrets masked
	Entries []Entry   `json:"entries,omitempty"` // each folder ahead of what it holds
	Parents []Entry   `json:"parents,omitempty"` // the project's folders above them, in case those go too
	Refs    []Ref     `json:"refs,omitempty"`
}

// Kind is what lies at a path.
type Kind string

// The kinds of entry.
const (
	File   Kind = "file"
	Link   Kind = "link"
	Folder Kind = "folder"
	Absent Kind = "absent" // a restore made it, so undoing that restore removes it
)

// Entry is the state of one path.
type Entry struct {
	Path   Name        `json:"path"`
	Kind   Kind        `json:"kind"`
	Mode   fs.FileMode `json:"mode,omitempty"`
	Size   int64       `json:"size,omitempty"`
	Hash   string      `json:"sha256,omitempty"`
	Target Name        `json:"target,omitempty"`
}

// Name is a path. It is stored escaped, since JSON would spoil one that is not UTF-8.
type Name string

// MarshalText escapes as a Go string literal does.
func (n Name) MarshalText() ([]byte, error) {
	quoted := strconv.Quote(string(n))
	return []byte(quoted[1 : len(quoted)-1]), nil
}

// UnmarshalText is the reverse of [Name.MarshalText].
func (n *Name) UnmarshalText(text []byte) error {
	name, err := strconv.Unquote(`"` + string(text) + `"`)
	*n = Name(name)
	return err
}

// Ref is a stash or branch. Belay only keeps its commit, and never changes a repository's refs.
type Ref struct {
	Repo   string `json:"repo"`
	Name   string `json:"name"`
	Commit string `json:"commit"`
}

// WayBack gives the words of the git command that brings the ref back.
func (r Ref) WayBack() []string {
	if r.Name == "stash" || r.Name == "refs/stash" || strings.HasPrefix(r.Name, "stash@") {
		return []string{"git", "-C", r.Repo, "stash", "store", "-m", "recovered", r.Commit}
	}
	return []string{"git", "-C", r.Repo, "branch", strings.TrimPrefix(r.Name, "refs/heads/"), r.Commit}
}

// Size is the number of bytes in the snapshot's files.
func (s *Snapshot) Size() (total int64) {
	for _, e := range s.Entries {
		total += e.Size
	}
	return total
}

// Store is the private folder of snapshots, with its limits.
type Store struct {
	dir      string
	maxBytes int64 // of one snapshot
	maxTime  time.Duration
	capacity int64
	maxAge   time.Duration
}

// Open names the store in the user's state folder. It touches nothing.
func Open(s *config.Settings) *Store {
	const century = 36500
	store := &Store{
		maxBytes: int64(min(s.Checkpoints.MaxMB, s.Checkpoints.StoreMB)) << 20, maxTime: s.Checkpoints.MaxTime,
		capacity: int64(s.Checkpoints.StoreMB) << 20, maxAge: time.Duration(min(s.Checkpoints.KeepDays, century)) * 24 * time.Hour,
	}
	if s.StateDir != "" {
		store.dir = filepath.Join(s.StateDir, "snapshots")
	}
	return store
}

func (s *Store) object(hash string) string { return filepath.Join(s.dir, "objects", hash) }

// manifests names the manifests, newest first. A name is the time in nanoseconds, then the id.
func (s *Store) manifests() ([]string, error) {
	entries, err := os.ReadDir(s.dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var names []string
	for _, e := range slices.Backward(entries) {
		if strings.HasSuffix(e.Name(), ".json") {
			names = append(names, e.Name())
		}
	}
	return names, err
}

func (s *Store) read(manifest string) (*Snapshot, error) {
	data, err := files.Read(filepath.Join(s.dir, manifest), 1<<30)
	if err != nil {
		return nil, err
	}
	var snap Snapshot
	if err := json.Unmarshal(data, &snap); err != nil || snap.Version != formatVersion {
		return nil, fmt.Errorf("%s is not a snapshot that this Belay can read", manifest)
	}
	return &snap, nil
}

func (s *Store) write(snap *Snapshot) error {
	data, err := json.Marshal(snap)
	if err != nil {
		return err
	}
	return files.Write(filepath.Join(s.dir, fmt.Sprintf("%019d-%s.json", snap.Time.UnixNano(), snap.ID)), data, 0o600)
}

// List gives the snapshots of every project, newest first.
func (s *Store) List() ([]*Snapshot, error) {
	names, err := s.manifests()
	var all []*Snapshot
	for _, name := range names {
		if snap, err := s.read(name); err == nil {
			all = append(all, snap)
		}
	}
	return all, err
}
