package ahp

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/guardclient/internal/outgoing"
	"github.com/belay-hooks/belay/intel"
	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/internal/base/fields"
	"github.com/belay-hooks/belay/internal/base/places"
	"github.com/belay-hooks/belay/internal/base/wire"
	"github.com/belay-hooks/belay/internal/base/words"
)

// Limits that keep an event well inside a frame. A command is never cut: its end may be what matters.
const (
	maxContent = 1 << 20
	maxOutput  = 256 << 10 // the 65,536 characters that the gateway reads, at four bytes each
	maxPaths   = 100
)

// payload holds each value at the top level, where the engine reads it. It holds nothing more,
// since a word such as "prod" anywhere in it, a folder's name included, blocks a shell call.
type payload struct {
	Tool, Command, FilePath, Path, Target string
	Content, Code, Pattern, Query, URL    string
	Paths                                 []string
	Arguments                             json.RawMessage

	Output   string
	Failed   bool
	ExitCode *int

	Prompt, ResponseText, ErrorMessage, ApprovalID string
	Usage                                          map[string]int64
}

func (p payload) members() members {
	return members{
		"tool": p.Tool, "command": p.Command, "file_path": p.FilePath, "path": p.Path, "paths": p.Paths, "target": p.Target,
		"content": p.Content, "code": p.Code, "pattern": p.Pattern, "query": p.Query, "url": p.URL, "arguments": p.Arguments,
		"output": p.Output, "is_error": p.Failed, "exit_code": p.ExitCode,
		"prompt": p.Prompt, "response_text": p.ResponseText, "error_message": p.ErrorMessage,
		"approval_id": p.ApprovalID, "usage": p.Usage,
		"_clawsentry_meta": members{"content_origin": origin(p.Tool, p.Command, cmp.Or(p.FilePath, p.Path))},
	}.set()
}

func newPayload(call event.Call, report *intel.Report) payload {
	p := payload{ApprovalID: call.Meta["approval_id"], Usage: usage(call.Meta)}
	if call.Tool.Kind != "" || call.Tool.Name != "" {
		p.addTool(call, report)
	}
	if r := call.Result; r != nil {
		p.Output, p.Failed, p.ExitCode = wire.Excerpt(r.Output, maxOutput), r.Failed, r.ExitCode
	}
	// The engine looks for injected instructions in content, and in neither of the other keys.
	switch text := wire.Excerpt(call.Text, maxOutput); call.Type {
	case event.PrePrompt:
		p.Prompt, p.Content = text, text
	case event.PostResponse:
		p.ResponseText, p.Content = text, text
	case event.Error:
		p.ErrorMessage = text
	default:
		p.Content = cmp.Or(p.Content, text)
	}
	return p
}

func (p *payload) addTool(call event.Call, report *intel.Report) {
	tool := call.Tool
	switch tool.Kind {
	case event.Shell, event.PowerShell:
		p.Tool, p.Command = "bash", intel.Mask(tool.Command)
	case event.Read:
		p.Tool = "read_file"
	case event.Write:
		p.Tool = "write_file"
	case event.Edit, event.Patch:
		p.Tool = "edit_file"
	case event.Grep, event.Glob:
		p.Tool, p.Pattern = string(tool.Kind), wire.Excerpt(tool.Pattern, maxOutput)
	case event.Fetch:
		p.Tool, p.URL = "web_fetch", wire.Excerpt(strings.Join(tool.URLs, " "), maxOutput)
	case event.WebSearch:
		p.Tool, p.Query = "web_search", wire.Excerpt(tool.Pattern, maxOutput)
	case event.Code:
		p.Tool, p.Code = "execute_code", wire.Excerpt(tool.Content, maxContent)
		return
	case event.Agent:
		p.Tool = cmp.Or(tool.Name, "agent")
	default:
		p.Tool = cmp.Or(tool.Name, "unknown")
		p.addArguments(call)
	}
	if call.Type == event.PreAction {
		p.Content = cmp.Or(wire.Excerpt(outgoing.NewText(tool), maxContent), p.Content)
	}
	p.addPaths(call, report)
}

// addArguments passes on the input of a tool that Belay does not know, and lifts what the engine reads.
func (p *payload) addArguments(call event.Call) {
	args, ok := outgoing.JSON(call.Tool.Input, intel.Mask).(map[string]any)
	if !ok {
		return
	}
	delete(args, "_clawsentry_meta") // it could choose the gateway's preset
	text := func(key string) string { s, _ := args[key].(string); return s }
	p.Command, p.Target = text("command"), words.Cut(text("target"), maxOutput)
	p.URL, p.Content = words.Cut(text("url"), maxOutput), words.Cut(text("content"), maxContent)
	p.FilePath, p.Path = cleanPath(text("file_path"), ""), cleanPath(text("path"), "")
	if raw := fields.JSON(args); len(raw) <= maxContent {
		p.Arguments = raw
	}
}

func (p *payload) addPaths(call event.Call, report *intel.Report) {
	var paths []string
	for _, path := range call.Tool.Paths {
		paths = append(paths, cleanPath(path, call.Cwd))
	}
	if call.Tool.Kind == event.Patch && report != nil {
		for _, e := range report.Effects {
			if e.Path != "" && e.Kind != effect.Read && !slices.Contains(paths, e.Path) {
				paths = append(paths, e.Path)
			}
		}
	}
	if len(paths) == 0 {
		return
	}
	// The engine judges one path, so it gets one outside the workspace if there is any.
	chosen := paths[max(slices.IndexFunc(paths, func(path string) bool { return !places.Within(path, call.Workspace) }), 0)]
	if call.Tool.Kind == event.Grep || call.Tool.Kind == event.Glob {
		p.Path = chosen
	} else {
		p.FilePath = chosen
	}
	if len(paths) > 1 {
		p.Paths = paths[:min(len(paths), maxPaths)]
	}
}

// cleanPath settles "..", which the engine's prefix matching does not.
func cleanPath(path, cwd string) string {
	if path == "" {
		return ""
	}
	if filepath.IsAbs(path) || strings.HasPrefix(path, "~") {
		cwd = ""
	}
	return filepath.Join(cwd, path)
}

func usage(meta map[string]string) (counts map[string]int64) {
	for _, key := range [...]string{"input_tokens", "output_tokens", "calls_expected", "calls_recorded"} {
		if n, err := strconv.ParseInt(meta[key], 10, 64); err == nil {
			if counts == nil {
				counts = map[string]int64{}
			}
			counts[key] = n
		}
	}
	return counts
}
