package settings

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/tailscale/hujson"

	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/base/words"
)

// Outcome is what a change does to the hooks.
type Outcome int

// The outcomes, from the best.
const (
	InForce Outcome = iota
	Unsure
	Off
)

// settings holds the keys, of any host, that bear on hooks. Some are here only for their type,
// since Claude Code drops a whole file over one wrongly typed value.
type settings struct {
	Hooks json.RawMessage `json:"hooks"`

	DisableAllHooks bool `json:"disableAllHooks"`
	ManagedOnly     bool `json:"allowManagedHooksOnly"`
	ManagedOnlyTOML bool `json:"allow_managed_hooks_only"`
	HooksConfig     struct {
		Enabled  *bool    `json:"enabled"`
		Disabled []string `json:"disabled"`
	} `json:"hooksConfig"`
	Features struct {
		Hooks      *bool `json:"hooks"`
		CodexHooks *bool `json:"codex_hooks"`
	} `json:"features"`

	Env         map[string]json.RawMessage `json:"env"`
	Model       json.RawMessage            `json:"model"`
	Permissions struct {
		Allow                 []json.RawMessage `json:"allow"`
		Deny                  []json.RawMessage `json:"deny"`
		Ask                   []json.RawMessage `json:"ask"`
		DefaultMode           string            `json:"defaultMode"`
		AdditionalDirectories []string          `json:"additionalDirectories"`
	} `json:"permissions"`
	Context struct {
		IncludeDirectories []string `json:"includeDirectories"`
	} `json:"context"`
	Sandbox struct {
		WritableRoots []string `json:"writable_roots"`
	} `json:"sandbox_workspace_write"`
}

func (s settings) addedFolders() []string {
	return slices.Concat(s.Permissions.AdditionalDirectories, s.Context.IncludeDirectories, s.Sandbox.WritableRoots)
}

func (s settings) switchedOff() bool {
	off := func(flag *bool) bool { return flag != nil && !*flag }
	return s.DisableAllHooks || s.ManagedOnly || s.ManagedOnlyTOML || off(s.HooksConfig.Enabled) || off(s.Features.Hooks) || off(s.Features.CodexHooks) ||
		slices.ContainsFunc(s.HooksConfig.Disabled, func(name string) bool { return words.Mentions(strings.ToLower(name), "belay pretool") })
}

// parse reads text as the file's host would.
func (f File) parse(text string) (settings, error) {
	var s settings
	var err error
	data := files.TrimBOM([]byte(text))
	switch {
	case strings.TrimSpace(text) == "":
		return s, nil
	case filepath.Ext(f.Path) == ".toml":
		var tree any
		if err = toml.Unmarshal(data, &tree); err == nil {
			data, err = json.Marshal(tree)
		}
	case f.Host == "gemini-cli":
		data, err = hujson.Standardize(data)
	}
	if err == nil {
		err = json.Unmarshal(data, &s)
	}
	if err == nil && f.Host == "claude-code" && len(s.Model) > 0 && s.Model[0] != '"' {
		err = errors.New("model is not a string")
	}
	return s, err
}

// Compare judges a change of the file's text. The reason completes "would ...".
func (f File) Compare(before, after string) (Outcome, string) {
	if !words.Has("settings.json settings.local.json managed-settings.json hooks.json config.toml requirements.toml", filepath.Base(f.Path)) {
		return Unsure, "change settings that decide whether hooks run"
	}
	old, _ := f.parse(before) // a file that was broken had no hooks in force
	next, err := f.parse(after)
	was, becomes := entries(old.Hooks, f.Host), entries(next.Hooks, f.Host)
	switch {
	case next.switchedOff() && !old.switchedOff():
		return Off, "switch hooks off"
	case (err != nil || becomes.broken) && NamesBelay(before):
		return Off, "leave the file in a form that its host discards, hooks and all"
	case err != nil && !f.Project:
		return Unsure, "leave the file in a form that its host discards"
	case !includes(becomes.belay, was.belay):
		return Off, "remove or change Belay's hooks"
	case !includes(was.belay, becomes.belay) && (f.Project || becomes.weak):
		return Unsure, "add a copy of Belay's hook, which can take the place of the real one"
	case !includes(old.addedFolders(), next.addedFolders()):
		return Unsure, "add a folder to the workspace"
	}
	for name, text := range next.Env {
		if words.Fits("BELAY_* DASHCLAW_* CS_* CLAUDE_CODE_SHELL_PREFIX CLAUDE_CODE_SIMPLE", name) && !bytes.Equal(text, old.Env[name]) {
			return Unsure, "set " + name + " for the hooks"
		}
	}
	return InForce, ""
}

// MentionsHooks reports whether a fragment of settings may bear on hooks.
func MentionsHooks(text string) bool {
	return words.Mentions(strings.ToLower(text), "hook belay pretool shell_prefix additionaldirectories")
}

func includes(all, some []string) bool {
	return !slices.ContainsFunc(some, func(item string) bool { return !slices.Contains(all, item) })
}

// hookEntries describes the hooks of one file.
type hookEntries struct {
	belay        []string // each of Belay's entries, with all that decides whether it runs
	weak, broken bool
}

func entries(hooks json.RawMessage, host string) hookEntries {
	var e hookEntries
	e.walk(hooks, "", host, 0)
	return e
}

func (e *hookEntries) walk(raw json.RawMessage, place, host string, depth int) {
	var list []json.RawMessage
	var object map[string]json.RawMessage
	switch {
	case depth > 6:
	case json.Unmarshal(raw, &list) == nil:
		for i, item := range list {
			if host == "codex" { // it trusts a hook by its position
				e.walk(item, place+"/"+strconv.Itoa(i), host, depth+1)
			} else {
				e.walk(item, place, host, depth+1)
			}
		}
	case json.Unmarshal(raw, &object) != nil:
	case NamesBelay(string(object["command"])) || object["trusted_hash"] != nil:
		entry, _ := json.Marshal(object) // sorts the keys and drops the layout
		e.belay = append(e.belay, place+string(entry))
		e.weak = e.weak || string(object["async"]) == "true" || object["if"] != nil || string(object["enabled"]) == "false"
	default:
		e.broken = e.broken || spoilsNeighbours(object, place, host, depth)
		for key, child := range object {
			e.walk(child, place+string(object["matcher"])+"/"+key, host, depth+1)
		}
	}
}

// spoilsNeighbours reports whether somebody else's entry makes the host drop Belay's too.
func spoilsNeighbours(entry map[string]json.RawMessage, place, host string, depth int) bool {
	if host == "kimi-cli" {
		return slices.ContainsFunc(slices.Collect(maps.Keys(entry)), func(key string) bool { return !words.Has("event command matcher timeout", key) })
	}
	const entryDepth = 4
	return depth == entryDepth && strings.HasPrefix(place, "/PreToolUse") && entry["command"] == nil && !words.Has(`"prompt" "agent" "http"`, string(entry["type"]))
}
