package probe

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/base/places"
	"github.com/belay-hooks/belay/internal/host/setup"
)

func gemini() dialect {
	return dialect{
		discards: func(_ *view, f *setup.File) string {
			if len(files.TrimBOM(f.Content)) < len(f.Content) {
				return "it starts with a byte order mark (BOM)"
			}
			return ""
		},
		brittle: true, readsProject: always, skips: geminiSkips, distrusts: geminiDistrusts,
		tools:       []string{"run_shell_command", "write_file", "replace", "read_file", "mcp_server_tool"},
		matches:     func(pattern, tool string) bool { return pattern == "*" || searches(pattern, tool) },
		interpreter: "bash", projectVars: []string{"GEMINI_PROJECT_DIR", "GEMINI_CWD", "CLAUDE_PROJECT_DIR"},
		write: writeCall("write_file", "file_path"), shell: shellCall("run_shell_command"),
		refuses: func(r result, _ bool) bool {
			text := r.stdout
			if !hasText(text) {
				text = r.stderr
			}
			if out, isJSON := parseReply(text); isJSON {
				return r.exit != nil && oneOf(out.Decision, "deny", "block")
			}
			return r.exit != nil && *r.exit > 1 && hasText(text)
		},
	}
}

func geminiSkips(v *view, e entry) *flaw {
	if on, l := v.setting(v.Host.Pin...); on == false {
		return switchedOff("hooksConfig.enabled: false", l.Path)
	}
	name, _ := e.Fields["name"].(string)
	for _, l := range v.layers {
		if off, _ := l.Get("hooksConfig", "disabled").([]any); slices.Contains(off, any(cmp.Or(name, e.Command()))) {
			return switchedOff("hooksConfig.disabled", l.Path)
		}
	}
	if e.Fields["type"] != "command" {
		return v.entryFlaw(checkConfig, e, `lacks "type": "command"`)
	}
	return nil
}

func geminiDistrusts(v *view) string {
	if on, _ := v.setting("security", "folderTrust", "enabled"); on == false || v.Machine.Getenv("GEMINI_CLI_TRUST_WORKSPACE") == "true" {
		return ""
	}
	list, err := v.Host.Open(filepath.Join(v.Host.Folder(v.Machine), "trustedFolders.json"))
	if err != nil {
		return ""
	}
	folders, _ := list.Get().(map[string]any)
	nearest, trusted := "", false
	for dir, level := range folders {
		if level == "TRUST_PARENT" {
			dir = filepath.Dir(dir)
		}
		if dir = files.Resolve(dir); places.Within(v.Machine.Project, dir) && len(dir) > len(nearest) {
			nearest, trusted = dir, level != "DO_NOT_TRUST"
		}
	}
	if trusted {
		return ""
	}
	return "until you trust it there, no hooks run in it"
}
