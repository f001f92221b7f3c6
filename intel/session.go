package intel

import (
	"cmp"
	"context"
	"encoding/hex"
	"encoding/json"
	"errors"
	"hash/fnv"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/base/words"
)

const (
	// sessionFormat is the version of a session's folder, and is part of its path.
	sessionFormat = "v1"
	// sessionLife is how long a record is kept after its last change.
	sessionLife = 14 * 24 * time.Hour
)

// Session remembers what the calls of one agent session did: what they created and downloaded,
// where they put a secret, and how each MCP server answered.
//
// Each fact is a small file named by its subject and replaced in one step. So parallel hooks need
// no lock, a killed hook tears nothing, and a look-up costs the same however long the session is.
type Session struct{ dir string }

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
	return &Session{filepath.Join(dir, sessionFormat, digest(call.Host, call.Session))}
}

func digest(parts ...string) string {
	h := fnv.New128a()
	_, _ = io.WriteString(h, strings.Join(parts, "\x00")) // a hash takes every write
	return hex.EncodeToString(h.Sum(nil))
}

func (s *Session) file(kind string, subject ...string) string {
	return filepath.Join(s.dir, kind+"-"+digest(subject...))
}

func load[T any](file string) (fact T, ok bool) {
	data, err := files.Read(file, 16<<20)
	ok = err == nil && json.Unmarshal(data, &fact) == nil
	return fact, ok
}

func (s *Session) save(file string, fact any) error {
	data, err := json.Marshal(fact)
	if err != nil {
		return err
	}
	if _, err := os.Stat(s.dir); err != nil {
		s.clearOld()
	}
	return files.Write(file, data, 0o600)
}

// clearOld removes the records of sessions that ended long ago. It runs once, as a session begins.
func (s *Session) clearOld() {
	all, _ := os.ReadDir(filepath.Dir(s.dir))
	for _, entry := range all {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > sessionLife {
			_ = os.RemoveAll(filepath.Join(filepath.Dir(s.dir), entry.Name())) // the next session tries again
		}
	}
}

func (s *Session) recall(path string) proc.Note {
	note, _ := load[proc.Note](s.file("path", path))
	return note
}

// recaller is recall for one analysis, which asks about the same few paths again and again.
func (s *Session) recaller() func(string) proc.Note {
	known := map[string]proc.Note{}
	return func(path string) proc.Note {
		note, ok := known[path]
		if !ok {
			note = s.recall(path)
			known[path] = note
		}
		return note
	}
}

// pending names the notes of a call that has not ended. A host that gives no id gives the same input twice.
func (s *Session) pending(call event.Call) string {
	if call.ID != "" {
		return s.file("call", call.ID)
	}
	return s.file("call", call.Tool.Name, call.Tool.Command, strings.Join(call.Tool.Paths, "\x00"))
}

// Expect notes what a call that is about to run would do. Only before a call can a new file be
// told from an old one; [Observe] makes the notes count.
func (s *Session) Expect(call event.Call, report *Report) error {
	if report.world == nil || len(report.world.Notes) == 0 {
		return nil
	}
	return s.save(s.pending(call), report.world.Notes)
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
	notes, expected := load[map[string]proc.Note](s.pending(call))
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
			errs = append(errs, s.save(s.file("path", path), note))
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
	return s.save(s.file("mcp", health.Server), health)
}

func (s *Session) health(server string) *MCPHealth {
	if s != nil {
		if health, ok := load[MCPHealth](s.file("mcp", server)); ok {
			return &health
		}
	}
	return &MCPHealth{Server: server, Status: "connected"}
}
