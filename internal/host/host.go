// Package host holds what Belay knows of each agent host, in one file a host: its folders,
// variables and login files, the ways to switch its hooks off, and the form of its transcripts.
//
// A host has two more files: its adapter, and its setup. No other code names it.
package host

import (
	"slices"

	"github.com/belay-hooks/belay/internal/host/transcript"
)

// All lists the hosts. The list is not to be changed.
func All() []*Facts { return all[:] }

var all = [...]*Facts{&Claude, &Codex, &Gemini, &KimiCLI, &KimiCode, &Hermes, &Copilot, &OpenCode, &Cursor}

// Default is the host of a hook that is told of none.
func Default() *Facts { return all[0] }

// Facts describe one product. They are static data, which costs a hook nothing at start-up.
type Facts struct {
	Name  string
	Alias string // another value for --host
	Title string
	// Dialect names the adapter that speaks to it, where that is another product's.
	Dialect string
	// Programs start it. The first is looked for on the PATH.
	Programs []string

	// Dir is the user's folder of its settings, by its path in the home folder.
	Dir string
	// DirVar moves that folder, and ParentVar the folder above it.
	DirVar, ParentVar string
	// Data is a second folder, if it keeps logins or notes apart. DataVar moves the folder above it.
	Data, DataVar string
	// ProjectVars tell a hook the project's folder.
	ProjectVars []string

	// The files that may hold hooks or switch them off, by their path in the user's folder and in
	// a project. Belay writes to the first.
	UserFiles, ProjectFiles []string
	ManagedFiles            BySystem
	// OwnFile is set if that first file holds nothing but Belay's entries.
	OwnFile bool
	// Borrows is the other host whose entries it runs too, if any.
	Borrows Borrowing
	// Gates are the other files in the user's folder that decide whether hooks run.
	Gates []string
	// Extensions is zero for a host that has its hooks only in the files above.
	Extensions Extensions
	// Profiles is the folder, in the user's, that holds further folders of the same kind.
	Profiles string

	// Patterns of paths in the user's folders, in which * stands for any text.
	Logins []string // they hold its credentials
	Notes  []string // they hold the agent's plans and memory, which count as workspace

	Settings Settings
	Switches Switches
	// Transcript is zero where its form is not known.
	Transcript transcript.Format
	Guards     Guards
}

// Borrowing says whose entries a host runs beside its own. It sends them its own payload.
type Borrowing struct {
	From   *Facts
	Scopes []Scope
}

// Extensions are hooks that a host runs after Belay's, with no second look at what they change.
// All is in lower case.
type Extensions struct {
	Files  []string // patterns of whole paths
	Rivals []string // texts that mark one which can change a call, or displace Belay's
}

// BySystem holds absolute paths for each operating system.
type BySystem struct{ Linux, Darwin, Windows []string }

// All gives the paths of every system.
func (s BySystem) All() []string { return slices.Concat(s.Linux, s.Darwin, s.Windows) }

// Guards is what the remote guards know of a host.
type Guards struct {
	// GatewayRule names the gateway's own mapping of its events. It is empty if there is none.
	GatewayRule string
	// Harness is set if DashClaw takes an agent of this name for this host.
	Harness bool
	// OwnAgentID is set if the settings have a key for the agent's name on this host alone.
	OwnAgentID bool
}

// Adapter is the name under which its calls arrive.
func (f *Facts) Adapter() string {
	if f.Dialect != "" {
		return f.Dialect
	}
	return f.Name
}

// Named gives the host of exactly this name, or nil.
func Named(name string) *Facts {
	return find(func(f *Facts) bool { return f.Name == name })
}

// Called gives the host that a --host value stands for, or nil.
func Called(name string) *Facts {
	return find(func(f *Facts) bool { return f.Name == name || f.Alias == name && name != "" })
}

// Of gives the facts about the host of a call. Nothing is known of one that is not built in.
func Of(name string) *Facts {
	if f := Named(name); f != nil {
		return f
	}
	return &Facts{Name: name}
}

// Adapters lists the names under which calls arrive.
func Adapters() []string {
	var names []string
	for _, f := range all {
		if !slices.Contains(names, f.Adapter()) {
			names = append(names, f.Adapter())
		}
	}
	return names
}

func find(wanted func(*Facts) bool) *Facts {
	if i := slices.IndexFunc(all[:], wanted); i >= 0 {
		return all[i]
	}
	return nil
}
