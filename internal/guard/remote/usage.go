package remote

import (
	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/host"
	"github.com/belay-hooks/belay/internal/host/transcript"
)

// noteUsage keeps the token counts of a host that reports them in events, and has no transcript.
func (l *Link) noteUsage(call event.Call) {
	toLine := host.Of(call.Host).Transcript.Line
	if toLine == nil {
		return
	}
	if line := toLine(call); line != nil {
		_ = files.Append(l.file(sessionOf(call), usageFile), line)
	}
}

// source is where a session's tokens and calls are read.
func (l *Link) source(call event.Call) transcript.Source {
	if host.Of(call.Host).Transcript.Line != nil {
		call.Transcript = l.file(sessionOf(call), usageFile)
	}
	return transcript.Source{Host: call.Host, Session: call.Session, Path: call.Transcript}
}
