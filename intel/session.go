package intel

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/session"
	"github.com/belay-hooks/belay/internal/base/words"
)

// Session remembers what the calls of one agent session did: what they created and downloaded,
// where they put a secret, and how each MCP server answered.
type Session struct{ folder session.Folder }

// MCPHealth is how a server's latest call in this session ended.
type MCPHealth struct {
	Server string `json:"server"`
	// Status is "connected", "auth_required" or "error". A server that the host offers counts
	// as connected until a call to it fails.
	Status string `json:"status"`
	Error  string `json:"error,omitempty"`
}

// OpenSession names the record of call's session below dir. It touches nothing.
func OpenSession(dir string, call event.Call) *Session {
	return &Session{session.Open(dir, call.Host, call.Session)}
}

func (s *Session) recall(path string) proc.Note {
	note, _ := session.Load[proc.Note](s.folder.File("path", path))
	return note
}

// recaller is recall for one analysis, which asks about the same few paths again and again.
func (s *Session) recaller() func(string) proc.Note {
	const singly = 256 // past so many, one listing of the record is cheaper than a look for each path
	known := map[string]proc.Note{}
	var stored map[string]bool
	return func(path string) proc.Note {
		note, ok := known[path]
		if ok || path == "" {
			return note
		}
		file := s.folder.File("path", path)
		if len(known) == singly {
			stored = filesIn(filepath.Dir(file))
		}
		if stored == nil || stored[filepath.Base(file)] {
			note, _ = session.Load[proc.Note](file)
		}
		known[path] = note
		return note
	}
}

func filesIn(dir string) map[string]bool {
	entries, _ := os.ReadDir(dir) // no folder, no record
	names := make(map[string]bool, len(entries))
	for _, entry := range entries {
		names[entry.Name()] = true
	}
	return names
}

// pending names the notes of a call that has not ended. A host that gives no id gives the same input twice.
func (s *Session) pending(call event.Call) string {
	if call.ID != "" {
		return s.folder.File("call", call.ID)
	}
	return s.folder.File("call", call.Tool.Name, call.Tool.Command, strings.Join(call.Tool.Paths, "\x00"))
}

// Expect notes what a call that is about to run would do. Only before a call can a new file be
// told from an old one; [Observe] makes the notes count.
func (s *Session) Expect(call event.Call, report *Report) error {
	if report.world == nil || len(report.world.Notes) == 0 {
		return nil
	}
	return s.folder.Save(s.pending(call), report.world.Notes)
}

// Observe takes in a call that has run or failed, for the session of opts.
func Observe(ctx context.Context, call event.Call, opts Options) error {
	s := opts.Session
	if s == nil || call.Type != event.PostAction {
		return nil
	}
	if call.Tool.Kind == event.MCP {
		return s.noteHealth(call)
	}
	notes, expected := session.Load[map[string]proc.Note](s.pending(call))
	if !expected {
		notes = Analyze(ctx, call, opts).world.Notes
	}
	failed := call.Result != nil && call.Result.Failed
	var errs []error
	for path, note := range notes {
		old := s.recall(path)
		if failed { // it may have done any part of its work
			_, err := os.Lstat(path)
			note.Taint, note.Created = note.Or(old.Taint), note.Created && err == nil
		}
		if note.Taint == (value.Taint{}) && !note.Written {
			note.Taint = old.Taint
		}
		note.Created, note.MovedFrom, note.Written = note.Created || old.Created, cmp.Or(note.MovedFrom, old.MovedFrom), false
		if note != old {
			errs = append(errs, s.folder.Save(s.folder.File("path", path), note))
		}
	}
	if expected {
		errs = append(errs, os.Remove(s.pending(call)))
	}
	return errors.Join(errs...)
}

func (s *Session) noteHealth(call event.Call) error {
	health := MCPHealth{Server: call.Tool.Server, Status: "connected"}
	if call.Result != nil && call.Result.Failed {
		health.Status, health.Error = "error", proc.Excerpt(call.Result.Output)
		if words.Mentions(strings.ToLower(health.Error), "401 unauthorized unauthorised authenticat oauth") {
			health.Status, health.Error = "auth_required", ""
		}
	}
	if health == *s.health(health.Server) {
		return nil
	}
	return s.folder.Save(s.folder.File("mcp", health.Server), health)
}

func (s *Session) health(server string) *MCPHealth {
	if s != nil {
		if health, ok := session.Load[MCPHealth](s.folder.File("mcp", server)); ok {
			return &health
		}
	}
	return &MCPHealth{Server: server, Status: "connected"}
}
