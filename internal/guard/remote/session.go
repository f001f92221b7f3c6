package remote

import (
	"os"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/base/session"
)

// sessionID names a host's session.
type sessionID struct {
	Host string `json:"host"`
	ID   string `json:"id"`
}

func sessionOf(call event.Call) sessionID { return sessionID{call.Host, call.Session} }

// The kinds of file that a session's folder holds for a guard.
const (
	ledgerFile   = "ledger"
	progressFile = "progress"
	lockFile     = "lock"
	usageFile    = "usage"
	refusalFile  = "refusal"
)

// folder is the session's. The calls that name no session share one, as they share a history at a guard.
func (l *Link) folder(id sessionID) session.Folder {
	if l.dir == "" {
		return session.Folder{}
	}
	return session.Open(session.Root(l.settings.StateDir), id.Host, id.ID)
}

// file gives the path of one of this guard's files in the session's folder, ready to be used, or
// "" where no state can be kept.
func (l *Link) file(id sessionID, kind string) string {
	folder := l.folder(id)
	path := folder.File(kind, l.name)
	if _, err := os.Stat(path); err != nil && folder.Make() == nil {
		l.adopt(id, kind, path)
	}
	return path
}

func (l *Link) ledger(id sessionID) ledger { return ledger{Path: l.file(id, ledgerFile)} }
