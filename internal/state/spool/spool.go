// Package spool queues messages on disk until they can be delivered. Any number of processes may
// add to a spool while one delivers, and any of them may be killed at any moment.
package spool

import (
	"encoding/hex"
	"errors"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/belay-hooks/belay/internal/base/files"
)

// A spool keeps the newest messages within these bounds.
const (
	maxMessages = 1000
	maxBytes    = 16 << 20
	maxAge      = 7 * 24 * time.Hour
)

// Spool is a folder that holds one file for each message.
type Spool struct {
	Dir string
	// Unbounded keeps every message until it is delivered, for a writer that limits itself.
	Unbounded bool
}

// Name stands in a path for text that may hold anything, such as a receiver's address. Stored
// folders go by it, so it must never change.
func Name(parts ...string) string {
	hash := fnv.New64a()
	hash.Write([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(hash.Sum(nil))
}

// A file's name is TIME-RANDOM-SIZE and this suffix, which carries the format's version. So the
// bounds are kept from one listing of the folder.
const suffix = ".v1"

// These follow the name of a message that is not in the queue.
const (
	staged = ".staged" // it waits for [Spool.Release]
	aside  = ".aside"  // a receiver that works did not take it
)

var errNoFolder = errors.New("there is no state folder")

// Add queues messages in order, and drops the oldest ones that no longer fit.
func (s Spool) Add(messages ...[]byte) error {
	names, err := s.Stage(messages...)
	s.Release(names)
	return err
}

// Stage writes all the messages or none, and keeps them back until they are released. A caller
// that stores the names in one step with its own progress, and releases them then and again when
// it resumes, has each message queued once wherever it is killed.
func (s Spool) Stage(messages ...[]byte) (names []string, _ error) {
	now := time.Now().UnixNano()
	for i, m := range messages {
		if s.Dir == "" {
			return nil, errNoFolder
		}
		name := fmt.Sprintf("%019d-%08x-%d%s", now+int64(i), rand.Uint32(), len(m), suffix)
		if err := files.Write(filepath.Join(s.Dir, name+staged), m, 0o600); err != nil {
			s.Discard(names)
			return nil, err
		}
		names = append(names, name)
	}
	return names, nil
}

// Release queues those of the named messages that are still staged.
func (s Spool) Release(names []string) {
	released := false
	for _, name := range names {
		path := filepath.Join(s.Dir, filepath.Base(name))
		released = os.Rename(path+staged, path) == nil || released
	}
	if released {
		s.trim()
	}
}

// Discard removes staged messages.
func (s Spool) Discard(names []string) {
	for _, name := range names {
		_ = os.Remove(filepath.Join(s.Dir, name+staged))
	}
}

// Waiting counts the messages, with those that were set aside.
func (s Spool) Waiting() int { return len(s.list(suffix, suffix+aside)) }

// queued gives the names of the messages that are next, in order.
func (s Spool) queued() []string { return s.list(suffix) }

// list gives the names that have one of the endings, oldest first.
func (s Spool) list(endings ...string) (names []string) {
	entries, _ := os.ReadDir(s.Dir)
	for _, e := range entries {
		if slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(e.Name(), ending) }) {
			names = append(names, e.Name())
		}
	}
	return names
}

func (s Spool) trim() {
	if s.Unbounded {
		return
	}
	oldest := fmt.Sprintf("%019d", time.Now().Add(-maxAge).UnixNano())
	var count, total int
	for _, name := range slices.Backward(s.list(suffix, suffix+aside)) {
		count, total = count+1, total+sizeOf(name)
		if count > maxMessages || total > maxBytes || name < oldest {
			s.drop(name)
		}
	}
}

func sizeOf(name string) int {
	digits, _, _ := strings.Cut(name[strings.LastIndexByte(name, '-')+1:], ".")
	size, _ := strconv.Atoi(digits)
	return size
}

// drop gives up on a message, and counts it in the size of a file.
func (s Spool) drop(name string) {
	if os.Remove(filepath.Join(s.Dir, name)) == nil {
		_ = files.Append(filepath.Join(s.Dir, "dropped"), []byte{'\n'})
	}
}

// Dropped counts the messages that were given up on.
func (s Spool) Dropped() int {
	info, err := os.Stat(filepath.Join(s.Dir, "dropped"))
	if err != nil || s.Dir == "" {
		return 0
	}
	return int(info.Size())
}
