// Package setup knows where each agent host keeps its hook settings and how it spells an entry.
// The installer writes by this knowledge, and the probe reads by it.
package setup

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/belay-hooks/belay/adapter"
	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/host/edit"
)

// Host is one product's way of configuring hooks.
type Host struct {
	Name    string
	Dialect string // the adapter that speaks to it
	Title   string
	Format  edit.Format
	Wiring  []Wire // starts with the event that comes before a tool runs

	ExecForm       bool          // an entry has args, and runs without a shell
	FailClosed     edit.Field    // makes a hook's failure refuse the call; zero if there is none
	Unit           time.Duration // of an entry's timeout
	DefaultTimeout time.Duration
	MaxTimeout     time.Duration // the longest that is safe; zero for no limit
	// Pin is the key with which an administrator keeps hooks switched on.
	Pin edit.Path

	layout  layout
	named   bool   // entries carry a name
	program string // on the PATH
	folder  string // in the home folder, and in a project
	// folderVar moves the user's folder, and homeVar the home folder above it.
	folderVar, homeVar string
	// The files of each scope. Belay writes to the first. Managed ones are by operating system.
	user, project []string
	managed       map[string][]string
}

// Wire ties one of Belay's programs to a host's event.
type Wire struct{ Event, Program string }

type layout int

const (
	grouped layout = iota // hooks.EVENT[].hooks[]
	byEvent               // hooks.EVENT[]
	flat                  // hooks[], each with its event
)

// Scope is whose settings a file holds.
type Scope string

// The scopes.
const (
	Managed Scope = "managed"
	User    Scope = "user"
	Project Scope = "project"
)

// Machine is the surroundings in which a host looks for its settings.
type Machine struct {
	Home    string
	Project string
	Root    string // stands for / in the administrator's paths, if set
	Getenv  func(string) string
}

// PreTool is the host's name for the event that comes before a tool runs.
func (h *Host) PreTool() string { return h.Wiring[0].Event }

// Folder is the user's folder of settings.
func (h *Host) Folder(m Machine) string {
	dir := filepath.Join(cmp.Or(m.Getenv(h.homeVar), m.Home), h.folder)
	if moved := m.Getenv(h.folderVar); moved != "" {
		dir = moved
	}
	if rest, ok := strings.CutPrefix(dir, "~/"); ok {
		dir = filepath.Join(m.Home, rest)
	}
	if abs, err := filepath.Abs(dir); err == nil {
		return abs
	}
	return dir
}

// Variables gives the variables in force that move the user's folder.
func (h *Host) Variables(m Machine) map[string]string {
	vars := map[string]string{}
	for _, name := range []string{h.folderVar, h.homeVar} {
		if value := m.Getenv(name); value != "" {
			vars[name] = value
		}
	}
	return vars
}

// Files lists the files of a scope that may hold hooks, starting with the one that Belay writes
// to. It is empty if the host has no such scope.
func (h *Host) Files(m Machine, scope Scope) []string {
	dir, names := h.Folder(m), h.user
	switch scope {
	case Project:
		dir, names = filepath.Join(m.Project, h.folder), h.project
	case Managed:
		dir, names = m.Root, h.managed[runtime.GOOS]
	}
	paths := make([]string, len(names))
	for i, name := range names {
		paths[i] = filepath.Join(dir, name)
	}
	return paths
}

func (h *Host) hasFolder(m Machine) bool {
	info, err := os.Stat(h.Folder(m))
	return err == nil && info.IsDir()
}

// Detect lists the hosts that have a settings folder, or a program on the PATH.
func Detect(m Machine) []*Host {
	return slices.DeleteFunc(All(), func(h *Host) bool {
		if _, err := exec.LookPath(h.program); err != nil && m.Getenv(h.folderVar) == "" {
			return !h.hasFolder(m)
		}
		return !slices.Contains(products(m, h.Dialect), h)
	})
}

// Find gives the hosts that a --host value stands for. "kimi-cli" stands for both Kimi products.
func Find(m Machine, name string) ([]*Host, error) {
	if h := Named(name); h != nil && h.Name != h.Dialect {
		return []*Host{h}, nil
	}
	if a, err := adapter.Open(name); err == nil && Named(a.Framework()) != nil {
		return products(m, a.Framework()), nil
	}
	return nil, fmt.Errorf("unknown host %q: use %s", name, strings.Join(adapter.Names(), ", "))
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

// products gives the hosts of a dialect that are in use, or all of them if none has run yet.
func products(m Machine, dialect string) []*Host {
	all := slices.DeleteFunc(All(), func(h *Host) bool { return h.Dialect != dialect })
	used := slices.DeleteFunc(slices.Clone(all), func(h *Host) bool { return !h.hasFolder(m) && m.Getenv(h.folderVar) == "" })
	if len(used) == 0 {
		return all
	}
	return used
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
