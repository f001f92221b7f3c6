package dashclaw

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/guardclient/internal/outgoing"
	"github.com/belay-hooks/belay/intel"
	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/internal/base/fields"
	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/base/places"
	"github.com/belay-hooks/belay/internal/base/secrets"
	"github.com/belay-hooks/belay/internal/base/wire"
)

const maxGoal, maxPath, maxContent = 2000, 1024, 50000

// facts is the intel object, from which the server words its approval cards.
type facts struct {
	Shell    *shellFacts    `json:"bash,omitempty"`
	File     *fileFacts     `json:"file,omitempty"`
	MCP      *mcpFacts      `json:"mcp,omitempty"`
	Subagent *subagentFacts `json:"subagent,omitempty"`
}

type fileFacts struct {
	Traversal bool    `json:"traversal_detected"`
	Outside   bool    `json:"outside_workspace"`
	Sensitive bool    `json:"sensitive_path"`
	Pattern   *string `json:"sensitive_pattern"`
	Binary    bool    `json:"binary_detected"`
	Size      int     `json:"size_bytes"`
	Path      string  `json:"resolved_path"`
}

type mcpFacts struct {
	Server  string  `json:"server"`
	Status  string  `json:"status"`
	Healthy bool    `json:"healthy"`
	Error   *string `json:"error"`
}

type subagentFacts struct {
	ID   string `json:"agent_id"`
	Type string `json:"agent_type"`
}

// describe says what the call would do.
func (c Client) describe(r *request, call event.Call, report *intel.Report) {
	r.ActionType, r.Risk, r.Reversible, r.WritePaths = "other", report.Tool.Risk, true, writePaths(report)
	switch r.Tool.Category {
	case "execution":
		r.ActionType, r.Systems = "security", []string{"shell"}
	case "file_io":
		r.ActionType, r.Systems = "apply", []string{"filesystem"}
	case "orchestration":
		r.ActionType = "orchestration"
	}
	switch call.Tool.Kind {
	case event.Shell, event.PowerShell:
		c.describeShell(r, call, report)
	case event.Write, event.Edit, event.Patch:
		c.describeFile(r, call, report)
	case event.MCP:
		describeMCP(r, call, report)
	default:
		r.Goal = abridge(r.Tool.Name+": "+arguments(call.Tool, secrets.Mask), maxGoal)
	}
	r.Risk = min(max(r.Risk, 0), 100)
	r.Act.fit()
}

func (c Client) describeShell(r *request, call event.Call, report *intel.Report) {
	command, label := intel.Mask(call.Tool.Command), "Bash: "
	grade := c.gradeShell(call, report)
	if call.Tool.Kind == event.PowerShell {
		label, grade = "PowerShell: ", gradePowerShell(call, report)
	}
	r.Goal, r.Systems, r.Target = cut(label+command, maxGoal), []string{"shell"}, first(r.WritePaths)
	r.ActionType, r.Risk, r.Reversible, r.Intel.Shell = grade.actionType, grade.Risk, grade.Reversible, &grade
	if command == "" {
		return
	}
	r.Act = &act{Kind: "shell", Command: command}
	if path := first(report.Scripts); path != "" {
		r.Act.Script = readScript(path)
		if info, err := os.Stat(path); err == nil && time.Since(info.ModTime()) < cmp.Or(c.ScriptTTL, time.Hour) {
			r.Target = cut(path, maxPath)
			grade.check("script_then_execute", "allow", "runs a script that was written lately; the score covers its content")
		}
	}
}

func readScript(path string) *actScript {
	data, err := files.Read(path, 64<<10)
	if err != nil {
		return nil
	}
	script := &actScript{Path: cut(path, maxPath)}
	namedAsSecret := containsAny(strings.ToLower(filepath.Base(path)), ".env", "secret", "credential")
	if secrets.File(path, "") == "" && !namedAsSecret {
		script.Excerpt = clip(string(data), 6144)
	}
	return script
}

func (c Client) describeFile(r *request, call event.Call, report *intel.Report) {
	path := cmp.Or(first(call.Tool.Paths), first(r.WritePaths), "unknown")
	scan := *cmp.Or(report.File, &intel.FileScan{Path: path})
	if c.Workspace != "" {
		scan.Outside = !places.Within(scan.Path, files.Resolve(c.Workspace))
	}
	text := outgoing.NewText(call.Tool)
	file := &fileFacts{
		Traversal: scan.Traversal, Outside: scan.Outside || scan.LinkEscapes, Sensitive: scan.Sensitive != "",
		Binary: scan.Binary, Size: len(text), Path: cut(scan.Path, maxPath),
	}
	r.ActionType, r.Systems, r.Intel.File = "apply", []string{"filesystem"}, file
	if file.Traversal || file.Outside {
		r.Risk += 20
	}
	if file.Sensitive {
		r.ActionType, r.Risk, file.Pattern = "security", r.Risk+15, &scan.Sensitive
	}
	r.Goal, r.Target = cut(fileLabel(call.Tool)+": "+path, maxGoal), cut(path, maxPath)
	// The server scans content for secrets by their shapes, so there each has a stand-in for a mask.
	r.Content = cut(secrets.StandIn(wire.Start(text, 3*maxContent)), maxContent)
	r.Act = &act{Kind: "file", File: &actFile{Path: r.Target, Excerpt: clip(text, 4096), Bytes: len(text)}}
}

// fileLabel is one of the names that the dashboard knows, whatever the host calls its tool.
func fileLabel(tool event.Tool) string {
	switch {
	case tool.Name == "MultiEdit", tool.Name == "NotebookEdit":
		return tool.Name
	case tool.Kind == event.Write:
		return "Write"
	}
	return "Edit"
}

// describeMCP puts the arguments into the act, where an operator sees them and an approval is
// bound to them.
func describeMCP(r *request, call event.Call, report *intel.Report) {
	tool := call.Tool
	health := *cmp.Or(report.MCP, &intel.MCPHealth{Server: tool.Server, Status: "connected"})
	r.Intel.MCP = &mcpFacts{Server: cut(health.Server, 256), Status: health.Status, Healthy: health.Status == "connected"}
	if health.Status == "error" {
		r.Intel.MCP.Error = new(clip(health.Error, 500))
	}
	if !r.Intel.MCP.Healthy {
		r.Risk += 15
	}
	r.ActionType, r.Goal = "api", cut("MCP: "+tool.Name, maxGoal)
	for _, e := range report.Effects {
		if g := gradeEffect(e, call, report); g.risk > r.Risk && g.risk >= riskSystem {
			r.Risk, r.Reversible = g.risk, g.reversible()
		}
	}
	r.Content = cut(arguments(tool, secrets.StandIn), maxContent)
	r.Act = &act{Kind: "http", Request: &actRequest{
		Method: "POST", URL: cut("mcp://"+tool.Server+"/"+tool.Method, 2048), Body: abridge(arguments(tool, secrets.Mask), 4096),
	}}
}

func arguments(tool event.Tool, hide func(string) string) string {
	if args := outgoing.JSON(tool.Input, hide); args != nil {
		return string(fields.JSON(args))
	}
	return "{}"
}

// writePaths lists every path that the call would change, for the server's path policies.
func writePaths(report *intel.Report) (paths []string) {
	for _, e := range report.Effects {
		path := cut(e.Path, 500)
		if changesFile(e) && path != "" && e.Machine == "" && !slices.Contains(paths, path) {
			paths = append(paths, path)
			if len(paths) == 100 {
				break
			}
		}
	}
	return paths
}

func changesFile(e effect.Effect) bool {
	return isAny(e.Kind, effect.Write, effect.Delete, effect.ChangeMode) && e.Path != os.DevNull
}
