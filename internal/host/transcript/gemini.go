package transcript

import (
	"path/filepath"
	"strings"
)

type geminiLine struct {
	ID        string `json:"id"`
	Timestamp string `json:"timestamp"`
	Type      string `json:"type"`
	Model     string `json:"model"`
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
		ID     string `json:"id"`
		Name   string `json:"name"`
		Status string `json:"status"`
	} `json:"toolCalls"`
}

func parseGemini(line []byte, _ *position) row {
	var l geminiLine
	if !decode(line, &l) {
		return row{}
	}
	r := row{time: l.Timestamp}
	switch l.Type {
	case "user":
		r.open = len(l.Content) > 0 && l.Content[0].Response != nil
		r.prompt = !r.open
	case "gemini":
		r.open, r.end = len(l.ToolCalls) > 0, len(l.ToolCalls) == 0
		if t := l.Tokens; t != nil {
			r.message, r.usage = l.ID, newUsage(l.Model, t.Input-t.Cached+t.Tool, 0, t.Cached, t.Output+t.Thoughts)
		}
		for _, c := range l.ToolCalls {
			// Bad input, which fires no hook, is an error like any other. A failed command is not one.
			failed := c.Status == "error" || c.Status == "cancelled"
			r.calls = append(r.calls, Call{ID: c.ID, Name: c.Name, Model: l.Model, Acts: geminiActs(c.Name), Failed: failed, Stopped: failed})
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
	return jsonLinesBelow(filepath.Join(filepath.Dir(path), session))
}
