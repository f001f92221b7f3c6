// Package export sends the journal to an OpenTelemetry collector, as logs over OTLP/HTTP.
//
// Entries go from the journal into a spool in batches, and a bookmark moves on in the same step.
// In an outage the rest wait in the journal, which holds far more than a spool does.
package export

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/belay-hooks/belay/internal/base/fields"
	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/base/session"
	"github.com/belay-hooks/belay/internal/base/wire"
	"github.com/belay-hooks/belay/internal/guard/forward"
	"github.com/belay-hooks/belay/internal/state/config"
	"github.com/belay-hooks/belay/internal/state/journal"
	"github.com/belay-hooks/belay/internal/state/spool"
)

const (
	batchSize = 100
	// maxAside is how many batches a collector may turn down before the rest stay in the journal.
	maxAside = 100
)

// ErrOff means that no export is set up.
var ErrOff = errors.New("no export is set up: give export.url in your settings file")

// Exporter serves the collector that the settings name.
type Exporter struct {
	settings *config.Settings
	dir      string
	spool    spool.Spool
}

// progress is how far the export has come.
type progress struct {
	Version int              `json:"version"`
	Read    journal.Bookmark `json:"read"`
	// Staged names the latest batch in the spool, which a kill may have left unreleased.
	Staged []string `json:"staged,omitempty"`
	// Rejected counts the records that the collector answered for and did not keep.
	Rejected int64 `json:"rejected,omitempty"`
	// Problem is why the latest try failed, if it did.
	Problem string `json:"problem,omitempty"`
}

const progressVersion = 1

// New touches nothing yet.
func New(s *config.Settings) (*Exporter, error) {
	dir := forward.ExportDir(s)
	if dir == "" {
		return nil, ErrOff
	}
	return &Exporter{settings: s, dir: dir, spool: spool.Spool{Dir: filepath.Join(dir, "spool"), Unbounded: true}}, nil
}

// load gives the start of the journal if the progress is missing or damaged: a repeat is better than a gap.
func (x *Exporter) load() progress {
	p, ok := session.Load[progress](filepath.Join(x.dir, "progress.json"))
	if !ok || p.Version != progressVersion {
		return progress{Version: progressVersion}
	}
	return p
}

func (x *Exporter) store(p progress) error {
	return files.Write(filepath.Join(x.dir, "progress.json"), fields.JSON(p), 0o600)
}

// Flush sends all that waits, what was set aside too. It stops at the first failure.
func (x *Exporter) Flush(ctx context.Context) error {
	x.spool.Recall()
	return x.round(ctx)
}

// Follow sends entries as they come, and returns once the journal has been quiet, or the collector
// away, for a while. It does nothing if another process follows already.
func (x *Exporter) Follow(ctx context.Context) error {
	for {
		held, err := forward.Attend(x.settings)
		if errors.Is(err, files.ErrBusy) {
			return nil
		} else if err != nil {
			return err
		}
		err = errors.Join(x.follow(ctx), held.Close())
		// A hook that found a follower counts on it to look once more.
		if err != nil || !x.unread() {
			return err
		}
	}
}

func (x *Exporter) follow(ctx context.Context) error {
	// Staying on spares the hooks of a busy agent from starting a process each.
	const pause, quiet, linger = time.Second, 5 * time.Second, 20 * time.Second
	err := x.round(ctx)
	for worked := time.Now(); wire.Pause(ctx, pause); {
		switch {
		case err != nil && time.Since(worked) > linger:
			return err
		case err != nil || x.unread():
			if err = x.round(ctx); err == nil {
				worked = time.Now()
			}
		case time.Since(worked) > quiet:
			return nil
		}
	}
	return ctx.Err()
}

func (x *Exporter) unread() bool {
	entries, _, _ := journal.After(x.settings.StateDir, x.load().Read, 1)
	return len(entries) > 0
}

// round empties the spool and the journal behind it, and notes how that went.
func (x *Exporter) round(ctx context.Context) error {
	const patience = time.Minute // another round may wait for the collector
	held, err := files.Lock(filepath.Join(x.dir, "lock"), patience)
	if err != nil {
		return fmt.Errorf("cannot lock the export: %w", err)
	}
	defer held.Close()
	p := x.load()
	x.spool.Release(p.Staged)

	to := collector{settings: x.settings}
	for more := true; more && err == nil; {
		if err = x.spool.Deliver(ctx, spool.Receiver{Send: to.send, Works: to.works}); err == nil {
			more, err = x.pull(ctx, &p)
		}
	}
	p.Rejected, p.Problem = p.Rejected+to.rejected, ""
	if err == nil && x.spool.Waiting() > 0 {
		p.Problem = to.problem
	} else if err != nil {
		p.Problem = journal.Masked(err.Error())
	}
	return errors.Join(err, x.store(p))
}

// pull moves one batch from the journal into the spool, and reports whether there was one.
func (x *Exporter) pull(ctx context.Context, p *progress) (bool, error) {
	entries, read, err := journal.After(x.settings.StateDir, p.Read, batchSize)
	if len(entries) == 0 {
		return false, err
	}
	if x.spool.Waiting() >= maxAside {
		return false, errors.New("the collector turns down every batch")
	}
	redact := forward.Redactor(ctx, x.settings)
	for i := range entries {
		e := &entries[i]
		redact(e.Project, &e.Input, &e.Subject, &e.Reason, &e.Instead)
	}
	batch, err := encode(entries)
	if err != nil {
		return false, err
	}
	next := *p
	next.Read = read
	if next.Staged, err = x.spool.Stage(batch); err == nil {
		err = x.store(next)
	}
	if err != nil {
		x.spool.Discard(next.Staged)
		return false, err
	}
	*p = next
	x.spool.Release(p.Staged)
	return true, nil
}

// Status is how an export is doing.
type Status struct {
	URL      string `json:"url"`
	Unread   int    `json:"entries_waiting"`  // in the journal
	Batches  int    `json:"batches_waiting"`  // in the spool
	Dropped  int    `json:"batches_dropped"`  // that could not be read back
	Rejected int64  `json:"records_rejected"` // by the collector
	Problem  string `json:"problem,omitempty"`
}

// Done reports whether nothing waits.
func (s Status) Done() bool { return s.Unread+s.Batches == 0 }

// Status asks the collector nothing.
func (x *Exporter) Status() Status {
	p := x.load()
	status := Status{
		URL: logsURL(x.settings), Batches: x.spool.Waiting(), Dropped: x.spool.Dropped(), Rejected: p.Rejected, Problem: p.Problem,
	}
	for mark := p.Read; ; {
		var entries []journal.Entry
		entries, mark, _ = journal.After(x.settings.StateDir, mark, 10*batchSize)
		if len(entries) == 0 {
			return status
		}
		status.Unread += len(entries)
	}
}
