package setup

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/base/words"
	"github.com/belay-hooks/belay/internal/host"
	"github.com/belay-hooks/belay/internal/host/deny"
	"github.com/belay-hooks/belay/internal/host/dialect"
	"github.com/belay-hooks/belay/internal/host/edit"
)

const codexTimeout = 10 * time.Minute

var codex = &Host{
	Facts: &host.Codex, Format: edit.TOML{}, windowsShell: powerShell,
	Wiring: slices.Concat(
		wire(Pretool, "PreToolUse", "PermissionRequest"),
		wire(Probe, "SessionStart"),
		wire(ScopeSync, "SessionStart"),
		wire(Posttool, "PostToolUse", "UserPromptSubmit", "SessionStart"),
		[]Wire{{Event: "SessionEnd", Program: Posttool, Timeout: 3 * time.Second}},
		wire(Posttool, "SubagentStart", "SubagentStop"),
		wire(Stop, "Stop"),
	),
	FailClosed: edit.Field{Key: "onFailure", Value: "block"},
	Unit:       time.Second, DefaultTimeout: codexTimeout, Pin: edit.Path{"features", "hooks"},
	Consent: &Consent{Noun: "trust", File: codexTrustFile, Grant: codexTrust, Revoke: codexRevoke},
	Conduct: Conduct{
		Discards: codexDiscards, IgnoresProject: codexIgnoresProject, Skips: codexSkips, Distrusts: codexDistrusts, Async: true,
		Tools: []string{"Bash", "apply_patch", "mcp__server__tool"}, Matches: codexMatches,
		Interpreter: "bash", Write: codexWrite, Shell: shellCall("Bash"), Payload: withToolUseID, Refuses: codexRefuses,
	},
	Deny: &Denying{Sync: codexDeny},
}

func codexMatches(pattern, tool string) bool {
	matches := func(name string) bool { return namesOrSearches(pattern, name, "|") }
	return matches(tool) || tool == "apply_patch" && (matches("Edit") || matches("Write"))
}

func codexWrite(path string) ToolCall {
	return shellCall("apply_patch")("*** Begin Patch\n*** Add File: " + path + "\n+probe\n*** End Patch\n")
}

func codexRefuses(a Answer, failsClosed bool) bool {
	if out, _ := parseReply(a.Stdout); a.exited(0) {
		return out.decision == "block" || out.event != "" && out.permission == "deny"
	}
	return a.exited(2) && hasText(a.Stderr) || failsClosed
}

func codexDiscards(v *View, f *File) string {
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
func codexUserConfig(v *View) (*File, error) {
	if i := slices.IndexFunc(v.Layers, func(l Layer) bool {
		return l.Scope == User && filepath.Base(l.Path) == "config.toml" && l.Get("hooks", "state") != nil
	}); i >= 0 {
		return v.Layers[i].File, nil
	}
	return v.Host.Open(v.Host.Files(v.Machine, User)[0])
}

func codexTrustsProject(v *View) bool {
	user, err := codexUserConfig(v)
	return err == nil && v.inProjectOrAbove(func(dir string) bool {
		return user.Get("projects", dir, "trust_level") == "trusted"
	})
}

// codexIgnoresProject spares an untrusted project that alone has Belay's hooks, to say how things
// will stand once it is trusted.
func codexIgnoresProject(v *View) bool {
	isPretool := func(e Entry) bool { return e.Program() == Pretool }
	return !codexTrustsProject(v) && slices.ContainsFunc(v.Layers, func(l Layer) bool {
		return l.Scope == User && slices.ContainsFunc(v.Host.Entries(l.File), isPretool)
	})
}

func codexDistrusts(v *View) string {
	if codexTrustsProject(v) || slices.ContainsFunc(v.Live, func(e Entry) bool { return e.Scope != Project }) {
		return ""
	}
	return "until you trust it there, the project's hooks do not run"
}

func codexSkips(v *View, e Entry) *Flaw {
	if f := codexSwitch(v); f != nil || e.Scope == Managed {
		return f
	}
	if flaw := managedOnly(v, e, "allow_managed_hooks_only"); flaw != nil {
		return flaw
	}
	user, err := codexUserConfig(v)
	if err != nil {
		return &Flaw{Cause: fmt.Sprintf("Codex cannot use %v", err), Remedy: "repair that file"}
	}
	state, _ := user.Get(trustPaths(v.Machine, e)[0]...).(map[string]any)
	switch {
	case state["enabled"] == false:
		return entryFlaw(e, "is disabled under hooks.state")
	case state["trusted_hash"] == trustHash(e):
		return nil
	case state["trusted_hash"] == nil:
		return entryFlaw(e, "is untrusted, so Codex skips it without a word")
	}
	flaw := entryFlaw(e, "was changed or moved and is now untrusted, so Codex skips it without a word")
	flaw.Symptom = true
	return flaw
}

// codexSwitch applies features.hooks: requirements.toml pins it, and else the project beats the
// user, who beats the system's config.toml.
func codexSwitch(v *View) *Flaw {
	rank := func(l Layer) int {
		if l.Scope == Managed && filepath.Base(l.Path) == "requirements.toml" {
			return 3
		}
		return slices.Index([]Scope{Managed, User, Project}, l.Scope)
	}
	for _, l := range slices.SortedStableFunc(slices.Values(v.Layers), func(a, b Layer) int { return rank(b) - rank(a) }) {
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

func codexTrustFile(m Machine, scope Scope) string {
	if scope == Managed {
		return ""
	}
	return host.Codex.Files(m, User)[0]
}

// trustPaths are where the user's config.toml says whether Codex runs an entry. The key holds the
// entry's position, so it changes when an entry ahead of it is removed. Codex follows a link in its
// folder's path only if CODEX_HOME is set, so there may be two; the first is the one in force.
func trustPaths(m Machine, e Entry) (paths []edit.Path) {
	names := []string{e.File}
	if dir := filepath.Dir(e.File); dir == host.Codex.Folder(m) && files.Resolve(dir) != dir {
		if names = append(names, filepath.Join(files.Resolve(dir), filepath.Base(e.File))); m.Getenv(host.Codex.DirVar) != "" {
			slices.Reverse(names)
		}
	}
	for _, name := range names {
		paths = append(paths, edit.Path{"hooks", "state", fmt.Sprintf("%s:%s:%d:%d", name, words.SnakeCase(e.Event), e.Path[2], e.Path[4])})
	}
	return paths
}

// trustHash is what Codex expects at those paths for an entry that its user has reviewed.
func trustHash(e Entry) string {
	handler := map[string]any{"async": false, "timeout": codexTimeout.Seconds()}
	for _, key := range []string{"type", "command", "async", "timeout", "onFailure", "statusMessage", "additionalContextLimit"} {
		if value := e.Fields[key]; value != nil {
			handler[key] = value
		}
	}
	identity := map[string]any{"event_name": words.SnakeCase(e.Event), "hooks": []any{handler}}
	if e.Matcher != nil && e.Event != "Stop" && e.Event != "UserPromptSubmit" {
		identity["matcher"] = e.Matcher
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(identity) // a value that JSON cannot hold gives a hash that Codex does not accept either
	return fmt.Sprintf("sha256:%x", sha256.Sum256(bytes.TrimSpace(text.Bytes())))
}

func codexTrust(m Machine, consent *File, e Entry) (err error) {
	for _, state := range trustPaths(m, e) {
		err = cmp.Or(err, consent.Set(state.Join("trusted_hash"), trustHash(e)))
		if consent.Get(state.Join("enabled")...) == false {
			err = cmp.Or(err, consent.Delete(state.Join("enabled")))
		}
	}
	return err
}

func codexRevoke(m Machine, consent *File, r Removal) (err error) {
	for _, e := range r.Gone {
		for _, state := range trustPaths(m, e) {
			err = cmp.Or(err, consent.Delete(state))
		}
	}
	for i, e := range r.Kept {
		for j, from := range trustPaths(m, e) {
			err = cmp.Or(err, moveTrust(consent, from, trustPaths(m, r.Now[i])[j]))
		}
	}
	return cmp.Or(err, consent.Prune(edit.Path{"hooks", "state"}, r.Empty...))
}

// moveTrust follows an entry to its new position, trusted or not as it was.
func moveTrust(consent *File, from, to edit.Path) error {
	if slices.Equal(from, to) {
		return nil
	}
	state, _ := consent.Get(from...).(map[string]any)
	for _, stale := range []edit.Path{from, to} {
		if err := consent.Delete(stale); err != nil {
			return err
		}
	}
	for _, key := range slices.Sorted(maps.Keys(state)) {
		if err := consent.Set(to.Join(key), state[key]); err != nil {
			return err
		}
	}
	return nil
}

type codexManifest struct {
	Version int           `json:"version"`
	Entries []deny.Denial `json:"entries"`
}

// codexDeny switches the tools off in the config.toml in Codex's home, and forbids commands in a
// rules file of Belay's own.
func codexDeny(m Machine, _ string, tools []string) (deny.Summary, error) {
	home := host.Codex.Folder(m)
	s, err := deny.Open(filepath.Join(home, "config.toml"), edit.TOML{})
	if err != nil {
		return deny.Summary{}, err
	}
	var manifest codexManifest
	path := filepath.Join(home, ".belay-scope.json")
	deny.ReadManifest(path, &manifest)
	s.Ours = manifest.Entries
	s.Remember = func(ours []deny.Denial) error {
		return deny.WriteManifest(path, codexManifest{deny.ManifestVersion, ours})
	}

	var wanted []deny.Denial
	var rules []string
	skipped := 0
	for _, tool := range tools {
		denials := codexDenials(tool, s.Doc)
		if rule, ok := codexRule(tool); ok {
			rules = append(rules, rule)
		} else if len(denials) == 0 {
			skipped++
		}
		for _, d := range denials {
			if !slices.ContainsFunc(wanted, d.Same) {
				wanted = append(wanted, d)
			}
		}
	}
	sum, err := s.Sync(wanted)
	if err != nil {
		return sum, err
	}
	added, removed, err := writeRules(filepath.Join(home, "rules", "belay.rules"), rules)
	return deny.Summary{Denied: sum.Denied + len(rules), Added: sum.Added + added, Removed: sum.Removed + removed, Skipped: skipped}, err
}

func codexDenials(tool string, config *edit.Doc) []deny.Denial {
	switch tool {
	case "Bash":
		return []deny.Denial{{Path: []string{"features", "shell_tool"}, Value: false}}
	case "view_image":
		return []deny.Denial{{Path: []string{"features", "view_image"}, Value: false}}
	case "WebSearch", "web_search":
		return []deny.Denial{{Path: []string{"web_search"}, Value: "disabled"}}
	case "Agent", "Task", "spawn_agent":
		return []deny.Denial{{Path: []string{"agents", "enabled"}, Value: false}}
	}
	// Codex does not start with a server that has no command, so only those it has are touched.
	servers, _ := config.Get("mcp_servers").(map[string]any)
	var denials []deny.Denial
	for _, server := range slices.Sorted(maps.Keys(servers)) {
		name := "mcp__" + server
		if !strings.HasPrefix(dialect.MCPSpelling(tool)+"__", dialect.MCPSpelling(name)+"__") {
			continue
		}
		switch method := strings.TrimPrefix(tool[len(name):], "__"); {
		case method == "" || method == "*":
			denials = append(denials, deny.Denial{Path: []string{"mcp_servers", server, "enabled"}, Value: false})
		case !strings.ContainsAny(method, "*?["):
			// The list takes the server's own spelling, whose hyphens a hook sees as underscores.
			for _, spelling := range []string{method, strings.ReplaceAll(method, "_", "-")} {
				denials = append(denials, deny.Denial{Path: []string{"mcp_servers", server, "disabled_tools"}, Item: spelling})
			}
		}
	}
	return denials
}

// codexRule only ever forbids: a rule that allows would take a command out of the sandbox.
func codexRule(tool string) (string, bool) {
	start, exact, ok := dialect.BlockedCommand(tool)
	unsafe := func(r rune) bool { return r < ' ' || r > '~' || strings.ContainsRune(`*?["'\`, r) }
	if !ok || exact || strings.ContainsFunc(strings.Join(start, ""), unsafe) {
		return "", false
	}
	for i, word := range start {
		start[i] = strconv.Quote(word)
	}
	const form = `prefix_rule(pattern=[%s], decision="forbidden", justification="blocked by Belay's scope")` + "\n"
	return fmt.Sprintf(form, strings.Join(start, ", ")), true
}

const rulesHeader = "# Written by Belay's scope-sync, which replaces this file. Format 1.\n"

func writeRules(path string, rules []string) (added, removed int, _ error) {
	data, err := deny.Read(path)
	text, ours := strings.CutPrefix(string(data), rulesHeader)
	old := slices.Collect(strings.Lines(text))
	switch foreign := !ours && len(data) > 0; {
	case err != nil || slices.Equal(old, rules) || foreign && len(rules) == 0:
		return 0, 0, err
	case foreign:
		return 0, 0, fmt.Errorf("%s was not written by Belay: give it another name", path)
	case len(rules) == 0:
		return 0, len(old), os.Remove(path)
	}
	kept := len(slices.DeleteFunc(slices.Clone(rules), func(rule string) bool { return !slices.Contains(old, rule) }))
	return len(rules) - kept, len(old) - kept, files.Write(path, []byte(rulesHeader+strings.Join(rules, "")), 0o600)
}
