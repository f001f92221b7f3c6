package host

import (
	"encoding/json"
	"path/filepath"
	"strings"

	"github.com/belay-hooks/belay/internal/base/files"
	"github.com/belay-hooks/belay/internal/host/transcript"
)

// Gemini is Gemini CLI.
var Gemini = Facts{
	Name: "gemini-cli", Alias: "gemini", Title: "Gemini CLI", Programs: []string{"gemini", "gemini-cli"},
	Dir: ".gemini", ParentVar: "GEMINI_CLI_HOME", ProjectVars: []string{"GEMINI_PROJECT_DIR", "GEMINI_CWD", "CLAUDE_PROJECT_DIR"},
	UserFiles: []string{"settings.json"}, ProjectFiles: []string{".gemini/settings.json"},
	ManagedFiles: BySystem{
		Linux:   []string{"/etc/gemini-cli/settings.json"},
		Darwin:  []string{"/Library/Application Support/GeminiCli/settings.json"},
		Windows: []string{`C:\ProgramData\gemini-cli\settings.json`},
	},
	Gates:  []string{"trustedFolders.json"},
	Logins: []string{"oauth_creds.json", "mcp-oauth-tokens*.json", "gemini-credentials.json"},
	Notes:  []string{"tmp/*"},
	Settings: Settings{
		Comments:    true,
		OffIfFalse:  []string{"hooksConfig.enabled"},
		OffIfListed: []string{"hooksConfig.disabled"},
		AddFolders:  []string{"context.includeDirectories"},
		Typed:       []Typed{{Boolean, []string{"hooksConfig.enabled"}}, {List, []string{"hooksConfig.disabled"}}},
	},
	Switches: Switches{
		Commands:  [][]string{{"hooks", "disable*"}, {"hooks", "remove"}, {"hooks", "rm"}},
		Variables: []string{"GEMINI_CLI_SYSTEM_SETTINGS_PATH"},
	},
	Transcript: transcript.Format{Folders: []string{"tmp"}, Parse: parseGemini, Children: geminiChildren, Requests: geminiRequests},
	Guards:     Guards{GatewayRule: "gemini-native-hook-direct-map"},
}

type geminiLine struct {
	ID        string `json:"id"`
	Timestamp string `json:"timestamp"`
	Type      string `json:"type"`
	Model     string `json:"model"`
	Session   string `json:"sessionId"` // in the first line
	Content   []struct {
		Response *struct{} `json:"functionResponse"`
	} `json:"content"`
	Tokens *struct {
		Input    int64 `json:"input"` // the cached ones included
		Cached   int64 `json:"cached"`
		Tool     int64 `json:"tool"`
		Output   int64 `json:"output"`
		Thoughts int64 `json:"thoughts"`
	} `json:"tokens"`
	ToolCalls []struct {
		ID     string          `json:"id"`
		Name   string          `json:"name"`
		Status string          `json:"status"`
		Args   json.RawMessage `json:"args"`
	} `json:"toolCalls"`
}

func parseGemini(line []byte, _ *transcript.Position) transcript.Row {
	var l geminiLine
	if !transcript.Decode(line, &l) {
		return transcript.Row{}
	}
	r := transcript.Row{Time: l.Timestamp}
	switch l.Type {
	case "user":
		r.Open = len(l.Content) > 0 && l.Content[0].Response != nil
		r.Prompt = !r.Open
	case "gemini":
		r.Open, r.End = len(l.ToolCalls) > 0, len(l.ToolCalls) == 0
		if t := l.Tokens; t != nil {
			r.Message, r.Usage = l.ID, transcript.NewUsage(l.Model, t.Input-t.Cached+t.Tool, 0, t.Cached, t.Output+t.Thoughts)
		}
		for _, c := range l.ToolCalls {
			// Bad input, which fires no hook, is an error like any other. A failed command is not one.
			failed := c.Status == "error" || c.Status == "cancelled"
			r.Calls = append(r.Calls, transcript.Call{
				ID: c.ID, Name: c.Name, Model: l.Model, Acts: geminiActs(c.Name), Failed: failed, Stopped: failed,
			})
		}
	}
	return r
}

func geminiActs(tool string) bool {
	switch tool {
	case "run_shell_command", "write_file", "replace", "invoke_agent":
		return true
	}
	return strings.HasPrefix(tool, "mcp_")
}

func geminiChildren(path, session string) []string {
	if !filepath.IsLocal(session) || session != filepath.Base(session) || session == "." {
		return nil
	}
	return transcript.FilesBelow(filepath.Join(filepath.Dir(path), session))
}

func geminiRequests(line []byte, h *transcript.History) (requests []transcript.Request) {
	var l geminiLine
	if !transcript.Holds(line, `"toolCalls"`, `"projectHash"`) || !transcript.Decode(line, &l) {
		return nil
	}
	if l.Session != "" && l.Type == "" {
		h.Session, h.Workspace = l.Session, geminiProject(h.File)
		h.Cwd = h.Workspace
	}
	if l.Type != "gemini" {
		return nil
	}
	for _, c := range l.ToolCalls {
		requests = append(requests, transcript.Request{ID: c.ID, Tool: c.Name, Input: c.Args, Timestamp: l.Timestamp})
	}
	return requests
}

// geminiProject reads a transcript's project from the note beside its folder of chats.
func geminiProject(file string) string {
	chats := string(filepath.Separator) + "chats" + string(filepath.Separator)
	end := strings.LastIndex(file, chats)
	if end < 0 {
		return ""
	}
	root, _ := files.Read(filepath.Join(file[:end], ".project_root"), 1<<16)
	return strings.TrimSpace(string(root))
}
