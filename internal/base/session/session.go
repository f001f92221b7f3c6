// Package session keeps what Belay remembers of one agent session, in one folder.
//
// Each fact is a small file named by its subject and replaced in one step. So parallel hooks need
// no lock, a killed hook tears nothing, and a look-up costs the same however long the session is.
package session

import (
	"encoding/hex"
	"encoding/json"
	"errors"
	"hash/fnv"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/belay-hooks/belay/internal/base/files"
)

const (
	// format is the version of a session's folder, and is part of its path.
	format = "v1"
	// life is how long a folder is kept after its last change.
	life    = 14 * 24 * time.Hour
	maxFact = 16 << 20
)

// ErrNone is the error of saving where no session is kept.
var ErrNone = errors.New("no record of this session is kept")

// Folder is one session's folder. The zero value stands for a session of which nothing is kept.
type Folder struct{ dir string }

// Root is where the sessions of a state folder lie.
func Root(stateDir string) string { return filepath.Join(stateDir, "sessions") }

// Open names the folder of a host's session below root. It touches nothing.
func Open(root, host, id string) Folder { return Folder{filepath.Join(root, format, digest(host, id))} }

func digest(parts ...string) string {
	h := fnv.New128a()
	_, _ = io.WriteString(h, strings.Join(parts, "\x00")) // a hash takes every write
	return hex.EncodeToString(h.Sum(nil))
}

// Kept reports whether facts can be stored.
func (f Folder) Kept() bool { return f.dir != "" }

// File is where the fact of this kind about a subject lies, or "" if nothing is kept.
func (f Folder) File(kind string, subject ...string) string {
	if !f.Kept() {
		return ""
	}
	return filepath.Join(f.dir, kind+"-"+digest(subject...))
}

// Load reads the fact in a file, and reports false for one that is missing or damaged.
func Load[T any](file string) (fact T, ok bool) {
	data, err := files.Read(file, maxFact)
	ok = err == nil && json.Unmarshal(data, &fact) == nil
	return fact, ok
}

// Save stores a fact as JSON in a file that [Folder.File] named.
func (f Folder) Save(file string, fact any) error {
	data, err := json.Marshal(fact)
	if err == nil {
		err = f.Make()
	}
	if err != nil {
		return err
	}
	return files.Write(file, data, 0o600)
}

// Once reports true to just one of the hooks of a session that ask about a topic. Where no mark
// can be left it is always true, so a notice is repeated rather than lost.
func (f Folder) Once(topic ...string) bool {
	if f.Make() != nil {
		return true
	}
	mark, err := os.OpenFile(f.File("once", topic...), os.O_CREATE|os.O_EXCL, 0o600)
	if err == nil {
		_ = mark.Close()
	}
	return !errors.Is(err, fs.ErrExist)
}

// Make creates the folder if need be. A session that begins sweeps those that ended long ago.
func (f Folder) Make() error {
	if !f.Kept() {
		return ErrNone
	}
	if _, err := os.Stat(f.dir); err == nil {
		return nil
	}
	sweep(filepath.Dir(f.dir))
	return os.MkdirAll(f.dir, 0o700)
}

// sweep looks at a sample, so that a session's start costs about the same however many there are.
// Each adds one folder and may remove many, so few stay past their time.
func sweep(dir string) {
	const sample = 100
	all, _ := os.ReadDir(dir)
	rand.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	for _, entry := range all[:min(len(all), sample)] {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > life {
			_ = os.RemoveAll(filepath.Join(dir, entry.Name())) // the next session tries again
		}
	}
}
