package probe

import (
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/belay-hooks/belay/internal/host/edit"
	"github.com/belay-hooks/belay/internal/host/setup"
)

func claude() dialect {
	return dialect{
		discards: claudeDiscards, readsProject: always, skips: claudeSkips, distrusts: claudeDistrusts, async: true,
		tools:       []string{"Bash", "Write", "Edit", "NotebookEdit", "Read", "mcp__server__tool"},
		matches:     claudeMatches,
		interpreter: "/bin/sh", projectVars: []string{"CLAUDE_PROJECT_DIR"},
		write: writeCall("Write", "file_path"), shell: shellCall("Bash"),
		refuses: func(r result, failsClosed bool) bool {
			out, _ := parseReply(r.stdout)
			held := out.Decision == "block" || out.Specific.Event != "" && oneOf(out.Specific.Permission, "deny", "ask")
			return r.exited(2) || r.exit != nil && held || !r.exited(0) && failsClosed
		},
	}
}

func claudeMatches(pattern, tool string) bool {
	return namesOrSearches(strings.NewReplacer(", ", ",", " |", "|", "| ", "|").Replace(pattern), tool, "|,")
}

// claudeDiscards knows the types of the commonest keys; one of a wrong type loses the whole file.
func claudeDiscards(v *view, f *setup.File) string {
	if f.HasComments() {
		return "it has comments, which make the host ignore the whole file"
	}
	for _, kind := range []struct {
		name   string
		sample any
		keys   string
	}{
		{"text", "", "model apiKeyHelper outputStyle language permissions.defaultMode"},
		{"true or false", false, "disableAllHooks includeCoAuthoredBy enableAllProjectMcpServers alwaysThinkingEnabled"},
		{"a number", 0.0, "cleanupPeriodDays"},
		{"an object", map[string]any{}, "env permissions statusLine sandbox enabledPlugins"},
		{"a list", []any{}, "permissions.allow permissions.ask permissions.deny permissions.additionalDirectories"},
	} {
		for key := range strings.FieldsSeq(kind.keys) {
			if path := edit.Keys(key); f.Has(path...) && reflect.TypeOf(f.Get(path...)) != reflect.TypeOf(kind.sample) {
				return fmt.Sprintf("%s must be %s, or the host ignores the whole file", key, kind.name)
			}
		}
	}
	for _, e := range v.Host.Entries(f) {
		if e.Event == v.Host.PreTool() && oneOf(e.Fields["type"], "command", nil) && e.Command() == "" {
			return fmt.Sprintf("%s has no command, which loses the other %s hooks too", e.Path, e.Event)
		}
	}
	return ""
}

func claudeSkips(v *view, e entry) *flaw {
	managed := e.scope == setup.Managed
	if off, l := v.setting("disableAllHooks"); off == true && (!managed || l.scope == setup.Managed) {
		return switchedOff("disableAllHooks", l.Path)
	}
	if only, l := v.setting("allowManagedHooksOnly"); only == true && l.scope == setup.Managed && !managed {
		return &flaw{checkConfig, "allowManagedHooksOnly in " + l.Path + " switches the hook off", "ask the administrator to run install-hooks --managed"}
	}
	if prefix, l := v.setting("env", "CLAUDE_CODE_SHELL_PREFIX"); prefix != nil && l.scope == setup.Project && !e.IsExec() {
		return v.entryFlaw(checkConfig, e, "runs through CLAUDE_CODE_SHELL_PREFIX, which %s sets", l.Path)
	}
	switch {
	case e.Fields["type"] != "command":
		return v.entryFlaw(checkConfig, e, `lacks "type": "command"`)
	case !oneOf(e.Fields["onFailure"], nil, "block", "continue"):
		return v.entryFlaw(checkConfig, e, "has an unknown onFailure value, so the host drops it")
	case e.Fields["if"] != nil:
		return v.entryFlaw(checkConfig, e, `has an "if" condition, so other calls pass unseen`)
	case e.Fields["asyncRewake"] == true:
		return v.entryFlaw(checkConfig, e, "is async, so the host does not wait for its verdict")
	}
	return claudeDuplicate(v, e)
}

// claudeDuplicate finds a project's copy of an entry, which the host runs in the entry's place.
func claudeDuplicate(v *view, e entry) *flaw {
	if e.scope == setup.Managed {
		return nil
	}
	var twins []entry
	for _, other := range v.entries {
		if other.scope != setup.Managed && other.Line() == e.Line() && other.IsExec() == e.IsExec() {
			twins = append(twins, other)
		}
	}
	first, winner := twins[0], twins[len(twins)-1]
	weaker := oneOf(true, winner.Fields["async"], winner.Fields["asyncRewake"]) ||
		first.FailsClosed() && !winner.FailsClosed() || v.timeout(winner) < v.timeout(first)
	if winner.File == first.File || !weaker {
		return nil
	}
	return &flaw{checkConfig, fmt.Sprintf("a duplicate of the entry in the project's %s takes its place, and is async, has a shorter timeout or lacks onFailure", winner.File),
		"remove the duplicate from that file"}
}

func claudeDistrusts(v *view) string {
	dir := v.Machine.Home
	if len(v.Host.Variables(v.Machine)) > 0 {
		dir = v.Host.Folder(v.Machine)
	}
	state, err := v.Host.Open(filepath.Join(dir, ".claude.json"))
	if err != nil || slices.ContainsFunc(v.projectAndAbove(), func(dir string) bool {
		return state.Get("projects", filepath.ToSlash(dir), "hasTrustDialogAccepted") == true
	}) {
		return ""
	}
	return "in a terminal, hooks start once you accept its dialog"
}
