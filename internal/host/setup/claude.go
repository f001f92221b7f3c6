package setup

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/belay-hooks/belay/internal/base/fields"
	"github.com/belay-hooks/belay/internal/host"
	"github.com/belay-hooks/belay/internal/host/deny"
	"github.com/belay-hooks/belay/internal/host/edit"
)

var claude = &Host{
	Facts: &host.Claude, Format: edit.JSON{},
	Wiring: slices.Concat(
		wire(Pretool, "PreToolUse"),
		wire(Probe, "SessionStart"),
		wire(ScopeSync, "SessionStart"),
		wire(Posttool, "PostToolUse", "PostToolUseFailure", "StopFailure", "UserPromptSubmit"),
		wire(Posttool, "SessionStart", "SessionEnd", "SubagentStart", "SubagentStop"),
		wire(Stop, "Stop"),
	),
	// A version too old for the exec form hands an entry's path to a shell. If the path has a space,
	// the shell finds nothing and the call runs; with this link in the path it meets a syntax error,
	// which refuses the call.
	ExecForm: true, ExecOnly: "needs (a newer Claude Code)",
	FailClosed: edit.Field{Key: "onFailure", Value: "block"},
	Unit:       time.Second, DefaultTimeout: 10 * time.Minute,
	Conduct: Conduct{
		Discards: claudeDiscards, DropIns: true, Skips: claudeSkips, Distrusts: claudeDistrusts, Async: true,
		Tools: []string{"Bash", "Write", "Edit", "NotebookEdit", "Read", "mcp__server__tool"}, Matches: claudeMatches,
		Interpreter: "/bin/sh", Write: writeCall("Write", "file_path"), Shell: shellCall("Bash"),
		Payload: withToolUseID, Refuses: claudeRefuses,
	},
	Deny: &Denying{PerProject: true, Sync: claudeDeny},
}

func claudeRefuses(a Answer, failsClosed bool) bool {
	out, _ := parseReply(a.Stdout)
	held := out.decision == "block" || out.event != "" && oneOf(out.permission, "deny", "ask")
	return a.exited(2) || a.Exit != nil && held || !a.exited(0) && failsClosed
}

func claudeDiscards(v *View, f *File) string {
	if f.HasComments() {
		return "it has comments, which make the host ignore the whole file"
	}
	if key, want := v.Host.Settings.Mistyped(fields.Parse(f.Bytes())); key != "" {
		return fmt.Sprintf("%s must be %s, or the host ignores the whole file", key, want)
	}
	for _, e := range v.Host.Entries(f) {
		if e.Event == v.Host.PreTool() && oneOf(e.Fields["type"], "command", nil) && e.Command() == "" {
			return fmt.Sprintf("%s has no command, which loses the other %s hooks too", e.Path, e.Event)
		}
	}
	return ""
}

func claudeMatches(pattern, tool string) bool {
	return namesOrSearches(strings.NewReplacer(", ", ",", " |", "|", "| ", "|").Replace(pattern), tool, "|,")
}

func claudeSkips(v *View, e Entry) *Flaw {
	managed := e.Scope == Managed
	if off, l := v.Setting("disableAllHooks"); off == true && (!managed || l.Scope == Managed) {
		return switchedOff("disableAllHooks", l.Path)
	}
	if flaw := managedOnly(v, e, "allowManagedHooksOnly"); flaw != nil {
		return flaw
	}
	if prefix, l := v.Setting("env", "CLAUDE_CODE_SHELL_PREFIX"); prefix != nil && l.Scope == Project && !e.IsExec() {
		return entryFlaw(e, "runs through CLAUDE_CODE_SHELL_PREFIX, which %s sets", l.Path)
	}
	switch {
	case e.Fields["type"] != "command":
		return entryFlaw(e, `lacks "type": "command"`)
	case !oneOf(e.Fields["onFailure"], nil, "block", "continue"):
		return entryFlaw(e, "has an unknown onFailure value, so the host drops it")
	case e.Fields["if"] != nil:
		return entryFlaw(e, `has an "if" condition, so other calls pass unseen`)
	case e.Fields["asyncRewake"] == true:
		return entryFlaw(e, "is async, so the host does not wait for its verdict")
	}
	return claudeDuplicate(v, e)
}

// claudeDuplicate finds a project's copy of an entry, which the host runs in the Entry's place.
func claudeDuplicate(v *View, e Entry) *Flaw {
	if e.Scope == Managed {
		return nil
	}
	var twins []Entry
	for _, other := range v.Entries {
		if other.Scope != Managed && other.Line() == e.Line() && other.IsExec() == e.IsExec() {
			twins = append(twins, other)
		}
	}
	first, winner := twins[0], twins[len(twins)-1]
	weaker := oneOf(true, winner.Fields["async"], winner.Fields["asyncRewake"]) ||
		first.FailsClosed() && !winner.FailsClosed() || winner.Timeout() < first.Timeout()
	if winner.File == first.File || !weaker {
		return nil
	}
	const cause = "a duplicate of the entry in the project's %s takes its place, and is async, has a shorter timeout or lacks onFailure"
	return &Flaw{Cause: fmt.Sprintf(cause, winner.File), Remedy: "remove the duplicate from that file"}
}

func claudeDistrusts(v *View) string {
	dir := v.Machine.Home
	if len(v.Host.Variables(v.Machine)) > 0 {
		dir = v.Host.Folder(v.Machine)
	}
	state, err := v.Host.Open(filepath.Join(dir, ".claude.json"))
	if err != nil || v.inProjectOrAbove(func(dir string) bool {
		return state.Get("projects", filepath.ToSlash(dir), "hasTrustDialogAccepted") == true
	}) {
		return ""
	}
	return "in a terminal, hooks start once you accept its dialog"
}

// claudeManifest has the name and shape that DashClaw's own hook gives it, so that the entries
// of that hook become ours.
type claudeManifest struct {
	Version  int      `json:"version"`
	Agent    string   `json:"agent_id"`
	SyncedAt string   `json:"synced_at"`
	Entries  []string `json:"entries"`
}

// claudeDeny puts the tools into permissions.deny of a project's local settings.
func claudeDeny(m Machine, agent string, tools []string) (deny.Summary, error) {
	dir := filepath.Join(m.Project, host.Claude.Dir)
	s, err := deny.Open(filepath.Join(dir, "settings.local.json"), edit.JSON{})
	if err != nil {
		return deny.Summary{}, err
	}
	var manifest claudeManifest
	path := filepath.Join(dir, ".dashclaw-scope.json")
	deny.ReadManifest(path, &manifest)
	s.Ours = claudeDenials(manifest.Entries)
	s.Remember = func(ours []deny.Denial) error {
		entries := []string{}
		for _, d := range ours {
			entries = append(entries, d.Item)
		}
		return deny.WriteManifest(path, claudeManifest{deny.ManifestVersion, agent, time.Now().UTC().Format(time.RFC3339), entries})
	}

	var rules []string
	skipped := 0
	for _, tool := range tools {
		if rule := strings.TrimSuffix(tool, "__*"); rule == "" || rule == "mcp" || strings.Contains(rule, "*") {
			skipped++
		} else if !slices.Contains(rules, rule) {
			rules = append(rules, rule)
		}
	}
	sum, err := s.Sync(claudeDenials(rules))
	sum.Skipped = skipped
	return sum, err
}

func claudeDenials(rules []string) (denials []deny.Denial) {
	for _, rule := range rules {
		if rule != "" {
			denials = append(denials, deny.Denial{Path: []string{"permissions", "deny"}, Item: rule})
		}
	}
	return denials
}
