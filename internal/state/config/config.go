// Package config gathers Belay's settings and remembers where each came from.
//
// Highest first: the managed file, flags, the user's file, the environment, the env file and the
// defaults. Once a settings file exists the environment can only tighten or supply a credential,
// because a repository can set it. A project's file can only tighten, until the user trusts it.
package config

import (
	"slices"
	"time"

	"github.com/belay-hooks/belay/internal/base/paths"
	"github.com/belay-hooks/belay/internal/host"
)

// Settings are the settings in force. They do not change once loaded.
type Settings struct {
	Mode        string // Enforce or Observe
	Preset      string // "low", "medium", "high" or "strict"
	Posture     string // "permissive", "normal", "unattended" (also spelt "benchmark") or "strict"
	Guard       string // "local", "ahp" or "dashclaw"
	Unavailable string // "allow", "warn", "fallback" or "block"
	LocalRules  bool
	AgentID     string
	AllowPause  bool
	AllowTrust  bool

	Host         string   // the host of a hook that is given no --host
	EnabledHosts []string // the hosts that the installer wires by default

	Workspaces        []string
	ScratchPaths      []string
	ProtectedPaths    []string
	ProtectedBranches []string
	TrustedHosts      []string
	Rules             []Rule

	Checkpoints Checkpoints
	Masking     Masking
	Remote      Remote

	Home        string
	Environ     []string
	File        string // the user's settings file, which may not exist
	ManagedFile string
	Included    []string // the files that those two include
	Project     ProjectFile
	StateDir    string // "" when there is no home folder to keep state in

	// Notices tell the user, at session start, what was ignored or looks wrong.
	Notices []string
	// Flaws are those of the notices that name a setting or rule which cannot work as it was meant.
	Flaws []string

	origins     map[string]Origin
	protections []Rule
	included    []Origin // those files, each with the layer that took it in
	envFile     map[string]given
	trustsAll   bool
	builtIn     func() []Rule
}

// The values of Settings.Mode.
const (
	Enforce = "enforce"
	Observe = "observe"
)

func defaults() *Settings {
	return &Settings{
		Mode: Enforce, Preset: "medium", Posture: "normal", Guard: "local", Unavailable: "block",
		LocalRules: true, AllowPause: true, AllowTrust: true, Host: host.Default().Name,
		Checkpoints: defaultCheckpoints(), Masking: defaultMasking(),
		Remote:  defaultRemote(),
		origins: map[string]Origin{},
	}
}

// keys binds every setting to its field in s.
func (s *Settings) keys() []key {
	return slices.Concat(s.topKeys(), s.Checkpoints.keys(), s.Masking.keys(), s.remoteKeys())
}

func (s *Settings) topKeys() []key {
	return []key{
		{name: "mode", field: scale(&s.Mode, Observe, Enforce), vars: []string{"DASHCLAW_HOOK_MODE"}, shareable: true,
			help: `"enforce", or "observe" to record and never hold`},
		{name: "preset", field: scale(&s.Preset, "low", "medium", "high", "strict"), vars: []string{"CS_PRESET"}, shareable: true,
			help: `how much is held: "low", "medium", "high" or "strict"`},
		{name: "posture", field: posture(&s.Posture), vars: []string{"CS_MODE"}, shareable: true,
			help: `what becomes of an ask: "permissive", "normal", "unattended" or "strict"`},
		s.guardKey(),
		{name: "unavailable", field: scale(&s.Unavailable, "allow", "warn", "fallback", "block"),
			vars: []string{"DASHCLAW_GUARD_UNAVAILABLE_POLICY"},
			help: `when a remote guard gives no verdict: "allow", "warn", "fallback" or "block"`},
		{name: "local_rules", field: safeguard(&s.LocalRules), help: "false leaves every verdict to the remote guard"},
		{name: "agent_id", field: text(&s.AgentID), vars: []string{"DASHCLAW_AGENT_ID"},
			help: "the name under which a remote guard knows the agent"},
		s.hostKey(),
		{name: "enabled_hosts", field: list(&s.EnabledHosts), vars: []string{"CS_ENABLED_FRAMEWORKS"},
			help: "the hosts that install-hooks wires by default"},
		{name: "workspaces", field: pathList(list(&s.Workspaces)).checked(anchored), shareable: true,
			help: "more folders that count as the workspace"},
		{name: "scratch_paths", field: pathList(list(&s.ScratchPaths)).checked(globs), shareable: true,
			help: "paths that may be deleted freely"},
		{name: "protected_paths", field: pathList(growingList(&s.ProtectedPaths)).checked(globs),
			help: "paths that are not changed unasked"},
		{name: "protected_branches", field: branchList(growingList(&s.ProtectedBranches)).checked(globs),
			help: "more branches whose history must stay"},
		{name: "trusted_hosts", field: hostList(list(&s.TrustedHosts)).checked(globs), shareable: true,
			help: "network hosts that data may be sent to"},
		{name: "allow_pause", field: boolean(&s.AllowPause), fileOnly: true, help: "false forbids `belay pause`"},
		{name: "allow_trust", field: boolean(&s.AllowTrust), fileOnly: true, help: "false forbids `belay trust`"},
	}
}

func (s *Settings) guardKey() key {
	return key{name: "guard", field: choice(&s.Guard, "local", "ahp", "dashclaw"), help: `"local", or a remote guard: "ahp" or "dashclaw"`}
}

func (s *Settings) hostKey() key {
	return key{name: "host", field: text(&s.Host), vars: []string{"CS_FRAMEWORK"}, help: "the host of a hook that is given no --host"}
}

// posture is a scale on which "benchmark", ClawSentry's word, stands level with "unattended".
func posture(p *string) field[string] {
	f := scale(p, "permissive", "normal", "unattended", "benchmark", "strict")
	stricter := f.stricter
	f.stricter = func(a, than string) bool { return stricter(a, than) || isUnattended(a) && isUnattended(than) }
	return f
}

func isUnattended(posture string) bool { return posture == "unattended" || posture == "benchmark" }

// Unattended reports whether the posture says that nobody is there to answer an ask.
func (s *Settings) Unattended() bool { return isUnattended(s.Posture) }

// Strict reports whether the preset is "strict", by its own key or by the posture.
func (s *Settings) Strict() bool { return s.Preset == "strict" || s.Posture == "strict" }

// Getenv looks a variable up in the environment that the settings were loaded from.
func (s *Settings) Getenv(name string) string { return paths.Getenv(s.Environ, name) }

// Margin is how long before its host's timeout a hook gives up and answers.
const Margin = 5 * time.Second

// Deadline is the longest that one decision may take.
func (s *Settings) Deadline() time.Duration { return 20*time.Second + s.remoteWait() }

// HookTimeout is the timeout that a host's entry for pretool needs.
func (s *Settings) HookTimeout() time.Duration { return s.Deadline() + Margin }
