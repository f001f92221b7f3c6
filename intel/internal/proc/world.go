// Package proc models a process that is never run: its arguments, variables and streams, the
// files that it sees, and the effects that it would have.
package proc

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/base/paths"
	"github.com/belay-hooks/belay/internal/base/secrets"
	"github.com/belay-hooks/belay/internal/base/words"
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
	// Aliases holds the git settings that it has stored, aliases among them, by their lower-case key.
	Aliases map[string]string

	ctx     context.Context
	runner  Runner
	links   files.Resolver
	changed map[string]*file
	inside  map[string][]string // the names in changed, by their folder
	// made holds what the call creates: true if it names the path, false for a folder on the way.
	// Only the former vouches for what lies below, since a missing folder may be an unmounted drive.
	made   map[string]bool
	moves  []string // where files were moved to
	seen   map[effectKey]bool
	temps  int
	linked bool // the call has made a link

	budget
	growing    [4]*strings.Builder // the texts that were last appended to
	lastSource struct{ text, shown string }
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
	w.inside = map[string][]string{}
	w.Notes, w.Repos, w.Aliases = map[string]Note{}, map[string]Repo{}, map[string]string{}
	if w.Recall == nil {
		w.Recall = func(string) Note { return Note{} }
	}
	return &Proc{World: w, Dir: dir, Windows: w.System == paths.Windows}
}

// Emit records an effect of p, once.
func (p *Proc) Emit(e effect.Effect) {
	if len(p.Effects) >= maxEffects {
		p.Stop("it has more than 10,000 effects")
	}
	if p.Step(0) && p.Scan(len(e.Content)) {
		p.record(e)
	}
}

func (p *Proc) record(e effect.Effect) {
	e.Script, e.Line, e.Command = p.Script, p.Line, p.command
	if e.Machine == "" && p.Machine != nil && e.Path == "" {
		e.Machine = p.Machine.Name
	}
	if p.Machine != nil && p.Machine.Throwaway && e.Machine != "" && staysInside(e) {
		return
	}
	p.steps += min(len(e.Detail), excerptWindow) / searchedPerStep
	e.Source, e.Detail, e.Host = p.shownSource(), Excerpt(p.Show(e.Detail)), p.Show(e.Host)
	key := effectKey{
		kind: e.Kind, op: e.Op, source: e.Source, machine: e.Machine, path: e.Path, pattern: e.Pattern,
		secret: e.Secret, host: e.Host, detail: e.Detail, pieces: e.Content, recursive: e.Recursive,
	}
	if p.command > 0 {
		key.parent = p.Commands[p.command-1].Parent
	}
	if e.Git != nil {
		key.pieces = fmt.Sprint(*e.Git)
	}
	if !p.seen[key] {
		p.seen[key] = true
		p.Effects = append(p.Effects, e)
		if e.Match != nil && e.Kind != effect.Read {
			p.steps += stepsToJudgePattern
		}
	}
}

// shownSource gives the excerpt of p.Source, which many effects in a row share.
func (p *Proc) shownSource() string {
	if p.Source != p.lastSource.text {
		p.steps += min(len(p.Source), excerptWindow) / searchedPerStep
		p.lastSource.text, p.lastSource.shown = p.Source, Excerpt(p.Show(p.Source))
	}
	return p.lastSource.shown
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

// An excerpt is masked together with what follows it, so that no cut hides a secret from the mask.
const (
	excerptLength = 300
	excerptWindow = excerptLength + 4000
)

// Excerpt shortens text for a report, with secrets masked.
func Excerpt(text string) string {
	if text == "" {
		return ""
	}
	return words.Cut(secrets.Mask(words.Cut(text, excerptWindow)), excerptLength)
}
