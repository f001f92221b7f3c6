// Package forward passes the journal on to those who give no verdict: it notifies a user's command
// and webhook of holds and losses, and starts the program that exports every entry.
//
// A hook only calls [Queue]. All that takes time is done by [Deliver], in the background.
package forward

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/belay-hooks/belay/internal/base/fields"
	"github.com/belay-hooks/belay/internal/base/task"
	"github.com/belay-hooks/belay/internal/state/config"
	"github.com/belay-hooks/belay/internal/state/journal"
	"github.com/belay-hooks/belay/internal/state/spool"
)

// Queue takes in an entry that is in the journal, and reports whether [Deliver] has work that
// nobody is doing. With nothing configured it touches nothing.
func Queue(s *config.Settings, e journal.Entry) (wanted bool) {
	for _, l := range listeners(s) {
		if event := eventOf(s, e); event != "" {
			_ = l.spool.Add(fields.JSON(noticeOf(event, e))) // a notification that cannot be kept changes no verdict
			wanted = wanted || l.spool.Unattended()
		} else if e.Kind == journal.Turn { // once a turn, for what an outage left
			wanted = wanted || l.spool.Waiting() > 0
		}
	}
	return wanted || exportUnattended(s)
}

// Deliver starts the export, and sends the notifications that wait.
func Deliver(ctx context.Context, s *config.Settings) error {
	var work []func() error
	if exportUnattended(s) {
		work = append(work, func() error { return startExport(s) })
	}
	for _, l := range listeners(s) {
		work = append(work, func() error { return l.deliver(ctx) })
	}
	return Together(work...)
}

// Together does pieces of work at once, so that one outage keeps no other receiver waiting.
func Together(work ...func() error) (all error) {
	done := make(chan error)
	for _, piece := range work {
		go func() { done <- task.Safely(piece) }()
	}
	for range work {
		all = errors.Join(all, <-done)
	}
	return all
}

// folder is one for each receiver, so that nothing queued for one reaches another.
func folder(s *config.Settings, kind string, receiver ...string) string {
	return filepath.Join(s.StateDir, "forward", kind+"-"+spool.Name(receiver...))
}
