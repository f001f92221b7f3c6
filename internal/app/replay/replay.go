// Package replay judges the tool calls in past transcripts, and finds the secrets that they hold.
// It runs none of the calls, and writes nothing.
package replay

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/guard/judge"
	"github.com/belay-hooks/belay/internal/guard/mask"
	"github.com/belay-hooks/belay/internal/state/config"
)

// Options narrow a replay.
type Options struct {
	Last  int // 0 for every call
	Since time.Time
	// Progress, if set, is told the count of calls read, at each hundred.
	Progress func(calls int)
}

// Transcripts gives the files among paths, and the .jsonl files below the folders.
func Transcripts(paths []string) ([]string, error) {
	var found []string
	for _, root := range paths {
		info, err := os.Stat(root)
		if err != nil {
			return nil, err
		}
		if !info.IsDir() {
			found = append(found, root)
			continue
		}
		err = fs.WalkDir(os.DirFS(root), ".", func(path string, d fs.DirEntry, err error) error {
			if err == nil && !d.IsDir() && filepath.Ext(path) == ".jsonl" {
				found = append(found, filepath.Join(root, path))
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	slices.Sort(found)
	return slices.Compact(found), nil
}

type job struct {
	pastCall
	judge judge.Judge
}

// run is one replay. One goroutine reads, and the others judge.
type run struct {
	Options
	settings *config.Settings
	jobs     chan job
	judges   map[string]judge.Judge // by project
	maskers  map[string]*mask.Masker
	result   *Result
}

// Run replays the transcripts at paths, the newest first.
func Run(ctx context.Context, s *config.Settings, paths []string, o Options) *Result {
	r := &run{
		Options: o, settings: s, jobs: make(chan job, 64), result: &Result{},
		judges: map[string]judge.Judge{}, maskers: map[string]*mask.Masker{},
	}
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for j := range r.jobs {
				if v := verdict(ctx, j); v.Decision.Holds() {
					r.result.hold(j.pastCall, v)
				}
			}
		})
	}
	for _, path := range newestFirst(paths) {
		if o.Last > 0 && r.result.Calls >= o.Last {
			break
		}
		r.read(ctx, path)
	}
	close(r.jobs)
	workers.Wait()
	r.redactHeld(ctx)
	r.result.sort()
	r.result.sortSecrets()
	return r.result
}

func newestFirst(paths []string) []string {
	changed := map[string]time.Time{}
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			changed[path] = info.ModTime()
		}
	}
	return slices.SortedStableFunc(slices.Values(paths), func(a, b string) int { return changed[b].Compare(changed[a]) })
}

func (r *run) read(ctx context.Context, path string) {
	secrets := r.secretsIn(ctx, path)
	if info, err := os.Stat(path); err == nil && info.ModTime().Before(r.Since) {
		secrets = nil
	}
	skip := 0
	if r.Last > 0 {
		// A transcript's latest calls are at its end, so it is counted first.
		_ = r.each(path, nil, func(pastCall) { skip++ }) // the next pass gives the same error
		skip -= r.Last - r.result.Calls
	}
	err := r.each(path, secrets, func(past pastCall) {
		if skip--; skip >= 0 {
			return
		}
		r.jobs <- job{past, r.judgeOf(judge.Project(past.Call))}
		if r.result.Calls++; r.Progress != nil && r.result.Calls%100 == 0 {
			r.Progress(r.result.Calls)
		}
	})
	if err != nil {
		r.result.Problems = append(r.result.Problems, "skipped: "+err.Error())
	} else {
		r.result.Transcripts++
	}
}

func (r *run) each(path string, also lineReader, visit func(pastCall)) error {
	for past, err := range pastCalls(path, also) {
		if err != nil {
			return err
		}
		// A host runs no hook, and no tool, for input that does not fit the tool.
		if past.Call.Fault == "" && !past.Time.Before(r.Since) {
			visit(past)
		}
	}
	return nil
}

func (r *run) judgeOf(project string) judge.Judge {
	j, known := r.judges[project]
	if !known {
		j = judge.For(r.settings, project)
		r.judges[project] = j
	}
	return j
}

// verdict takes a snapshot for granted, and refuses on a fault as pretool would.
func verdict(ctx context.Context, j job) (v event.Verdict) {
	defer func() {
		if cause := recover(); cause != nil {
			v = event.Verdict{Decision: event.Deny, Rule: "internal-error", Subject: j.Call.ID, Reason: fmt.Sprint(cause)}
		}
	}()
	ctx, cancel := context.WithTimeout(ctx, j.judge.Settings.Deadline())
	defer cancel()
	return j.judge.Examine(ctx, j.Call, nil).Excused().Verdict()
}
