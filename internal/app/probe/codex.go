package probe

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/belay-hooks/belay/internal/host/setup"
)

func codex() dialect {
	return dialect{
		discards: codexDiscards, readsProject: codexReadsProject, skips: codexSkips, distrusts: codexDistrusts, async: true,
		tools: []string{"Bash", "apply_patch", "mcp__server__tool"},
		matches: func(pattern, tool string) bool {
			return namesOrSearches(pattern, tool, "|") ||
				tool == "apply_patch" && (namesOrSearches(pattern, "Edit", "|") || namesOrSearches(pattern, "Write", "|"))
		},
		interpreter: "bash", shell: shellCall("Bash"),
		write: func(path string) toolCall {
			return shellCall("apply_patch")("*** Begin Patch\n*** Add File: " + path + "\n+probe\n*** End Patch\n")
		},
		refuses: func(r result, failsClosed bool) bool {
			out, _ := parseReply(r.stdout)
			if r.exited(0) {
				return out.Decision == "block" || out.Specific.Event != "" && out.Specific.Permission == "deny"
			}
			return r.exited(2) && hasText(r.stderr) || failsClosed
		},
	}
}

func codexDiscards(v *view, f *setup.File) string {
	if filepath.Ext(f.Path) == ".json" {
		if f.HasComments() {
			return "it has comments"
		}
		top, _ := f.Get().(map[string]any)
		for _, key := range slices.Sorted(maps.Keys(top)) {
			if key != "hooks" && key != "description" {
				return fmt.Sprintf("it has the unknown key %q", key)
			}
		}
	}
	for _, e := range v.Host.Entries(f) {
		if !oneOf(e.Fields["onFailure"], nil, "block", "continue") {
			return fmt.Sprintf("%s has an unknown onFailure value", e.Path)
		}
	}
	return ""
}

// codexUserConfig is the file that holds what the user trusts, whichever files are probed.
func codexUserConfig(v *view) (*setup.File, error) {
	if i := slices.IndexFunc(v.layers, func(l layer) bool {
		return l.scope == setup.User && filepath.Base(l.Path) == "config.toml" && l.Get("hooks", "state") != nil
	}); i >= 0 {
		return v.layers[i].File, nil
	}
	return v.Host.Open(v.Host.Files(v.Machine, setup.User)[0])
}

func codexTrustsProject(v *view) bool {
	user, err := codexUserConfig(v)
	return err == nil && slices.ContainsFunc(v.projectAndAbove(), func(dir string) bool {
		return user.Get("projects", dir, "trust_level") == "trusted"
	})
}

// codexReadsProject also reads an untrusted project that alone has Belay's hooks, to say how things
// will stand once it is trusted.
func codexReadsProject(v *view) bool {
	return codexTrustsProject(v) || !slices.ContainsFunc(v.layers, func(l layer) bool {
		return l.scope == setup.User && slices.ContainsFunc(v.Host.Entries(l.File), func(e setup.Entry) bool { return e.Program() == setup.Pretool })
	})
}

func codexDistrusts(v *view) string {
	if codexTrustsProject(v) || slices.ContainsFunc(v.live, func(e entry) bool { return e.scope != setup.Project }) {
		return ""
	}
	return "until you trust it there, the project's hooks do not run"
}

func codexSkips(v *view, e entry) *flaw {
	if f := codexSwitch(v); f != nil || e.scope == setup.Managed {
		return f
	}
	if only, l := v.setting("allow_managed_hooks_only"); only == true && l.scope == setup.Managed {
		return &flaw{checkConfig, "allow_managed_hooks_only in " + l.Path + " switches the hook off", "ask the administrator to run install-hooks --managed"}
	}
	user, err := codexUserConfig(v)
	if err != nil {
		return &flaw{checkConfig, fmt.Sprintf("Codex cannot use %v", err), "repair that file"}
	}
	state, _ := user.Get(setup.TrustPaths(v.Machine, e.Entry)[0]...).(map[string]any)
	switch {
	case state["enabled"] == false:
		return v.entryFlaw(checkConfig, e, "is disabled under hooks.state")
	case state["trusted_hash"] == setup.TrustHash(e.Entry):
		return nil
	case state["trusted_hash"] == nil:
		return v.entryFlaw(checkConfig, e, "is untrusted, so Codex skips it without a word")
	}
	if f := v.checkEntry(e); f != nil { // which is the change that lost the trust
		return f
	}
	return v.entryFlaw(checkConfig, e, "was changed or moved and is now untrusted, so Codex skips it without a word")
}

// codexSwitch applies features.hooks: requirements.toml pins it, and else the project beats the
// user, who beats the system's config.toml.
func codexSwitch(v *view) *flaw {
	rank := func(l layer) int {
		if l.scope == setup.Managed && filepath.Base(l.Path) == "requirements.toml" {
			return 3
		}
		return slices.Index([]setup.Scope{setup.Managed, setup.User, setup.Project}, l.scope)
	}
	for _, l := range slices.SortedStableFunc(slices.Values(v.layers), func(a, b layer) int { return rank(b) - rank(a) }) {
		for _, key := range []string{"hooks", "codex_hooks"} {
			switch l.Get("features", key) {
			case true:
				return nil
			case false:
				return switchedOff("features."+key+" = false", l.Path)
			}
		}
	}
	return nil
}
