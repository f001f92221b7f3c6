package setup

import (
	"cmp"
	"path/filepath"
	"slices"
	"time"

	"github.com/belay-hooks/belay/internal/base/fields"
	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/base/places"
	"github.com/belay-hooks/belay/internal/host"
	"github.com/belay-hooks/belay/internal/host/edit"
)

var gemini = &Host{
	Facts: &host.Gemini, Format: edit.JSON{}, named: true, windowsShell: powerShell,
	Wiring: slices.Concat(
		wire(Pretool, "BeforeTool", "BeforeAgent"),
		wire(Probe, "SessionStart"),
		wire(Posttool, "AfterTool", "SessionStart", "SessionEnd"),
		wire(Stop, "AfterAgent"),
	),
	Unit: time.Millisecond, DefaultTimeout: time.Minute, Pin: edit.Path{"hooksConfig", "enabled"},
	Conduct: Conduct{
		Discards: geminiDiscards, Brittle: true, Skips: geminiSkips, Distrusts: geminiDistrusts, Overflows: true,
		Tools:       []string{"run_shell_command", "write_file", "replace", "read_file", "mcp_server_tool"},
		Matches:     func(pattern, tool string) bool { return pattern == "*" || searches(pattern, tool) },
		Interpreter: "bash", Write: writeCall("write_file", "file_path"), Shell: shellCall("run_shell_command"),
		Payload: geminiPayload, Refuses: geminiRefuses,
	},
}

func geminiPayload(t Trial) []byte {
	return fields.Encode(struct {
		outline
		Timestamp time.Time         `json:"timestamp"`
		Response  map[string]string `json:"tool_response,omitempty"`
	}{t.outline(), time.Now().UTC(), t.outputAs("llmContent")})
}

func geminiRefuses(a Answer, _ bool) bool {
	text := a.Stdout
	if !hasText(text) {
		text = a.Stderr
	}
	if out, isJSON := parseReply(text); isJSON {
		return a.Exit != nil && oneOf(out.decision, "deny", "block")
	}
	return a.Exit != nil && *a.Exit > 1 && hasText(text)
}

func geminiDiscards(_ *View, f *File) string {
	if len(files.TrimBOM(f.Content)) < len(f.Content) {
		return "it starts with a byte order mark (BOM)"
	}
	return ""
}

func geminiSkips(v *View, e Entry) *Flaw {
	if on, l := v.Setting(v.Host.Pin...); on == false {
		return switchedOff("hooksConfig.enabled: false", l.Path)
	}
	name, _ := e.Fields["name"].(string)
	for _, l := range v.Layers {
		if off, _ := l.Get("hooksConfig", "disabled").([]any); slices.Contains(off, any(cmp.Or(name, e.Command()))) {
			return switchedOff("hooksConfig.disabled", l.Path)
		}
	}
	if e.Fields["type"] != "command" {
		return entryFlaw(e, `lacks "type": "command"`)
	}
	return nil
}

func geminiDistrusts(v *View) string {
	if on, _ := v.Setting("security", "folderTrust", "enabled"); on == false || v.Machine.Getenv("GEMINI_CLI_TRUST_WORKSPACE") == "true" {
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
