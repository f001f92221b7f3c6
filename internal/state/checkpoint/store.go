// Package checkpoint saves a workspace around each call, tells what the call lost, and puts it back.
//
// Each workspace has a folder in the store. Its pack holds every content once, by SHA-256, and so
// the lists of paths too: a checkpoint is the hash of such a list. Its index says which files need
// reading again, and its log has a [Change] for each call. They are written in that order, under
// the workspace's lock, so whatever a kill leaves behind names only what is whole.
//
// Hooks use [Store.Begin] and [Store.End]; people use [Store.List] and [Store.View].
package checkpoint

import (
	"crypto/sha256"
	"encoding/hex"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/belay-hooks/belay/internal/base/places"
	"github.com/belay-hooks/belay/internal/base/words"
	"github.com/belay-hooks/belay/internal/state/config"
)

// format is the version of the store's layout, and the name of its folder.
const format = "v1"

// Store is the private folder of checkpoints, with its limits.
type Store struct {
	settings *config.Settings
	dir      string // "" without a state folder

	maxFile, maxNamed, capacity int64
	maxTime, maxAge             time.Duration
}

// Open names the store in the user's state folder. It touches nothing.
func Open(s *config.Settings) *Store {
	const century = 36500
	c := s.Checkpoints
	store := &Store{
		settings: s, maxTime: c.MaxTime, maxAge: time.Duration(min(c.KeepDays, century)) * 24 * time.Hour,
		maxFile: int64(min(c.FileMB, c.MaxMB, c.StoreMB)) << 20, maxNamed: int64(min(c.MaxMB, c.StoreMB)) << 20, capacity: int64(c.StoreMB) << 20,
	}
	if s.StateDir != "" {
		store.dir = filepath.Join(Folders(s.StateDir)[0], format)
	}
	return store
}

// Folders names all that holds saved files in a state folder: the store, then the snapshots of version 0.1.
func Folders(stateDir string) []string {
	return []string{filepath.Join(stateDir, "checkpoints"), filepath.Join(stateDir, "snapshots")}
}

// SavesWhole reports whether a workspace gets checkpoints. No folder that everyone shares does, and nobody's home.
func (s *Store) SavesWhole(workspace string) bool {
	if !s.settings.Checkpoints.Enabled || workspace == "" || s.dir == "" || places.IsShared(workspace) {
		return false
	}
	if isAHome(workspace) {
		return holdsAny(workspace, ".git")
	}
	_, err := look(workspace) // a bridge's host may run on another machine
	return err == nil
}

// isAHome knows a home folder by its place, also where HOME names another.
func isAHome(dir string) bool {
	return dir == "/root" || words.Has("/home /Users C:/Users", filepath.ToSlash(filepath.Dir(dir)))
}

// Usage is how full the store is.
type Usage struct {
	Enabled    bool      `json:"enabled"`
	Folder     string    `json:"folder"`
	Workspaces int       `json:"workspaces"`
	Count      int       `json:"count"` // of calls, in all workspaces
	Bytes      int64     `json:"bytes"`
	Latest     time.Time `json:"latest,omitzero"`

	MaxBytes     int64 `json:"max_bytes"`
	MaxFileBytes int64 `json:"max_file_bytes"`
	KeepDays     int   `json:"keep_days"`
}

// Usage measures the store. It writes nothing, and leaves out what it cannot read.
func (s *Store) Usage() Usage {
	c := s.settings.Checkpoints
	u := Usage{Enabled: c.Enabled, Folder: s.dir, MaxBytes: s.capacity, MaxFileBytes: s.maxFile, KeepDays: c.KeepDays}
	if s.dir == "" {
		return u
	}
	changes, _ := s.List(func(string) bool { return true })
	roots := map[string]bool{}
	for _, c := range changes {
		roots[c.Root] = true
	}
	if u.Workspaces, u.Count, u.Bytes = len(roots), len(changes), s.used(); len(changes) > 0 {
		u.Latest = changes[0].Time
	}
	return u
}

const workspacePrefix = "workspace-"

func (s *Store) folderOf(root string) string {
	return filepath.Join(s.dir, workspacePrefix+digest(root))
}

func (s *Store) workspaceFolders() []string {
	var dirs []string
	all, _ := os.ReadDir(s.dir) // no folder, no workspaces
	for _, e := range all {
		if e.IsDir() && strings.HasPrefix(e.Name(), workspacePrefix) {
			dirs = append(dirs, filepath.Join(s.dir, e.Name()))
		}
	}
	return dirs
}

// used is the number of bytes that count against the capacity.
func (s *Store) used() int64 {
	total := sizeOf(s.releasedFolder())
	for _, dir := range s.workspaceFolders() {
		total += sizeOf(dir)
	}
	return total
}

func sizeOf(dir string) (total int64) {
	_ = filepath.WalkDir(dir, func(_ string, e fs.DirEntry, err error) error { // what vanishes meanwhile takes no room
		if err == nil && !e.IsDir() {
			if info, err := e.Info(); err == nil {
				total += info.Size()
			}
		}
		return nil
	})
	return total
}

func digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:12])
}
