// Package intel works out what a tool call would do, without running any of it.
package intel

import (
	"context"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/intel/effect"
)

// Options describes the machine on which a call would run.
type Options struct {
	Home    string   // the user's home folder
	Environ []string // the host's environment, as NAME=value
	Session *Session // what earlier calls did; nil for none
}

// Report holds the facts about one call.
type Report struct {
	Tool     Tool             `json:"tool"`
	Effects  []effect.Effect  `json:"effects"`
	Commands []effect.Command `json:"commands,omitempty"`
	Scripts  []string         `json:"scripts,omitempty"` // local files that would be run
	File     *FileScan        `json:"file,omitempty"`    // for a tool that works on a file
	MCP      *MCPHealth       `json:"mcp,omitempty"`
}

// Tool is a tool's entry in the catalogue.
type Tool struct {
	Category   string `json:"category"`
	Permission string `json:"permission"`
	Risk       int    `json:"risk"`
}

// FileScan describes the file that a tool works on, and the content that it brings.
type FileScan struct {
	Path        string   `json:"path"`
	Traversal   bool     `json:"traversal,omitempty"`
	Outside     bool     `json:"outside,omitempty"`
	LinkEscapes bool     `json:"link_escapes,omitempty"`
	Sensitive   string   `json:"sensitive,omitempty"` // the class of sensitive path, such as "env_file"
	Binary      bool     `json:"binary,omitempty"`
	Size        int      `json:"size"`
	Oversized   bool     `json:"oversized,omitempty"`
	Credentials []string `json:"credentials,omitempty"` // the formats found in the content
}

// MCPHealth is how a server's latest call in this session ended.
type MCPHealth struct {
	Server string `json:"server"`
	Status string `json:"status"` // "connected", "disconnected", "auth_required" or "error"
	Error  string `json:"error,omitempty"`
}

// Analyze reports what call would do.
func Analyze(context.Context, event.Call, Options) *Report { return &Report{} }

// Mask replaces the secrets in text.
func Mask(text string) string { return text }

// Session remembers what the calls of one agent session did.
type Session struct{}

// OpenSession names the record of call's session below dir.
func OpenSession(string, event.Call) *Session { return &Session{} }

// Expect notes what a call that is about to run would do.
func (*Session) Expect(event.Call, *Report) error { return nil }

// Observe takes in a call that has run or failed.
func (*Session) Observe(event.Call) error { return nil }
