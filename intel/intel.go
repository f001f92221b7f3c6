// Package intel works out what a tool call would do, without running any of it. [Analyze] gives
// a [Report] of facts; what to make of them is up to a policy.
package intel

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/programs"
	"github.com/belay-hooks/belay/intel/internal/shell"
	"github.com/belay-hooks/belay/intel/internal/value"
	"github.com/belay-hooks/belay/internal/base/paths"
	"github.com/belay-hooks/belay/internal/base/secrets"
)

// Options describes the machine on which a call would run.
type Options struct {
	Home    string   // the user's home folder
	Environ []string // the host's environment, as NAME=value
	Session *Session // what earlier calls did; nil for none
}

// Report holds the facts about one call.
type Report struct {
	Tool     Tool             `json:"tool"`
	Effects  []effect.Effect  `json:"effects"`
	Commands []effect.Command `json:"commands,omitempty"`
	Scripts  []string         `json:"scripts,omitempty"` // local files that would be run
	File     *FileScan        `json:"file,omitempty"`    // for a tool that works on a file
	MCP      *MCPHealth       `json:"mcp,omitempty"`

	world *proc.World
}

// Created reports whether this call or an earlier one of its session made path, or a folder that it lies in.
func (r *Report) Created(path string) bool { return r.world != nil && r.world.Own(path) }

// Analyze reports what call would do. It only reads, and never opens a secret file. What it
// cannot follow, within its limits or before ctx ends, is an effect of kind [effect.Unknown].
func Analyze(ctx context.Context, call event.Call, opts Options) *Report {
	w := &proc.World{Home: opts.Home, Environ: opts.Environ, System: paths.Host()}
	if paths.IsWindows(cmp.Or(call.Workspace, call.Cwd)) {
		w.System = paths.Windows
	}
	if opts.Session != nil {
		w.Recall = opts.Session.recaller()
	}
	dir := asValue(cmp.Or(call.Cwd, call.Workspace))
	if !proc.IsAbs(dir) {
		dir = cmp.Or(asValue(call.Workspace), value.Unknown) + "/" + dir
	}
	p := proc.Start(ctx, w, proc.Runner{Program: programs.Run, Shell: shell.Run}, dir)
	report := &Report{Tool: catalogue(call.Tool), world: w}

	if size(call.Tool) > proc.MaxText {
		p.Source = call.Tool.Name
		p.Stop("it is larger than 16 MiB")
		report.Effects = w.Effects
		return report
	}
	followTool(p, call.Tool)
	switch call.Tool.Kind {
	case event.Read, event.Write, event.Edit:
		report.File = scanFile(p, call)
	case event.MCP:
		report.MCP = opts.Session.health(call.Tool.Server)
	}
	report.Effects, report.Commands = append([]effect.Effect{}, w.Effects...), w.Commands
	report.Scripts = slices.Compact(w.Scripts)
	return report
}

// size gives the bytes of code and content in a tool's input.
func size(tool event.Tool) int {
	n := len(tool.Command) + len(tool.Content)
	for _, r := range tool.Edits {
		n += len(r.Old) + len(r.New)
	}
	return n
}

// asValue spells a folder that the host names as the analyser does.
func asValue(dir string) string { return value.Clean(filepath.ToSlash(paths.Local(dir))) }

// Mask replaces the secrets in text with a plain word. Shell text keeps its structure.
func Mask(text string) string { return secrets.Mask(text) }
