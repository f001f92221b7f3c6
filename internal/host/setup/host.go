// Package setup knows how each agent host is wired: how it spells an entry, whose consent an entry
// needs, and how it treats a hook's answer. The installer writes by this knowledge, and the probe
// reads by it. Each host has one file here.
package setup

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/host"
	"github.com/belay-hooks/belay/internal/host/deny"
	"github.com/belay-hooks/belay/internal/host/edit"
)

// All lists the hosts.
func All() []*Host {
	return []*Host{claude, codex, gemini, kimiCLI, kimiCode, hermes, copilot, openCode, cursor}
}

// Host is one product's way of configuring hooks.
type Host struct {
	*host.Facts
	Format edit.Format
	Header edit.Table // the keys that a file must have beside its hooks
	Wiring []Wire     // starts with the event before a tool runs; posttool's start with the one after

	ExecForm bool // an entry has args, and runs without a shell
	// ExecOnly, if set, names a link in the programs' folder to that folder itself, through which
	// the entry for pretool leads where its path would need quotes.
	ExecOnly string
	// FailClosed makes a hook's failure refuse the call; zero if nothing does.
	FailClosed        edit.Field
	FailClosedAlias   string
	AlwaysFailsClosed bool

	Unit           time.Duration // of an entry's timeout
	DefaultTimeout time.Duration
	MaxTimeout     time.Duration // the longest that is safe; zero for no limit
	// Pin is the key with which an administrator keeps hooks switched on.
	Pin edit.Path

	// Creatable says why the user's file must not be created yet. It may be nil.
	Creatable func(m Machine, path string) error
	// Consent is nil if any entry runs.
	Consent *Consent
	Conduct Conduct
	// Deny is nil if the host has no settings that deny a tool.
	Deny *Denying

	layout       layout
	named        bool // entries carry a name
	typed        bool // entries say that they are commands, as grouped ones always do
	windowsShell shell
	// The keys of an entry, where they are not "command" and "timeout". The first is written.
	commandKeys, timeoutKeys []string
	// lineKeys name, for each shell, a key that it prefers to the command of a borrowed entry.
	lineKeys map[shell]string
	// plugin is the code that runs the entries, for a host that has no hooks.
	plugin string

	// These are set by [Host.Lending].
	borrowers     []*Host
	quotesInShell bool
}

// Machine is the surroundings in which a host looks for its settings.
type Machine = host.Machine

// Scope is whose settings a file holds.
type Scope = host.Scope

// The scopes.
const (
	Managed = host.Managed
	User    = host.User
	Project = host.Project
)

// Wire ties one of Belay's programs to a host's event.
type Wire struct {
	Event, Program string
	Timeout        time.Duration // where the host grants less than usual
	// Backstop marks an entry behind pretool's that refuses the call if that one timed out.
	Backstop bool
}

func wire(program string, events ...string) (wires []Wire) {
	for _, event := range events {
		wires = append(wires, Wire{Event: event, Program: program})
	}
	return wires
}

type layout int

const (
	grouped layout = iota // hooks.EVENT[].hooks[]
	byEvent               // hooks.EVENT[]
	flat                  // hooks[], each with its event
)

// Consent is how a host notes which hooks may run.
type Consent struct {
	Noun string // the host's word for it
	// File is where it is noted for the entries of a scope, or "" if those need none.
	File func(Machine, Scope) string
	// Locked is set if the host changes that file under a lock of the same name with ".lock".
	Locked bool
	Grant  func(m Machine, consent *File, e Entry) error
	Revoke func(m Machine, consent *File, r Removal) error
}

// Removal is what became of the entries of one file.
type Removal struct {
	Gone []Entry
	// Kept is how the others stood before, and Now how they stand.
	Kept, Now []Entry
	// Empty are the lists and tables in the file of consent that were empty before Belay came.
	Empty []edit.Path
}

// Denying is how blocked tools get into a host's own settings.
type Denying struct {
	// PerProject is set if those settings are a project's. Otherwise they serve every project.
	PerProject bool
	Sync       func(m Machine, agent string, tools []string) (deny.Summary, error)
}

// PreTool is the host's name for the event that comes before a tool runs.
func (h *Host) PreTool() string { return h.Wiring[0].Event }

// PostTool is its name for the event that brings a tool's result.
func (h *Host) PostTool() string {
	return h.Wiring[slices.IndexFunc(h.Wiring, func(w Wire) bool { return w.Program == Posttool && !w.Backstop })].Event
}

// inUse reports whether the host has a folder, or a variable that names one.
func (h *Host) inUse(m Machine) bool {
	info, err := os.Stat(h.Folder(m))
	return err == nil && info.IsDir() || h.DirVar != "" && m.Getenv(h.DirVar) != ""
}

// Detect lists the hosts that have a settings folder, or a program on the PATH.
func Detect(m Machine) []*Host {
	return slices.DeleteFunc(All(), func(h *Host) bool {
		if _, err := exec.LookPath(h.Programs[0]); err != nil {
			return !h.inUse(m)
		}
		return !slices.Contains(products(m, h.Adapter()), h)
	})
}

// Find gives the hosts that a --host value stands for. An adapter's name stands for all its products.
func Find(m Machine, name string) ([]*Host, error) {
	switch facts := host.Called(name); {
	case facts == nil:
		return nil, fmt.Errorf("unknown host %q: use %s", name, strings.Join(host.Adapters(), ", "))
	case facts.Dialect != "":
		return []*Host{Named(facts.Name)}, nil
	default:
		return products(m, facts.Name), nil
	}
}

// Named gives the host of exactly this name, or nil.
func Named(name string) *Host {
	for _, h := range All() {
		if h.Name == name {
			return h
		}
	}
	return nil
}

// Default is the host that is wired where none is found.
func Default() *Host { return Named(host.Default().Name) }

// products gives the hosts of an adapter that are in use, or all of them if none has run yet.
func products(m Machine, adapter string) []*Host {
	all := slices.DeleteFunc(All(), func(h *Host) bool { return h.Adapter() != adapter })
	used := slices.DeleteFunc(slices.Clone(all), func(h *Host) bool { return !h.inUse(m) })
	if len(used) == 0 {
		return all
	}
	return used
}

// ProjectOf gives the project of a hook that this host has started.
func (h *Host) ProjectOf(m Machine) (string, error) {
	if len(h.ProjectVars) == 0 {
		return ProjectDir("")
	}
	return ProjectDir(m.Getenv(h.ProjectVars[0]))
}

// ProjectDir gives a folder, or else the current one, as a host started in it would name it.
func ProjectDir(dir string) (string, error) {
	abs, err := filepath.Abs(dir)
	if err != nil {
		return "", fmt.Errorf("the current folder is gone: %w", err)
	}
	if info, err := os.Stat(abs); err != nil || !info.IsDir() {
		return "", fmt.Errorf("%s is not a folder", abs)
	}
	return files.Resolve(abs), nil
}
