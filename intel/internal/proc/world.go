// Package proc models a process that is never run: its arguments, variables and streams, the
// files that it sees, and the effects that it would have.
package proc

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/base/paths"
	"github.com/belay-hooks/belay/internal/base/secrets"
	"github.com/belay-hooks/belay/internal/base/words"
)

// Limits of one analysis. Past any of them the call has an unknown effect, which is held.
const (
	MaxText    = 32 << 20 // bytes in one value or stream
	maxScript  = 1 << 20  // bytes in a file that is read as code
	maxTasks   = 16 << 20 // bytes in a Makefile or its kin
	maxFolders = 2048     // names in one path
	maxDepth   = 24       // programs and scripts started by one another
	maxSteps   = 200_000  // statements and programs, loops unrolled
	maxEffects = 20_000
	maxGlob    = 100_000 // folder entries looked at for wildcards
	maxBytes   = 1 << 28 // bytes of text built in all
)

// Runner interprets what a process starts. It breaks the circle between shell and programs.
type Runner struct {
	Program func(*Proc)
	Shell   func(p *Proc, code string)
}

// World is the state that all processes of one call share.
type World struct {
	value.Table
	Home    string
	Environ []string
	// System is the style of the system on which the call runs.
	System paths.Style
	// Recall gives what earlier calls of the session did to a path.
	Recall func(path string) Note

	Effects  []effect.Effect
	Commands []effect.Command
	Scripts  []string
	// Notes is what this call adds to the session's knowledge.
	Notes map[string]Note
	// Repos is what this call has done so far to the git work tree at each top folder.
	Repos map[string]Repo
	// Aliases are the git aliases that it has defined.
	Aliases map[string]string

	ctx     context.Context
	runner  Runner
	links   files.Resolver
	changed map[string]*file
	// made holds what the call creates: true if it names the path, false for a folder on the way.
	// Only the former vouches for what lies below, since a missing folder may be an unmounted drive.
	made  map[string]bool
	moves []string // where files were moved to
	seen  map[effectKey]bool
	temps int

	steps, bytes, entries int
	stopped               bool
}

// Note is what is worth remembering about a path.
type Note struct {
	value.Taint
	Created   bool   `json:"created,omitempty"`
	MovedFrom string `json:"moved_from,omitempty"`
	// Written says that Taint is that of new content, and replaces what was known.
	Written bool `json:"written,omitempty"`
}

// Repo records steps that make git's present answers too gloomy, or too rosy.
type Repo struct {
	AllStaged, TrackedSaved, UntrackedSaved, IgnoredSaved bool
	Unsettled, Stashed, Applied, Committed                bool
	Branch                                                string // switched to
}

type effectKey struct {
	kind                                                         effect.Kind
	op                                                           effect.Op
	source, machine, path, pattern, secret, host, detail, pieces string
	parent                                                       int
	recursive                                                    bool
}

// Start gives the first process of a call, which runs in dir.
func Start(ctx context.Context, w *World, runner Runner, dir string) *Proc {
	w.ctx, w.runner, w.links = ctx, runner, files.Resolver{}
	if w.Home != "" {
		w.Home = filepath.ToSlash(w.links.Resolve(paths.Local(w.Home)))
	}
	w.changed, w.made, w.seen = map[string]*file{}, map[string]bool{}, map[effectKey]bool{}
	w.Notes, w.Repos, w.Aliases = map[string]Note{}, map[string]Repo{}, map[string]string{}
	if w.Recall == nil {
		w.Recall = func(string) Note { return Note{} }
	}
	return &Proc{World: w, Dir: dir}
}

// Step charges one step and size bytes to the budget, and reports whether the analysis goes on.
func (p *Proc) Step(size int) bool {
	p.steps++
	if p.steps%256 == 0 && p.ctx.Err() != nil {
		p.Stop("it takes too long to follow")
	}
	return p.Charge(size)
}

// Charge is Step for work that is only text.
func (p *Proc) Charge(size int) bool {
	p.bytes += size
	switch {
	case p.stopped:
	case p.steps > maxSteps || p.Full || len(p.Effects) > maxEffects:
		p.Stop("it takes too many steps to follow")
	case size > MaxText || p.bytes > maxBytes:
		p.Stop("it builds too much text to follow")
	}
	return !p.stopped
}

// Stop ends the analysis at a limit.
func (p *Proc) Stop(why string) {
	p.Limit(why)
	p.stopped = true
}

// Limit records that part of the call is past a limit, and so was not judged.
func (p *Proc) Limit(why string) {
	if !p.stopped {
		p.Emit(effect.Effect{Kind: effect.Unknown, Op: effect.Limit, Detail: why})
	}
}

// Emit records an effect of p, once.
func (p *Proc) Emit(e effect.Effect) {
	e.Script, e.Line, e.Command = p.Script, p.Line, p.command
	if e.Machine == "" && p.Machine != nil && e.Path == "" {
		e.Machine = p.Machine.Name
	}
	if p.Machine != nil && p.Machine.Throwaway && e.Machine != "" && staysInside(e) {
		return
	}
	e.Detail, e.Host = Excerpt(p.Show(e.Detail)), p.Show(e.Host)
	key := effectKey{e.Kind, e.Op, p.Source, e.Machine, e.Path, e.Pattern, e.Secret, e.Host, e.Detail, e.Content, 0, e.Recursive}
	if p.command > 0 {
		key.parent = p.Commands[p.command-1].Parent
	}
	if e.Git != nil {
		key.pieces = fmt.Sprint(*e.Git)
	}
	if !p.seen[key] {
		p.seen[key] = true
		e.Source = Excerpt(p.Show(p.Source))
		p.Effects = append(p.Effects, e)
	}
}

// staysInside reports whether an effect in a fresh container ends with that container.
func staysInside(e effect.Effect) bool {
	switch e.Kind {
	case effect.Read, effect.Write, effect.Delete, effect.ChangeMode, effect.GitDiscard, effect.RunDownloaded:
		return true
	case effect.System:
		return e.Op != effect.Fork && e.Op != effect.Disk
	}
	return false
}

// Excerpt shortens text for a report. It masks first, so that no cut hides a secret from the mask.
func Excerpt(text string) string {
	const shown, margin = 300, 4000
	if text == "" {
		return ""
	}
	return words.Cut(secrets.Mask(words.Cut(text, shown+margin)), shown)
}

// Stopped reports whether the analysis has ended at a limit.
func (w *World) Stopped() bool { return w.stopped }
