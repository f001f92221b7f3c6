package remote

import (
	"os"
	"path/filepath"

	"github.com/belay-hooks/belay/internal/base/fields"
	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/base/session"
	"github.com/belay-hooks/belay/internal/state/spool"
)

// The first layout kept a guard's sessions in a folder of their own, in files named by a hash of
// host and session. No session can be told from such a name, so each file is adopted when its
// session next needs it. Until then it lies among the sessions, whose sweeper clears what is left.

func firstName(id sessionID) string { return spool.Name(id.Host, id.ID) }

// firstFile gives the path of a file of the first layout, which may not exist.
func (l *Link) firstFile(name, kind string) string {
	holder := l.folder(sessionID{ID: l.name})
	dir := holder.File("first-layout")
	if _, err := os.Stat(l.path("sessions")); err == nil && holder.Make() == nil {
		_ = os.Rename(l.path("sessions"), dir) // or else another hook was first
	}
	switch kind {
	case ledgerFile:
		return filepath.Join(dir, name+".jsonl")
	case usageFile:
		return filepath.Join(dir, name+".usage.jsonl")
	}
	return filepath.Join(dir, name+".json")
}

// adopt gives the session its file of the first layout, if it has one.
func (l *Link) adopt(id sessionID, kind, path string) {
	first := l.firstFile(firstName(id), kind)
	if _, err := os.Stat(first); err != nil {
		return
	}
	if kind == progressFile {
		l.adoptProgress(id, first, path)
		return
	}
	// Messages in the spool still know the ledger by its first name, so it keeps both where it can.
	if err := os.Link(first, path); err != nil && !os.IsExist(err) {
		_ = os.Rename(first, path)
	}
}

// adoptProgress runs under the session's lock. The cursor knows the file of usage by its path, which changes.
func (l *Link) adoptProgress(id sessionID, first, path string) {
	p, ok := session.Load[progress](first)
	if !ok {
		return
	}
	for read, at := range p.Cursor.Files {
		if filepath.Base(read) == firstName(id)+".usage.jsonl" {
			delete(p.Cursor.Files, read)
			p.Cursor.Files[l.file(id, usageFile)] = at
		}
	}
	_ = files.Write(path, fields.JSON(p), 0o600) // or else only the latest turn is counted
}

// firstLate finds the session behind a marker of the first layout, which is empty.
func (l *Link) firstLate(name string) (sessionID, bool) {
	p, ok := session.Load[progress](l.firstFile(name, progressFile))
	if !ok || p.Late == nil {
		return sessionID{}, false
	}
	return sessionOf(p.Late.Last), true
}
